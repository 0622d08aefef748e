"""Functions of one row. Each takes as many arguments as its signature allows."""

import math
import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

from wearer.inputs.datasets.sql import dates, patterns
from wearer.inputs.datasets.sql.values import (
    Unanswerable,
    Value,
    as_written,
    number,
    require_room,
    text,
    whole,
)

Function = Callable[..., Any]


def _maths(function: Function) -> Function:
    def call(*values: Value) -> Any:
        try:
            return function(*map(number, values))
        except (ValueError, ZeroDivisionError):
            return None  # outside its domain, as in SQLite
        except OverflowError:
            raise Unanswerable("the result is too large for a number") from None

    return call


def _rounding(function: Callable[[float], int]) -> Function:
    return _maths(lambda x: x if isinstance(x, int) or math.isinf(x) else float(function(x)))


def _truncate(value: Value, digits: Value = 0) -> float:
    from decimal import Decimal

    if math.isinf(found := number(value)):
        return found
    places = max(-400, min(400, whole(digits)))
    return type(found)(Decimal(int(Decimal(repr(found)).scaleb(places))).scaleb(-places))


def _log(first: Value, second: Value = None) -> Any:
    return _maths(math.log10)(first) if second is None else _maths(math.log)(second, first)


def _join(separator: Value, *values: Value) -> str | None:
    if separator is None:
        return None
    parts = [text(value) for value in values if value is not None]
    require_room(sum(map(len, parts)) + len(text(separator)) * (len(parts) - 1))
    return text(separator).join(parts)


def _repeat(value: Value, times: Value) -> str:
    require_room(len(text(value)) * whole(times))
    return text(value) * whole(times)


def _pad(left: bool, value: Value, length: Value, fill: Value = " ") -> str:
    value, length, fill = text(value), max(0, whole(length)), text(fill)
    require_room(length)
    missing = max(0, length - len(value))
    padding = (fill * (missing // max(1, len(fill)) + 1))[:missing]
    return padding + value[:length] if left else value[:length] + padding


def _split_part(value: Value, separator: Value, place: Value) -> str:
    value, separator, place = text(value), text(separator), whole(place)
    if not 0 < abs(place) <= 100_000:
        raise Unanswerable("parts count from 1 to 100,000, or back from -1")
    split = value.split if place > 0 else value.rsplit
    parts = split(separator, abs(place)) if separator else [value]
    return parts[place - (place > 0)] if abs(place) <= len(parts) else ""


def _translate(value: Value, old: Value, new: Value) -> str:
    old, new = text(old), text(new)
    if len(old) > patterns.MAX_PATTERN:
        raise Unanswerable(f"it replaces at most {patterns.MAX_PATTERN} characters")
    return text(value).translate({ord(c): new[at : at + 1] for at, c in reversed(list(enumerate(old)))})


def _extreme(choose: Function, first: Value, *rest: Value) -> Any:
    values = [value for value in (first, *rest) if value is not None]
    if all(isinstance(value, str) for value in values):
        return choose(values, default=None)
    return choose(map(number, values))


def _unary(function: Function) -> Function:
    return lambda x: function(x)


def _binary(function: Function) -> Function:
    return lambda x, y: function(x, y)


def compare_without_case(first: str, second: str) -> int:
    first, second = first.casefold(), second.casefold()
    return (first > second) - (first < second)


_MATHS = (
    "sqrt cbrt exp log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh degrees radians"
)

# A key holds a function's names. These give NULL if any argument is NULL.
STRICT: dict[str, Function] = {
    **{name: _unary(_maths(getattr(math, name))) for name in _MATHS.split()},
    "ln": _unary(_maths(math.log)),
    "log": _log,
    "pow power": _binary(_maths(math.pow)),
    "atan2": _binary(_maths(math.atan2)),
    "mod": _binary(_maths(math.fmod)),
    "safe_divide": _binary(_maths(lambda x, y: x / y)),
    "floor": _unary(_rounding(math.floor)),
    "ceil ceiling": _unary(_rounding(math.ceil)),
    "trunc truncate": _truncate,
    "sign": _unary(_maths(lambda x: (x > 0) - (x < 0))),
    "pi": lambda: math.pi,
    "to_number": as_written,
    "upper ucase": lambda x: text(x).upper(),
    "lower lcase": lambda x: text(x).lower(),
    "initcap": lambda x: text(x).title(),
    "len char_length character_length": lambda x: len(text(x)),
    "octet_length": lambda x: len(x if isinstance(x, bytes) else text(x).encode()),
    "left": lambda x, n: text(x)[: whole(n)],
    "right": lambda x, n: text(x)[-whole(n) :] if whole(n) else "",
    "lpad": partial(_pad, True),
    "rpad": partial(_pad, False),
    "repeat": _repeat,
    "reverse": lambda x: text(x)[::-1],
    "split_part": _split_part,
    "translate": _translate,
    "strpos": lambda x, part: text(x).find(text(part)) + 1,
    "charindex locate": lambda part, x: text(x).find(text(part)) + 1,
    "contains": lambda x, part: text(part) in text(x),
    "starts_with": lambda x, part: text(x).startswith(text(part)),
    "ends_with": lambda x, part: text(x).endswith(text(part)),
    "like": patterns.like,
    "regexp": lambda pattern, x: patterns.regexp_like(x, pattern),
    "regexp_like regexp_matches regexp_contains": patterns.regexp_like,
    "regexp_extract regexp_substr": patterns.regexp_extract,
    "regexp_replace": patterns.regexp_replace,
    **{
        name: partial(dates.date_part, name)
        for name in ("year", "quarter", "month", "week", "day", "hour", "minute", "second", "isodow")
    },
    "dayofmonth": partial(dates.date_part, "day"),
    "dayofyear": partial(dates.date_part, "doy"),
    "monthname": lambda x: dates.MONTH_NAMES.split()[dates.moment(x).month - 1],
    "dayname": lambda x: dates.DAY_NAMES.split()[dates.moment(x).weekday()],
    "date_part datepart": dates.date_part,
    "date_trunc datetrunc": dates.date_trunc,
    "date_diff datediff": lambda a, b, c=None: dates.date_diff(*(("day", b, a) if c is None else (a, b, c))),
    "date_add dateadd": dates.date_add,
    "last_day": dates.last_day,
    "make_date": lambda year, month, day: date(whole(year), whole(month), whole(day)).isoformat(),
    "strptime": dates.strptime,
    "now": lambda: datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S"),
}
TAKING_NULL: dict[str, Function] = {
    "concat": partial(_join, ""),
    "concat_ws": _join,
    "greatest": partial(_extreme, max),
    "least": partial(_extreme, min),
    "nvl": lambda x, otherwise: otherwise if x is None else x,
}
BAD_ARGUMENT = (Unanswerable, ValueError, IndexError, re.error)
