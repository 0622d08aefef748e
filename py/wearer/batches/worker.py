"""One task of a batch, in a thread of the process that began it, or in another process or machine."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, cast

from wearer.batches.identity import as_read, identity
from wearer.batches.lines import denials, model_named, model_of, stored_run
from wearer.batches.pacing import PacedTransport
from wearer.cards.card import Card
from wearer.datasets import Source, with_readings
from wearer.datasets.choices import read_choices
from wearer.errors import Code, Refused, WearerError, quoted
from wearer.native import host
from wearer.native.choices import LocalChoices
from wearer.native.engine import WasmtimeEngine
from wearer.native.keeping import Keeping
from wearer.native.store import Progress, Store
from wearer.native.transport import HttpxTransport
from wearer.policy.grants import wearers_host
from wearer.ports import Json, Transport
from wearer.runs.wearing import Terms
from wearer.shapes.events import WearEvent
from wearer.shapes.hermits import DataFile
from wearer.shapes.needs import NeedJson
from wearer.shapes.options import Choices
from wearer.shapes.records import ResultJson
from wearer.shells.shell import Shell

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
    choices: LocalChoices
    files: list[DataFile]  # as they were when it began
    ask: Callable[[NeedJson], Any]


class Order(NamedTuple):
    key: str
    attempt: int
    args: list[str]
    warnings: list[str]  # from reading its document


class Report(NamedTuple):
    result: Json  # as `wear` gives it, without the proof
    finished: bool
    notices: tuple[str, ...] = ()

    @classmethod
    def of(cls, ended: ResultJson, notices: tuple[str, ...] = (), **more: object) -> "Report":
        names = "status", "exit_code", "stdout", "stderr", "error", "warnings"
        result = {name: dict(ended)[name] for name in names} | {"model": None, "run": None} | more
        return cls(result, bool(ended["proof"] and ended["proof"]["end"]), notices)


class _KeepingInTurn(Keeping):
    def save(self, progress: Progress) -> None:
        # Left to SQLite, writers that collide would sleep for up to a tenth of a second at a time.
        with _saving:
            super().save(progress)


class Workplace:
    """What a batch's runs share within one process. Making one checks the choices, and raises WearerError."""

    def __init__(
        self, card: Card, shell: Shell, choices: LocalChoices, notify: Callable[[str], None]
    ) -> None:
        self.stop = threading.Event()
        self.choices: LocalChoices = {**choices, "obtained": (card, shell)}
        given = [secret for secret in choices["secrets"] if "value" in secret]
        self._terms = Terms(card, shell, cast(Choices, {**choices, "secrets": given}))
        endpoint = self._terms.brain and self._terms.brain.endpoint
        self.model = model_named([self._terms.brain.name] if self._terms.brain else [])
        self.transport: Transport = HttpxTransport()
        if endpoint:
            self.transport = PacedTransport(self.transport, endpoint, self.stop, notify)

    def files(self, digests: Sequence[str]) -> list[DataFile]:
        """The data files, as each run will record them."""
        paths: list[Path] = self.choices["grants"]["query"]
        if "query" not in self._terms.shell.capabilities:
            return []
        sources = with_readings([Source(path.name, 0, BytesIO) for path in paths], self._terms.reading)
        return [
            {"name": source.name, "sha256": digest, "reading": read_choices(source.reading)}
            for source, digest in zip(sources, digests, strict=True)
        ]

    def identity(self, args: Sequence[str], files: list[DataFile]) -> str:
        terms = self._terms
        secret_hosts = terms.granted(
            [str(wearers_host(each.get("host"))) for each in self.choices["secrets"]]
        )
        return identity(args, files, map(str, terms.hosts), secret_hosts, bool(terms.limit))

    def prepare(self) -> None:
        """What only a process that runs tasks needs to do. Raises WearerError."""
        with _preparing:
            self.choices["secrets"] = list(map(_with_value, self.choices["secrets"]))
            self._terms.shell.compiled(WasmtimeEngine(), self._terms.budget.memory_mb)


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
        with Store() as store:
            try:
                workplace = self.workplace or self._workplace_here(store)
                if workplace is None:
                    return None
                workplace.prepare()
            except WearerError as error:
                # Whatever its status, no task can be run.
                return Report.of(host.not_begun(Refused(error.code, error.message)))
            return self._run(workplace, store)

    def _workplace_here(self, store: Store) -> Workplace | None:
        with _preparing:
            held, card = _held(self.job.sitting), self.job.card
            if not held:
                shell = Shell(self.shell) if self.shell else store.shell(card.content_hash)
                if shell and (self.shell or shell.digest == card.content_hash):
                    held.append(Workplace(card, shell, _with_own_key(self.job.choices), lambda message: None))
            return held[0] if held else None

    def _run(self, workplace: Workplace, store: Store) -> Report:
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

        # The same task has the same id each time, so it finds the steps that it has already paid for.
        name = f"{self.job.batch} {self.order.key} {self.order.attempt}"
        run_id = hashlib.sha256(name.encode()).hexdigest()[:_RUN_ID_LENGTH]
        earlier, keeping = stored_run(store, run_id), _KeepingInTurn(store, listener, run_id)
        own: LocalChoices = {"resume": earlier.proof} if earlier else {"args": self.order.args}
        own["warnings"] = self.order.warnings
        caller = host.Caller(listener, self.job.ask, workplace.stop, workplace.transport)
        ended = host.perform(workplace.choices | own, caller, store, keeping)
        if not (proof := ended["proof"]):
            return Report.of(ended, tuple(notices))
        # A full disk may have taken the run's beginning and not its end.
        kept = stored_run(store, keeping.id)
        run = kept.id if kept and kept.proof["fingerprint"] == proof["fingerprint"] else None
        model = model_of(proof) or (None if proof["end"] else workplace.model)
        warnings = ended["warnings"] + denials(proof) + ([] if run else [_NOT_KEPT])
        return Report.of(ended, tuple(notices), warnings=warnings, model=model, run=run)


def without_keys(choices: LocalChoices) -> LocalChoices:
    brain = choices.get("brain")
    return {
        **choices,
        "brain": {name: value for name, value in brain.items() if name != "key"} if brain else None,
        "secrets": [
            {name: value for name, value in secret.items() if name != "value"}
            for secret in choices["secrets"]
        ],
    }


@lru_cache(_BATCHES_REMEMBERED)
def _held(sitting: str) -> list[Workplace]:
    """A worker is not told that a batch has ended, so it keeps the last few."""
    return []


def _with_own_key(choices: LocalChoices) -> LocalChoices:
    brain = choices["brain"]
    return {**choices, "brain": brain and {**brain, "key": os.environ.get("WEARER_KEY", "")}}


def _with_value(secret: Json) -> Json:
    if "value" in secret:
        return secret
    if not (value := os.environ.get(str(secret.get("variable", "")))):
        raise Refused(
            Code.BAD_SECRET,
            f"The secret for {quoted(secret.get('host'))} needs an environment variable that is set where "
            "the task runs. Name one, and export it for each worker.",
        )
    return {**secret, "value": value}
