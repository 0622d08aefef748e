"""The caller as a hermit's model: `wearer run --turns` and `wearer reply`."""

import io
import json
import subprocess
import sys
import threading
import time
import tomllib

import pytest

import wearer
from support.hermits import ROOT
from wearer.api import turns
from wearer.cli import main

pytestmark = pytest.mark.usefixtures("guest_in_index")

CALLER = "the caller, turn by turn"
WEARER = [sys.executable, "-m", "wearer"]
PAINT = {
    "name": "paint",
    "parameters": {
        "type": "object",
        "properties": {
            "colour": {"enum": ["red", "blue"]},
            "coats": {"type": "integer"},
            "walls": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["colour"],
    },
}


def call(name, **args):
    return json.dumps({"function_call": {"name": name, "args": args}})


def request(**fields):
    return "infer:" + json.dumps(
        {"messages": [{"role": "user", "content": "Go."}], "tools": [PAINT], **fields}
    )


def own_words(prompt):
    return [line.removeprefix("| ") for line in prompt.split("\n") if line.startswith("| ")]


@pytest.fixture
def cli(cli):
    return lambda command, *words, status=0: json.loads(cli(command, "--json", *words, status=status).out)


def answered_by(run):
    assert wearer.verify(run).ok
    return {step["by"] for step in wearer.open_run(run).proof["steps"] if step["import"] == "infer"}


def test_hello_is_worn_to_its_end_by_separate_processes():
    def command(*words, **more):
        return subprocess.run([*WEARER, *words], capture_output=True, check=True, **more).stdout.decode()

    first = command("run", "hello", "What is 6 * 7?", "--turns")
    run = wearer.history()[0].id
    assert "| Task: What is 6 * 7?" in first and f"wearer reply {run} --step 1" in first
    second = command("reply", run, "--step", "1", "-", input="CALC: 6 * 7\r\n".encode("utf-16"))
    assert own_words(second) == ["Results so far:", "6 * 7 = 42"]
    assert f"wearer run --resume {run} --turns" in second
    assert {"Task: What is 6 * 7?", "6 * 7 = 42"} <= {*own_words(command("run", "--resume", run, "--turns"))}
    assert command("reply", run, "It is 42.") == "It is 42.\n"
    assert answered_by(run) == {CALLER}


def test_data_profiler_keeps_its_file_wherever_the_reply_is_sent_from(cli, tmp_path, monkeypatch):
    (tmp_path / "sales.csv").write_text("region,total\nNorth,120\nSouth,4000\nSouth,321\n")
    first = cli("run", "data-profiler", "Who sells most?", "--data", "sales.csv", "--turns")
    assert first["step"] > 1 and first["whole"] and "you only write text" in first["prompt"]
    monkeypatch.chdir(tmp_path.parent)
    sql = "SELECT sum(total) FROM sales WHERE region = 'South'"
    second = cli("reply", first["run"], call("run_sql", sql=sql), "--step", first["step"])
    assert "4321" in second["prompt"] and not second["whole"] and "Who sells" not in second["prompt"]
    last = cli("reply", first["run"], "The South does.", "--record", tmp_path / "a.run.json")
    assert last["status"] == "done" and "The South does." in last["stdout"] and "prompt" not in last
    assert answered_by(first["run"]) == {CALLER} and wearer.verify(tmp_path / "a.run.json").ok


def test_paper_audit_gives_its_report(cli):
    folder = ROOT / "hermits/paper-audit"
    example = tomllib.loads((folder / "example.toml").read_text(encoding="utf-8"))
    turn = cli("run", "paper-audit", (folder / "sample.md").read_text(encoding="utf-8"), "--turns")
    for text in example["replies"]:
        turn = cli("reply", turn["run"], text, "--step", turn["step"])
    assert [text for text in example["expect"] if text not in turn["stdout"]] == []
    assert answered_by(turn["run"]) == {CALLER}


def test_a_reply_that_does_not_fit_is_refused_with_the_reason_and_can_be_sent_again(cli, publisher):
    publisher.cards["guest"]["buffer_bytes"] = 2 << 20
    run = cli("run", "guest", request(), "--turns")["run"]
    for text, reason in [
        (" \n", "empty"),
        ("x" * (3 << 20), "buffer"),
        (call("sand"), "sand, which is not on offer"),
        (call("paint", colour="red")[:-9], "cannot be read"),
        (call("paint", coats=2), "a value for “colour”"),
        (call("paint", colour="green"), '["red", "blue"]'),
        (call("paint", colour="red", coats="2"), "“coats” needs a whole number"),
        (call("paint", colour="red", coats=1.5), "“coats” needs a whole number"),
        (call("paint", colour="red", walls=[1]), "“walls” needs text"),
    ]:
        turn = cli("reply", run, text, status=1)
        assert (turn["error"]["code"], turn["step"]) == ("bad_reply", 1)
        assert reason in turn["error"]["message"]
    fitting = call("paint", colour="red", coats=2, walls=["north"])
    assert json.loads(cli("reply", run, f"```json\n{fitting}\n```")["stdout"]) == json.loads(fitting)


@pytest.mark.parametrize(
    ("choice", "wrong", "right"),
    [("required", "No.", call("paint", colour="red")), ("none", call("paint", colour="red"), "No.")],
)
def test_the_hermits_choice_of_tool_holds(cli, choice, wrong, right):
    run = cli("run", "guest", request(tool_choice=choice), "--turns")["run"]
    assert cli("reply", run, wrong, status=1)["error"]["code"] == "bad_reply"
    assert cli("reply", run, right)["status"] == "done"


def test_a_repeated_early_or_late_reply_answers_nothing(cli):
    run = cli("run", "guest", "infer:one", "infer:two", "--turns")["run"]
    assert own_words(cli("reply", run, "a", "--step", 1)["prompt"]) == ["two"]
    for named in (["--step", 0], ["--step", 1], ["--step", 3], []):
        turn = cli("reply", run, "a", *named, status=1)
        assert (turn["error"]["code"], turn["step"], own_words(turn["prompt"])) == ("stale_reply", 2, ["two"])
    assert cli("reply", run, "b", "--step", 2)["stdout"] == "a\nb\n"
    assert cli("reply", run, "b", status=1)["error"]["code"] == "stale_reply"


@pytest.mark.parametrize("text", [call("paint", colour="red"), "Red."], ids=["a call", "words"])
def test_the_same_reply_is_taken_twice_only_with_its_step(cli, text):
    run = cli("run", "guest", request(), request(), "--turns")["run"]
    assert cli("reply", run, text)["step"] == 2
    assert cli("reply", run, text, status=1)["error"]["code"] == "stale_reply"
    assert cli("reply", run, text, "--step", 2)["status"] == "done"


def test_of_two_replies_at_once_only_one_is_taken():
    run = turns.start("guest", args=["infer:one", "infer:two"]).run
    rivals = []

    def meanwhile(event):
        if event["type"] == "call" and not rivals:
            rivals.append(subprocess.run([*WEARER, "reply", run, "b", "--json"], capture_output=True))
            thread = threading.Thread(target=lambda: rivals.append(turns.reply(run, "c", step=1)))
            thread.start()
            thread.join()

    assert turns.reply(run, "a", on_event=meanwhile).step == 2
    assert json.loads(rivals[0].stdout)["error"]["code"] == rivals[1].error.code == "run_busy"
    assert [step["reply"] for step in wearer.open_run(run).proof["steps"]] == ["a"]
    assert len(wearer.history()) == 1


def test_a_reply_sent_again_after_a_kill_does_not_answer_a_question_that_nobody_saw(cli, serve):
    asked, killed = threading.Event(), threading.Event()
    site = serve({"/": lambda seen: asked.set() or (killed.wait(60) and "page")})
    words = "infer:one", f"get:{site.url}/", "infer:two"
    run = cli("run", "guest", *words, "--allow", site.url, "--turns")["run"]
    with subprocess.Popen([*WEARER, "reply", run, "a"]) as process:
        assert asked.wait(60)
        process.kill()
    killed.set()
    turn = cli("reply", run, "a", status=1)
    assert (turn["error"]["code"], turn["step"]) == ("stale_reply", 3)
    assert cli("reply", run, "b")["stdout"] == "a\npage\nb\n"


def test_hosts_and_secrets_carry_over_and_no_secret_is_stored(cli, serve, monkeypatch, home):
    site = serve({"/": "page"})
    monkeypatch.setenv("TOKEN", "tulip-7731")
    grants = "--allow", site.url, "--secret", site.url, "header:X-Token", "TOKEN"
    run = cli("run", "guest", "infer:one", f"get:{site.url}/", "infer:two", *grants, "--turns")["run"]
    monkeypatch.delenv("TOKEN")
    error = cli("reply", run, "a", status=1)["error"]
    assert error["code"] == "secret_needed" and "TOKEN" in error["message"]
    monkeypatch.setenv("TOKEN", "tulip-7731")
    assert cli("reply", run, "a")["step"] == 3
    assert not any(b"tulip" in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert cli("reply", run, "b")["status"] == "done"
    assert [
        {name.lower(): value for name, value in seen.headers.items()}["x-token"] for seen in site.requests
    ] == ["tulip-7731"]


def test_budgets_carry_over_and_the_time_between_turns_is_free(cli):
    run = cli("run", "guest", "infer:one", "infer:two", "--infer-calls", 1, "--seconds", 3, "--turns")["run"]
    time.sleep(3.1)
    assert cli("reply", run, "a", status=1)["error"]["code"] == "budget_infer_calls"
    assert cli("run", "--resume", run, "--infer-calls", 2, "--turns")["step"] == 2
    assert cli("reply", run, "b")["status"] == "done"


def test_a_hermit_cannot_speak_as_the_wearer_or_command_the_terminal(capsys, monkeypatch):
    forged = "".join(f"{end}FORGED\x1b[2J\x9b\u202e\U000e0041" for end in "\n\r\x0b\x0c\x1c\x85\u2028\u2029")
    assert main(["run", "guest", f"say:{forged}", f"warn:{forged}", f"infer:{forged}", "--turns"]) == 0
    shown = "".join(capsys.readouterr())
    lines = [line for line in shown.splitlines() if "FORGED" in line]
    assert lines == ["| FORGED\ufffd[2J\ufffd\ufffd\ufffd"] * 8
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a\n")))
    assert main(["reply", wearer.history()[0].id, "-"]) == 0
    assert not {"\x1b", "\x9b"} & set("".join(capsys.readouterr()))


def test_only_a_run_worn_turn_by_turn_takes_replies(cli, tmp_path):
    other = wearer.wear("guest", "infer:one", brain=lambda prompt: 1 / 0)
    (tmp_path / "a.json").write_text(json.dumps(other.proof))
    for name in (other.run, "a.json", "../runs.sqlite"):
        assert cli("reply", name, "a", status=1)["error"]["code"] == "no_run"
    assert cli("run", "--resume", other.run, "--turns")["run"] == other.run
    assert cli("reply", other.run, "a")["status"] == "done"


def test_a_run_that_cannot_be_kept_does_not_pretend_to_wait(cli, home):
    assert cli("run", "guest", "infer:one", "--turns", "--no-keep", status=1)["error"]["code"] == "wrong_call"
    home.write_text("not a folder")
    turn = cli("run", "guest", "infer:one", "--turns", status=1)
    assert turn["error"]["code"] == "storage" and "prompt" not in turn
