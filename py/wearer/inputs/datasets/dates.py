"""Dates as people write them, and the order of day and month that a whole column allows."""

import datetime
import re
from collections import Counter
from functools import lru_cache

from wearer.core.text import counted
from wearer.errors import quoted
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.numbers import MISSING
from wearer.inputs.datasets.reader import Cell, Row

ORDERS = ("dmy", "mdy", "ymd")
_CENTURY_TURNS = 50  # 49 is 2049, and 50 is 1950
_SERIAL_ZERO = datetime.datetime(1899, 12, 30)

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # juin or juillet
}
# What SQLite reads as it stands. Most columns of dates are cleared by one match over the joined cells.
_ISO = re.compile(
    r"(?:[0-9]{4}-(?!02-30|(?:0[2469]|11)-31)(?:0[1-9]|1[0-2])-(?:[12][0-9]|0[1-9]|3[01])"
    r"(?:\n|[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]++)?)?(?:Z|[-+][0-9]{2}:[0-9]{2})?\n)|\n)*+"
)
_TIME = re.compile(
    r"(?:,? (?:at )?|t|:)(\d\d?):(\d\d)(:[0-5]\d(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(z|utc|gmt)?(?:([-+]\d\d):?(\d\d)?)?$",
    re.A,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_FIGURES = re.compile(r"(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})\.?", re.A)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", re.A)
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)", re.A)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|[-,./]")
_WORDS = re.compile(r"[0-9]+|[^\s0-9]+")


def read_date(text: str, surely: bool = False) -> dict[str, str]:
    """The ISO form under each order that gives one. `surely` admits what could be a number or a version."""
    if len(text) > 60:
        return {}
    if text and _ISO.fullmatch(text + "\n"):
        return dict.fromkeys(ORDERS, text)
    text = " ".join(text.lower().split())
    if surely and re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", text):
        moment = _SERIAL_ZERO + datetime.timedelta(seconds=round(float(text) * 86400))
        return dict.fromkeys(ORDERS, str(moment).removesuffix(" 00:00:00"))
    if not (time := _TIME.search(text)):
        return _days(text, surely)
    hour, minute, seconds, half, utc, offset, offset_minutes = time.groups("")
    if int(hour) > (12 if half else 23) or int(minute) > 59:
        return {}
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    zone = f"{offset}:{offset_minutes or '00'}" if offset else "Z" * bool(utc)
    clock = f" {hours:02}:{minute}{seconds.replace(',', '.') or ':00'}{zone}"
    return {order: day + clock for order, day in _days(text[: time.start()], surely).items()}


@lru_cache(maxsize=1 << 13)
def _days(text: str, surely: bool) -> dict[str, str]:
    text = _WEEKDAY.sub("", text)
    if found := _YEAR_FIRST.fullmatch(text) or (_PACKED.fullmatch(text) if surely else None):
        return _under_any(_iso(*found.groups()))
    if not (found := _FIGURES.fullmatch(text)):
        return _named(_WORDS.findall(_FILLER.sub(" ", text)))
    a, mark, b, c = found.groups()
    if len(a) == 4:
        return _under_any(_iso(a, b, c))
    if mark == "." and len(c) < 4 and len(a + b + c) < 6 and not surely:
        return {}  # a version, such as 1.2.10
    days = {"dmy": _iso(c, b, a), "mdy": _iso(c, a, b), "ymd": _iso(a, b, c)}
    return {order: day for order, day in days.items() if day}


def _named(words: list[str]) -> dict[str, str]:
    months = [str(_MONTHS[word]) for word in words if word in _MONTHS]
    figures = [word for word in words if word.isascii() and word.isdigit()]
    if len(months) != 1 or len(figures) != len(words) - 1:
        return {}
    if len(figures) == 1 and len(figures[0]) == 4:
        return _under_any(_iso(figures[0], months[0], "1")[:7])
    if len(figures) != 2:
        return {}
    usual, year_first = _iso(figures[1], months[0], figures[0]), _iso(figures[0], months[0], figures[1])
    if not (usual and year_first):
        return _under_any(usual or year_first)
    return {"dmy": usual, "mdy": usual, "ymd": year_first}


