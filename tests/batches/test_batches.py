"""`wearer.batch`: one line for each row, and nothing paid for twice."""

import gc
import json
import pickle
import sqlite3
import threading
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

import wearer
from support.batches import lines, marked, refusal, table, until
from support.hermits import ROOT, built, guest
from support.loopback import HANG_UP, Reply
from wearer.batches import pace
from wearer.native.engine import runner


def test_each_row_gets_a_line_in_order_with_its_columns_as_written(batch, model, notices):
    Path("tasks.csv").write_text(
        "zip,Task,price,day,status\r\n00501,slow,1.50,03/04/2024,new\r\n02134,é,2.00,13/04/2024,\r\n"
        "Total,slow,3.50,NA,old\r\n",
        encoding="utf-16",
    )
    model.answer = lambda prompt: (
        (prompt == "slow" and until(lambda: "é+" in model.prompts)) or marked(prompt)
    )
    result = batch("tasks.csv")
    assert (result.status, result.total, result.counts) == ("done", 3, {"done": 3})
    names = "zip Task price day input_status status stdout".split()
    assert [[line[name] for name in names] for line in result] == [
        ["00501", "slow", "1.50", "03/04/2024", "new", "done", "slow++"],
        ["02134", "é", "2.00", "13/04/2024", "", "done", "é++"],
        ["Total", "slow", "3.50", "NA", "old", "done", "slow++"],
    ]
    assert "input_status" in notices[0]
    assert {line["batch"]["id"] for line in result} == {result.id}
    assert len({line["run"] for line in result}) == 3
    assert wearer.verify(lines()[1]["run"]).ok


def test_other_kinds_of_table(batch):
    Path("one.csv").write_text('task\nfirst, then; last\n"two\nlines"\na, b\n')
    assert [line["task"] for line in batch("one.csv", "1")] == ["first, then; last", "two\nlines", "a, b"]
    Path("t.jsonl").write_text('{"n": 1, "q": "a", "code": "007"}\n{"n": 2.5, "q": "b"}\n')
    found = [(line["n"], line["code"], line["stdout"]) for line in batch("t.jsonl", "2", column="q")]
    assert found == [(1, "007", "a++"), (2.5, None, "b++")]
    book = openpyxl.Workbook()
    for name in "ab":
        sheet = book.create_sheet(name)
        sheet.append(["code", "task"])
        sheet.append(["007", name])
    book.save("t.xlsx")
    assert "--sheet" in refusal(batch, "t.xlsx", "3").message
    [line] = batch("t.xlsx", "3", tasks_reading={"sheets": {"b": {}}})
    assert (line["code"], line["stdout"]) == ("007", "b++")
    with closing(sqlite3.connect("t.db")) as database:
        database.executescript("CREATE TABLE t (code TEXT, task); INSERT INTO t VALUES ('007', 'a')")
    assert [(line["code"], line["stdout"]) for line in batch("t.db", "4")] == [("007", "a++")]


def test_a_server_that_is_down_stops_the_batch_before_its_end(batch, model):
    model.answer = lambda prompt: HANG_UP
    result = batch([f"t{n}" for n in range(60)], concurrency=20)
    assert (result.status, result.error.code) == ("paused", "model_unreachable")
    assert result.counts["paused"] < 60


def test_the_manuals_example(batch, capsys):
    exec((ROOT / "docs/batches.md").read_text("utf-8").partition("```python")[2].partition("```")[0], {})
    assert capsys.readouterr().out.split() == ["done", "{'done':", "2}", "Hi", "Hello.", "Ho", "Hello."]


def test_a_folder_of_documents(batch, model):
    Path("in/sub").mkdir(parents=True)
    for name, text in {"b.txt": "bee", "a.pdf": "no PDF", ".hidden": "x", "sub/c.md": "**sea**"}.items():
        Path("in", name).write_text(text)
    found = [(line["file"], line["status"], line["stdout"]) for line in batch("in", "in/out.jsonl")]
    assert found == [("a.pdf", "refused", ""), ("b.txt", "done", "bee++"), ("sub/c.md", "done", "sea++")]
    Path("in/b.txt").rename("in/d.txt")
    Path("in/sub/c.md").write_text("see")
    assert [line["file"] for line in batch("in", "in/out.jsonl")] == ["a.pdf", "d.txt", "sub/c.md"]
    assert model.prompts[4:] == ["see", "see+"]


