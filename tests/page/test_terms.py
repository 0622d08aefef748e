"""What the form says about a run is what the run gets, and what then happens."""

import random
import re
import threading

import pytest
from playwright.sync_api import expect

from support.hermits import built
from support.model import MockModel
from support.pages import (
    count_workers,
    drop_on,
    follow_up,
    key_field,
    open_card,
    output,
    preset,
    status,
    use_model,
    wear_it,
    who_answers,
)

AMOUNTS = {"t.csv": b"item;amount\na;1.250\nb;10.325\n"}
SUM = "query:select sum(amount) from t"
NEWEST_TERMS = "import('./wearer.js').then(async ({runs}) => (await runs())[0].terms)"
ENDED = re.compile("Done|Failed|Paused|Refused")


@pytest.fixture
def host(serve):
    return serve({"*": "fetched"})


@pytest.fixture
def form(page, site, publisher, host):
    open_card(page, site, publisher.publish(built("puppet"), allowed_domains=[host.url]), f"get:{host.url}/")
    control(page, host.url, "checkbox").check()
    return page.locator("consent-sheet")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def task(page):
    return page.get_by_label("Task", exact=True)


def control(page, name, role="combobox"):
    """Unfolds whatever hides it."""
    found = page.get_by_role(role, name=name, include_hidden=True)
    found.evaluate("(control) => { control.closest('details').open = true }")
    return found


def open_again(page):
    page.get_by_role("search").get_by_role("textbox").fill("guest")
    press(page, "Find")
    expect(page.locator("run-view")).to_have_count(0)
    expect(page.locator("#hermit-name")).to_have_text("guest")


def run_to_the_end(page):
    before = page.url
    wear_it(page)
    expect(page).not_to_have_url(before)
    expect(status(page)).to_have_text("Done")


def attach_amounts(page):
    expect(task(page)).to_be_visible()
    drop_on(page.locator("body"), AMOUNTS)
    expect(page.locator(".data summary code")).to_have_text("t")


def read_with_comma(page):
    control(page, "Decimal mark").select_option(",")
    expect(page.get_by_role("cell", name="10325", exact=True)).to_be_visible()


def test_what_is_set_beside_a_run_holds_when_the_hermit_is_opened_again(page, context, site, form, host):
    run_to_the_end(page)
    other = context.new_page()
    other.goto(f"{site}/?card=guest")
    expect(other.locator(".approvals")).to_contain_text("it never asks")
    control(page, f"Requests to {host.url}").select_option("ask")
    expect(other.locator(".approvals")).to_contain_text("it asks you first")
    open_again(page)
    control(page, "Each query").select_option("deny")
    expect(form).to_contain_text(f"it asks you first about {host.url}; it is denied queries")
    wear_it(page)
    press(page, "Deny")
    expect(status(page)).to_have_text("Done")
    control(page, host.url, "checkbox").uncheck()
    open_again(page)
    expect(form).to_contain_text("Web access: 0 hosts")
    run_to_the_end(page)
    assert len(host.log) == 1


def test_asking_for_each_request_asks_and_a_seven_day_approval_is_named(page, form, host):
    run_to_the_end(page)
    for mode in "ask", "allow":
        control(page, f"Requests to {host.url}").select_option(mode)
    control(page, "Each web request").select_option("ask")
    page.reload()
    expect(form).to_contain_text(f"it asks you first about {host.url}")
    wear_it(page)
    press(page, "Allow for 7 days")
    expect(status(page)).to_have_text("Done")
    expect(form).to_contain_text(f"Approvals: you allowed {host.url} until")
    run_to_the_end(page)
    assert len(host.log) == 3


def test_a_reading_is_remembered_and_a_follow_up_asks_for_its_files(page, site, puppet, look):
    open_card(page, site, puppet, SUM)
    attach_amounts(page)
    read_with_comma(page)
    run_to_the_end(page)
    expect(output(page)).to_contain_text("11575")
    page.goto(f"{site}/#history")
    page.reload()
    press(page, "Open")
    follow_up(page, "And the largest?")
    expect(page.locator(".follow-up")).to_contain_text("This run read t.csv")
    expect(page.get_by_label("Attach the data again")).to_be_focused()
    expect(page.locator(".reach")).to_contain_text("It can")
    look("follow-up-without-files")
    file = {"name": "t.csv", "mimeType": "", "buffer": AMOUNTS["t.csv"]}
    page.get_by_label("Attach the data again").set_input_files(file)
    expect(page.get_by_role("cell", name="10325", exact=True)).to_be_visible()
    look("follow-up")
    press(page, "Follow up")
    expect(page.locator(".asked")).to_contain_text("And the largest?")
    expect(status(page)).to_have_text(ENDED)
    assert page.evaluate(NEWEST_TERMS)["files"] == [{"name": "t.csv", "reading": {"decimal_mark": ","}}]
    page.goto(f"{site}/?card=guest&task={SUM}")
    attach_amounts(page)
    run_to_the_end(page)
    expect(output(page)).to_contain_text("11575")


