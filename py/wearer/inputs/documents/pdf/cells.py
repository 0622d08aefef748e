"""Cuts a table's lines into cells, and finds the column in which each stands."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import inf

from wearer.inputs.documents.pdf.phrases import WIDE_GAP, Phrase
from wearer.inputs.documents.pdf.spelling import spelled

Span = tuple[float, float]
_FIGURE = re.compile(r"[^\w]*\d(?:[\W\d⁰¹²³⁴⁵⁶⁷⁸⁹ᵃ-ᶻ]|to|CR|DR|[eE](?=[-−+]))*")
_LEADER = re.compile(r"(?<![. ])(?: ?\.){4,}+$")  # dots that lead the eye to the next cell
_BEFORE_FIGURE = re.compile(r"[$£€¥<>≤≥•◦▪■]")
_AFTER_FIGURE = re.compile(r"\([\d. ]+%?\)|±.*|[%*∗†‡)]+|CR|DR")


@dataclass
class Cell:
    phrases: list[Phrase]
    text: str
    left: float
    right: float

    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.text))


def cells_of(row: list[Phrase]) -> list[Cell]:
    groups = [[row[0]]]
    for before, phrase in pairwise(row):
        gap = (phrase.left - before.right) / min(before.size, phrase.size)
        if (
            gap < WIDE_GAP
            or (_BEFORE_FIGURE.fullmatch(before.text()) and gap < 8 and len(groups[-1]) == 1)
            or (gap < 1.5 and _AFTER_FIGURE.fullmatch(phrase.text()) and before.text()[-1].isdecimal())
        ):
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return [_cell(group) for group in groups]


def _cell(phrases: list[Phrase]) -> Cell:
    text = spelled(phrases)
    return Cell(phrases, _LEADER.sub("", text) or text, phrases[0].left, max(each.right for each in phrases))


class Grid:
    """A table's columns."""

    def __init__(self, rows: list[list[Cell]]) -> None:
        # A column of counts and one of means may share no row, and only a heading over both.
        figures = _stacks([row for row in rows if any(map(Cell.is_figure, row[1:]))], [])
        self.spans = _stacks(rows, [(a[1], b[0]) for a, b in pairwise(figures)])
        self._join(rows)

    def places(self, left: float, right: float) -> range:
        """The columns that this overlaps, or else the nearest."""
        first = bisect_right(self.spans, left, key=lambda span: span[1])
        end = bisect_left(self.spans, right, key=lambda span: span[0])
        if first < end:
            return range(first, end)
        if first == len(self.spans) or (
            first and left - self.spans[first - 1][1] < self.spans[first][0] - right
        ):
            first -= 1
        return range(first, first + 1)

    def parted(self, cell: Cell) -> list[Cell]:
        """Cells may stand so close that only the other rows show them to be several."""
        places = self.places(cell.left, cell.right)
        if len(places) < 2 or cell.phrases[0].mirrored:
            return [cell]
        pieces = [piece for phrase in cell.phrases for piece in phrase.pieces]
        gaps = [(b.left - a.right) / b.size for a, b in pairwise(pieces)]
        space = min((gap for gap in gaps if gap > 0.12), default=0)
        wide = 0.12 if cell.is_figure() else 0.4 if len(pieces) == len(places) else max(0.4, 1.3 * space)
        groups = [[pieces[0]]]
        for gap, (a, b) in zip(gaps, pairwise(pieces), strict=True):
            place = self.places(b.left, b.right)[0]
            # A description may run up to an amount, or under it.
            amount = _FIGURE.fullmatch(b.text) and abs(b.right - self.spans[place][1]) < 0.1 * b.size
            if (gap > wide and self.places(a.left, a.right)[-1] < place) or (amount and place > places[0]):
                groups.append([])
            groups[-1].append(b)
        return [
            _cell([replace(cell.phrases[0], pieces=each, left=each[0].left, right=each[-1].right)])
            for each in groups
        ]

    def _join(self, rows: list[list[Cell]]) -> None:
        """Joins neighbours that are one column: most rows run across both, or one is the other's heading."""
        across: Counter[int] = Counter()
        filled: list[set[int]] = [set() for _ in self.spans]
        for n, row in enumerate(rows):
            for cell in (part for each in row for part in self.parted(each)) if len(row) > 1 else ():
                places = self.places(cell.left, cell.right)
                across.update(places[:-1])
                if len(places) == 1:
                    filled[places[0]].add(n)
        body = next((n for n, row in enumerate(rows) if n and any(map(Cell.is_figure, row))), 1)
        # A heading may be set to the left and its figures to the right, so that they do not overlap.
        kinds = [{n < body for n in each} for each in filled]
        joined: set[int] = set()
        for n in sorted(range(len(self.spans) - 1), key=lambda n: self.spans[n + 1][0] - self.spans[n][1]):
            both = filled[n] & filled[n + 1]
            headed = (kinds[n], kinds[n + 1]) in (({True}, {False}), ({False}, {True})) and (
                n or True in kinds[0]
            )
            if across[n] > 2 * len(both) + 1 or (headed and not joined & {n - 1, n + 1}):
                joined.add(n)
        starts = [span[0] for n, span in enumerate(self.spans) if n - 1 not in joined]
        self.spans = list(
            zip(starts, (span[1] for n, span in enumerate(self.spans) if n not in joined), strict=True)
        )


def _stacks(rows: list[list[Cell]], known: list[Span]) -> list[Span]:
    """Where cells overlap one another, but for each that reaches across a gap, known or in another row."""
    own = [(a.right, b.left) for row in rows for a, b in pairwise(row)]
    gaps = sorted((start, end) for start, end in own + known if start < end)
    soonest_end = [*accumulate((end for _, end in reversed(gaps)), min)][::-1]
    spans: list[Span] = []
    for left, right in sorted((cell.left, cell.right) for row in rows for cell in row):
        if (n := bisect_left(gaps, (left, left))) < len(gaps) and soonest_end[n] < right:
            continue
        if spans and left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], right)
        else:
            spans.append((left, right))
    return [part for span in spans for part in _split(span, gaps)]


def _split(span: Span, gaps: list[Span]) -> Iterator[Span]:
    """Headings that overlap each other can chain two columns together, which a gap in several rows parts."""
    left, (start, end), count = span[0], span, 0
    inside = gaps[bisect_right(gaps, (span[0], inf)) : bisect_left(gaps, (span[1], -inf))]
    for gap in [*(each for each in inside if each[1] < span[1]), (inf, inf)]:
        if gap[0] >= end:
            if count > 1:
                yield left, start
                left = end
            end, count = inf, 0
        start, end, count = gap[0], min(end, gap[1]), count + 1
    yield left, span[1]
