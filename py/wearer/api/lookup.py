"""Learning about hermits without running them."""

from dataclasses import replace

from wearer.core.cards.card import Card
from wearer.core.policy.consent import describe
from wearer.core.shapes.hermits import FoundJson, Sheet
from wearer.core.shells.shell import Shell
from wearer.core.track_record.listing import with_record
from wearer.native.net.transport import HttpxTransport
from wearer.native.net.untrusted import transport_for_shell
from wearer.native.resolve.hermits import indexes, obtain
from wearer.native.resolve.names import CardName, File, Name, Untrusted, read_name, text_of
from wearer.native.resolve.roster import as_mounted, mounted_cards
from wearer.native.store.history import Store


def find(text: str | Untrusted = "", *, index: File | None = None) -> FoundJson:
    """The cards that an id, an address or some words match. No text lists the first index."""
    if isinstance(text, Untrusted):  # a mount's address may be a path on this computer
        return indexes(text_of(index, "index"), untrusted=True).find(text.text).to_json()
    with Store() as store:
        places = replace(indexes(text_of(index, "index")), mounted=mounted_cards(store))
    return places.find(text_of(text, "text") or "").to_json()


def inspect(
    card: CardName | None = None,
    *,
    index: File | None = None,
    shell: File | bytes | None = None,
    hash: str | None = None,
) -> Sheet:
    """Verifies a hermit, and gives the facts on its consent sheet. Raises WearerError."""
    name = read_name(card, index, shell, hash)
    found, its_shell = verified(name)
    transport = transport_for_shell(found) if name.untrusted else HttpxTransport()
    return with_record(describe(found, its_shell), found, transport)


def verified(name: Name) -> tuple[Card, Shell]:
    """The hermit that `wear` would run."""
    with Store() as store:
        return obtain(as_mounted(name, store)[0], store)