def test_what_cannot_begin_is_refused_before_any_file_or_call(batch, model):
    Path("empty").mkdir()
    Path("other.csv").write_text("id,question\n1,a\n")
    assert "“id”, “question”" in refusal(batch, "other.csv").message
    assert refusal(batch, "empty").code == "bad_batch"
    assert refusal(batch, "missing.csv").code == "bad_file"
    assert refusal(batch, ["a"], "no/such/folder").code == "bad_file"
    assert refusal(batch, ["a"], "empty").code == "foreign_results"
    assert (
        refusal(batch, ["a"], secrets=[{"host": "a.example", "basic": True, "variable": "UNSET"}]).code
        == "bad_secret"
    )
    for wrong in {"concurrency": 0}, {"brain": None}, {"budget": {"x": 1}}, {"executor": 4}:
        assert isinstance(refusal(batch, ["a"], **wrong), TypeError)
    assert not model.prompts and not Path("out.jsonl").exists()


def test_the_shell_is_fetched_and_compiled_once_and_the_limit_is_kept(batch, model, publisher, monkeypatch):
    gc.collect()  # or an earlier test's run may still hold the shell
    compiled, compile_once = [], runner.compile_once
    monkeypatch.setattr(runner, "compile_once", lambda *args: compiled.append(1) or compile_once(*args))
    together, begun = threading.Barrier(3, timeout=60), []

    def answer(prompt):
        if not prompt.endswith("+"):
            together.wait()
            begun.append(len(wearer.history()) - len(lines()))
            together.wait()
        return marked(prompt)

    model.answer = answer
    with ThreadPoolExecutor(9) as roomy:
        assert batch([f"t{n}" for n in range(9)], concurrency=3, executor=roomy).status == "done"
    assert begun == [3] * 9
    assert len(compiled) == len(publisher.requests) == 1


def test_a_bad_task_does_not_stop_the_rest_and_only_what_is_unpaid_is_asked_again(batch, model):
    model.answer = lambda prompt: Reply("too long", 400) if prompt == "long+" else marked(prompt)
    tasks = table(["a", "!", "", "long", "b"])
    result = batch(tasks)
    assert (result.status, result.error) == ("failed", None)
    codes = [line["error"] and line["error"]["code"] for line in result]
    assert codes == [None, "trap", "bad_task", "model_error", None]
    before, model.answer, model.prompts = lines(), marked, []
    assert batch(tasks).counts == {"done": 3, "failed": 1, "refused": 1}
    assert model.prompts == ["long+"]
    assert [line["run"] for line in lines()] == [line["run"] for line in before]
    batch(tasks, retry_failed=True)
    assert [new["run"] == old["run"] for new, old in zip(lines(), before, strict=True)].index(False) == 1
    assert model.prompts == ["long+"]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply("no", 401), "wrong_key"),
        (Reply({"error": {"code": "insufficient_quota"}}, 429), "out_of_credit"),
        (Reply("later", 429, {"retry-after": "3600"}), "rate_limited"),
    ],
)
def test_what_every_task_would_meet_stops_the_batch_at_once(batch, model, reply, code):
    model.answer, tasks = lambda prompt: reply, [f"t{n}" for n in range(12)]
    result = batch(tasks, concurrency=2)
    assert (result.status, result.error.code) == ("paused", code)
    assert len(model.prompts) <= 2
    model.answer = marked
    assert [line["stdout"] for line in batch(tasks)] == [f"{task}++" for task in tasks]


def test_one_429_holds_back_every_task(batch, model, notices):
    times = {}

    def answer(prompt):
        times[prompt] = time.monotonic()
        if "limit" not in times and prompt == "a":
            until(lambda: "b" in times)
            times["limit"] = time.monotonic()
            return Reply("slow down", 429, {"retry-after": "1"})
        if prompt == "b":
            until(lambda: notices)
        return marked(prompt)

    model.answer = answer
    assert batch(["a", "b", "c"], concurrency=2).status == "done"
    assert min(times[prompt] for prompt in ("a", "b+", "c")) >= times["limit"] + 1


def test_a_task_that_always_gets_429_is_given_up_alone_and_a_model_that_does_stops_all(batch, model):
    limited = Reply("too large", 429, {"retry-after-ms": "1"})

    def answer(prompt):
        until(lambda: prompt != "huge" or "a+" in model.prompts)
        until(lambda: prompt != "a" or "huge" in model.prompts)
        return limited if prompt == "huge" else marked(prompt)

    model.answer = answer
    assert batch(["huge", "a", "b"], concurrency=2).error is None
    assert [line["status"] for line in lines()] == ["paused", "done", "done"]
    model.answer, model.prompts = lambda prompt: limited, []
    assert batch(["a", "b"], "2", concurrency=1).error.code == "rate_limited"
    assert model.prompts == ["a"] * pace.TRIES


