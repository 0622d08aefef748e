"""The wearer's attached files, read in pieces. The last dataset stays loaded for the next run."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from pyodide.ffi import JsException

from wearer.browser.library import require_files
from wearer.core.runs.settings import Attached
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.hermits import FileReading
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.operations import AttachedFile
from wearer.errors import Code, Refused, quoted
from wearer.inputs.datasets import Dataset, Source


class _BlobFile(io.RawIOBase):
    def __init__(self, bridge: Any, blob: Any, described: AttachedFile) -> None:
        self._bridge = bridge
        self._blob = blob
        self._name = described["name"]
        self._size = described["size"]
        self._at = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        length = max(0, min(len(buffer), self._size - self._at))
        try:
            self._bridge.read(self._blob.slice(self._at, self._at + length)).assign_to(
                memoryview(buffer)[:length]
            )
        except JsException:
            raise Refused(
                Code.BAD_DATASET,
                f"{quoted(self._name)} has changed or moved since it was attached. Attach it again.",
            ) from None
        self._at += length
        return length

    def readall(self) -> bytes:
        rest = bytearray(max(0, self._size - self._at))
        self.readinto(rest)
        return bytes(rest)


@dataclass
class _Opener:
    bridge: Any
    blob: Any
    file: AttachedFile

    def __call__(self) -> io.BufferedReader:
        return io.BufferedReader(_BlobFile(self.bridge, self.blob, self.file), 1 << 20)


def attached(files: list[AttachedFile]) -> list[Attached]:
    return [Attached(file["name"], str(position)) for position, file in enumerate(files)]


class Files:
    def __init__(self, bridge: Any, ask: Ask, emit: Callable[[WearEvent], None]) -> None:
        self._bridge = bridge
        self._ask = ask
        self._emit = emit
        self._loaded: tuple[list[tuple[int, str, FileReading, int]], Dataset] | None = None

    def sources(self, wanted: Sequence[Attached], files: list[AttachedFile]) -> list[Source]:
        """`files` are all that the page has named, and `wanted` are some of those."""
        found = []
        for name, place, reading in wanted:
            file, blob = (
                files[int(place)],
                self._ask({"kind": "file", "position": int(place)})["attachment"].blob,
            )
            found.append(Source(name, file["size"], _Opener(self._bridge, blob, file), reading or {}))
        return found

    def load(self, sources: Sequence[Source]) -> Dataset:
        require_files()  # chardet's models
        from wearer.inputs.datasets.load import load

        key = [
            (cast(_Opener, source.open).file["id"], source.name, source.reading, source.edition)
            for source in sources
        ]
        if self._loaded is None or self._loaded[0] != key:
            self._loaded = None  # frees its memory first
            self._loaded = (key, load(sources, self._progress))
        return self._loaded[1]

    def _progress(self, loaded: int, total: int) -> None:
        self._emit({"type": "loading", "what": "dataset", "loaded": loaded, "total": total})
