"""Verifying a proof on this computer, and each earlier run that is bundled with it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from wearer.cards.card import Card
from wearer.errors import WearerError
from wearer.native.caller import Caller, Connection
from wearer.native.naming import Name
from wearer.native.obtaining import earlier_shell, recorded
from wearer.native.records import Record
from wearer.native.store import Store
from wearer.policy.budget import read_budget
from wearer.runs.evidence import chain_verdict
from wearer.runs.journal import Journal
from wearer.runs.verification import Replay, failed_verdict
from wearer.shapes.options import BudgetJson
from wearer.shapes.records import VerdictJson
from wearer.shells.shell import Shell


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
            replay = Replay(find_shell().only_copy(), run, budget, connection.ports)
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
    shell = shell.only_copy()
    return chain_verdict(replayed(lambda: shell, journal), journal, cited)
