"""The folder of an author's script, read only as far as packing asks."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from wearer.core.shells.shell import MAX_SHELL
from wearer.core.text import megabytes
from wearer.packing.problems import ScriptError
from wearer.packing.script import MAIN


class Project(Mapping[str, bytes]):
    """Names match exactly, and in one Unicode form, whatever the file system would let pass."""

    def __init__(self, script: Path) -> None:
        self._script = script
        self._root = script.parent.resolve()
        self._listings: dict[Path, dict[str, Path]] = {}
        self._read: dict[str, bytes] = {}

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._find(name) is not None

    def __getitem__(self, name: str) -> bytes:
        if name not in self._read:
            self._read[name] = self._content(name)
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return self._walk(self._root, "")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def seen(self) -> dict[str, Any]:
        """All that has been learned of the folder, as JSON."""
        return {
            "folders": {str(folder): list(listing) for folder, listing in self._listings.items()},
            "files": {name: _digest(content) for name, content in self._read.items()},
        }

    def is_as(self, seen: dict[str, Any]) -> bool:
        listed = (list(self._listing(Path(folder))) == names for folder, names in seen["folders"].items())
        read = (name in self and _digest(self[name]) == digest for name, digest in seen["files"].items())
        return all(listed) and all(read)

    def _content(self, name: str) -> bytes:
        path = self._find(name)
        if path is None:
            raise KeyError(name)
        # The folder may be a stranger's, and must not get other files of this computer packed.
        if not path.resolve().is_relative_to(self._root):
            raise ScriptError(
                name, 0, "This is a link that leads out of the script's folder. Copy the file in."
            )
        try:
            if path.stat().st_size + sum(map(len, self._read.values())) > MAX_SHELL:
                raise ScriptError(name, 0, f"With this, the shell is over {megabytes(MAX_SHELL)}. Pack less.")
            return path.read_bytes()
        except OSError as error:
            raise ScriptError(name, 0, f"This cannot be read: {error.strerror}.") from None

    def _find(self, name: str) -> Path | None:
        path: Path | None = self._root
        for part in [self._script.name] if name == MAIN else name.split("/"):
            path = path and self._listing(path).get(unicodedata.normalize("NFC", part))
        return path if path and os.path.isfile(path) else None  # noqa: PTH113 (never raises)

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            try:
                paths = sorted(folder.iterdir())
            except OSError:
                paths = []
            self._listings[folder] = {unicodedata.normalize("NFC", path.name): path for path in paths}
        return self._listings[folder]

    def _walk(self, folder: Path, prefix: str) -> Iterator[str]:
        for name, path in self._listing(folder).items():
            if prefix + name in self:
                yield prefix + name
            elif not (path.is_symlink() or name == "__pycache__" or "pyvenv.cfg" in self._listing(path)):
                yield from self._walk(path, f"{prefix}{name}/")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
