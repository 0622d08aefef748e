"""A hermit asks its wearer, and each answer is a step."""

import json

import pytest

from support.proofs import rechained
from support.talker import READ, ask, infer, mark, stdout, talker

OTHER = {"native": "browser", "browser": "native"}


@pytest.fixture
def asking(publisher):
    return lambda *actions, **card: publisher.publish(talker(*actions), **{"asks": True, **card})


def test_answers_are_steps_that_verify_on_the_other_host(wear, asking, engine, verify_on):
    card = asking(stdout("Hi é\n"), ask("Name?"), ask("Tea?", choices=["Yes", "No"]))
    result = wear(card, answers=["Ada\r\nL.", " no "])
    assert (result["status"], result["stdout"], result["stderr"]) == ("done", "Hi é\nAda\u2028L.\nNo\n", "")
    assert result["asked"][1] == {"text": "Tea?", "choices": ["Yes", "No"], "step": 2, "problem": ""}
    proof = result["proof"]
    assert proof["format"] == 3
    assert [(step["import"], step["reply"]) for step in proof["steps"]] == [
        ("ask", "Ada\r\nL."),
        ("ask", "No"),
    ]
    assert json.loads(proof["steps"][0]["request"]) == {"text": "Name?", "choices": [], "after": 6}
    assert verify_on(OTHER[engine], proof)["headline"] == "Verified"
    proof["steps"][1]["reply"] = "Yes"
    assert verify_on(OTHER[engine], rechained(proof))["code"] == "diverged"


def test_with_nobody_to_ask_it_pauses_and_goes_on_without_repeating_a_call(
    wear, wear_on, engine, asking, model
):
    paused = wear(asking(infer("Hello"), ask("Name?")))
    assert (paused["status"], paused["error"]["code"]) == ("paused", "answer_needed")
    assert paused["question"] == {"text": "Name?", "choices": [], "step": 2, "problem": ""}
    done = wear_on(OTHER[engine], None, resume=paused["proof"], answers=["Ada"])
    assert (done["status"], done["stdout"]) == ("done", paused["stdout"] + "Ada\n")
    assert len(model.requests) == 1


def test_a_rewind_asks_again_or_takes_an_edit_by_the_same_rules(wear, asking):
    proof = wear(asking(ask("A?"), ask("B?", choices=["x", "y"])), answers=["1", "x"])["proof"]
    assert wear(None, resume=proof, rewind={"step": 2}, answers=["y"])["stdout"] == "1\ny\n"
    assert wear(None, resume=proof, rewind={"step": 2, "reply": "y"})["stdout"] == "1\ny\n"
    assert wear(None, resume=proof, rewind={"step": 2, "reply": "z"})["error"]["code"] == "bad_answer"


def test_an_answer_with_the_key_or_a_secret_is_refused_and_asked_again(wear, asking, model):
    secret = {"host": "http://127.0.0.1:9", "header": "X-Key", "value": "hunter2/hunter2"}
    brain = {**model.brain, "key": "sk-wearers-own"}
    answers = ["it is SK-WEARERS-OWN.", "hunter2%2Fhunter2", "never"]
    result = wear(asking(ask("Your key?")), brain=brain, secrets=[secret], answers=answers)
    assert result["stdout"] == "never\n"
    assert ["key or a secret" in each["problem"] for each in result["asked"]] == [False, True, True]
    assert "hunter2" not in json.dumps(result)


@pytest.mark.parametrize("answers", [["maybe"], ["maybe"] * 50, ["x" * 100]])
def test_a_wrong_answer_that_is_not_mended_pauses(wear, asking, answers):
    result = wear(asking(ask("Tea?", choices=["yes", "no"]), buffer_bytes=64), answers=answers)
    assert (result["status"], result["error"]["code"], result["proof"]["steps"]) == (
        "paused",
        "bad_answer",
        [],
    )
    assert len(result["asked"]) == 2


def test_stdin_is_empty_unless_the_card_asks_and_a_question_waits(wear, asking):
    undeclared = wear(asking(ask("Name?"), asks=False), answers=["Ada"])
    assert (undeclared["stdout"], undeclared["asked"], undeclared["proof"]["format"]) == ("", [], 1)
    result = wear(
        asking(READ, mark("ask", ["no question"]), READ, ask("Name?"), READ), answers=["Ada", "more"]
    )
    assert result["stdout"] == "Ada\n"


def test_only_format_3_holds_an_answer(wear, asking, verify):
    proof = wear(asking(ask("Name?")), answers=["Ada"])["proof"]
    del proof["start"]["card"]["asks"]
    assert verify(rechained({**proof, "format": 1}))["code"] == "broken_proof"
