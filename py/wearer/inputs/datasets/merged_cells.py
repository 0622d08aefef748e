"""A sheet's rows as a person reads its merged cells, of which the file fills only the first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from wearer.errors import quoted
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.headings import LONGEST_HEADING
from wearer.inputs.datasets.numbers import is_number
from wearer.inputs.datasets.reader import Cell, Numbered, Row

Range = tuple[int, int, int, int]  # left, top, right and bottom, from 1
_HEAD = 60  # rows in which a heading over several columns is looked for
_TITLE_CELLS = 2  # a row with more is part of the table
_REPEATED = "A label that is merged over several rows was repeated in each."
_ONCE = "A figure that is merged over several rows is only in the first, so that a sum counts it once."


class MergedCells:
    def __init__(self, ranges: Iterable[Range], warn: Warn, header_row: int | None) -> None:
        self._warn, self._header_row = warn, header_row
        # By a merged cell's row, and then by its place in that row.
        self._last_row: dict[int, dict[int, int]] = defaultdict(dict)
        self._width: dict[int, dict[int, int]] = defaultdict(dict)
        for left, top, right, bottom in sorted(ranges):
            if bottom > top:
                self._last_row[top][left - 1] = bottom
            if right > left:
                self._width[top][left - 1] = right - left + 1

    def read(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        rows = self._repeated(rows) if self._last_row else rows
        head = list(islice(rows, _HEAD))
        self._join_headings(head)
        return chain(head, rows)

    def _repeated(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        labels: dict[int, tuple[int, Cell]] = {}  # by place, each with its last row
        for number, row in rows:
            if not row:
                yield number, row
                continue
            labels = {at: label for at, label in labels.items() if label[0] >= number}
            cells = [*row, *[""] * (max(labels, default=-1) + 1 - len(row))]
            for at, (_, label) in labels.items():
                cells[at] = label if cells[at] == "" else cells[at]
            if labels:
                self._warn(_REPEATED)
            first = _filled(cells)[:1]  # a number there, such as a year, names its row
            for at, last in self._last_row.get(number, {}).items():
                if _cell(cells, at) == "":
                    continue
                if is_number(cells[at]) and at not in first:
                    self._warn(_ONCE)
                else:
                    labels[at] = last, cells[at]
            yield number, cells

    def _join_headings(self, head: list[Numbered]) -> None:
        """Q1 over Units and Revenue gives "Q1 Units" and "Q1 Revenue", and leaves its own row empty."""
        joined: Cell = ""
        for at in range(len(head) - 2):
            (number, upper), (below, lower) = head[at : at + 2]
            is_chosen = self._header_row in (0, number)
            if not is_chosen and self._heads(number, upper, lower, head[at + 2][1]):
                pairs = zip_longest(self._spread(number, upper), lower, fillvalue="")
                names: Row = [name if top in ("", name) else f"{top} {name}".strip() for top, name in pairs]
                # Within a heading of the lower row, only the first cell is filled.
                inner = {c for start, n in self._widths(below, lower) for c in range(start + 1, start + n)}
                head[at] = number, []
                head[at + 1] = below, ["" if c in inner else name for c, name in enumerate(names)]
                joined = names[self._widths(number, upper)[0][0]]
            elif joined or len(_filled(upper)) > _TITLE_CELLS:
                break
        if joined:
            self._warn(f"The header's rows were joined, in names such as {quoted(joined)}.")

    def _widths(self, number: int, row: Row) -> list[tuple[int, int]]:
        """Where each filled cell that spans several columns starts, and how many it spans."""
        found, end = [], 0
        for start, width in sorted(self._width.get(number, {}).items()):
            if start >= end and _cell(row, start) != "":  # only a damaged file has ranges that overlap
                found.append((start, width))
                end = start + width
        return found

    def _spread(self, number: int, row: Row) -> Row:
        cells = list(row)
        for start, width in self._widths(number, row):
            cells[start : start + width] = [row[start]] * width
        return cells

    def _heads(self, number: int, upper: Row, lower: Row, after: Row) -> bool:
        """Whether `upper` groups the names in `lower`, and is neither a title nor the whole header."""
        widths, names = dict(self._widths(number, upper)), _filled(lower)
        if widths and any(len(str(cell)) > LONGEST_HEADING for cell in [*upper, *lower]):
            return False
        alone = [at for at in _filled(upper) if at not in widths]
        if not widths or not names or (len(_filled(upper)) == 1 and min(widths) <= names[0]):
            return False
        if any(_cell(lower, at) not in ("", upper[at]) for at in alone):
            return False
        under = self._spread(number + 1, lower)
        spanned = [at for at in _filled(self._spread(number, upper)) if at not in alone]
        if any(_cell(under, at) == "" for at in spanned):
            return False
        if any(_cell(lower, at) == upper[at] for at in alone):
            return True  # a name is merged over both rows
        return not any(is_number(lower[at]) for at in names) and any(
            is_number(_cell(after, at)) for at in spanned
        )


def _cell(row: Row, at: int) -> Cell:
    return row[at] if at < len(row) else ""


def _filled(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if cell != ""]