def test_a_correction_after_a_stop_needs_a_new_run(page, site, puppet):
    open_card(page, site, puppet, SUM)
    attach_amounts(page)
    run_to_the_end(page)
    expect(output(page)).to_contain_text("11.575")
    control(page, "Each query").select_option("ask")
    wear_it(page)
    expect(page.locator(".question")).to_be_visible()
    press(page, "Stop")
    expect(status(page)).to_have_text("Stopped")
    read_with_comma(page)
    press(page, "Resume")
    expect(page.locator("run-view")).to_contain_text("The correction needs a new run")
    page.go_back()
    page.locator("step-row summary").click()
    press(page, "Rewind to here")
    expect(page.locator("run-view")).to_contain_text("The correction needs a new run")
    wear_it(page)
    press(page, "Allow once")
    expect(output(page)).to_contain_text("11575")


def test_the_form_says_when_a_change_of_model_applies(page, site, puppet, model):
    may_answer = threading.Event()
    model.answer = lambda prompt: may_answer.wait(90) and "first"
    open_card(page, site, puppet, "chain:2")
    wear_it(page)
    expect(page.locator(".waiting")).to_be_visible()
    with MockModel() as other:
        other.answer = lambda prompt: "second"
        use_model(page, other.brain)
        expect(page.locator("brain-form")).to_contain_text(f"This run goes on with mock at {model.url}")
        press(page, "Stop")
        may_answer.set()
        press(page, "Resume")
        expect(output(page)).to_have_text(re.compile(r"second\s*second"))
    expect(page.locator("brain-form")).not_to_contain_text("This run goes on")


def test_a_key_that_was_not_remembered_is_asked_for(page, site, model):
    open_card(page, site, "hello", "Hi")
    key_field(page).fill("sk-0451")
    page.reload()
    expect(page.locator(".model-line")).to_contain_text("needs its key")
    wear_it(page)
    expect(page.get_by_role("alert")).to_contain_text("Paste your key")
    assert not model.prompts
    press(page, "It needs no key")
    press(page, "Go on with this model")
    expect(status(page)).to_have_text("Done")


def test_code_that_was_not_remembered_is_asked_for(page, site):
    open_card(page, site, "hello", "Hi")
    who_answers(page, "python")
    editor = page.get_by_role("textbox", name="brain.py")
    editor.press("ControlOrMeta+a")
    page.keyboard.insert_text("def brain(prompt): return 'mine'")
    page.reload()
    wear_it(page)
    expect(editor).to_have_text("")
    press(page, "Go on with this model")
    expect(page.get_by_role("alert")).to_contain_text("Write your function")
    press(page, "Start from an example")
    expect(editor).to_contain_text("def brain")


def test_what_is_half_typed_outlasts_a_reload_a_stop_and_a_resume(page, site):
    page.goto(f"{site}/?card=hello&task=Hi")
    task(page).fill("Hi, half")
    page.reload()
    expect(task(page)).to_have_value("Hi, half")
    who_answers(page, "hand")
    wear_it(page)
    reply = page.get_by_role("textbox", name="Your reply")
    reply.fill("Half a reply")
    task(page).fill("Half the next")
    for interrupt in lambda: press(page, "Stop"), page.reload:
        interrupt()
        press(page, "Resume")
        expect(reply).to_have_value("Half a reply")
        expect(task(page)).to_have_value("Half the next")
    press(page, "Send the reply")
    page.locator("step-row summary").click()
    press(page, "Rewind with an edited reply")
    boxes = [page.get_by_label(name) for name in ("Ask about this answer", "Reply to step 1")]
    for box in boxes:
        box.fill("Half")
    page.reload()
    for box in boxes:
        expect(box).to_have_value("Half")


@pytest.mark.parametrize("takes", [True, False])
def test_an_edited_task_is_a_new_run_and_a_card_can_take_no_follow_ups(page, site, publisher, takes):
    open_card(page, site, publisher.publish(built("puppet"), follow_ups=takes), "say:one")
    run_to_the_end(page)
    task(page).fill("say:two")
    task(page).press("Control+Enter")
    expect(page.locator(".asked")).to_have_text("say:two")
    expect(status(page)).to_have_text("Done")
    expect(page.get_by_role("button", name="Follow up")).to_have_count(int(takes))


