"""A folder of hermits, checked and written out as a static index."""

import json
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from wearer.core.cards.card import LINKS, Card, read_card, read_digest, rows_in, safe_id
from wearer.core.cards.versions import earlier_cards, with_earlier, with_track_record
from wearer.core.ports import Json
from wearer.core.shells.shell import Shell
from wearer.core.text import as_text
from wearer.errors import Code, Refused, quoted
from wearer.native.resolve.edits import require_unedited
from wearer.native.resolve.names import SCRIPT, script_in
from wearer.site.attachments import File, read_attachment
from wearer.site.track_record import LISTING, accepted


class Listed(NamedTuple):
    card: Card
    files: dict[str, File]  # by the key of the card that points to each; an earlier shell by its hash
    folder: Path

    @property
    def row(self) -> Json:
        """The card, with its files' addresses from the index."""
        links = {key: f"../hermits/{self.card.id}/{quote(file.name)}" for key, file in self.files.items()}
        earlier = {key: links.pop(key) for key in self.files if read_digest(key)}
        return with_earlier({**self.card.to_json(), **links}, earlier, earlier_cards(self.card.extras))


def read_catalogue(hermits: Path) -> list[Listed]:
    """Each `hermits/*/card.json`, checked against its shell, and each `hermits/*/agent.py`, packed."""
    listed: dict[str, Listed] = {}
    scripts = [
        path for path in (*hermits.glob(SCRIPT), *hermits.glob(f"*/{SCRIPT}")) if script_in(path.parent)
    ]
    for path in sorted([*hermits.glob("card.json"), *hermits.glob("*/card.json"), *scripts]):
        packed = _packed(path) if path in scripts else None  # its errors name their own file
        try:
            entry = _listed(*packed, path.parent) if packed else _checked(path)
            if listed.setdefault(entry.card.id.lower(), entry) is not entry:
                raise Refused(Code.BAD_CARD, f"Another card has the id {quoted(entry.card.id)}. Rename one.")
        except Refused as error:
            raise Refused(error.code, f"{path}: {error.message}") from None
    if not listed:
        raise Refused(
            Code.NO_CARDS,
            f"{hermits} holds no hermits. Each needs a folder with an agent.py or a card.json in it.",
        )
    return list(listed.values())


def write_catalogue(hermits: Path, site: Path) -> None:
    """Copies the hermits' files into `site`, and lists them in `api/`, featured hermits first."""
    rows: list[dict[str, object]] = []
    for listed in sorted(read_catalogue(hermits), key=lambda each: not each.card.extras.get("featured")):
        card, files = listed.card, listed.files
        shells = {key: file.content for key, file in files.items() if read_digest(key)}
        record = accepted(card, listed.folder, {**shells, card.content_hash: files["url"].content})
        for name, content in (*files.values(), *record):
            path = site / "hermits" / card.id / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        rows.append(with_track_record(listed.row, record and f"../hermits/{card.id}/{LISTING}"))
    (site / "api").mkdir(exist_ok=True)
    (site / "api/functions").write_text(json.dumps(rows, indent=1), encoding="utf-8")
    (site / "api/recordings.json").write_text(json.dumps(_recordings(rows)), encoding="utf-8")


def _recordings(rows: list[dict[str, object]]) -> list[dict[str, object]]:
    """What the page needs to show a recording before its Python has arrived. See state/recordings.ts."""
    return [
        {"id": row["id"], "content_hash": row["content_hash"], "recording": address.removeprefix("../")}
        for row in rows
        if (address := as_text(row.get("recording")))
    ]


def linked_files(card: Card, folder: Path) -> dict[str, File]:
    """The sample and the recording that lie beside a card. Those on the web stay there."""
    return {
        key: read_attachment(key, _beside(folder, key, name), card)
        for key in LINKS
        if (name := as_text(card.extras.get(key))) and not card.link(key)
    }


def _packed(script: Path) -> tuple[Card, Shell]:
    from wearer.native.authoring.packer import pack_script

    packed = pack_script(script)
    return read_card(packed.card, script.resolve().as_uri()), Shell(packed.shell)


def _checked(path: Path) -> Listed:
    rows = rows_in(path.read_text(encoding="utf-8-sig", errors="replace"), "The card")
    if len(rows) != 1:
        raise Refused(Code.BAD_CARD, "A card.json must hold exactly one card.")
    if "content_hash" not in map(str.lower, rows[0]):
        raise Refused(Code.BAD_CARD, "It pins no shell yet. Build the shell, then run `wearer card` on it.")
    card = read_card(rows[0], path.resolve().as_uri())
    safe_id(card.id)
    shell = Shell(_beside(path.parent, "url", card.url).read_bytes())
    if shell.digest != card.content_hash:
        why = shell.damage() or (
            "If you rebuilt the shell, run `wearer card` on it. If not, get both again from their publisher."
        )
        raise Refused(
            Code.HASH_MISMATCH, f"It pins {card.content_hash}, and its shell is {shell.digest}. {why}"
        )
    require_unedited(card, shell)
    return _listed(card, shell, path.parent)


def _listed(card: Card, shell: Shell, folder: Path) -> Listed:
    shell.verify(card)
    earlier = [
        Shell(_beside(folder, "earlier", f"earlier/{quote(each.name)}").read_bytes())
        for each in sorted(folder.glob("earlier/*.wasm"))
    ]
    files = {"url": _published(card, shell), **linked_files(card, folder)}
    return Listed(card, files | {each.digest: _published(card, each) for each in earlier}, folder)


def _published(card: Card, shell: Shell) -> File:
    """Named by content, so that a cached shell never meets a newer card."""
    return File(f"{card.id}-{shell.digest[:12]}.wasm", shell.data)


def _beside(folder: Path, key: str, name: str) -> Path:
    """A card may have come from a stranger, and must not get other files published."""
    path = folder / unquote(name)
    if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
        raise Refused(
            Code.BAD_CARD, f"Its `{key}`, {quoted(name)}, is not a file in the card's folder. Put it there."
        )
    return path
