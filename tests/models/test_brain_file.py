"""--brain-file, through the command."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from wearer.cli import main
from wearer.cli.brain_file import BrainFile

KEY = "sk-0123456789abcdefghijklmn"
ECHO = "def brain(prompt):\n    return 'Hi'\n"
SPINS = "import os\ndef brain(prompt):\n    print(os.getpid())\n    while True: pass\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "brain.py"


@pytest.fixture
def run(file, capfd):
    def run(source, *args):
        file.write_bytes(source if isinstance(source, bytes) else source.encode())
        main(["run", *(args or ["hello", "Greet me"]), "--brain-file", str(file), "--json"])
        out, err = capfd.readouterr()
        return json.loads(out), err

    return run


def test_nothing_that_it_prints_spoils_the_json_and_its_source_stays_out_of_the_proof(run, file, tmp_path):
    (tmp_path / "beside.py").write_text("WORD = 'Hé'", encoding="utf-8")
    source = f"""import os, subprocess, sys, beside
KEY = "{KEY}"
print("loading")
def brain(prompt):
    print("thinking", repr(sys.stdin.read()))
    os.write(1, b"raw")
    subprocess.run([sys.executable, "-c", "print('child')"])
    return beside.WORD + prompt[-9:]
if __name__ == "__main__":
    sys.exit("only as a script")
"""
    saved_on_windows = b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode()
    result, err = run(saved_on_windows, "hello", "Greet me", "--record", str(tmp_path / "proof.json"))
    assert result["status"] == "done" and result["stdout"].startswith("Hé")
    assert err.split() == ["loading", "thinking", "''", "rawchild"]
    proof = (tmp_path / "proof.json").read_text(encoding="utf-8")
    assert json.loads(proof)["steps"][0]["by"] == "brain.py"
    assert KEY not in proof and str(tmp_path) not in proof


def test_an_exception_pauses_shows_its_line_without_a_key_and_resumes_after_an_edit(run, monkeypatch):
    monkeypatch.setenv("GATEWAY_KEY", KEY.upper())
    raising = f"raise ValueError('no ?key={KEY} or ' + os.environ['GATEWAY_KEY'])"
    result, err = run(f"import os\ndef ask():\n    {raising}\ndef brain(prompt):\n    return ask()\n")
    assert (result["status"], result["error"]["code"]) == ("paused", "model_error")
    assert "brain.py:3: ValueError: no ?key=[hidden] or [hidden]" in result["error"]["message"]
    assert f"brain.py:3 | {raising.replace(KEY, '[hidden]')}" in err
    resumed, _ = run(ECHO, "--resume", result["run"])
    assert (resumed["status"], resumed["stdout"], resumed["run"]) == ("done", "Hi\n", result["run"])


def needing(*dependencies):
    return f"# /// script\n# dependencies = {list(dependencies)}\n# ///\n{ECHO}"


FAULTS = {
    "no brain": ("x = 1", "refused", "brain.py: It has no function `brain`. Add `def brain(prompt"),
    "syntax": ("\ndef brain(prompt)\n", "refused", "brain.py:2: SyntaxError: expected ':'. Correct that"),
    "async": (f"async {ECHO}", "refused", "brain.py:1: `brain` is async. Make it a plain"),
    "arguments": ("def brain(): pass", "refused", "brain.py:1: `brain` must take the prompt alone"),
    "utf-16": (ECHO.encode("utf-16"), "refused", "Save the file as UTF-8"),
    "absent": (
        needing("not-here", "packaging<1", "httpx", "other; sys_platform == 'emscripten'"),
        "refused",
        "-m pip install not-here 'packaging<1'",
    ),
    "undeclared": ("import not_here", "refused", "No module named 'not_here'. Install its package"),
    "none": ("\ndef brain(prompt): pass", "paused", "brain.py:2: `brain` returned None, and not a str. Ret"),
    "exit": ("def brain(prompt): raise SystemExit(3)", "paused", "brain.py:1: SystemExit: 3"),
    "crash": ("import os\ndef brain(prompt): os._exit(7)", "paused", "ended its process, with status 7"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_names_its_cause_and_the_next_step(run, fault):
    source, status, words = FAULTS[fault]
    result, err = run(source)
    assert result["status"] == status and words in result["error"]["message"]
    assert "Traceback" not in err


def test_a_missing_file_and_two_models_are_refused(file, capsys):
    assert main(["run", "hello", "x", "--brain-file", str(file)]) == 1
    assert "cannot be read: No such file or directory. Check --brain-file" in capsys.readouterr().err
    assert main(["run", "hello", "x", "--brain-file", str(file), "--brain-command", "cat"]) == 1
    assert "Give only one" in capsys.readouterr().err


def test_a_brain_that_takes_too_long_is_ended(run):
    result, _ = run(SPINS, "hello", "x", "--brain-seconds", "1")
    assert "gave no answer in 1 s. Allow more with --brain-seconds" in result["error"]["message"]
    assert not [each for each in psutil.Process().children() if "brain_process" in " ".join(each.cmdline())]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_a_brain_that_spins_does_not_outlive_the_command(file, ending):
    file.write_text(SPINS)
    command = [sys.executable, "-m", "wearer", "run", "hello", "x", "--brain-file", file, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as wearer:
        pid = int(wearer.stderr.readline())
        wearer.send_signal(signal.Signals[ending])
        out, _ = wearer.communicate(timeout=45)
    deadline = time.monotonic() + 45
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    if ending == "SIGTERM":
        assert json.loads(out)["status"] == "stopped"


def test_it_keeps_its_state_until_it_is_edited_and_gets_no_hermits_secret(file, monkeypatch):
    monkeypatch.setenv("TOKEN", "the hermit's")
    counting = "import os\nseen = []\ndef brain(p):\n    seen.append(p)\n"
    file.write_text(counting + "    return ''.join(seen)")
    with closing(BrainFile(file, 45, ["TOKEN"])) as brain:
        assert [brain("a"), brain("\n\ud800")] == ["a", "a\n\ud800"]
        file.write_text(counting + "    return os.environ.get('TOKEN', p)")
        assert brain("b") == "b"


def test_calls_at_once_each_have_a_process(file, tmp_path):
    (tmp_path / "met").mkdir()
    file.write_text("""import os, pathlib, time
MET = pathlib.Path(__file__).with_name("met")
def brain(prompt):
    (MET / prompt).touch()
    while len(os.listdir(MET)) < 3: time.sleep(0.01)
    return prompt
""")
    with closing(BrainFile(file, 45)) as brain, ThreadPoolExecutor(3) as threads:
        assert list(threads.map(brain, "abc")) == ["a", "b", "c"]


def test_a_batch_takes_it(file, tmp_path):
    file.write_text(ECHO)
    tasks, out = tmp_path / "tasks.csv", tmp_path / "out.jsonl"
    tasks.write_text("task\none\ntwo\n")
    assert main(["batch", "hello", str(tasks), "--out", str(out), "--brain-file", str(file)]) == 0
    assert [json.loads(line)["stdout"] for line in out.read_text().splitlines()] == ["Hi\n", "Hi\n"]
