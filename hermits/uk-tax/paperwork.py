"""P60s and dividend vouchers. The model points at a figure, and only the person can accept it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from assessment import NotCovered, Stop
from interview import agrees, ask_amount, one_line
from money import amounts_in, pounds, read_amount
from rates import FIRST_DAY, LAST_DAY, YEAR

import hermit

Form = TypeVar("Form")

DOCTRINE = "You copy figures from a {}, in pounds. Do no sums. Give null for one that is absent."
_YEAR_END = re.compile(r"year\s+(?:to|end\w*)\s+5(?:th)?\s+April\s+(\d{4})", re.IGNORECASE)
_SCOTTISH_CODE = re.compile(r"\bS(?:\d{1,4}[LMNT]|K\d{1,4}|BR|D[0-3])\b")
_MARRIAGE_CODE = re.compile(r"\bC?\d{3,4}[MN]\b")
# What a P60 may show that is not covered: the sign of it, the question that settles it, and its name.
_SIGNS = (
    (_SCOTTISH_CODE, "has a Scottish tax code. Were you a Scottish taxpayer?", "Scottish income tax"),
    (_MARRIAGE_CODE, "has a tax code for Marriage Allowance. Did that apply?", "Marriage Allowance"),
    (
        re.compile(r"(?:student|postgraduate)\s+loan", re.IGNORECASE),
        "mentions student loans. Were you due to repay one?",
        "student loan repayments",
    ),
)


# Numbers, since a small model may never end a text.
@dataclass
class P60:
    total_pay_for_year: float | None
    total_tax_deducted_for_year: float | None


@dataclass
class Voucher:
    total_dividend_paid: float | None


@dataclass(frozen=True)
class Reading:
    """A figure that the person has accepted or typed. `name` is its field in Facts."""

    name: str
    amount: Decimal
    document: str
    by_model: bool


def read_all(p60s: list[hermit.Document], vouchers: list[hermit.Document]) -> Iterator[Reading]:
    texts = [document.text for document in (*p60s, *vouchers)]
    if len(set(texts)) < len(texts):
        raise Stop("Two of the documents are the same, and would count twice. Remove one.")
    for p60 in p60s:
        _require_covered(p60)
    for p60 in p60s:
        read = _read(p60, "P60", P60) or P60(None, None)
        yield _confirmed(p60, "employment", f"the total pay for {YEAR}", read.total_pay_for_year)
        yield _confirmed(
            p60, "tax_paid", f"the total tax deducted in {YEAR}", read.total_tax_deducted_for_year
        )
    for voucher in vouchers:
        paid = _read(voucher, "dividend voucher", Voucher) or Voucher(None)
        what = (
            f"the dividend paid between {FIRST_DAY.day} {FIRST_DAY:%B %Y} and {LAST_DAY.day} {LAST_DAY:%B %Y}"
        )
        yield _confirmed(voucher, "dividends", what, paid.total_dividend_paid)


def _name(document: hermit.Document) -> str:
    return one_line(document.name) or "the document"


def _require_covered(p60: hermit.Document) -> None:
    years = _YEAR_END.findall(p60.text)
    if years and str(LAST_DAY.year) not in years:
        raise Stop(f"{_name(p60)} is for the year to 5 April {years[0]}. Give the P60 for {YEAR}.")
    for sign, question, what in _SIGNS:
        if sign.search(p60.text) and agrees(f"{_name(p60)} {question}"):
            raise NotCovered(what)


def _read(document: hermit.Document, kind: str, form: type[Form]) -> Form | None:
    hermit.progress(f"Reading {_name(document)}")
    try:
        return hermit.run(DOCTRINE.format(kind), document.text, output=form, max_turns=2)
    except hermit.Error:
        return None


def _confirmed(document: hermit.Document, name: str, what: str, said: float | None) -> Reading:
    amount, title = None if said is None else read_amount(str(said)), _name(document)
    lines = [one_line(line, 200) for line in document.text.splitlines() if amount in amounts_in(line)]
    if amount is not None and lines:
        quoted = "\n".join(f"“{line}”" for line in lines[:3])
        if agrees(f"The model read {pounds(amount)} in {title}:\n\n{quoted}\n\nIs that {what}?"):
            return Reading(name, amount, title, by_model=True)
    why = "" if lines else "The model gave no figure that is in the document. "
    return Reading(
        name, ask_amount(f"{why}In {title}, what is {what}? Type 0 for none."), title, by_model=False
    )
