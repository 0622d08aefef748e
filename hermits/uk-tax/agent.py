# /// script
# dependencies = []
# [tool.hermit]
# id = "uk-tax"
# version = "1.0.0"
# publisher = "hermit-wearer"
# skill = """Works out income tax and Class 4 for a 2025-26 self assessment in England, Wales or Northern \
# Ireland. It files nothing, and is not advice."""
# invocation = """Give the year's figures in pounds, and it calls no model. Or give P60s and dividend \
# vouchers, attach a bank export as data, and confirm what the model reads. The samples are invented."""
# keywords = ["tax return", "HMRC", "self-employed", "national insurance", "owe", "dividends"]
# capabilities = ["infer", "query"]
# example_dataset = "sample-bank.csv"
# follow_ups = false
# ///
"""The model only reads and sorts, the person confirms, and code does every sum."""

import sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal, get_args

import working
from assessment import Assessment, Facts, NotCovered, Stop
from evidence import use_bank_export, use_documents
from interview import fill_gaps

import hermit

Pounds = Annotated[Decimal | None, {"minimum": 0}]
Other = Literal[
    "none",
    "student loan repayments",
    "property income",
    "capital gains",
    "foreign income or residence",
    "benefits in kind or job expenses",
    "partnership or trust income",
    "losses brought forward",
    "Marriage Allowance or Blind Person's Allowance",
    "a Winter Fuel Payment to repay",
    "other income, reliefs or charges",
]


@dataclass
class Return:
    income_tax: Decimal  # before any tax already paid
    class_4: Decimal
    paid: Decimal
    balance: Decimal  # negative if overpaid
    total_income: int
    personal_allowance: int
    taxable_income: int
    assumptions: list[str]
    working: str

    def __str__(self) -> str:
        return self.working


@hermit.main
def main(
    employment: Annotated[Pounds, {"title": "Pay"}] = None,
    profit: Decimal | None = None,
    interest: Pounds = None,
    dividends: Pounds = None,
    p60s: Annotated[list[hermit.Document], {"title": "P60s"}] = (),
    vouchers: Annotated[list[hermit.Document], {"title": "Dividend vouchers"}] = (),
    tax_paid: Pounds = None,
    turnover: Pounds = None,
    expenses: Pounds = None,
    pension: Annotated[Pounds, {"title": "Pension payments"}] = None,
    gift_aid: Annotated[Pounds, {"title": "Gift Aid"}] = None,
    pension_income: Annotated[Pounds, {"title": "Pensions received"}] = None,
    paid_on_account: Pounds = None,
    class_1: Annotated[Pounds, {"title": "Class 1 National Insurance"}] = None,
    over_pension_age: Annotated[bool, {"title": "Over State Pension age on 6 April 2025"}] = False,
    child_benefit: Annotated[bool, {"title": "You or a partner got Child Benefit"}] = False,
    scottish: Annotated[bool, {"title": "Scottish taxpayer"}] = False,
    other: Annotated[Other, {"title": "Anything else"}] = "none",
) -> Return:
    """Prepares the return.

    Args:
        employment: From all jobs, before tax. Every amount is in pounds, for 2025-26.
        profit: From self-employment, after expenses. Or give the turnover and expenses.
        interest: From the UK, outside ISAs.
        dividends: From the UK, outside ISAs.
        p60s: In place of typing pay and tax paid.
        vouchers: In place of typing dividends.
        tax_paid: Income tax taken off pay and pensions.
        turnover: From self-employment. With this, the trading allowance is used if it saves tax.
        expenses: Allowable costs of self-employment.
        pension: What you paid into a relief-at-source pension, before the provider added tax.
        gift_aid: What you gave, before the charity added tax.
        pension_income: Before tax, with the State Pension.
        paid_on_account: Already paid towards 2025-26.
        class_1: What you paid at 8% as an employee. If left out, it is estimated from your pay.
        other: None of these is covered, so choosing one stops it.
    """
    try:
        if scottish:
            raise NotCovered("Scottish income tax")
        if other != "none":
            raise NotCovered(other)
        facts = Facts(
            employment=employment,
            profit=profit,
            interest=interest,
            dividends=dividends,
            turnover=turnover,
            expenses=expenses,
            pension_income=pension_income,
            pension=pension,
            gift_aid=gift_aid,
            tax_paid=tax_paid,
            paid_on_account=paid_on_account,
            class_1=class_1,
            over_pension_age=over_pension_age,
            child_benefit=child_benefit,
        )
        sources = [*use_documents(facts, p60s, vouchers), *use_bank_export(facts)]
        fill_gaps(facts)
        sums = Assessment(facts)
    except Stop as stop:
        sys.exit(str(stop))

    assumed = list(working.assumptions(sums, uncovered=get_args(Other)[1:]))
    text = working.as_markdown(sums, sources, assumed)
    hermit.save("working.md", text + "\n")
    hermit.save("working.csv", working.as_csv(sums))
    return Return(
        income_tax=sums.income_tax,
        class_4=sums.class_4,
        paid=sums.paid,
        balance=sums.balance,
        total_income=sum(sums.income),
        personal_allowance=sums.allowance,
        taxable_income=sum(sums.taxable),
        assumptions=assumed,
        working=text,
    )
