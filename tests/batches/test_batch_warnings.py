"""What is not whole, or not kept, is said on its line."""

import json
import subprocess
import sys
from pathlib import Path

import wearer
from support.batches import lines, marked, table
from support.hermits import built
from support.loopback import Reply

WORDS = ["batch", "guest", "tasks.csv", "--out", "out.jsonl", "--json"]


def test_a_cut_reply_pauses_its_task_alone_and_can_be_accepted(terminal, batch, cli, model):
    cut = Reply({"choices": [{"message": {"content": "The safe dose is 1"}, "finish_reason": "length"}]})
    model.answer = lambda prompt: cut if prompt == "b+" else marked(prompt)
    table("abc")
    said = cli(*WORDS, "-j", 1, status=1).err
    assert [(line["status"], line["stdout"]) for line in lines()] == [
        ("done", "a++"),
        ("paused", ""),
        ("done", "c++"),
    ]
    run = lines()[1]["run"]
    assert lines()[1]["error"]["code"] == "reply_cut" and f"wearer run --resume {run} --accept" in said
    cli("run", "--resume", run, "--accept")
    printed = cli(*WORDS)
    assert "1 line with warnings" in printed.err and json.loads(printed.out)["warned"] == 1
    line = lines()[1]
    assert (line["status"], line["stdout"], line["run"]) == ("done", "The safe dose is 1", run)
    assert line["warnings"] == wearer.open_run(run).warnings != []
    assert len(model.prompts) == 6


def test_a_cut_prompt_pauses_its_task_alone(batch, model):
    choice = {"message": {"content": "Half read."}, "finish_reason": "stop"}
    cut = Reply({"choices": [choice], "usage": {"prompt_tokens": 2048, "completion_tokens": 3}})
    model.answer = lambda prompt: cut if len(prompt) > 9 else marked(prompt)
    result = batch(["long words " * 10_000, "a"], concurrency=1)
    assert [line["error"] and line["error"]["code"] for line in result] == ["prompt_cut", None]


def test_a_line_has_its_runs_warnings(batch, model, publisher):
    model.answer = lambda prompt: "x" * 300_000 if prompt == "long" else "short"
    result = batch(
        ["infer:a", "infer:long", "get:https://a.invalid/"], card=publisher.publish(built("puppet"))
    )
    whole, cut, refused = (line["warnings"] for line in result)
    assert (whole, result.warned) == ([], 2)
    assert cut == wearer.open_run(lines()[1]["run"]).warnings != []
    assert "a.invalid" in refused[0]


def test_a_line_has_its_documents_warnings(batch):
    Path("in").mkdir()
    Path("in/a.txt").write_text("plain")
    Path("in/b.txt").write_bytes("Un café déjà brûlé".encode("cp1252"))
    [warning] = wearer.read_document("in/b.txt")["warnings"]
    assert [line["warnings"] for line in batch("in")] == [[], [f"“b.txt”: {warning}"]]
    assert wearer.open_run(lines()[1]["run"]).warnings == lines()[1]["warnings"]


def test_on_a_full_disk_no_line_names_a_run_that_was_not_stored(terminal, batch):
    wearer.wear("guest", "first", brain=str)  # compiles it
    program = """
import resource, wearer
resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, resource.RLIM_INFINITY))
wearer.batch("guest", [f"{n} " + "x" * 1500 for n in range(30)], "out.jsonl", brain=lambda prompt: "a")
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
    assert [line["stdout"] for line in lines()] == ["a"] * 30
    whole = {run.id for run in wearer.history() if run.status == "done" and run.task != "first"}
    assert {line["run"] for line in lines()} == {None, *whole} and whole
    assert all(bool(line["warnings"]) == (line["run"] is None) for line in lines())


def test_results_that_cannot_be_written_stop_the_batch_and_come_back(terminal, batch, model):
    wearer.wear("guest", "first", brain=str)
    tasks = [{"task": task, "wide": "x" * 400_000} for task in "abcd"]
    program = f"""
import json, resource, sys, wearer
resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, resource.RLIM_INFINITY))
print(wearer.batch("guest", json.load(sys.stdin), "out.jsonl", brain={model.brain}, concurrency=1).error.code)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], input=json.dumps(tasks), text=True)
    assert (printed, len(model.prompts)) == ("bad_file\n", 6)
    assert [line["stdout"] for line in batch(tasks)] == ["a++", "b++", "c++", "d++"]
    assert len(model.prompts) == 8


def test_a_batch_that_cannot_begin_prints_its_object_too(terminal, batch, cli):
    refused = json.loads(cli(*WORDS, status=1).out)
    assert (refused["status"], refused["error"]["code"]) == ("refused", "bad_file")
    table("a")
    assert refused.keys() == json.loads(cli(*WORDS).out).keys()
