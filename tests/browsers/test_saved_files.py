import pytest

from support.saved_files import GREEN, MIDDLE, saver
from support.tab import STATUS

pytestmark = pytest.mark.browsers


def test_a_question_is_answered_and_its_files_run_and_fetch_nothing(tab, publisher, serve):
    outside = serve({"*": "reached"})
    tab.open_card(publisher.publish(saver(outside.url), asks=True)["id"])
    tab.wear("Chart my sales")
    tab.find("answer-form textarea").send_keys("2025")
    tab.press("Answer")
    tab.shows(STATUS, "Done")
    tab.shows(".answer", "2025")
    chart = "img[alt='Sales by month']"
    tab.until(lambda: tab.driver.execute_script(f"return ({MIDDLE})(arguments[0])", tab.find(chart)) == GREEN)
    tab.shows(".saved", "report.html")

    tab.driver.get(tab.find(chart).get_attribute("src"))
    assert tab.driver.execute_script("return [document.documentElement.tagName, document.title]") == [
        "svg",
        "",
    ]
    assert outside.requests == []
