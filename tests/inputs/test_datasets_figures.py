"""The right figure, or a warning that names the table and the column."""

import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.datasets import attach, xlsx


def written(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def column(cells, separator=",", name="v"):
    return attach({"t.csv": written([("k", name), *(("row", cell) for cell in cells)], separator)})


def values(dataset, name="v"):
    return [value for (value,) in dataset.connection.execute(f"SELECT {name} FROM t")]


def assert_warns(dataset, part, name="v"):
    """With an empty `part` there must be no warning."""
    named = [each for each in dataset.warnings if "Table “t”" in each and f"“{name}”" in each]
    assert any(part in each for each in named) if part else not dataset.warnings


@pytest.mark.parametrize(
    ("cells", "separator", "expected", "warning"),
    [
        (["1,200", "950", "12,400", "3,050"], ",", [1200, 950, 12400, 3050], ""),
        (["1,234", "2,345"], ",", [1234, 2345], "read as 1234"),
        (["1.200", "950"], ";", [1200, 950], "read as 1200"),
        (["1.200", "950"], ",", [1.2, 950.0], "`decimal_mark`"),
        (["1,234", "1500"], ";", None, "could be 1.234 or 1234"),
        (["100", "about 200", "300"], ",", [100, "about 200", 300], "“about 200”"),
        (["1,200", "see note", "950"], ",", [1200, "see note", 950], "“see note”"),
        (["100", "2OO", "300"], ",", None, "“2OO”"),
        (["1,200 kg", "950 kg"], ",", None, "cannot be summed"),
        (["1.5k", "2M"], ",", None, "cannot be summed"),
        (["2024-02-01", "2024-13-01", "2024-02-02"], ",", None, "“2024-13-01”"),
        (["100", "ask", "later"], ",", None, "“ask”"),
        (
            ["$(12.50)", "$+1500", "$ (3)", "($4)", "$+1500000"],
            ",",
            [-12.5, 1500.0, -3.0, -4.0, 1.5e6],
            "“$”",
        ),
        (["(12,50) €", "3 €"], ";", [-12.5, 3.0], "“€”"),
        (["100.00", "'-75.50"], ",", [100.0, -75.5], ""),
        (["'+5", '="7.5"', "\t-1", "'-$2"], ",", [5.0, 7.5, -1.0, -2.0], "without its"),
        (['="0012"', "'0034"], ",", ["0012", "0034"], ""),
        (["'=A1", "'@home", "'tis"], ",", ["=A1", "@home", "'tis"], ""),
        (["12E3", "7E1", "45E2"], ",", None, "looks like a code"),
        (["1234", "12e3", "5678"], ",", None, "looks like a code"),
        (["4e+05", "7"], ",", [400000.0, 7.0], ""),
        (["1,2e2", "3,5E-1", "1e3"], ";", [120.0, 0.35, 1000.0], ""),
        (["1.23457E+15", "7"], ",", [1.23457e15, 7.0], "cut its digits"),
        (["1.10", "1.1", "1.2"], ",", [1.1, 1.1, 1.2], "same number"),
        (["1.2.10", "1.3.11"], ",", None, ""),
        (["12/31/2025", "01/15/2026", "1/2/2026"], ",", ["2025-12-31", "2026-01-15", "2026-01-02"], ""),
        (["02.01.2014", "31.12.2012"], ",", ["2014-01-02", "2012-12-31"], ""),
        (["2024/1/5", "2024年2月3日", "2024-03-04"], ",", ["2024-01-05", "2024-02-03", "2024-03-04"], ""),
        (
            ["Mar 3rd, 2024", "1. März 2024", "2 de enero de 2024"],
            ",",
            ["2024-03-03", "2024-03-01", "2024-01-02"],
            "",
        ),
        (
            ["1/13/2024 12:05 AM", "1/2/2024 1:05:09 pm"],
            ",",
            ["2024-01-13 00:05:00", "2024-01-02 13:05:09"],
            "",
        ),
        (["Tue, 02 Jan 2024 10:00:00 +0100"], ",", ["2024-01-02 10:00:00+01:00"], ""),
        (["Feb 2024", "Jan 2025"], ",", ["2024-02", "2025-01"], ""),
        (["4/15/91", "4/5/26"], ",", ["1991-04-15", "2026-04-05"], "two-digit years"),
        (["05-Jan-24"], ",", ["2024-01-05"], "two-digit years"),
        (["01/02/2024", "03/04/2024"], ",", None, "ambiguous"),
        (["13/02/2024", "02/13/2024"], ",", None, "mixes dates"),
        (["13/02/2024", "31/02/2024", "n/a"], ",", ["2024-02-13", "31/02/2024", None], "“31/02/2024”"),
        (["2024-02-13", "soon", "2024-02-14"], ",", None, "“soon”"),
    ],
)
def test_a_column(cells, separator, expected, warning):
    dataset = column(cells, separator)
    assert repr(values(dataset)) == repr(expected or cells)
    assert_warns(dataset, warning)


def test_versions_stay_text():
    assert values(column(["1.9", "1.10"], name="version"), "version") == ["1.9", "1.10"]


def test_one_column_of_dates_settles_another():
    dataset = attach({"t.csv": "sent,v\n13/01/2024,01/02/2024\n"})
    assert values(dataset) == ["2024-02-01"]
    assert_warns(dataset, "going by the other columns")


def regions(north="North Total", south="South Total", both="Grand Total"):
    return [("a", 100), ("b", 200), (north, 300), ("c", 300), ("d", 400), (south, 700), (both, 1000)]


def sheet(rows, extension):
    rows = [("k", "v"), *rows]
    return attach({f"t.{extension}": xlsx(Sheet=rows) if extension == "xlsx" else written(rows)})


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("rows", "left_out", "warning"),
    [
        (regions(), [4, 7, 8], "row 4 “North Total, 300”, row 7 “South Total, 700”, row 8"),
        (regions("Zwischensumme", "Zwischensumme", "Gesamt"), [4, 7, 8], "3 total rows"),
        (regions("小計", "小計", "合計"), [4, 7, 8], "3 total rows"),
        (regions("Cyfanswm", "Cyfanswm", "Y cyfan"), [4, 7, 8], "3 total rows"),
        (regions("", "", "Total"), [4, 7, 8], "3 total rows"),
        (regions()[:-1], [4, 7], "2 total rows"),
        ([("Total", 12), ("a", 5), ("b", 7)], [2], "1 total row"),
        ([("a", 5), ("b", 7), ("", 12)], [4], "1 total row"),
        ([("a", 5), ("A total", 5), ("b", 7), ("c", 1), ("B total", 8)], [3, 6], "2 total rows"),
        ([("a", 0.33), ("b", 33.33), ("c", 66.33), ("Итого", 100.0)], [5], "1 total row"),
        ([("a", 5), ("Total Recall", 9), ("b", 7), ("Total", 21)], [5], "do not bear out"),
        ([("a", 5), ("b", 7), ("Total", 13)], [], "do not bear out"),
        ([("a", 5), ("b", 7), ("c", 9), ("d", 21)], [], "no label"),
        ([("a", 100), ("b", 200), ("Summer", 300)], [], ""),
    ],
)
def test_total_rows(rows, left_out, warning, extension):
    dataset = sheet(rows, extension)
    assert values(dataset) == [value for n, (_, value) in enumerate(rows, 2) if n not in left_out]
    assert dataset.tables[0]["reading"]["leave_out"] == left_out
    assert_warns(dataset, warning)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize("counted", [0, 50])
