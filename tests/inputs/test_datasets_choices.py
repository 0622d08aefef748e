"""Every guess of the loader can be overruled, and it reports what it used."""

import io

import pytest

from support.datasets import attach, sqlite_file, xlsx
from wearer.errors import Refused, WrongCall
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.choices import read_choices
from wearer.inputs.datasets.load import load

TOTALS = "k,v\na,5\n\nb,7\nTotal,12\n"


def table(dataset, name="t"):
    cursor = dataset.connection.execute(f'SELECT * FROM "{name}"')
    return [tuple(column[0] for column in cursor.description), *cursor]


@pytest.mark.parametrize(
    ("data", "reading", "expected"),
    [
        ("Store,1,2,3\nA,5,9,7\n", {}, [("Store", "1", "2", "3"), ("A", 5, 9, 7)]),
        ("Store,10,20\nA,5,9\n", {"header_row": 1}, [("Store", "10", "20"), ("A", 5, 9)]),
        ("x,y\n\nk,v\na,b\n", {"header_row": 3}, [("k", "v"), ("a", "b")]),
        ("a,b\nc,d\n", {"header_row": 0}, [("column_1", "column_2"), ("a", "b"), ("c", "d")]),
        ("v\n1.10\n1.1\n", {"types": {"v": "text"}}, [("v",), ("1.10",), ("1.1",)]),
        ("v,v\n1,2\n", {"types": {"v_2": "text"}}, [("v", "v_2"), (1, "2")]),
        ("v\n007\n1E2\nx1\n", {"types": {"v": "number"}}, [("v",), (7.0,), (100.0,), (None,)]),
        ("v\n20240131\n45323\n", {"types": {"v": "date"}}, [("v",), ("2024-01-31",), ("2024-02-01",)]),
        ("v\n13/01/2024\n", {"types": {"v": "text"}}, [("v",), ("13/01/2024",)]),
        ("k,v\na,1.234\n", {"decimal_mark": ","}, [("k", "v"), ("a", 1234)]),
        ('k,v\na,"1,200"\nb,950\n', {"decimal_mark": ","}, [("k", "v"), ("a", 1.2), ("b", 950.0)]),
        ("v\n01/02/03\n", {"date_order": "dmy"}, [("v",), ("2003-02-01",)]),
        ("v\n01/02/03\n", {"date_order": "mdy"}, [("v",), ("2003-01-02",)]),
        ("v\n01/02/03\n", {"date_order": "ymd"}, [("v",), ("2001-02-03",)]),
        (TOTALS, {"leave_out": []}, [("k", "v"), ("a", 5), ("b", 7), ("Total", 12)]),
        (TOTALS, {"leave_out": [4]}, [("k", "v"), ("a", 5), ("Total", 12)]),
        ("k,v\na,1\nLee, Ann,2\nb,3\n", {"leave_out": [3]}, [("k", "v"), ("a", 1), ("b", 3)]),
        ('[{"v":1},{"v":2}]', {"leave_out": [1], "types": {"v": "text"}}, [("v",), ("2",)]),
        ("imię\nŁódź\n".encode("cp1250"), {"encoding": "windows-1250"}, [("imię",), ("Łódź",)]),
    ],
)
def test_a_choice_is_obeyed(data, reading, expected):
    dataset = attach({"t.csv": data}, **reading)
    assert repr(table(dataset)) == repr(expected)
    assert dataset.files[0].get("reading", {}) == reading


def test_what_was_used_is_reported_and_gives_the_same_table():
    text = "Sales\n\nday;v\n13.01.2024;1,5\n14.01.2024;2,5\nSumme;4,0\n"
    dataset = attach({"t.csv": text})
    (shown,) = dataset.tables
    assert shown["reading"] == {"header_row": 3, "leave_out": [6], "decimal_mark": ",", "date_order": "dmy"}
    assert (shown["part"], shown["encoding"]) == ("", "utf-8")
    assert table(attach({"t.csv": text}, **shown["reading"])) == table(dataset)


