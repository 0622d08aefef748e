import json

import pytest

from support.hermits import ROOT
from wearer.core.evaluations import holds, parse_evaluation, proofs_in, read_evaluation, recount
from wearer.core.runs.journal import Journal
from wearer.core.shapes.records import BY_EDIT
from wearer.errors import Refused

RECORDED = json.loads((ROOT / "hermits/hello/example.run.json").read_text())


@pytest.mark.parametrize(
    ("expected", "output"),
    [
        *(("4", each) for each in ("4", "It is 4.", "**4**", "_4_", "£4.00", "- 4", "4, I say", "答案是4。")),
        ("4", "Hmm...4"),
        ("-4", "x = \u22124"),
        ("-4", "-£4"),
        ("1400", "1,400"),
        ("1,400.5", "1400.5"),
        (" new  york ", "NEW\nYork!"),
        ("Straße", "STRASSE"),
        ("café", "cafe\u0301"),
        ("can't", "I can\u2019t"),
        ("Austen", "Austen's novel"),
        ("C++", "Use C++."),
        ("a,b", "a, b"),
        ("北京", "首都是北京。"),
    ],
)
def test_an_output_holds_the_expected_words(expected, output):
    assert holds(output, expected)


@pytest.mark.parametrize(
    ("expected", "output"),
    [
        *(("4", each) for each in ("14", "42", "4.5", "0.4", ".4", "4,5", "4,000", "4.000", "4th", "4²", "")),
        *(("4", each) for each in ("-4", "\u22124", "(-4)", "-$4", "3/4", "4:30", "3-4")),
        ("400", "1,400"),
        ("1", "1,400"),
        ("-4", "10-4"),
        ("-4", "4"),
        ("3.1", "3.10"),
        ("no", "I do not know"),
        ("can", "I can't"),
        ("cafe", "café"),
        ("कम", "कमी"),
        ("a.c", "abc"),
        ("new york", "york, new"),
        ("", "anything"),
        (" \n", ""),
    ],
)
def test_a_part_of_a_word_or_a_number_is_not_enough(expected, output):
    assert not holds(output, expected)


def run(task, stdout, by="small at http://localhost:11434", exit_code=0, notes=(), **start):
    journal = Journal.starting(
        {**RECORDED["start"], "args": [task], "seed": task.encode().hex().zfill(64)} | start
    )
    journal.append({**RECORDED["steps"][0], "by": by, "notes": dict(notes)})
    if stdout is not None:
        journal.close({"exit_code": exit_code, "stdout": stdout, "stderr": ""})
    return journal.proof()


def case(task="2+2", expected="4", outcome="passed", checked=False, **more):
    return {
        "task": task,
        "expected": expected,
        "outcome": outcome,
        "checked": checked,
        "proof": run(task, "4"),
    } | more


def evaluation(*cases, **more):
    card = RECORDED["start"]["card"]
    models = [{"model": "small", "cases": list(cases)}]
    return {"format": 1, "id": card["id"], "content_hash": card["content_hash"], "models": models} | more


def test_a_score_is_recounted_from_its_proofs():
    named = case('{"a": 4}', inputs={"a": 4})
    del named["task"]
    cases = [
        case(),
        named,
        case("2+3", "5", "failed"),
        case("1+3", outcome="failed", proof=run("1+3", "4", exit_code=1)),
        case("a poem", "", checked=True),
        case("9+9", "18", "not_run", checked=True, proof=None),
    ]
    read = parse_evaluation(b"\xef\xbb\xbf" + json.dumps(evaluation(*cases)).encode())
    assert recount(read) == [
        {"model": "small", "passed": 3, "failed": 2, "not_run": 1, "total": 6, "checked": 1}
    ]
    assert len(list(proofs_in(read))) == 5


@pytest.mark.parametrize(
    ("claimed", "why"),
    [
        (evaluation(case(expected="5")), "said to have passed"),
        (evaluation(case(expected="")), "said to have passed"),
        (evaluation(case(outcome="failed")), "said to have failed"),
        (evaluation(case(checked=True, proof=run("2+2", "4", exit_code=1))), "said to have passed"),
        (evaluation(case(proof=run("say 4", "4"))), "another task"),
        (evaluation(case(proof=run("2+2", "4", args=["2+2", "say 4"]))), "another task"),
        (evaluation(case(), content_hash="0" * 64), "another hermit or shell"),
        (evaluation(case(), id="other"), "another hermit or shell"),
        (evaluation(case(proof=run("2+2", None))), "unfinished"),
        (evaluation(case(proof=run("2+2", "4", by="large"))), "answered by “large”"),
        (evaluation(case(proof=run("2+2", "4", by=BY_EDIT))), "by hand"),
        (evaluation(case(proof=run("2+2", "4", notes={"reused_from": "0" * 64}))), "from another"),
        (evaluation(case(), case(expected="5", outcome="failed")), "case 2 of “small” is counted twice"),
        (evaluation(case(), case(expected=" 4.0", proof=run("2+2", "4", seed="1" * 64))), "counted twice"),
        (evaluation(models=[{"model": "small", "cases": [case()]}] * 2), "a model twice"),
        (evaluation(case(proof={**run("2+2", "4"), "steps": []})), "case 1 of “small”: The end"),
        (evaluation(case(proof={})), "not a proof"),
        (evaluation(case(proof=None)), "cannot be read"),
        (evaluation(case(inputs={})), "cannot be read"),
        (evaluation(case(outcome=["passed"])), "cannot be read"),
        (evaluation(), "no cases"),
        (evaluation(case(), format=2), "newer wearer"),
        (RECORDED, "lacks"),
        ([], "lacks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_claim_that_its_proofs_do_not_bear_out_is_refused(claimed, why):
    with pytest.raises(Refused, match=why):
        recount(read_evaluation(claimed))