def test_subtotals_and_a_dirty_cell(counted, extension):
    rows = regions()
    rows[5:] = [("e", "about 50"), ("South Total", 700 + counted), ("Grand Total", 1000 + counted)]
    dataset = sheet(rows, extension)
    assert values(dataset) == [100, 200, 300, 400, "about 50"]
    assert_warns(dataset, "3 total rows")
    assert_warns(dataset, "“about 50”")


@pytest.mark.parametrize("label", ["Total", ""])
def test_the_total_of_a_long_table_has_no_say_in_its_types(label):
    rows = [(n, "x", n % 7) for n in range(5000)]
    dataset = attach({"t.csv": written([("id", "k", "v"), *rows, (label, "", sum(v for *_, v in rows))])})
    assert dataset.connection.execute("SELECT * FROM t").fetchall() == rows
    assert_warns(dataset, "row 5002")


def swapped(text):
    return text.translate(str.maketrans(".,", ",."))


NUMBERS = [
    str,
    "{:,}".format,
    "{:,.2f}".format,
    "{:.3f}".format,
    lambda n: swapped(f"{n:,}"),
    lambda n: swapped(f"{n:,.2f}"),
    lambda n: swapped(f"{n:.2f}"),
    lambda n: f"{n:,}".replace(",", "\u00a0"),
    lambda n: f"{n:,.2f}".replace(",", "'"),
    lambda n: f"({-n:,.2f})" if n < 0 else f"{n:,.2f}",
    lambda n: f"{-n}-" if n < 0 else str(n),
    lambda n: f"'{n:.2f}" if n < 0 else f"{n:.2f}",
    "{:.9E}".format,
]
DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%y-%m-%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%a, %d %b %Y", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M"),
]


@given(
    st.lists(st.integers(-(10**7), 10**7), min_size=2, max_size=12),
    st.sampled_from(NUMBERS),
    st.sampled_from(",;\t"),
)
def test_numbers_in_any_spelling(numbers, spell, separator):
    dataset = column(map(spell, numbers), separator)
    # Between commas, a column of nothing but values such as 1.234 is ordinary decimals.
    decimals = separator == "," and spell is NUMBERS[4] and all(1000 <= abs(n) < 10**6 for n in numbers)
    if values(dataset) != numbers and not decimals:
        assert_warns(dataset, "`decimal_mark`")
    if spell in NUMBERS[:3] and separator == ",":
        assert values(dataset) == numbers


@given(
    st.lists(st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)), min_size=1, max_size=8),
    st.sampled_from(DATES),
)
def test_dates_in_any_spelling(days, spelling):
    dataset = column(day.strftime(spelling) for day in days)
    if values(dataset, "date(v)") != list(map(str, days)):
        assert_warns(dataset, "`date_order`")
        assert "%y" in spelling or all(day.day <= 12 for day in days)


@given(
    st.lists(st.lists(st.integers(1, 10**5), min_size=2, max_size=5), min_size=2, max_size=4),
    st.sampled_from(NUMBERS[:3] + NUMBERS[5:]),
    st.booleans(),
)
def test_subtotals_in_any_spelling(groups, spell, grand):
    numbers = [n for group in groups for n in group]
    rows = [row for group in groups for row in [*(("x", n) for n in group), ("Subtotal", sum(group))]]
    rows += [("Total", sum(numbers))] * grand
    dataset = sheet([(label, spell(n)) for label, n in rows], "csv")
    assert values(dataset) == numbers
    assert_warns(dataset, "total rows")
