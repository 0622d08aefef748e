"""A hermit's question to its wearer. It comes through stdin and is no import, but is a step like one."""

from collections.abc import Callable, Sequence

from wearer.core.cards.inputs import choice_in
from wearer.core.imports import Answer
from wearer.core.shapes.forms import HermitQuestion
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.records import BY_WEARER, Step
from wearer.core.text import as_text, encode
from wearer.errors import Code, Paused, Refused, quoted
from wearer.models.loose import json_or_none

_TRIES = 20


def asked_in(request: str) -> tuple[str, list[str]]:
    """A step's question and its choices. A proof that has not been replayed may hold any text."""
    match json_or_none(request):
        case {"text": str(text), "choices": list(choices)}:
            return text, list(map(as_text, choices))
    return request, []


class Unanswered(Paused):
    def __init__(self, question: HermitQuestion, why: str = "") -> None:
        waits = f"The hermit has a question for you: {quoted(question['text'])} {why}".rstrip()
        code = Code.BAD_ANSWER if question["problem"] else Code.ANSWER_NEEDED
        super().__init__(code, f"{question['problem'] or waits} Resume to answer it.")
        self.question = question


class Questions:
    def __init__(self, ask: Ask, holds_secret: Callable[[str], bool], buffer_bytes: int) -> None:
        self._ask = ask
        self._holds_secret = holds_secret
        self._buffer_bytes = buffer_bytes

    def answer(self, request: str, step: int) -> Answer:
        (text, choices), refused = asked_in(request), None
        question = HermitQuestion(text=text, choices=choices, step=step, problem="")
        for _ in range(_TRIES):
            given = self._ask({"kind": "question", **question})
            if "failure" in given:
                raise Unanswered(question, given["failure"] and f"It got no answer, as {given['failure']}.")
            if given["text"] == refused:  # a program that would go on giving it
                break
            try:
                return Answer(self._accepted(choices, given["text"]), BY_WEARER, "an answer")
            except Refused as problem:
                question["problem"], refused = problem.message, given["text"]
        raise Unanswered(question)

    def check_edit(self, step: Step) -> None:
        """An answer that a rewind put in is held to the same rules. Raises Refused."""
        self._accepted(asked_in(step["request"])[1], step["reply"])

    def _accepted(self, choices: Sequence[str], text: str) -> str:
        """As the hermit is to get it. Raises Refused."""
        if len(encode(text)) > self._buffer_bytes:
            raise Refused(Code.BAD_ANSWER, f"That answer is over {self._buffer_bytes:,} bytes. Shorten it.")
        if self._holds_secret(text):
            raise Refused(
                Code.BAD_ANSWER,
                "That answer holds your key or a secret, which no hermit may have. It was not sent.",
            )
        if choices and (choice := choice_in(choices, text)) is None:
            raise Refused(Code.BAD_ANSWER, "That is not one of the choices. Give one of them.")
        return str(choice) if choices else text