def test_a_sheet_has_its_own_choices_and_row_numbers():
    rows = [["Sales"], *[[]] * 50, ["k", "v"], ["a", 5], ["b", 7], ["Total", 12]]
    book = {"t.xlsx": xlsx(May=rows, June=rows)}
    dataset = attach(
        book, types={"v": "text"}, sheets={"June": {"leave_out": [53], "types": {"v": "number"}}}
    )
    assert table(dataset, "t_May")[1:] == [("a", "5"), ("b", "7")]
    assert table(dataset, "t_June")[1:] == [("b", 7), ("Total", 12)]
    assert [(each["part"], each["reading"]) for each in dataset.tables] == [
        ("May", {"header_row": 52, "leave_out": [55]}),
        ("June", {"header_row": 52, "leave_out": [53]}),
    ]


def test_two_files_of_one_name_are_both_kept():
    contents = (b"v\n1\n", b"v\n2\n3\nabout 4\n")
    dataset = load([Source("t.csv", len(each), lambda each=each: io.BytesIO(each)) for each in contents], max)
    assert [(each["name"], each["source"], each["rows"]) for each in dataset.tables] == [
        ("t", 0, 1),
        ("t_2", 1, 3),
    ]
    assert any("Table “t_2”: Column “v”" in each for each in dataset.warnings)


def test_a_guessed_encoding_names_the_choice():
    assert "set `encoding`" in attach({"t.csv": "imię\nŁódź\n".encode("cp1250")}).warnings[0]


@pytest.mark.parametrize(
    ("data", "reading", "error", "cause"),
    [
        (TOTALS, {"header": 1}, WrongCall, "“header_row”"),
        (TOTALS, {"header_row": True}, WrongCall, "row's number"),
        (TOTALS, {"header_row": "abc"}, WrongCall, "“abc” is not a row's number"),
        (TOTALS, {"leave_out": "2, x"}, WrongCall, "“x” is not a row"),
        (TOTALS, {"leave_out": "9-8"}, WrongCall, "“9-8” is not a row"),
        (TOTALS, {"leave_out": "1-999999999"}, WrongCall, "up to 100,000"),
        (TOTALS, {"decimal_mark": []}, WrongCall, "must be one of"),
        (TOTALS, {"leave_out": [0]}, WrongCall, "row numbers"),
        (TOTALS, {"types": {"v": "int"}}, WrongCall, "“number”"),
        (TOTALS, {"sheets": {"a": {"encoding": "utf-8"}}}, WrongCall, "sheet “a”"),
        (TOTALS, {"encoding": "base64"}, Refused, "utf-8"),
        (TOTALS, {"encoding": "utf-16"}, Refused, "set `encoding`"),
        (b"a\n\xe9\n", {"encoding": "utf-8"}, Refused, "set `encoding`"),
        (TOTALS, {"types": {"w": "text"}}, Refused, "“k”, “v”"),
        (TOTALS, {"header_row": 99}, Refused, "Row 99"),
        ('[{"v":1}]', {"header_row": 1}, Refused, "their own columns"),
        (xlsx(May=[["v"]]), {"sheets": {"June": {}}}, Refused, "“May”"),
        (xlsx(May=[["v"]]), {"encoding": "utf-8"}, Refused, "not a text file"),
        (sqlite_file("CREATE TABLE t(a)"), {"date_order": "dmy"}, Refused, "read as it is"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_a_wrong_choice_is_refused(data, reading, error, cause):
    with pytest.raises(error, match=cause):
        attach({"t.csv": data}, **reading)


@pytest.mark.parametrize("typed", ["4,8-9", " 4; 8 \u2013 9 ", "4 8 to 9, 9"])
def test_rows_are_read_as_a_person_types_them(typed):
    assert read_choices({"header_row": " 2", "leave_out": typed}) == {"header_row": 2, "leave_out": [4, 8, 9]}
    assert read_choices({"leave_out": ""}) == read_choices({"leave_out": "none"}) == {"leave_out": []}
