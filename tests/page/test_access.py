"""Each state of the page, at a phone's width, for axe-core and for the keyboard."""

import pytest
from playwright.sync_api import expect

from support.hermits import built
from support.loopback import Reply
from support.pages import forget_model, open_card, output, status, wear_it, who_answers


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


@pytest.mark.first_visit
def test_finding(page, site, look):
    page.route("**/runtime/python-*", lambda route: None, times=1)
    page.goto(f"{site}/")
    expect(page.get_by_role("progressbar")).to_be_visible()
    look("loading")
    page.reload()
    expect(page.get_by_role("button", name="Watch a recorded run")).to_be_visible()
    look("home")
    for view in "History", "Roster":
        click(page, view, "link")
        look(f"empty-{view}")
    page.goto(f"{site}/?card=xyzzy")
    expect(page.get_by_role("alert")).to_be_visible()
    look("unknown")


def test_sheets_and_recordings(page, site, look):
    page.goto(f"{site}/")
    click(page, "Watch a recorded run")
    expect(status(page)).to_have_text("Done")
    look("recording")
    open_card(page, site, "data-profiler")
    click(page, "Use its sample")
    expect(page.locator("consent-sheet")).to_contain_text("120 rows")
    look("sample")
    open_card(page, site, "cite-check")
    for summary in page.locator("consent-sheet summary").all():
        summary.click()
    expect(page.locator(".passages li").first).to_be_visible()
    look("sheet")
    click(page, "Embed")
    look("embed")


def test_a_first_visitor(page, context, site, look):
    forget_model(context)
    page.goto(f"{site}/?card=cite-check")
    expect(page.get_by_role("button", name="Wear it")).to_be_visible()
    look("first")
    wear_it(page)
    look("chooser")


def test_running(page, site, look, model, publisher):
    model.script(Reply({"error": {"message": "Incorrect API key provided."}}, 401), "Hello.")
    open_card(page, site, publisher.publish(built("puppet")), "chain:2")
    click(page, "Mount")
    wear_it(page)
    expect(status(page)).to_have_text("Paused")
    look("paused")
    page.get_by_text("Approvals:").click()
    page.get_by_label("Each prompt").select_option("ask")
    click(page, "Resume")
    expect(page.get_by_role("button", name="Allow once")).to_be_visible()
    look("approval")
    who_answers(page, "hand")
    click(page, "Stop")
    click(page, "Resume")
    click(page, "Allow once")
    expect(page.get_by_label("Your reply")).to_be_visible()
    look("by-hand")
    click(page, "Stop")
    page.get_by_label("Task", exact=True).fill("panic:oh no")
    wear_it(page)
    expect(status(page)).to_have_text("Failed")
    look("failed")
    for view in "History", "Roster":
        click(page, view, "link")
        expect(page.locator(".entries li").first).to_be_visible()
        look(view)


def test_the_widget(page, site, site_folder, look):
    style = "<style>:root { color-scheme: light dark }</style>"
    widget = '<script src="embed.js" defer></script><hermit-wear card="hello" task="Hi"></hermit-wear>'
    (site_folder / "widget.html").write_text(
        f'<!doctype html><html lang="en"><title>Docs</title>{style}{widget}'
    )
    page.goto(f"{site}/widget.html")
    look("widget-idle")
    click(page, "Try it")
    expect(page.frame_locator("iframe").get_by_label("Task", exact=True)).to_be_visible()
    look("widget", page.frames[1])


def test_a_run_by_keyboard_alone(page, site, model):
    def tab_to(locator):
        expect(locator).to_be_visible()
        for _ in range(40):
            if locator.evaluate("(element) => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        raise AssertionError(f"{locator} cannot be reached")

    model.answer = lambda prompt: "Hello."
    page.goto(f"{site}/")
    for field, text in (page.locator("#find"), "hello\n"), (page.locator("#task"), "Hi"):
        tab_to(field)
        page.keyboard.type(text)
    tab_to(page.get_by_role("button", name="Wear it"))
    page.keyboard.press("Enter")
    expect(output(page)).to_have_text("Hello.")
    tab_to(page.locator("step-row summary"))
    page.keyboard.press("Enter")
    tab_to(page.locator("step-row").get_by_text("Raw text"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Reply 1")).to_be_visible()
    tab_to(page.get_by_role("button", name="Export proof"))
