"""Checks a proof by running its shell against the recorded replies, with no model and no network."""

from collections.abc import Sequence
from dataclasses import replace

from wearer.core.imports import Answer
from wearer.core.policy.budget import RANGES, Budget
from wearer.core.ports import Ports
from wearer.core.runs.journal import Journal
from wearer.core.runs.reuse import reused
from wearer.core.runs.run import Outcome, Run
from wearer.core.runs.shared import DamagedLink
from wearer.core.runs.warnings import run_warnings
from wearer.core.shapes.hermits import StepKind
from wearer.core.shapes.records import BY_EDIT, BY_HAND, Lacking, Step, VerdictJson
from wearer.core.shells.shell import OtherBytes, Shell
from wearer.core.text import listed
from wearer.errors import Code, Paused, WearerError

NOT_SHOWN = "It does not show that a model or a site really gave those replies."
EDITED = "Verified, but edited"


def _unchecked(lacking: Lacking, reason: str = "") -> VerdictJson:
    return {"ok": False, "headline": "Could not be checked", "reason": reason, "unchecked": lacking}


# Errors that say nothing against a proof. Without a reason here, the error's own message is the reason.
# The page has this table too, as it is the one to end a worker.
UNCHECKED: dict[Code, VerdictJson] = {
    Code.BUDGET_SECONDS: _unchecked(
        "time", "Replaying it takes more time than was allowed. Allow more (in a terminal, with `--seconds`)."
    ),
    Code.STOPPED: _unchecked("retry", "The check was stopped before it reached the end. Start it again."),
    Code.MEMORY_NEEDED: _unchecked("memory"),
    Code.NEWER_FORMAT: _unchecked("newer_wearer"),
    **dict.fromkeys((Code.SHELL_NEEDED, Code.SHELL_UNREACHABLE), _unchecked("shell")),
    **dict.fromkeys(
        (
            Code.COMPANION_UNREACHABLE,
            Code.CRASHED,
            Code.INDEX_UNREACHABLE,
            Code.LINK_UNREACHABLE,
            Code.NO_MEMORY,
            Code.RUNTIME_FAILED,
            Code.UNSUPPORTED_BROWSER,
        ),
        _unchecked("retry"),
    ),
}
REFUTED: VerdictJson = {"ok": False, "headline": "Not verified", "reason": ""}


class Replay(Run):
    def __init__(self, shell: Shell, journal: Journal, budget: Budget, ports: Ports) -> None:
        # The output is already in the proof, so its size needs no second limit.
        super().__init__(
            shell, journal, replace(budget, output_mb=RANGES["output_mb"][1]), ports, _unreachable
        )

    def advance(self) -> Outcome:
        if not self.journal.steps and not self.journal.end:
            return Outcome("paused", error=_unfinished())
        return super().advance()

    def _exchange(self, capability: StepKind, request: str) -> Step:
        step = super()._exchange(capability, request)
        # Whatever an unfinished run did next, such as spin until it was stopped, is not part of its record.
        if self.replayed == len(self.journal.steps) and not self.journal.end:
            raise _unfinished()
        return step

    def verdict(self, outcome: Outcome) -> VerdictJson:
        if outcome.error and outcome.error.code == Code.UNFINISHED:
            shown = "This run is unfinished. Its requests so far follow from this shell and these replies."
        elif outcome.error and not self.ended:
            return failed_verdict(outcome.error)
        else:
            shown = "This output follows from this shell and these replies."
        steps = self.journal.steps
        edited = _answered_by(BY_EDIT, steps)
        return {
            "ok": True,
            "headline": EDITED if edited else "Verified",
            "reason": f"{caveat(steps)} {shown} {NOT_SHOWN}".lstrip(),
            "fingerprint": self.journal.fingerprint,
            "edited": edited,
            "by_hand": _answered_by(BY_HAND, steps),
            "warnings": run_warnings(steps),
        }


def caveat(steps: Sequence[Step]) -> str:
    """Which replies the record says that a person wrote, or that were not asked for afresh."""
    sentences = {
        BY_EDIT: "A person edited the {}, replacing what the hermit was first told.",
        BY_HAND: "A person typed the {} by hand, in place of a model.",
    }
    found = [(sentence, _answered_by(who, steps)) for who, sentence in sentences.items()]
    found.append(("The {} came from an earlier run that asked the same.", reused(steps)))
    return " ".join(sentence.format(_replies_at(numbers)) for sentence, numbers in found if numbers)


def _answered_by(who: str, steps: Sequence[Step]) -> list[int]:
    return [step["n"] for step in steps if step["by"] == who]


def _replies_at(numbers: list[int]) -> str:
    return f"{'replies at steps' if numbers[1:] else 'reply at step'} {listed(numbers)}"


def failed_verdict(error: WearerError) -> VerdictJson:
    kind = UNCHECKED.get(error.code, REFUTED)
    # These share their codes with errors that do speak against a proof.
    if isinstance(error, OtherBytes | DamagedLink):
        kind = _unchecked("shell" if isinstance(error, OtherBytes) else "whole_link")
    return {**kind, "reason": kind["reason"] or error.message, "code": error.code, "step": error.step}


def _unfinished() -> Paused:
    return Paused(Code.UNFINISHED, "The record ends here, before the hermit did. Resume it to go on.")


def _unreachable(capability: StepKind, request: str) -> Answer:
    raise AssertionError("a replay ends with its record")
