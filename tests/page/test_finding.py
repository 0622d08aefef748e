from playwright.sync_api import expect

from support.hermits import ROOT


def test_what_people_paste_opens_or_says_what_to_paste(page, site):
    def paste(text):
        page.get_by_role("search").get_by_role("textbox").fill(text)
        page.get_by_role("button", name="Find").click()

    bare = site.removeprefix("http://")
    page.goto(f"{site}/#history")
    paste(f"{bare}/index.html?card=cite-check&task=Mine")
    expect(page.locator("#hermit-name")).to_have_text("cite-check")
    expect(page.get_by_label("Task", exact=True)).to_have_value("Mine")
    paste(bare)
    expect(page.locator(".cards")).to_contain_text("hello")
    paste(f"{site}/hermits/hello/hello.wasm")
    expect(page.get_by_role("alert")).to_contain_text("Use the card's address")
    paste((ROOT / "hermits/hello/card.json").read_text(encoding="utf-8"))
    expect(page.get_by_role("alert")).to_contain_text("Give the card's address in place of its text")
    paste("citations")
    expect(page.locator(".cards strong")).to_have_text(["cite-check"])
    for words in "check my paper", "statistics checker":
        paste("taxes")
        expect(page.locator(".cards strong").first).to_have_text("uk-tax")
        paste(words)
        expect(page.locator(".cards strong").first).to_have_text("paper-audit")
