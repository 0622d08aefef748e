import json
import re
import subprocess
import sys
import threading

import pytest

import wearer
from support.hermits import ROOT, built, guest, sha256
from wearer.native.engine import runner

MANUAL = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("python", "agents", "roster"))
EXAMPLES = re.findall(r"^```python\n(.*?)^```", MANUAL, re.M | re.S)
PRINTED = [
    "This output follows from this shell",
    "paused model_error\nHello from a function.",
    "hello Hello from the history.",
    "['infer']",
    "| 6 * 7 = 42",
    "Hello from a tool.",
]


@pytest.mark.parametrize(("code", "words"), list(zip(EXAMPLES, PRINTED, strict=True)), ids=range(6))
def test_the_manuals_examples(code, words, model, capsys):
    exec(code.replace("http://localhost:11434", model.url), {})
    assert words in capsys.readouterr().out


def test_importing_the_package_loads_no_engine():
    code = (
        "import sys, wearer.cli; assert 'wasmtime' not in sys.modules; wearer.wear; sys.modules['wasmtime']"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert all(getattr(wearer, name) for name in wearer.__all__)


def test_the_callers_functions_run_on_its_own_thread(puppet):
    threads = set()

    def noting(answer):
        return lambda given: threads.add(threading.current_thread()) or answer

    functions = {"brain": noting("Hi"), "approve": noting(True), "on_event": noting(None)}
    result = wearer.wear(puppet, args=("infer:a",), approvals={"infer": "ask"}, **functions)
    assert (result.status, result.exit_code, result.stdout, result.error) == ("done", 0, "Hi\n", None)
    assert [(step["by"], step["allowed"]) for step in result.proof["steps"]] == [
        ("a function", "approved once")
    ]
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize(
    ("options", "status", "code"),
    [
        ({"task": "exit:3"}, "failed", "exit"),
        ({"task": "spin", "budget": {"seconds": 0.2}}, "failed", "budget_seconds"),
        ({"hash": "0" * 64}, "refused", "hash_mismatch"),
        ({"brain": lambda prompt: 1 / 0}, "paused", "model_error"),
        ({"brain": lambda prompt: None}, "paused", "model_error"),
        ({"approvals": {"infer": "ask"}}, "paused", "approval_needed"),
        ({"approvals": {"infer": "ask"}, "approve": lambda question: False}, "paused", "denied"),
        ({"grants": {"query": "no-such.csv"}}, "refused", "bad_dataset"),
        ({"resume": "0123456789ab"}, "refused", "no_run"),
        ({"resume": "no-such.run.json"}, "refused", "bad_file"),
        ({"resume": '{"format":'}, "refused", "bad_proof"),
    ],
)
def test_every_outcome_is_a_result(puppet, options, status, code):
    result = wearer.wear(puppet, **{"task": "infer:a", "brain": str.upper, **options})
    assert (result.status, result.error.code, result.error["code"]) == (status, code, code)
    assert json.loads(json.dumps(result.to_json()))["error"]["message"] == result.error.message
    assert (result.proof is None) == (result.run is None) == (status == "refused")


async def later(prompt):
    return prompt


@pytest.mark.parametrize(
    "options",
    [
        {"brain": None},
        {"brain": later},
        {"grants": {"hosts": []}},
        {"shell": 3},
        {"signal": 1},
        {"args": "x"},
    ],
)
def test_a_wrong_call_raises(puppet, options):
    with pytest.raises(TypeError):
        wearer.wear(puppet, **{"brain": str.upper, **options})


def test_a_shell_is_given_as_bytes_or_a_path_and_held_to_its_hash(tmp_path):
    shell = built("puppet")
    (tmp_path / "p.wasm").write_bytes(shell)
    options = {"task": "say:hi", "brain": str.upper, "hash": sha256(shell)}
    result = wearer.wear(shell=shell, **options)
    assert result.stdout == wearer.wear(tmp_path / "p.wasm", **options).stdout == "hi\n"
    assert wearer.verify(result.proof, hash="0" * 64).code == "hash_mismatch"
    assert wearer.wear(shell=tmp_path / "p.wasm", hash="0" * 64).error.code == "hash_mismatch"
    assert wearer.verify(None).code == "bad_proof"


def test_a_reply_that_comes_after_a_stop_reaches_nothing(puppet, model):
    stop, release, events = threading.Event(), threading.Event(), []
    others = set(threading.enumerate())

    def answer(prompt):
        if len(model.prompts) == 2:
            stop.set()
            release.wait(60)
        return "ok"

    model.answer = answer
    result = wearer.wear(puppet, "chain:3", brain=model.brain, signal=stop, on_event=events.append)
    before = json.dumps([result.proof, events])
    (waiting,) = [thread for thread in set(threading.enumerate()) - others if "advance" in thread.name]
    release.set()
    waiting.join()
    assert (result.status, len(result.proof["steps"]), len(model.prompts)) == ("stopped", 1, 2)
    assert json.dumps([result.proof, events]) == before
    assert wearer.open_run(result.run) == result
    assert wearer.verify(result.proof).ok


def test_an_answer_given_as_the_run_is_stopped_is_kept(puppet):
    stop = threading.Event()
    result = wearer.wear(puppet, "chain:3", brain=lambda prompt: stop.set() or "paid", signal=stop)
    assert result.status == "stopped"
    assert [step["reply"] for step in wearer.open_run(result.run).proof["steps"]] == ["paid"]


def test_a_listener_that_raises_stops_the_run_and_loses_nothing(puppet, model):
    with pytest.raises(ZeroDivisionError):
        wearer.wear(puppet, "chain:3", brain=model.brain, on_event=lambda e: e["type"] == "step" and 1 / 0)
    assert [(run.status, run.steps) for run in wearer.history()] == [("stopped", 1)]
    assert len(model.prompts) == 1


def test_a_crash_is_not_taken_for_the_exit_of_a_run_on_another_thread(monkeypatch):
    monkeypatch.setattr("wasmtime._func.LAST_EXCEPTION", runner._Unwind())
    assert wearer.wear(shell=guest("unreachable"), brain=str.upper).error.code == "trap"
