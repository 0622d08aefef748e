"""Finds the rows that add up other rows, which a sum would count twice. The figures have the last word."""

import math
import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from wearer.inputs.datasets.column import Packed
from wearer.inputs.datasets.numbers import read_number
from wearer.inputs.datasets.reader import Cell, Row

# Parts of words, which are quick to look for, and the whole words that they may be in.
_LATIN = {
    "tot": r"(?:sub|sous|del|grand)?tota(?:l|ls|le|li|les|is|ux|al|alt|lt)|subtotaal|totalsumma",
    "sum": r"sum|suma|sumy|sumar|\w*summ[ae]|(?:del|sub)sum",
    "gesamt": r"(?:ins)?gesamt\w*",
    "ergebnis": r"(?:teil)?ergebnis",
    "som": r"som|somm[ae]|soma",
    **{word: word for word in ("razem", "celkem", "spolu", "ukupno", "skupaj", "kokku", "jumlah", "jumla")},
    "toplam": r"toplam\w*",
    "alt": r"i alt",
}
_OTHER = {
    **{word: rf"\w*{word}\w*" for word in ("итог", "összes", "součet", "σύνολο", "συνολο", "مجموع", "جمالي")},
    **{word: word for word in ("всего", "сумма", "всього", "разом", "усього", "общо", "укупно", "yhteensä")},
    **{word: word for word in ("ogółem", "łącznie", "kopā", "iš viso", "tổng", "جمع", 'סה"כ', "סה״כ", "סך")},
}
_UNSPACED = ("計", "合计", "总计", "小计", "总和", "汇总", "합계", "소계", "총계", "รวม", "कुल", "योग", "মোট")
_LABEL = re.compile(
    rf"(?<![^\W_])(?:{'|'.join((_LATIN | _OTHER).values())})(?![^\W\d_])"
    rf"|{'|'.join(_UNSPACED[1:])}|[合小総總累]計|計$"
)
_STEMS = (*_LATIN, *_OTHER, *_UNSPACED)
SMALL = 2000  # rows. A longer table is searched further only on a hint.
_LONGEST_LABEL = 60
_GROUPS_BACK = 30  # how many earlier subtotals a total of subtotals may span
_WITHIN = re.compile(r"-?[0-9](?:[0-9.,]*[0-9])?")


class Totals(NamedTuple):
    sure: list[int]  # positions of rows
    only_label: list[int]
    only_figures: list[int]


def labelled(cells: Row, packed: Packed) -> list[int]:
    """The positions of the cells that are worded as a total."""
    if isinstance(packed, str) and packed.isascii() and not any(map(packed.__contains__, "aeiouAEIOU")):
        return []
    distinct = set(cells)
    text = "\n".join(map(str, distinct)).lower()
    if not any(map(text.__contains__, _LATIN if text.isascii() else _STEMS)):
        return []
    labels = {
        c for c in distinct if isinstance(c, str) and len(c) <= _LONGEST_LABEL and _LABEL.search(c.lower())
    }
    return [at for at, cell in enumerate(cells) if cell in labels] if labels else []


def figures(cells: Row, mark: str, within: bool = False) -> list[float]:
    """0 for what is no number. `within` finds the 200 in "about 200", which a total may have counted."""
    if mark == ".":
        with suppress(ValueError, OverflowError):
            if math.isfinite(sum(plain := [float(cell or 0) for cell in cells])):
                return plain
    read = {cell: _figure(cell, mark, within) for cell in set(cells)}
    return [read[cell] for cell in cells]


def _figure(cell: Cell, mark: str, within: bool) -> float:
    if not isinstance(cell, str):
        return float(cell) if cell and abs(cell) < 1e300 else 0
    number = read_number(cell)
    if not number and within and (found := _WITHIN.search(cell)):
        number = read_number(found[0])
    return _figure(number.values.get(mark), mark, within) if number else 0


