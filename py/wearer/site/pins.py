"""An author's card.json, brought up to date with the shell beside it."""

import json
from pathlib import Path
from urllib.parse import quote, unquote

from wearer.core.cards.card import Card, id_from, read_card, rows_in, safe_id
from wearer.core.ports import Json
from wearer.core.shells.shell import Shell
from wearer.core.text import parse_json
from wearer.errors import Code, Refused, quoted
from wearer.site.signed import unsigned


def pinned(shell: Shell, path: Path) -> Json:
    """The unsigned card for `shell`, which lies at `path`. What the bytes do not decide stays as written."""
    card_path = path.with_name("card.json")
    fields = unsigned(written(card_path)) if card_path.exists() else _blank()
    if not {"id", "name"} & {key.lower() for key in fields}:
        fields = {"id": id_from(path.stem), **fields}
    fields = _with(fields, content_hash=shell.digest)
    card = read_card(fields)
    safe_id(card.id)
    earlier = path.parent / unquote(card.url)
    if earlier.is_file() and not earlier.samefile(path):
        raise Refused(
            Code.OTHER_SHELL,
            f"{card_path} is the card of {quoted(card.url)}, which is still there. "
            "Remove that file, or give each shell a folder of its own.",
        )
    fields = _with(fields, url=quote(path.name), required_capabilities=_capabilities(fields, card, shell))
    shell.verify(read_card(fields))
    return fields


def save_card(fields: Json, folder: Path) -> None:
    text = json.dumps(fields, indent=2, ensure_ascii=False) + "\n"
    # A lone surrogate goes back to the JSON escape that it came from.
    (folder / "card.json").write_bytes(text.encode(errors="backslashreplace"))


def _blank() -> Json:
    return {"version": "0.1.0", "world": "hermit-agent", "skill": "", "interface": "", "invocation": ""}


def written(path: Path) -> Json:
    try:
        text = path.read_text(encoding="utf-8-sig")
        fields = parse_json(text, unique_keys=True)
    except UnicodeDecodeError:
        raise Refused(Code.BAD_CARD, f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except ValueError as error:
        raise Refused(Code.BAD_CARD, f"{path} is not valid JSON: {error}. Mend it, or remove it.") from None
    if not isinstance(fields, dict) or rows_in(text, str(path)) != [fields]:
        raise Refused(Code.BAD_CARD, f"{path} must be one card, with no list or wrapper round it. Unwrap it.")
    return fields


def _with(fields: Json, **values: object) -> Json:
    """Keys are read in either case, so each value replaces its key however that is spelt."""
    return {key.lower() if key.lower() in values else key: value for key, value in fields.items()} | values


def _capabilities(fields: Json, card: Card, shell: Shell) -> object:
    """The shell's imports. An entry that is still true is kept, as it may hold more than a name."""
    declared = {key.lower(): value for key, value in fields.items()}.get("required_capabilities", [])
    if set(card.capabilities) == set(shell.capabilities):
        return declared
    if isinstance(declared, dict):
        declared = [{**about, "name": name} for name, about in declared.items() if isinstance(about, dict)]
    entries = {
        name: entry
        for entry in (declared if isinstance(declared, list) else [])
        for name in read_card(_with(fields, required_capabilities=[entry])).capabilities
    }
    return [entries.get(name, name) for name in shell.capabilities]
