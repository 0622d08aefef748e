"""What is remembered of a hermit's evaluations, beside their runs in the history."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from wearer.batches.evaluation.trials import Judged, Trial
from wearer.errors import Code, Refused, quoted
from wearer.native.places import home
from wearer.native.store.proof_files import replace_file


class Last(NamedTuple):
    """A model's last evaluation."""

    shell: str
    passed: int
    outcomes: dict[str, str]  # by the task's key, which does not depend on the shell


class Change(NamedTuple):
    last: Last
    fixed: list[Judged]
    broken: list[Judged]
    added: int
    removed: int


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


@contextmanager
def open_memory(card_id: str) -> Iterator["Memory"]:
    """Locked, as two evaluations at once would pay for the same cases. Raises Refused."""
    path = home() / "evaluations" / f"{digest(card_id)}.json"
    home().mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=0))
        except Timeout:
            raise Refused(
                Code.BATCH_RUNNING, f"{quoted(card_id)} is being evaluated already. Let that end, or stop it."
            ) from None
        yield Memory(path)


class Memory:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            kept = (
                json.loads(path.read_bytes()) if path.exists() else {"rounds": {}, "open": None, "last": {}}
            )
            self._rounds: dict[str, int] = dict(kept["rounds"])  # how often each batch was begun afresh
            self._open: str | None = kept["open"]  # the evaluation that was begun afresh, and broken off
            self._last = {model: Last(**last) for model, last in kept["last"].items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Refused(
                Code.STORAGE, f"{quoted(path, 300)} is damaged. Delete it, which loses no run."
            ) from None

    def round_of(self, batch: str) -> int:
        return self._rounds.get(batch, 0)

    def begin_afresh(self, evaluation: str, batches: Sequence[str]) -> None:
        """One that was broken off goes on, so that the same command does not pay twice."""
        if self._open != evaluation:
            self._rounds |= {batch: self.round_of(batch) + 1 for batch in batches}
            self._open = evaluation
            self._save()

    def change(self, trial: Trial) -> Change | None:
        if (last := self._last.get(trial.model)) is None:
            return None
        was = last.outcomes.get
        fixed = [each for each in trial.having("passed") if was(each.case.task.key) == "failed"]
        broken = [each for each in trial.having("failed") if was(each.case.task.key) == "passed"]
        keys = {each.case.task.key for each in trial.cases}
        return Change(last, fixed, broken, len(keys - last.outcomes.keys()), len(last.outcomes.keys() - keys))

    def close(self, evaluation: str, shell: str, trials: Sequence[Trial]) -> None:
        """What was broken off is not yet the last evaluation. A case that did not run keeps its outcome."""
        if self._open == evaluation and not any(trial.halted for trial in trials):
            self._open = None
        for trial in trials:
            if trial.halted or len(trial.having("not_run")) == len(trial.cases):
                continue
            before = self._last[trial.model].outcomes if trial.model in self._last else {}
            now: dict[str, str] = {each.case.task.key: each.outcome for each in trial.cases}
            now |= {key: before[key] for key in now.keys() & before.keys() if now[key] == "not_run"}
            self._last[trial.model] = Last(shell, len(trial.having("passed")), now)
        self._save()

    def _save(self) -> None:
        last = {model: each._asdict() for model, each in self._last.items()}
        replace_file(self._path, json.dumps({"rounds": self._rounds, "open": self._open, "last": last}))
