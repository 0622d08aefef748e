"""A hermit's question as a turn: a calling agent carries it to its user, and their answer back."""

from dataclasses import replace

from wearer.api.answers import Ask
from wearer.api.results import Result, Turn, as_error
from wearer.core.shapes.hermits import ToolDeclaration
from wearer.core.steps.prompts import for_the_user
from wearer.core.text import encode
from wearer.errors import Code, Paused, Refused, WrongCall
from wearer.models.loose import json_or_none
from wearer.native.store.history import StoredRun

ANSWER_TOOL: ToolDeclaration = {
    "name": "answer_question",
    "description": "Gives a hermit your user's answer to its question, and goes on with its run.",
    "parameters": {
        "type": "object",
        "properties": {
            "run": {"type": "string", "description": "The `run` that asked."},
            "step": {"type": "integer", "description": "The question's `step`."},
            "answer": {"type": "string", "description": "What your user said, and never a guess of yours."},
        },
        "required": ["run", "step", "answer"],
    },
}


def answering(stored: StoredRun, text: object, step: object) -> Ask:
    """An `ask` with one answer, for the question that the run was last seen to wait at. Raises Refused."""
    if not isinstance(text, str) or type(step) is not int:
        raise WrongCall("An answer must be text, and needs its question's `step`, a whole number.")
    waiting = stored.outcome.get("question") if stored.outcome else None
    if not waiting or waiting["step"] != step:
        raise Refused(
            Code.STALE_REPLY,
            f"That answer was not taken, as the run has no open question for your user at step {step}. "
            "Resume it to see where it stands.",
        )
    return lambda question: text if question.step == step else None


def as_turn(result: Result) -> Turn:
    turn = Turn(**vars(result))
    if (question := result.question) is None:
        return turn
    if question.problem:
        return replace(
            turn, status="refused", error=as_error(Refused(Code.BAD_ANSWER, question.problem).to_json())
        )
    waits = Paused(Code.ANSWER_NEEDED, f"The hermit waits for your user's answer at step {question.step}.")
    return replace(turn, error=as_error(waits.to_json()))


def worded(result: Result) -> str:
    """The open question, with what led up to it. Empty if there is none."""
    if result.question is None or result.proof is None:
        return ""
    seen = 0
    for step in result.proof["steps"]:
        match step["import"] == "ask" and json_or_none(step["request"]):
            case {"after": int(after)}:
                seen = after
    return for_the_user(result.question.to_json(), encode(result.stdout)[seen:].decode(errors="replace"))
