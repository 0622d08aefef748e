"""A hermit's questions, in the page."""

import json

import pytest
from playwright.sync_api import expect

from support.loopback import StaticHost
from support.pages import WITHOUT_JSPI, open_card, output, preset, status, try_it, wear_it
from support.talker import ask, infer, mark, stdout, talker

TABLE = """Are these **business** costs?

| Date | Payee | Amount |
|---|---|--:|
| 2025-06-01 | Paper Ltd | £12.50 |"""
OTHER_KEY = "sk-of-another-preset"


@pytest.fixture
def start(page, site, publisher):
    def start(*actions):
        open_card(page, site, publisher.publish(talker(*actions), asks=True), "Go")
        wear_it(page)

    return start


def answer(page, text):
    page.get_by_role("textbox", name="Your answer").fill(text)
    page.get_by_role("button", name="Answer", exact=True).click()


def conversation(page):
    return page.locator("run-conversation > :is(.prose, .speech, .answer), answer-form .speech")


@pytest.mark.parametrize("script", ["", WITHOUT_JSPI], ids=["suspended", "replayed"])
def test_a_reload_while_it_waits_loses_nothing_and_repeats_no_call(page, start, model, script):
    page.add_init_script(script)
    model.script("Thought é.")
    start(infer("Think"), ask("Name?"), stdout("Noted.\n"), ask("Town?"), stdout("Bye."))
    answer(page, "Ada")
    so_far = ["Thought é.", "Name?", "Ada", "Ada Noted.", "Town?"]
    expect(conversation(page)).to_have_text(so_far, use_inner_text=True)
    page.get_by_role("textbox", name="Your answer").fill("Lon")

    page.reload()
    expect(conversation(page)).to_have_text(so_far, use_inner_text=True)
    expect(status(page)).to_have_text("Waiting for you")
    page.get_by_role("link", name="History").click()
    expect(page.locator("history-view .badge")).to_have_text(["Waiting for you"])
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("Lon")
    answer(page, "London")
    expect(status(page)).to_have_text("Done")
    expect(output(page)).to_have_text("London Bye.", use_inner_text=True)
    assert len(model.requests) == 1

    page.get_by_role("button", name="Change the answer at step 3").click()
    expect(conversation(page)).to_have_text(so_far, use_inner_text=True)
    page.get_by_role("button", name="Change the answer at step 2").click()
    expect(conversation(page)).to_have_text(so_far[:2], use_inner_text=True)
    answer(page, "Bo")
    expect(conversation(page).last).to_have_text("Town?")
    answer(page, "Paris")
    expect(output(page)).to_have_text("Paris Bye.", use_inner_text=True)
    expect(page.locator(".answer")).to_have_text(["Bo", "Paris"])
    assert len(model.requests) == 1


def test_a_widget_gets_back_to_its_question_after_a_reload(page, site, publisher, model, tmp_path):
    card = publisher.publish(talker(infer("Think"), ask("Name?")), asks=True)
    widget = f'<hermit-wear card="{card["id"]}" index="{publisher.url}" task="Go"></hermit-wear>'
    (tmp_path / "index.html").write_text(f'<script src="{site}/embed.js"></script>{widget}')
    with StaticHost(tmp_path) as docs:
        page.goto(docs.url)
        frame = try_it(page)
        wear_it(frame)
        expect(status(frame)).to_have_text("Waiting for you")
        page.reload()
        answer(try_it(page), "Ada")
        expect(output(frame)).to_have_text("Ada")
    assert len(model.requests) == 1


def test_a_long_question_is_whole_above_its_choices(page, start):
    start(ask("".join(f"{line}. Rent\n" for line in range(1, 41)) + "\nAll right?", choices=["Yes", "No"]))
    last = page.locator("answer-form").get_by_text("All right?").bounding_box()
    assert last["y"] < page.get_by_role("button", name="Yes").bounding_box()["y"]


def test_choices_are_buttons_and_any_key_of_the_page_is_refused(page, start, look):
    preset(page.context, keys={"http://other.test": OTHER_KEY})
    start(stdout("I read 1 transaction.\n"), ask(TABLE, choices=["Yes", "No"]), ask("What is your key?"))
    expect(page.locator(".speech td")).to_have_text(["2025-06-01", "Paper Ltd", "£12.50"])
    look("question-choices")
    page.get_by_role("group", name="Your answer").get_by_role("button", name="No").click()
    answer(page, f"It is {OTHER_KEY}")
    expect(page.locator("answer-form > [role=alert]")).to_contain_text("holds your key or a secret")
    look("question-refused")

    page.reload()
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("")
    assert OTHER_KEY not in page.evaluate("JSON.stringify(sessionStorage)")
    answer(page, OTHER_KEY)
    expect(page.locator("answer-form > [role=alert]")).to_be_visible()
    page.get_by_role("textbox", name="Your answer").fill("None of yours")
    page.keyboard.press("Enter")
    expect(status(page)).to_have_text("Done")
    stored = page.evaluate("import('./wearer.js').then(async (w) => w.openRun((await w.runs())[0].id))")
    assert [step["reply"] for step in stored["proof"]["steps"]] == ["No", "None of yours"]
    assert OTHER_KEY not in json.dumps(stored)
    assert "question" not in stored


def test_progress_shows_only_while_it_runs(page, start):
    page.add_init_script("""localStorage["hermit-wearer:brain"] = '{"preset": "hand"}'""")
    start(mark("progress", {"text": "Reading cv.pdf"}), infer("Think"))
    expect(page.locator(".hermit-progress")).to_have_text("Reading cv.pdf")
    page.get_by_label("Your reply").fill("Read.")
    page.get_by_role("button", name="Send the reply").click()
    expect(status(page)).to_have_text("Done")
    expect(page.locator("run-view")).not_to_contain_text("cv.pdf")


def test_data_stands_in_for_no_output(page, start, look):
    start(mark("data", {"fit": 7, "gaps": ["Rust", "<b>Go</b>"]}))
    expect(page.locator("handed-back :is(dt, li)")).to_have_text(["fit", "gaps", "Rust", "<b>Go</b>"])
    look("data")