def test_a_changed_table_costs_only_its_new_tasks_and_loses_nothing(batch, model, notices):
    first = batch(table(["a", "b", "c"]))
    old = [line | {"checked": True} for line in first]
    Path("moved.jsonl").write_text("\ufeff" + "".join(json.dumps(line) + "\r\n" for line in old))
    model.prompts.clear()
    assert batch(table(["c", "new", "a"]), "moved.jsonl").id == first.id
    assert model.prompts == ["new", "new+"]
    found = [(line["id"], line["stdout"], line.get("checked")) for line in lines("moved.jsonl")]
    assert found == [("000", "c++", True), ("001", "new++", None), ("002", "a++", True)]
    assert lines("moved.earlier.jsonl") == [old[1]]
    assert "moved.earlier.jsonl" in notices[0]


@pytest.mark.parametrize(
    "remove", [Path.unlink, lambda path: path.write_text("")], ids=["deleted", "emptied"]
)
def test_without_its_results_a_batch_begins_anew(batch, model, remove):
    first = batch(["a"])
    remove(first.out)
    assert batch(["a"]).id != first.id
    assert model.prompts == ["a", "a+"] * 2


def test_a_file_that_is_not_this_batchs_is_left_alone(batch, model, publisher):
    out = batch(["a"]).out
    ours, other = out.read_bytes(), publisher.publish(guest(""), "other")
    assert "another hermit" in refusal(batch, ["a"], card=other).message
    assert "other tasks" in refusal(batch, ["b"]).message
    assert "arguments" in refusal(batch, ["a"], args=["x"]).message
    assert "data" in refusal(batch, ["a"], grants={"query": table(["a"])}).message
    assert refusal(batch, out).code == "foreign_results"
    assert out.read_bytes() == ours
    for content in b"notes", b'{"task": "a"}\n', b"{cut", b"\xff\xfe\0", b"[1]\n", ours + b"notes\n":
        Path("foreign").write_bytes(content)
        assert refusal(batch, ["a"], "foreign").code == "foreign_results"
        assert Path("foreign").read_bytes() == content
    assert len(model.prompts) == 2


def test_a_line_that_was_cut_short_is_made_again_from_the_history(batch, model):
    out = batch(["a", "b"]).out
    whole = out.read_bytes()
    out.write_bytes(whole[:-20])
    batch(["a", "b"])
    assert (out.read_bytes(), len(model.prompts)) == (whole, 4)


def test_a_signal_stops_it_and_meanwhile_no_other_batch_takes_its_file(batch, model):
    stalled, signal = model.stall_on_call(2), threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(batch, ["a", "b"], concurrency=1, signal=signal)
        assert stalled.wait(60)
        assert refusal(batch, ["a", "b"]).code == "batch_running"
        signal.set()
        assert running.result().status == "stopped"
    Path("out.jsonl").write_text('{"task": "a", "sta')  # as if it were killed within its first line
    assert batch(["a", "b"], concurrency=1).status == "done"
    assert model.prompts == ["a", "r1", "r1", "b", "r4"]


class Elsewhere(Executor):
    """Passes its work through pickle, as any executor of other processes does."""

    def __init__(self):
        self.sent, self._pool = [], ThreadPoolExecutor(1)

    def submit(self, function):
        self.sent.append(pickle.dumps(function))
        return self._pool.submit(pickle.loads(self.sent[-1]))


def test_no_key_or_secret_travels_and_the_shell_does_only_once(batch, model, publisher, serve, monkeypatch):
    host, executor = serve({"/": "fetched"}), Elsewhere()
    monkeypatch.setenv("WEARER_KEY", "the-workers-key")
    monkeypatch.setenv("TOKEN", "the-workers-token")
    result = batch(
        ["infer:a", f"get:{host.url}/", "say:c"],
        card=publisher.publish(built("puppet")),
        brain=model.brain | {"key": "the-callers-key"},
        grants={"http_get": [host.url]},
        secrets=[{"host": host.url, "header": "x-token", "variable": "TOKEN", "value": "the-callers-token"}],
        executor=executor,
        concurrency=1,
    )
    assert result.status == "done"
    assert model.requests[0].headers["authorization"] == "Bearer the-workers-key"
    assert host.requests[0].headers["x-token"] == "the-workers-token"
    assert not any(b"the-callers" in sent for sent in executor.sent)
    assert [len(sent) > 100_000 for sent in executor.sent] == [False, True, False, False]


def test_an_executor_that_takes_no_work_pauses_the_batch(batch):
    with ThreadPoolExecutor() as closed:
        pass
    assert batch(["a"], executor=closed).error.code == "worker_failed"
