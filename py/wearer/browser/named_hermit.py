"""The hermit, and the earlier run, that an operation's input names."""

from dataclasses import replace
from functools import cached_property

from wearer.core.cards.card import Card
from wearer.core.cards.index import Indexes
from wearer.core.cards.resolver import Resolver, ShellSource
from wearer.core.ports import Transport
from wearer.core.runs import proof
from wearer.core.runs.journal import Journal
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.operations import HermitInput
from wearer.core.shells.shell import Shell


class NamedHermit:
    """Keeps what it has found, since each need brings the operation here again."""

    def __init__(
        self, given: HermitInput, shells: ShellSource, transport: Transport, ask: Ask, resuming: bool = False
    ) -> None:
        self._given = given
        self._ask = ask
        self._resuming = resuming
        self._resolver = Resolver(
            Indexes(transport, given["indexes"], given["base"]), shells, given.get("shell")
        )

    @property
    def indexes(self) -> Indexes:
        return self._resolver.indexes

    @cached_property
    def recorded(self) -> tuple[Card, Journal] | None:
        if "proof_size" not in self._given:
            return None
        proof.require_size(self._given["proof_size"])
        return proof.read_proof(proof.parse_proof(self._ask({"kind": "proof"})["attachment"].read()))

    @cached_property
    def hermit(self) -> tuple[Card, Shell]:
        if not self.recorded:
            return self._resolver.resolve(self._given)
        card = replace(self.recorded[0], source=self._given["base"])
        return self._resolver.resolve_run(card, self._given, self._resuming)

    def earlier_shell(self, card: Card) -> Shell:
        """For a run in the proof's evidence."""
        return self._resolver.earlier_shell(replace(card, source=self._given["base"]), self.hermit[1])
