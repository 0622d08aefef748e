"""`wearer eval`, on a guest that asks its task, then asks the reply, and prints the second reply."""

import json
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

import wearer
from support.batches import ASKS_TWICE, until
from support.hermits import ROOT, guest
from support.loopback import Reply
from support.talker import ARGUMENT, mark, talker
from wearer.cli import main
from wearer.core.evaluations import parse_evaluation, proofs_in, recount

BOTH = "--model", "good", "--model", "poor"
OTHER_SHELL = ASKS_TWICE + b"\0\2\1x"  # with a custom section


class Models:
    """The task "3" costs the calls "3" and "3?", and "good" answers 6. "poor" is wrong from 8 on."""

    def __init__(self, model):
        self.calls, self.special = [], {}
        self._asked = threading.local()
        complete = model.routes["/v1/chat/completions"]

        def route(seen):
            self._asked.name = seen.json["model"]
            return complete(seen)

        model.routes["/v1/chat/completions"], model.answer = route, self._answer

    def _answer(self, prompt):
        call = self._asked.name, prompt
        self.calls.append(call)
        if special := self.special.get(call):
            return special()
        if not prompt.endswith("?"):
            return f"{prompt}?"
        number = int(prompt[:-1])
        return f"It is {number * 2}.5" if call[0] == "poor" and number >= 8 else f"It is {number * 2}."


@pytest.fixture(autouse=True)
def models(terminal, model, publisher):
    publisher.publish(ASKS_TWICE)
    cases(*(f"{n},{n * 2}" for n in range(1, 11)))
    return Models(model)


def cases(*rows, header="task,expected"):
    Path("cases.csv").write_text("\n".join([header, *rows]) + "\n")


@pytest.fixture
def run(capsys):
    return lambda *words: (main(["eval", "guest", "cases.csv", *words]), *capsys.readouterr())


@pytest.fixture
def first(run):
    """The first model's results."""
    return lambda *words: json.loads(run("--json", *words)[1])["models"][0]


def outcomes(result):
    return [case["outcome"] for case in result["cases"]]


def test_ten_cases_on_two_models_give_a_table_the_failures_and_a_status(run, models):
    status, out, _ = run(*BOTH)
    assert status == 1
    assert [re.split(r"\s\s+", line)[:6] for line in out.splitlines()[-3:]] == [
        ["Model", "Passed", "Failed", "Not run", "Tokens in", "Tokens out"],
        ["good", "10 of 10", "0", "0", "32", "107"],
        ["poor", "7 of 10", "3", "0", "32", "110"],
    ]
    assert out.count("Failed with poor") == 3
    assert "case 8, “8”\n  Expected  “16”\n  Got       “It is 16.5”\n  wearer runs show " in out
    status, out, said = run("--model", "poor", "--model", "good", "--json")
    scores = [(each["model"], each["passed"], each["total"]) for each in json.loads(out)["models"]]
    assert (status, scores) == (1, [("poor", 7, 10), ("good", 10, 10)])
    assert "reused from earlier runs: 20" in said
    assert run("--model", "good")[0] == 0
    assert len(models.calls) == 40


@pytest.mark.parametrize(("ending", "more"), [(signal.SIGKILL, []), (signal.SIGTERM, ["--fresh"])])
def test_ended_half_way_it_repeats_only_the_calls_in_flight(run, models, ending, more):
    in_flight, release = [("poor", "2?"), ("poor", "5")], threading.Event()
    models.special = dict.fromkeys(in_flight, lambda: release.wait(120) and "late")
    words = [*BOTH, "-j", "2", "--out", "e.json", *more]
    with subprocess.Popen([sys.executable, "-m", "wearer", "eval", "guest", "cases.csv", *words]) as process:
        try:
            until(lambda: set(in_flight) <= set(models.calls))
            assert "being evaluated already" in run(*words)[2]
        finally:
            process.send_signal(ending)
    release.set()
    models.special = {}
    assert process.returncode and not Path("e.json").exists()
    assert [each["passed"] for each in json.loads(run(*words, "--json")[1])["models"]] == [10, 7]
    assert sorted(Counter(models.calls) - Counter(set(models.calls))) == in_flight
    assert len(models.calls) == 42


