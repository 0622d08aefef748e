"""Whether a table's p follows from the counts of two groups beside it."""

import math
import re
from collections.abc import Iterator

from agreement import OTHER_TEST, Span, agrees, overlap, printed_p
from columns import P_CELL
from counts import counts_in, group_sizes
from distributions import p_value
from figures import Check
from intervals import unless_misread
from paper import Paper

_NAMES_THE_TEST = re.compile(r"chi.?squared?|χ ?[2²]|Fisher", re.I)
_OTHER = re.compile(
    r"adjust|match|pair|McNemar|weight|strat|cluster|regress|log.?rank|Cox|Mantel|model|before", re.I
)
_LARGEST_EXACT = 5000  # events. Past this, Fisher's test is slow, and no different


def check_contingency(paper: Paper) -> Iterator[Check]:
    is_named = bool(_NAMES_THE_TEST.search(paper.text))
    for grid in paper.grids:
        counts, sizes = counts_in(grid), group_sizes(grid)
        context = " ".join([grid.around, *grid.own])
        is_plain = is_named and not (paper.corrects_p or _OTHER.search(context) or OTHER_TEST.search(context))
        previous = 0
        for place in filter(grid.is_p, range(len(grid.own))):
            checks = []
            for at, line in enumerate(grid.lines):
                groups = [
                    (count.part, total)
                    for count, size in zip(counts[at][previous:place], sizes[previous:place], strict=True)
                    if count and (total := count.total or size) and count.fits(total)
                ]
                whole = len(groups) == sum(map(bool, counts[at][previous:place]))
                if len(groups) == 3 and 2 * max(total for _, total in groups) == sum(
                    total for _, total in groups
                ):
                    groups.remove(max(groups, key=lambda group: group[1]))  # both groups together
                if whole and len(groups) == 2 and (p := P_CELL.fullmatch(line.cells[place])):
                    # A p beside one level of a variable may test all of them.
                    near = range(max(0, at - 1), min(at + 2, len(counts)))
                    alone = not any(any(counts[each]) and not grid.lines[each].cells[place] for each in near)
                    checks.append(_judged(line.text, groups, p, is_plain and alone))
            yield from unless_misread(checks)
            previous = place


def _judged(row: str, groups: list[tuple[int, int]], p: re.Match[str], is_sure: bool) -> Check:
    (a, first), (b, second) = groups
    printed, methods = printed_p(p["sign"], p["value"]), two_by_two(a, first, b, second)
    counts, given = f"{a} of {first} against {b} of {second}", f"p {p['sign'] or '='} {p['value']}"
    for name, computed in methods.items():
        if overlap(printed, Span(computed, computed)):
            return Check("counts", row, True, f"{counts} gives {given} by {name}.")
    low, high = min(methods.values()), max(methods.values())
    if is_sure and agrees(printed, Span(low, high)) is False:
        return Check(
            "counts",
            row,
            False,
            f"{counts} gives p from {low:.2g} to {high:.2g}, and the paper gives {given}.",
        )
    return Check(
        "counts", row, None, "Neither chi-squared nor Fisher's test gives this p, but another test may."
    )


def two_by_two(a: int, first: int, b: int, second: int) -> dict[str, float]:
    """The p of `a` in `first` against `b` in `second`, by each usual method."""
    total, events = first + second, a + b
    if not 0 < events < total or a > first or b > second:
        return {"any test": 1.0}
    gap, scale = abs(a * second - b * first), total / (first * second * events * (total - events))
    methods = {
        "chi-squared": p_value("chi2", scale * gap**2, 1),
        "chi-squared with Yates's correction": p_value("chi2", scale * max(0, gap - total / 2) ** 2, 1),
    }
    if events <= _LARGEST_EXACT:
        chances = {
            each: math.exp(_ways(first, each) + _ways(second, events - each) - _ways(total, events))
            for each in range(max(0, events - second), min(first, events) + 1)
        }
        methods["Fisher's test"] = min(
            1, sum(each for each in chances.values() if each <= chances[a] * (1 + 1e-7))
        )
    return methods


def _ways(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
