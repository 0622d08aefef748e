"""A pin is the hash that a link, a widget or a caller expects, whatever the card says by now."""

from collections.abc import Mapping
from typing import Any

from wearer.core.cards.card import (
    EARLIER_CARDS,
    EARLIER_SHELLS,
    LINKS,
    TRACK_RECORD,
    Card,
    read_card,
    read_digest,
)
from wearer.core.ports import Json
from wearer.errors import Code, Refused, quoted

# Of a shell whose own card is lost, the newest card cannot say these.
_OF_ONE_VERSION = ("version", "signature", "inputs", "example_inputs", "asks")


def pinned_version(card: Card, pin: object) -> Card:
    """This card, or that of the earlier version with that shell, if its publisher still has it."""
    digest = read_digest(pin)
    if digest and digest != card.content_hash and (url := card.address_of(digest)):
        guessed = {key: value for key, value in card.to_json().items() if key not in _OF_ONE_VERSION}
        row = without_addresses(earlier_cards(card.extras).get(digest, guessed))
        row = with_track_record(row, card.extras.get(TRACK_RECORD))
        pinned = {"id": card.id, "content_hash": digest, "url": url}
        row = {key: value for key, value in row.items() if key.lower() not in pinned}  # a key has no case
        card = read_card(row | pinned, card.source)
    require_pin(card, pin)
    return card


def require_pin(card: Card, pin: object) -> None:
    digest = read_digest(pin)
    if not digest:
        raise Refused(
            Code.BAD_PIN, f"The pin {quoted(pin)} is not a SHA-256 (64 hex digits). Copy it from the card."
        )
    if digest != card.content_hash:
        raise Refused(
            Code.HASH_MISMATCH,
            f"The pin is {digest}, and {quoted(card.id)} is now {card.content_hash}. Nothing was run. "
            "Whoever set the pin must check the new shell, and update it.",
        )


def earlier_cards(row: Mapping[str, Any]) -> dict[str, Json]:
    """By their shells' hashes."""
    listed = row.get(EARLIER_CARDS)
    rows = listed.items() if isinstance(listed, dict) else ()
    return {digest: card for digest, card in rows if isinstance(card, dict)}


def with_earlier(row: Mapping[str, Any], shells: Mapping[str, str], cards: Mapping[str, Json]) -> Json:
    """The card, listing exactly these earlier shells, with those of their cards that are known."""
    listed = {
        EARLIER_SHELLS: dict(shells),
        EARLIER_CARDS: {key: cards[key] for key in shells if key in cards},
    }
    own = {key: value for key, value in row.items() if key not in listed}
    return own | {key: value for key, value in listed.items() if value}


def with_track_record(row: Mapping[str, Any], address: object) -> Json:
    """Only the site that lists a card says where that is, so whatever the card brought is dropped."""
    own = {key: value for key, value in row.items() if key.lower() != TRACK_RECORD}
    return own | {TRACK_RECORD: address} if address else own


def without_addresses(row: Mapping[str, Any]) -> Json:
    addresses = ("url", *LINKS, EARLIER_SHELLS, EARLIER_CARDS, TRACK_RECORD)
    return {key: value for key, value in row.items() if key.lower() not in addresses}
