"""Rows that wait for their types, which are known only once the last row has been seen."""

import marshal
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Any, TypeVar, cast

from wearer.core.shapes.hermits import TableReading
from wearer.core.text import counted, listed
from wearer.errors import quoted
from wearer.inputs.datasets import notations, totals
from wearer.inputs.datasets.column import Column, Packed, unpack
from wearer.inputs.datasets.database import MAX_STORED, column_names
from wearer.inputs.datasets.edition import Edition
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.reader import MAX_COLUMNS, Cell, Row, TooLarge, Unreadable

_FIGURE_COLUMNS = 12  # that are added up
_ROWS_NAMED = 12

Item = TypeVar("Item")


class Table:
    def __init__(
        self,
        part: str = "",
        usual_mark: str | None = None,
        keep_empty: bool = False,
        choices: TableReading | None = None,
        encoding: str = "",
        edition: Edition | None = None,
    ) -> None:
        self.part = part  # its name within the file, such as a sheet's
        self.choices: TableReading = choices or {}
        self.used: TableReading = {"leave_out": []}  # as chosen or guessed
        self.encoding = encoding
        self.edition = edition or Edition()
        self.elapsed: set[int] = set()  # the columns that a workbook formats as durations
        self.warn = Warn()  # these wait for the table's name
        self.columns: list[Column] = []
        self._usual_mark = usual_mark
        self._keep_empty = keep_empty  # the format tells an empty string from no value
        self._batches: deque[bytes] = deque()  # packed: as objects they would take ten times the room
        self._held = 0
        self._numbers = array("i")  # of each row in its file
        self._labelled: set[int] = set()  # the positions of rows that are worded as totals
        self._stored: list[int] = []
        self._durations: list[int] = []

    def add_column(self, name: str) -> None:
        if len(self.columns) == MAX_COLUMNS:
            raise Unreadable(f"It has more than {MAX_COLUMNS:,} columns. Remove some, then attach it again.")
        self.columns.append(Column(name))

    def wanted(self, rows: Iterable[tuple[int, Item]]) -> Iterator[tuple[int, Item]]:
        """Numbered rows, without those that the wearer leaves out."""
        unwanted = set(self.choices.get("leave_out", []))
        for number, row in rows:
            if number in unwanted:
                self.used["leave_out"].append(number)
            else:
                yield number, row

    def add(self, batch: Sequence[Row], numbers: Sequence[int] = ()) -> None:
        """Takes a batch of rows, given column by column."""
        before = len(self._numbers)
        self._numbers.extend(numbers or range(before + 1, before + 1 + len(batch[0])))
        packed = self._hold(batch)
        self._held += len(self._batches[-1])
        if self._held > MAX_STORED:
            raise TooLarge("It has too many cells. Remove some rows or columns, then attach it again.")
        for column, cells, joined in zip(self.columns, batch, packed, strict=True):
            if column.has_words and "leave_out" not in self.choices:
                self._labelled.update(before + at for at in totals.labelled(cells, joined))

    def _hold(self, batch: Sequence[Row]) -> list[Packed]:
        packed = [column.observe(cells) for column, cells in zip(self.columns, batch, strict=True)]
        self._batches.append(marshal.dumps((len(batch[0]), packed)))
        return packed

    def _opened(self, held: bytes) -> list[Packed]:
        rows, batch = marshal.loads(held)
        return [*batch, *[[None] * rows] * (len(self.columns) - len(batch))]

    def settle(self, warn: Warn) -> list[tuple[str, str]]:
        """Gives the names and types of the columns that are stored."""
        self._name_columns(warn)
        self._read_notations(warn)
        if self._durations or any(map(self.choices.get, ("types", "decimal_mark", "date_order"))):
            self._observe_again(set())
        if "leave_out" in self.choices:
            self._report_chosen_rows(warn)
        elif left_out := self._find_totals(warn):
            self.used["leave_out"] += [self._numbers[at] for at in left_out]
            self._observe_again(set(left_out))
        marks = self._shown_marks()
        orders = [order for column in self.columns for order in column.dates.shown_order()]
        for column in (stored := [self.columns[at] for at in self._stored]):
            column.settle(marks, self._usual_mark, replace(warn, column=column.name), orders)
        self._note_used("decimal_mark", {column.mark for column in stored if column.mark_mattered})
        self._note_used(
            "date_order", {column.dates.order for column in stored if column.dates.order_mattered}
        )
        return [(column.name, column.type) for column in stored]

    def as_written(self, warn: Warn) -> tuple[list[str], list[Row]]:
        """In place of `settle` and `drain`: the columns' names, and the rows with no type given to them."""
        self._name_columns(warn)
        rows: list[Row] = []
        while self._batches:
            batch = self._opened(self._batches.popleft())
            rows += zip(*(unpack(batch[at]) for at in self._stored), strict=True)
        return [self.columns[at].name for at in self._stored], rows

    def _name_columns(self, warn: Warn) -> None:
        everything = range(len(self.columns))
        self._stored = [at for at in everything if not self.columns[at].is_margin] or list(everything)
        names = column_names([self.columns[at].name for at in self._stored], warn)
        for at, name in zip(self._stored, names, strict=True):
            self.columns[at].name = name

    def _read_notations(self, warn: Warn) -> None:
        first = self._opened(self._batches[0]) if self._batches else []

        def values(at: int, find: Callable[[Iterable[Cell]], list[str]]) -> list[str]:
            """The first batch rules out most columns, without the others being opened."""
            fits = any(map(notations.could_fit, unpack(first[at]))) or not any(unpack(first[at]))
            return find(chain.from_iterable(self._cells(at))) if fits else []

        lists: dict[int, list[str]] = {}
        for at in self._stored if first else []:
            column = self.columns[at]
            wanted = self.choices.get("types", {}).get(column.name)
            if column.has_words and wanted in (None, "number") and (times := values(at, notations.times)):
                self._read_times(at, times, bool(wanted), replace(warn, column=column.name))
            elif column.marks == {","} and not wanted and "decimal_mark" not in self.choices:
                lists[at] = values(at, notations.choice_lists)
        proven = any("," in each.shown_mark() and not lists.get(at) for at, each in enumerate(self.columns))
        for at, found in lists.items():
            if found and (not proven or found[0].count(",") > 1):
                self._read_lists(at, found[0], replace(warn, column=self.columns[at].name))

    def _read_times(self, at: int, times: list[str], is_chosen: bool, warn: Warn) -> None:
        name, is_formatted = f"Column {quoted(warn.column, 60)}", at in self.elapsed
        if not (is_formatted or is_chosen or notations.are_durations(warn.column, times)):
            return
        colons = {time.count(":") for time in times}
        if len(colons) > 1 and not is_formatted:
            warn(f"{name} has times with two parts and with three, so 5:30 could be hours or minutes.")
        elif self.edition.revises():
            self._durations.append(at)
            doubt = " If they are minutes and seconds, the numbers are minutes." if colons == {1} else ""
            hours = f"{quoted(times[0])} is {notations.in_hours(times[0]):g}"
            warn(f"{name} holds durations, which were read as numbers of hours: {hours}.{doubt}")

    def _read_lists(self, at: int, value: str, warn: Warn) -> None:
        name = f"Column {quoted(warn.column, 60)}"
        # Text that is not separated by commas is often from where they are the decimal mark.
        if self.encoding and not self._usual_mark and value.count(",") == 1:
            if any(str(cell).isdigit() for cells in self._cells(at) for cell in cells):
                warn(
                    f"{name}: {quoted(value)} was read as a decimal, and could list choices.",
                    "merged_numbers",
                )
        elif self.edition.revises():
            self.choices["types"] = {**self.choices.get("types", {}), warn.column: "text"}
            warn(f"{name} stays text, because {quoted(value)} could be a list of choices.", "kept_as_text")

    def _note_used(self, key: str, values: set[Any]) -> None:
        if value := self.choices.get(key) or (len(values) == 1 and values.pop()):
            cast(dict[str, Any], self.used)[key] = value

    def _shown_marks(self) -> set[str]:
        return {mark for column in self.columns for mark in column.shown_mark()}

    def _observe_again(self, without: set[int]) -> None:
        """Under the wearer's choices, and with no say for the rows that are left out."""
        self.columns = [Column(column.name, self.choices) for column in self.columns]
        start = 0
        for _ in range(len(self._batches)):
            batch = list(map(unpack, self._opened(self._batches.popleft())))
            for at in self._durations:
                batch[at] = list(map(notations.in_hours, batch[at]))
            kept = [at not in without for at in range(start, start + len(batch[0]))]
            start += len(kept)
            if any(kept):
                self._hold(batch if all(kept) else [list(compress(cells, kept)) for cells in batch])

    def _report_chosen_rows(self, warn: Warn) -> None:
        if rows := self.used["leave_out"]:
            warn(f"Left out {counted(len(rows), 'row')}, as chosen: {listed(rows)}.", "rows_left_out")
        if absent := sorted(set(self.choices["leave_out"]) - set(rows)):
            warn(f"Some rows to leave out are rows that it does not have: {listed(absent)}.", "rows_absent")

    def _find_totals(self, warn: Warn) -> list[int]:
        shown = self._shown_marks()
        marks = {
            at: column.likely_mark(shown, self._usual_mark)[0] or "."
            for at, column in enumerate(self.columns)
            if column.has_figures
        }
        marks = dict(list(marks.items())[-_FIGURE_COLUMNS:])
        if not marks or not (len(self._numbers) <= totals.SMALL or self._labelled or self._ends_high(marks)):
            return []
        figures = [self._figures(at, mark) for at, mark in marks.items()]
        found = totals.find(figures, sorted(self._labelled), self._unnamed)
        columns = ", ".join(quoted(self.columns[at].name, 60) for at in list(marks)[:5])
        if found.sure:
            warn(
                f"Left out {counted(len(found.sure), 'total row')}, which would be counted twice in a sum "
                f"of {columns}: {self._named(found.sure)}.",
                "rows_left_out",
            )
        for rows, doubt in (
            (found.only_label, "worded as a total, which the figures do not bear out"),
            (found.only_figures, "equal to the sum of the rows above, with no label that says so"),
        ):
            if rows:
                warn(
                    f"Kept {counted(len(rows), 'row')} {doubt}: {self._named(rows)}. A total would be "
                    f"counted twice in a sum of {columns}.",
                    "rows_kept",
                )
        return found.sure

    def _ends_high(self, marks: dict[int, str]) -> bool:
        batches = [self._opened(held) for held in list(self._batches)[-2:]]
        for at, mark in marks.items():
            cells = [cell for batch in batches for cell in unpack(batch[at])][-30:]
            *before, last = totals.figures(cells, mark)
            if abs(last) > abs(sum(before)) / 2:
                return True
        return False

    def _cells(self, at: int) -> Iterator[Row]:
        return (unpack(self._opened(held)[at]) for held in self._batches)

    def _figures(self, at: int, mark: str) -> list[Sequence[float]]:
        readings: list[Sequence[float]] = []
        for within in (False, True)[: 1 + self.columns[at].has_words]:
            values = array("d")
            for cells in self._cells(at):
                values.extend(totals.figures(cells, mark, within))
            readings.append(values)
        return readings

    def _unnamed(self) -> set[int]:
        """The rows with no text at all, if most rows have some."""
        worded = [at for at, column in enumerate(self.columns) if column.has_words and not column.has_figures]
        named: list[bool] = []
        for batch in map(self._opened, self._batches):
            named += map(any, zip(*(unpack(batch[at]) for at in worded), strict=True))
        return {at for at, has in enumerate(named) if not has} if sum(named) * 2 > len(named) else set()

    def _named(self, positions: list[int]) -> str:
        names, start = [], 0
        for size, batch in map(marshal.loads, self._batches):
            for at in positions[:_ROWS_NAMED]:
                if start <= at < start + size:
                    cells = [_shown(cell) for packed in batch if (cell := unpack(packed)[at - start])]
                    names.append(f"row {self._numbers[at]} {quoted(', '.join(cells[:8]), 60)}")
            start += size
        return listed([*names, *positions[_ROWS_NAMED:]], _ROWS_NAMED, last=", ")

    def drain(self, reached: Callable[[float], None]) -> Iterator[Iterator[Row]]:
        """Gives the typed rows batch by batch, and frees each batch for the database to grow into."""
        total = len(self._batches)
        while self._batches:
            batch = self._opened(self._batches.popleft())
            typed = [self.columns[at].convert(batch[at], self._keep_empty) for at in self._stored]
            yield zip(*typed, strict=True)
            reached(1 - len(self._batches) / total)


def _shown(cell: object) -> str:
    """With the 15 digits that a spreadsheet shows."""
    return str(float(f"{cell:.15g}") if isinstance(cell, float) else cell)
