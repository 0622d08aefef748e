"""The view follows the address, and a run goes on whatever is on show."""

import json
import queue
import re

import pytest
from playwright.sync_api import expect

from support.hermits import ROOT, built
from support.loopback import Reply
from support.pages import follow_up, open_card, output, status, wear_it

RECORDED = json.loads((ROOT / "hermits/hello/example.run.json").read_bytes())


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def task(page):
    return page.get_by_label("Task", exact=True)


def question(page):
    return page.locator("run-view .asked")


def find(page, text):
    page.get_by_role("search").get_by_role("textbox").fill(text)
    click(page, "Find")


def run_to_the_end(page, text):
    task(page).fill(text)
    wear_it(page)
    expect(question(page)).to_have_text(text)
    expect(status(page)).to_have_text("Done")


def shared_link(page):
    page.get_by_role("button", name="Share", exact=True).click()
    return page.get_by_role("region", name="What to copy").text_content()


@pytest.fixture
def replies(model):
    """The model answers only with what is put here."""
    waiting = queue.Queue()
    model.answer = lambda prompt: waiting.get(timeout=90)
    return waiting


def test_on_a_phone_one_tap_shows_a_recorded_question_and_its_answer(page, site):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{site}/")
    expect(page.get_by_role("button", name="recorded run")).to_be_in_viewport(ratio=1)
    click(page, "recorded run")
    expect(status(page)).to_have_text("Done")
    expect(question(page)).to_be_in_viewport(ratio=1)
    expect(output(page).get_by_text("found 5 inconsistencies")).to_be_in_viewport(ratio=1)


def test_a_recording_shows_its_own_question_and_leaves_yours(page, site):
    open_card(page, site, "hello", "My own question")
    click(page, "recorded run")
    expect(status(page)).to_have_text("Done")
    expect(question(page)).to_have_text(RECORDED["start"]["args"][0])
    expect(task(page)).to_have_value("My own question")
    page.reload()
    expect(question(page)).to_have_text(RECORDED["start"]["args"][0])


def test_back_and_forward_follow_the_address(page, site, puppet):
    open_card(page, site, "guest")
    run_to_the_end(page, "say:first")
    run_to_the_end(page, "say:second")
    find(page, "hello")
    expect(page.locator("#hermit-name")).to_have_text("hello")
    for reloading in (False, True):
        if reloading:
            page.reload()
        for word in ("second", "first"):
            page.go_back()
            expect(output(page)).to_have_text(word)
            expect(question(page)).to_have_text(f"say:{word}")
        page.go_back()
        expect(page.locator("#hermit-name")).to_have_text("guest")
        expect(page.locator("run-view")).to_have_count(0)
        for _ in range(3):
            page.go_forward()
        expect(page.locator("#hermit-name")).to_have_text("hello")


def test_a_draft_survives_looking_elsewhere(page, site, puppet):
    open_card(page, site, "guest", "half a thought")
    find(page, "hello")
    expect(task(page)).to_have_value("")
    find(page, "guest")
    expect(task(page)).to_have_value("half a thought")


def test_a_live_run_goes_on_elsewhere_and_signals_its_approval(page, site, puppet, model, replies):
    open_card(page, site, "guest")
    run_to_the_end(page, "say:earlier")
    page.get_by_text("Approvals:").click()
    page.get_by_label("Each prompt").select_option("ask")
    task(page).fill("chain:2")
    wear_it(page)
    click(page, "Allow once")
    find(page, "hello")
    expect(page.locator(".other-runs")).to_contain_text("guest is running")
    click(page, "History", "link")
    page.locator(".entries li", has_text="say:earlier").get_by_role("button", name="Open").click()
    expect(output(page)).to_have_text("earlier")
    replies.put("r1")
    expect(page.locator(".other-runs")).to_contain_text("guest is waiting for you")
    expect(page).to_have_title(re.compile("Waiting for you"))
    click(page, "Show it")
    click(page, "Allow once")
    replies.put("r2")
    expect(status(page)).to_have_text("Done")
    assert len(model.prompts) == 2
    expect(page.locator(".other-runs")).to_be_empty()


