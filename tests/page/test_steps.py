"""Steps in words, and replies that are written without JSON."""

import json

import pytest
from playwright.sync_api import expect

from support.pages import open_api, open_card, output, status, wear_it

TRIP = {
    "type": "object",
    "required": ["city", "days"],
    "properties": {
        "city": {"type": "string", "description": "Where to go."},
        "days": {"type": "integer"},
        "by": {"enum": ["train", "ship"]},
        "pets": {"type": "boolean"},
        "stops": {"type": "array", "items": {"type": "string"}},
        "budget": {"type": "object", "properties": {"euros": {"type": "number"}}},
        "note": {"type": "string"},
    },
}
ASKED = [{"role": "user", "content": "Plan a trip."}]
CALL = {"name": "book", "args": {"city": "Oslo", "days": 2}}
BOOKED = [
    {"role": "model", "function_call": CALL},
    {"role": "user", "function_response": {"name": "book", "response": {"seat": "12A"}}},
]


def infer(messages, **settings):
    tools = [{"name": "book", "description": "Books a trip.", "parameters": TRIP}]
    return "infer:" + json.dumps({"system": "Be brief.", "messages": messages, "tools": tools, **settings})


def click(page, name):
    page.get_by_role("button", name=name).click()


def look_elsewhere(page):
    page.get_by_role("link", name="History").click()
    expect(page.locator("run-view")).to_have_count(0)
    page.go_back()


def called(page):
    expect(output(page)).to_contain_text("function_call")
    return json.loads(output(page).inner_text())["function_call"]["args"]


@pytest.fixture
def settings():
    return {}


@pytest.fixture
def by_hand(page, site, puppet, settings):
    page.goto(f"{site}/blank.html")
    page.evaluate("localStorage['hermit-wearer:brain'] = JSON.stringify({preset: 'hand'})")
    open_card(page, site, puppet, infer(ASKED, **settings))
    wear_it(page)


def test_a_stored_step_shows_what_was_new_and_its_reply_in_words(page, site, puppet, model, look):
    model.script(("book", CALL["args"]), "Seat 12A to Oslo.")
    job = {"card": puppet, "args": [infer(ASKED), infer(ASKED + BOOKED)], "brain": model.brain}
    proof = open_api(page, site).evaluate("(job) => wearer.wear(job)", job)["proof"]
    [kept] = page.evaluate("wearer.runs()")
    page.goto(f"{site}/#run={kept['id']}")
    expect(page.locator(".gist")).to_have_text(["Use book with city: Oslo, days: 2", "Seat 12A to Oslo."])
    tokens = sum(step["notes"]["tokens_in"] + step["notes"]["tokens_out"] for step in proof["steps"])
    expect(page.locator(".totals")).to_contain_text(f"2 steps · {tokens} tokens · ")
    first, second = page.locator("step-row").all()
    for step in first, second:
        step.locator(".verb").click()
    expect(first.locator(".words:visible")).to_have_text(["Plan a trip.", "city: Oslo\ndays: 2"])
    expect(second.locator(".words")).to_have_text(["seat: 12A", "Seat 12A to Oslo."])
    look("steps")
    click(second, "Raw text")
    expect(second.get_by_role("region", name="Request 2")).to_have_text(proof["steps"][1]["request"])


def test_a_tool_is_used_by_hand_through_a_form_that_outlasts_looking_elsewhere(page, by_hand, look):
    page.get_by_label("Your reply").fill("Half a thought")
    page.get_by_label("How to reply").select_option("book")
    form = page.locator("reply-form")
    form.get_by_label("city").fill("Oslo")
    click(page, "Send the reply")
    expect(form.get_by_role("alert")).to_contain_text("needs a whole number")
    form.get_by_label("days").fill("2")
    form.get_by_role("combobox", name="by").select_option("ship")
    form.get_by_label("pets").select_option("no")
    for n, stop in enumerate(["Kiel", "Malmö"], 1):
        click(form, "Add to stops")
        form.get_by_role("textbox", name=f"stops {n}").fill(stop)
    click(form, "Remove stops 1")
    form.get_by_label("euros").fill("99.5")
    look_elsewhere(page)
    expect(form.get_by_label("city")).to_have_value("Oslo")
    look("by-hand")
    page.get_by_label("How to reply").select_option("")
    expect(page.get_by_label("Your reply")).to_have_value("Half a thought")
    page.get_by_label("How to reply").select_option("book")
    click(page, "Send the reply")
    rest = {"by": "ship", "pets": False, "stops": ["Malmö"], "budget": {"euros": 99.5}}
    assert called(page) == CALL["args"] | rest
    expect(page.locator("step-row .badge")).to_have_text("Answered by hand")


