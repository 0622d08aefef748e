"""Parts a grid into its tables. An empty row or column is not enough, as single tables have them too."""

import marshal
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile, zip_longest
from operator import itemgetter
from typing import NamedTuple

from wearer.inputs.datasets import totals
from wearer.inputs.datasets.edition import Edition
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.grid import extent_of, filled_in, is_remark, trimmed
from wearer.inputs.datasets.headings import YEAR, are_numbers
from wearer.inputs.datasets.numbers import MISSING, is_number
from wearer.inputs.datasets.reader import Numbered, Row

_STRETCH = 200  # rows that are passed on at a time
SAMPLE = 60  # rows by which a table is known
_AHEAD = 16  # rows after a gap that show what follows it
_TITLE_ROWS = 3

Stretches = Iterator[list[Numbered]]


class Region(NamedTuple):
    rows: Iterator[Numbered]  # to be read before the next region is asked for
    left: int = 0  # the columns before it


def find(rows: Iterator[Numbered], edition: Edition, warn: Warn) -> Iterator[Region]:
    for band in _Stack(rows, edition, warn):
        head = list(islice(band, SAMPLE))
        edges = _edges([trimmed(row) for _, row in head])
        band = chain(head, band)
        if not (edges and edition.revises()):
            yield Region(band)
            continue
        # Packed, because as objects the rows would take ten times the room.
        sides: dict[tuple[int, int | None], list[bytes]] = {
            span: [] for span in zip_longest([0, *edges], edges)
        }
        while stretch := list(islice(band, _STRETCH)):
            for (left, right), held in sides.items():
                held.append(marshal.dumps([(number, row[left:right]) for number, row in stretch]))
        for (left, _), held in sides.items():
            for part in _Stack(chain.from_iterable(map(marshal.loads, held)), edition, warn):
                yield Region(part, left)


class _Stack:
    """The tables that stand one above another."""

    def __init__(self, rows: Iterator[Numbered], edition: Edition, warn: Warn) -> None:
        self._rows, self._edition, self._warn = rows, edition, warn
        self._waiting: list[Numbered] = []
        self._has_doubted = False

    def __iter__(self) -> Iterator[Iterator[Numbered]]:
        while self._top_up():
            yield chain.from_iterable(self._table())

    def _top_up(self) -> bool:
        self._waiting += islice(self._rows, _STRETCH + _AHEAD - len(self._waiting))
        return bool(self._waiting)

    def _table(self) -> Stretches:
        sample: list[Row] = []
        last = 0
        while self._top_up():
            rows, end = self._waiting, None
            stretch = rows[:_STRETCH]
            is_plain = len(sample) == SAMPLE and all(map(any, map(itemgetter(1), stretch)))
            for at, (number, row) in enumerate(stretch[-1:] if is_plain else stretch):
                if row.count("") < len(row):
                    last = number
                    if len(sample) < SAMPLE and filled_in(row := trimmed(row)):
                        sample.append(row)
                elif sample and self._starts_table(sample, rows[at + 1 : at + _AHEAD], last):
                    end = at + 1
                    break
            self._waiting = rows[end or _STRETCH :]
            yield stretch[:end]
            if end:
                return

    def _starts_table(self, sample: list[Row], ahead: list[Numbered], last: int) -> bool:
        """Whether the rows `ahead` of an empty one are another table than that which ends at row `last`."""
        if not ahead or not any(ahead[0][1]):
            return False
        if not _are_names(filled_in(trimmed(ahead[0][1]))[1:]):
            return False  # the usual case, and quick to tell
        rows = [trimmed(row) for _, row in ahead]
        at = 0
        while at + 1 < len(rows) and _is_title(rows[at], rows[at + 1]):
            at += 1
        header, titles = rows[at], list(filter(filled_in, rows[:at]))
        below = list(takewhile(filled_in, rows[at + 1 :]))
        if not below or len(titles) > _TITLE_ROWS or not _could_head(header, bool(titles)):
            return False
        above = body_of(sample)
        if not above or (header in sample and all(title in sample for title in titles)):
            return False  # a report's next page
        numeric = [are_numbers(cells) for cells in zip_longest(*above, fillvalue="")]
        signs = 0
        for place, (name, *cells) in enumerate(zip_longest(header, *below, fillvalue="")):
            if str(name).lower() not in MISSING and name not in cells:
                figures = are_numbers(cells) or any(numeric[place : place + 1])
                signs += figures and not (is_number(name) and all(YEAR.fullmatch(str(c)) for c in cells))
        if not signs and any(map(is_number, header)):
            return False
        if all(map(is_number, filled_in(header)[1:])) and not _are_years_over_others(header, above):
            return False
        width, widths = extent_of(header), set(map(extent_of, above))
        reshaped = width not in widths and width == max(map(extent_of, below))
        wider = reshaped and width > max(map(extent_of, sample))
        if wider and len(above) < 3 and len(filled_in(above[0])) == 2:
            return False  # particulars, such as an account's name and number
        apart = bool(titles) or ahead[0][0] > last + 2
        if wider or signs + reshaped + apart > 1:
            return self._edition.revises()
        if signs and not self._has_doubted:
            self._has_doubted = True
            self._warn(
                f"Row {ahead[at][0]:,} was read as data, and could be the header of another table. "
                "If it is, leave two empty rows above it."
            )
        return False


