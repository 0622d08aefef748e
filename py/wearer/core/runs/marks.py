"""Marked lines on stderr, by which a hermit asks, reports progress, and hands back files and data.

Which lines are questions is part of proof format 3.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wearer.core.text import parse_json

_START = "\x1ehermit:"


class Mark(NamedTuple):
    line: str

    @property
    def kind(self) -> str:
        return self.line[len(_START) : 40].partition(" ")[0]

    def value(self) -> Any:
        """Raises ValueError."""
        return parse_json(self.line.partition(" ")[2])


class Marks:
    """Parts a stream into marks and the text around them, however it is cut into writes."""

    def __init__(self) -> None:
        self._head = ""  # what may be the beginning of a mark
        self._line: list[str] = []  # a mark that has not ended

    def feed(self, text: str) -> Iterator[str | Mark]:
        text, self._head, at = self._head + text, "", 0
        while at < len(text):
            if self._line:
                end = text.find("\n", at) + 1 or len(text)
                self._line.append(text[at:end])
                if text[end - 1] == "\n":
                    yield Mark(self.rest())
            elif (start := text.find(_START, at)) >= 0:
                yield text[at:start]
                self._line, end = [_START], start + len(_START)
            else:
                last, end = text.rfind(_START[0], at), len(text)
                self._head = text[last:] if last >= 0 and _START.startswith(text[last:]) else ""
                yield text[at : end - len(self._head)]
            at = end

    def rest(self) -> str:
        """Takes what is held back."""
        held, self._head, self._line = self._head + "".join(self._line), "", []
        return held


def question_in(mark: Mark) -> tuple[str, list[str]]:
    """Its text and choices. Raises ValueError."""
    match mark.value():
        case {"text": str(text), **rest}:
            choices = rest.get("choices") or []
            if isinstance(choices, list) and all(isinstance(each, str) for each in choices):
                return text, list(dict.fromkeys(choices))
    raise ValueError("not a question")
