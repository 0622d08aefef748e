"""Files as people save them."""

import csv
import datetime
import gzip
import hashlib
import io
import sqlite3
import zipfile
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from support.datasets import attach, sqlite_file, xlsx
from support.hermits import ROOT
from wearer.errors import Refused
from wearer.inputs.datasets import MAX_DATASET, Source
from wearer.inputs.datasets.load import load

SAMPLES = ROOT / "tests/samples"
ORDERS = (SAMPLES / "orders.csv").read_text(encoding="utf-8")
CLEAN = "name,n\nAnn,1\nBo,2\nCy,3\n"
TABLE = [("name", "n"), ("Ann", 1), ("Bo", 2), ("Cy", 3)]


def table(dataset, name="t"):
    cursor = dataset.connection.execute(f'SELECT * FROM "{name}"')
    return [tuple(column[0] for column in cursor.description), *cursor]


def check(data, expected, warning, extension="csv"):
    """With an empty `warning` there must be none."""
    dataset = attach({f"t.{extension}": data})
    assert repr(table(dataset)) == repr(expected)  # tells 1 from 1.0
    assert warning in " ".join(dataset.warnings) if warning else not dataset.warnings


def separated(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "jsonl", "xlsx"])
def test_every_format_gives_the_same_table(extension):
    data = (SAMPLES / f"orders.{extension}").read_bytes()
    dataset = attach({f"t.{extension}": data})
    assert table(dataset) == table(attach({"t.csv": ORDERS}))
    assert table(dataset)[2] == (2, "Ann Lee", "Boston", "02134", "2024-02-03", 1200, 19.99, None)
    (shown,) = dataset.tables
    assert "".join(column["type"][0] for column in shown["columns"]) == "ITTTTIRT"
    assert (shown["rows"], len(shown["first_rows"])) == (6, 5)
    assert dataset.files == [{"name": f"t.{extension}", "sha256": hashlib.sha256(data).hexdigest()}]


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        *(
            (name, "name,city Søren,Århus Hélène,Orléans")
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")
        ),
        ("cp1252", "n,größe a,b"),
        ("cp1252", "item,price Tea,£5/kg Cake,£3/kg"),
        ("cp1252", "Description,Paid TESCO,£1.50/kg CAFFÈ,£2.50/kg BOOTS,£3.50/kg"),
        ("mac-roman", "name,note Hélène,«SNCF» José,Málaga"),
        *((name, "name,city José,Málaga") for name in ("mac-roman", "cp850")),
        ("cp1252", "name,city Muñoz,Málaga Núñez,Logroño García,Córdoba Peña,León Ibáñez,Madrid"),
        ("ascii", "name,city Ann,Boston"),
        ("ascii", "name,note A,\x01\x02 B,\x1b[1m\x03"),
        ("cp1250", "imię,miasto Łukasz,Łódź"),
        ("cp1250", "imię,miasto Małgorzata,Kraków Paweł,Gdańsk Michał,Wrocław"),
        ("cp1250", "jméno,město Jiří,Plzeň Tomáš,Budějovice Lukáš,Třebíč"),
        ("cp1251", "имя,город Иван,Москва"),
        ("cp932", "名前,都市 田中,東京"),
        ("gb18030", "姓名,城市 张三,北京"),
    ],
)
def test_encodings(encoding, rows):
    expected = [tuple(row.split(",")) for row in rows.split()]
    warning = "" if encoding.startswith(("utf", "ascii")) else "not UTF-8"
    check(separated(expected).encode(encoding), expected, warning)


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp1252", "name,city José,Málaga Jürgen,Köln Hélène,Orléans"),
        ("cp1252", "nombre,año Muñoz,Peña"),
        ("cp1250", "név,város Győző,Győr"),
    ],
)
def test_an_encoding_that_is_hard_to_guess_can_be_chosen(encoding, rows):
    expected = [tuple(row.split(",")) for row in rows.split()]
    files = {"t.csv": separated(expected).encode(encoding)}
    assert "set `encoding`" in attach(files).warnings[0]
    chosen = attach(files, encoding=encoding)
    assert (table(chosen), chosen.warnings) == (expected, [])


