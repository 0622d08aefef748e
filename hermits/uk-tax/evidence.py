"""Brings what the person confirmed in their files into the facts. Each function says what it used."""

from assessment import Facts
from bank_export import read_export
from interview import LABELS, add_figure, agrees
from money import NIL, pounds
from paperwork import read_all
from sorting import sort, totals
from working import transactions_csv

import hermit


def use_documents(facts: Facts, p60s: list[hermit.Document], vouchers: list[hermit.Document]) -> list[str]:
    readings = list(read_all(p60s, vouchers))
    for name in dict.fromkeys(each.name for each in readings):
        add_figure(
            facts, name, sum((each.amount for each in readings if each.name == name), NIL), "documents"
        )
    return [
        f"{each.document}: {pounds(each.amount)} of {LABELS[each.name]}, "
        f"{'read by the model and confirmed' if each.by_model else 'typed'} by you."
        for each in readings
    ]


def use_bank_export(facts: Facts) -> list[str]:
    if facts.profit is not None and facts.interest is not None:
        return ["No bank export was read, as you gave both the profit and the interest."]
    if not (export := read_export()):
        return []
    groups = sort(export)
    hermit.save("transactions.csv", transactions_csv(groups))
    found = totals(groups)
    if facts.profit is not None and (trade := found.keys() & {"turnover", "expenses"}):
        if agrees(f"You gave a profit of {pounds(facts.profit)}. Work it out from the bank export instead?"):
            facts.profit = None
        else:
            found = {name: amount for name, amount in found.items() if name not in trade}
    for name, amount in found.items():
        add_figure(facts, name, amount, "the bank export")
    return [
        f"Bank export: {pounds(amount)} of {LABELS[name]}, from lines whose sorting you confirmed."
        for name, amount in found.items()
    ] or ["Nothing in the bank export was counted."]
