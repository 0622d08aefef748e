"""Tests that give no degrees of freedom. A fit with likely ones counts, and a misfit is only listed."""

from collections.abc import Iterator

from agreement import Span, overlap, sizes, span
from distributions import p_value
from reported_tests import Reported

_MOST_GROUPS = 6


def fit_without_degrees(test: Reported, samples: list[int]) -> str | None:
    """What makes it fit, as a sentence."""
    if not test.type or not test.p or test.p.sign == "ns" or test.sign != "=" or test.doubt:
        return None
    size, p = sizes(span(test.statistic)), test.p.figure
    printed = {"<": Span(0, p.value), ">": Span(p.value, 1)}.get(test.p.sign, span(p))
    if size.high > (1 if test.type == "r" else 1e9) or (test.statistic.value < 0 and test.type not in "tr"):
        return None
    for degrees, assumed in _likely(test.type, [each for each in samples if each > _MOST_GROUPS]):
        if overlap(printed, Span(*(p_value(test.type, each, *degrees) for each in size[::-1]))):
            return f"It gives no degrees of freedom, and fits {assumed}."
    return None


def _likely(type: str, samples: list[int]) -> Iterator[tuple[tuple[int, ...], str]]:
    if type == "chi2":
        yield from (((each,), f"with {each}") for each in range(1, _MOST_GROUPS))
        return
    for size in samples:
        for groups in range(2, _MOST_GROUPS if type == "F" else 3):
            degrees = (groups - 1, size - groups) if type == "F" else (size - groups,)
            yield degrees, f"the paper's n of {size}" + (f" in {groups} groups" if type == "F" else "")
    if type == "t":
        yield (10_000,), "a large sample"
