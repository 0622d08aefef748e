"""Whether a table's p follows from the groups' counts, or their means, as in a baseline table."""

import math
import re
from collections.abc import Iterator
from itertools import takewhile

from agreement import OTHER_TEST, Span, agrees, overlap, printed_p, span, unless_misread
from columns import P_CELL, Grid
from contingency import by_each_method
from counts import Count, counts_in, group_sizes
from distributions import MOST_DEGREES, p_value
from estimates import P_VALUE
from figures import COUNT, Check, value, whole
from notation import SIGNED, Figure, plain, signed
from paper import Paper

_OF_COUNTS = re.compile(r"chi.?squared?|χ ?[2²]|Fisher", re.I)
_OF_MEANS = re.compile(r"\bt.tests?\b|Student.s t|ANOVA")
_OF_RANKS = re.compile(r"Whitney|Wilcoxon|Kruskal|non.?parametric|\bpaired|transform|ANCOVA|\bSEM?\b", re.I)
_OTHER = re.compile(
    r"adjust|match|pair|McNemar|weight(?:ed|ing)|strat|cluster|regress|log.?rank|Cox|Mantel|model|before"
    r"|survival|imput|\bCI\b",
    re.I,
)
_MEAN = re.compile(rf"({SIGNED}) ?(?:(?:±|\+/-) ?({SIGNED})(?: ?\(.{{1,24}}\))?|\( ?±? ?({SIGNED}) ?\))")
_FRACTION = re.compile(rf"({COUNT})(?: [(\[][\d.]{{1,6}}%[)\]])?(?:/| of )({COUNT.replace('/', '')})")
_MOST_LEVELS = 15

Methods = dict[str, Span]


def check_comparisons(paper: Paper) -> Iterator[Check]:
    of_counts = bool(_OF_COUNTS.search(paper.text))
    of_means = bool(_OF_MEANS.search(paper.text)) and not _OF_RANKS.search(paper.text)
    for passage in paper.passages:
        yield from _in_prose(passage)
    for grid in paper.grids:
        ps = list(filter(grid.is_p, range(len(grid.own))))
        if not ps:
            continue
        counts, sizes = counts_in(grid, paper.sizes), group_sizes(grid)
        context = " ".join([grid.around, *grid.own])
        is_plain = not (paper.corrects_p or _OTHER.search(context) or OTHER_TEST.search(context))
        for previous, place in zip([0, *ps], ps, strict=False):
            checks, columns = [], range(previous + 1, place)
            for at, line in enumerate(grid.lines):
                if not (p := P_CELL.fullmatch(line.cells[place])):
                    continue
                is_sure = is_plain and not (_OTHER.search(line.text) or any(line.noted))
                if tables := list(_tables(grid, counts, at, columns, place)):
                    # A p beside one level of a variable may test all of them.
                    near = range(max(0, at - 1), min(at + 2, len(counts)))
                    alone = not any(any(counts[each]) and not grid.lines[each].cells[place] for each in near)
                    is_sure = is_sure and of_counts and alone and len(tables[0][0]) == 2
                    own = [count for each in columns if (count := counts[at][each])]
                    is_sure = is_sure and bool(own) and all(count.base for count in own)
                    checks.append(_judged(line.text, "counts", list(map(_of_counts, tables)), p, is_sure))
                elif methods := _of_means([(_with_spread(grid, at, each), sizes[each]) for each in columns]):
                    checks.append(_judged(line.text, "means", [methods], p, is_sure and of_means))
                elif tables := list(_bare_tables(grid, at, columns, place, sizes)):
                    # Only a fit shows that these are counts.
                    check = _judged(line.text, "counts", list(map(_of_counts, tables)), p, False)
                    checks += [check] if check.consistent else []
            yield from unless_misread(checks)


def _in_prose(passage: str) -> Iterator[Check]:
    """As in "50/200 against 40/200, p = .23". Only a fit shows that the p is theirs."""
    text, done = plain(passage).text, 0
    for p in re.finditer(P_VALUE, text):
        groups = [(whole(part), whole(total)) for part, total in _FRACTION.findall(text, done, p.start())]
        done = p.end()
        if len(groups) > 1 and all(part <= total for part, total in groups):
            check = _judged(passage, "counts", [_of_counts([[a, n - a] for a, n in groups])], p, False)
            yield from [check] if check.consistent else []


def _tables(
    grid: Grid, counts: list[list[Count | None]], at: int, columns: range, place: int
) -> Iterator[list[list[int]]]:
    """What this p may test: its row against the rest of each group, or the levels that follow."""

    def row(line: int) -> list[Count]:
        found = [count for each in columns if (count := counts[line][each])]
        parts = [count.part for count in found]
        if len(found) > 2 and 2 * max(parts) == sum(parts):  # a column for all groups together
            found.remove(max(found, key=lambda count: (count.part, count.base or 0)))
        return found

    later = range(at + 1, min(at + _MOST_LEVELS, len(counts)))
    levels = list(map(row, takewhile(lambda each: row(each) and not grid.lines[each].cells[place], later)))
    levels = [own, *levels] if (own := row(at)) else levels
    earlier = range(at - 1, max(-1, at - _MOST_LEVELS), -1)
    above = list(map(row, takewhile(lambda each: row(each) and not grid.lines[each].cells[place], earlier)))
    if not levels or len(levels[0]) < 2:
        return
    # Where data are missing, only the percentage tells how many answered.
    totals = [each.base or round(100 * each.part / (value(each.share) or math.inf)) for each in levels[0]]
    parts = [count.part for count in levels[0]]
    yield [parts, [max(0, total - part) for total, part in zip(totals, parts, strict=True)]]
    # The last level may be missing data, and a p may stand beside the middle level or the last.
    blocks = [levels, levels[:-1], [*above, *levels], [*above, own], [*above[:1], *levels[:2]]]
    for block in blocks if own and above else blocks[:2]:
        if len(block) > 1 and len(set(map(len, block))) == 1:
            yield [[count.part for count in level] for level in block]