def test_the_sample_as_western_windows_saves_it():
    check(ORDERS.encode("cp1252"), table(attach({"t.csv": ORDERS})), "read as cp1252, as in “José”")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    dataset = attach({"t.csv": ("city,n\n" + "Springfield,1\n" * 90_000 + "Köln,2\n").encode(encoding)})
    assert table(dataset)[-1] == ("Köln", 2)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        *((CLEAN.replace(",", separator), "") for separator in (",", ";", "\t", "|", " , ")),
        *((CLEAN.replace("\n", end), "") for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n\n,\n \n")),
        ("sep=:\n" + CLEAN.replace(",", ":"), ""),
        (",,name,n\n,,Ann,1\n,,Bo,2\n,,Cy,3", ""),
        ("Sales\n\n" + CLEAN, "1 row above the header"),
        ("# Made today\n# by Ann, Bo, Cy\n" + CLEAN, "2 rows above the header"),
        ("Account:,Savings\nOwner:,Ann\n\n" + CLEAN, "2 rows above the header"),
        (f"```csv\n{CLEAN}```\n", "1 row under the table"),
        (CLEAN + "\nMade by Ann\n", "1 row under the table"),
        (CLEAN + "Source: a survey\n", "1 row under the table"),
        (CLEAN + "(3 rows)\n", "1 row under the table"),
        (CLEAN + "Total,6\n", "counted twice"),
        (CLEAN.replace("Ann", "-,kg\nAnn"), "looks like units"),
        (CLEAN.replace("Bo", "name,n\nBo"), "1 repeat of the header"),
        ("\ufeff" + CLEAN.replace("Bo", "\ufeffname,n\nBo"), "1 repeat of the header"),
    ],
)
def test_layouts_that_hold_the_same_table(text, warning):
    check(text, TABLE, warning)


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("a,b\n", [("a", "b")], ""),
        ("1,2\n3,4\n", [("column_1", "column_2"), (1, 2), (3, 4)], "looks like data"),
        ("land,2023,2024\nUK,5,6\n", [("land", "2023", "2024"), ("UK", 5, 6)], ""),
        ("a,A,a_2,\nw,x,y,z\n", [("a", "A_3", "a_2", "column_4"), ("w", "x", "y", "z")], "comes again"),
        ('"x"");--",b\n1,2\n', [('x");--', "b"), (1, 2)], ""),
        ("# of legs,name\n4,cat\n", [("# of legs", "name"), (4, "cat")], ""),
        ("a,n\nx,tbd\ny,1\nz,2\n", [("a", "n"), ("x", "tbd"), ("y", 1), ("z", 2)], "“tbd”"),
        ("a,n\nx,1\ny,2\nz\n", [("a", "n"), ("x", 1), ("y", 2), ("z", None)], "1 short row"),
        ("n\n1,5\n2,25\n", [("n",), (1.5,), (2.25,)], ""),
        ("a;b\n1.234;0,5\n", [("a", "b"), (1234, 0.5)], "going by the other columns"),
        ("a,b\n1.234,x\n", [("a", "b"), (1.234, "x")], ""),
        ('a\tb\n"Big" Joe\t2\n"Al\t3\n', [("a", "b"), ('"Big" Joe', 2), ('"Al', 3)], "quotes were kept"),
    ],
)
def test_headers_and_rows(text, expected, warning):
    check(text, expected, warning)


@pytest.mark.parametrize(
    ("cells", "values", "warning"),
    [
        (["1", "-20", ""], [1, -20, None], ""),
        (["1", "2.0"], [1.0, 2.0], ""),
        (["1,5", "1.234,5"], [1.5, 1234.5], ""),
        (["1,234.5", "1 000", "1'000", "12,34,567"], [1234.5, 1000.0, 1000.0, 1234567.0], ""),
        (["(5)", "5-", "−5", "+5"], [-5, -5, -5, 5], ""),
        (["1.5E+3", "１２．５"], [1500.0, 12.5], ""),
        (["$5", "-$7"], [5, -7], "without its “$”"),
        (["1", "n/a", "#DIV/0!"], [1, None, None], "NULL for"),
        (['="02134"', '="10115"'], ["02134", "10115"], ""),
        (["New\u00a0York", "Ko\u0308ln", "two\nlines"], ["New York", "Köln", "two\nlines"], ""),
        # None: they stay as written.
        (["10115", "29001", "02134"], None, "“02134” looks like a code"),
        (["1", "9007199254740993"], None, "looks like a code"),
        (["1.0", "9007199254740993.0"], None, "stays text"),
        (["+4930123456", "NA"], None, ""),
        (["1.234", "2.345"], None, "could be 1.234 or 1234"),
        (["1.5", "1,5"], None, "stays text"),
        (["$5", "€5"], None, "stays text"),
        (["01/02/2024", "03/04/2024"], None, "kept as written"),
    ],
)
def test_types(cells, values, warning):
    text = separated([("k", "v"), *(("row", cell) for cell in cells)], ";")
    check(text, [("k", "v"), *(("row", value) for value in values or cells)], warning)