def test_only_what_can_change_an_answer_runs_again(first, models, publisher):
    def paid(*words):
        models.calls.clear()
        return outcomes(first(*words)), len(models.calls) // 2

    cases("1,2", "2,5")
    assert paid() == (["passed", "failed"], 2)
    cases("3,6", "2,4", "1,2")
    assert paid() == (["passed"] * 3, 1)
    cases("7,14")
    assert paid() == (["passed"], 1)
    cases("1,2")
    publisher.publish(ASKS_TWICE, version="2.0.0")
    Path("check.py").write_text("def check(output, expected): return False")
    assert paid("--check", "check.py", "--seconds", "30") == (["failed"], 0)
    assert [paid(*more)[1] for more in (["--fresh"], [], ["--fresh"], ["--model", "other"])] == [1, 0, 1, 1]
    publisher.publish(OTHER_SHELL)
    assert paid()[1] == 1
    wearer.delete_run(first()["cases"][0]["run"])
    assert paid()[1] == 1


def test_an_edited_brain_file_is_another_model(first, run):
    cases("1,2")
    for answer, outcome in (("3", "failed"), ("2", "passed")):
        Path("brain.py").write_text(f"def brain(prompt): return '{answer}'")
        result = first("--brain-file", "brain.py")
        assert (result["model"], outcomes(result), result["tokens_in"]) == ("brain.py", [outcome], None)
    assert "Give one kind" in run("--brain-file", "brain.py", "--model", "good")[2]


def test_it_says_what_changed_since_the_last_evaluation_of_another_shell(run, models, publisher):
    cases("1,2", "2,4", "3,6", "4,8")
    models.special = {("mock", "1?"): lambda: "wrong"}
    assert "Since" not in run()[1]
    earlier = publisher.cards["guest"]["content_hash"]
    publisher.publish(OTHER_SHELL)
    cases("5,10", "3,6", "2,4", "1,2")
    models.special = {("mock", "2?"): lambda: "wrong\x1b[2J", ("mock", "3?"): lambda: Reply(status=400)}
    out = run()[1]
    assert (
        f"Since the last evaluation with mock (3 of 4, of the shell {earlier[:12]}):\n"
        "  Now fails: case 3, “2”\n  Now passes: case 4, “1”\n  1 case added, and 1 removed."
    ) in out
    assert "\x1b" not in out
    models.special = {("mock", "3?"): lambda: "wrong"}
    assert "Now fails: case 2, “3”" in run()[1]


def test_a_case_that_could_not_be_run_is_neither_wrong_nor_a_success(run, first, models):
    cases("1,2", "2,4")
    models.special = {("mock", "2?"): lambda: Reply(status=400)}
    status, out, _ = run()
    assert status == 1 and "Failed with" not in out
    assert "Not run with mock, so neither right nor wrong:\n  case 2, “2”: " in out
    result = first()
    assert [result[count] for count in ("passed", "failed", "not_run", "total")] == [1, 0, 1, 2]
    models.special = {}
    assert run()[0] == 0
    assert models.calls.count(("mock", "2")) == 1
    cases("3,6", "!,6")
    assert outcomes(first("--infer-calls", "1")) == ["not_run", "failed"]


def test_a_cut_reply_is_not_judged_though_its_tokens_are_counted(first, models):
    cases("1,2")
    choice = {"message": {"role": "assistant", "content": "It is 2"}, "finish_reason": "length"}
    body = {"choices": [choice], "usage": {"prompt_tokens": 2, "completion_tokens": 64}}
    models.special = {("mock", "1?"): lambda: Reply(json.dumps(body))}
    result = first()
    assert (outcomes(result), result["tokens_out"]) == (["not_run"], 66)


def test_a_case_that_ran_out_of_memory_runs_again_once_it_has_more(first, publisher):
    grows = "(drop (memory.grow (i32.const 500)))"  # of the 512 pages in 32 MB
    publisher.publish(guest(f"{grows} {grows} (drop (i32.load (i32.const 40000000)))"))
    cases("1,2")
    Path("check.py").write_text("def check(output, expected): return True")
    tried = [outcomes(first("--check", "check.py", "--memory-mb", most)) for most in ("32", "32", "128")]
    assert (tried, len(wearer.history())) == ([["not_run"], ["not_run"], ["passed"]], 2)


def test_a_model_that_cannot_be_used_does_not_hold_up_the_next(run, models):
    cases("1,2", "2,4")
    models.special = {("poor", "1"): lambda: Reply(status=401)}
    status, out, _ = run("--model", "poor", "--model", "good", "-j", "1", "--json")
    poor, good = json.loads(out)["models"]
    assert (status, poor["not_run"], poor["error"]["code"], good["passed"]) == (1, 2, "wrong_key", 2)


