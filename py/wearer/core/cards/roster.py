"""Mounted hermits: an id stays with the bytes that it was mounted with, and with the key that signed them."""

from collections.abc import Mapping

from wearer.core.cards.card import Card
from wearer.core.cards.index import OTHER_ROUTES, Indexes
from wearer.core.shapes.hermits import Change, Pin, Recheck, Update
from wearer.core.text import as_text
from wearer.errors import Code, Refused, quoted

# Who made it, and what widens its reach, come first.
_COMPARED = (
    "signer",
    "required_capabilities",
    "allowed_domains",
    "required_secrets",
    "content_hash",
    "version",
)
_COMPARED_PROSE = ("skill", "interface", "invocation", "budget", "buffer_bytes")
_MOUNT_AGAIN = "Look at what changed in the roster and mount it again, or unmount it."


def hold_to_pin(card: Card, pins: Mapping[str, Pin], advice: str = _MOUNT_AGAIN) -> None:
    """For a run. The mounted bytes may come with any card, such as the unsigned part that a proof keeps."""
    pin = pins.get(card.id)
    if pin and pin["hash"] != card.content_hash:
        raise Refused(
            Code.MOUNT_CHANGED,
            f"{quoted(card.id)} is mounted with the shell {pin['hash']}, and this card pins "
            f"{card.content_hash}. " + f"{key_warning(pin['signer'], card)} {advice}".lstrip(),
        )


def hold_to_key(card: Card, pins: Mapping[str, Pin], advice: str) -> None:
    """For mounting an id again, where the wearer has not named the new shell by its hash."""
    if (pin := pins.get(card.id)) and (warning := key_warning(pin["signer"], card)):
        raise Refused(Code.MOUNT_CHANGED, f"{quoted(card.id)} stays as it was mounted. {warning} {advice}")


def key_warning(pinned: str | None, card: Card) -> str:
    if pinned in (None, card.signer):
        return ""
    now = f"is signed by another key, {card.signer}" if card.signer else "is not signed by any key"
    return f"The new card {now}. Yours is signed by {pinned}, so this may not be from the same author."


def recheck(mounted: Card, indexes: Indexes) -> Recheck:
    if indexes.was_pasted(mounted):
        return _unreachable("Its card was pasted or came from a file, so there is no address to ask.")
    try:
        listed = indexes.relisted(mounted.id, mounted.source)
    except Refused as problem:
        if problem.code != Code.CARD_MISSING:
            return _unreachable(problem.message.removesuffix(OTHER_ROUTES).strip())
        listed = None
    if listed is None or (listed.content_hash, listed.signer) == (mounted.content_hash, mounted.signer):
        return {"result": "unchanged" if listed else "delisted", "why": "", "update": None}
    warning = key_warning(mounted.signer, listed)
    update: Update = {**listed.listed(), "changes": changes(mounted, listed), "warning": warning}
    return {"result": "changed", "why": "", "update": update}


def _unreachable(why: str) -> Recheck:
    return {"result": "unreachable", "why": why, "update": None}


def changes(mounted: Card, listed: Card) -> list[Change]:
    before, after = ({**card.to_json(), "signer": card.signer} for card in (mounted, listed))
    return [
        {"field": key, "before": _shown(before[key]), "after": _shown(after[key])}
        for key in (*_COMPARED, *_COMPARED_PROSE)
        if before[key] != after[key]
    ]


def _shown(value: object) -> str:
    return (", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)) or "none"
