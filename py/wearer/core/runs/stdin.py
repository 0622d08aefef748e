"""The stdin of a hermit whose card says that it asks: one line after each question, and else nothing."""

import codecs
import json
from collections.abc import Callable
from contextlib import suppress

from wearer.core.runs.marks import Mark, Marks, question_in
from wearer.core.text import encode


class Stdin:
    """Serves one attempt, and so hears all that it writes, even what a replay has shown before."""

    def __init__(self, answer: Callable[[str], str]) -> None:
        self._answer = answer
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._marks = Marks()
        self._question: tuple[str, list[str]] | None = None
        self._line = b""

    def hear(self, stderr: bytes) -> None:
        for piece in self._marks.feed(self._decoder.decode(stderr)):
            if isinstance(piece, Mark) and piece.kind == "ask":
                with suppress(ValueError):
                    self._question, self._line = question_in(piece), b""

    def read(self, most: int, printed: int) -> bytes:
        """`printed` is the length of stdout so far. If the answer raises a Need, nothing has changed."""
        if self._question and most:
            text, choices = self._question
            request = json.dumps({"text": text, "choices": choices, "after": printed})
            lines = self._answer(request).replace("\r\n", "\n").replace("\r", "\n")
            self._question, self._line = None, encode(lines.replace("\n", "\u2028") + "\n")
        taken, self._line = self._line[:most], self._line[most:]
        return taken
