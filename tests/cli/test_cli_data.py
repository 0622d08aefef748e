import json

import pytest

import wearer
from wearer.cli import main


@pytest.fixture
def stores(tmp_path):
    (tmp_path / "stores.csv").write_text("Store,1,2\n7,1.10,5\n8,1.1,6\n")
    return str(tmp_path / "stores.csv")


def test_data_shows_the_tables_under_the_given_choices(stores, capsys):
    assert main(["data", stores, "--header-row", "1", "--type", "1=text", "--leave-out", "3"]) == 0
    heading, names, types, *rows = capsys.readouterr().out.splitlines()
    assert (heading, names.split()) == ("stores: 1 row, from stores.csv", ["Store", "1", "2"])
    assert (types.split()[1], [row.split() for row in rows]) == ("TEXT", [["7", "1.10", "5"]])


def test_messages_name_the_options_and_rows_may_be_a_range(stores, capsys):
    assert main(["data", stores, "--header-row", "0", "--leave-out", "2-3"]) == 0
    assert "as chosen: 2 and 3. To keep any, set --leave-out." in capsys.readouterr().err
    assert main(["data", stores, "--type", "absent=text"]) == 1
    assert "Set --type only for" in capsys.readouterr().err


def test_an_option_is_for_the_file_before_it_or_else_for_all(stores, puppet, capsys):
    words = ["--encoding", "cp1252", "--data", stores, "--header-row", "0", "--data", stores, "--json"]
    assert main(["run", json.dumps(puppet), "say:x", "--brain-command", "cat", *words]) == 0
    run = wearer.open_run(json.loads(capsys.readouterr().out)["run"])
    readings = [file["reading"] for file in run.proof["start"]["datasets"]]
    assert readings == [{"encoding": "cp1252", "header_row": 0}, {"encoding": "cp1252"}]


def test_choices_for_the_wrong_number_of_files_are_a_wrong_call(stores):
    with pytest.raises(TypeError, match="Give one for each"):
        wearer.attach(stores, reading=[{}, {}])


@pytest.mark.usefixtures("terminal")
def test_a_tables_warning_is_said_once_however_often_it_is_queried(puppet, tmp_path, capfd):
    (tmp_path / "t.csv").write_text("item,fee\na,£1\nb,£5\n", encoding="utf-8")
    assert main(["run", "guest", "--data", "t.csv", "--", *["query:SELECT sum(fee) FROM t"] * 2]) == 0
    [said] = [line for line in capfd.readouterr().err.splitlines() if "without its" in line]
    assert said.startswith("wearer: warning: Steps 1 and 2: ") and said.endswith("“£”.")
