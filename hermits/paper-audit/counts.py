"""Whether the percentages in a table's `n (%)` cells match their counts."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from columns import Grid
from figures import COUNT, DECIMAL, GROUP_SIZE, Check, value, whole
from paper import Paper
from percentages import NOT_PLAIN, check_percentage, doubt, fits

_PART = rf"(?P<part>\d{{1,3}} \d{{3}}|{COUNT})(?: ?(?:/|of) ?(?P<total>\d[\d,]{{0,10}}))?"
_SHARE = rf"(?P<share>{DECIMAL}) ?%?"
_CELL = re.compile(rf"(?:[nN] ?= ?)?{_PART}(?: ?[(\[] ?|, (?=.*%)){_SHARE} ?[)\]]?")
_SHARE_FIRST = re.compile(rf"{_SHARE} ?[(\[](?:n ?= ?)?{_PART}[)\]]")
_SAYS_SHARE_FIRST = re.compile(r"% ?\((?:n|N|[Nn]o)\b")
_SAYS_COUNT = re.compile(r"(?:^|[ (])(?i:n|no\.?|numbers?|counts?|freq(?:uency|\.)?|cases)(?: ?\(n\))?\)?$")
_ONLY_SHARE = re.compile(r"(?:^| )(?:\(?%\)?|(?i:percent(?:age)?))$")
_NOT_A_COUNT = re.compile(r"\b(?:SD|SEM?|IQR|[Mm]ean|[Mm]edian)\b")
_BOTH = re.compile(r"(?i:\b(?:n|no|number)\b)\W{0,4}%")
_SAYS_SHARE = re.compile(r"%|percent", re.I)
_NEIGHBOURS = 12  # rows on each side that may share a denominator
# The share of a group that unmentioned missing data may leave, and the same if other groups miss none.
_LEAST_ANSWERED, _LEAST_OF_ONE = 0.6, 0.85


class Count(NamedTuple):
    part: int
    share: str
    total: int | None  # if the cell gives its own

    base: int | None = None  # a printed denominator that it fits

    def fits(self, total: int | None) -> bool:
        return total is not None and fits(self.part, total, self.share)


def counts_in(grid: Grid, samples: list[int]) -> list[list[Count | None]]:
    """By line, and then by column. Each has the first denominator that fits, from the nearest outwards."""
    counts, sizes = _read(grid), group_sizes(grid)
    based = [list(row) for row in counts]
    for place, size in enumerate(sizes):
        column = [row[place] for row in counts]
        cells = [each for each in column if each]
        # The heading may be on an earlier page, or the size only in the text.
        common = [n for n in samples if 2 * sum(each.fits(n) for each in cells) > max(1, len(cells))]
        above: list[int] = []
        for at, (line, count) in enumerate(zip(grid.lines, column, strict=True)):
            named = [whole(each) for each in GROUP_SIZE.findall(f"{line.cells[0]} {line.cells[place]}")]
            above = named or (
                [whole(line.cells[place])] if re.fullmatch(COUNT, line.cells[place]) and not count else above
            )
            if not count:
                continue
            beside = [whole(cell) for cell in line.cells[1:] if re.fullmatch(COUNT, cell)]
            beside += [each.part for each in counts[at] if each]
            totals = (
                [count.total, count.total + count.part] if count.total else [size, *above, *common, *beside]
            )
            base = next(filter(count.fits, totals), None)
            if not base and not count.total:
                parents = [each.part for each in column[max(0, at - _NEIGHBOURS) : at] if each]
                base = _shared(column, at) or _shared(
                    [each for each in counts[at] if each], sum(map(bool, counts[at][:place]))
                )
                base = base or next(
                    filter(count.fits, [*parents, *sizes] if "." in count.share else []), None
                )
            based[at][place] = count._replace(base=base)
    return based


def _read(grid: Grid) -> list[list[Count | None]]:
    labels = " ".join([grid.around, *grid.own, *(line.cells[0] for line in grid.lines)])
    said, share_first = _SAYS_SHARE.search(labels), _SAYS_SHARE_FIRST.search(labels)

    def read(label: str, cells: list[str], place: int) -> Count | None:
        text, name = cells[place], grid.own[place]
        if _SAYS_COUNT.search(name) and _ONLY_SHARE.search("".join(grid.own[place + 1 : place + 2])):
            text = f"{text} ({cells[place + 1].strip('()')})"
        cell = _CELL.fullmatch(text)
        if (share_first or re.search("% ?[(]|/", text)) and (other := _SHARE_FIRST.fullmatch(text)):
            cell = other if not cell or _SAYS_SHARE_FIRST.search(f"{label} {name}") else cell
        if not cell or not place or not (said or "%" in text) or value(cell["share"]) > 100:
            return None
        if "%" not in text and any(
            _NOT_A_COUNT.search(each) and not _BOTH.search(each) for each in (label, name)
        ):
            return None
        return Count(whole(cell["part"]), cell["share"], whole(cell["total"]) if cell["total"] else None)

    rows, group = [], ""
    for line in grid.lines:
        group = group if any(line.cells[1:]) else line.cells[0]
        label = (
            line.cells[0]
            if "%" in line.cells[0] or "." in "".join(line.cells[1:2])
            else f"{group} {line.cells[0]}"
        )
        rows.append([read(label, line.cells, place) for place in range(len(line.cells))])
    # A column padded with zeros, as in 41.90, is no more exact for that.
    shares = [each.share for row in rows for each in row if each]
    if len(shares) > 3 and 10 * sum(bool(re.search(r"\.\d0$", each)) for each in shares) > 9 * len(shares):
        return [
            [each and each._replace(share=re.sub(r"(\.\d)0$", r"\1", each.share)) for each in row]
            for row in rows
        ]
    return rows


def group_sizes(grid: Grid) -> list[int | None]:
    """From each column's heading, or from a first row that gives only sizes."""
    printed = (
        GROUP_SIZE.findall(own) or GROUP_SIZE.findall(heading)
        for own, heading in zip(grid.own, grid.headings, strict=True)
    )
    sizes = [whole(found[-1]) if found else None for found in printed]
    for line in grid.lines[:2]:
        if re.fullmatch(
            r"(?i:n|total|(?:total )?(?:no\.?|number)(?: of [\w ]{1,40})?"
            r"|patients|participants)(?:,? \(?n\)?)?",
            line.cells[0],
        ):
            for place, cell in enumerate(line.cells):
                if found := re.fullmatch(rf"({COUNT})(?: \(.{{1,8}}\))?", cell):
                    sizes[place] = sizes[place] or whole(found[1])
    return sizes


