"""Choosing a model: on a first visit, with stored settings, and across tabs and widgets."""

import json

import pytest
from playwright.sync_api import expect

from support.loopback import Reply
from support.pages import (
    by_key,
    eventually,
    forget_model,
    key_field,
    open_chooser,
    output,
    status,
    try_it,
    use_model,
    wear_it,
    who_answers,
)

KEY = "sk-readers-0451"
BLOCK_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('', 'SecurityError') }"


@pytest.fixture(autouse=True)
def first_visitor(context, model):
    forget_model(context)
    model.answer = lambda prompt: "Hello."


def press(page, name):
    by_key(page.get_by_role("button", name=name))


def line(page):
    return page.locator(".model-line")


def embed(page, site, serve, widgets):
    markup = f'<!doctype html><script src="{site}/embed.js"></script>{widgets}'
    host = serve({"/": Reply(markup, headers={"content-type": "text/html"})})
    page.goto(f"http://localhost:{host.port}/")


@pytest.mark.parametrize("card", ["cite-check", "data-profiler"])
def test_a_first_visitor_sees_the_reach_and_the_button_without_scrolling(page, site, card):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{site}/?card={card}")
    expect(line(page)).to_contain_text("No model yet")
    for part in page.locator(".reach"), page.get_by_role("button", name="Wear it"):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0


def test_wearing_without_a_model_asks_for_one_by_keyboard_and_goes_on(page, site, model):
    page.goto(f"{site}/?card=hello&task=Hi")
    page.get_by_role("button", name="Wear it").press("Enter")
    expect(page.get_by_role("heading", name="First, choose who answers")).to_be_focused()
    ways = page.locator("model-chooser button[value]")
    order = ways.evaluate_all("(all) => all.map((each) => each.value).filter((way) => way !== 'built-in')")
    assert order[:3] == ["hand", "tab", "ollama"] and order.index("vllm") < order.index("openai")
    expect(ways.nth(1)).to_contain_text("500 MB")
    page.get_by_role("button", name="Custom endpoint").press("Enter")
    press(page, "Go on with this model")
    expect(page.get_by_role("alert")).to_contain_text("Type the endpoint's address")
    expect(page.get_by_label("Endpoint", exact=True)).to_be_focused()
    use_model(page, model.brain)
    page.get_by_label("Model", exact=True).press("Enter")
    expect(output(page)).to_have_text("Hello.")

    page.goto(f"{site}/?card=cite-check")
    expect(line(page)).to_contain_text(f"Your model is mock at {model.url}, which sees the task.")


def test_a_run_that_was_called_off_does_not_start_later(page, site):
    page.goto(f"{site}/?card=hello&task=Hi")
    wear_it(page)
    page.get_by_role("heading", name="First, choose").press("Escape")
    expect(page.get_by_role("button", name="Choose your model")).to_be_focused()
    who_answers(page, "hand")
    expect(line(page)).to_contain_text("You answer by hand")
    expect(page.locator("run-view")).to_have_count(0)


def test_resume_and_follow_up_wait_for_a_model_too(page, site, model):
    model.script(Reply({"error": {"message": "no"}}, 401), "Hello.", "Again.")
    page.goto(f"{site}/?card=hello&task=Hi")
    use_model(page, model.brain)
    wear_it(page)
    for ended, action, answer in ("Paused", "Resume", "Hello."), ("Done", "Follow up", "Again."):
        expect(status(page)).to_have_text(ended)
        if action == "Follow up":
            page.get_by_label("Ask about this answer").fill("And then?")
        open_chooser(page).get_by_label("Endpoint", exact=True).fill("")
        press(page, action)
        expect(page.locator("model-chooser").get_by_role("alert")).to_contain_text("endpoint's address")
        use_model(page, model.brain)
        press(page, "Go on with this model")
        expect(output(page).last).to_have_text(answer)


