"""Numbers as people write them."""

import math
import re
from typing import NamedTuple

MAX_DIGITS = 15  # a longer whole number is an id: a double, and so most JSON readers, would round it

# Ways to say "no value", in lower case. They count only in a column of numbers.
MISSING = frozenset(
    {"", "-", "--", "–", "—", ".", "..", "?", "na", "n/a", "n.a.", "nan", "null", "none", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)

_TO_ASCII = {ord("−"): ord("-")} | {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～"))}
_UNIT = r"(?:R|US|A|C)?[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY"
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?)(?:(?P<before>{_UNIT})\s?)?(?P<inner>[-+]?)(?P<digits>[0-9.,][0-9.,'’\s]*?)"
    rf"(?P<exponent>[eE][-+]?[0-9]{{1,3}})?(?P<trailing>-?)(?:\s?(?P<after>{_UNIT}|%))?"
)
_BRACKETED = re.compile(rf"(?:({_UNIT})\s*)?\(\s*([^()]*?)\s*\)(?:\s*({_UNIT}|%))?")
_GROUPS = "'’ \u00a0\u202f\u2009"
_BODIES = {
    mark: re.compile(
        rf"(0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{other}{_GROUPS}])[0-9]{{3}}(?:\2[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}|)(?:[{mark}]([0-9]+))?"  # the second kind is Indian
    )
    for mark, other in (".,", ",.")
}
# How exports keep a spreadsheet from running a cell as a formula, or from dropping its leading zeros.
_GUARD = re.compile(r"""^(?:="([^"\n]*)"$|'(?=[-+=@]|[0-9][0-9.,]{2,}$))""", re.M)


class Number(NamedTuple):
    values: dict[str, int | float]  # by decimal mark; "1,234" has a value under each
    unit: str


def unguarded(text: str) -> str:
    """Of one cell, or of several with one to a line."""
    return _GUARD.sub(r"\1", text) if "=" in text or "'" in text else text


def read_number(text: str) -> Number | None:
    """None for anything else, which includes codes with leading zeros, phone numbers and long ids."""
    if len(text) > 80:
        return None
    text = unguarded(text.strip()).translate(_TO_ASCII)
    bracketed = _BRACKETED.fullmatch(text)
    parts = _DRESSED.fullmatch("".join(bracketed.groups("")) if bracketed else text)
    if not parts or (parts["before"] and parts["after"]):
        return None
    sign = "-" * bool(bracketed) + parts["sign"] + parts["inner"] + parts["trailing"]
    digits, exponent = parts["digits"], parts["exponent"] or ""
    unit = parts["before"] or parts["after"] or ""
    if len(sign) > 1 or (sign == "+" and len(digits) > 6 and not unit and not {".", ","} & set(digits)):
        return None
    values: dict[str, int | float] = {}
    for mark, body in _BODIES.items():
        if found := body.fullmatch(digits):
            whole = re.sub(r"\D", "", found[1])
            if len(whole) > MAX_DIGITS:
                continue
            if found[3] is None and not exponent:
                values[mark] = int(sign + whole)
            elif math.isfinite(value := float(f"{sign}{whole}.{found[3] or 0}{exponent}")):
                values[mark] = value
    return Number(values, unit) if values else None


def is_number(cell: object) -> bool:
    return read_number(cell) is not None if isinstance(cell, str) else cell is not None