def find(
    columns: Sequence[Sequence[Sequence[float]]], labels: list[int], blank: Callable[[], set[int]]
) -> Totals:
    """Each column comes in one or more readings. `labels` and `blank` are rows so worded, and unnamed."""
    size = len(columns[0][0])
    # At first every such row is taken for a total. One that is not, such as Total Recall, then counts.
    sure = _borne_out(columns, labels, set(labels))
    if len(sure) < len(labels):
        sure |= _borne_out(columns, labels, sure)
    if labels[-1:] == [size - 1] and size > SMALL:
        return Totals(sorted(sure), [at for at in labels if at not in sure], [])
    rest = [at for at in range(size) if at not in sure]
    votes = Counter(_by_figures(readings[0], rest) for readings in columns)
    votes.pop(((), False), None)
    doubtful: tuple[int, ...] = ()
    for (rows, nested), agreeing in votes.most_common(1):
        if nested or blank().issuperset(rows) or (agreeing > 1 and len(rest) > 3 * len(rows)):
            sure.update(rows)
        elif len(rows) == 1 and sure and max(sure) > rows[0]:
            break  # a total below it has counted it
        elif len(rest) > 3 or not _is_regular([column[0] for column in columns], rest):
            doubtful = rows
    return Totals(sorted(sure), [at for at in labels if at not in sure and at not in doubtful], [*doubtful])


def _equal(total: float, added: float, count: int) -> bool:
    """Decimals may each have been rounded."""
    if abs(total - added) > abs(total) / 2000:
        return False
    rounding = 0 if total % 1 == added % 1 == 0 else 0.005 * count + 0.001
    return total != 0 and abs(total - added) <= rounding + abs(total) * 1e-12


def _borne_out(columns: Sequence[Sequence[Sequence[float]]], labels: list[int], skip: set[int]) -> set[int]:
    """The labelled rows that add up a stretch above or below them, not counting the rows in `skip`."""
    if not labels:
        return set()
    size, skipped = len(columns[0][0]), sorted(skip)
    sums = [[_running(values, skip) for values in readings] for readings in columns]
    found, of_one_row = set(), set()
    for n, at in enumerate(labels):
        starts = [0, *(before + 1 for before in labels[max(0, n - _GROUPS_BACK) : n])]
        ends = [*labels[n + 1 : n + 2], size]
        filled = [c for c, readings in enumerate(columns) if readings[0][at]]
        for start, end in [*((start, at) for start in starts), *((at + 1, end) for end in ends)]:
            count = end - start - bisect_left(skipped, end) + bisect_left(skipped, start)
            agreeing = sum(
                any(_equal(columns[c][0][at], running[end] - running[start], count) for running in sums[c])
                for c in filled
            )
            # Its other figures may be averages, shares or a year.
            if agreeing and agreeing * 3 >= len(filled):
                if count > 1:
                    found.add(at)
                    break
                if end == at:
                    of_one_row.add(at)
    return found | of_one_row if found or size - 1 in of_one_row else set()


def _running(values: Sequence[float], skip: set[int]) -> Sequence[float]:
    counted = array("d", values)
    for at in skip:
        counted[at] = 0
    return array("d", accumulate(counted, initial=0))


def _by_figures(values: Sequence[float], rows: list[int]) -> tuple[tuple[int, ...], bool]:
    """Whatever their labels: rows that close every group, or the table; and whether there are both."""
    filled = [at for at in rows if values[at]]
    if len(filled) < 3:
        return (), False
    closing: list[int] = []
    group, count, whole = 0.0, 0, 0.0
    for at in filled:
        if count > 1 and _equal(values[at], group, 0):
            closing.append(at)
            group, count, whole = 0.0, 0, whole + group
        else:
            group, count = group + values[at], count + 1
    last = filled[-1]
    if len(closing) > 1 and count == 1 and _equal(values[last], whole, 0):
        return (*closing, last), True
    if len(closing) > 1 and not count:
        return tuple(closing), False
    return ((last,) if _equal(values[last], sum(values[at] for at in filled[:-1]), 0) else ()), False


def _is_regular(columns: list[Sequence[float]], rows: list[int]) -> bool:
    """Three rows such as 1, 2, 3 or 5, 5, 10 add up by chance, as do small numbers."""
    triples = [[values[at] for at in rows] for values in columns]
    return all(b in (a, 2 * a) or abs(c) < 20 for a, b, c in triples if _equal(c, a + b, 0))
