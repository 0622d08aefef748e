"""The working, for a person to read and for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from assessment import Assessment
from interview import LABELS
from money import Slice, pounds
from rates import TRADING_ALLOWANCE, YEAR
from sorting import Group

NOTICE = "This is not tax advice, and nothing has been filed. Check it against HMRC's own calculation."


class Row(NamedTuple):
    item: str
    amount: Decimal | int
    on: Slice | None = None
    is_total: bool = False


def rows(sums: Assessment) -> list[Row]:
    """Apart from the totals, a row that is nil is left out."""
    facts, income, taxable = sums.facts, sums.income, sums.taxable
    every = [
        Row("Pay", sums.pay),
        Row("Pensions received", sums.pension_income),
        Row("Turnover", facts.turnover or 0),
        Row("Less the trading allowance", sums.trading_allowance),
        Row("Less expenses", 0 if sums.trading_allowance else facts.expenses or 0),
        Row("Profit", sums.profit),
        Row("Interest", income.interest),
        Row("Dividends", income.dividends),
        Row("Total income", sum(income), is_total=True),
        Row("Pension payments with tax added, which widen the bands", sums.gross_pension),
        Row("Gift Aid with tax added, which widens the bands", sums.gross_gifts),
        Row("Adjusted net income", sums.adjusted_net_income if sums.extension else 0),
        Row("Personal allowance", sums.allowance, is_total=True),
        Row("Set against pay, pensions and profit", income.earned - taxable.earned),
        Row("Set against interest", income.interest - taxable.interest),
        Row("Set against dividends", income.dividends - taxable.dividends),
        Row("Taxable income", sum(taxable), is_total=True),
        *(Row(each.name, each.charge, each) for each in sums.tax_slices),
        Row("Further tax, to cover what charities claim on your gifts", sums.gift_aid_charge),
        Row("Income tax", sums.income_tax, is_total=True),
        *(Row(each.name, each.charge, each) for each in sums.class_4_slices),
        Row("Class 4 National Insurance", sums.class_4, is_total=True),
        Row("Less tax taken off pay and pensions", facts.tax_paid or 0),
        Row("Less payments on account", facts.paid_on_account or 0),
        Row(_outcome(sums), abs(sums.balance), is_total=True),
    ]
    return [row for row in every if row.amount or row.on or row.is_total]


def assumptions(sums: Assessment, uncovered: Iterable[str]) -> Iterator[str]:
    facts = sums.facts
    given = {
        "pay": facts.employment,
        "profit": facts.profit if facts.turnover is None else facts.turnover,
        "interest": facts.interest,
        "dividends": facts.dividends,
        "pensions received": facts.pension_income,
        "pension payments": facts.pension,
        "Gift Aid": facts.gift_aid,
        LABELS["tax_paid"]: facts.tax_paid,
        "payments on account": facts.paid_on_account,
    }
    if absent := [label for label, amount in given.items() if amount is None]:
        yield f"Not given, so taken as nil: {'; '.join(absent)}."
    yield "You were not a Scottish taxpayer."
    if not facts.child_benefit:
        yield "Neither you nor a partner got Child Benefit."
    yield f"None of these applies: {'; '.join(uncovered)}."
    if sums.profit and facts.turnover is None:
        yield (
            "The profit is taxed as you gave it. If your expenses were under "
            f"{pounds(TRADING_ALLOWANCE)}, give the turnover, as the trading allowance would save tax."
        )
    if sums.class_4_slices:
        yield "On 6 April 2025 you were 16 or over, and under State Pension age."
        if facts.class_1 is None and sums.class_1:
            yield (
                f"You paid {pounds(sums.class_1)} of Class 1 National Insurance at the main rate, as in one "
                "job with even pay. That can lower Class 4."
            )
    if sums.gross_pension:
        yield "With any workplace pension, your payments were within your annual allowance."
    yield "Payments on account for next year, voluntary Class 2, and earlier years' tax are left out."


def as_markdown(sums: Assessment, sources: list[str], assumed: list[str]) -> str:
    def line(row: Row) -> str:
        basis = f": {pounds(row.on.amount)} at {_percent(row.on)}%" if row.on else ""
        mark = "**" if row.is_total else ""
        return f"| {mark}{row.item}{basis}{mark} | {mark}{pounds(row.amount)}{mark} |"

    parts = [
        f"# Self assessment for {YEAR}",
        f"Income tax is {pounds(sums.income_tax)} and Class 4 is {pounds(sums.class_4)}. "
        f"**{_outcome(sums)}: {pounds(abs(sums.balance))}.**",
        NOTICE,
        "\n".join(["| Working | Amount |", "|---|--:|", *map(line, rows(sums))]),
        "Income is rounded down to the pound, reliefs up, and each band's tax down to the penny.",
    ]
    for title, items in ("Your files", sources), ("Assumptions", assumed):
        if items:
            parts += [f"## {title}", "\n".join(f"- {_plain(item)}" for item in items)]
    return "\n\n".join(parts)


def as_csv(sums: Assessment) -> str:
    body = (
        (row.item, *((_pence(row.on.amount), _percent(row.on)) if row.on else ("", "")), _pence(row.amount))
        for row in rows(sums)
    )
    return _csv([("Item", "Charged on", "Rate (%)", "Amount"), *body])


def transactions_csv(groups: list[Group]) -> str:
    body = sorted(
        (each.day.isoformat(), each.description, each.amount, group.kind or "other")
        for group in groups
        for each in group.transactions
    )
    return _csv([("Date", "Description", "Amount", "Kind"), *body])


def _outcome(sums: Assessment) -> str:
    if sums.facts.tax_paid is None and (sums.pay or sums.pension_income):
        return f"{'Overpaid' if sums.balance < 0 else 'Due'}, before any tax taken off at source"
    return "Overpaid" if sums.balance < 0 else "Left to pay"


def _percent(part: Slice) -> str:
    return f"{(part.rate * 100).normalize():f}"


def _pence(amount: Decimal | int) -> Decimal:
    return Decimal(f"{amount:.2f}")


def _plain(text: str) -> str:
    """A file's name must not become a link or a picture."""
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", text)


def _csv(table: Iterable[tuple]) -> str:
    def inert(cell: object) -> object:
        """A spreadsheet would run such text as a formula."""
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell

    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in table)
    return out.getvalue()
