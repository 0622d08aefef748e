"""Finds the table in a grid of cells: its header, and the titles, notes and units around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice, pairwise, tee, zip_longest
from operator import itemgetter
from typing import cast

from wearer.core.text import counted
from wearer.errors import quoted
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.headings import YEAR, joined
from wearer.inputs.datasets.numbers import MISSING, is_number
from wearer.inputs.datasets.reader import BATCH_CELLS, MIN_BATCH_ROWS, Cell, Row, Unreadable
from wearer.inputs.datasets.table import Table

_HEAD = 60  # rows in which the header is looked for
_TAIL = 12  # and notes
_NOTE = re.compile(r"#|```|\(\d+ rows?\b|(sources?|notes?):", re.I)


def fill(
    table: Table,
    rows: Iterator[Row],
    separated: bool,
    numbers: Iterator[int] | None = None,
) -> bool:
    """False if there is no table. In `separated` text, a row's length shows if its cells have slipped.

    `numbers` gives each row's number in the file, once that row has been taken.
    """
    numbers = numbers or count(1)
    if table.choices.get("leave_out"):
        one, other = tee(table.wanted((n, row) for row, n in zip(rows, numbers, strict=False)))
        numbers, rows = map(itemgetter(0), one), map(itemgetter(1), other)
    chosen = table.choices.get("header_row")
    head, places, above = _head(rows, numbers, chosen or 0)
    if chosen and places[:1] != [chosen] and (head or above):
        sheet = f" of sheet {quoted(table.part)}" if table.part and not separated else ""
        raise Unreadable(f"Row {chosen:,}{sheet} is empty or left out. Set `header_row` to another row.")
    if not head:
        return False
    at = _header_at(head) if chosen is None else 0
    if chosen is None and (found := joined(head, places, at)) and table.edition.revises():
        at, last, names = found
        head[at : last + 1], places[at : last + 1] = [names], [places[last]]
        table.warn(
            f"The header's rows were joined, in names such as {quoted(filled_in(names)[-1])}.", "above_header"
        )
    elif chosen is None and (later := _past_notes(head, at)) and table.edition.revises():
        at = later
    if at or above:
        start = f", starting with {shown(head[0])}" if at else ""
        table.warn(
            f"Left out {counted(at or above, 'row')} above the header{start}.",
            "above_header" if at else "note",
        )
    header, width = head[at], len(filled_in(head[at]))
    if chosen == 0 or (chosen is None and not _is_header(header, head[at + 1 :], table.warn)):
        header, first = [""] * max(map(len, head) if chosen == 0 else [len(header)]), at
        table.used["header_row"] = 0
    else:
        first = at + 1
        table.used["header_row"] = places[at]
    may_have_units = width > 1 and len(head) > first + 2 and chosen != 0 and "leave_out" not in table.choices
    if may_have_units and _is_units(head[first], head[first + 1 :]):
        table.warn(f"Left out the row under the header, {shown(head[first])}, which looks like units.")
        table.used["leave_out"].append(places[first])
        first += 1
    body = _Body(table, header, separated)
    held: list[Row] = []
    held_at: list[int] = []
    for n in range(first, len(head)):
        after_gap = n > 0 and places[n] > places[n - 1] + 1 and places[n] - 1 not in table.used["leave_out"]
        held += [[], head[n]] if after_gap else [head[n]]
        held_at += [places[n]] * (1 + after_gap)
    while more := list(islice(rows, max(MIN_BATCH_ROWS, BATCH_CELLS // len(table.columns)))):
        held += more
        held_at += islice(numbers, len(more))
        body.add(held[:-_TAIL], held_at[:-_TAIL])
        del held[:-_TAIL], held_at[:-_TAIL]
    end = _footer_at(list(map(trimmed, held)), width, table.warn)
    body.add(held[:end], held_at[:end])
    body.report(table.warn)
    return True


def _head(rows: Iterator[Row], numbers: Iterator[int], start: int) -> tuple[list[Row], list[int], int]:
    """The first rows from `start` on that hold anything, their numbers, and how many came before."""
    head: list[Row] = []
    places, above = [], 0
    while len(head) < _HEAD and (row := next(rows, None)) is not None:
        number = next(numbers)
        if not filled_in(row := trimmed(row)):
            continue
        if number < start:
            above += 1
        else:
            head.append(row)
            places.append(number)
    return head, places, above


def trimmed(row: Row) -> Row:
    try:
        return list(map(str.strip, cast(Sequence[str], row)))
    except TypeError:
        return [cell.strip() if isinstance(cell, str) else cell for cell in row]


def filled_in(row: Row) -> list[Cell]:
    return [cell for cell in row if cell != ""]


def extent_of(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell != ""), default=0)


def shown(row: Row) -> str:
    return quoted(", ".join(map(str, filled_in(row)[:8])), 60)


def _header_at(head: list[Row]) -> int:
    """A title is narrower than the table under it."""
    counts = Counter(map(extent_of, head))
    width = max(counts, key=lambda extent: (extent > 1 and counts[extent] > 1, counts[extent], extent))
    for at, row in enumerate(head):
        if is_remark(row) and any(_labels(head[n], head[n + 1 :]) for n in range(at + 1, len(head))):
            continue
        if extent_of(row) >= width and (len(filled_in(row)) > 1 or width <= 2):
            return at
        if len(filled_in(row)) > 1 and not str(row[0]).startswith("#"):
            # Either a title in several cells, or a header that leaves its last columns unnamed.
            wide = next((n for n in range(at + 1, len(head)) if extent_of(head[n]) >= width), None)
            if wide is None or any(map(is_number, head[wide])):
                return at
            if len(filled_in(row)) * 3 > width * 2 and not _labels(head[wide], head[wide + 1 :]):
                return at
    return 0


def _past_notes(head: list[Row], at: int) -> int | None:
    """A whole row of names over figures, under scattered notes of which one reaches as far."""
    width = extent_of(head[at])
    for n, row in enumerate(head[at:-1], at):
        if any(map(is_number, row)) or len(filled_in(head[at])) * 2 > width:
            break
        if len(set(filled_in(row))) >= width:
            return n if any(map(is_number, head[n + 1])) and _labels(row, head[n + 1 : n + 4]) else None
    return None


def is_remark(row: Row) -> bool:
    """A comment, or a line such as "Account:, 42". Either can be as wide as the table."""
    cells = list(map(str, filled_in(row)))
    return cells[0].startswith("# ") or (cells[0].endswith(":") and not cells[-1].endswith(":"))


def _labels(row: Row, rest: list[Row]) -> list[Cell]:
    """The words in a row without numbers that stand above nothing but numbers."""
    if any(map(is_number, row)):
        return []
    columns = zip_longest(row, *rest, fillvalue="")
    return [cell for cell, *below in columns if _words([cell]) and _are_numbers(below)]


def _words(row: Row) -> list[Cell]:
    return [cell for cell in row if str(cell).lower() not in MISSING]


def _are_numbers(cells: Row) -> bool:
    values = filled_in(cells)
    return bool(values) and all(map(is_number, values))


def _is_units(row: Row, rest: list[Row]) -> bool:
    return bool(labels := _labels(row, rest)) and labels == _words(row)


def _is_header(first: Row, rest: list[Row], warn: Warn) -> bool:
    if not _is_data(first, rest):
        return True
    if rest and _counts_up(first) and not any(map(_counts_up, rest)):
        warn(f"The first row, {shown(first)}, was taken for the header.", "taken_for_header")
        return True
    warn(f"The first row, {shown(first)}, looks like data, so the columns are numbered.", "taken_for_data")
    return False


def _counts_up(row: Row) -> bool:
    """A label, then weeks, months or sizes such as 1, 2, 3."""
    figures = [str(cell) for cell in row if is_number(cell)]
    if is_number(row[0]) or len(figures) < 3 or not all(map(str.isdecimal, figures)):
        return False
    return all(int(b) == int(a) + 1 for a, b in pairwise(figures))


def _is_data(first: Row, rest: list[Row]) -> bool:
    numbers = [cell for cell in first if is_number(cell)]
    if not numbers or (len(numbers) > 1 and all(YEAR.fullmatch(str(cell)) for cell in numbers)):
        return False
    for cell, *below in zip_longest(first, *rest, fillvalue=""):
        if cell != "" and not is_number(cell) and _are_numbers(below):
            return False
        if YEAR.fullmatch(str(cell)) and not any(YEAR.fullmatch(str(value)) for value in below):
            return False
    return True


def _footer_at(tail: list[Row], width: int, warn: Warn) -> int:
    end = len(tail)
    for at in reversed(range(end)):
        cells = filled_in(tail[at])
        if len(cells) > 1 or width < 2 or (cells and is_number(cells[0])):
            break
        # A lone cell may be a sparse row. It is a note only if it is set apart, or worded as one.
        if not cells or _NOTE.match(str(cells[0])):
            end = at
    if notes := [row for row in tail[end:] if filled_in(row)]:
        warn(f"Left out {counted(len(notes), 'row')} under the table, starting with {shown(notes[0])}.")
    return end


class _Body:
    def __init__(self, table: Table, header: Row, separated: bool) -> None:
        self._table = table
        self._header = header[: extent_of(header) or len(header)]
        self._room = len(header) if separated else None
        self._repeats = self._short = 0
        for name in self._header:
            table.add_column(str(name))

    def add(self, rows: list[Row], numbers: list[int]) -> None:
        width = len(self._table.columns)
        if set(map(len, rows)) != {width}:
            rows = list(map(trimmed, rows))
            filled = [row.count("") < len(row) for row in rows]
            rows, numbers = self._squared(list(compress(rows, filled))), list(compress(numbers, filled))
        batch = [trimmed(cells) for cells in zip(*rows, strict=True)]
        # Empty rows and repeated headers are rare, and the columns tell quickly whether to look for them.
        if all("" in cells for cells in batch) or self._may_repeat(batch):
            rows = list(zip(*batch, strict=True))
            filled = [row.count("") < len(row) for row in rows]
            kept = [has and not self._repeats_header(row) for has, row in zip(filled, rows, strict=True)]
            self._repeats += sum(filled) - sum(kept)
            batch, numbers = list(zip(*compress(rows, kept), strict=True)), list(compress(numbers, kept))
        if batch:
            self._table.add(batch, numbers)

    def _repeats_header(self, row: Row) -> bool:
        return any(self._header) and list(row[: len(self._header)]) == self._header

    def _may_repeat(self, batch: list[Row]) -> bool:
        return all(name in cells for name, cells in zip(self._header, batch, strict=False))

    def _squared(self, rows: list[Row]) -> list[Row]:
        for row in rows:
            self._short += self._room is not None and len(row) < len(self._header)
            if len(row) > len(self._table.columns):
                extent = extent_of(row)
                if self._room is not None and extent > self._room:
                    raise Unreadable(
                        f"The row {shown(row)} has {extent} cells, and the header has {self._room}. "
                        "Put quotes round values that contain the separator, or name every column."
                    )
                while len(self._table.columns) < extent:
                    self._table.add_column("")
        width = len(self._table.columns)
        return [[*row[:width], *[""] * (width - len(row))] for row in rows]

    def report(self, warn: Warn) -> None:
        if self._repeats:
            warn(f"Left out {counted(self._repeats, 'repeat')} of the header.")
        if self._short:
            warn(f"Filled out {counted(self._short, 'short row')} with NULL at the end.")