def _under_any(day: str) -> dict[str, str]:
    return dict.fromkeys(ORDERS, day) if day else {}


def _iso(year: str, month: str, day: str) -> str:
    if len(year) not in (2, 4) or len(day) > 2 or (len(year) == 4 and year < "1000"):
        return ""
    century = 0 if len(year) == 4 else 2000 if int(year) < _CENTURY_TURNS else 1900
    try:
        return datetime.date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:
        return ""


class Dates:
    """What one column's values say about dates."""

    def __init__(self, order: str | None, surely: bool) -> None:
        self.order: str | None = None  # once settled, the one that the values are rewritten by
        self._chosen = order
        self._surely = surely
        self._orders = {order} if order else set(ORDERS)
        self._dates = self._strays = 0
        self._stray = ""
        self._written = ""  # a value that is not ISO
        self._doubtful = ""  # one that differs by whether the day or the month is first
        self._short_year = ""

    @property
    def order_mattered(self) -> bool:
        return bool(self._doubtful or self._short_year or len(self._orders) < len(ORDERS)) and self.rewrites

    @property
    def rewrites(self) -> bool:
        return bool(self._written and self.order)

    @property
    def found(self) -> bool:
        return self._surely or self._dates >= max(1, self._strays)

    def observe(self, cells: Row, joined: str | None) -> None:
        if not self.found and self._strays > 50:
            return
        if joined is not None and _ISO.fullmatch(joined):
            self._dates += len(cells) - cells.count("")
            return
        for cell, times in Counter(cells).items():
            if cell is not None and (text := str(cell)).lower() not in MISSING:
                self._admit(text, times)

    def _admit(self, text: str, times: int) -> None:
        days = read_date(text, self._surely)
        if not days or (self._chosen and self._chosen not in days):
            self._strays += times
            self._stray = self._stray or text
            return
        self._dates += times
        self._orders &= days.keys()
        if days.get("dmy") != text:
            self._written = self._written or text
            if not self._doubtful and "dmy" in days and days.get("mdy", days["dmy"]) != days["dmy"]:
                self._doubtful = text
            if not self._short_year and not any(day[:4] in text for day in days.values()):
                self._short_year = "" if text.replace(".", "").isdigit() and text.count(".") < 2 else text

    def shown_order(self) -> set[str]:
        """The order that this column proves, if any."""
        orders = self._orders - {"ymd"}
        return orders if self.found and len(orders) == 1 else set()

    def settle(self, name: str, around: set[str], warn: Warn) -> None:
        """`around` holds the orders that other columns prove."""
        # Two-digit years seldom come first, and they get a warning of their own.
        orders = self._orders - {"ymd"} or self._orders
        if not orders:
            warn(
                f"{name} mixes dates with the day first and with the month first, so they are kept as "
                "written and SQL cannot sort or group them.",
                "mixed_orders",
            )
            return
        if len(orders) > 1 and self._doubtful:
            if len(around) != 1:
                warn(
                    f"{name} has ambiguous dates: {quoted(self._doubtful)} could have the day or the month "
                    "first. They are kept as written, so SQL cannot sort or group them.",
                    "unknown_order",
                )
                return
            orders = around
            warn(f"{name}: {self._as_read(self._doubtful, min(orders))}, going by the other columns.")
        self.order = min(orders)
        if self._short_year:
            warn(
                f"{name} has two-digit years: {self._as_read(self._short_year, self.order)}.",
                "note" if self._chosen else "guessed_order",
            )
        if self._strays:
            warn(
                f"{name} holds dates, but {counted(self._strays, 'value')} such as {quoted(self._stray, 40)} "
                "could not be read as one and stayed as written."
            )

    def _as_read(self, text: str, order: str) -> str:
        return f"{quoted(text)} was read as {read_date(text, self._surely)[order]}"

    def convert(self, cell: Cell) -> Cell:
        if cell is None or str(cell).lower() in MISSING:
            return None
        return read_date(str(cell), self._surely).get(self.order or "", cell)
