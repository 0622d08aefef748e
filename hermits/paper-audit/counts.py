"""Whether the percentages in a table's `n (%)` cells match their counts."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from columns import Grid
from figures import COUNT, DECIMAL, GROUP_SIZE, Check, value, whole
from paper import Paper
from percentages import NOT_PLAIN, check_percentage, doubt, fits

_CELL = re.compile(
    rf"(\d{{1,3}} \d{{3}}|{COUNT})(?: ?/ ?(\d[\d,]{{0,10}}))? ?[(\[] ?({DECIMAL}) ?(%?) ?[)\]] ?([a-z†‡§]?)"
)
_NOT_A_COUNT = re.compile(r"\b(?:SD|SEM?|IQR|[Mm]ean|[Mm]edian)\b")
_SAYS_SHARE = re.compile(r"%|percent", re.I)
_FOOTNOTE = re.compile(r"[*†‡§¶ᵃᵇᶜᵈᵉᶠᵍʰ^]")
_NEIGHBOURS = 12  # rows on each side that may share a denominator
_LEAST_ANSWERED = 0.6  # the share of a group that may be left by missing data which go unmentioned


class Count(NamedTuple):
    part: int
    share: str
    total: int | None  # if the cell gives its own

    def fits(self, total: int | None) -> bool:
        return total is not None and fits(self.part, total, self.share)


def counts_in(grid: Grid) -> list[list[Count | None]]:
    """By line, and then by column."""
    said = bool(
        _SAYS_SHARE.search(" ".join([grid.around, *grid.own, *(line.cells[0] for line in grid.lines)]))
    )

    def read(label: str, name: str, text: str) -> Count | None:
        cell = _CELL.fullmatch(text)
        if not cell or not (said or cell[4]) or value(cell[3]) > 100:
            return None
        if not cell[4] and any(_NOT_A_COUNT.search(each) and "%" not in each for each in (label, name)):
            return None
        return Count(whole(cell[1]), cell[3], whole(cell[2]) if cell[2] else None)

    return [
        [read(line.cells[0], *each) for each in zip(grid.own, line.cells, strict=True)] for line in grid.lines
    ]


def group_sizes(grid: Grid) -> list[int | None]:
    """From each column's heading, or from a first row that gives only sizes."""
    printed = (
        GROUP_SIZE.findall(own) or GROUP_SIZE.findall(heading)
        for own, heading in zip(grid.own, grid.headings, strict=True)
    )
    sizes = [whole(found[-1]) if found else None for found in printed]
    for line in grid.lines[:2]:
        if re.fullmatch(
            r"(?i:n|total|(?:no\.?|number)(?: of \w+)?|patients|participants)(?:,? \(?n\)?)?", line.cells[0]
        ):
            for place, cell in enumerate(line.cells):
                if found := re.fullmatch(rf"({COUNT})(?: \(.{{1,8}}\))?", cell):
                    sizes[place] = sizes[place] or whole(found[1])
    return sizes


def check_counts(paper: Paper) -> Iterator[Check]:
    for grid in paper.grids:
        counts, sizes = counts_in(grid), group_sizes(grid)
        not_plain = bool(NOT_PLAIN.search(grid.around))
        for place, size in enumerate(sizes):
            column = [row[place] for row in counts]
            # Only the other cells can show that the column's n is the denominator.
            is_base = 2 * sum(each.fits(size) for each in column if each) > sum(map(bool, column))
            for at, (line, count) in enumerate(zip(grid.lines, column, strict=True)):
                if not count or (count.total and "%" in line.cells[place]):
                    continue  # the second is read as prose is
                named = [whole(each) for each in GROUP_SIZE.findall(line.cells[0])]
                beside = [whole(cell) for cell in line.cells[1:] if re.fullmatch(COUNT, cell)]
                shared = _shared(column, at), _shared(counts[at], place)
                totals = [count.total] if count.total else [size, *named, *beside, *shared]
                if total := next(filter(count.fits, totals), None):
                    yield check_percentage(line.text, count.part, total, count.share)
                    continue
                total = count.total or size
                others = [
                    (each, sizes[other]) for other, each in enumerate(counts[at]) if each and other != place
                ]
                if (
                    not total
                    or count.part > total
                    or not_plain
                    or beside
                    or named
                    or NOT_PLAIN.search(line.text)
                    or _FOOTNOTE.search(line.text)
                    or not all(each.fits(each.total or its) for each, its in others)
                    or not (count.total or (is_base and not _has_another_base(column, at, count, total)))
                ):
                    yield doubt(line.text)
                else:
                    yield check_percentage(line.text, count.part, total, count.share)


def _shared(cells: list[Count | None], at: int) -> int | None:
    """The sum of a run of cells around this one, if each of them is its share of that sum."""
    for first in range(at, max(-1, at - _NEIGHBOURS), -1):
        run: list[Count] = []
        for cell in cells[first : first + _NEIGHBOURS]:
            if not cell:
                break
            run.append(cell)
            total = sum(each.part for each in run)
            if len(run) > max(1, at - first) and all(each.fits(total) for each in run):
                return total
    return None


def _has_another_base(column: list[Count | None], at: int, count: Count, size: int) -> bool:
    """Those who answered, a row above it, or the rows around it."""
    if share := value(count.share):
        nearest = round(100 * count.part / share)
        if any(
            _LEAST_ANSWERED * size <= each <= size and count.fits(each)
            for each in range(nearest - 1, nearest + 2)
        ):
            return True
    if any(each and not each.fits(size) for each in column[max(0, at - 1) : at] + column[at + 1 : at + 2]):
        return True
    start = max(0, at - _NEIGHBOURS)
    parts = [each.part if each else 0 for each in column[start : at + _NEIGHBOURS]]
    return any(
        count.fits(total)
        for first in range(at - start + 1)
        for total in (
            parts[first],
            size - parts[first],
            *list(accumulate(parts[first:]))[at - start - first :],
        )
    )