def test_a_chat_apps_reply_can_be_pasted_and_then_edited_in_the_form(page, by_hand):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click(page, "Copy the request")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert all(part in copied for part in ("Be brief.", "Plan a trip.", "function_call", "Books a trip."))
    page.get_by_label("Your reply").fill(json.dumps({"function_call": CALL | {"args": {"city": "Oslo"}}}))
    click(page, "Send the reply")
    expect(page.locator("reply-form").get_by_role("alert")).to_contain_text("needs a value for “days”")
    page.get_by_label("Your reply").fill(f"Sure!\n```json\n{json.dumps({'function_call': CALL})}\n```")
    click(page, "Send the reply")
    assert called(page) == CALL["args"]
    page.locator("step-row .verb").click()
    click(page, "Rewind with an edited reply")
    expect(page.get_by_label("city")).to_have_value("Oslo")
    page.get_by_label("days").fill("9")
    look_elsewhere(page)
    click(page, "Run on with this reply")
    expect(page.locator("step-row .badge")).to_have_text("Edited")
    expect(page.locator("step-row .remark")).to_contain_text("A person wrote this reply")
    assert called(page) == {"city": "Oslo", "days": 9}


@pytest.mark.parametrize("settings", [{"parallel_tool_calls": True}])
def test_several_calls_are_made_by_hand_and_edited(page, by_hand, look):
    page.get_by_label("How to reply").select_option("book")
    for n, city in enumerate(["Oslo", "Kiel", "Bodø"]):
        if n:
            click(page, "Add a call")
        page.get_by_label("city").nth(n).fill(city)
        page.get_by_label("days").nth(n).fill("2")
    click(page, "Remove call 2")
    look("several-calls")
    click(page, "Send the reply")
    expect(page.locator(".gist")).to_have_text(
        "Use book with city: Oslo, days: 2, and book with city: Bodø, days: 2"
    )
    page.locator("step-row .verb").click()
    click(page, "Rewind with an edited reply")
    page.get_by_label("days").nth(1).fill("9")
    click(page, "Run on with this reply")
    expect(page.locator("step-row .badge")).to_have_text("Edited")
    assert called(page) == CALL["args"]
    assert json.loads(output(page).inner_text())["function_calls"][1]["args"] == {"city": "Bodø", "days": 9}


@pytest.mark.parametrize(
    "settings", [{"response_schema": TRIP | {"properties": {"city": {}, "days": {"type": "integer"}}}}]
)
def test_an_answer_in_json_is_given_by_its_fields_or_pasted(page, by_hand, look):
    click(page, "Write it as text")
    page.get_by_label("Your reply").fill("Oslo, I think.")
    click(page, "Send the reply")
    expect(page.locator("reply-form").get_by_role("alert")).to_contain_text("expects JSON")
    click(page, "Fill in its fields")
    page.get_by_label("city").fill("Oslo")
    page.get_by_label("days").fill("2")
    look("answer-fields")
    click(page, "Send the reply")
    expect(status(page)).to_have_text("Done")
    assert json.loads(json.loads(output(page).inner_text())["text"]) == CALL["args"]


def test_a_querys_rows_are_a_table_and_are_edited_as_lines(page, site, puppet, look):
    open_card(page, site, puppet, "query:SELECT * FROM towns")
    towns = {"name": "towns.csv", "mimeType": "text/csv", "buffer": b"town,people\nOslo,7\nBergen,3\n"}
    page.get_by_label("Attach files").set_input_files(towns)
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    page.locator("step-row .verb").click()
    expect(page.locator("step-row :is(th, td)")).to_have_text(["town", "people", "Oslo", "7", "Bergen", "3"])
    click(page, "Rewind with an edited reply")
    expect(page.get_by_label("Reply to step 1")).to_have_value("town,people\nOslo,7\nBergen,3\n")
    page.get_by_label("Reply to step 1").fill("town,people\nBodø,1")
    look("rows")
    click(page, "Run on with this reply")
    expect(output(page)).to_have_text('{"cols": ["town", "people"], "rows": [["Bodø", 1]]}')


def test_a_wait_names_the_model_and_can_be_cancelled(page, site, puppet, model):
    model.answer = model.stall
    open_card(page, site, puppet, "infer:x")
    wear_it(page)
    expect(page.locator(".waiting")).to_contain_text(f" s waiting for mock at {model.url}")
    click(page.locator(".waiting"), "Cancel")
    expect(status(page)).to_have_text("Stopped")


def test_a_double_click_is_one_decision_and_a_denied_step_says_so(page, site, puppet, serve, look):
    host = serve({"*": "fine"})
    job = {
        "card": puppet,
        "args": [f"get:{host.url}/1", f"get:{host.url}/2"],
        "brain": {"kind": "openai", "url": host.url, "model": "unused"},
        "grants": {"http_get": [host.url]},
        "approvals": {host.url: "ask"},
    }
    open_api(page, site).evaluate("(job) => wearer.wear(job)", job)
    [kept] = page.evaluate("wearer.runs()")
    page.goto(f"{site}/#run={kept['id']}")
    click(page, "Resume")
    allow, request = (
        page.get_by_role("button", name="Allow once"),
        page.get_by_role("region", name="The request"),
    )
    allow.click()
    # The second half of the double-click comes once the next question is there.
    expect(request).to_have_text(f"{host.url}/2")
    allow.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(".waiting")).to_contain_text("waiting for you to allow or deny it")
    look("approval")
    click(page, "Deny")
    expect(status(page)).to_have_text("Done")
    expect(page.locator("step-row .badge")).to_have_text("Denied")
    assert [seen.path for seen in host.log] == ["/1"]
