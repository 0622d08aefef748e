"""Keeps one run in the store as it goes on. If that fails, the run still goes on."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import cast

from wearer.errors import Code, Refused, quoted
from wearer.native.choices import LocalChoices
from wearer.native.places import LIGHTNING_VARIABLE, WALLET_VARIABLE, home
from wearer.native.store import ID_LENGTH, Progress, Store, StoredRun, StoredTerms
from wearer.runs.journal import Journal
from wearer.runs.wearing import Terms
from wearer.shapes.events import WearEvent
from wearer.shapes.options import BudgetJson, SecretJson
from wearer.shapes.payments import PayJson
from wearer.shapes.records import BY_CALLER, PrivateNotes


class Keeping:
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


def private_notes(store: Store, run_id: str | None, earlier: Journal) -> dict[int, PrivateNotes]:
    """Those stored with the steps that this record shares with a stored run."""
    try:
        stored = store.read(run_id or earlier.start["hash"][:ID_LENGTH])
    except Refused:
        return {}
    shared = {
        step["n"] for step, own in zip(stored.proof["steps"], earlier.steps, strict=False) if step == own
    }
    return {n: notes for n, notes in stored.private.items() if n in shared}


def terms_to_keep(terms: Terms, choices: LocalChoices) -> StoredTerms:
    """Never a key or a secret."""
    return {
        **_limit_to_keep(terms, choices),
        "hosts": [str(host) for host in terms.hosts],
        "budget": cast(BudgetJson, terms.budget.to_json()),
        "approvals": choices.get("approvals") or {},
        "data": [str(path.absolute()) for path in (choices.get("grants") or {}).get("query") or []],
        "secrets": [each | {"value": ""} for each in choices.get("secrets") or [] if each.get("variable")],
        "warnings": terms.warnings,
        "by_turns": bool(terms.brain and terms.brain.name == BY_CALLER),
    }


def _limit_to_keep(terms: Terms, choices: LocalChoices) -> StoredTerms:
    if not terms.limit:
        return {}
    from wearer.native.wallet import seal

    named = (*terms.limit.most, "account")
    pay = {name: value for name, value in choices["pay"].items() if name in named and value is not None}
    return {"pay": cast(PayJson, pay), "pay_seal": seal(pay)}


def limit_again(given: object, stored: StoredRun) -> object:
    """The limit that a stored run goes on under. A figure that is given now replaces the earlier one."""
    kept = dict(stored.terms.get("pay", {}))
    if not kept or stored.proof["end"] or not isinstance(given, dict | None):
        return given
    from wearer.native.wallet import seal

    if seal(kept) == stored.terms.get("pay_seal"):
        return kept | (given or {})
    if given:
        return {"account": kept.get("account")} | given
    raise Refused(
        Code.BAD_WALLET,
        f"This run's spending limit was set for a wallet that is not in {WALLET_VARIABLE} or "
        f"{LIGHTNING_VARIABLE} now. Export that one, or give a limit again. With --pay 0, nothing is paid.",
    )


def secrets_again(stored: StoredRun) -> list[SecretJson]:
    """Those that came from environment variables, read from this process's own."""
    kept = [] if stored.proof["end"] else stored.terms.get("secrets", [])
    for secret in kept:
        if secret["variable"] not in os.environ:
            raise Refused(
                Code.SECRET_NEEDED,
                f"This run's secret for {secret['host']} is in the variable {quoted(secret['variable'])}, "
                "which is not set. Export it, and try again.",
            )
    return [{**secret, "value": os.environ[secret["variable"]]} for secret in kept]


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


def restored(choices: LocalChoices, terms: StoredTerms) -> LocalChoices:
    """A stored run's terms, under whatever the caller gives now."""
    # The run itself says which file it misses.
    data = [path for path in map(Path, terms.get("data", [])) if path.is_file()]
    return {
        **choices,
        "grants": _over({"http_get": terms.get("hosts", []), "query": data}, choices.get("grants")),
        "budget": _over(terms.get("budget", {}), choices.get("budget")),
        "approvals": _over(terms.get("approvals", {}), choices.get("approvals")),
        "warnings": terms.get("warnings", []),
    }


def _over(earlier: Mapping[str, object], given: object) -> object:
    """What is not a dict is passed on, for its reader to refuse."""
    return {**earlier, **(given or {})} if isinstance(given, dict | None) else given
