"""The model sorts transactions, and the person sees and confirms where each went."""

import re
from dataclasses import astuple, dataclass, make_dataclass
from decimal import Decimal
from typing import Literal, get_args

from assessment import Stop
from bank_export import Export, Transaction
from interview import agrees, one_line
from money import NIL, pounds
from rates import FIRST_DAY, LAST_DAY, YEAR

import hermit

Kind = Literal["sales", "expenses", "interest", "other"]
DOCTRINE = """You sort a UK sole trader's bank transactions. Give each numbered line one kind.
sales: money from the business's customers.
expenses: a cost of the business.
interest: interest, not from an ISA.
other: anything else, such as wages, dividends, transfers, tax and personal spending."""
_PAGE = 15  # lines in one request, and in one question
_CHANGE = re.compile(rf"([0-9]{{1,6}})\W*({'|'.join(get_args(Kind))}|split)")


@dataclass
class Group:
    """Transactions that go the same way, with one description apart from its digits."""

    transactions: list[Transaction]
    kind: Kind | None = None

    @property
    def total(self) -> Decimal:
        return sum((each.amount for each in self.transactions), NIL)

    def __str__(self) -> str:
        first, count = self.transactions[0], len(self.transactions)
        when = f"{count} payments" if count > 1 else first.day.isoformat()
        return f"{first.description} ({when}): {pounds(abs(self.total))} {'in' if self.total > 0 else 'out'}"


def sort(export: Export) -> list[Group]:
    this_year = [each for each in export.transactions if FIRST_DAY <= each.day <= LAST_DAY and each.amount]
    if not this_year:
        raise Stop(f"The bank export has no transaction in {YEAR}. Attach that year's, or none.")
    days = sorted(each.day for each in this_year)
    preface = [
        f"The export has {len(this_year)} transactions in {YEAR}, from {days[0]} to {days[-1]}. "
        f"Rows left out, as nil or of another year: {len(export.transactions) - len(this_year)}.",
        *(one_line(warning, 300) for warning in export.warnings[:5]),
    ]
    groups: dict[tuple[str, bool], Group] = {}
    for each in this_year:
        key = " ".join(re.sub(r"\d", "", each.description).casefold().split()), each.amount > 0
        groups.setdefault(key, Group([])).transactions.append(each)

    confirmed: list[Group] = []
    for page in _pages(list(groups.values())):
        hermit.progress("Sorting transactions")
        _suggest(page)
        confirmed += _confirmed(page, [] if confirmed else preface)
    return confirmed


def totals(groups: list[Group]) -> dict[str, Decimal]:
    """By the field of Facts, for each kind that occurs. A refund counts against its kind."""
    found = {}
    for kind, name, sign in (
        ("sales", "turnover", 1),
        ("expenses", "expenses", -1),
        ("interest", "interest", 1),
    ):
        if amounts := [sign * group.total for group in groups if group.kind == kind]:
            found[name] = sum(amounts, NIL)
            if found[name] < 0:
                raise Stop(
                    f"As sorted, the {kind} come to less than nothing. Run it again, and move those lines."
                )
    return found


def _pages(groups: list[Group]) -> list[list[Group]]:
    return [groups[at : at + _PAGE] for at in range(0, len(groups), _PAGE)]


def _suggest(page: list[Group]) -> None:
    lines = "\n".join(f"{number}. {group}" for number, group in enumerate(page, 1))
    # A field for each line, since a small model may never end a list.
    form = make_dataclass("Kinds", [(f"line_{at + 1}", Kind) for at in range(len(page))])
    try:
        kinds = astuple(hermit.run(DOCTRINE, lines, output=form, max_turns=2))
    except hermit.Error:
        return
    for group, kind in zip(page, kinds, strict=True):
        # Only the person may call something a refund.
        if kind == "other" or (kind == "expenses") == (group.total < 0):
            group.kind = kind


def _confirmed(page: list[Group], preface: list[str]) -> list[Group]:
    """After a split, the longer list is shown afresh."""
    while not agrees(
        "\n\n".join([*preface, _listed(page), "Is each line sorted rightly? “Other” is not counted."])
    ):
        changes = _changes(page)
        for at, kind in changes.items():
            if kind != "split":
                page[at].kind = kind
        if split := [page[at] for at, kind in changes.items() if kind == "split"]:
            rest = [group for at, group in enumerate(page) if changes.get(at) != "split"]
            singles = [Group([each], group.kind) for group in split for each in group.transactions]
            return [group for part in _pages(rest + singles) for group in _confirmed(part, [])]
    return page


def _listed(page: list[Group]) -> str:
    return "\n".join(
        f"{number}. {group} → {group.kind or 'other (the model did not sort it)'}"
        for number, group in enumerate(page, 1)
    )


def _changes(page: list[Group]) -> dict[int, str]:
    question = (
        f"{_listed(page)}\n\nType the changes, as in “2 expenses, 5 other”. The kinds are sales, expenses, "
        "interest and other. “3 split” lists the payments of line 3 one by one."
    )
    answer = hermit.ask(question).lower()
    while True:
        changes = {int(number) - 1: kind for number, kind in _CHANGE.findall(answer)}
        if not re.search(r"\w", _CHANGE.sub("", answer)) and all(0 <= at < len(page) for at in changes):
            return changes
        answer = hermit.ask(f"That was not understood, and nothing has changed.\n\n{question}").lower()
