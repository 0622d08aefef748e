import pytest
from playwright.sync_api import expect

from support.datasets import xlsx
from support.pages import open_card, output, wear_it

ROWS = [
    ("item", "amount", "units"),
    ("a", 100, 1),
    ("b", 200, "about 2"),
    ("North Total", 300, None),
    ("c", 300, 3),
    ("d", 400, 4),
    ("South Total", 700, None),
    ("Grand Total", 1000, None),
]
FILES = {
    "sales.xlsx": lambda: xlsx(sales=ROWS),
    "sales.csv": lambda: "\n".join(",".join(str(cell or "") for cell in row) for row in ROWS).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_subtotals_and_a_dirty_cell_give_the_right_total_and_both_warnings(page, site, model, name):
    model.script(("run_sql", {"sql": "SELECT sum(amount) AS revenue FROM sales"}), "See the query.")
    open_card(page, site, "data-profiler", "What is the total?")
    page.get_by_label("Attach files").set_input_files({"name": name, "mimeType": "", "buffer": FILES[name]()})
    expect(page.locator(".data summary").first).to_have_text("sales: 4 rows, 3 columns")
    wear_it(page)

    report = output(page)
    expect(report.get_by_role("table").first.get_by_role("cell")).to_have_text(["1000"])
    profile = report.get_by_role("table").last.get_by_role("row")
    expect(profile.filter(has_text="amount").get_by_role("cell").nth(6)).to_have_text("1000")
    expect(profile.filter(has_text="units").get_by_role("cell").nth(6)).to_have_text(
        "8 without 1 cell of text"
    )
    expect(report).not_to_contain_text("straight from the data")
    expect(page.locator("step-row .remark").last).to_contain_text("The same warning as at step")
    for said in ("North Total", "about 2"):
        expect(page.locator(".guesses li").filter(has_text=said)).to_be_visible()
        expect(report.get_by_role("listitem").filter(has_text=said).first).to_contain_text("Warning")
        expect(page.locator("step-row .remark").filter(has_text=said).first).to_be_attached()
        assert all(said in prompt for prompt in model.prompts)


def test_the_recording_shows_its_charts(page, site):
    open_card(page, site, "data-profiler")
    page.get_by_role("button", name="Play a recorded run").click()
    charts = output(page).get_by_role("img", name="Chart of revenue by region")
    expect(charts).to_have_count(2)
    expect(charts.first).to_have_js_property("naturalWidth", 460)
