"""A folder of entries that may go at any time. Hermits run on them, so each must be whole and private."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

from wearer.native.places import compiled_folder

_CHECK = 32
_BLOCK = 4096  # what even a small file takes


class CacheFolder:
    """Without a usable folder, nothing is read or written. A damaged entry counts as none."""

    def __init__(self, inner: str = "") -> None:
        self._path = _private(compiled_folder(), inner)

    def read(self, name: str) -> bytes | None:
        if self._path:
            with contextlib.suppress(OSError), (self._path / name).open("rb", buffering=0) as file:
                check, content = file.read(_CHECK), file.read()
                if check == _check(name, content):
                    os.utime(self._path / name)
                    return content
        return None

    def write(self, name: str, content: bytes | bytearray) -> None:
        if not self._path:
            return
        with contextlib.suppress(OSError):
            handle, partial = tempfile.mkstemp(Path(name).suffix, dir=self._path)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.writelines([_check(name, content), content])
                Path(partial).replace(self._path / name)
            finally:
                Path(partial).unlink(missing_ok=True)

    def trim(self, most_bytes: int, ending: str = "") -> None:
        """Of the entries with this ending, removes those that were used longest ago."""
        with contextlib.suppress(OSError):
            entries = [(path.stat(), path) for path in self._path.glob(f"*{ending}")] if self._path else []
            total = 0
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
                total += max(status.st_size, _BLOCK)
                if total > most_bytes:
                    path.unlink(missing_ok=True)


def _private(outer: Path, inner: str) -> Path | None:
    folder = outer / inner
    try:
        for each in (outer.parent, outer, folder):
            each.mkdir(0o700, parents=True, exist_ok=True)
        statuses = outer.stat(), folder.stat()
    except OSError:
        return None
    if os.name == "posix" and any(each.st_uid != os.getuid() or each.st_mode & 0o022 for each in statuses):
        return None
    return folder


def _check(name: str, content: bytes | bytearray) -> bytes:
    """Covers the name too, so that one entry cannot stand in for another."""
    total = hashlib.sha256(name.encode())
    total.update(content)
    return total.digest()