def check_counts(paper: Paper) -> Iterator[Check]:
    for grid in paper.grids:
        counts, sizes = counts_in(grid, paper.sizes), group_sizes(grid)
        is_plain = not NOT_PLAIN.search(" ".join([grid.around, *grid.own]))
        for place, size in enumerate(sizes):
            column = [row[place] for row in counts]
            # Only the other cells can show that the column's n is the denominator.
            is_base = 2 * sum(each.fits(size) for each in column if each) > sum(map(bool, column))
            for at, (line, count) in enumerate(zip(grid.lines, column, strict=True)):
                if not count or (count.total and "%" in line.cells[place]):
                    continue  # the second is read as prose is
                total = count.base or count.total or size or 0
                others = [(each, sizes[n]) for n, each in enumerate(counts[at]) if each and n != place]
                least = _LEAST_OF_ONE if any(each.part > 20 for each, _ in others) else _LEAST_ANSWERED
                is_sure = count.base or (
                    is_plain
                    and 0 < total >= count.part
                    and not (line.noted[0] or line.noted[place] or NOT_PLAIN.search(line.text))
                    and all(each.fits(each.total or its) for each, its in others)
                    and (count.total or (is_base and not _names_a_size(line.cells)))
                    and (count.total or not _has_another_base(column, at, count, total, least))
                )
                yield (
                    check_percentage(line.text, count.part, total, count.share)
                    if is_sure
                    else doubt(line.text)
                )


def _names_a_size(cells: list[str]) -> bool:
    has_shares = any(map(_CELL.fullmatch, cells))  # or else its whole numbers are the counts themselves
    return bool(GROUP_SIZE.search(cells[0])) or (
        has_shares and any(re.fullmatch(COUNT, c) for c in cells[1:])
    )


def _shared(cells: Sequence[Count | None], at: int) -> int | None:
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


def _has_another_base(column: list[Count | None], at: int, count: Count, size: int, least: float) -> bool:
    """Those who answered, a row above it, or the rows around it."""
    if share := value(count.share):
        nearest = round(100 * count.part / share)
        if any(least * size <= each <= size and count.fits(each) for each in range(nearest - 1, nearest + 2)):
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
