"""Amounts in pounds: reading, rounding and showing them."""

import re
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal

NIL, PENNY = Decimal(0), Decimal("0.01")
_AMOUNT = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12})(?:\.[0-9]{1,2})?"
_ALONE = re.compile(rf"£?\s*({_AMOUNT})")
_AMONG_WORDS = re.compile(rf"(?<![0-9])(?<![0-9][.,]){_AMOUNT}(?![.,]?[0-9])")


@dataclass(frozen=True)
class Slice:
    """An amount that is charged at one rate."""

    name: str
    amount: Decimal
    rate: Decimal

    @property
    def charge(self) -> Decimal:
        """HMRC rounds each band's charge down to the penny."""
        return (self.amount * self.rate).quantize(PENNY, ROUND_FLOOR)


def charge_on(slices: list[Slice]) -> Decimal:
    return sum((each.charge for each in slices), NIL)


def read_amount(text: str) -> Decimal | None:
    match = _ALONE.fullmatch(text.strip())
    return Decimal(match[1].replace(",", "")) if match else None


def amounts_in(text: str) -> set[Decimal]:
    """Whole figures only, so 1,200.50 holds neither 200.50 nor 1,200."""
    return {Decimal(found.replace(",", "")) for found in _AMONG_WORDS.findall(text)}


def pounds(amount: Decimal | int) -> str:
    return f"{'−' if amount < 0 else ''}£{abs(amount):,.2f}"
