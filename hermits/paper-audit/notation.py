"""Reduces the many ways to print a sign or a figure to one, and reads figures with their rounding."""

import re
import unicodedata
from dataclasses import dataclass

_SIGNS = {
    **dict.fromkeys("−–—‐‑‒﹣－¡", "-"),
    **dict.fromkeys("·∙⋅•‧", "."),
    **dict.fromkeys("≤⩽≦", "≤"),
    **dict.fromkeys("≥⩾≧", "≥"),
    **dict.fromkeys("≈≃≅¼", "="),  # one publisher's font gives ¼ for =
    **{"≪": "<", "≫": ">", "’": "'", "Χ": "χ", "ꭓ": "χ", "ᵪ": "χ", "ϰ": "χ", "р": "p", "Р": "P"},
    **{"<=": "≤", ">=": "≥", "=<": "≤", "<<": "<", "&lt;": "<", "&gt;": ">", "<sup>": "^"},
    **{r"\chi": "χ", r"\times": "×", r"\cdot": ".", r"\rho": "ρ", r"\lt": "<", r"\gt": ">"},
    **{r"\leq": "≤", r"\le": "≤", r"\geq": "≥", r"\ge": "≥", r"\eta": "η", r"\epsilon": "ε"},
}
_UNUSUAL = re.compile(
    r"(?P<thousands>(?<=\d)[\u2009\u202f](?=\d{3}(?!\d)))"
    r"|(?P<space>(?:[\s~]|&nbsp;|\\[,;! ]){2,}+|[^\S ]|~|&nbsp;|\\[,;! ])"
    r"|(?P<colon>(?<=\d):(?=\d)|(?<=[=<>] ):(?=\d))"  # some fonts give a colon for the point
    r"|(?P<equals>(?:(?<=\d\) )|(?<=\b[pPnNzZ] ))\ufffd(?= [-−]?\.?\d))"  # a guess, so it never accuses
    r"|(?P<less>(?<=\b[pP])\\(?=0?\.\d))"
    r"|(?P<times>(?<=\d) ?\* ?(?=10))"
    r"|(?P<markup>\\(?:text|math)[a-z]{0,6}|\\emph|\\varvec|\\boldsymbol|\\[()]|</?(?:i|b|em|strong|sub)>|</sup>"
    r"|[*_${}`\u00ad\u200b-\u200d\u2060\ufeff])"
    r"|(?P<raised>[⁰¹²³⁴-⁹⁻]++)"
    r"|<=|>=|=<|<<|&[lg]t;|<sup>|\\[a-z]{0,12}|[^\x00-\x7f]"
)

_POWER = r"(?:[eE] ?[-+]? ?\d{1,3}| ?[×xX.] ?10 ?(?:\^ ?\(?-?|-) ?\d{1,3})"
_DIGITS = (
    r"(?:[1-9]\d{0,2}(?:,\d{3}){1,3}\.\d{1,20}|0?\. \d{1,20}|\d{1,12}[.,]\d{1,20}|[.,]\d{1,20}|\d{1,12})"
)
NUMBER = rf"(?>10 ?(?:\^ ?)?- ?\d{{1,3}}|{_DIGITS}{_POWER}?)(?!\d)"
SIGNED = (
    r"(?:[-+] ?)?(?:[1-9]\d{0,2}(?:,\d{3}){1,3}(?:\.\d{1,9})?|\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})(?!\.?\d|[eE]-)"
)
_PARTS = re.compile(r"(.*?)(?:[eE]|[×xX.]?10(?=[\^-])\^?\(?)([-+]?\d+)")
_GARBLED = re.compile(
    r"[\ufffd\ue000-\uf8ff¡]|\(cid:|[pP]\\0?\.|[=<>¼] ?[-−]?\d{0,9}:\d"
    r"|\b[pP] [5,.bNo4] 0?\.\d|\d\) [5=] [2)] \.?\d|\d\) 5 \.?\d"
)
GARBLED = "Some of its characters may have been misread."
THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")


@dataclass(frozen=True)
class Figure:
    value: float
    slack: float  # half a unit of the last printed digit


@dataclass(frozen=True)
class Plain:
    text: str
    offsets: list[int]  # where each character, and then the end, was in the original


def plain(text: str) -> Plain:
    """Without emphasis and other markup, with single spaces, level subscripts, and `^2` for `²`."""
    pieces: list[str] = []
    offsets: list[int] = []
    done, last = 0, ""
    for found in _UNUSUAL.finditer(text):
        kept, new = text[done : found.start()], _usual(found)
        if found.lastgroup == "space" and (kept[-1:] or last) == " ":
            new = ""
        pieces += kept, new
        offsets += [*range(done, found.start()), *[found.start()] * len(new)]
        done, last = found.end(), new[-1:] or kept[-1:] or last
    return Plain("".join(pieces) + text[done:], [*offsets, *range(done, len(text) + 1)])


def _usual(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "thousands" | "markup":
            return ""
        case "space":
            return " "
        case "colon":
            return "."
        case "equals":
            return "="
        case "less":
            return "<"
        case "times":
            return "×"
        case "raised":
            return "^" + unicodedata.normalize("NFKC", found[0]).replace("−", "-")
    if found[0] in _SIGNS:
        return _SIGNS[found[0]]
    usual = unicodedata.normalize("NFKC", found[0]).lstrip("\\")
    return _SIGNS.get(usual, usual)


def is_garbled(text: str) -> bool:
    """Whether it has a lost character, or a letter, digit or colon where a sign or a point belongs."""
    return bool(_GARBLED.search(text))


def signed(printed: str) -> Figure:
    size = figure(printed.lstrip("+- "), comma_groups=True)
    return Figure(-size.value, size.slack) if printed.startswith("-") else size


def figure(printed: str, *, comma_groups: bool = False) -> Figure:
    """Reads what NUMBER matched. `1,234` is a decimal unless `comma_groups` is set."""
    digits, power = printed.replace(" ", ""), "0"
    if parts := _PARTS.fullmatch(digits):
        digits, power = parts[1] or "1", parts[2]
    grouped = "." in digits or (comma_groups and THOUSANDS.fullmatch(digits))
    digits = digits.replace(",", "" if grouped else ".")
    places = len(digits.partition(".")[2])
    return Figure(float(f"{digits}e{power}"), float(f"5e{int(power) - places - 1}"))
