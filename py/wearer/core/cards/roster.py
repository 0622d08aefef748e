"""Mounted hermits: an id stays with the bytes that it was mounted with."""

import re
from collections.abc import Mapping

from wearer.core.cards.card import Card
from wearer.core.cards.index import OTHER_ROUTES, Indexes
from wearer.core.shapes.hermits import Change, Recheck
from wearer.core.text import as_text
from wearer.errors import Code, Refused, quoted

# What widens its reach comes first.
_COMPARED = ("required_capabilities", "allowed_domains", "required_secrets", "content_hash", "version")
_COMPARED_PROSE = ("skill", "interface", "invocation", "budget", "buffer_bytes")
_MOUNT_AGAIN = "Look at what changed in the roster and mount it again, or unmount it."


def hold_to_pin(card: Card, pins: Mapping[str, str], advice: str = _MOUNT_AGAIN) -> None:
    pin = pins.get(card.id, card.content_hash)
    if pin != card.content_hash:
        raise Refused(
            Code.MOUNT_CHANGED,
            f"{quoted(card.id)} is mounted with the shell {pin}, and this card pins {card.content_hash}. "
            + advice,
        )


def recheck(mounted: Card, indexes: Indexes) -> Recheck:
    if _page_of(mounted.source) == _page_of(indexes.base):
        return _unreachable("Its card was pasted or came from a file, so there is no address to ask.")
    try:
        listed = indexes.relisted(mounted.id, mounted.source)
    except Refused as problem:
        if problem.code != Code.CARD_MISSING:
            return _unreachable(problem.message.removesuffix(OTHER_ROUTES).strip())
        listed = None
    if listed is None or listed.content_hash == mounted.content_hash:
        return {"result": "unchanged" if listed else "delisted", "why": "", "update": None}
    return {
        "result": "changed",
        "why": "",
        "update": {"card": listed.to_json(), "source": listed.source, "changes": changes(mounted, listed)},
    }


def _unreachable(why: str) -> Recheck:
    return {"result": "unreachable", "why": why, "update": None}


def _page_of(address: str) -> str:
    return re.split(r"[?#]", address)[0].removesuffix("index.html")


def changes(mounted: Card, listed: Card) -> list[Change]:
    before, after = dict(mounted.to_json()), dict(listed.to_json())
    return [
        {"field": key, "before": _shown(before[key]), "after": _shown(after[key])}
        for key in (*_COMPARED, *_COMPARED_PROSE)
        if before[key] != after[key]
    ]


def _shown(value: object) -> str:
    return (", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)) or "none"
