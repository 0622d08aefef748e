import re

from playwright.sync_api import expect

from support.hermits import built
from support.pages import open_card, output, wear_it

WATCH_THE_BAR = """() => {
  window.shares = new Set();
  new MutationObserver(() => {
    const bar = document.querySelector('.data progress[aria-label="Reading your files"][max]');
    if (bar) shares.add(bar.position);
  }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""


def test_too_large_a_file_is_refused_and_a_large_one_shows_progress(page, site, publisher, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(257 << 20)
    (tmp_path / "log.csv").write_text("n,text\n" + "2,the same line again\n" * 400_000)
    open_card(page, site, publisher.publish(built("puppet")), "query:SELECT sum(n) FROM log")
    page.get_by_label("Attach files").set_input_files(tmp_path / "huge.csv")
    expect(page.locator(".data")).to_contain_text("takes 257 MB, and the limit is 256 MB")
    page.get_by_role("button", name="Remove huge.csv").click()

    page.evaluate(WATCH_THE_BAR)
    page.get_by_label("Attach files").set_input_files(tmp_path / "log.csv")
    expect(page.locator(".data summary").first).to_have_text("log: 400,000 rows, 2 columns")
    shares = page.evaluate("[...shares]")
    assert len(shares) > 1 and shares == sorted(shares) and 0 < shares[0] < shares[-1] < 1
    expect(page.locator(".data progress")).to_have_count(0)
    wear_it(page)
    expect(output(page)).to_contain_text("[[800000]]")


def attach(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(".data input[type=file]").first.set_input_files(file)


def test_a_guess_is_overruled_in_the_preview_and_the_run_obeys(page, site, puppet, look):
    open_card(page, site, puppet, "query:select sum(amount), min(day) from t")
    attach(page, "t.csv", "item,amount,day\na,100,01/02/2026\nb,200,03/04/2026\nTotal,300,\n")
    page.get_by_text("Correct how t.csv is read").click()
    expect(page.get_by_label("Rows to leave out")).to_have_value("4")

    def enter(label, text):
        page.get_by_label(label).fill(text)
        page.get_by_label(label).press("Enter")

    page.get_by_label("Type of amount").select_option("text")
    for typed, said in ("abc", "“abc” is not a row's number. Set “Header row”"), ("99", "Set “Header row”"):
        enter("Header row", typed)
        expect(page.get_by_role("alert")).to_contain_text(said)
    look("reading-refused")
    enter("Header row", "0")
    expect(page.locator(".data summary").first).to_contain_text("3 columns")
    expect(page.get_by_role("alert")).to_have_count(0)
    enter("Header row", "1")
    enter("Rows to leave out", "3-4")
    expect(page.locator(".data summary").first).to_contain_text("1 row,")
    enter("Rows to leave out", "")
    page.get_by_label("Date order").select_option("dmy")
    expect(page.get_by_role("cell", name="2026-04-03")).to_be_visible()
    wear_it(page)
    expect(output(page)).to_contain_text(re.compile('600, ?"2026-02-01"'))


def test_a_second_file_with_the_same_name_is_kept_too(page, site, puppet):
    open_card(page, site, puppet)
    attach(page, "t.csv", "a\n1\n")
    attach(page, "t.csv", "b\n22\n")
    expect(page.get_by_role("columnheader")).to_have_count(1)  # the second table is folded
    expect(page.locator("summary code")).to_have_count(2)
