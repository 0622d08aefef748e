"""Keeps one run in the store as it goes on. If that fails, the run still goes on."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

from wearer.core.ports import Json
from wearer.core.runs.journal import Journal
from wearer.core.runs.request import Request
from wearer.core.runs.settings import read_settings
from wearer.core.runs.terms import Earlier, Terms
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.options import BudgetJson
from wearer.core.shapes.payments import PayJson
from wearer.core.shapes.records import BY_CALLER
from wearer.errors import Code, Refused
from wearer.native.data_files import attached
from wearer.native.places import LIGHTNING_VARIABLE, WALLET_VARIABLE, home
from wearer.native.store.history import ID_LENGTH, Progress, Store, StoredRun, StoredTerms


class Keeper:
    def __init__(self, store: Store, listener: Callable[[WearEvent], None], resumed: str | None) -> None:
        self.id = resumed  # None until something is stored
        self._store = store
        self._listener = listener
        self._announced: str | None = None
        self._failing = False

    def save(self, progress: Progress) -> None:
        """After a failure, the next save that works catches up."""
        # An id comes from the run's start, so a run resumed from its exported proof finds its own record.
        run_id = self.id or progress.proof["start"]["hash"][:ID_LENGTH]
        try:
            self.id = self._store.save(run_id, progress)
        except Refused as error:
            if not self._failing:
                self._failing = True
                self._listener({"type": "notice", "message": f"This run is not being kept. {error.message}"})
            return
        self._failing = False
        if self._announced != self.id:
            self._announced = self.id
            self._listener({"type": "kept", "id": self.id})


def terms_to_keep(terms: Terms) -> StoredTerms:
    """Never a key or a secret."""
    kept: StoredTerms = {
        "hosts": list(map(str, terms.hosts)),
        "approvals": dict(terms.settings.approvals),
        "budget": cast(BudgetJson, terms.budget.to_json()),
        "private": terms.settings.private,
        "warnings": list(terms.task.warnings),
        "data": [file.place for file in terms.data],
        "secrets": [each | {"value": ""} for each in terms.secrets if each.get("variable")],
        "by_turns": bool(terms.brain and terms.brain.name == BY_CALLER),
    }
    if not terms.limit:
        return kept
    from wearer.native.net.wallet import seal

    pay = {
        name: value for name, value in terms.settings.pay.items() if name in (*terms.limit.most, "account")
    }
    return {**kept, "pay": cast(PayJson, pay), "pay_seal": seal(pay)}


def with_private_notes(journal: Journal, stored: StoredRun | None, store: Store) -> Journal:
    """A model may need its reasoning back to go on. A proof lacks it, but the store may have that run."""
    with contextlib.suppress(Refused):
        same = stored or store.read(journal.start["hash"][:ID_LENGTH])
        shared = {
            own["n"] for own, kept in zip(journal.steps, same.proof["steps"], strict=False) if own == kept
        }
        journal.private = {n: notes for n, notes in same.private.items() if n in shared}
    return journal


def earlier_run(journal: Journal, stored: StoredRun | None, request: Request, store: Store) -> Earlier:
    """Only a run that is named by its id brings its settings. A stranger's proof may have any id."""
    journal = with_private_notes(journal, stored, store)
    if stored is None:
        return Earlier(journal)
    terms, goes_on = stored.terms, not journal.end and request.rewind is None
    # Between two turns no process waits that could hold the secrets, so their variables are read again.
    named = terms.get("secrets", []) if terms.get("by_turns") else []
    options = {
        "grants": {"http_get": terms.get("hosts", [])},
        "approvals": terms.get("approvals"),
        "private": terms.get("private"),
        "budget": terms.get("budget"),
        "secrets": [{key: each for key, each in secret.items() if key != "value"} for secret in named],
        "pay": _limit(terms, bool(request.settings.pay)) if goes_on else None,
    }
    # The run itself says which file it misses.
    data = attached(path for path in terms.get("data", []) if Path(path).is_file())
    return Earlier(journal, read_settings(options, data), terms.get("warnings", []))


def _limit(terms: StoredTerms, is_given_again: bool) -> Json:
    """A limit holds only for the wallet that it was set for."""
    if not (kept := dict(terms.get("pay", {}))):
        return kept
    from wearer.native.net.wallet import seal

    if seal(kept) == terms.get("pay_seal"):
        return kept
    if is_given_again:
        return {"account": kept.get("account")}
    raise Refused(
        Code.BAD_WALLET,
        f"This run's spending limit was set for a wallet that is not in {WALLET_VARIABLE} or "
        f"{LIGHTNING_VARIABLE} now. Export that one, or give a limit again. With --pay 0, nothing is paid.",
    )


@contextlib.contextmanager
def only_process(run_id: str) -> Iterator[None]:
    """Refuses while another thread or process is within this for the same run. A killed one holds nothing."""
    import filelock

    with contextlib.ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(home() / "locks" / run_id, blocking=False))
        except filelock.Timeout:
            raise Refused(
                Code.RUN_BUSY,
                "Another command is taking this run's turn, so this one did nothing. "
                f"When that is done, see the next question with: wearer run --resume {run_id} --turns",
            ) from None
        except OSError as error:
            raise Refused(
                Code.STORAGE, f"The history in {home()} cannot be used: {error.strerror}. Make it writable."
            ) from None
        yield
