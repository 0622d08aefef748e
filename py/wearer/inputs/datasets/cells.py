"""A workbook's cells as a person reads them, whatever the file's format."""

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from wearer.core.text import listed
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.declared import Declared
from wearer.inputs.datasets.merged_cells import MergedCells, Range
from wearer.inputs.datasets.reader import Cell, Numbered
from wearer.inputs.datasets.sheet import Sheet
from wearer.inputs.datasets.table import Table

HIDDEN_CELLS = "Its hidden rows and columns were read too."
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a number format


class Stored(NamedTuple):
    value: object
    number_format: str = ""
    is_struck: bool = False


class Amended(NamedTuple):
    """Text of which a part is struck through."""

    whole: str
    standing: str


StoredRow = tuple[int, dict[int, Stored]]  # its number, and its filled cells by their place from 0


def amended(runs: list[tuple[str, bool]]) -> str | Amended:
    """Each run of text comes with whether it is struck."""
    whole, standing = "".join(text for text, _ in runs), "".join(text for text, struck in runs if not struck)
    return whole if standing == whole else Amended(whole, standing)


class Cells:
    def __init__(self, sheet: Sheet, allowance: Allowance) -> None:
        self._sheet, self._allowance = sheet, allowance
        self._edition = sheet.reading.edition
        self._struck: dict[int, None] = {}

    def tables(
        self, stored: Iterable[StoredRow], merged: Iterable[Range], declared: list[Declared], is_hidden: bool
    ) -> list[Table]:
        sheet = self._sheet
        if is_hidden:
            sheet.warn("It is hidden in the workbook, and a hermit can read it.")
        rows = self._counted(MergedCells(merged, sheet.warn, sheet.header_row).read(self._rows(stored)))
        if declared and sheet.header_row is None and self._edition.revises():
            return sheet.declared_tables(rows, declared, self._allowance)
        return sheet.tables(rows)

    def _counted(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        for number, row in rows:
            self._allowance.spend_on_text(sum(len(cell) for cell in row if isinstance(cell, str)))
            yield number, row

    def _rows(self, stored: Iterable[StoredRow]) -> Iterator[Numbered]:
        """One empty row stands for a gap of any length."""
        last = width = 0
        for number, filled in stored:
            if number <= last:
                continue
            if number > last + 1:
                yield last + 1, []
            last = number
            extent = max(filled, default=-1) + 1
            width = max(width, extent)
            self._allowance.spend_on_cells(width if filled else 0)
            row: list[Cell] = [""] * extent
            for at, cell in filled.items():
                row[at] = self._cell(cell, number, at)
            yield number, row
        if self._struck:  # people strike out what is cancelled, and also what is done
            self._sheet.warn(
                f"Struck cells were read like any others, in row {listed(list(self._struck), 12)}.",
                "rows_kept",
            )

    def _cell(self, cell: Stored, number: int, at: int) -> Cell:
        value, form, is_struck = cell
        if isinstance(value, Amended):
            is_struck = not value.standing.strip()
            if is_struck or not self._edition.revises():
                value = value.whole
            else:
                value = value.standing
                self._sheet.warn("Where part of a cell's text is struck through, that part was left out.")
        if is_struck:
            self._struck[number] = None
        if isinstance(value, datetime.datetime):
            has_time = value.time() != datetime.time() or "h" in form.lower()
            return str(value if has_time else value.date())
        if isinstance(value, datetime.timedelta):
            self._sheet.elapsed.add(at)
            return _duration(value, fractions=bool(value.microseconds) and self._edition.revises())
        if not isinstance(value, int | float):
            return str(value)
        if _is_percentage(form) and not isinstance(value, bool) and self._edition.revises():
            # A fourth decimal keeps 1.234% from passing for thousands.
            return re.sub(r"\.[0-9]{3}$", r"\g<0>0", f"{value * 100:.15g}") + "%"
        if type(value) is int and re.fullmatch("00+", form):
            return str(value).zfill(len(form))  # a code, shown with its leading zeros
        return value


@lru_cache(256)
def _is_percentage(form: str) -> bool:
    return "%" in _LITERAL.sub("", form).partition(";")[0]


def _duration(value: datetime.timedelta, fractions: bool) -> str:
    seconds, thousandths = divmod(round(abs(value.total_seconds()) * 1000), 1000)
    if not fractions:
        seconds, thousandths = round(abs(value.total_seconds())), 0
    text = f"{'-' * (value.days < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{text}.{thousandths:03}" if thousandths else text