@pytest.mark.parametrize(("last", "first"), [("007", "0"), ("1.5", 0.0), ("n/a", 0)])
def test_the_last_row_has_a_say_in_the_type(last, first):
    rows = table(attach({"t.csv": "k,v\n" + "".join(f"x,{n}\n" for n in range(9000)) + f"x,{last}\n"}))
    assert (repr(rows[1][1]), len(rows)) == (repr(first), 9002)


def test_a_huge_cell_is_whole_and_its_preview_is_short():
    dataset = attach({"t.csv": separated([("a", "b"), (1, cell := 'say "so",\n' * 300_000 + "end")])})
    assert table(dataset)[1] == (1, cell)
    assert len(dataset.tables[0]["first_rows"][0][1]) == 80


@given(
    st.lists(
        st.tuples(
            st.integers(-(10**14), 10**14),
            st.text('ab,;|\t"\n é').map("<{}>".format),
            st.floats(-1e14, 1e14),
        ),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([1, 133, 700]),
)
@example([(0, "<;\n;>", 0.0)], ",", 133)
def test_what_the_csv_module_writes_is_read_back(rows, separator, times):
    expected = [("id", "text", "x"), (0, "first", 0.5), *rows * times]
    assert table(attach({"t.csv": separated(expected, separator)})) == expected


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('[{"name":"Ann","n":1},{"n":2,"name":"Bo"},{"name":"Cy","n":"3"}]', ""),
        ('{"name":"Ann","n":1}\r\n\r\n{"name":"Bo","n":2}\n{"name":"Cy","n":3}', ""),
        ('{"page":1,"a":{"b":[{"name":"Ann","n":1},{"name":"Bo","n":2},{"name":"Cy","n":3}]}}', "not “page”"),
        ('[["name","n"],["Ann",1],["Bo",2],["Cy",3]]', ""),
        ('{"columns":["name","n"],"data":[["Ann",1],["Bo",2],["Cy",3]]}', ""),
        ('{"name":["Ann","Bo","Cy"],"n":[1,2,3]}', ""),
        ('{"name":{"0":"Ann","1":"Bo","2":"Cy"},"n":{"0":1,"1":2,"2":3}}', ""),
    ],
)
def test_shapes_of_json(text, warning):
    check(text, TABLE, warning, "json")


def test_json_values():
    lines = '{"a":true,"b":"","c":{"d":[1]}}\n' * 500 + '{"id":9007199254740993}'
    rows = [*[(1, "", '{"d":[1]}', None)] * 500, (None, None, None, "9007199254740993")]
    check(lines, [("a", "b", "c", "id"), *rows], "looks like a code", "jsonl")


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ([[], *([None, None, *row] for row in TABLE)], ""),
        ([["Sales"], [], *TABLE, ["Total", 6]], "above the header"),
    ],
)
def test_a_table_anywhere_on_a_sheet(rows, warning):
    check(xlsx(Sheet=rows), TABLE, warning, "xlsx")


def test_cells_of_a_sheet():
    rows = [("zip", "day", "sum"), (2134, datetime.date(2024, 1, 31), "=1+1")]
    book = xlsx(lambda sheet: setattr(sheet["A2"], "number_format", "00000"), Sheet=rows)
    check(book, [rows[0], ("02134", "2024-01-31", None)], "no saved result", "xlsx")


QUARTERS = [["North", "Bike", 3, 70], [None, "Lock", 5, 12], ["South", "Bike", 9, 31]]


@pytest.mark.parametrize(
    ("head", "merged", "names"),
    [
        ([["Area", "Item", "Q1"], [None, None, "Units", "Paid"]], "A1:A2 B1:B2 C1:D1", "Q1 Units,Q1 Paid"),
        ([["Area", "Item", "Q1"], [None, None, "Units", "Paid"]], "C1:D1", "Q1 Units,Q1 Paid"),
        ([[None, None, 2025], ["Area", "Item", "Units", "Paid"]], "C1:D1", "2025 Units,2025 Paid"),
        ([["Area", "Item", "Sold"], [None, None, 2024, 2025]], "A1:A2 C1:D1", "Sold 2024,Sold 2025"),
        ([["Sales"], ["Area", "Item", "Units", "Paid"]], "A1:D1", "Units,Paid"),
        ([["Made by:", "Finance"], ["Area", "Item", "Units", "Paid"]], "B1:D1", "Units,Paid"),
    ],
)
def test_merged_headings_name_their_columns_and_a_merged_label_names_each_row(head, merged, names):
    def merge(sheet):
        for cells in [*merged.split(), "A3:A4"]:
            sheet.merge_cells(cells)

    file = {"t.xlsx": xlsx(merge, s=[*head, *QUARTERS])}
    for reading in {}, {"header_row": 2}:
        header, *rows = table(attach(file, **reading))
        assert header == ("Area", "Item", *names.split(","))
        assert rows == [("North", "Bike", 3, 70), ("North", "Lock", 5, 12), ("South", "Bike", 9, 31)]


