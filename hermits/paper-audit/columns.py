"""A table's columns under their whole headings, which may take several lines and span several columns."""

import re
from typing import NamedTuple

from notation import plain

_FIGURE = re.compile(r"[<>≤≥(\[]? ?[-+]? ?\.?\d[\d.,]*+(?! ?%? ?[A-Za-z]{2}|-[A-Za-z])")
P_NAME = re.compile(r"(?<![\w.])(?:[pP](?![\w.]| ?[<=>])|[pP][- ]?(?i:val)|Sig\b|Pr ?\(|P ?> ?\W?[tz])")
_MARK = re.compile(r"[*∗†‡§¶#ᵃᵇᶜᵈᵉᶠᵍʰ^¹²³⁴-⁹]")
_NAMES = re.compile(r"\b[nN] ?=|(?<![A-Za-z])C\.?I\b(?!.{0,4}\d\.)|^(?:2|97)\.5 ?%$")
_MOST_COLUMNS, _MOST_LINES = 60, 5
P_CELL = re.compile(
    r"(?:[pP] ?)?(?P<sign>[<>≤≥=]?) ?"
    r"(?P<value>0?[.,]\d{1,9}|1(?:\.0{1,9})?|\d(?:\.\d{1,4})?(?:[eE]| ?[×x] ?10\^?)-\d{1,3})"
)
_NOTE = re.compile(r"(?<=[\d)\]%]) ?\^?(?:[a-z](?:, ?[a-z]){0,3}|[†‡§¶#∗⁎\ufffd]{1,3})$|(?<=[)\]])\^\d$")


class Row(NamedTuple):
    text: str
    cells: list[str]


class Table(NamedTuple):
    rows: list[Row]
    around: str


class Line(NamedTuple):
    text: str  # as printed
    cells: list[str]  # in plain notation, one for each column, without the marks of notes
    noted: list[bool]  # which had such a mark


class Grid(NamedTuple):
    own: list[str]  # what stands right above each column
    headings: list[str]  # the same, with any heading that spans it from the left
    lines: list[Line]
    around: str

    def is_p(self, place: int) -> bool:
        return 0 < place < len(self.own) and bool(P_NAME.search(self.own[place]))


def grids(table: Table) -> list[Grid]:
    """One for each run of headings, as tables that follow each other closely may be read as one."""
    found: list[Grid] = []
    head: list[list[str]] = []
    width = min(max((len(row.cells) for row in table.rows), default=0), _MOST_COLUMNS)
    printed = " ".join(row.text for row in table.rows)
    has_commas = re.search(r"\b0,\d|\(\d\d?,\d ?%?\)", printed) and not re.search(r"\.\d", printed)
    for row in table.rows:
        cells = [plain(cell).text.strip() for cell in row.cells[:width]]
        if len(cells) < width and "|" not in row.text:
            if found or head:
                continue  # without bars, nothing shows which cell is empty
            cells = [""] * (width - len(cells)) + cells
        cells += [""] * (width - len(cells))
        has_figures = any(_FIGURE.match(cell) and not _NAMES.search(cell) for cell in cells[1:])
        names = sum(bool(_NAMES.search(cell) or P_NAME.match(cell)) for cell in cells[1:])
        if not has_figures and (names > 1 or ((head or not found) and any(cells[1:]))):
            head.append(cells)
            continue
        if head or (has_figures and not found):
            found.append(_headed(head[-_MOST_LINES:] or [[""] * width], table.around))
            head = []
        if found:
            bare = [cells[0], *(_NOTE.sub("", cell) for cell in cells[1:])]
            noted = [bool(_MARK.search(cell)) for cell in row.cells[:width]] + [False] * width
            noted = [mark or cell != old for mark, cell, old in zip(noted, bare, cells, strict=False)]
            if has_commas:
                bare = [re.sub(r"(?<=\d),(?=\d)", ".", cell) for cell in bare]
            found[-1].lines.append(Line(row.text, bare, noted))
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
