"""From a name to a card and its verified shell: from an index, a file, a script or the store."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from wearer.core.cards.card import Card
from wearer.core.cards.index import DEFAULT_REMOTE, Indexes
from wearer.core.cards.resolver import Resolver
from wearer.core.fetch import download
from wearer.core.ports import NoResponse, Transport
from wearer.core.runs.journal import Journal
from wearer.core.runs.proof import read_proof
from wearer.core.shells.shell import MAX_SHELL, Shell, shell_address, too_large, unfetchable
from wearer.core.urls import BadUrl
from wearer.errors import Code, Refused, quoted
from wearer.native.net.transport import HttpxTransport
from wearer.native.net.untrusted import GuardedIndexes, transport_for_shell
from wearer.native.places import STATIC
from wearer.native.resolve.edits import require_unedited
from wearer.native.resolve.names import Name
from wearer.native.store.history import Store
from wearer.native.store.records import Record
from wearer.native.streams import read_within


def address_of(text: str) -> str:
    """A path on this computer becomes a file: URL. Anything else is left as it is."""
    return Path(text).resolve().as_uri() if os.path.exists(text) else text  # noqa: PTH110 (never raises)


def indexes(index: str | None, untrusted: bool = False) -> Indexes:
    examples = str(STATIC) if STATIC.is_dir() else ""  # the wheel that a site offers has none
    roots = [index] if index else [examples, os.environ.get("WEARER_INDEX", DEFAULT_REMOTE)]
    kind = GuardedIndexes if untrusted else Indexes
    return kind(HttpxTransport(), [address_of(root) for root in roots if root], f"{Path.cwd().as_uri()}/")


def read_shell(path: Path) -> Shell:
    try:
        with path.open("rb") as file:
            data = read_within(file, MAX_SHELL)
        if data is None:
            raise too_large()
        return Shell(data)
    except OSError as error:
        raise Refused(Code.SHELL_UNREACHABLE, f"{quoted(path)} cannot be read: {error.strerror}.") from None


def fetch_shell(card: Card, transport: Transport | None = None) -> Shell:
    try:
        response = download(transport or HttpxTransport(), shell_address(card), MAX_SHELL, timeout=600)
    except NoResponse as error:
        raise (too_large() if error.kind == "too_large" else unfetchable(card, str(error))) from None
    except BadUrl as error:
        raise unfetchable(card, str(error)) from None
    if not response.ok:
        raise unfetchable(card, f"it answered HTTP {response.status}")
    return Shell(response.body)


@dataclass(frozen=True)
class _Shells:
    """A shell that is read again is let go here, before any frame that a traceback may keep has it."""

    given: Path | bytes | None
    store: Store | None
    untrusted: bool

    def supplied(self, card: Card | None) -> Shell:
        assert self.given is not None
        return (Shell(self.given) if isinstance(self.given, bytes) else read_shell(self.given)).only_copy()

    def kept(self, card: Card) -> Shell | None:
        kept = self.store.shell(card.content_hash) if self.store else None
        return kept.only_copy() if kept else None

    def published(self, card: Card) -> Shell:
        return fetch_shell(card, transport_for_shell(card) if self.untrusted else None).only_copy()


def _resolver(name: Name, store: Store | None) -> Resolver:
    given = name.shell
    supplied = None if given is None else "shell" if isinstance(given, bytes) else given.name
    return Resolver(indexes(name.index, name.untrusted), _Shells(given, store, name.untrusted), supplied)


def _packed(name: Name) -> Name:
    """A script, given as the card or the shell, gives way to what it packs to."""
    script = name.card if isinstance(name.card, Path) else name.shell
    if not isinstance(script, Path) or (script is name.shell and script.suffix != ".py"):
        return name
    from wearer.native.authoring.packer import pack_script

    packed = pack_script(script, reuse=True)
    if script is name.shell:
        return replace(name, shell=packed.shell)
    return replace(
        name, card=dict(packed.card), source=script.resolve().as_uri(), shell=name.shell or packed.shell
    )


def obtain(name: Name, store: Store | None = None) -> tuple[Card, Shell]:
    name = _packed(name)
    card, shell = _resolver(name, store).resolve(name.reference)
    if not name.anywhere:  # a mount's bytes stand, whatever becomes of its folder
        require_unedited(card, shell)
    return card, shell


def earlier_shell(card: Card, later: Shell, name: Name, store: Store) -> Shell:
    """For a run in the evidence of a proof whose own shell is `later`."""
    return _resolver(name, store).earlier_shell(card, later)


def recorded(record: Record, name: Name, store: Store, resuming: bool = False) -> tuple[Card, Shell, Journal]:
    card, journal = read_proof(record.proof)
    name, card = _packed(name), replace(card, source=record.source)
    return *_resolver(name, store).resolve_run(card, name.reference, resuming), journal