def test_settings_stored_by_the_first_release_still_work(page, site, model):
    def visit(**stored):
        for name, value in stored.items():
            page.evaluate(
                "([k, v]) => localStorage.setItem(k, v)", [f"hermit-wearer:{name}", json.dumps(value)]
            )
        page.goto(f"{site}/?card=hello&task=Hi")

    page.goto(f"{site}/blank.html")
    visit(brain={"preset": "command", "kind": "openai", "url": model.url, "model": ""})
    expect(line(page)).to_contain_text("No model yet")
    visit(brain={"preset": "openai", "kind": "responses", "url": "https://api.openai.com/v1", "model": "m"})
    expect(line(page)).to_contain_text("m at https://api.openai.com, needs its key")
    visit(brain={"preset": "ollama", **model.brain}, keys={model.url: KEY})
    wear_it(page)
    expect(output(page)).to_have_text("Hello.")
    assert model.requests[-1].headers["authorization"] == f"Bearer {KEY}"


def test_remember_says_when_storage_is_blocked(page, site, model):
    page.add_init_script(BLOCK_STORAGE)
    page.goto(f"{site}/?card=hello&task=Hi")
    use_model(page, model.brain)
    key_field(page).fill(KEY)
    page.get_by_label("Remember this key").click()
    expect(page.get_by_role("alert")).to_contain_text("the key cannot be remembered")
    expect(page.get_by_label("Remember this key")).not_to_be_checked()
    wear_it(page)
    expect(output(page)).to_have_text("Hello.")
    assert model.requests[-1].headers["authorization"] == f"Bearer {KEY}"


def test_a_model_chosen_in_one_widget_is_offered_by_the_others(page, site, serve, model):
    page.add_init_script(BLOCK_STORAGE)
    embed(page, site, serve, '<hermit-wear card="hello" task="Hi"></hermit-wear>' * 3)
    page.evaluate("""() => {
      window.heard = [];
      const hear = ({data}) => heard.push(JSON.stringify(data));
      addEventListener("message", hear);
      new BroadcastChannel("hermit-wearer:model:widgets").onmessage = hear;
    }""")
    first, second, late = (page.frame_locator("hermit-wear iframe").nth(n) for n in range(3))
    try_it(page)
    try_it(page)
    expect(line(second)).to_contain_text("No model yet")
    use_model(first, model.brain)
    key_field(first).fill(KEY)
    press(first, "Use this model")
    try_it(page)
    for widget in late, second:
        expect(widget.get_by_text("In another widget")).to_contain_text(f"you chose mock at {model.url}")
        expect(line(widget)).to_contain_text("No model yet")
        press(widget, "Use it here")
        wear_it(widget)
        expect(output(widget)).to_have_text("Hello.")
        assert model.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    expect(first.get_by_text("In another widget")).to_have_count(0)
    assert KEY not in page.evaluate("heard.join()")


def test_another_tab_is_offered_the_model_and_only_a_remembered_key(page, site, model):
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(f"{site}/?card=hello&task=Hi")
        expect(line(tab)).to_contain_text("No model yet")
    use_model(page, model.brain)
    key_field(page).fill(KEY)
    press(page, "Use this model")
    press(other, "Use it here")
    expect(key_field(other)).to_have_value("")
    open_chooser(page).get_by_label("Remember this key").check()
    wear_it(other)
    expect(output(other)).to_have_text("Hello.")
    assert model.requests[-1].headers["authorization"] == f"Bearer {KEY}"


def test_a_suggestion_waits_to_be_accepted_and_the_frame_grows_with_the_chooser(page, site, serve, model):
    suggests = f'endpoint="{model.brain["url"]}" model="mock"'
    embed(page, site, serve, f'<hermit-wear card="hello" task="Hi" {suggests}></hermit-wear>')
    widget = try_it(page)
    wear_it(widget)
    last = widget.get_by_role("button", name="Custom endpoint")
    expect(last).to_be_visible()
    eventually(page, lambda: last.evaluate("document.body.scrollHeight <= innerHeight + 1"))
    assert model.log == []
    press(widget, "Use the suggestion")
    expect(output(widget)).to_have_text("Hello.")