def test_a_merged_figure_counts_once_and_words_under_a_merged_header_stay_data():
    def rows(cells, *merged):
        file = xlsx(lambda sheet: [*map(sheet.merge_cells, merged)], s=cells)
        return [list(row) for row in table(attach({"t.xlsx": file}))[1:]]

    fees = [["Year", "Item", "Fee"], [2024, "Bike", 70], [None, "Lock"], [2025, "Bell", 4]]
    assert rows(fees, "A2:A3", "C2:C3") == [[2024, "Bike", 70], [2024, "Lock", None], [2025, "Bell", 4]]
    people = [["Ann", "Lee", "Oslo"], ["Bo", "Ek", "Kiel"], ["Cy", "Ito", "Bonn"]]
    assert rows([["Name", None, "Town"], *people], "A1:B1") == people


def test_several_files_and_sheets():
    book = xlsx(lambda sheet: setattr(sheet, "sheet_state", "hidden"), May=TABLE, Empty=[], June=TABLE)
    dataset = attach({"t.csv": CLEAN, "T.tsv": CLEAN, "sqlite_master.csv": CLEAN, "b.xlsx": book})
    names = [each["name"] for each in dataset.tables]
    assert names == ["t", "T_2", "_sqlite_master", "b_May", "b_June"]
    assert all(table(dataset, name) == TABLE for name in names)
    assert "is hidden" in dataset.warnings[-1]


def test_sqlite_rows_are_copied_as_they_are():
    script = (
        "CREATE TABLE t(a PRIMARY KEY, b); INSERT INTO t VALUES ('007', x'00ff'); CREATE VIEW v AS SELECT 1"
    )
    check(sqlite_file(script), [("a", "b"), ("007", b"\0\xff")], "views and virtual tables: “v”", "db")


def test_a_database_in_wal_mode_opens_with_a_warning(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as open_elsewhere:
        open_elsewhere.executescript(
            "CREATE TABLE t(a); INSERT INTO t VALUES (1); PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2)"
        )
        check((tmp_path / "t.db").read_bytes(), [("a",), (1,)], "-wal file are missing", "db")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.csv", "", "holds no table"),
        ("quote.csv", 'a,b\n1,"open\n2,x\n', "line 3 does not end properly"),
        ("slipped.csv", "a,b\n1,x\n2,Lee, Ann\n3,y\n", "“2, Lee, Ann” has 3 cells"),
        ("wide.csv", ",".join(f"c{n}" for n in range(2001)), "more than 2,000 columns"),
        ("mixed.csv", ("a\n" + "é\n" * 40_000).encode() + b"\xe9\n", "Save it as UTF-8"),
        ("binary.csv", bytes(range(256)), "not text"),
        ("packed.csv", gzip.compress(b"a"), "gzip"),
        ("old.xls", b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        ("cut.xlsx", xlsx(Sheet=TABLE)[:-50], "not a readable xlsx"),
        ("cut.json", '[{"a": 1},\n{"a"', "line 2, column 5"),
        ("cut.db", sqlite_file("CREATE TABLE t(a)")[:200], "SQLite cannot read it"),
        ("text.db", "a,b", "not a SQLite database"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_refusal_names_the_file_and_the_cause(name, data, cause):
    with pytest.raises(Refused) as refusal:
        attach({"good.csv": CLEAN, name: data})
    assert refusal.value.code == "bad_dataset"
    assert name in refusal.value.message and cause in refusal.value.message


def test_too_much_data_is_refused_unread():
    half = Source("t.csv", MAX_DATASET // 2 + 1, lambda: pytest.fail("It was opened."))
    with pytest.raises(Refused, match="limit is 256 MB"):
        load([half, half], print)


def test_a_workbook_is_measured_unpacked():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.getinfo("xl/workbook.xml").file_size = 300 << 20
    with pytest.raises(Refused, match="unpacks to 300 MB"):
        attach({"t.xlsx": file.getvalue()})


def test_progress_rises_to_the_total():
    text, seen = "a,b\n" + f"1,{'x' * 100}\n" * 30_000, []
    attach({"a.csv": text, "b.csv": text}, lambda *both: seen.append(both))
    assert seen == sorted(seen) and len(set(seen)) > 4
    assert seen[-1] == (2 * len(text), 2 * len(text))
