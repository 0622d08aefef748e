"""A batch goes on from the results and the store that e4cc081 left."""

import shutil
from pathlib import Path

import pytest

import wearer
from released.e4cc081.materials import HERE, restore_store
from support.batches import ASKS_TWICE, lines, marked, refusal


@pytest.fixture
def released(model, publisher, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    restore_store(HERE / "batch/runs.sql", tmp_path)
    shutil.copytree(HERE / "batch", ".", dirs_exist_ok=True)
    Path("data.csv").write_text("n\n1\n")
    model.answer = marked
    card, tasks = publisher.publish(ASKS_TWICE), [{"task": task, "model": "T"} for task in "abcd"]
    usual = {"brain": model.brain, "grants": {"query": ["data.csv"], "http_get": ["a.invalid"]}}
    return lambda out, **more: wearer.batch(card, tasks, out, **usual | more)


@pytest.mark.parametrize(("out", "unpaid"), [("finished.jsonl", []), ("half.jsonl", ["c+", "d", "d+"])])
def test_its_results_go_on_without_paying_twice(released, model, out, unpaid):
    before = lines(out)
    assert refusal(released, out, reading={"decimal_mark": ","}).code == "foreign_results"
    assert refusal(released, out, grants={"query": ["data.csv"]}).code == "foreign_results"
    assert lines(out) == before
    result = released(out)
    assert (result.id, sorted(model.prompts)) == (before[0]["batch"]["id"], unpaid)
    found = [(line["stdout"], line["model"], line["input_model"], line["warnings"]) for line in result]
    assert found == [(f"{task}++", "mock", "T", []) for task in "abcd"]
    assert [line["run"] for line in result][: len(before)] == [line["run"] for line in before]
    assert released(out).ran == 0


def test_its_results_go_on_without_their_runs(released, model):
    for run in wearer.history():
        wearer.delete_run(run.id)
    result = released("half.jsonl")
    assert (result.status, result.warned, sorted(model.prompts)) == ("done", 2, ["c", "c+", "d", "d+"])
    assert refusal(released, "half.jsonl", reading={"decimal_mark": ","}).code == "foreign_results"
