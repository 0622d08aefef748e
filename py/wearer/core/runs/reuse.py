"""Answers a new run from an earlier one, perhaps of another shell, for as long as they ask the same."""

from collections.abc import Sequence
from typing import cast

from wearer.core.imports import Answer
from wearer.core.runs.journal import Journal
from wearer.core.shapes.hermits import StepKind
from wearer.core.shapes.records import PRIVATE_NOTES, WARNING_NOTES, Notes, Step

# Not tokens or receipts, as this run spends nothing on the step.
_CARRIED = (*WARNING_NOTES, *PRIVATE_NOTES, "status")


class Reuse:
    def __init__(self, earlier: Journal, journal: Journal) -> None:
        self._earlier = earlier
        self._journal = journal
        self._alike = 0  # steps, from the first, that are known to ask the same in both

    def answer(self, kind: StepKind, request: str) -> Answer | None:
        """None if it must be asked afresh. A failure is tried again, as it may have been mended."""
        steps, earlier = self._journal.steps, self._earlier.steps
        if len(steps) >= len(earlier):
            return None
        while self._alike < len(steps) and _asked(steps[self._alike]) == _asked(earlier[self._alike]):
            self._alike += 1
        step = earlier[len(steps)]
        if self._alike < len(steps) or _asked(step) != (kind, request) or step["notes"].get("error"):
            return None
        notes = {**step["notes"], **self._earlier.private.get(step["n"], {})}
        carried = {name: note for name, note in notes.items() if name in _CARRIED}
        # `by` stays, so that a person's edit is still known as one.
        marked = cast(Notes, {**carried, "reused_from": self._earlier.fingerprint})
        return Answer(step["reply"], step["by"], step["allowed"], marked)


def _asked(step: Step) -> tuple[StepKind, str]:
    return step["import"], step["request"]


def reused(steps: Sequence[Step]) -> list[int]:
    return [step["n"] for step in steps if step["notes"].get("reused_from")]
