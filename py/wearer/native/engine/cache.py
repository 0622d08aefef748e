"""Compiled modules and started memory, on disk. A hermit runs on these, so they must be whole and private.

Without a usable folder, nothing is read or written.
"""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

from wearer.native.places import compiled_folder

MAX_BYTES = {".compiled": 512 << 20, ".started": 1 << 30}  # by the ending of an entry's name
_CHECK = 32


def read(name: str) -> bytes | None:
    if folder := _private_folder():
        with contextlib.suppress(OSError), (folder / name).open("rb", buffering=0) as file:
            check, content = file.read(_CHECK), file.read()
            if check == _check(name, content):
                os.utime(folder / name)
                return content
    return None


def write(name: str, content: bytes | bytearray) -> None:
    if folder := _private_folder():
        with contextlib.suppress(OSError):
            _write(folder / name, content)
            _trim(folder, Path(name).suffix)


def _private_folder() -> Path | None:
    folder = compiled_folder()
    try:
        with contextlib.suppress(FileExistsError):
            folder.parent.mkdir(0o700, parents=True)
        folder.mkdir(0o700, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    return None if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o022) else folder


def _check(name: str, content: bytes | bytearray) -> bytes:
    """Covers the name too, so that one entry cannot stand in for another."""
    total = hashlib.sha256(name.encode())
    total.update(content)
    return total.digest()


def _write(path: Path, content: bytes | bytearray) -> None:
    handle, name = tempfile.mkstemp(path.suffix, dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines([_check(path.name, content), content])
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _trim(folder: Path, ending: str) -> None:
    """Removes the entries that were used longest ago."""
    entries = [(path.stat(), path) for path in folder.glob(f"*{ending}")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        total += status.st_size
        if total > MAX_BYTES[ending]:
            path.unlink(missing_ok=True)
