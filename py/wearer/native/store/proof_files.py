"""Proofs as files. Writing one never loses another."""

import errno
import json
import os
import secrets
import shutil
import tempfile
from pathlib import Path

from wearer.core.runs.journal import MAX_PROOF
from wearer.core.runs.proof import may_be_proof, parse_proof, require_size, too_large
from wearer.core.shapes.records import Proof
from wearer.errors import Refused
from wearer.native.streams import read_within

_START = 1 << 16  # enough to refuse a file of another kind


def proof_in(path: Path) -> object:
    require_size(path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(_START)
        data = read_within(file, MAX_PROOF, start) if may_be_proof(start) else start
    if data is None:
        raise too_large()
    return parse_proof(data)


def proof_text(proof: Proof) -> str:
    return json.dumps(proof, indent=1) + "\n"


def require_writable(path: Path) -> None:
    """Raises OSError, and changes nothing."""
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if not _is_stream(path):
        try:
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None


def save_proof(path: Path, proof: Proof, succeeded: bool) -> Path | None:
    """Returns where it was written, if anywhere.

    A run that did not succeed replaces only an earlier stage of itself. Otherwise it goes into a file
    beside `path`, unless it has nothing to show.
    """
    if not (succeeded or _adds_to(path, proof)):
        if not (proof["steps"] or proof["end"]):
            return None
        stem, dot, suffixes = path.name.partition(".")
        path = path.with_name(f"{stem}-{proof['fingerprint'][:12]}{dot}{suffixes}")
    try:
        if _is_stream(path):
            path.write_text(proof_text(proof), encoding="utf-8")
        else:
            replace_file(path.resolve(), proof_text(proof))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    return path


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _adds_to(path: Path, proof: Proof) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return True
    try:
        earlier = proof_in(path)
    except (Refused, OSError):
        return False
    stages = [proof["start"]["hash"], *(step["hash"] for step in proof["steps"]), proof["fingerprint"]]
    return isinstance(earlier, dict) and earlier.get("fingerprint") in stages


def replace_file(path: Path, text: str) -> None:
    partial = path.with_name(f".wearer-{secrets.token_hex(8)}")
    try:
        with partial.open("x", encoding="utf-8") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
