"""Sorts a page's text by direction, and sets a table's turned headings upright, above their columns."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wearer.inputs.documents.pdf.drawing import Page, Piece
from wearer.inputs.documents.pdf.initials import with_initials_joined
from wearer.inputs.documents.pdf.narrow import with_narrow_prose
from wearer.inputs.documents.pdf.phrases import Phrase, phrases_of, rows_of
from wearer.inputs.documents.pdf.spelling import spelled
from wearer.inputs.documents.pdf.walls import Walls


def directions_of(page: Page) -> list[list[Phrase]]:
    """The phrases that run each way, the commonest first."""
    found = []
    for pieces in page.directions():
        phrases = phrases_of(with_initials_joined(pieces))
        found.append(with_narrow_prose(Walls(page.rules, pieces[0].direction).parted(phrases)))
    # A small table may have more words in its headings than in its cells.
    for table in sorted(found[:4], key=lambda each: each[0].pieces[0].direction):
        for other in found[:4]:
            if table and other and other is not table:
                _take_headings(table, other)
    return [phrases for phrases in found if phrases]


def _take_headings(table: list[Phrase], turned: list[Phrase]) -> None:
    direction = table[0].pieces[0].direction
    angle = (turned[0].pieces[0].direction - direction) % 360
    if not (20 <= angle <= 90 or 270 <= angle <= 340):
        return
    rows = [row for row in rows_of(table) if len(row) > 1]
    heights = [row[0].y for row in rows]
    above: dict[int, list[tuple[Phrase, Phrase]]] = {}
    for phrase in turned:
        upright = _upright(phrase, angle, direction)
        n = bisect_left(heights, upright.y + 0.4 * upright.size)
        if n < len(rows) and heights[n] - upright.y < 8 * upright.size:
            above.setdefault(n, []).append((phrase, upright))
    taken: set[int] = set()
    for n, headings in above.items():
        foot, size = max(each.y for _, each in headings), headings[0][1].size
        cells = [cell for row in rows[n : n + 3] for cell in row]
        left, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
        headings = [pair for pair in headings if left - size < pair[1].left < right + 4 * size]
        if len(headings) < 2 or heights[n] - foot > 3.5 * size or any(c.is_prose() for c in rows[n][1:]):
            continue
        taken.update(id(phrase) for phrase, _ in headings)
        for heading in _unwrapped([upright for _, upright in headings], cells, angle):
            # They share a row, though they may be centred in it or hang from its top.
            heading.y = heading.pieces[0].y = foot
            table.append(heading)
    turned[:] = [each for each in turned if id(each) not in taken]


def _unwrapped(lines: list[Phrase], cells: list[Phrase], angle: int) -> Iterator[Phrase]:
    """Turned lines that stand side by side over the same cell are one heading."""
    middles = sorted((cell.left + cell.right) / 2 for cell in cells)

    def under(line: Phrase) -> float:
        n = bisect_left(middles, line.left)
        return min(middles[max(0, n - 1) : n + 1], key=lambda middle: abs(middle - line.left))

    lines = sorted(lines, key=lambda each: each.left)
    groups = [[lines[0]]]
    for a, b in pairwise(lines):
        if b.left - a.left > 1.4 * b.size or under(b) - under(a) > 0.6 * b.size:
            groups.append([])
        groups[-1].append(b)
    for group in groups:
        text = " ".join(each.text() for each in (group if angle < 180 else group[::-1]))
        left, right = group[0].left, group[-1].right
        yield replace(
            group[0], pieces=[replace(group[0].pieces[0], text=text, right=right)], left=left, right=right
        )


def _upright(phrase: Phrase, angle: int, direction: int) -> Phrase:
    """As one narrow word, where its lower end is."""
    cos, sin = (round(each(math.radians(angle)), 9) for each in (math.cos, math.sin))
    along, across = phrase.left if sin > 0 else phrase.right, phrase.y - 0.3 * phrase.size
    x, y = along * cos + across * sin, across * cos - along * sin
    left, right = x - 0.1 * phrase.size, x + 0.1 * phrase.size
    piece: Piece = replace(
        phrase.pieces[0], text=spelled([phrase]), left=left, right=right, y=y, direction=direction
    )
    return Phrase([piece], left, right, y, phrase.size, phrase.order)
