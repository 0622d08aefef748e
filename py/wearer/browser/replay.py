"""Verifying a proof in a worker, and then each earlier run that is bundled with it."""

from collections.abc import Callable
from dataclasses import replace

from wearer.core.cards.card import Card
from wearer.core.policy.budget import Budget
from wearer.core.ports import Ports
from wearer.core.runs.evidence import chain_verdict
from wearer.core.runs.journal import Journal
from wearer.core.runs.run import Outcome
from wearer.core.runs.verification import Replay, failed_verdict
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.records import VerdictJson
from wearer.core.shells.shell import Shell
from wearer.errors import Refused


class ChainReplay(Replay):
    """Keeps what it has done, since each need brings the operation here again."""

    def __init__(
        self, shell: Shell, journal: Journal, budget: Budget, ports: Ports, shell_of: Callable[[Card], Shell]
    ) -> None:
        super().__init__(shell, journal, budget, ports)
        self._shell_of = shell_of
        self._outcome: Outcome | None = None
        self._earlier: Replay | None = None
        self._verdicts: dict[str, VerdictJson] = {}

    def advance(self) -> Outcome:
        self._outcome = self._outcome or super().advance()
        return self._outcome

    def verdict(self, outcome: Outcome) -> VerdictJson:
        return chain_verdict(super().verdict(outcome), self.journal, self._replayed)

    def _replayed(self, card: Card, journal: Journal) -> VerdictJson:
        if journal.fingerprint not in self._verdicts:
            unseen = replace(self._ports, emit=self._keep_time, write=lambda stream, text: None)
            try:
                self._earlier = self._earlier or Replay(self._shell_of(card), journal, self.budget, unseen)
            except Refused as error:
                return failed_verdict(error)
            self._verdicts[journal.fingerprint] = self._earlier.verdict(self._earlier.advance())
            self._earlier = None
        return self._verdicts[journal.fingerprint]

    def _keep_time(self, event: WearEvent) -> None:
        """The page builds its proof from the other events, so an earlier run's must not reach it."""
        if event["type"] in ("starting", "running"):
            self._ports.emit(event)
