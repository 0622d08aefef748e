import json

import pytest

from support.hermits import ROOT, built
from wearer.cli import main

HELLO = ROOT / "hermits/hello"


@pytest.fixture
def run(model):
    return lambda *args: main(["run", *map(str, args), "--url", f"{model.url}/v1", "--model", "mock"])


@pytest.mark.parametrize("card", ["hello", HELLO, HELLO / "card.json", HELLO / "hello.wasm"])
def test_run_takes_an_id_a_folder_a_card_or_a_shell(run, model, capsys, card):
    model.script("Hi")
    assert run(card, "Greet me") == 0
    assert capsys.readouterr().out == "Hi\n"


def test_a_failure_is_one_line_and_a_non_zero_status(run, publisher, capsys):
    publisher.publish(built("puppet"))
    assert run("guest", "exit:3", "--index", publisher.url) == 1
    assert capsys.readouterr().err.startswith("wearer: failed: The hermit exited with status 3.")


@pytest.mark.parametrize("task", ["", " \n"])
def test_a_hermit_that_refuses_an_empty_task_is_said_to_lack_one(run, capsys, task):
    assert run("hello", task) == 1
    assert "wearer: failed: The hermit was given no task" in capsys.readouterr().err


def test_inspect_shows_a_card_without_obeying_it(publisher, capsys):
    card = publisher.publish(built("go"), skill="\x1b[2Jclean\nprovenance   fine")
    assert main(["inspect", json.dumps(card)]) == 0
    out = capsys.readouterr().out
    assert card["content_hash"] in out
    assert "\x1b" not in out and "\nprovenance   fine" not in out


def test_inspect_reads_the_doctrine(capsys):
    assert main(["inspect", "hello", "--doctrine"]) == 0
    assert capsys.readouterr().out.startswith("You are a helpful assistant")


def test_build_replaces_its_own_files_and_no_others(tmp_path, capsys):
    out = tmp_path / "site"
    assert main(["build", str(out)]) == 0
    (out / "CNAME").write_text("mine")
    assert main(["build", str(out), "--hermits", str(HELLO)]) == 0
    assert (out / "CNAME").read_text() == "mine"
    assert [row["id"] for row in json.loads((out / "api/functions").read_text())] == ["hello"]
    assert len(list(out.rglob("*.wasm"))) == 3  # hello, and its earlier shells
    assert main(["build", str(tmp_path)]) == 1
    assert "did not make" in capsys.readouterr().err
    assert not (tmp_path / "index.html").exists()
