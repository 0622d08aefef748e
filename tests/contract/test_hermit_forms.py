"""Inputs, questions and files of real packed shells. tests/kits has their finer points."""

import base64

import pytest

import wearer
from support import cv_check
from support.scripts import script, write

ASYNC = """import asyncio, hermit
from decimal import Decimal
@hermit.main
async def main(pay: Decimal):
    return {"pay": pay, "said": await asyncio.to_thread(below)}
def below():
    hermit.save("dot.bin", bytes([255]))
    return hermit.ask("Sure?", choices=["Yes", "No"])
"""
UNSEEN = """import builtins
try: vars(builtins)["in" + "put"]("Who?")
except EOFError: pass
"""


@pytest.fixture
def publish(publisher, tmp_path):
    def publish(source):
        packed = wearer.pack(write(tmp_path, {"agent.py": source}))
        return publisher.publish(
            packed.shell, **{key: packed.card[key] for key in packed.card.keys() - {"url"}}
        )

    return publish


def test_the_cv_checker(wear, publisher, model):
    model.script(cv_check.REPLY)
    result = wear(cv_check.publish(publisher), inputs={"cv": "Go.", "advert": "Rust."}, answers=["4\n5"])
    assert (result["stdout"], result["stderr"], result["data"]) == (cv_check.PRINTED, "", cv_check.VERDICT)
    assert base64.b64decode(result["files"]["gaps.txt"]) == cv_check.FILES["gaps.txt"]
    assert "Go.\nRust.\n4\n5" in model.prompts[-1]


def test_an_async_main_runs_once_the_script_has_ended(wear, publish):
    result = wear(publish(ASYNC), inputs={"pay": "£1,200.50"}, answers=["no"])
    assert (result["data"], result["files"]) == ({"pay": 1200.5, "said": "No"}, {"dot.bin": "/w=="})
    assert result["asked"][0]["choices"] == ["Yes", "No"]


def test_a_chat_loop_keeps_its_state_and_pauses_when_nobody_answers(wear, publish):
    card = publish("said = []\nwhile True:\n    said.append(input(f'{len(said)}> '))\n    print(said)")
    result = wear(card, answers=["a", "b"])
    assert result["stdout"] == "['a']\n['a', 'b']\n"
    assert (result["error"]["code"], result["question"]["text"]) == ("answer_needed", "2> ")


@pytest.mark.parametrize("opening", ["", "import hermit\n"])
def test_a_question_that_packing_could_not_see_says_what_to_add(wear, publish, opening):
    result = wear(publish(opening + UNSEEN), answers=["Me"])
    assert "asks = true" in result["stderr"]
    assert wear(publish(script(opening + UNSEEN, "asks = true")), answers=["Me"])["stderr"] == ""


def test_a_fault_in_main_shows_the_authors_line(wear, publish):
    result = wear(publish("import hermit\n@hermit.main\ndef main():\n    return 1 / 0"))
    assert result["exit_code"] == 1
    assert 'File "agent.py", line 4, in main\n    return 1 / 0' in result["stderr"]
