"""Figures as they are printed, and the outcome of checking some."""

import re
import unicodedata
from typing import NamedTuple

# A whole number that is no part of a decimal, a range or a name.
COUNT = r"(?<![\w.,/–^-])(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?![.,]?\d)"
DECIMAL = r"(?<![\w.,])\d{1,9}(?:\.\d{1,9})?(?![.,]?\d)"
GROUP_SIZE = re.compile(rf"\b[nN]\s*=\s*(\d{{1,3}}\s\d{{3}}(?![.,]?\d)|{COUNT})")
PEOPLE = (
    r"(?:participants|patients|students|undergraduates|respondents|subjects|children|adults|people"
    r"|volunteers|individuals|infants|adolescents|mice|rats)"
)
SLACK = 1e-9  # for binary fractions

_FIGURE = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d*\.\d+|\d+")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SPELLED = re.compile(
    rf"\b(?:({'|'.join(_TENS)})[- ]({'|'.join(_SMALL[1:10])})|({'|'.join(_WORDS)}))\b", re.I
)


class Check(NamedTuple):
    kind: str  # a key of audit.KINDS
    sentence: str
    consistent: bool | None  # None if the paper does not say enough
    detail: str


def value(printed: str) -> float:
    return float(re.sub(r"[,\s]", "", printed).replace("−", "-"))


def whole(printed: str) -> int:
    return int(re.sub(r"[,\s]", "", printed))


def places(printed: str) -> int:
    return len(printed.partition(".")[2])


def half_unit(printed: str) -> float:
    """How far rounding can have moved it."""
    return 0.5 / float(10 ** places(printed))


def in_digits(text: str) -> str:
    """Spelled numbers below a hundred become digits."""
    return _SPELLED.sub(lambda m: str(sum(_WORDS.get(w.lower(), 0) for w in m.groups() if w)), text)


def as_counts(text: str) -> str:
    """In digits, and with 17 775 as one figure."""
    return re.sub(r"(?:(?<=[^\d.,]\d\d)|(?<=[^\d.,]\d{3})) (?=\d{3}(?!\d))", "", in_digits(text))


def printed_in(text: str) -> list[str]:
    """Each figure, without its sign. Raised and circled digits count as digits."""
    return _FIGURE.findall(in_digits(unicodedata.normalize("NFKC", text.replace("²", " "))))


def values_in(text: str) -> set[float]:
    """F(1,118) holds 1 and 118, though it looks like one figure."""
    return {value(part) for each in printed_in(text) for part in (each, *each.split(","))}


def some_add_up(parts: list[int], total: int) -> bool:
    sums = {0}
    for part in parts[:16]:
        sums |= {each + part for each in sums}
    return total in sums or len(parts) > 16