def test_a_second_tab_only_watches_a_live_run(page, context, site, puppet, model, replies):
    open_card(page, site, "guest", "chain:3")
    wear_it(page)
    replies.put(Reply("no", 400))
    expect(status(page)).to_have_text("Paused")
    early = context.new_page()
    early.goto(page.url)
    expect(early.get_by_role("button", name="Resume")).to_be_visible()
    click(page, "Resume")
    replies.put("r1")
    expect(page.locator("step-row")).to_have_count(1)
    late = context.new_page()
    late.goto(page.url)
    replies.put("r2")
    for tab in (early, late):
        expect(status(tab)).to_have_text("Running in another tab")
        expect(tab.locator("step-row")).to_have_count(2)
    replies.put("r3")
    for tab in (early, late):
        expect(status(tab)).to_have_text("Done")
        expect(output(tab)).to_have_text(re.compile(r"r1\s*r2\s*r3"))
    page.evaluate("import('./wearer.js').then(async ({runs, deleteRun}) => deleteRun((await runs())[0].id))")
    for tab in (page, early):
        expect(tab.locator("run-view")).to_contain_text("That run was deleted")
        expect(output(tab)).to_have_count(0)
    assert len(model.prompts) == 4


def test_a_follow_up_carries_the_question_the_answer_and_the_files(page, site, model):
    model.answer = lambda prompt: "The West."
    open_card(page, site, "data-profiler")
    click(page, "Use its sample")
    expect(page.locator("consent-sheet")).to_contain_text("120 rows")
    task(page).fill("Which region leads?")
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    follow_up(page, "And the last?")
    expect(question(page)).to_contain_text(
        re.compile("Which region leads.*The West.*And the last.*With sample.csv", re.S)
    )
    expect(status(page)).to_have_text("Done")
    assert re.search("Which region leads.*The West.*And the last", str(model.requests[-1].json))


@pytest.mark.parametrize("how", ["from a list", "pasted", "a long task"])
def test_a_shared_link_opens_its_hermit_and_task(page, context, site, publisher, how):
    cards = [publisher.publish(built("c"), id=name) for name in ("first", "the second")]
    publisher.routes["/all"] = cards
    text = "long " * 15_000 if how == "a long task" else "Grüße & more"
    page.goto(f"{site}/")
    find(page, json.dumps(cards[1]) if how == "pasted" else f"{publisher.url}/all")
    if how != "pasted":
        click(page, "the second")
    task(page).fill(text)
    publisher.cards.clear()
    other = context.new_page()
    other.goto(shared_link(page))
    expect(other.locator("#hermit-name")).to_have_text("the second")
    expect(task(other)).to_have_value(text)


def test_a_links_index_serves_that_link_alone(page, site, publisher, serve):
    theirs = serve({"/api/functions": [{**publisher.publish(built("c"), id="mine"), "id": "theirs"}]})
    page.goto(f"{site}/index.html?card=theirs&index={theirs.url}")
    expect(page.locator("#hermit-name")).to_have_text("theirs")
    find(page, "mine")
    expect(page.locator("#hermit-name")).to_have_text("mine")
    assert len(theirs.requests) == 1


def test_a_budget_that_was_raised_by_hand_is_not_doubled(page, site, puppet, model):
    open_card(page, site, "guest", "chain:9")
    page.get_by_text("Budgets:").click()
    page.get_by_label("Model calls").fill("2")
    wear_it(page)
    expect(page.get_by_role("button", name="Double that budget")).to_be_visible()
    page.get_by_text("Budgets:").click()
    page.get_by_label("Model calls").fill("3")
    page.get_by_label("Model calls").blur()
    page.get_by_role("button", name="Resume", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("budget of 3 infer calls")
    assert len(model.prompts) == 3


def test_a_rewind_from_history_asks_for_the_file_and_keeps_the_edit(page, site, model):
    def attach():
        page.locator(".data input[type=file]").first.set_input_files(ROOT / "tests/samples/orders.csv")

    model.answer = lambda prompt: "The model's words."
    open_card(page, site, "data-profiler", "Anything odd?")
    attach()
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    page.goto(f"{site}/index.html#history")
    click(page, "Open")
    expect(page.locator("#hermit-name")).to_be_visible()
    step = page.locator("step-row").last
    step.locator("summary").first.click()
    step.get_by_role("button", name="edited reply").click()
    step.get_by_role("textbox").fill("My own words.")
    step.get_by_role("button", name="Run on with this reply").click()
    expect(page.get_by_text("Attach the same data")).to_be_visible()
    attach()
    page.get_by_role("button", name="Resume", exact=True).click()
    expect(output(page)).to_contain_text("My own words.")
    assert len(model.prompts) == 1
