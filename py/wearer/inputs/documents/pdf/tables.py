"""Finds the tables among a column's lines, and writes each as Word's and HTML's are written."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from wearer.inputs.documents.pdf.cells import Cell, Grid, cells_of
from wearer.inputs.documents.pdf.hyphens import Hyphens
from wearer.inputs.documents.pdf.lines import Line
from wearer.inputs.documents.pdf.paragraphs import CAPTION
from wearer.inputs.documents.pdf.rows import rows_in
from wearer.inputs.documents.reader import require_short

_NEAR = 8  # lines
_RELATION = re.compile("(?<![nN] )(?<![nN])=|[∈⊆∑∫⋃→↦⇒⇔]")


class Tables:
    def __init__(self, columns: list[list[Line]]) -> None:
        self._hyphens = Hyphens([[line.text for line in column] for column in columns])
        self._grid: Grid | None = None  # the last table's, which may go on over the page
        self._size = 0

    def folded(self, lines: list[Line]) -> list[Line]:
        """With each table as one line."""
        result: list[Line] = []
        done = 0
        for start, end in _extents(lines):
            text = self._written(lines[start:end], may_go_on=not done and start < _NEAR)
            result += [*lines[done:start], replace(lines[start], text=text, is_row=True)]
            done = end
        return result + lines[done:]

    def _written(self, lines: list[Line], may_go_on: bool) -> str:
        cut = [cells_of(line.phrases) for line in lines]
        grid = Grid(cut)
        if may_go_on and self._grid and _goes_on(self._grid, grid, cut[0]):
            grid = self._grid
        elif len(lines) < 2 or len(grid.spans) < 2 or _is_equation(cut):
            return "\n".join("  ".join(cell.text for cell in cells) for cells in cut)
        self._grid = grid
        self._size += len(lines) * len(grid.spans)
        require_short(self._size)
        written = []
        for row in rows_in(lines, cut, grid):
            cells = [""] * len(grid.spans)
            for place, wrapped in row.items():
                cells[place] = self._hyphens.joined([cell.text for cell in wrapped]).replace("|", "\\|")
            written.append(f"| {' | '.join(cells)} |")
        return "\n".join(written)


def _goes_on(earlier: Grid, grid: Grid, first: list[Cell]) -> bool:
    """Whether this is more of the earlier table, with no headings and with some column empty throughout."""
    places = [earlier.places(*span) for span in grid.spans]
    return (
        any(map(Cell.is_figure, first))
        and 2 < len({each[0] for each in places}) == len(places) < len(earlier.spans)
        and all(
            len(each) == 1 and min(abs(a - b) for a, b in zip(span, earlier.spans[each[0]], strict=True)) < 1
            for span, each in zip(grid.spans, places, strict=True)
        )
    )


def _is_equation(cut: list[list[Cell]]) -> bool:
    """Its parts stand one above another too, but few of them line up at an edge or in the middle."""
    cells = [cell for row in cut for cell in row]
    edges = [
        [*enumerate(map(round, (cell.left, cell.right, (cell.left + cell.right) / 2)))] for cell in cells
    ]
    counts = Counter(edge for each in edges for edge in each)
    lined_up = sum(any(counts[edge] > 1 for edge in each) for each in edges)
    return lined_up < 0.6 * len(cells) and any(_RELATION.search(cell.text) for cell in cells)


def _extents(lines: list[Line]) -> list[tuple[int, int]]:
    """Where each table starts and ends, with its headings, subheadings and wrapped lines."""
    runs: list[list[int]] = []
    for n in (n for n in range(len(lines)) if _is_row(lines, n)):
        if runs and _same_table([lines[k] for k in runs[-1][-_NEAR:]], lines[runs[-1][-1] : n + 1]):
            runs[-1].append(n)
        else:
            runs.append([n])
    extents: list[tuple[int, int]] = []
    for run, limit in zip(runs, [*(run[0] for run in runs[1:]), len(lines)], strict=False):
        start, end = run[0], run[-1] + 1
        first, last = lines[start : min(end, start + _NEAR)], [lines[n] for n in run[-_NEAR:]]
        while (
            run[1:]
            and start > (extents[-1][1] if extents else 0)
            and _heads(lines[start - 1], lines[start], first)
        ):
            start -= 1
        while run[1:] and end < limit and _trails(lines[end - 1], lines[end], last):
            end += 1
        extents.append((start, end))
    return extents


def _is_row(lines: list[Line], n: int) -> bool:
    """Headings may stand too close to show that they are a row, until a row some lines off has their gaps."""
    if lines[n].is_row or len(gaps := _gaps(lines[n])) < 2:
        return lines[n].is_row
    return any(each.is_row and _shared(lines[n], each) == gaps for each in lines[max(0, n - 4) : n + 5])


def _same_table(rows: list[Line], stretch: list[Line]) -> bool:
    """`stretch` runs from the last of `rows` to the next row."""
    between, row = stretch[1:-1], stretch[-1]
    step = max((b.y - a.y) / max(a.size, b.size) for a, b in pairwise(stretch))
    if step > 6 or len(between) > 3 * _NEAR or any(CAPTION.match(line.text) for line in stretch[1:]):
        return False
    # One line across the columns may be a subheading. More are prose.
    across = [
        line for line in between if _is_long(line, row) or (_crosses(line, rows[-1]) and _crosses(line, row))
    ]
    if len(across) > 1 or any(line.text.endswith(".") or line.size > 1.15 * row.size for line in across):
        return False
    if not between and step < 2:
        return True
    if len(rows) == 1 and len(between) < 3 and step < 2.6 and not across and _shared(row, rows[0]):
        return True  # a heading over several columns reaches across their gaps
    # After a break, the columns must be the same ones, and the wider the break, the more must show it.
    for other in rows:
        shared, apart = len(_shared(row, other)), not (_crosses(row, other) or _crosses(other, row))
        if step <= 4 and shared >= 0.75 * max(len(_gaps(row)), len(_gaps(other))):
            return True
        if apart and not across and shared >= (0 if step < 2.5 else 2 if step <= 4 else 3):
            return True
    return False


def _heads(line: Line, below: Line, rows: list[Line]) -> bool:
    """Whether it is a heading over some of the columns."""
    stub = min(row.phrases[0].right for row in rows)
    close = below.y - line.y < 2.1 * line.size and abs(line.size - below.size) < 0.15 * line.size
    short = not (line.phrases[0].is_prose() and _crosses(line, below) and line.text.endswith("."))
    left, right = min(row.phrases[0].left for row in rows), max(row.phrases[-1].right for row in rows)
    centred = abs(line.phrases[0].left + line.phrases[-1].right - left - right) < 2 * line.size
    inside = stub < line.phrases[0].left < right and not (centred and _crosses(line, below))
    runs_on = below.text[0].islower() and line.text[0].isupper()
    wrapped = (runs_on or below.y - line.y < 0.95 * line.size) and not _crosses(line, below)
    return close and short and (inside or wrapped) and not CAPTION.match(line.text)


def _trails(above: Line, line: Line, rows: list[Line]) -> bool:
    """Whether it is the end of a wrapped cell."""
    close = line.y - above.y < 1.6 * line.size and abs(line.size - above.size) < 0.05 * line.size
    inner = line.phrases[0].left > rows[-1].phrases[0].right
    tight = line.y - above.y < 0.88 * (rows[-1].y - rows[0].y) / (len(rows) - 1)
    begun = line.text[0].islower() or line.text[0] == "("
    fits = not (_crosses(line, rows[-1]) or _is_long(line, rows[-1]) or CAPTION.match(line.text))
    return close and fits and (inner or begun or tight)


def _is_long(line: Line, row: Line) -> bool:
    """Whether it is too long for a cell, unless that is a description in the midst of a wide table."""
    first = line.phrases[0]
    amid = len(row.phrases) > 2 and first.left > row.phrases[0].right
    return first.right - first.left > 30 * line.size and not amid


def _gaps(line: Line) -> list[tuple[float, float]]:
    return [(a.right, b.left) for a, b in pairwise(line.phrases[:60]) if b.left - a.right > 0.7 * line.size]


def _shared(line: Line, other: Line) -> list[tuple[float, float]]:
    """Its gaps that line up with the other's."""
    theirs = _gaps(other)
    return [(start, end) for start, end in _gaps(line) if any(start < b and a < end for a, b in theirs)]


def _crosses(line: Line, row: Line) -> bool:
    """Whether some of its text reaches from one of the row's cells to the next."""
    return any(
        each.left < start and end < each.right for start, end in _gaps(row) for each in line.phrases[:60]
    )
