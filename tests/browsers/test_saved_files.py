import json
from pathlib import Path

import pytest

from support.documents import as_pdf
from support.saved_files import CSV, GREEN, MIDDLE, saver
from support.tab import STATUS

pytestmark = pytest.mark.browsers
INPUTS = {"pay": {"type": "number"}, "report": {"type": "object", "format": "document"}}
# WebKit's test browser has nowhere to save, so there the file is read from the link that would save it.
CATCH_DOWNLOAD = """HTMLAnchorElement.prototype.click = async function () {
  window.saved = [this.download, await blobs[this.href].text()];
};
const [blobs, create] = [{}, URL.createObjectURL];
URL.createObjectURL = (blob) => { const url = create(blob); blobs[url] = blob; return url };"""


def downloaded(tab, engine, name):
    if engine == "webkit":
        tab.driver.execute_script(CATCH_DOWNLOAD)
    tab.find(f"[aria-label='Download {name}']").click()
    if engine == "webkit":
        return dict([tab.until(lambda: tab.driver.execute_script("return window.saved"))])[name]
    home = Path(tab.driver.service.env["HOME"])
    return tab.until(lambda: "".join(path.read_text() for path in home.rglob(name)))


def test_a_form_a_question_and_files_that_download_and_fetch_nothing(tab, engine, publisher, serve, tmp_path):
    outside, schema = serve({"*": "reached"}), {"type": "object", "properties": INPUTS}
    (tmp_path / "report.pdf").write_bytes(as_pdf(["Sales rose in June."]))
    tab.open_card(publisher.publish(saver(outside.url), asks=True, inputs=schema)["id"])
    tab.fill("Pay", "£1,200.50")
    tab.find("inputs-form .document input[type=file]").send_keys(str(tmp_path / "report.pdf"))
    tab.until(lambda: "rose in June" in tab.find("inputs-form .document textarea").get_property("value"))
    tab.press("Wear it")
    tab.find("answer-form textarea").send_keys("2025")
    tab.press("Answer")
    tab.shows(STATUS, "Done")
    tab.shows(".answer", "2025")
    (run,) = [each for each in tab.call("runs") if each["id"] in tab.driver.current_url]
    given = json.loads(run["start"]["args"][0])
    assert given == {"pay": 1200.5, "report": {"name": "report.pdf", "text": "Sales rose in June."}}
    chart = "img[alt='Sales by month']"
    tab.until(lambda: tab.driver.execute_script(f"return ({MIDDLE})(arguments[0])", tab.find(chart)) == GREEN)
    assert downloaded(tab, engine, "sales.csv") == CSV

    tab.driver.get(tab.find(chart).get_attribute("src"))
    assert tab.driver.execute_script("return [document.documentElement.tagName, document.title]") == [
        "svg",
        "",
    ]
    assert outside.requests == []
