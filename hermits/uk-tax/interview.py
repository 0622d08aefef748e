"""What the person is asked."""

from decimal import Decimal

from assessment import Facts, Stop
from money import pounds, read_amount
from rates import TRADING_ALLOWANCE, YEAR

import hermit

LABELS = {
    "employment": "pay before tax",
    "profit": "profit from self-employment",
    "interest": "interest outside ISAs",
    "dividends": "dividends outside ISAs",
    "turnover": "turnover from self-employment",
    "expenses": "business expenses",
    "pension_income": "pensions received, with any State Pension",
    "tax_paid": "tax taken off pay and pensions",
}
_MAIN = ("employment", "profit", "interest", "dividends")


def agrees(question: str) -> bool:
    return hermit.ask(question, choices=["Yes", "No"]) == "Yes"


def ask_amount(question: str) -> Decimal:
    answer = hermit.ask(question)
    while (amount := read_amount(answer)) is None:
        answer = hermit.ask(f"Type an amount in pounds, such as 1,200.50 or 0. {question}")
    return amount


def one_line(text: str, most: int = 100) -> str:
    """Text from a file, which must not pass for further lines of a question."""
    words = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return words if len(words) <= most else words[: most - 1] + "…"


def add_figure(facts: Facts, name: str, found: Decimal, source: str) -> None:
    """Only the person knows whether a typed figure and one from a file are the same money."""
    given = getattr(facts, name)
    if given and found != given:
        options = {
            f"{pounds(given)}, as I gave it": given,
            f"{pounds(found)}, from {source}": found,
            f"{pounds(given + found)}, both together": given + found,
        }
        found = options[hermit.ask(f"Which is your total for {LABELS[name]}?", choices=list(options))]
    setattr(facts, name, found)


def fill_gaps(facts: Facts) -> None:
    """Asks for a figure only where taking it as nil would make no sense."""

    def ask_for(name: str) -> None:
        setattr(facts, name, ask_amount(f"For {YEAR}, how much in {LABELS[name]}? Type 0 for none."))

    if all(getattr(facts, name) is None for name in (*_MAIN, "turnover", "expenses", "pension_income")):
        for name in _MAIN:
            ask_for(name)
        if facts.employment and facts.tax_paid is None:
            ask_for("tax_paid")
    if facts.over_pension_age and facts.pension_income is None:
        ask_for("pension_income")

    if facts.profit is None:
        if facts.expenses and facts.turnover is None:
            ask_for("turnover")
        if facts.expenses is None and (facts.turnover or 0) > TRADING_ALLOWANCE:
            ask_for("expenses")
    elif facts.turnover is not None:
        spent = facts.turnover - facts.profit
        if spent < 0 or facts.expenses not in (None, spent):
            raise Stop(
                "The profit is not the turnover less the expenses. Correct them, or leave out the profit."
            )
        facts.expenses = spent
    elif facts.expenses is not None:
        facts.turnover = facts.profit + facts.expenses
