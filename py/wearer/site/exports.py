"""A script, written out as a folder for any wearer: its card, its shell, and what the card links to."""

import hashlib
from pathlib import Path
from urllib.parse import quote

from wearer.core.cards.card import Card, id_of, read_card, read_digest, rows_in
from wearer.core.cards.versions import earlier_cards, with_earlier, without_addresses
from wearer.core.ports import Json
from wearer.errors import Code, Refused, quoted
from wearer.native.authoring.packer import pack_script, runtime_file, script_at
from wearer.native.resolve.names import SCRIPT
from wearer.packing.packer import Packed
from wearer.packing.runtime import LICENCES
from wearer.site.attachments import File
from wearer.site.catalogue import linked_files
from wearer.site.pins import save_card
from wearer.site.signed import still_signed


def export(path: Path, out: Path) -> Packed:
    """Writes nothing unless all is well."""
    script = script_at(path)
    if (out / SCRIPT).exists():
        raise Refused(
            Code.FOREIGN_FOLDER,
            f"{out} holds an {SCRIPT}, and a card there would hide its later edits. Name another folder.",
        )
    packed = pack_script(script)
    card = read_card(packed.card)
    cards = _own_cards(out / "card.json", card.id)
    files = {"url": File(card.url, packed.shell), **linked_files(card, script.parent)}
    out.mkdir(parents=True, exist_ok=True)
    shells = _keep_earlier(out, card)
    for name, content in files.values():
        (out / name).write_bytes(content)
    (out / f"runtime-{LICENCES}").write_bytes(runtime_file(LICENCES))  # the shell contains that software
    links = {key: quote(file.name) for key, file in files.items()}
    save_card(still_signed(with_earlier({**packed.card, **links}, shells, cards), out), out)
    return packed


def _own_cards(path: Path, card_id: str) -> dict[str, Json]:
    """Those of the versions that were packed here before."""
    if not path.exists():
        return {}
    rows = rows_in(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))
    if [id_of(row) for row in rows] != [card_id]:
        raise Refused(
            Code.OTHER_SHELL,
            f"{path} is not the card of {quoted(card_id)}. Remove it, or name another folder.",
        )
    digest = read_digest(rows[0].get("content_hash"))
    return earlier_cards(rows[0]) | ({digest: without_addresses(rows[0])} if digest else {})


def _keep_earlier(out: Path, card: Card) -> dict[str, str]:
    """Moves aside the shell that is to be replaced, which its proofs need. Gives all such, by hash."""
    replaced = out / card.url
    if replaced.is_file() and (digest := _digest(replaced)) != card.content_hash:
        (out / "earlier").mkdir(exist_ok=True)
        replaced.replace(out / f"earlier/{digest[:12]}.wasm")
    shells = {_digest(path): f"earlier/{quote(path.name)}" for path in sorted(out.glob("earlier/*.wasm"))}
    return {digest: url for digest, url in shells.items() if digest != card.content_hash}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
