"""Wearing a hermit in CPython, with the same choices and the same result as `wear()` in a page."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast
from weakref import WeakValueDictionary

from wearer.cards.card import Card
from wearer.datasets import Dataset, Source, with_readings
from wearer.datasets.load import load
from wearer.errors import Code, Paused, Refused, Stopped, WearerError, WrongCall, quoted
from wearer.native.choices import LocalChoices
from wearer.native.engine import WasmtimeEngine
from wearer.native.keeping import Keeping, private_notes, terms_to_keep
from wearer.native.obtaining import earlier_shell, obtain, recorded
from wearer.native.places import home
from wearer.native.roster import require_as_mounted
from wearer.native.store import Output, Progress, Store
from wearer.native.transport import HttpxTransport
from wearer.native.watchdog import Watchdog
from wearer.policy.budget import read_budget
from wearer.policy.consent import stated_price
from wearer.ports import Json, Ports, Request, Response, Transport
from wearer.runs import wearing
from wearer.runs.evidence import chain_verdict
from wearer.runs.journal import Journal
from wearer.runs.run import Outcome
from wearer.runs.verification import Replay, failed_verdict
from wearer.shapes.events import Stream, WearEvent
from wearer.shapes.hermits import Preview
from wearer.shapes.needs import NeedJson
from wearer.shapes.options import Choices
from wearer.shapes.records import OutcomeJson, Proof, ResultJson, VerdictJson
from wearer.shells.shell import Shell

Listener = Callable[[WearEvent], None]
_shells = WeakValueDictionary[str, Shell]()


def _only_copy(shell: Shell) -> Shell:
    """An ended run holds its compiled shell until the collector comes, which may be many runs later."""
    return _shells.setdefault(shell.digest, shell)


def _sources(choices: LocalChoices) -> list[Source]:
    paths: list[Path] = (choices.get("grants") or {}).get("query") or []
    try:
        return [Source(path.name, path.stat().st_size, partial(_open, path)) for path in paths]
    except OSError as error:
        raise Refused(
            Code.BAD_DATASET, f"{quoted(error.filename)} cannot be read: {error.strerror}."
        ) from None


def _load(sources: Sequence[Source]) -> Dataset:
    return load(sources, lambda loaded, total: None)


def preview(choices: LocalChoices) -> Preview:
    dataset = _load(with_readings(_sources(choices), choices.get("reading")))
    with closing(dataset.connection):
        return dataset.preview()


def _open(path: Path) -> BinaryIO:
    return path.open("rb")


def _nobody_to_ask(need: NeedJson) -> Any:
    raise Paused(Code.NEEDS_PERSON, "This step needs a person's answer. Resume the run in the page.")


def unheard(event: WearEvent) -> None:
    pass


@dataclass(frozen=True)
class Caller:
    """Its functions are called on the thread that began the run, and never after the run has returned."""

    listener: Listener = unheard
    ask: Callable[[NeedJson], Any] = _nobody_to_ask
    signal: threading.Event | None = None
    transport: Transport | None = None  # unlike the rest, this is called on the guest's thread


@dataclass(frozen=True)
class _UntilStopped:
    """A stopped run follows no redirect, and tries no other form of its request."""

    engine: WasmtimeEngine
    transport: Transport

    def send(self, request: Request) -> Response:
        self.engine.check()
        return self.transport.send(request)


def _ports(caller: Caller) -> tuple[Ports, Watchdog]:
    engine = WasmtimeEngine()
    watchdog = Watchdog(engine, caller.signal)
    emit = partial(watchdog.report, caller.listener)

    def write(stream: Stream, text: str) -> None:
        emit({"type": "output", "stream": stream, "text": text})

    def ask(need: NeedJson) -> Any:
        return watchdog.ask(partial(caller.ask, need))

    transport = _UntilStopped(engine, caller.transport or HttpxTransport())
    return Ports(engine, transport, emit, write, engine.sleep, ask), watchdog


def not_begun(error: WearerError, resume: object = None) -> ResultJson:
    given = None if error.status == "refused" or isinstance(resume, Path) else cast(Proof | None, resume)
    return {
        **Outcome(error.status, error=error).to_json(),
        "stdout": "",
        "stderr": "",
        "warnings": [],
        "proof": given,
    }


def perform(
    choices: LocalChoices, caller: Caller, store: Store | None = None, keeping: Keeping | None = None
) -> ResultJson:
    """One run. `store` has the mounts and earlier runs' shells, and `keeping` stores this one."""

    def save(now: Proof, outcome: OutcomeJson | None = None, output: Output = ("", "")) -> None:
        # An end is stored only once this process has reached it.
        if keeping and (not now["end"] or (run.ended and outcome)):
            keeping.save(
                Progress(now, shell, terms_to_keep(terms, choices), outcome, output, run.journal.private)
            )

    def listener(event: WearEvent) -> None:
        # The guest waits for this, so it gets no reply that is not committed.
        if event["type"] in ("running", "step"):
            save(run.journal.proof())
        caller.listener(event)

    def load_data(sources: Sequence[Source]) -> Dataset:
        loaded.append(_load(sources))
        return loaded[-1]

    def ask(need: NeedJson) -> Any:
        return answering(need)

    loaded: list[Dataset] = []
    answering = caller.ask
    ports, watchdog = _ports(replace(caller, listener=listener, ask=ask))
    resume = choices.get("resume")
    try:
        if resume is None:
            (card, shell), earlier = obtain(choices, store), None
            if store:
                require_as_mounted(card, store)
        else:
            card, shell, earlier = recorded(resume, choices, store, resuming=True)
            earlier.private = private_notes(store, keeping.id if keeping else None, earlier) if store else {}
        shell = _only_copy(shell)
        terms = wearing.Terms(card, shell, cast(Choices, choices), earlier)
        if price := stated_price(card):
            caller.listener({"type": "notice", "message": price})
        if terms.limit:
            from wearer.native.wallet import Wallet

            answering = Wallet(terms.limit, choices.get("ledger_home") or home(), caller.ask)
        run = wearing.begin(terms, _sources(choices), load_data, ports)
    except WrongCall:
        raise
    except WearerError as error:
        return not_begun(error, resume)
    outcome = Outcome("stopped", error=Stopped()).to_json()
    try:
        outcome = watchdog.supervise(run).to_json()
    finally:
        # Read once, as a guest that waits on the network may yet get its reply.
        final, stdout, stderr = run.journal.proof(), run.output.text("stdout"), run.output.text("stderr")
        save(final, outcome, (stdout, stderr))
        # SQLite's memory is limited for the whole process, and the collector may be many runs away.
        for dataset in loaded if watchdog.guest_ended else ():
            dataset.connection.close()
    return {**outcome, "stdout": stdout, "stderr": stderr, "warnings": run.warnings, "proof": final}


