"""What every format's reader shares."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from wearer.inputs.datasets import Source
from wearer.inputs.datasets.edition import Edition
from wearer.inputs.datasets.findings import Warn

Cell = str | int | float | None
Row = Sequence[Cell]
Numbered = tuple[int, Row]  # as a spreadsheet counts it

MAX_COLUMNS = 2000  # SQLite's own limit
BATCH_CELLS = 4000  # few enough to stay in the processor's cache
MIN_BATCH_ROWS = 100
CHUNK = 1 << 20


class Unreadable(Exception):
    """The cause and the next step. `load` puts the file's name before them."""


class TooLarge(Unreadable):
    """A file that is within the limit as stored, and over it once unpacked."""


@dataclass(frozen=True)
class Reading:
    source: Source
    warn: Warn
    reached: Callable[[float], None]  # the share of the file that has been read
    expected: str = ""  # a column's name. A first line with nothing else is the header of the only column
    edition: Edition = field(default_factory=Edition)

    def open(self) -> BinaryIO:
        """The file, reporting progress as it is read."""
        return io.BufferedReader(_Watched(self), 1 << 16)


class _Watched(io.RawIOBase):
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._file = reading.source.open()
        self._done = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._done += len(data)
        self._reading.reached(self._done / max(1, self._reading.source.size))
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()
