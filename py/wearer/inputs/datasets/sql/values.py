"""The arguments of SQL functions."""

import re
from typing import TypeAlias

from wearer.errors import quoted
from wearer.inputs.datasets.database import MAX_VALUE
from wearer.inputs.datasets.numbers import read_number

Value: TypeAlias = str | bytes | int | float | None

_NUMBER = re.compile(r"\s*+[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+\s*+")


class Unanswerable(Exception):
    """Its message is the reply's `error`."""


def to_number(value: Value) -> int | float | None:
    if isinstance(value, int | float):
        return value
    if not isinstance(value, str) or not _NUMBER.fullmatch(value):
        return None
    return int(value) if len(value) < 19 and value.lstrip("+-").isdigit() else float(value)


def as_written(value: Value) -> int | float | None:
    """SQL's to_number(), which must not drop “$1,200.50” along with “about 5”."""
    if (plain := to_number(value)) is not None or not isinstance(value, str):
        return plain
    readings = sorted(set(found.values.values())) if (found := read_number(value)) else []
    if len(readings) > 1:
        raise Unanswerable(
            f"{quoted(value, 40)} could be {readings[0]} or {readings[1]}. Remove the mark with replace(), "
            "or set `decimal_mark`, and the column to number in `types`"
        )
    return readings[0] if readings else None


def number(value: Value) -> int | float:
    if (found := to_number(value)) is None:
        raise Unanswerable(f"{quoted(value, 40)} is not a number. Use to_number(x), which leaves words out")
    return found


def whole(value: Value) -> int:
    return int(number(value))


def text(value: Value) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.15g}"))  # the digits that SQLite shows
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def require_room(length: int) -> None:
    """Called before a value is built, since SQLite's limits do not cover Python's memory."""
    if length > MAX_VALUE:
        raise OverflowError  # which sqlite3 reports as a value that is too big