def wear(
    choices: LocalChoices, listener: Listener = unheard, reply: Callable[[Any], Any] | None = None
) -> Json:
    """Stores nothing. `reply` answers for a brain of the kind "asked"."""

    def ask(need: NeedJson) -> Any:
        return reply(need) if reply and need["kind"] == "reply" else _nobody_to_ask(need)

    return dict(perform(choices, Caller(listener, ask)))


def verify(
    given: Path | Json,
    choices: LocalChoices,
    store: Store | None = None,
    signal: threading.Event | None = None,
) -> VerdictJson:
    def replayed(find_shell: Callable[[], Shell], run: Journal) -> VerdictJson:
        ports, watchdog = _ports(Caller(signal=signal))
        try:
            replay = Replay(_only_copy(find_shell()), run, budget, ports)
        except WearerError as error:
            return failed_verdict(error)
        return replay.verdict(watchdog.supervise(replay))

    def cited(card: Card, run: Journal) -> VerdictJson:
        source = given.resolve().as_uri() if isinstance(given, Path) else ""
        return replayed(partial(earlier_shell, replace(card, source=source), shell, choices, store), run)

    budget = read_budget(choices.get("budget"))
    try:
        _, shell, journal = recorded(given, choices, store)
    except WearerError as error:
        return failed_verdict(error)
    shell = _only_copy(shell)
    return chain_verdict(replayed(lambda: shell, journal), journal, cited)
