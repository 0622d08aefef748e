"""Gathers a table's lines into rows. A row has several lines where the text of a cell wraps."""

import re
from dataclasses import dataclass
from itertools import pairwise

from wearer.inputs.documents.pdf.cells import Cell, Grid
from wearer.inputs.documents.pdf.lines import Line
from wearer.inputs.documents.pdf.scripts import UNSPACED

Row = dict[int, list[Cell]]  # for each column that is not empty, its lines
_SMALL = re.compile(r"[a-zß-ÿа-я]{2}(?:[a-zß-ÿа-я]| )")  # a word in small letters, and not a symbol such as p
_OPEN_END = re.compile(r"(?:\w[-‐]|[,/&=]|\b(?:and|or|of|in|for|with|to|the|at|by|per))$")


@dataclass
class _Placed:
    line: Line
    cells: dict[int, Cell]

    def has_figures(self) -> bool:
        return any(cell.is_figure() for place, cell in self.cells.items() if place)


@dataclass
class _Table:
    grid: Grid
    pitch: float  # the usual distance from one row down to the next, or 0 if nothing shows it
    has_figures: bool


def rows_in(lines: list[Line], cut: list[list[Cell]], grid: Grid) -> list[Row]:
    placed = [_Placed(line, _by_column(cells, grid)) for line, cells in zip(lines, cut, strict=True)]
    table = _Table(grid, _pitch(placed), any(each.has_figures() for each in placed))
    rows: list[Row] = []
    for n, each in enumerate(placed):
        if not (n and _wraps(rows, placed[n - 1], each, table)):
            rows.append({})
        for place, cell in each.cells.items():
            rows[-1].setdefault(place, []).append(cell)
    return rows


def _pitch(placed: list[_Placed]) -> float:
    steps = [(b.line.y - a.line.y, a.cells, b.cells) for a, b in pairwise(placed)]
    if sure := sorted(step for step, above, below in steps if _figures_meet(above, below)):
        return sure[len(sure) // 4]
    likely = sorted(step for step, above, below in steps if len(above) < len(below) and 0 in below)
    return likely[len(likely) // 2] if likely else 0


def _by_column(cells: list[Cell], grid: Grid) -> dict[int, Cell]:
    """A cell that spans columns is in the first of them that is free, as Word's and HTML's are."""
    found: dict[int, Cell] = {}
    for cell in (part for each in cells for part in grid.parted(each)):
        places = grid.places(cell.left, cell.right)
        place = next((each for each in places if each not in found), places[-1])
        if other := found.get(place):
            cell = Cell(other.phrases + cell.phrases, f"{other.text} {cell.text}", other.left, cell.right)
        found[place] = cell
    return found


def _figures_meet(above: dict[int, Cell], below: dict[int, Cell]) -> bool:
    return any(above[n].is_figure() and below[n].is_figure() for n in above.keys() & below.keys())


def _wraps(rows: list[Row], above: _Placed, below: _Placed, table: _Table) -> bool:
    """Whether `below` belongs to the last row, whose last line is `above`. In doubt it does not."""
    row, spans = rows[-1], table.grid.spans
    shared = sorted(row.keys() & below.cells.keys())
    pairs = [(row[n][-1], below.cells[n], spans[n][1]) for n in shared]
    step, size = below.line.y - above.line.y, below.line.size
    if any(a.is_figure() and b.is_figure() and not _OPEN_END.search(a.text) for a, b, _ in pairs):
        return False
    # Cells that are centred beside a wrapped one stand between its lines.
    if step < 0.95 * size and not above.cells.keys() & below.cells.keys():
        return True
    if not pairs or step > min(2.1 * size, 1.1 * (table.pitch or step)):
        return False
    if any(_heads(a, b, below, table.grid) for a, b, _ in pairs):
        return False
    if below.has_figures():  # they stand beside the label's last line
        alone = not any(cells[0].is_figure() for place, cells in row.items() if place)
        return alone and len(row) < len(below.cells) and all(_runs_on(*each) for each in pairs)
    partial = len(shared) < len(spans)
    if step < min(0.88 * table.pitch, 1.4 * size) and (
        table.has_figures or shared[0] or all(" " in a.text and _is_full(a, b, edge) for a, b, edge in pairs)
    ):
        return True
    # Under the headings of a table of words, a small letter may as well begin the first row.
    small = _SMALL.match(pairs[0][1].text) and not row[shared[0]][0].text[0].islower()
    if small and (table.has_figures or partial or len(rows) > 1):
        return True
    if partial or all(a.phrases[0].is_prose() for a, _, _ in pairs):
        return all(_runs_on(*each) for each in pairs)
    return all(b.text.startswith("(") for _, b, _ in pairs)


def _heads(above: Cell, below: Cell, line: _Placed, grid: Grid) -> bool:
    """Whether the upper is a heading over the lower: in other type, or across more columns."""
    upper, lower = grid.places(above.left, above.right), grid.places(below.left, below.right)
    if above.phrases[0].pieces[-1].bold != below.phrases[0].pieces[0].bold:
        return True
    if not upper[0]:
        return above.text.endswith(":")
    several = sum(n in line.cells for n in upper) > 1
    return several or (len(upper) > len(lower) and not _SMALL.match(below.text))


def _is_full(above: Cell, below: Cell, edge: float) -> bool:
    """Whether the word below would not have fitted above."""
    word = below.phrases[0].pieces[0]
    return above.right + (word.right - word.left) + 0.3 * word.size > edge


def _runs_on(above: Cell, below: Cell, edge: float) -> bool:
    if _OPEN_END.search(above.text) or above.text.count("(") > above.text.count(")"):
        return True
    if below.text.startswith("("):
        return not (above.is_figure() or re.match(r"\(\w{1,3}\) ", below.text))
    wordy = (below.text[0].islower() and " " in above.text) or UNSPACED.match(below.text)
    return bool(wordy) and _is_full(above, below, edge)
