"""A signature in an author's card.json, which is there only while it fits."""

from pathlib import Path

from wearer.core.cards.card import SIGNATURE, read_card, rows_in, signature_of
from wearer.core.ports import Json
from wearer.errors import Refused


def unsigned(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if key != SIGNATURE or not signature_of(fields)}


def signature_in(folder: Path) -> str:
    """That of the card there, whether or not it fits. Empty if there is none."""
    try:
        text = (folder / "card.json").read_text(encoding="utf-8-sig", errors="replace")
        return next(map(signature_of, rows_in(text, "The card")), "")
    except (OSError, Refused):
        return ""


def still_signed(fields: Json, folder: Path) -> Json:
    """For the card that will replace the one in `folder`: with that one's signature, if it fits."""
    if not (signature := signature_in(folder)):
        return fields
    signed = {**fields, SIGNATURE: signature}
    try:
        read_card(signed)
    except Refused:
        return fields
    return signed
