"""One run on this computer. The session owns its ports, its storage, and the cleaning up."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from wearer.core.policy.consent import stated_price
from wearer.core.runs.request import Request
from wearer.core.runs.run import Outcome, Run
from wearer.core.runs.start import begin
from wearer.core.runs.terms import Terms, merge
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.records import OutcomeJson, Proof, ResultJson
from wearer.errors import Stopped
from wearer.inputs.datasets import Dataset, Source
from wearer.native.caller import Caller, Connection
from wearer.native.data_files import load_data, sources
from wearer.native.places import home
from wearer.native.resolve.hermits import obtain, recorded
from wearer.native.resolve.names import Name
from wearer.native.resolve.roster import as_mounted, mount_of_run, require_as_mounted
from wearer.native.store.history import Output, Progress, Store
from wearer.native.store.keeper import Keeper, earlier_run, terms_to_keep
from wearer.native.store.mount import from_environment
from wearer.native.store.records import Record


class Session:
    _terms: Terms
    _run: Run

    def __init__(self, caller: Caller, ledger_home: Path | None = None) -> None:
        """`ledger_home` is for a batch's worker, whose own home may be another."""
        self.store = Store()
        self._caller = caller
        self._ledger_home = ledger_home
        self._keeper: Keeper | None = None
        self._dataset: Dataset | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        # SQLite's memory is limited for the whole process, and the collector may be many runs away.
        if self._dataset:
            self._dataset.connection.close()
        self.store.close()

    def terms(self, name: Name, request: Request, resumed: Record | None = None) -> Terms:
        """Verifies the hermit, and gathers what is kept about it for `merge`. Raises WearerError."""
        name, mount = as_mounted(name, self.store)
        if resumed is None:
            (card, shell), earlier = obtain(name, self.store), None
            # An author's own script is not what was mounted, and gets none of the mount's grants.
            if not isinstance(name.card, Path):
                require_as_mounted(card, self.store)
        else:
            card, shell, journal = recorded(resumed, name, self.store, resuming=True)
            earlier = earlier_run(journal, resumed.stored, request, self.store)
            mount = mount or (mount_of_run(resumed.proof, self.store) if resumed.stored else None)
        return merge(card, shell, request, mount.settings if mount else None, earlier)

    def run(self, terms: Terms, keeper: Keeper | None) -> ResultJson:
        """Raises WearerError only if it cannot begin."""
        secrets = [from_environment(secret, bool(terms.earlier)) for secret in terms.secrets]
        self._terms = terms = replace(terms, secrets=secrets)
        self._keeper, caller = keeper, replace(self._caller, listener=self._hear)
        if price := stated_price(terms.card):
            self._caller.listener({"type": "notice", "message": price})
        if terms.limit:
            from wearer.native.net.wallet import Wallet

            caller = replace(caller, ask=Wallet(terms.limit, self._ledger_home or home(), caller.ask))
        connection = Connection(caller)
        self._run = run = begin(terms, sources(terms.data), self._load, connection.ports)
        outcome = Outcome("stopped", error=Stopped()).to_json()
        try:
            outcome = connection.watchdog.supervise(run).to_json()
        finally:
            if not connection.watchdog.guest_ended:
                self._dataset = None  # it may yet be queried
            # Read once, as a guest that waits on the network may yet get its reply.
            proof, stdout, handed = (
                run.journal.proof(),
                run.output.text("stdout"),
                run.output.handover.to_json(),
            )
            self._save(proof, outcome, (stdout, run.output.text("stderr")))
        return {**outcome, **handed, "stdout": stdout, "warnings": run.warnings, "proof": proof}

    def _load(self, files: Sequence[Source]) -> Dataset:
        self._dataset = load_data(files)
        return self._dataset

    def _hear(self, event: WearEvent) -> None:
        # The guest waits for this, so it gets no reply that is not committed.
        if event["type"] in ("starting", "running", "step"):
            self._save(self._run.journal.proof())
        self._caller.listener(event)

    def _save(self, proof: Proof, outcome: OutcomeJson | None = None, output: Output = ("", "")) -> None:
        # An end is stored only once this process has reached it.
        if self._keeper and (not proof["end"] or (self._run.ended and outcome)):
            terms, private = self._terms, self._run.journal.private
            self._keeper.save(Progress(proof, terms.shell, terms_to_keep(terms), outcome, output, private))
