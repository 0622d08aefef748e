"""Warnings, several documents and a model's reasoning, through the command and the store."""

import json
import sqlite3

import pytest

import wearer
from support.hermits import built
from support.proofs import rechained
from wearer.cli import main

pytestmark = pytest.mark.usefixtures("terminal")
CUT = "The model's reply at step 1 was cut to fit the hermit's buffer, so it saw only the start."


def test_a_cut_is_said_wherever_the_answer_is(publisher, model, capsys):
    publisher.publish(built("puppet"), buffer_bytes=64)
    model.script("y" * 100)
    assert main(["run", "guest", "infer:a", "--json", "--record", "a.run.json"]) == 0
    result = json.loads(capsys.readouterr().out)
    run = result["run"]
    assert result["warnings"] == wearer.open_run(run).warnings == [CUT]
    for command in ["runs", "show", run], ["verify", "a.run.json"], ["notes", "keep", run], ["notes"]:
        assert main(command) == 0
        assert "".join(capsys.readouterr()).count(CUT) == 1, command


def test_several_task_files_are_all_given_in_order(puppet, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("say:first")
    (tmp_path / "b.txt").write_text("second")
    assert main(["run", "guest", "say:last", "--task-file", "a.txt", "--task-file", "b.txt"]) == 0
    assert capsys.readouterr().out == "first\n\nsecond\nlast\n"
    assert wearer.wear(puppet, task_file=["a.txt", b"third"], brain=str).stdout == "first\n\nthird\n"


def test_reasoning_is_stored_and_never_exported(puppet, model, home, tmp_path):
    model.script("<think>Ann earns a lot</think>Fine.")
    assert main(["run", "guest", "infer:a", "--record", "a.run.json"]) == 0
    run = wearer.history()[0].id
    assert main(["runs", "export", run, "b.run.json"]) == 0
    assert (tmp_path / "a.run.json").read_text() == (tmp_path / "b.run.json").read_text()
    assert "Ann earns" not in (tmp_path / "a.run.json").read_text()
    with sqlite3.connect(home / "runs.sqlite") as store:
        assert store.execute("SELECT count(*) FROM entries WHERE entry LIKE '%Ann earns%'").fetchone() == (1,)


def test_reasoning_in_an_earlier_releases_chain_stays_in_the_store_and_out_of_an_export(puppet, model):
    proof = wearer.wear(puppet, "infer:a", brain=model.brain, keep=False).proof
    proof["steps"][0]["notes"]["reasoning"] = "Ann earns a lot"
    old = wearer.wear(resume=rechained(proof))
    later = wearer.wear(puppet, "say:x", notes=[wearer.keep_note(old.run)], brain=model.brain)
    assert wearer.open_run(old.run).proof == old.proof and "Ann earns" in json.dumps(old.proof)
    assert wearer.verify(later.run).checked_runs == [old.proof["fingerprint"]]
    for exported in wearer.export_run(old.run), wearer.export_run(later.run, evidence=True):
        assert "Ann earns" not in json.dumps(exported) and wearer.verify(exported).ok
