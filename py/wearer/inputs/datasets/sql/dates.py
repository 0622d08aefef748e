"""Date functions of other engines, on ISO text. As in SQLite, a time with an offset becomes UTC."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from wearer.errors import quoted
from wearer.inputs.datasets.sql.values import Unanswerable, Value, number, text, whole

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_SECONDS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
# Not the calendar module's names, which follow the host's locale.
MONTH_NAMES = "January February March April May June July August September October November December"
DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

PARTS: dict[str, Callable[[datetime], int]] = {
    "year": lambda at: at.year,
    "quarter": lambda at: (at.month + 2) // 3,
    "month": lambda at: at.month,
    "week": lambda at: at.isocalendar().week,
    "day": lambda at: at.day,
    "hour": lambda at: at.hour,
    "minute": lambda at: at.minute,
    "second": lambda at: at.second,
    "dow": lambda at: at.isoweekday() % 7,
    "isodow": lambda at: at.isoweekday(),
    "isoyear": lambda at: at.isocalendar().year,
    "doy": lambda at: at.timetuple().tm_yday,
    "epoch": lambda at: calendar.timegm(at.timetuple()),
}


def moment(value: Value) -> datetime:
    if isinstance(value, str) and _ISO.match(value):
        with suppress(ValueError):
            at = datetime.fromisoformat(value)
            return at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at
    raise Unanswerable(
        f"{quoted(value, 40)} is not a date written YYYY-MM-DD. strptime(x, format) reads other spellings"
    )


def _unit(unit: Value, known: tuple[str, ...] = (*_MONTHS, *_SECONDS)) -> str:
    if (name := text(unit).lower().removesuffix("s")) not in known:
        raise Unanswerable(f"{quoted(unit, 40)} is not one of {', '.join(known)}")
    return name


def _written(at: datetime, with_time: bool) -> str:
    return at.isoformat(" ") if with_time else at.date().isoformat()


def _within_day(unit: str) -> bool:
    return unit in ("hour", "minute", "second")


def _periods(unit: str, at: datetime) -> int:
    """Whole units since the calendar began, which was on a Monday."""
    if unit in _MONTHS:
        return (at.year * 12 + at.month - 1) // _MONTHS[unit]
    return (at - datetime.min) // timedelta(seconds=_SECONDS[unit])


def date_part(unit: Value, value: Value) -> int:
    return PARTS[_unit(unit, tuple(PARTS))](moment(value))


def date_trunc(unit: Value, value: Value) -> str:
    unit = _unit(unit)
    periods = _periods(unit, moment(value))
    if unit in _MONTHS:
        year, month = divmod(periods * _MONTHS[unit], 12)
        return date(year, month + 1, 1).isoformat()
    return _written(datetime.min + timedelta(seconds=periods * _SECONDS[unit]), _within_day(unit))


def date_diff(unit: Value, start: Value, end: Value) -> int:
    unit = _unit(unit)
    return _periods(unit, moment(end)) - _periods(unit, moment(start))


def date_add(unit: Value, count: Value, value: Value) -> str:
    unit, at = _unit(unit), moment(value)
    if unit in _MONTHS:
        year, month = divmod(_periods("month", at) + whole(count) * _MONTHS[unit], 12)
        at = at.replace(year, month + 1, min(at.day, calendar.monthrange(year, month + 1)[1]))
    else:
        at += timedelta(seconds=number(count) * _SECONDS[unit])
    return _written(at, len(text(value)) > len("YYYY-MM-DD") or _within_day(unit))


def last_day(value: Value) -> str:
    at = moment(value).date()
    return at.replace(day=calendar.monthrange(at.year, at.month)[1]).isoformat()


def strptime(value: Value, form: Value) -> str:
    value, form = text(value), text(form)
    if max(len(value), len(form)) > 100:
        raise Unanswerable("a date or its format has over 100 characters")
    at = datetime.strptime(value, form)
    return _written(at, "%H" in form or "%I" in form)
