"""One task of a batch, in a thread of the process that began it, or in another process or machine."""

import base64
import hashlib
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from wearer.batches.identity import as_read
from wearer.batches.lines import denials, stored_run
from wearer.batches.pace import PacedTransport
from wearer.core.cards.card import Card
from wearer.core.ports import Json, Transport
from wearer.core.runs.answerers import model_named, model_of
from wearer.core.runs.proof import read_proof
from wearer.core.runs.request import Request, Task
from wearer.core.runs.run import not_begun
from wearer.core.runs.terms import Earlier, Terms, merge
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.needs import NeedJson
from wearer.core.shapes.records import ResultJson
from wearer.core.shells.shell import Shell
from wearer.errors import Code, Refused, WearerError, WrongCall
from wearer.models.choice import BrainChoice
from wearer.models.endpoint import read_key
from wearer.native.caller import Caller
from wearer.native.engine.runner import WasmtimeEngine
from wearer.native.net.transport import HttpxTransport
from wearer.native.session import Session
from wearer.native.store.history import Progress, Store, StoredRun
from wearer.native.store.keeper import Keeper
from wearer.native.store.mount import with_value

_RUN_ID_LENGTH = 16  # longer than other runs', as a million of them must not collide
_BATCHES_REMEMBERED = 4
_NOT_KEPT = "This run could not be stored in the history, so it has no proof."
_preparing = threading.Lock()
_saving = threading.Lock()


@dataclass(frozen=True)
class Job:
    """What all of a batch's tasks share. It is sent to other processes, so it holds no key or secret."""

    batch: str  # the same each time that the batch is run
    sitting: str  # new each time
    card: Card
    request: Request
    files: list[DataFile]  # as they were when it began
    ask: Callable[[NeedJson], Any]
    home: Path  # whose ledger keeps the spending limit


class Order(NamedTuple):
    key: str
    attempt: int
    task: Task


class Report(NamedTuple):
    result: Json  # as `wear` gives it, without the proof
    finished: bool
    notices: tuple[str, ...]
    files: dict[str, bytes]

    @classmethod
    def of(cls, ended: ResultJson, notices: tuple[str, ...] = (), **more: object) -> "Report":
        names = "status", "exit_code", "stdout", "stderr", "error", "warnings", "data"
        result = {name: dict(ended)[name] for name in names} | {"question": ended.get("question")}
        finished = bool(ended["proof"] and ended["proof"]["end"])
        # A hermit that goes on may yet replace a file.
        files = {file["name"]: base64.b64decode(file["base64"]) for file in ended["files"] if finished}
        return cls(result | {"model": None, "run": None} | more, finished, notices, files)


class _KeeperInTurn(Keeper):
    def save(self, progress: Progress) -> None:
        # Left to SQLite, writers that collide would sleep for up to a tenth of a second at a time.
        with _saving:
            super().save(progress)


class Workplace:
    """What a batch's runs share within one process."""

    def __init__(self, terms: Terms, notify: Callable[[str], None]) -> None:
        self.stop = threading.Event()
        self.request = Request(brain=terms.brain, settings=terms.settings, is_draft=True)
        self.model = model_named([terms.brain.name] if terms.brain else [])
        self.transport: Transport = HttpxTransport()
        if endpoint := terms.brain and terms.brain.endpoint:
            self.transport = PacedTransport(self.transport, endpoint, self.stop, notify)
        self._terms = terms

    def share_limit(self, account: str) -> None:
        """Unless the wearer has named an account."""
        self._change(pay={"account": account, **self.request.settings.pay})

    def prepare(self) -> None:
        """What only a process that runs tasks needs to do. Raises WearerError."""
        with _preparing:
            self._change(secrets=list(map(with_value, self.request.settings.secrets)))
            self._terms.shell.compiled(WasmtimeEngine(), self._terms.budget.memory_mb)

    def terms(self, order: Order, stored: StoredRun | None) -> Terms:
        """The batch's settings hold for a task that it began earlier, too."""
        earlier = None
        if stored:
            earlier = Earlier(read_proof(stored.proof)[1])
            earlier.journal.private = stored.private
        task = Task(warnings=order.task.warnings) if stored else order.task
        request = replace(self.request, task=task, is_draft=False)
        return merge(self._terms.card, self._terms.shell, request, earlier=earlier)

    def _change(self, **settings: Any) -> None:
        self.request = replace(self.request, settings=replace(self.request.settings, **settings))


