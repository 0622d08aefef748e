"""Runs the cases on each model. A run's id follows from all that can change its answer, so the history
is the only memory of what has been paid for."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tqdm import tqdm

from wearer.batches.dispatch import Dispatch
from wearer.batches.evaluation.cases import Case, Check
from wearer.batches.evaluation.memory import Change, digest, open_memory
from wearer.batches.evaluation.trials import Trial, judge, ran_out_of_memory
from wearer.batches.identity import identity
from wearer.batches.lines import stored_run
from wearer.batches.plan import Plan
from wearer.batches.tasks import Notify
from wearer.batches.worker import Job, Workplace, run_id, without_keys
from wearer.core.ports import Json
from wearer.core.runs import request
from wearer.core.runs.terms import Terms
from wearer.core.shapes.needs import NeedJson
from wearer.errors import Code, Problem
from wearer.native.places import home
from wearer.native.store.history import Store, StoredRun


class Entrant(NamedTuple):
    """A model, with the terms on which it wears the hermit."""

    name: str
    identity: object  # what tells it from another of that name
    terms: Terms
    ask: Callable[[NeedJson], Any]


@dataclass
class _Troubles:
    """Takes the place of a results file. Only why a case did not finish is not in the history."""

    by_row: dict[int, str] = field(default_factory=dict)

    def add(self, row: int, result: Json, attempt: int, finished: bool) -> None:
        self.by_row[row] = result["error"]["message"] if result["error"] else " ".join(result["warnings"])

    def put_in_order(self) -> None:
        pass


@dataclass(frozen=True)
class Runner:
    plan: Plan
    cases: Sequence[Case]
    shared: request.Task
    check: Check | None
    concurrency: int
    notify: Notify
    progress: bool

    def evaluate(self, entrants: Sequence[Entrant], fresh: bool) -> list[tuple[Trial, Change | None]]:
        """Raises WearerError if it cannot begin."""
        terms = entrants[0].terms
        card = terms.card
        # A card's version and descriptions change no answer.
        hermit = card.id, card.content_hash, card.interface, card.buffer_bytes, card.asks, card.inputs
        setting = digest(hermit, identity(terms, self.plan.files))
        batches = [digest(setting, each.name, each.identity) for each in entrants]
        evaluation = digest(batches, [task.key for task in self.plan.rows])
        trials: list[Trial] = []
        with open_memory(card.id) as memory:
            if fresh:
                memory.begin_afresh(evaluation, batches)
            rounds = list(map(memory.round_of, batches))
            account = f"eval {setting} {max(rounds)}"  # one spending limit for all the models
            stopped = None
            for entrant, batch, number in zip(entrants, batches, rounds, strict=True):
                trials.append(trial := self._trial(entrant, f"{batch} {number}", account, stopped))
                if trial.halted and trial.halted["code"] == Code.STOPPED:
                    stopped = trial.halted
            changes = list(map(memory.change, trials))
            if not stopped:
                memory.close(evaluation, card.content_hash, trials)
        return list(zip(trials, changes, strict=True))

    def _trial(self, entrant: Entrant, batch: str, account: str, halted: Problem | None) -> Trial:
        found, troubles = self._stored(batch, entrant.terms), _Troubles()
        to_do = [(row, attempt) for row, (attempt, run) in enumerate(found) if not (run and run.proof["end"])]
        if to_do and not halted:
            # Those never tried come first, so that bad ones cannot hold them up.
            to_do.sort(key=lambda each: found[each[0]][1] is not None)
            halted = self._run(entrant, batch, account, to_do, troubles)
            found = self._stored(batch, entrant.terms)
        untried = halted["message"] if halted else ""
        judged = [
            judge(case, run, entrant.name, self.check, troubles.by_row.get(row, untried))
            for row, (case, (_, run)) in enumerate(zip(self.cases, found, strict=True))
        ]
        return Trial(entrant.name, judged, len(judged) - len(to_do), halted)

    def _stored(self, batch: str, terms: Terms) -> list[tuple[int, StoredRun | None]]:
        """Each case's attempt and run. One that ran out of memory gets another attempt once it has more."""
        found = []
        with Store() as store:
            for task in self.plan.rows:
                attempt = 1
                while (
                    (run := stored_run(store, run_id(batch, task.key, attempt)))
                    and ran_out_of_memory(run)
                    and run.proof["start"]["memory_mb"] < terms.budget.memory_mb
                ):
                    attempt += 1
                found.append((attempt, run))
        return found

    def _run(
        self, entrant: Entrant, batch: str, account: str, to_do: list[tuple[int, int]], troubles: _Troubles
    ) -> Problem | None:
        terms, rows = entrant.terms, self.plan.rows
        workplace = Workplace(terms, self.notify)
        workplace.prepare()
        workplace.share_limit(account)
        asked = without_keys(workplace.request)
        job = Job(batch, os.urandom(8).hex(), terms.card, asked, self.plan.files, entrant.ask, home())
        executor, done = ThreadPoolExecutor(self.concurrency), len(rows) - len(to_do)
        bar = tqdm(desc=entrant.name, total=len(rows), initial=done, leave=False, disable=not self.progress)

        def on_line(status: str) -> None:
            bar.update()

        dispatch = Dispatch(
            job,
            workplace,
            terms.shell.data,
            self.shared,
            rows,
            troubles,
            None,
            executor,
            self.notify,
            on_line,
        )
        try:
            return dispatch.run(iter(to_do), self.concurrency, threading.Event())
        finally:
            bar.close()
            executor.shutdown(wait=False)  # a brain that is a function cannot be interrupted
