"""A file that a hermit hands back. Its name and its bytes are both untrusted."""

import base64
import csv
import re
import unicodedata
from contextlib import suppress
from io import StringIO
from itertools import islice

from wearer.core.file_types import binary_type
from wearer.core.shapes.forms import FileType, Rows, SavedFile
from wearer.core.text import fit

_LONGEST_STEM, _LONGEST_ENDING = 150, 20  # bytes
_ROWS, _COLUMNS, _CELL = 20, 30, 200
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
_BY_ENDING: dict[str, FileType] = {"svg": "image/svg+xml", "csv": "text/csv"}


def plain_name(name: str, copy: int = 1) -> str:
    """No path, hidden file, option or device, and nothing unseen. `copy` sets apart names that clash."""
    name = unicodedata.normalize("NFC", name[-1000:].replace("\\", "/").rpartition("/")[2])
    name = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in name)
    stem, dot, ending = (name.lstrip(".-~ ").rstrip(". ") or "file").rpartition(".")
    if not dot or len(ending.encode()) > _LONGEST_ENDING:
        stem, dot, ending = stem + dot + ending, "", ""
    stem = fit(stem, _LONGEST_STEM).rstrip(". ") + (f"-{copy}" if copy > 1 else "")
    return "_" * bool(_DEVICE.fullmatch(stem)) + stem + dot + ending


def saved_file(name: str, data: bytes) -> SavedFile:
    kind = _type(name, data)
    file: SavedFile = {
        "name": name,
        "type": kind,
        "size": len(data),
        "base64": base64.b64encode(data).decode(),
    }
    return {**file, "table": table} if kind == "text/csv" and (table := _beginning(data)) else file


def _type(name: str, data: bytes) -> FileType:
    match binary_type(data):
        case "image/png":
            return "image/png"
        case "image/jpeg":
            return "image/jpeg"
        case None if b"\0" not in data:
            with suppress(UnicodeDecodeError):
                data.decode()
                return _BY_ENDING.get(name.rpartition(".")[2].lower(), "text/plain")
    return "application/octet-stream"


def _beginning(data: bytes) -> Rows | None:
    rows = filter(None, csv.reader(StringIO(data.decode("utf-8-sig"), newline="")))
    with suppress(csv.Error):
        if first := list(map(_clipped, islice(rows, 1 + _ROWS))):
            return {"columns": first[0], "rows": first[1:], "left_out": sum(1 for _ in rows)}
    return None


def _clipped(row: list[str]) -> list[str]:
    return [cell[:_CELL] + "…" * (len(cell) > _CELL) for cell in row[:_COLUMNS]] + ["…"] * (
        len(row) > _COLUMNS
    )
