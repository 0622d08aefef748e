"""The transactions in the attached data. Code reads every date and amount."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from assessment import Stop
from interview import one_line
from money import NIL, PENNY

import hermit

_DATE = r"(transaction |posting |posted |completed )?date"
_WORDS = r"(transaction )?(description|details|narrative)|memo|name|payee|merchant|counter ?party|reference"
_AMOUNT = r"amount|value"
_IN = r"(paid|money) in|credits?( amount)?|in"
_OUT = r"(paid|money) out|debits?( amount)?|out"


@dataclass(frozen=True)
class Transaction:
    day: date
    description: str
    amount: Decimal  # money out is negative


@dataclass
class Export:
    transactions: list[Transaction]
    warnings: list[str]


def read_export() -> Export | None:
    """None if no data is attached."""
    tables = hermit.query("SELECT name FROM sqlite_master WHERE type = 'table'")
    if "not granted" in tables.get("error", ""):
        return None
    export = Export([], [])
    for (table,) in _checked(tables)["rows"]:
        reply = _checked(hermit.query('SELECT * FROM "{}"'.format(table.replace('"', '""'))))
        export.transactions += _transactions(one_line(table), reply["cols"], reply["rows"])
        export.warnings += reply.get("warnings", [])
    return export


def _checked(reply: dict) -> dict:
    if "error" in reply:
        raise Stop(f"The bank export could not be read: {reply['error']}")
    return reply


def _transactions(table: str, columns: list[str], rows: list[list]) -> list[Transaction]:
    names = [" ".join(re.findall(r"[a-z]+", column.lower().replace("gbp", ""))) for column in columns]

    def named(pattern: str) -> list[int]:
        return [at for at, name in enumerate(names) if re.fullmatch(pattern, name)]

    days, words, signed, paid_in, paid_out = map(named, (_DATE, _WORDS, _AMOUNT, _IN, _OUT))
    if not (days and words and (signed or (paid_in and paid_out))):
        raise Stop(
            f"{table} does not look like a bank export. Name its columns Date, Description and Amount, "
            "or Paid in and Paid out in place of Amount."
        )

    def read(number: int, row: list) -> Transaction:
        try:
            if signed:
                amount = _amount(row[signed[0]])
            else:
                amount = _amount(row[paid_in[0]]) - abs(_amount(row[paid_out[0]]))
            day = _day(str(row[days[0]]))
        except (ValueError, ArithmeticError):
            raise Stop(
                f"Transaction {number} of {table} has a date or an amount that cannot be read. Correct it."
            ) from None
        return Transaction(day, one_line(" ".join(str(row[at]) for at in words if row[at]), 60), amount)

    return [read(number, row) for number, row in enumerate(rows, 1)]


def _amount(cell: object) -> Decimal:
    amount = NIL if cell in (None, "") else Decimal(str(cell)).quantize(PENNY)
    if amount.is_nan():
        raise ValueError(cell)
    return amount


def _day(cell: str) -> date:
    """A wearer leaves a date as it was written if its order is in doubt. A UK bank puts the day first."""
    if written := re.match(r"(\d\d?)[/.-](\d\d?)[/.-](?:20)?(\d\d)\b", cell):
        return date(2000 + int(written[3]), int(written[2]), int(written[1]))
    return date.fromisoformat(cell[:10])
