import csv
import json
import sqlite3
from contextlib import closing

import pytest

from support.hermits import ROOT

FOLDER = ROOT / "hermits/data-profiler"
CARD = json.loads((FOLDER / "card.json").read_text(encoding="utf-8"))
SAMPLE = FOLDER / CARD["example_dataset"]
COUNT = "SELECT count(*) AS n FROM sample"


def sql(text):
    return "run_sql", {"sql": text}


@pytest.fixture
def profile(wear, model):
    model.answer = lambda prompt: "Nothing stands out."
    ample = {"seconds": 600}  # so that a busy computer gives the same report
    return lambda *args, data=SAMPLE: wear(
        "data-profiler", args=[*args], grants={"query": [data]}, budget=ample
    )


@pytest.fixture
def database(tmp_path):
    def make(script):
        with closing(sqlite3.connect(tmp_path / "data.sqlite")) as connection:
            connection.executescript(f"BEGIN; {script}; COMMIT")
        return tmp_path / "data.sqlite"

    return make


def test_the_sample_is_profiled_without_a_question(profile, model):
    result = profile()
    rows = list(csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines()))
    amounts = [int(row["quantity"]) for row in rows]
    total = sum(amounts)
    figures = f"{len(set(amounts))} | 1 to 400 | {total / len(rows):.6g} | {total} | 1 ({amounts.count(1)})"
    assert result["status"] == "done"
    assert "120 rows, 8 columns." in result["stdout"]
    assert f"| quantity | integer | 0 | {figures}" in result["stdout"]
    assert "> Nothing stands out." in result["stdout"]
    assert '"quantity"; type: integer' in model.prompts[0]


def test_warnings_reach_the_model_and_the_report(profile, model, database):
    assert "straight from the data" in profile()["stdout"]
    data = database("""
        CREATE TABLE pay (zip TEXT, pay TEXT); CREATE VIEW left_out AS SELECT 1;
        INSERT INTO pay VALUES ('02134', 100), (10115, 'about 200'), (10117, 300)""")
    model.script(sql("SELECT sum(pay) FROM pay"), "400.")
    report = profile(data=data)["stdout"]
    assert "straight from the data" not in report
    figures = "100 to 300 | 200 | 400 without 1 cell of text"
    assert f"| pay | mixed: 2 numbers as text, 1 text | 0 | 3 (all) | {figures} |" in report
    assert "| zip | text | 0 | 3 (all) | 02134 to 10117 |  |  |" in report
    for said in ("Left out its views", 'sum of "pay" leave out 1 cell of text'):
        assert said in report and said in model.prompts[-2]
    assert "holds text such as “about 200”" in report and "holds text such as" in model.prompts[-1]


def test_the_model_runs_a_query(profile, model):
    model.script(("delete", {}), sql(COUNT), f"There are 120, by\n```sql\n{COUNT}\n```")
    result = profile("How many orders?")
    assert "You can call: run_sql" in model.prompts[1]
    assert model.prompts[2] == 'Result (1 row):\n["n"]\n[120]'
    assert "> There are 120" in result["stdout"]
    assert "| n |\n|---|\n| 120 |" in result["stdout"]


def test_the_model_is_told_of_errors_and_partial_results(profile, model):
    model.script(sql("SELECT nope FROM sample"), sql("SELECT 1 FROM sample a, sample b"), "Done.")
    result = profile("Anything?")
    assert "no such column: nope" in model.prompts[1]
    assert "of at least 1,000 rows" in model.prompts[2]
    assert "**It saw only the first rows of query 2.**" in result["stdout"].partition("## Query 1")[0]
    assert "(cut short: the first 10 of at least 1,000 rows)" in result["stdout"]


def test_a_model_that_never_answers_still_leaves_the_profile(profile, model):
    model.answer = lambda prompt: sql(f"SELECT {len(model.prompts)}")
    result = profile()
    assert (result["exit_code"], len(model.prompts)) == (1, CARD["budget"]["infer_calls"])
    assert "120 rows, 8 columns." in result["stdout"]


def test_a_repeated_query_ends_the_loop(profile, model):
    model.script(sql(COUNT), sql(COUNT), "120.")
    assert "> 120." in profile()["stdout"]
    assert "tools" not in model.requests[2].json and "[120]" in model.prompts[2]


def test_awkward_names_and_values(profile, database):
    data = database("""
        CREATE TABLE "a ""b""; --" ("select", "x|y @ %s", big, picture, nothing_here);
        INSERT INTO "a ""b""; --" VALUES
            (1, '[a](b)|' || char(10) || '<i>', 9007199254740993, x'00', NULL),
            (2.5, '', 9007199254740993, x'00', NULL),
            ('n/a', NULL, 1, NULL, NULL),
            (1, NULL, 1, NULL, NULL);
        CREATE TABLE vacant (a)""")
    lines = profile(data=data)["stdout"].splitlines()
    cell = r"\[a\](b)\| \<i\>"
    assert '## a "b"; --' in lines
    figures = "1 to 2.5 | 1.5 | 4.5 without 1 cell of text"
    assert f"| select | mixed: 3 real, 1 text | 0 | 3 | {figures} | 1 (2) |" in lines
    assert rf"| x\|y @ %s | text | 2 (50.0%), and 1 blank | 2 | {cell} |  |  |  |" in lines
    assert any(line.startswith("| big | integer | 0 | 2 | 1 to 9007199254740993 |") for line in lines)
    assert "| picture | blob | 2 (50.0%) | 1 |  |  |  |  |" in lines
    assert "| nothing_here | empty | 4 (100%) | 0 |  |  |  |  |" in lines
    assert "0 rows, 1 column." in lines


def test_a_spent_budget_is_reported_and_leaves_the_model_its_share(profile, database, model):
    columns = ", ".join(f"c{n}" for n in range(21))
    model.script(sql("SELECT 6 * 7 AS n"), "Done.")
    result = profile(data=database(";".join(f"CREATE TABLE t{n} ({columns})" for n in range(201))))
    assert result["status"] == "done"
    assert "Only the first 200 of 201 tables are profiled." in result["stdout"]
    assert "| c20 | not measured: the query budget ran out |" in result["stdout"]
    assert "| 42 |" in result["stdout"]


def test_a_table_wider_than_the_row_cap(profile, database, model):
    numbers = range(1200)
    row = f"({', '.join(map(str, numbers))})"
    data = database(f"""
        CREATE TABLE wide ({", ".join(f"c{n}" for n in numbers)}); INSERT INTO wide VALUES {row}, {row};
        CREATE TABLE zebra (stripes)""")
    assert "| c1199 | integer | 0 | 1 | 1199 | 1199 | 2398 | 1199 (2) |" in profile(data=data)["stdout"]
    assert "more columns" in model.prompts[0]
    assert '"stripes"' in model.prompts[0]
