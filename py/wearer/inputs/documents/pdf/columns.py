"""Cuts a page into columns, in reading order. A title or table that spans them is a column of its own."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import groupby, pairwise

from wearer.inputs.documents.pdf.phrases import Phrase, rows_of
from wearer.inputs.documents.pdf.scripts import is_leftward


def columns_of(phrases: list[Phrase]) -> list[list[Phrase]]:
    if is_leftward("".join(each.text() for each in phrases)):
        # In a mirror, its columns, indents and cells stand as those of any other page do.
        phrases = [replace(each, left=-each.right, right=-each.left, mirrored=True) for each in phrases]
    return [_with_notes_last(column) for column in _cut(phrases, 3)]


def _with_notes_last(column: list[Phrase]) -> list[Phrase]:
    """Moves the few words that stand in the margin beside prose, and were drawn apart from it, under it."""
    prose = [each for each in column if each.is_prose()]
    if len(prose) < max(8, 0.6 * len(column)):
        return column
    left, right = min(each.left for each in prose), max(each.right for each in prose)
    notes = [
        each
        for row in rows_of(column)
        for each in (row[0], row[-1])
        if (each.right < left or right < each.left) and _has_prose(row)
        if all(abs(each.order - other.order) != 1 for other in row)
    ]
    if len(notes) > len(prose) / 4:
        return column
    foot = max(each.y for each in column)
    for n, note in enumerate(notes, 1):
        drop = foot + 5 * n * prose[0].size - note.y
        note.y, note.pieces = note.y + drop, [replace(each, y=each.y + drop) for each in note.pieces]
    return column


def _cut(phrases: list[Phrase], depth: int) -> list[list[Phrase]]:
    gutter = _gutter(phrases) if depth else None
    if gutter is None:
        return [phrases]
    rows = rows_of(phrases)
    # Most programs draw one column and then the next, but draw a table row by row. A few draw all by rows.
    bridges = [_bridge(row, gutter) for row in rows]
    between_prose = sum(1 for pair in bridges if pair and pair[0].is_prose() and pair[1].is_prose())
    by_rows = between_prose > max(2, sum(1 for row in rows if row[0].left < gutter < row[-1].right) / 3)

    def spans(n: int) -> bool:
        row = rows[n]
        if any(each.left < gutter < each.right - 0.5 * each.size for each in row):
            return True
        return bool(bridges[n]) and (not by_rows or (len(row) > 3 and not _has_prose(row)))

    columns: list[list[Phrase]] = [[]]
    for spanning, numbers in groupby(range(len(rows)), spans):
        at = list(numbers)
        band, around = [rows[n] for n in at], rows[max(0, at[0] - 2) : at[0]] + rows[at[-1] + 1 : at[-1] + 3]
        while band and columns[-1] and not spanning and _ends_paragraph(columns[-1][-1], band[0], gutter):
            columns[-1] += band.pop(0)
        inside = [phrase for row in band for phrase in row]
        sides = (
            [each for each in inside if each.left < gutter],
            [each for each in inside if each.left >= gutter],
        )
        if (
            spanning
            or not all(sides)
            or not _has_prose(inside)
            or (
                _fits(band, around)
                or _is_labelled(band, gutter)
                or (not by_rows and _is_by_cells(band, gutter))
            )
        ):
            columns[-1] += inside
        else:
            columns += [*_cut(sides[0], depth - 1), *_cut(sides[1], depth - 1), []]
    return [column for column in columns if column]


def _gutter(phrases: list[Phrase]) -> float | None:
    """The place with the most prose on both sides of it, and the least text across it."""
    prose = [each for each in phrases if each.is_prose()]
    if len(prose) < 2:
        return None
    starts, ends = sorted(each.left for each in prose), sorted(each.right for each in prose)
    all_starts, all_ends = sorted(each.left for each in phrases), sorted(each.right for each in phrases)
    fifth = (all_ends[-1] - all_starts[0]) / 5
    places = []
    for x in {start - 1 for start in all_starts if all_starts[0] + fifth < start < all_ends[-1] - fifth}:
        before, after = bisect_left(ends, x), len(prose) - bisect_left(starts, x)
        across = bisect_left(all_starts, x) - bisect_left(all_ends, x)
        if min(before, after) >= 2 or before + after > 2 * across + 1:
            places.append((3 * min(before, after) - across, x))
    return max(places)[1] if places else None


def _bridge(row: list[Phrase], gutter: float) -> tuple[Phrase, Phrase] | None:
    """Two phrases on either side of the gutter that were drawn one straight after the other."""
    return next(
        ((a, b) for a, b in pairwise(row) if a.left < gutter <= b.left and abs(b.order - a.order) == 1), None
    )


def _has_prose(phrases: list[Phrase]) -> bool:
    return any(each.is_prose() for each in phrases)


def _fits(band: list[list[Phrase]], around: list[list[Phrase]]) -> bool:
    """Whether it keeps to the columns of a table's row just above or below, and so is more of that table."""
    return any(
        all(
            not (each.left < a.right and b.left < each.right)
            for a, b in pairwise(row)
            for line in band
            for each in line
        )
        for row in around
        if 3 < len(row) < 60 and min(abs(row[0].y - band[n][0].y) for n in (0, -1)) < 5 * row[0].size
    )


def _is_labelled(band: list[list[Phrase]], gutter: float) -> bool:
    """Whether it is a table's long labels, each level with its figures, however they were drawn."""
    level = [row for row in band if row[0].left < gutter <= row[-1].left and abs(row[0].y - row[-1].y) < 0.2]
    tabular = sum(len(row) > 3 or not re.search(r"[^\W\d]{3}", row[-1].text()) for row in level)
    running = sum(any(each.is_prose() and each.text()[0].islower() for each in row) for row in level)
    return tabular > max(2, 0.6 * len(band)) and running < len(level) / 4


def _is_by_cells(band: list[list[Phrase]], gutter: float) -> bool:
    """Whether it was drawn cell by cell: a few lines on the left, then those beside them, and so on down."""
    drawn = sorted((each for row in band for each in row), key=lambda each: each.order)
    runs = [list(run) for _, run in groupby(drawn, lambda each: each.left < gutter)]
    beside = [
        after
        for before, after in pairwise(runs)
        if before[0].left < gutter
        and before[0].y - before[0].size < after[0].y < before[-1].y + 1
        and abs(before[0].size - after[0].size) < 0.1 * after[0].size
    ]
    if sum(map(len, beside)) < 0.7 * sum(each.left >= gutter for each in drawn):
        return False
    if len(beside) >= 3:
        return max(len(rows_of(run)) for run in beside) < max(12, len(band) / 3)
    return len(band) <= 4 * len(beside) and not any(map(_has_prose, beside))


def _ends_paragraph(above: Phrase, row: list[Phrase], gutter: float) -> bool:
    """Whether this is the short last line of a paragraph that spans the columns."""
    return row[-1].right < gutter < above.right and row[0].y - above.y < 1.5 * above.size
