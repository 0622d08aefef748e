"""Verifying a proof on this computer, and each earlier run that is bundled with it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from wearer.core.cards.card import Card
from wearer.core.policy.budget import read_budget
from wearer.core.runs.evidence import chain_verdict
from wearer.core.runs.journal import Journal
from wearer.core.runs.verification import Replay, failed_verdict
from wearer.core.shapes.options import BudgetJson
from wearer.core.shapes.records import VerdictJson
from wearer.core.shells.shell import Shell
from wearer.errors import WearerError
from wearer.native.caller import Caller, Connection
from wearer.native.resolve.hermits import earlier_shell, recorded
from wearer.native.resolve.names import Name
from wearer.native.store.history import Store
from wearer.native.store.records import Record


def verify(
    record: Record,
    name: Name,
    store: Store,
    figures: BudgetJson | None = None,
    signal: threading.Event | None = None,
) -> VerdictJson:
    """A stored run is allowed the budget that it had, under any `figures`."""

    def replayed(find_shell: Callable[[], Shell], run: Journal) -> VerdictJson:
        connection = Connection(Caller(signal=signal))
        try:
            replay = Replay(find_shell(), run, budget, connection.ports)
        except WearerError as error:
            return failed_verdict(error)
        return replay.verdict(connection.watchdog.supervise(replay))

    def cited(card: Card, run: Journal) -> VerdictJson:
        return replayed(partial(earlier_shell, replace(card, source=record.source), shell, name, store), run)

    read_budget(figures)
    had = record.stored.terms.get("budget", {}) if record.stored else {}
    budget = read_budget({**had, **(figures or {})})
    try:
        _, shell, journal = recorded(record, name, store)
    except WearerError as error:
        return failed_verdict(error)
    return chain_verdict(replayed(lambda: shell, journal), journal, cited)
