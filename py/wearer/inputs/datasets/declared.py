"""The tables that a workbook declares, cut out of their sheet."""

import marshal
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from wearer.inputs.datasets import totals
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.grid import filled_in
from wearer.inputs.datasets.reader import Cell, Numbered


class Declared(NamedTuple):
    """Rows and columns are counted from 1, and the last ones are included."""

    top: int
    left: int
    bottom: int
    right: int
    name: str
    has_header: bool
    has_totals: bool


class Cutter:
    def __init__(self, rows: Iterator[Numbered], declared: list[Declared], allowance: Allowance) -> None:
        self._held = {number: marshal.dumps([*row]) for number, row in rows}  # far smaller than objects
        self._numbers = list(self._held)
        self._corners = {(table.top, table.left) for table in declared}
        self._tops = {table.top for table in declared}
        self._allowance = allowance

    def cut(self, table: Declared) -> Iterator[Numbered]:
        """With the columns and rows that were typed right against it, which look like part of it."""
        left, right, last = table.left - 1, table.right, table.top - 1
        header = self._row(table.top)
        while filled_in(header[right : right + 1]) and (table.top, right + 1) not in self._corners:
            right += 1
        for at in range(bisect_left(self._numbers, table.top), len(self._numbers)):
            row = self._row(number := self._numbers[at])
            cells = row[left:right]
            if number > table.bottom:
                is_full = len(filled_in(cells)) * 2 > right - left or totals.labelled(cells, cells)
                if table.has_totals or number > last + 1 or number in self._tops or not is_full:
                    return
            row[left:right] = [""] * len(cells)
            self._held[number], last = marshal.dumps(row), number
            yield number, cells

    def rest(self) -> Iterator[Numbered]:
        return ((number, self._row(number)) for number in self._numbers)

    def _row(self, number: int) -> list[Cell]:
        row: list[Cell] = marshal.loads(self._held[number]) if number in self._held else []
        self._allowance.spend(1 + len(row))
        return row
