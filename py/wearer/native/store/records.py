"""A run's proof, from what a caller gives: an object, its text, a file, a link or a stored run's id."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wearer.core.runs.proof import parse_proof
from wearer.core.runs.shared import is_link
from wearer.core.text import encode
from wearer.errors import Code, Refused, quoted
from wearer.native.resolve.names import File, Untrusted
from wearer.native.store.history import Store, StoredRun
from wearer.native.store.proof_files import proof_in

RunName = Mapping[str, Any] | File | Untrusted


class Record(NamedTuple):
    proof: Any  # not yet checked
    source: str = ""  # a file's address, which its shell's may be relative to
    stored: StoredRun | None = None


def read_record(name: object, store: Store) -> Record:
    if isinstance(name, bytes) or (isinstance(name, str) and _is_proof(name)):
        return Record(parse_proof(name if isinstance(name, bytes) else encode(name)))
    is_id = isinstance(name, str) and name.isalnum() and not os.path.isfile(name)  # noqa: PTH113 (never raises)
    if is_id or isinstance(name, Untrusted):
        stored = store.read(name.text if isinstance(name, Untrusted) else str(name))
        return Record(stored.proof, stored=stored)
    if not isinstance(name, str | os.PathLike):
        return Record(name)
    path = Path(name)
    if not (os.access(path, os.R_OK) and not path.is_dir()):
        raise Refused(
            Code.BAD_FILE, f"There is no file {quoted(path)} that can be read. Name a proof, or a run's id."
        )
    return Record(proof_in(path), path.resolve().as_uri())


def _is_proof(text: str) -> bool:
    return text.lstrip().startswith("{") or is_link(encode(text))
