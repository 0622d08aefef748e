import pytest

from support.datasets import attach, sqlite_file
from support.growing_files import GROWING, ONE, USE, database, workbook
from support.memory import measured
from wearer.errors import Refused
from wearer.inputs.datasets import sqlite_file as sqlite_reader

LOAD = """
import os, sys
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.load import load
from wearer.errors import Refused
try:
    load([Source("t", os.path.getsize(sys.argv[1]), lambda: open(sys.argv[1], "rb"))], lambda *_: None)
except Refused as error:
    print(error.code)
"""


@pytest.mark.parametrize("kind", GROWING)
def test_a_file_that_grows_is_refused_in_little_memory(kind, tmp_path):
    (tmp_path / "t").write_bytes(GROWING[kind]())
    printed, peak = measured(LOAD, tmp_path / "t")
    assert printed == "dataset_too_large"
    assert peak < 200


def rows_of(data):
    return attach({"t": data}).connection.execute("SELECT * FROM t").fetchall()


def test_entities_are_refused():
    with pytest.raises(Refused, match="xlsx"):
        rows_of(workbook(f"<row>{USE}</row>", "<si><t>&a;</t></si>", '<!DOCTYPE sst [<!ENTITY a "b">]>'))


def test_formatting_far_from_the_data_costs_nothing():
    rows = f'<row>{ONE}<c r="XFD1" s="0"/></row>' * 5000 + f'<row r="1048576">{ONE}</row>'
    assert rows_of(workbook(f"<row>{USE}</row>{rows}")) == [(1,)] * 5001


def test_a_long_string_may_be_repeated_within_the_limit():
    long = "x" * 32000
    data = workbook(f"<row>{ONE}{USE}</row>" * 500, f"<si><t>{long}</t></si>")
    assert rows_of(data) == [(1, long)] * 500


def test_ordinary_generated_columns_and_long_stored_values_are_read():
    assert rows_of(database(["AS (a * 2)"], 2)) == [(1, 2), (2, 4)]
    stored = sqlite_file("CREATE TABLE t (a, b AS (length(a))); INSERT INTO t VALUES (zeroblob(5000000));")
    assert rows_of(stored) == [(bytes(5_000_000), 5_000_000)]


def test_an_endless_view_is_left_out():
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n"
    dataset = attach({"t": sqlite_file(f"CREATE TABLE t (a); CREATE VIEW v AS {endless};")})
    assert [table["name"] for table in dataset.tables] == ["t"]


def test_a_slow_generated_column_runs_out_of_time(monkeypatch):
    monkeypatch.setattr(sqlite_reader, "_MIN_SECONDS", 0.2)
    with pytest.raises(Refused, match="more room or time"):
        rows_of(database(["AS (length(hex(zeroblob(400000 + a))))"], 50_000))