@dataclass(frozen=True)
class Call:
    """What an executor is given. The shell is large, so it travels only to a worker that asks for it."""

    job: Job
    order: Order
    shell: bytes | None = field(default=None, repr=False)
    workplace: Workplace | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        # The workplace, with its keys, stays in this process.
        return Call, (self.job, self.order, self.shell)

    def wear(self) -> Report | None:
        """None asks for the shell."""
        try:
            workplace = self.workplace or self._workplace_here()
            if workplace is None:
                return None
            workplace.prepare()
        except WearerError as error:
            # Whatever its status, no task can be run.
            return Report.of(not_begun(Refused(error.code, error.message)))
        return self._run(workplace)

    def _workplace_here(self) -> Workplace | None:
        with _preparing, Store() as store:
            held, card = _held(self.job.sitting), self.job.card
            if not held:
                shell = Shell(self.shell) if self.shell else store.shell(card.content_hash)
                if shell and (self.shell or shell.digest == card.content_hash):
                    held.append(
                        Workplace(
                            merge(card, shell, _with_key(self.job.request, os.environ.get("WEARER_KEY", ""))),
                            lambda message: None,
                        )
                    )
            return held[0] if held else None

    def _run(self, workplace: Workplace) -> Report:
        notices: dict[str, None] = {}

        def listener(event: WearEvent) -> None:
            if event["type"] == "notice":
                notices[event["message"]] = None
            elif event["type"] == "start" and as_read(event["start"]["datasets"]) != as_read(self.job.files):
                # The data has been loaded, and nothing is stored or paid for yet.
                raise Refused(
                    Code.BAD_DATASET,
                    "A data file is not as it was when the batch began. Put the earlier one back to go on, "
                    "or name another file for the results.",
                )

        name = run_id(self.job.batch, self.order.key, self.order.attempt)
        caller = Caller(listener, self.job.ask, workplace.stop, workplace.transport)
        with Session(caller, self.job.home) as session:
            earlier, keeper = (
                stored_run(session.store, name),
                _KeeperInTurn(session.store, listener, name),
            )
            try:
                ended = session.run(workplace.terms(self.order, earlier), keeper)
            except WrongCall:
                raise
            except WearerError as error:
                ended = not_begun(error, earlier.proof if earlier else None)
            if not (proof := ended["proof"]):
                return Report.of(ended, tuple(notices))
            # A full disk may have taken the run's beginning and not its end.
            kept = stored_run(session.store, keeper.id)
        run = kept.id if kept and kept.proof["fingerprint"] == proof["fingerprint"] else None
        model = model_of(proof) or (None if proof["end"] else workplace.model)
        warnings = ended["warnings"] + denials(proof) + ([] if run else [_NOT_KEPT])
        return Report.of(ended, tuple(notices), warnings=warnings, model=model, run=run)


def run_id(batch: str, key: str, attempt: int) -> str:
    """The same task has the same id each time, so it finds the steps that it has already paid for."""
    return hashlib.sha256(f"{batch} {key} {attempt}".encode()).hexdigest()[:_RUN_ID_LENGTH]


def without_keys(request: Request) -> Request:
    """Each worker reads its own environment."""
    named = [
        {key: each for key, each in secret.items() if key != "value"} for secret in request.settings.secrets
    ]
    return replace(_with_key(request, ""), settings=replace(request.settings, secrets=cast(Any, named)))


def _with_key(request: Request, key: str) -> Request:
    if not (isinstance(brain := request.brain, BrainChoice) and brain.endpoint):
        return request
    return replace(request, brain=brain._replace(endpoint=replace(brain.endpoint, key=read_key(key))))


@lru_cache(_BATCHES_REMEMBERED)
def _held(sitting: str) -> list[Workplace]:
    """A worker is not told that a batch has ended, so it keeps the last few."""
    return []
