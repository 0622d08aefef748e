"""An answer that is not whole says so wherever it goes."""

from playwright.sync_api import expect

from support.loopback import Reply
from support.pages import drop_on, export, open_card, output, status, wear_it

WARNINGS = '<div class="claim warnings">'
CUT = "The safe dose is 1"


def cut_off():
    return Reply({"choices": [{"message": {"role": "assistant", "content": CUT}, "finish_reason": "length"}]})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def warnings(place):
    return place.locator(".warnings li")


def test_a_cut_reply_is_held_through_a_reload_and_can_be_asked_again(page, site, puppet, model, look):
    model.script(cut_off(), f"{CUT}0 mg.")
    open_card(page, site, puppet, "infer:How much?")
    wear_it(page)
    for _ in "live", "stored":
        expect(status(page)).to_have_text("Paused")
        expect(page.locator(".held")).to_contain_text(CUT)
        expect(output(page)).to_have_count(0)
        page.reload()
    expect(page.get_by_role("button", name="Accept it")).to_be_visible()
    look("held")
    press(page, "Ask again")
    expect(output(page)).to_have_text(f"{CUT}0 mg.")
    expect(status(page)).to_have_text("Done")
    expect(page.locator(".held, .warnings")).to_have_count(0)


def test_an_accepted_reply_is_marked_wherever_its_answer_goes(page, site, puppet, model, look):
    model.script(cut_off())
    open_card(page, site, puppet, "infer:How much?")
    wear_it(page)
    expect(status(page)).to_have_text("Paused")
    page.reload()
    press(page, "Accept it")
    expect(output(page)).to_have_text(CUT)
    expect(warnings(page)).to_have_count(1)
    said = warnings(page).all_inner_texts()
    assert len(model.prompts) == 1
    page.reload()
    expect(warnings(page)).to_have_text(said)
    expect(page.locator(".held")).to_have_count(0)
    look("accepted")

    dialog = page.get_by_role("dialog")
    press(page, "Keep as a note")
    expect(warnings(dialog)).to_have_text(said)
    for name in "Verify and keep", "Close":
        press(page, name)
    proof = export(page).read_bytes()
    press(page, "Share this result")
    expect(warnings(dialog)).to_have_text(said)
    link = page.get_by_label("The link holds").input_value()
    with page.expect_download() as download:
        press(page, "Save as a page")
    press(page, "Close")

    for view in "History", "Notes":
        page.get_by_role("link", name=view).click()
        expect(warnings(page.locator(f"{view.lower()}-view"))).to_have_text(said)
        look(f"warned-{view.lower()}")
    drop_on(page.locator("body"), {"a.run.json": proof})
    expect(page.locator(".verdict")).to_contain_text("Verified")
    expect(warnings(page.locator("run-view"))).to_have_text(said)
    page.goto(link)
    expect(status(page)).to_have_text("Not yet verified")
    expect(warnings(page)).to_have_text(said)
    saved = download.value.path().rename(download.value.path().with_suffix(".html"))
    page.goto(saved.as_uri())
    expect(warnings(page)).to_have_text(said)
    look("warned-page")


def test_a_documents_warning_stays_beside_the_answer(page, site, puppet):
    open_card(page, site, puppet)
    text = "say:Die Größe der Stichprobe wurde für alle Gruppen geprüft."
    drop_on(page.get_by_label("Task", exact=True), {"old.txt": text.encode("cp1252")})
    guess = page.locator(".task-file .warn").inner_text()
    wear_it(page)
    for _ in "live", "stored":
        expect(status(page)).to_have_text("Done")
        expect(warnings(page)).to_contain_text([guess])
        page.reload()
    first = page.url
    wear_it(page)
    expect(page).not_to_have_url(first)
    expect(status(page)).to_have_text("Done")
    expect(warnings(page)).to_contain_text([guess])
    press(page, "Share this result")
    with page.expect_download() as download:
        press(page, "Save as a page")
    assert WARNINGS in download.value.path().read_text()
