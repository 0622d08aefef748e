"""What the terminal's roster changes about naming and wearing a hermit."""

import re
from dataclasses import replace
from urllib.parse import quote

from wearer.core.cards.card import Card, is_safe_id
from wearer.core.cards.index import Row
from wearer.core.cards.roster import hold_to_pin
from wearer.core.shapes.records import Proof
from wearer.errors import Refused
from wearer.native.command_lines import command_line
from wearer.native.places import path_of
from wearer.native.resolve.names import Name
from wearer.native.store.history import Store
from wearer.native.store.mount import Mount


def as_mounted(name: Name, store: Store) -> tuple[Name, Mount | None]:
    """A mounted id means the mounted card and bytes, before any index, file or folder of that name."""
    # If the store is unusable, nobody can say which bytes an id is pinned to, and so this raises.
    mount = store.mounts().get(name.id) if is_safe_id(name.id) else None
    if mount is None:
        return name, None
    return replace(name, card=dict(mount.card), source=mount.source, anywhere=True), mount


def mounted_cards(store: Store) -> list[Row]:
    return [(dict(mount.card), mount.source) for mount in _mounts(store).values()]


def mount_of_run(proof: Proof, store: Store) -> Mount | None:
    """The mount that has the secrets which a stored run needs to go on. The run keeps its other terms."""
    card = proof["start"]["card"]
    mount = _mounts(store).get(card["id"]) if proof["start"]["secret_hosts"] and not proof["end"] else None
    return mount if mount and mount.hash == card["content_hash"] else None


def require_as_mounted(card: Card, store: Store) -> None:
    # A file without a card claims no id.
    if card.source and (mount := _mounts(store).get(card.id)):
        advice = (
            f"To take the new one, run `{mount_command(card)}` with the grants that it should have. "
            f"Or run `wearer unmount {mount.id}`."
        )
        hold_to_pin(card, {mount.id: mount.pin}, advice)


def mount_command(card: Card) -> str:
    """The command that mounts exactly this card's shell."""
    return command_line(["wearer", "mount", address_again(card) or "CARD", "--hash", card.content_hash])


def address_again(card: Card) -> str | None:
    """What names this card where it came from. None if it was pasted, or the shell had no card."""
    source, is_file = card.source, card.source.startswith("file:")
    if not source or (is_file and source.endswith("/")):
        return None
    if is_file and source.endswith((".py", "/card.json")):
        return str(path_of(source))
    is_one_card = source.endswith("/card.json") or re.search(r"[?&#]id=", source)
    return source if is_one_card else f"{source}#id={quote(card.id, safe='')}"


def _mounts(store: Store) -> dict[str, Mount]:
    """An unusable store grants nothing, and does not stop a run whose card was given by file or address."""
    try:
        return store.mounts()
    except Refused:
        return {}
