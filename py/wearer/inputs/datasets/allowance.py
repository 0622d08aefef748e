"""How much a file may grow as it is read. Compression, shared strings and computed columns all enlarge it."""

from wearer.core.text import megabytes
from wearer.inputs.datasets import MAX_DATASET
from wearer.inputs.datasets.reader import TooLarge

_ALWAYS = 32 << 20
_GROWTH = 200  # times the file's size
_CELL = 8  # what a cell counts for, filled or not


class Allowance:
    def __init__(self, file_size: int) -> None:
        self.total = _ALWAYS + _GROWTH * file_size
        self._spent = self._text = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self.total:
            raise _grown(self.total)

    def spend_on_cells(self, count: int) -> None:
        self.spend(_CELL * count)

    def spend_on_text(self, length: int) -> None:
        self._text += length
        if self._text > MAX_DATASET:
            raise _grown(MAX_DATASET)
        self.spend(length)


def _grown(limit: int) -> TooLarge:
    return TooLarge(
        f"It grows past {megabytes(limit)} as it is read, which is the limit for a file of its size. "
        "Export the rows and columns that you need as CSV."
    )
