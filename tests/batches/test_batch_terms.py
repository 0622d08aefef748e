"""A line holds the answer to its own task, under the batch's own terms, or the batch says why not."""

import json
import os
import threading
from pathlib import Path

import pytest

from support.batches import lines, marked, refusal, table
from support.hermits import built

TASKS = [f"p{n}" for n in range(1, 9)]
OUT = Path("out.jsonl")


def on_prompt(model, wanted, act):
    def answer(prompt):
        if prompt == wanted:
            act()
        return marked(prompt)

    model.answer = answer


def sort_backwards():
    OUT.write_text("".join(sorted(OUT.read_text().splitlines(keepends=True), reverse=True)))


def sort_within_a_tick():
    before = OUT.stat()
    sort_backwards()
    os.utime(OUT, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "moved": lambda: OUT.rename("moved.jsonl"),
    "sorted": sort_backwards,
    "sorted unseen": sort_within_a_tick,
    "edited": lambda: OUT.write_text(OUT.read_text().replace('{"task"', '{"seen": true, "task"')),
    "cut": lambda: OUT.write_text(OUT.read_text().partition("\n")[2]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_results_file_that_is_changed_meanwhile_stops_the_batch_and_loses_nothing(batch, model, change):
    on_prompt(model, "p5+", CHANGES[change])
    result = batch(TASKS, concurrency=1)
    assert (result.status, result.error.code) == ("paused", "foreign_results")
    if change == "moved":
        assert not OUT.exists()
        Path("moved.jsonl").rename(OUT)
    assert all(line["stdout"] == line["task"] + "++" for line in lines())
    assert [(line["task"], line["stdout"]) for line in batch(TASKS)] == [(t, t + "++") for t in TASKS]
    assert len(model.prompts) == 16
    assert sum("seen" in line for line in lines()) == 4 * (change == "edited")


@pytest.fixture
def terms(batch):
    Path("a.csv").write_text("n;day\n1,500;03/04/2024\n")
    Path("b.csv").write_text("n\n2\n")
    return {"grants": {"query": ["a.csv", "b.csv"], "http_get": ["a.invalid"]}}


def swapped(terms):
    for old, new in ("a.csv", "c"), ("b.csv", "a.csv"), ("c", "b.csv"):
        Path(old).rename(new)
    return {}


OTHER_TERMS = {
    "decimal mark": lambda terms: {"reading": {"decimal_mark": ","}},
    "date order": lambda terms: {"reading": [{"date_order": "mdy"}, None]},
    "host": lambda terms: {"grants": terms["grants"] | {"http_get": ["a.invalid", "b.invalid"]}},
    "secret": lambda terms: {"secrets": [{"host": "a.invalid", "param": "key", "value": "hush"}]},
    "paying": lambda terms: {"pay": {"dollars": 1}},
    "swapped": swapped,
}


@pytest.mark.parametrize("other", OTHER_TERMS)
def test_other_terms_never_get_the_old_answers(batch, model, terms, other):
    assert batch(["a"], **terms).status == "done"
    before = OUT.read_bytes()
    assert refusal(batch, ["a"], **terms | OTHER_TERMS[other](terms)).code == "foreign_results"
    assert (OUT.read_bytes(), model.prompts) == (before, ["a", "a+"])


def test_the_same_terms_in_other_words_go_on(batch, terms):
    batch(["a"], **terms)
    Path("new").mkdir()
    files = [Path(name).rename(f"new/{name}") for name in ("b.csv", "a.csv")]
    grants = {"query": files, "http_get": ["https://a.invalid", "a.invalid"]}
    result = batch(["a"], grants=grants, reading={"date_order": None}, budget={"infer_calls": 9})
    assert (result.status, result.ran) == ("done", 0)


def test_terms_under_which_nothing_could_begin_may_be_mended(batch, terms):
    assert batch(["a"], reading={"types": {"typo": "text"}}, **terms).error.code == "bad_dataset"
    assert [line["stdout"] for line in batch(["a"], **terms)] == ["a++"]


def test_steps_from_before_the_first_line_serve_only_the_same_terms(batch, model, terms):
    signal = threading.Event()
    on_prompt(model, "a+", lambda: signal.set() or model.stall())
    assert batch(["a"], signal=signal, **terms).counts == {}
    model.answer = str.upper
    assert [line["stdout"] for line in batch(["a"], reading={"decimal_mark": ","}, **terms)] == ["A"]


def test_a_data_file_that_is_replaced_meanwhile_stops_the_batch(batch, model, publisher):
    data = Path("data.csv")
    data.write_text("v\nold\n")
    options = {"card": publisher.publish(built("puppet")), "grants": {"query": [data]}, "concurrency": 1}
    options["args"] = ["query:select v from data"]
    tasks = ["infer:a", "infer:b", "infer:c"]
    on_prompt(model, "a", lambda: data.write_text("v\nnew\n"))
    result = batch(tasks, **options)
    assert (result.status, result.error.code, model.prompts) == ("paused", "bad_dataset", ["a"])
    data.write_text("v\nold\n")
    assert ["old" in line["stdout"] for line in batch(tasks, **options)] == [True] * 3
    assert sorted(model.prompts) == ["a", "b", "c"]


def test_a_document_that_is_replaced_meanwhile_is_not_answered_as_the_old_one(batch, model):
    Path("in").mkdir()
    for name in "ab":
        Path(f"in/{name}.txt").write_text(name)
    on_prompt(model, "a", lambda: Path("in/b.txt").write_text("new"))
    assert [line["status"] for line in batch("in", concurrency=1)] == ["done", "refused"]
    assert [line["stdout"] for line in batch("in")] == ["a++", "new++"]


def test_with_another_model_a_finished_batch_says_that_nothing_ran(terminal, batch, cli, model):
    words = ["batch", "guest", table("ab"), "--out", OUT, "--json"]
    assert "Nothing ran" not in cli(*words).err
    again = cli(*words, "--model", "other")
    assert "Nothing ran" in again.err and "“mock” has answered 2 tasks" in again.err
    assert (json.loads(again.out)["ran"], len(model.prompts)) == (0, 4)
    table("abc")
    assert json.loads(cli(*words, "--model", "other").out)["ran"] == 1
    assert [line["model"] for line in lines()] == ["mock", "mock", "other"]


def test_a_task_that_went_on_with_another_model_names_both(batch, model):
    batch(["a"], budget={"infer_calls": 1})
    assert [line["model"] for line in batch(["a"], brain=model.brain | {"model": "b"})] == ["mock, b"]
