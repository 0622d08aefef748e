"""One model's cases, each judged from its stored run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wearer.batches.evaluation.cases import Case, Check
from wearer.batches.lines import denials
from wearer.core.evaluations import Outcome, holds, not_by
from wearer.core.shapes.records import End, Step
from wearer.errors import Code, Problem
from wearer.native.store.history import StoredRun


class Judged(NamedTuple):
    case: Case
    outcome: Outcome
    reason: str = ""  # where the output alone does not say why it did not pass
    run: StoredRun | None = None
    checked: bool = False

    @property
    def output(self) -> str | None:
        return self.run.output[0] if self.run and self.run.proof["end"] else None

    @property
    def warnings(self) -> list[str]:
        return self.run.warnings + denials(self.run.proof) if self.run else []


@dataclass(frozen=True)
class Trial:
    model: str
    cases: Sequence[Judged]
    reused: int  # the runs that had finished before
    halted: Problem | None  # why the rest were not tried

    def having(self, outcome: Outcome) -> list[Judged]:
        return [each for each in self.cases if each.outcome == outcome]

    @property
    def calls(self) -> list[Step]:
        """With any reply that is held as cut, which was paid for too."""
        runs = [each.run for each in self.cases if each.run]
        steps = [step for run in runs for step in run.proof["steps"]]
        steps += [run.outcome["held"] for run in runs if run.outcome and "held" in run.outcome]
        return [step for step in steps if step["import"] == "infer"]

    @property
    def seconds(self) -> float:
        """Spent waiting for the model, whenever that was."""
        return sum(step["ms"] for step in self.calls) / 1000

    @property
    def tokens(self) -> tuple[int | None, int | None]:
        """In and out. None if the model does not count them."""
        notes = [step["notes"] for step in self.calls]
        read = [each["tokens_in"] for each in notes if "tokens_in" in each]
        written = [each["tokens_out"] for each in notes if "tokens_out" in each]
        return sum(read) if read else None, sum(written) if written else None


def ran_out_of_memory(run: StoredRun) -> bool:
    """The one limit whose breach ends a run for good."""
    error = run.outcome and run.outcome["error"]
    return bool(run.proof["end"] and error and error["code"] == Code.BUDGET_MEMORY)


def judge(case: Case, run: StoredRun | None, model: str, check: Check | None, trouble: str) -> Judged:
    """`trouble` is why it may not have finished. A limit is the wearer's, so it makes no wrong answer."""
    if not (run and (end := run.proof["end"])):
        return Judged(case, "not_run", trouble, run)
    if fault := not_by(model, run.proof):
        return Judged(case, "not_run", f"It {fault}. Run it again with --fresh.", run)
    judged = _judge_end(case, run, end, check)
    if judged.outcome == "failed" and (denied := denials(run.proof)):
        return Judged(case, "not_run", f"{denied[0]} If it needs that, allow it and add --fresh.", run)
    return judged


def _judge_end(case: Case, run: StoredRun, end: End, check: Check | None) -> Judged:
    if error := run.outcome and run.outcome["error"]:
        return Judged(case, "not_run" if ran_out_of_memory(run) else "failed", error["message"], run)
    if check:
        outcome, reason = check(case, end)
        return Judged(case, outcome, reason, run, checked=outcome != "not_run")
    return Judged(case, "passed" if holds(end["stdout"], case.expected) else "failed", run=run)
