"""Income tax, band by band. Every amount that comes in is in whole pounds."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

import rates
from money import NIL, Slice


class Income(NamedTuple):
    """In the order in which it fills the bands."""

    earned: int
    interest: int
    dividends: int


def personal_allowance(adjusted_net_income: int) -> int:
    lost = max(0, adjusted_net_income - rates.TAPER_FROM) // 2
    return max(0, rates.PERSONAL_ALLOWANCE - lost)


def slices(taxable: Income, extension: int) -> list[Slice]:
    """`extension` is gross pension and Gift Aid, which raise both limits but not the starting rate's."""
    limits, total = _limits(extension), sum(taxable)

    def banded(kind: str, start: int, end: int, band_rates: tuple[Decimal, ...]) -> Iterator[Slice]:
        for band, rate, low, high in zip(rates.BANDS, band_rates, (0, *limits), (*limits, end), strict=True):
            yield Slice(f"{kind}, {band}", Decimal(min(end, high) - max(start, low)), rate)

    # Income at a nil rate still uses up its part of a band.
    earned_end = taxable.earned
    interest_end = earned_end + taxable.interest
    starting_end = min(interest_end, max(earned_end, rates.STARTING_LIMIT))
    free_interest_end = min(interest_end, starting_end + _savings_allowance(total, limits))
    free_dividends_end = min(total, interest_end + rates.DIVIDEND_ALLOWANCE)
    every = [
        *banded("Pay, pensions and profit", 0, earned_end, rates.MAIN_RATES),
        Slice("Interest, starting rate", Decimal(starting_end - earned_end), NIL),
        Slice("Interest, savings allowance", Decimal(free_interest_end - starting_end), NIL),
        *banded("Interest", free_interest_end, interest_end, rates.MAIN_RATES),
        Slice("Dividends, dividend allowance", Decimal(free_dividends_end - interest_end), NIL),
        *banded("Dividends", free_dividends_end, total, rates.DIVIDEND_RATES),
    ]
    return [each for each in every if each.amount > 0]


def after_allowance(income: Income, allowance: int, extension: int) -> Income:
    """What is left to tax, with the allowance set where it saves most (Income Tax Act 2007, s. 25(2)).

    A tie goes to the usual order: earned income, then interest, then dividends.
    """
    return min(
        sorted(_corners(income, max(0, sum(income) - allowance), _limits(extension))),
        key=lambda taxable: sum(each.amount * each.rate for each in slices(taxable, extension)),
    )


def _corners(income: Income, total: int, limits: tuple[int, int]) -> Iterator[Income]:
    """The ways to leave `total` taxable, among which the cheapest must be.

    A way is fixed by where earned income ends and where interest ends. Tax is linear in those two, except
    where either of them, or the gap between them, meets an edge. So it is least where two edges cross.
    """
    free = _savings_allowance(total, limits)
    bands = (rates.STARTING_LIMIT, *limits)
    earned_ends = {0, income.earned, *bands, *(limit - free for limit in limits)}
    interest_ends = {total, total - income.dividends, rates.STARTING_LIMIT + free, *bands}
    interest_ends |= {edge - rates.DIVIDEND_ALLOWANCE for edge in (total, *limits)}
    gaps = {0, free, income.interest}
    crossings = {
        *product(earned_ends, interest_ends),
        *((end, end + gap) for end in earned_ends for gap in gaps),
        *((end - gap, end) for end in interest_ends for gap in gaps),
    }
    for earned_end, interest_end in crossings:
        taxable = Income(earned_end, interest_end - earned_end, total - interest_end)
        if all(0 <= part <= whole for part, whole in zip(taxable, income, strict=True)):
            yield taxable


def _limits(extension: int) -> tuple[int, int]:
    return rates.BASIC_LIMIT + extension, rates.HIGHER_LIMIT + extension


def _savings_allowance(taxable: int, limits: tuple[int, int]) -> int:
    return rates.SAVINGS_ALLOWANCES[sum(taxable > limit for limit in limits)]
