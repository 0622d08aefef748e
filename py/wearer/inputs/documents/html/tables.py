"""A table as a line for each row, with every cell under its head."""

import re
from typing import NamedTuple

from wearer.inputs.documents.html.spacing import PARAGRAPH, finished, unwrapped, verbatim
from wearer.inputs.documents.reader import require_short

_ROW = re.compile(r"^\| (.*) \|$", re.MULTILINE)
_PASSAGE = 1000


class Cell(NamedTuple):
    text: str
    columns: int
    rows: int  # 0 is all that are left in its group


Group = list[list[Cell]]  # the rows of a table's head, body or foot


def table_text(groups: list[Group]) -> str:
    rows = [row for group in groups for row in group]
    texts = [[finished(cell.text) for cell in row] for row in rows]
    if _lays_out_a_page(texts):
        return PARAGRAPH.join(cell.text for row in rows for cell in row)
    lines, size, remaining = [], 0, (_in_a_cell(text) for row in texts for text in row)
    for group in groups:
        # A merged cell's text is in its first place, and its other places are empty.
        taken: dict[int, int] = {}  # for a column, the first row in which it is free again
        for n, row in enumerate(group):
            cells: list[str] = []
            for cell in row:
                while taken.get(len(cells), 0) > n:
                    cells.append("")
                columns = range(len(cells), len(cells) + cell.columns)
                taken.update(dict.fromkeys(columns, n + (cell.rows or len(group))))
                cells += [next(remaining), *[""] * (cell.columns - 1)]
                require_short(size + len(cells))
            while taken.get(len(cells), 0) > n:
                cells.append("")
            require_short(size := size + len(cells))
            if any(cells):
                lines.append(f"| {' | '.join(cells)} |")
    return PARAGRAPH + verbatim("\n".join(lines))


def _lays_out_a_page(rows: list[list[str]]) -> bool:
    if all(len(row) < 2 for row in rows):
        return True
    cells = [text for row in rows for text in row]
    holders = [text for text in cells if _ROW.search(text)]
    if sum(sum(map(bool, row)) > 1 for row in rows) > 1:  # a grid, unless it frames a whole table
        return any(len(text) > _PASSAGE for text in holders)
    return bool(holders) or any(len(text) > _PASSAGE and "\n\n" in text for text in cells)


def _in_a_cell(text: str) -> str:
    """Each row of a table inside it is put in brackets."""
    return re.sub(r"(?<!\\)\|", r"\\|", unwrapped(_ROW.sub(r"[\1]", text)).strip())
