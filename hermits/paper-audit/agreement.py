"""Whether a printed p agrees with one that is known only roughly, as the paper's method is unknown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from distributions import p_value
from figures import Check
from notation import Figure, figure

# With these, a p need not be the plain test of the figures beside it.
OTHER_TEST = re.compile(
    r"inferior|equivalen|interaction|trend|heterogen|homogen|one.(?:sided|tailed)|bonferroni|holm|tukey"
    r"|\bFDR\b|false.discovery|multiple (?:compar|test)|corrected|bootstrap|permut|credible|I\^?2",
    re.I,
)
_CLEARLY_BELOW, _CLEARLY_ABOVE = 0.4, 1.2  # times alpha


class Span(NamedTuple):
    low: float
    high: float


def printed_p(sign: str, value: str) -> Span:
    p = figure(value)
    if sign in ("<", "≤"):
        return Span(0, p.value or p.slack)
    return Span(p.value, 1) if sign in (">", "≥") else span(p)


def span(printed: Figure) -> Span:
    return Span(printed.value - printed.slack, printed.value + printed.slack)


def sizes(signed: Span) -> Span:
    """The least and the greatest distance from zero."""
    low, high = sorted(map(abs, signed))
    return Span(0 if signed.low < 0 < signed.high else low, high)


def overlap(one: Span, other: Span) -> bool:
    return one.low <= other.high + 1e-12 and other.low <= one.high + 1e-12


def p_of(z: Span) -> Span:
    """With a tenth to spare, for t in place of z, or a score or likelihood test in place of Wald's."""
    return Span(p_value("z", z.high * 1.1), p_value("z", z.low / 1.1))


def unless_misread(column: list[Check]) -> Iterator[Check]:
    """Slips are rare. Many misfits in one column show that it holds something else."""
    wrong = sum(not check.consistent for check in column)
    for check in column:
        if check.consistent is False and wrong > max(1, len(column) / 4):
            check = check._replace(consistent=None, detail="The table's columns may have been misread.")
        yield check


def agrees(printed: Span, computed: Span, alpha: float = 0.05) -> bool | None:
    """False only if they lie well apart, on either side of alpha. Another method could explain less."""
    if overlap(printed, computed):
        return True
    lower, upper = sorted((printed, computed))
    return False if lower.high < _CLEARLY_BELOW * alpha and upper.low > _CLEARLY_ABOVE * alpha else None
