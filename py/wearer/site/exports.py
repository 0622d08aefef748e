"""A script, written out as a folder for any wearer: its card, its shell, and what the card links to."""

from pathlib import Path
from urllib.parse import quote

from wearer.core.cards.card import id_of, read_card, rows_in
from wearer.errors import Code, Refused, quoted
from wearer.native.authoring.packer import pack_script, runtime_file, script_at
from wearer.native.resolve.names import SCRIPT
from wearer.packing.packer import Packed
from wearer.packing.runtime import LICENCES
from wearer.site.attachments import File
from wearer.site.catalogue import linked_files
from wearer.site.pins import save_card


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
    _require_own(out / "card.json", card.id)
    files = {"url": File(card.url, packed.shell), **linked_files(card, script.parent)}
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.values():
        (out / name).write_bytes(content)
    (out / f"runtime-{LICENCES}").write_bytes(runtime_file(LICENCES))  # the shell contains that software
    save_card({**packed.card, **{key: quote(file.name) for key, file in files.items()}}, out)
    return packed


def _require_own(card: Path, card_id: str) -> None:
    if card.exists():
        rows = rows_in(card.read_text(encoding="utf-8-sig", errors="replace"), str(card))
        if [id_of(row) for row in rows] != [card_id]:
            raise Refused(
                Code.OTHER_SHELL,
                f"{card} is not the card of {quoted(card_id)}. Remove it, or name another folder.",
            )
