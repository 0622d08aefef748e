"""`wearer run` loses no paid call and no earlier proof, and `wearer runs` gives them back."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import wearer
from support.loopback import Reply
from wearer.cli.terminal import stoppable

RUN = [sys.executable, "-m", "wearer", "run"]

pytestmark = pytest.mark.usefixtures("terminal", "puppet")


@pytest.fixture
def cli(cli):
    return lambda *words, status=0: cli(*words, status=status).out


def test_options_work_anywhere_and_two_dashes_end_them(cli, publisher):
    assert cli("run", "guest", "--index", publisher.url, "say:a", "-v", "say:b", "--", "say:c") == "a\nb\nc\n"
    assert cli("run", "--no-keep", "--", "guest", "say:a") == "a\n"
    result = json.loads(cli("run", "--json", "guest", "say:a", "--", "--json", "--", status=1))
    assert wearer.open_run(result["run"]).proof["start"]["args"] == ["say:a", "--json", "--"]
    assert len(wearer.history()) == 2


def test_runs_are_listed_shown_exported_and_deleted(cli):
    assert cli("runs", "--json") == "[]\n"
    first, second = (json.loads(cli("run", "guest", f"infer:{word}", "--json")) for word in ("a", "\x1b[2J"))
    run = first["run"]
    ending = {"status": "done", "exit_code": 0, "stdout": "echo a\n", "stderr": "", "error": None}
    assert first == {**ending, "run": run, "warnings": []}
    assert [row["id"] for row in json.loads(cli("runs", "--json"))] == [second["run"], run]
    assert run in cli("runs") and "\x1b" not in cli("runs")
    assert cli("runs", "show", run) == "echo a\n"
    assert json.loads(cli("runs", "--json", "show", run)) == {
        **first,
        "steps": wearer.export_run(run)["steps"],
    }
    cli("runs", "export", run, "a.run.json")
    assert Path("a.run.json").read_text() == cli("runs", "export", run)
    assert cli("verify", run) == cli("verify", "a.run.json")
    cli("runs", "delete", run)
    cli("runs", "show", run, status=1)
    cli("runs", "delete", status=1)
    assert len(wearer.history()) == 1


def test_many_runs_are_deleted_by_id_by_words_by_date_or_all(cli):
    runs = [json.loads(cli("run", "guest", f"say:{word}", "--json"))["run"] for word in "abccd"]
    cli("runs", "delete", *runs[:2])
    assert [row["id"] for row in json.loads(cli("runs", "--matching", "SAY:C", "--json"))] == runs[3:1:-1]
    cli("runs", "delete", "--matching", "say:c", "--before", "9999-01-01")
    cli("runs", "delete", "--before", "2020-01-01")
    cli("runs", "delete", runs[4], "--all", status=1)
    with pytest.raises(SystemExit):
        cli("runs", "delete", "--matching", " ")
    assert [run.id for run in wearer.history()] == runs[4:]
    cli("runs", "delete", "--all")
    assert wearer.history() == []


@pytest.mark.parametrize(
    ("words", "code"),
    [(["guest", "--hash", "0" * 64], "hash_mismatch"), ([], "no_card"), (["guest", "--url="], "bad_brain")],
)
def test_a_refusal_is_json_too(cli, words, code):
    result = json.loads(cli("run", "--json", *words, status=1))
    assert (result["status"], result["error"]["code"], result["run"]) == ("refused", code, None)


def test_a_record_is_replaced_only_by_a_success_or_by_more_of_itself(cli, model):
    file, recording = Path("p.run.json"), ("run", "guest", "chain:3", "--record", "p.run.json")
    cli(*recording)
    file.chmod(0o600)
    good, refusal = file.read_bytes(), Reply({"error": "bad key"}, 401)
    model.script(refusal, "a", refusal, "b", refusal, "c")
    cli(*recording, status=1)
    assert (list(Path().iterdir()), file.read_bytes()) == ([file], good)
    cli(*recording, status=1)
    (beside,) = Path().glob("p-*.run.json")
    cli("run", "--resume", beside.name, "--record", beside.name, status=1)
    assert (len(json.loads(beside.read_bytes())["steps"]), file.read_bytes()) == (2, good)
    with file.open("rb") as reader:
        cli("run", "--resume", beside.name, "--record", file.name)
        assert reader.read() == good
    assert json.loads(file.read_bytes())["end"]["stdout"] == "a\nb\nc\n"
    assert (set(Path().iterdir()), file.stat().st_mode & 0o777) == ({file, beside}, 0o600)


@pytest.mark.parametrize("path", [".", "missing/p.run.json"])
def test_a_record_that_cannot_be_written_is_refused_before_any_call(cli, model, path):
    cli("run", "guest", "infer:a", "--record", path, status=1)
    assert model.prompts == []


def test_a_proof_does_not_set_its_verifiers_memory(cli):
    cli("run", "guest", "say:a", "--memory-mb", "600", "--record", "p.run.json")
    assert "--memory-mb 600" in cli("verify", "p.run.json", status=1)
    assert wearer.verify("p.run.json").code == "memory_needed"
    assert cli("verify", "--memory-mb", "600", "p.run.json").startswith("Verified")


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"])
def test_after_a_signal_and_three_of_five_answers_resuming_asks_twice(cli, model, name):
    stalled = model.stall_on_call(4)
    process = subprocess.Popen(
        [*RUN, "guest", "chain:5"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGHUP, signal.SIGINT)],
    )
    assert stalled.wait(120)
    process.send_signal(signal.Signals[name])
    said = process.communicate()[1]
    (run,) = wearer.history()
    assert (run.status, run.steps) == ("unfinished" if name == "SIGKILL" else "stopped", 3)
    assert "Traceback" not in said and (name == "SIGKILL" or f"--resume {run.id}" in said)
    assert cli("run", "--resume", run.id) == "r1\nr2\nr3\nr5\nr6\n"
    assert len(model.prompts) == 4 + 2


@pytest.mark.parametrize("sink", ["closed pipe", "/dev/full"])
def test_a_stdout_that_fails_loses_no_call(cli, model, sink):
    def into_sink(*command):
        reader, writer = os.pipe()
        os.close(reader)
        with os.fdopen(writer, "wb") as pipe, Path("/dev/full").open("wb") as full:
            stdout = full if sink == "/dev/full" else pipe
            done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)
        assert done.returncode == 1
        assert all(line.startswith("wearer: ") for line in done.stderr.splitlines())

    into_sink(*RUN, "guest", "chain:3")
    (run,) = wearer.history()
    assert run.steps == len(model.prompts) == 1
    into_sink(*RUN, "--resume", run.id, "--json")
    into_sink(*RUN[:-1], "verify", run.id)
    assert len(cli("runs", "show", run.id).splitlines()) == len(model.prompts) == 3


def test_sigterm_ends_a_run_whose_output_nobody_reads():
    with subprocess.Popen([*RUN, "guest", "infer:a", "flood"], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"echo a\n"
        process.terminate()
        assert process.wait(120) == 1
    assert [run.steps for run in wearer.history()] == [1]


def test_a_second_signal_does_not_break_off_the_saving():
    with stoppable():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