def test_the_authors_check_judges_and_its_own_faults_are_not_wrong_answers(first):
    cases("1,a", "2,b", "3,c", "4,d", "5,e", "6,f", header="task,way")
    Path("check.py").write_text(
        "def check(output, expected, case):\n"
        "    print('noise')\n"
        "    assert case['way'] != 'c', 'too long'\n"
        "    return {'a': output == 'It is 2.', 'b': False, 'd': 'wrong', 'e': None}[case['way']]\n"
    )
    result = first("--check", "check.py", "--out", "e.json")
    assert outcomes(result) == ["passed", "failed", "failed", "not_run", "failed", "not_run"]
    assert "too long” at line 3 of check.py" in result["cases"][2]["reason"]
    assert "KeyError" in result["cases"][5]["reason"]
    assert recount(parse_evaluation(Path("e.json").read_bytes()))[0]["checked"] == 4


@pytest.mark.parametrize(
    ("table", "words", "why"),
    [
        ("task\n1", [], "no column `expected`"),
        ("task,expected\n1,2\n2, \n3,", [], "blank in case 2 and 3"),
        ("task,expected\n1,2\n1,2", ["--out", "e.json"], "Case 2 repeats case 1"),
        ("task,expected\n1,2", ["--out", "check.py"], "left alone"),
        ("task,expected\n1,2", ["--check", "check.py"], "must define check(output, expected)"),
        ("task,expected\n1,2", ["--check", "cases.csv"], "NameError"),
        ("task,expected\n1,2", ["--check", "none.py"], "no file"),
        ("task,expected\n1,2", ["--url", ""], "Name a model"),
    ],
)
def test_what_could_not_be_judged_or_written_is_refused_before_any_call(run, models, table, words, why):
    Path("cases.csv").write_text(table)
    Path("check.py").write_text("def check(output): ...")
    status, out, said = run("--json", *words)
    assert (status, json.loads(out)["models"], models.calls) == (1, [], [])
    assert why in said


def test_a_spreadsheets_export_gives_the_same_result(first):
    Path("cases.csv").write_text("Task\tExpected\r\n1\t2\r\n2\t4\r\n\t\r\n", encoding="utf-16")
    assert outcomes(first()) == ["passed", "passed"]


def test_named_inputs_are_cases_and_the_hermit_never_gets_what_is_expected(first, publisher):
    fields = {"net_pay": {"type": "number"}, "expected": {"type": "string"}}
    shell = talker(ARGUMENT, mark("data", {"n": 1}), mark("file", {"name": "a.txt", "text": "saved"}))
    publisher.publish(shell, inputs={"type": "object", "properties": fields})
    cases('"£1,200",1200', "7,secret", header="Net pay,expected")
    assert outcomes(first("--out", "e.json")) == ["passed", "failed"]
    written = parse_evaluation(Path("e.json").read_bytes())["models"][0]["cases"]
    assert [case["inputs"] for case in written] == [{"net_pay": 1200}, {"net_pay": 7}]
    Path("check.py").write_text(
        "check = lambda o, e, files, data: (data['n'], files['a.txt']) == (1, b'saved')"
    )
    assert first("--check", "check.py")["passed"] == 2


def test_the_file_for_others_recounts_and_verifies_and_holds_no_key(run, monkeypatch):
    monkeypatch.setenv("WEARER_KEY", "sk-a-key-of-the-author")
    cases("1,2", "8,16")
    for _ in range(2):
        assert "Read it before you share it" in run(*BOTH, "--out", "evaluations/e.json")[2]
    data = Path("evaluations/e.json").read_bytes()
    evaluation = parse_evaluation(data)
    assert [(each["model"], each["passed"]) for each in recount(evaluation)] == [("good", 2), ("poor", 1)]
    assert [wearer.verify(proof).ok for proof in proofs_in(evaluation)] == [True] * 4
    assert b"sk-a-key" not in data


def test_hellos_readme_gives_the_score_that_its_proofs_give_for_its_cases():
    folder = ROOT / "hermits/hello"
    evaluation = parse_evaluation((folder / "evaluations/smollm2.json").read_bytes())
    (score,) = recount(evaluation)
    assert evaluation["content_hash"] == json.loads((folder / "card.json").read_text())["content_hash"]
    assert f"**{score['passed']} of {score['total']}**" in (folder / "README.md").read_text()
    asked = [f"{case['task']},{case['expected']}" for case in evaluation["models"][0]["cases"]]
    assert asked == (folder / "cases.csv").read_text().splitlines()[1:]
