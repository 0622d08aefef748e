"""A run's inputs and files: in the page, the history, a shared link and a shared page."""

from pathlib import Path

from playwright.sync_api import expect

from support import cv_check
from support.pages import eventually, open_api, open_card, status, wear_it
from support.saved_files import CSV, GREEN, MIDDLE, report, saver, svg


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, Path(download.value.path()).read_text()


def share(page):
    page.get_by_role("button", name="Share this result").click()
    return page.get_by_role("dialog", name="Share this result")


def shared_page(page, dialog, folder):
    name, text = downloaded(page, dialog.get_by_role("button", name="Save as a page"))
    (folder / name).write_text(text)
    return (folder / name).as_uri()


def check_files(page, role, url):
    """`role` is that of what downloads a file."""
    for name in ("Sales by month", "A dot"):
        picture = page.get_by_role("img", name=name)
        eventually(page, lambda picture=picture: picture.evaluate(MIDDLE) == GREEN)
    expect(page.locator(".saved td")).to_have_text(["May", "12", "June", "<b>30</b>"])
    assert downloaded(page, page.get_by_role(role, name="the table")) == ("sales.csv", CSV)
    assert downloaded(page, page.get_by_role(role, name="the report")) == ("report.html", report(url))
    assert downloaded(page, page.get_by_role(role, name="Download chart.svg")) == ("chart.svg", svg(url))
    expect(page.locator("main pre", has_text="A plain note")).to_have_text("A plain note.")
    expect(page.locator(".speech, .answer")).to_have_text(["Which year?", "2025"])

    tab = page.context.new_page()
    tab.goto(page.get_by_role("img", name="Sales by month").get_attribute("src"), wait_until="networkidle")
    assert tab.title() != "ran"
    tab.close()


def test_files_show_and_download_everywhere_and_run_and_fetch_nothing(
    page, site, publisher, serve, tmp_path, look
):
    outside = serve({"*": "reached"})
    open_card(page, site, publisher.publish(saver(outside.url), asks=True), "Chart my sales")
    wear_it(page)
    page.get_by_role("textbox", name="Your answer").fill("2025")
    page.keyboard.press("Enter")
    expect(status(page)).to_have_text("Done")
    check_files(page, "button", outside.url)
    look("files")
    page.reload()
    check_files(page, "button", outside.url)

    dialog = share(page)
    expect(dialog).to_contain_text("your 1 answer to the hermit's questions")
    expect(dialog).to_contain_text(
        "4 files that it saved, in full: “chart.svg”, “dot.png”, “sales.csv” and “report.html”"
    )
    address = shared_page(page, dialog, tmp_path)
    page.goto(dialog.get_by_role("textbox").input_value())
    expect(status(page)).to_have_text("Not yet verified")
    check_files(page, "button", outside.url)
    page.get_by_role("button", name="Verify").click()
    expect(page.locator(".verdict")).to_contain_text("Verified")
    check_files(page, "button", outside.url)

    page.goto(address)
    check_files(page, "link", outside.url)
    look("shared-files")
    assert outside.requests == []

    # The file itself does all that it threatens.
    (tmp_path / "chart.svg").write_text(svg(outside.url))
    page.goto((tmp_path / "chart.svg").as_uri())
    eventually(page, lambda: {"/script", "/image"} <= {each.path for each in outside.requests})


CALLS = """async ([card, reply]) => {
  await wearer.mount({card});
  const brain = async () => reply;
  const [tool] = await wearer.tools({brain});
  const cv = new File(["Led <b>four</b>."], "cv.txt");
  const paused = await wearer.wear({card: card.id, brain, inputs: {cv, advert: "Wanted: a lead."}});
  const [{id}] = await wearer.runs();
  const waiting = await wearer.openRun(id);
  const done = await wearer.wear({card: card.id, resume: paused.proof, brain, ask: () => "4"});
  const read = async ({data, files, stderr}) => ({data, stderr, gaps: await files["gaps.txt"].text()});
  const called = await tool.call({cv: "A CV.", advert: "An advert."}, {ask: () => "4", keep: false});
  const opened = await wearer.openRun(id);
  return [paused.question, waiting.question, await read(done), await read(opened), await read(called)];
}"""


def test_a_python_hermit_through_the_api_and_then_its_inputs_as_labelled_values(
    page, site, publisher, tmp_path, look
):
    open_api(page, site)
    asked, stored, done, opened, called = page.evaluate(CALLS, [cv_check.publish(publisher), cv_check.REPLY])
    assert asked == stored == {"text": cv_check.QUESTION, "choices": [], "step": 1, "problem": ""}
    gaps = cv_check.FILES["gaps.txt"].decode()
    assert done == opened == called == {"data": cv_check.VERDICT, "stderr": "", "gaps": gaps}

    def check_inputs():
        expect(page.locator(".values dt")).to_have_text(["cv", "advert", "tone"], ignore_case=True)
        page.locator(".values summary", has_text="cv.txt").click()
        expect(page.get_by_role("region", name="All of cv.txt")).to_have_text("Led <b>four</b>.")

    page.goto(f"{site}/#history")
    expect(page.locator("history-view .task")).to_contain_text("cv: cv.txt, advert: ")
    expect(page.locator("history-view .turn")).to_contain_text("Saved gaps.txt")
    page.get_by_role("button", name="Open", exact=True).click()
    check_inputs()
    look("inputs")
    page.goto(shared_page(page, share(page), tmp_path))
    check_inputs()
    look("shared-inputs")
