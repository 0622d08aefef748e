"""From an id, a card, a file or a run's record to a card and its verified shell, on either host."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol
from urllib.parse import urljoin

from wearer.core.cards.card import Card, read_card
from wearer.core.cards.index import Indexes
from wearer.core.cards.versions import pinned_version, require_pin
from wearer.core.shapes.options import Reference
from wearer.core.shells.shell import Shell
from wearer.errors import Code, Refused, WrongCall, quoted


class ShellSource(Protocol):
    """Where a host gets bytes. None of them is trusted."""

    def supplied(self, card: Card | None) -> Shell:
        """The file that the caller gave."""

    def kept(self, card: Card) -> Shell | None:
        """The copy that a stored run keeps."""

    def published(self, card: Card) -> Shell:
        """The one at the card's address, or raises Refused."""


@dataclass(frozen=True)
class Resolver:
    indexes: Indexes
    shells: ShellSource
    supplied_name: str | None = None  # set where the caller gave a file, which then stands in for all others

    def resolve(self, reference: Reference) -> tuple[Card, Shell]:
        card = self.named(reference)
        if card is None:
            if self.supplied_name is None:
                raise WrongCall("`card` must be an id, a card's URL or a card object. Or supply a `shell`.")
            shell = self.shells.supplied(None)
            return _verified(_pinned(shell.own_card(self.supplied_name), reference), shell)
        if pin := reference.get("hash"):
            card = pinned_version(card, pin)
        return self._anywhere(card) if reference.get("anywhere") else _verified(card, self._shell(card))

    def resolve_run(self, recorded: Card, reference: Reference, resuming: bool = False) -> tuple[Card, Shell]:
        """The run's own card holds. One named beside it must agree, and can say where the shell is now."""
        _pinned(recorded, reference)
        named = self.named(reference)
        if named is None:
            return self._anywhere(recorded)
        if named.content_hash == recorded.content_hash:
            return self._anywhere(replace(recorded, url=named.url, source=named.source))
        # A hermit that has been published anew strands neither a pin nor the runs that were stored here.
        is_stored = resuming and isinstance(reference.get("card"), str)
        if (is_stored or reference.get("hash")) and named.id == recorded.id:
            if url := named.address_of(recorded.content_hash):
                return self._anywhere(replace(recorded, url=url, source=named.source))
            if kept := self._kept(recorded):
                return _verified(recorded, kept)
        raise other_shell(recorded, named)

    def earlier_shell(self, recorded: Card, later: Shell) -> Shell:
        """For a run that a proof cites. What the caller supplied or pinned is for the proof's own run."""
        if recorded.content_hash == later.digest:
            return _verified(recorded, later)[1]
        return replace(self, supplied_name=None)._anywhere(recorded)[1]

    def named(self, reference: Reference) -> Card | None:
        card, source = reference.get("card"), reference.get("source")
        if card is None:
            return None
        if not isinstance(card, str | dict) or not card:
            raise WrongCall("`card` must be an id, a card's URL or a card object.")
        if isinstance(card, dict) and source is not None:
            return read_card(card, source)
        return self.indexes.resolve(card)

    def _anywhere(self, card: Card) -> tuple[Card, Shell]:
        if self.supplied_name is not None:
            return _verified(card, self.shells.supplied(card))
        if kept := self._kept(card):
            return _verified(card, kept)
        return locate(card, self.shells.published, self.indexes)

    def _kept(self, card: Card) -> Shell | None:
        kept = self.shells.kept(card)
        return kept if kept and kept.digest == card.content_hash else None

    def _shell(self, card: Card) -> Shell:
        if self.supplied_name is not None:
            return self.shells.supplied(card)
        try:
            return self.shells.published(card)
        except Refused as problem:
            # A card that has been through `find` no longer shows that its url was relative.
            is_here = card.shell_url.startswith(urljoin(self.indexes.base, "/"))
            if problem.code == Code.SHELL_UNREACHABLE and is_here and self.indexes.was_pasted(card):
                raise _adrift(card) from None
            raise


def locate(card: Card, obtain: Callable[[Card], Shell], indexes: Indexes) -> tuple[Card, Shell]:
    """A shell's address may be long gone, while an index still lists the same bytes."""
    try:
        return _verified(card, obtain(card))
    except Refused:
        listed = indexes.by_id(card.id).cards if card.url else []
        if not (url := listed and listed[0].address_of(card.content_hash)):
            raise
    moved = replace(card, url=url, source=listed[0].source)
    return _verified(moved, obtain(moved))


def other_shell(recorded: Card, named: Card) -> Refused:
    return Refused(
        Code.HASH_MISMATCH,
        f"This run was made with the shell {recorded.content_hash}, and the card pins {named.content_hash}. "
        "Use the card of that version, or record the run again.",
    )


def _adrift(card: Card) -> Refused:
    return Refused(
        Code.SHELL_UNREACHABLE,
        f"The shell could not be fetched from {quoted(card.shell_url)}. A card that is given as text has no "
        "address of its own, so a relative `url` in it was looked for there. "
        "Give the card's address in place of its text, or supply the .wasm file.",
    )


def _pinned(card: Card, reference: Reference) -> Card:
    if pin := reference.get("hash"):
        require_pin(card, pin)
    return card


def _verified(card: Card, shell: Shell) -> tuple[Card, Shell]:
    shell.verify(card)
    return card, shell