def _is_title(row: Row, after: Row) -> bool:
    cells = filled_in(row)
    return len(cells) < 2 or (
        len(cells) < len(filled_in(after)) and "" in row[1 : extent_of(after)] and _are_names(cells)
    )


def _are_names(cells: Row) -> bool:
    """No figure, date or time is among them."""
    return all(YEAR.fullmatch(text) or not (text[0].isdigit() or is_number(text)) for text in map(str, cells))


def _could_head(row: Row, titled: bool) -> bool:
    names = filled_in(row)
    if len(names) < 2 or not _are_names(names) or totals.labelled(names[:1], names[:1]):
        return False
    return titled or len(set(names)) == len(names)


def _are_years_over_others(header: Row, above: list[Row]) -> bool:
    """Several years in order. A single 2010 is as likely an amount."""
    years = [int(str(cell)) for cell in header if YEAR.fullmatch(str(cell))]
    in_order = len(years) > 1 and {b - a for a, b in pairwise(years)} in ({1}, {-1}, {5}, {10})
    return in_order and not any(YEAR.fullmatch(str(cell)) for row in above for cell in row[1:])


def body_of(rows: list[Row]) -> list[Row]:
    """The rows under the header. There are none in a title, or in lines such as "Account, 42"."""
    rows = [row for row in rows if len(filled_in(row)) > 1 and not is_remark(row)]
    start = 1
    while start < min(_TITLE_ROWS, len(rows) - 1) and _are_names(filled_in(rows[start])):
        start += 1
    for body in rows[1:], rows[start:]:
        if any(map(are_numbers, zip_longest(*body, fillvalue=""))):
            return body
    is_list = len(rows) > 2 and len(set(map(extent_of, rows))) == 1 and _are_names(filled_in(rows[0]))
    return (
        rows[1:]
        if is_list and (len(filled_in(rows[0])) > 2 or all(map(_are_names, map(filled_in, rows))))
        else []
    )


def _edges(head: list[Row]) -> list[int]:
    """The columns at which a table starts beside another."""
    used = {at for row in head for at, cell in enumerate(row) if cell != ""}
    starts = sorted(at for at in used if at - 1 not in used)
    blocks = [[row[left:right] for row in head] for left, right in zip_longest(starts, starts[1:])]
    return [at for at, pair in zip(starts[1:], pairwise(blocks), strict=True) if _are_apart(*pair)]


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    """Each is a table, and the right one names its own rows. They differ in their rows, or repeat a name."""
    if not (body_of(left) and (body := body_of(right))):
        return False
    ours, theirs = (
        [at for at, row in enumerate(side) if len(filled_in(row)) > 1 and not totals.labelled(row, row)]
        for side in (left, right)
    )
    if not (ours and theirs):
        return False
    if left[ours[0]][0] == right[theirs[0]][0] != "":
        return True
    named = not any(row[0] == "" or is_number(row[0]) for row in body)
    unbroken = theirs[-1] - theirs[0] < len(theirs)
    return named and unbroken and (ours[0], ours[-1]) != (theirs[0], theirs[-1])
