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
_POUNDS = ("", "GBP", "£")
# A wearer reads "€5" as the number 5, and says so.
_FOREIGN_SIGN = re.compile(r"without its “([A-Z]{0,2}[$€¥₹₩₽₺]|USD|EUR|CHF|JPY)”")
_NOT_PAID = ("pending", "reverted", "declined", "failed")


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
        _add(export, one_line(table), reply["cols"], reply["rows"])
        export.warnings += reply.get("warnings", [])
    if sign := next(filter(None, map(_FOREIGN_SIGN.search, export.warnings)), None):
        raise Stop(f"The bank export has amounts in {sign[1]}. Convert them to pounds.")
    return export


def _checked(reply: dict) -> dict:
    if "error" in reply:
        raise Stop(f"The bank export could not be read: {reply['error']}")
    return reply


def _add(export: Export, table: str, columns: list[str], rows: list[list]) -> None:
    names = [" ".join(re.findall(r"[a-z]+", column.lower().replace("gbp", ""))) for column in columns]

    if names == ["column"] * 3:  # no header: some banks give only these three, and each cell is checked below
        names = ["date", "description", "amount"]

    def named(pattern: str) -> list[int]:
        return [at for at, name in enumerate(names) if re.fullmatch(pattern, name)]

    days, words, signed, paid_in, paid_out = map(named, (_DATE, _WORDS, _AMOUNT, _IN, _OUT))
    if not (days and words and (signed or (paid_in and paid_out))):
        raise Stop(
            f"{table} does not look like a bank export. Name its columns Date, Description and Amount, "
            "or Paid in and Paid out in place of Amount."
        )

    def read(row: list) -> list[Transaction]:
        if signed:
            amount = _amount(row[signed[0]])
        else:
            amount = _amount(row[paid_in[0]]) - abs(_amount(row[paid_out[0]]))
        day, description = _day(str(row[days[0]])), " ".join(str(row[at]) for at in words if row[at])
        charged = [Transaction(day, "Bank's fee", -fee) for at in fees if (fee := abs(_amount(row[at])))]
        return [Transaction(day, one_line(description, 60), amount), *charged]

    fees, currencies, states = map(named, ("fee", "currency", "state|status"))
    unpaid = 0
    for number, row in enumerate(rows, 1):
        if any(str(row[at]).strip().lower() in _NOT_PAID for at in states):
            unpaid += 1
            continue
        if foreign := [row[at] for at in currencies if str(row[at] or "").strip().upper() not in _POUNDS]:
            raise Stop(
                f"Transaction {number} of {table} is in {one_line(str(foreign[0]), 20)}. "
                "Convert the export to pounds, and put GBP in its currency column."
            )
        try:
            export.transactions += read(row)
        except (ValueError, ArithmeticError):
            raise Stop(
                f"Transaction {number} of {table} has a date or an amount that cannot be read. Correct it."
            ) from None
    if unpaid:
        export.warnings.append(f"Left out of {table} as pending, reverted, declined or failed: {unpaid}.")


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
