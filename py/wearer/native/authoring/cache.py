"""What packing keeps on disk to be quick next time. Any entry may go, and a damaged one counts as none."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

from wearer.native.places import compiled_folder

MAX_BYTES = 512 << 20
_CHECK = 32
_BLOCK = 4096  # what even a small file takes


class Cache:
    def __init__(self) -> None:
        self._folder = _private_folder()
        self._has_grown = False

    def get(self, kind: str, key: str) -> bytes | None:
        if self._folder:
            path = self._folder / _name(kind, key)
            with contextlib.suppress(OSError), path.open("rb") as file:
                check, content = file.read(_CHECK), file.read()
                if check == _check(path, content):
                    os.utime(path)
                    return content
        return None

    def put(self, kind: str, key: str, content: bytes) -> None:
        if self._folder:
            path, self._has_grown = self._folder / _name(kind, key), True
            with contextlib.suppress(OSError):
                with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                    file.writelines([_check(path, content), content])
                Path(file.name).replace(path)

    def close(self) -> None:
        """Removes the entries that were used longest ago."""
        if self._folder and self._has_grown:
            with contextlib.suppress(OSError):
                entries = [(entry.stat(), entry.path) for entry in os.scandir(self._folder)]
                total = 0
                for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
                    total += max(status.st_size, _BLOCK)
                    if total > MAX_BYTES:
                        Path(path).unlink(missing_ok=True)


def _private_folder() -> Path | None:
    """What lies here ends up in shells, so nobody else may be able to write to it."""
    folder = compiled_folder() / "packing"
    try:
        for each in (folder.parent.parent, folder.parent, folder):
            each.mkdir(0o700, parents=True, exist_ok=True)
        statuses = folder.parent.stat(), folder.stat()
    except OSError:
        return None
    if os.name == "posix" and any(each.st_uid != os.getuid() or each.st_mode & 0o022 for each in statuses):
        return None
    return folder


def _name(kind: str, key: str) -> str:
    return f"{hashlib.sha256(key.encode(errors='surrogatepass')).hexdigest()}.{kind}"


def _check(path: Path, content: bytes) -> bytes:
    total = hashlib.sha256(path.name.encode())
    total.update(content)
    return total.digest()
