"""A table's columns under their whole headings, which may take several lines and span several columns."""

import re
from typing import NamedTuple

from notation import plain

_FIGURE = re.compile(r"[<>≤≥(\[]? ?[-+]? ?\.?\d[\d.,]*+(?! ?%? ?[A-Za-z]{2}|-[A-Za-z])")
_P = re.compile(r"(?<![\w.])(?:[pP](?![\w.]| ?[<=>])|[pP][- ]?(?i:val)|Sig\b|Pr ?\()")
_MOST_COLUMNS, _MOST_LINES = 60, 5
P_CELL = re.compile(r"(?P<sign>[<>≤≥=]?) ?(?P<value>0?[.,]\d{1,9}|1(?:\.0{1,9})?) ?[a-z†‡§]?")


class Row(NamedTuple):
    text: str
    cells: list[str]


class Table(NamedTuple):
    rows: list[Row]
    around: str


class Line(NamedTuple):
    text: str  # as printed
    cells: list[str]  # in plain notation, one for each column


class Grid(NamedTuple):
    own: list[str]  # what stands right above each column
    headings: list[str]  # the same, with any heading that spans it from the left
    lines: list[Line]
    around: str

    def is_p(self, place: int) -> bool:
        return 0 < place < len(self.own) and bool(_P.search(self.own[place]))


def grids(table: Table) -> list[Grid]:
    """One for each run of headings, as tables that follow each other closely may be read as one."""
    found: list[Grid] = []
    head: list[list[str]] = []
    width = min(max((len(row.cells) for row in table.rows), default=0), _MOST_COLUMNS)
    for row in table.rows:
        cells = [plain(cell).text.strip() for cell in row.cells[:width]]
        if len(cells) < width and "|" not in row.text:
            if found or head:
                continue  # without bars, nothing shows which cell is empty
            cells = [""] * (width - len(cells)) + cells
        cells += [""] * (width - len(cells))
        has_figures = any(_FIGURE.match(cell) for cell in cells[1:])
        names = sum(bool(re.search(r"\b[nN] ?=|\bCI\b", cell) or _P.match(cell)) for cell in cells[1:])
        if not has_figures and (names > 1 or ((head or not found) and any(cells[1:]))):
            head.append(cells)
            continue
        if head or (has_figures and not found):
            found.append(_headed(head[-_MOST_LINES:] or [[""] * width], table.around))
            head = []
        if found:
            found[-1].lines.append(Line(row.text, cells))
    return found


def _headed(head: list[list[str]], around: str) -> Grid:
    spanned = [list(cells) for cells in head]
    for cells in spanned:
        for place in range(2, len(cells)):
            cells[place] = cells[place] or cells[place - 1]
    own, whole = (
        [" ".join(filter(None, each)) for each in zip(*rows, strict=True)] for rows in (head, spanned)
    )
    return Grid(own, whole, [], around)
