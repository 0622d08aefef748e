"""Answers from outside Python, kept for the work that asked for them and is now done again."""

import json
from collections import Counter
from typing import Any

from wearer.core.ports import Need
from wearer.core.shapes.needs import NeedJson

_Key = tuple[str, int]  # a need, and how often this pass has asked for it: a retry needs its own answer


class Answers:
    def __init__(self) -> None:
        self._answers: dict[_Key, object] = {}
        self._asked: Counter[str] = Counter()
        self._waiting_for: _Key | None = None
        self._newest: _Key | None = None

    @property
    def catching_up(self) -> bool:
        """Whether the work has yet to get back to where it was unwound."""
        return self._newest is not None

    def ask(self, need: NeedJson) -> Any:
        text = json.dumps(need)
        self._asked[text] += 1
        key = (text, self._asked[text])
        if key not in self._answers:
            self._waiting_for = key
            raise Need(need)
        if key == self._newest:
            self._newest = None
        return self._answers[key]

    def deliver(self, answer: object) -> None:
        """Begins the next pass."""
        if self._waiting_for:
            self._answers[self._waiting_for] = answer
        self._newest, self._waiting_for = self._waiting_for, None
        self._asked.clear()

    def clear(self) -> None:
        self._answers.clear()
        self._asked.clear()
        self._newest = self._waiting_for = None
