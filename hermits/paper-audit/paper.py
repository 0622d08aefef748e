"""A paper as paragraphs of sentences, and tables of cells."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import sentences
from columns import Grid, Row, Table, grids
from figures import COUNT, GROUP_SIZE, PEOPLE, as_counts, whole
from mending import mended

_RULE = re.compile(r"[\s|:-]+")
_CORRECTION = re.compile(
    r"bonferroni|\bholm\b|tukey|hochberg|false.discovery|\bFDR\b|[sš]id[aá]k|dunnett", re.I
)
_SAMPLE = re.compile(
    rf"({COUNT})(?: (?!of\b|and\b)[A-Za-z-]+){{0,2}} (?:{PEOPLE}|women|men|cases|controls)\b"
)
_MOST_SIZES = 20
_NEARBY = 2  # blocks on each side of a table that may be its caption or notes


class Paper:
    def __init__(self, text: str, source: str, gaps: Sequence[str] = ()) -> None:
        text = mended(text)
        self.text, self.source, self.gaps = text, source, list(gaps)
        self.paragraphs: list[list[str]] = []
        self.tables: list[Table] = []
        self.passages: list[str] = []  # every sentence and row, in order
        blocks = [
            (is_table, list(lines))
            for block in re.split(r"\n\s*\n", text)
            for is_table, lines in groupby(block.strip().splitlines(), _is_row)
        ]
        for place, (is_table, lines) in enumerate(blocks):
            if is_table and len(lines) > 1:
                rows = [_row(line) for line in lines if not _RULE.fullmatch(line)]
                near = blocks[max(0, place - _NEARBY) : place + _NEARBY + 1]
                self.tables.append(Table(rows, " ".join(" ".join(each) for table, each in near if not table)))
                self.passages += [row.text for row in rows]
            else:
                self.paragraphs.append([each.text for each in sentences.split(one_line(" ".join(lines)))])
                self.passages += self.paragraphs[-1]

    @cached_property
    def grids(self) -> list[Grid]:
        found: list[Grid] = []
        for grid in (grid for table in self.tables for grid in grids(table)):
            # A table that goes on over the page may not repeat its headings.
            if found and not any(grid.own) and len(grid.own) == len(found[-1].own) > 2:
                grid = found[-1]._replace(lines=grid.lines, around=f"{found[-1].around[:2000]} {grid.around}")
            found.append(grid)
        return found

    @cached_property
    def sizes(self) -> list[int]:
        """The sample sizes that it gives most often."""
        printed = GROUP_SIZE.findall(self.text) + _SAMPLE.findall(as_counts(self.text))
        sizes = Counter(size for size in map(whole, printed) if 1 < size < 10**8)
        return [size for size, _ in sizes.most_common(_MOST_SIZES)]

    @cached_property
    def corrects_p(self) -> bool:
        """Whether any p may have been raised for multiple comparisons."""
        return bool(_CORRECTION.search(self.text))


def one_line(text: str) -> str:
    return " ".join(text.split())


def _is_row(line: str) -> bool:
    """Prose may have two spaces after a full stop, or between justified words."""
    cells = _row(line).cells
    if len(cells) < 2:
        return False
    return "|" in line or "\t" in line or not any(len(c) > 60 or re.search(r"[a-z)]{3}\.$", c) for c in cells)


def _row(line: str) -> Row:
    line = line.strip()
    cells = (
        line.removeprefix("|").removesuffix("|").split("|") if "|" in line else re.split(r"\t| {2,}", line)
    )
    cells = [one_line(cell).strip("*") for cell in cells]
    return Row(one_line(line) if "|" in line else "  ".join(cells), cells)