def test_a_host_that_an_earlier_release_denied_stays_denied(page, context, site, publisher, host):
    preset(context, modes=[["guest", {host.url: "deny"}]])
    open_card(page, site, publisher.publish(built("puppet"), allowed_domains=[host.url]), f"get:{host.url}/")
    control(page, host.url, "checkbox").check()
    expect(page.locator(".approvals")).to_contain_text(f"it is denied {host.url}")
    run_to_the_end(page)
    assert host.log == []


def test_a_click_straight_after_an_edit_gets_the_edit_and_no_second_worker(page, form, host):
    run_to_the_end(page)
    started = []
    page.on("worker", lambda worker: started.append(worker))
    control(page, "Each web request").evaluate(
        """(select) => {
          select.value = "deny";
          select.dispatchEvent(new Event("change"));
          document.getElementById("wear").click();
        }"""
    )
    expect(output(page)).to_contain_text("denied")
    assert (started, count_workers(page), len(host.log)) == ([], 1, 1)


def test_a_form_that_another_mounted_version_blocks_says_so_until_it_is_mounted(page, site, publisher):
    open_card(page, site, publisher.publish(built("puppet")))
    press(page, "Mount: keep a copy here")
    expect(page.get_by_role("link", name="Mounted")).to_be_visible()
    open_card(page, site, publisher.publish(built("puppet") + b"\0\2\1x"))
    expect(page.locator(".reach")).to_contain_text("It cannot start yet")
    press(page, "Mount this one instead")
    expect(page.locator(".reach")).to_contain_text("It can ask your model")


def what_the_form_says(page, host):
    expect(page.locator(".approvals summary")).not_to_contain_text("…")
    approvals, reach = (page.locator(part).inner_text() for part in (".approvals summary", ".reach"))
    about_host = [clause for clause in approvals.split(";") if host.url in clause]
    return {
        "reaches": host.url in reach,
        "asks": any("asks you first about" in clause for clause in about_host),
        "remembered": any("you allowed" in clause for clause in about_host),
        "reads": "t.csv" in reach,
        "seconds": int(re.search(r"Budgets: (\d+) s", page.locator(".more").inner_text())[1]),
    }


def what_a_run_gets(page, host, decision):
    before, sent = page.url, len(host.log)
    task(page).fill(f"get:{host.url}/")
    wear_it(page)
    expect(page).not_to_have_url(before)
    page.locator(".question, .badge.done[role=status]").wait_for()
    if asks := page.locator(".question").is_visible():
        assert len(host.log) == sent
        press(page, decision)
    expect(status(page)).to_have_text("Done")
    terms = page.evaluate(NEWEST_TERMS)
    return {
        "reaches": len(host.log) > sent,
        "asks": asks,
        "remembered": terms["modes"].get(host.url) == "ask" and host.url in terms["remembered"],
        "reads": bool(terms["files"]) and terms["modes"]["query"] != "deny",
        "seconds": terms["budget"]["seconds"],
    }


@pytest.mark.parametrize("seed", [1, 2])
def test_in_any_order_the_form_says_what_the_run_gets(page, form, host, seed):
    chance = random.Random(seed)
    chosen, runs, done = {"ticked": True, "seconds": 60}, [], []

    def set_mode():
        scopes = ["Each web request", "Each query", *[f"Requests to {host.url}"] * 2 * chosen["ticked"]]
        control(page, chance.choice(scopes)).select_option(chance.choice(["allow", "ask", "ask", "deny"]))

    def tick():
        chosen["ticked"] = not chosen["ticked"] or chance.random() < 0.5
        control(page, host.url, "checkbox").set_checked(chosen["ticked"])

    def set_budget():
        chosen["seconds"] = chance.randrange(30, 90)
        box = control(page, "Its own time", "spinbutton")
        box.fill(str(chosen["seconds"]))
        box.blur()

    def open_a_run():
        if runs:
            page.goto(url := chance.choice(runs))
            expect(page).to_have_url(url)

    moves = [set_mode] * 4 + [tick, set_budget, open_a_run, page.reload]
    moves += [lambda: open_again(page), lambda: attach_amounts(page)]
    for _ in range(6):
        for move in chance.sample(moves, 3):
            done.append(moves.index(move))
            move()
            expect(page.locator(".approvals summary")).not_to_contain_text("…")
        said = what_the_form_says(page, host)
        decision = chance.choice(["Allow once", "Allow once", "Allow for 7 days"])
        assert said == what_a_run_gets(page, host, decision), done
        assert said["seconds"] == chosen["seconds"], done
        assert control(page, host.url, "checkbox").is_checked() == chosen["ticked"], done
        runs.append(page.url)
