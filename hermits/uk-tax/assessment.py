"""From a year's figures to what is due. No model has any part in this."""

from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor

import rates
from income_tax import Income, after_allowance, personal_allowance, slices
from money import NIL, Slice, charge_on, pounds
from national_insurance import class_1_on, class_4_slices


class Stop(Exception):
    """Any figure that we gave would be wrong. The message says why, and what to do."""


class NotCovered(Stop):
    def __init__(self, what: str) -> None:
        super().__init__(f"uk-tax does not cover {what}. Use HMRC's online return, or ask a tax adviser.")


@dataclass
class Facts:
    """None is a figure that nobody gave. Where there is a turnover, it and the expenses decide the profit."""

    employment: Decimal | None = None
    profit: Decimal | None = None
    interest: Decimal | None = None
    dividends: Decimal | None = None
    turnover: Decimal | None = None
    expenses: Decimal | None = None
    pension_income: Decimal | None = None
    pension: Decimal | None = None
    gift_aid: Decimal | None = None
    tax_paid: Decimal | None = None
    paid_on_account: Decimal | None = None
    class_1: Decimal | None = None
    over_pension_age: bool = False
    child_benefit: bool = False

    def __post_init__(self) -> None:
        if self.profit is not None and self.profit < 0:
            raise NotCovered("a loss from self-employment")
        for name, amount in vars(self).items():
            if isinstance(amount, Decimal) and not (amount.is_finite() and 0 <= amount < 10**12):
                raise Stop(f"`{name}` cannot be {amount}. Give an amount in pounds, of 0 or more.")


class Assessment:
    """HMRC rounds each kind of income down to the pound, and each relief up."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.pay = floor(facts.employment or 0)
        self.pension_income = floor(facts.pension_income or 0)
        self.trading_allowance, self.profit = _trade(facts)
        self.income = Income(
            self.pay + self.pension_income + self.profit,
            floor(facts.interest or 0),
            floor(facts.dividends or 0),
        )
        self.gross_pension, self.gross_gifts = _gross(facts.pension), _gross(facts.gift_aid)
        self.extension = self.gross_pension + self.gross_gifts
        self.adjusted_net_income = max(0, sum(self.income) - self.extension)
        self._require_covered()

        self.allowance = personal_allowance(self.adjusted_net_income)
        self.taxable = after_allowance(self.income, self.allowance, self.extension)
        self.tax_slices = slices(self.taxable, self.extension)
        # A donor must pay at least the tax that the charities claim back.
        self.income_tax = max(charge_on(self.tax_slices), Decimal(floor(self.gross_gifts * rates.BASIC_RATE)))
        self.gift_aid_charge = self.income_tax - charge_on(self.tax_slices)

        self.class_1 = class_1_on(self.pay) if facts.class_1 is None else facts.class_1
        self.class_4_slices: list[Slice] = (
            [] if facts.over_pension_age else class_4_slices(self.profit, self.class_1)
        )
        self.class_4 = charge_on(self.class_4_slices)
        self.paid = (facts.tax_paid or NIL) + (facts.paid_on_account or NIL)
        self.balance = self.income_tax + self.class_4 - self.paid

    def _require_covered(self) -> None:
        if self.facts.child_benefit and self.adjusted_net_income > rates.CHILD_BENEFIT_LIMIT:
            limit = pounds(rates.CHILD_BENEFIT_LIMIT)
            raise NotCovered(f"the High Income Child Benefit Charge, which may apply above {limit}")
        if self.gross_pension > max(self.pay + self.profit, rates.PENSION_WITHOUT_EARNINGS):
            raise NotCovered("pension payments that come to more than your earnings, once tax is added")
        may_taper = sum(self.income) - self.gross_pension > rates.ANNUAL_ALLOWANCE_TAPER_FROM
        if self.gross_pension > (rates.LEAST_ANNUAL_ALLOWANCE if may_taper else rates.ANNUAL_ALLOWANCE):
            raise NotCovered("pension payments that may be over your annual allowance")


def _trade(facts: Facts) -> tuple[Decimal, int]:
    """The trading allowance that is used, and the profit. It replaces expenses, and never adds to them."""
    allowance, profit = NIL, facts.profit or NIL
    if facts.turnover is not None:
        expenses, most = facts.expenses or NIL, min(facts.turnover, Decimal(rates.TRADING_ALLOWANCE))
        allowance = most if most > expenses else NIL
        profit = facts.turnover - (allowance or expenses)
    if profit < 0:
        raise NotCovered(f"a loss from self-employment, and yours is {pounds(-profit)}")
    return allowance, floor(profit)


def _gross(paid: Decimal | None) -> int:
    return ceil((paid or NIL) / (1 - rates.BASIC_RATE))
