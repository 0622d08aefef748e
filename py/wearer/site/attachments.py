"""Recordings and samples, checked and named for publishing."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple, cast

from wearer.core.cards.card import Card
from wearer.core.cards.resolver import other_shell
from wearer.core.runs.proof import parse_proof, read_proof
from wearer.core.shapes.records import Proof
from wearer.core.text import megabytes
from wearer.errors import Code, Refused, quoted

MAX_ATTACHMENT = 64 << 20  # the most that a page will fetch
# A host serves a file by its ending, and a stranger's .html or .svg would run where readers keep their keys.
_DATA_ENDINGS = ("csv", "tsv", "txt", "json", "jsonl", "ndjson", "xlsx", "xls", "sqlite", "sqlite3", "db")
_DATA_NAME = re.compile(rf'(?!\.)[^\x00-\x1f/\\:*?"<>|]{{1,150}}\.(?:{"|".join(_DATA_ENDINGS)})', re.I)


class File(NamedTuple):
    name: str
    content: bytes


def read_attachment(key: str, path: Path, card: Card) -> File:
    if path.stat().st_size > MAX_ATTACHMENT:
        raise Refused(
            Code.TOO_LARGE, f"{quoted(path.name)} is over {megabytes(MAX_ATTACHMENT)}. Publish a smaller one."
        )
    return attachment(key, File(path.name, path.read_bytes()), card)


def attachment(key: str, file: File, card: Card) -> File:
    """`file` as it is published, where `key` is one of a card's LINKS."""
    return _recording(file, card) if key == "recording" else _sample(file)


def _recording(file: File, card: Card) -> File:
    try:
        proof = parse_proof(file.content)
        recorded, _ = read_proof(proof)
        if recorded.content_hash != card.content_hash:
            stale = other_shell(recorded, card)
            reuse = "To reuse its replies, add --replies-from and this file to the command that made it."
            raise Refused(stale.code, f"{stale.message} {reuse}")
    except Refused as error:
        raise Refused(
            error.code, f"The recording {quoted(file.name)} cannot be played. {error.message}"
        ) from None
    end = cast(Proof, proof)["end"]
    if end is None or end["exit_code"] != 0:
        raise Refused(
            Code.BAD_PROOF,
            f"The recording {quoted(file.name)} is of a run that {'failed' if end else 'did not finish'}, "
            "so it is no demo. Record one that ends well, with `wearer run --record`.",
        )
    return File(f"{card.id}-{hashlib.sha256(file.content).hexdigest()[:12]}.run.json", file.content)


def _sample(file: File) -> File:
    """It keeps its name, which its table takes."""
    if not _DATA_NAME.fullmatch(file.name) or file.name.lower() == "card.json":
        raise Refused(
            Code.BAD_DATASET,
            f"A sample cannot be published as {quoted(file.name)}. Give it a plain name of its own, "
            f"ending in one of .{', .'.join(_DATA_ENDINGS)}.",
        )
    return file
