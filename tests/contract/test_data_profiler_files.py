"""data-profiler's charts and CSV files. Each chart is read back from its geometry."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest

from support.hermits import ROOT
from support.wearing import files_of

SAMPLE = ROOT / "hermits/data-profiler/sample.csv"


@pytest.fixture
def run(wear, model, tmp_path):
    """Runs `queries` on the sample and a table `t` of `rows`. Gives the report and the files."""

    def run(*queries, rows=(("a", 1),)):
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("label", "amount"), *rows])
        model.script(*[("run_sql", {"sql": sql}) for sql in queries], "Done.")
        result = wear("data-profiler", task="Show me.", grants={"query": [SAMPLE, tmp_path / "t.csv"]})
        assert (result["status"], result["stderr"]) == ("done", "")
        assert "Failed" not in result["stdout"]
        return result["stdout"], files_of(result)

    return run


def found(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{*}}{tag}")


def texts(svg):
    return [each.text for each in found(svg, "text")]


def bars(svg):
    """Each bar's two ends."""
    drawn = [each for each in found(svg, "rect") if each.get("class") in ("positive", "negative")]
    return [(float(each.get("x")), float(each.get("x")) + float(each.get("width"))) for each in drawn]


def lines(svg):
    stretches = [each.get("points").split() for each in found(svg, "polyline")]
    return [[tuple(map(float, point.split(","))) for point in stretch] for stretch in stretches]


def test_bars_show_the_column_that_the_query_sorts_by(run):
    revenue = {}
    for row in csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines()):
        region = row["region"] or "NULL"
        revenue[region] = revenue.get(region, 0) + int(row["quantity"]) * float(row["unit_price"])
    ranked = sorted(revenue.items(), key=lambda each: -each[1])
    report, files = run(
        "SELECT region, sum(quantity * unit_price) revenue, count(*) FROM sample GROUP BY 1 ORDER BY 2 DESC"
    )
    svg = files["query-1.svg"]
    assert "![Chart of revenue by region](query-1.svg)" in report and "`query-1.csv`" in report
    assert texts(svg)[1:] == [text for region, total in ranked for text in (region, f"{total:,.2f}")]
    lengths = [right - left for left, right in bars(svg)]
    assert [each / lengths[0] for each in lengths] == pytest.approx(
        [total / ranked[0][1] for _, total in ranked], abs=0.001
    )


def test_negative_and_missing_figures_and_awkward_labels(run):
    rows = [("</text><script>&", -1000), ("bell\a\uffff", 3000), ("unknown", None), ("x" * 300 + "!", 0)]
    svg = run("SELECT * FROM t", rows=rows)[1]["query-1.svg"]
    *plain, long, zero = texts(svg)[1:]
    assert plain == ["</text><script>&", "−1,000", "bell \ufffd", "3,000", "unknown", "NULL"]
    assert re.fullmatch("x{9,30}…x{9,30}!", long) and zero == "0"
    (low, loss_ends), (gain_starts, high) = bars(svg)
    assert loss_ends == gain_starts and high - gain_starts == pytest.approx(3 * (loss_ends - low))


def test_a_line_keeps_time_to_scale_and_makes_up_no_figure(run):
    months = {1: 10, 2: -10, 3: None, 4: 30, 5: 20, 9: 0, 10: 10}
    rows = [*((f"2024-{month:02}", amount) for month, amount in months.items()), (None, 99)]
    _, files = run(
        "SELECT * FROM t ORDER BY label DESC",
        "SELECT label, amount + 5000 AS level FROM t WHERE label NOT NULL",
        "SELECT * FROM t WHERE label < '2024-03' OR amount = 30 ORDER BY amount DESC",
        rows=rows,
    )
    (january, february), (april, _), (september, _) = lines(files["query-1.svg"])
    assert (september[0] - january[0]) / (february[0] - january[0]) == pytest.approx(244 / 31, abs=0.05)
    assert (september[1] - april[1]) / (september[1] - february[1]) == pytest.approx(-3, abs=0.05)
    assert {"2024-01", "2024-10", "−10", "Not drawn: 1 row with no date."} <= set(texts(files["query-1.svg"]))
    assert "The axis does not reach 0." in texts(files["query-2.svg"])
    assert (len(bars(files["query-3.svg"])), lines(files["query-3.svg"])) == (3, [])


def test_no_chart_where_it_would_not_help_or_would_mislead(run):
    report, files = run(
        "SELECT 'all', count(*) FROM sample",
        "SELECT region, quantity FROM sample LIMIT 9",
        "SELECT region, returned, count(*) FROM sample GROUP BY 1, 2",
        "SELECT product, min(order_id) AS order_id FROM sample GROUP BY 1",
        "SELECT product, count(DISTINCT source) FROM sample GROUP BY 1",
        "SELECT 'n' || order_id, quantity FROM sample",
        "SELECT 'orders', count(*) FROM sample UNION ALL SELECT 'price', avg(unit_price) FROM sample",
        "SELECT * FROM (VALUES ('West', 900), ('East', 5))",
        "SELECT printf('%.99c', 'x') || product || printf('%.99c', 'x'), count(*) FROM sample GROUP BY 1",
        "SELECT date('2020-01-01', amount || ' days'), amount FROM t",
        rows=[("a", n) for n in range(1001)],
    )
    assert "![" not in report
    assert list(files) == [*(f"query-{n}.csv" for n in range(1, 10)), "query-10-first-1000-rows.csv"]


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(run):
    risky = ["=1+1", "+44", "-5", "@A1", "\tx", "\rx", " =A1"]
    plain = ['a "b",\n=c', "Zoë"]
    cells = ", ".join(f"'{text}'" for text in risky + plain)
    _, files = run(f'SELECT -5 AS "=n", -0.25, 9007199254740993, NULL, {cells}')
    content = files["query-1.csv"].decode("utf-8")
    header, row = csv.reader(io.StringIO(content[1:], newline=""))
    assert content[0] == "\ufeff" and header[0] == "'=n"
    assert row == ["-5", "-0.25", "9007199254740993", "", *(f"'{text}" for text in risky), *plain]


def test_large_results_stay_within_the_output_budget(run):
    report, files = run(
        *[f"SELECT printf('%.5000c', char(1)) AS c{n} FROM sample a, sample b" for n in range(11)]
    )
    assert 1 << 20 < sum(map(len, files.values())) <= 2 << 20
    assert all("-first-" in name for name in files) and "too large to hand back" in report