def _bare_tables(
    grid: Grid, at: int, columns: range, place: int, sizes: list[int | None]
) -> Iterator[list[list[int]]]:
    """The same for counts with no percentage, and for cells such as 12/28, of men and women."""
    own = [grid.lines[at].cells[each] for each in columns]
    if (
        len(split := [cell.split("/") for cell in own if re.fullmatch(r"\d{1,6}(?: ?/ ?\d{1,6}){1,5}", cell)])
        > 1
    ):
        if len(set(map(len, split))) == 1:
            yield [list(map(int, group)) for group in split]
        return
    later = takewhile(lambda line: not line.cells[place], grid.lines[at + 1 : at + _MOST_LEVELS])
    rows = [
        {each: whole(line.cells[each]) for each in columns if re.fullmatch(COUNT, line.cells[each])}
        for line in (grid.lines[at], *later)
    ]
    levels = list(takewhile(lambda row: len(row) > 1, rows if len(rows[0]) > 1 else rows[1:]))
    if levels and all(level.keys() == levels[0].keys() for level in levels):
        if len(levels) > 1:
            yield [list(level.values()) for level in levels]
        if all((sizes[each] or 0) > part for each, part in levels[0].items()):
            yield [[part, (sizes[each] or 0) - part] for each, part in levels[0].items()]


def _with_spread(grid: Grid, at: int, place: int) -> str:
    cells = grid.lines[at].cells
    is_split = re.search(r"\bS\.?D\.?\)?$", grid.own[place + 1]) and "(" not in cells[place]
    return f"{cells[place]} ± {cells[place + 1].strip('()± ')}" if is_split else cells[place]


def _of_counts(table: list[list[int]]) -> Methods:
    return {name: Span(p, p) for name, p in by_each_method(table).items()}


def _of_means(cells: list[tuple[str, int | None]]) -> Methods:
    read = [(found, size or 0) for cell, size in cells if (found := _MEAN.fullmatch(cell))]
    groups = [(signed(found[1]), signed(found[2] or found[3]), size) for found, size in read]
    if len(groups) > 2 and 2 * max(size for *_, size in groups) == sum(size for *_, size in groups):
        groups.remove(max(groups, key=lambda group: group[2]))
    total = sum(size for *_, size in groups)
    if len(groups) < 2 or total > MOST_DEGREES or any(n < 2 or sd.value <= 0 for _, sd, n in groups):
        return {}
    middle = sum(mean.value * size for mean, _, size in groups) / total
    apart = math.sqrt(sum(size * (mean.value - middle) ** 2 for mean, _, size in groups))
    slack = math.sqrt(sum(size * mean.slack**2 for mean, _, size in groups))
    between, within = len(groups) - 1, total - len(groups)

    def p(distance: float, end: int) -> float:
        pooled = sum((size - 1) * span(sd)[end] ** 2 for _, sd, size in groups) / within
        return p_value("F", max(0, distance) ** 2 / between / pooled, between, within)

    methods = {"Student's t" if between == 1 else "ANOVA": Span(p(apart + slack, 0), p(apart - slack, 1))}
    if between == 1:
        methods["Welch's t"] = Span(_welch(groups, 0), _welch(groups, 1))
    return methods


def _welch(groups: list[tuple[Figure, Figure, int]], end: int) -> float:
    """The least p that rounding allows, or at end 1 the greatest."""
    (one, *_), (other, *_) = groups
    gap = max(0, abs(one.value - other.value) + (one.slack + other.slack) * (-1 if end else 1))
    parts = [(span(sd)[end] ** 2 / size, size) for _, sd, size in groups]
    variance = sum(part for part, _ in parts)
    return p_value("t", gap / math.sqrt(variance), variance**2 / sum(part**2 / (n - 1) for part, n in parts))


def _judged(row: str, what: str, readings: list[Methods], p: re.Match[str], is_sure: bool) -> Check:
    printed, given = printed_p(p["sign"], p["value"]), f"p {p['sign'] or '='} {p['value']}"
    for methods in readings:
        for name, computed in methods.items():
            if overlap(printed, computed):
                return Check("comparison", row, True, f"The groups' {what} give {given} by {name}.")
    ranges = [Span(min(each.values()).low, max(one.high for one in each.values())) for each in readings]
    for low, high in ranges:
        if overlap(printed, Span(low, high)):
            return Check(
                "comparison", row, True, f"{given} is among the usual tests', {low:.2g} to {high:.2g}."
            )
    if is_sure and all(agrees(printed, each) is False for each in ranges):
        low, high = ranges[0]
        detail = f"The groups' {what} give p from {low:.2g} to {high:.2g}, and the paper gives {given}."
        return Check("comparison", row, False, detail)
    return Check("comparison", row, None, f"The usual tests of these {what} give another p. Others may fit.")
