"""Single characters. Which ones change is spelled out, as `unicodedata` grows with each version of Python."""

import re
import unicodedata

_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True))
_UNSEEN = "\u00ad\u200b\u2060\u2061\u2062\u2063\ufeff"  # soft hyphen, spaces and operators with no width
_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f"
_TIDY = str.maketrans(
    _LIGATURES
    | dict.fromkeys(_UNSEEN, "")
    | dict.fromkeys(_SPACES, " ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
)
_EQUATION_LETTERS = re.compile("[\u210e\U0001d400-\U0001d7ff]+")  # an italic p, a bold 2 and the like
_COLOURS = re.compile("\x1b\\[[0-9;]*m")  # as in a saved log
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_RAISED = dict(zip("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
_RAISED_LETTERS = dict(zip("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
_SIGNS = ",*∗†‡§¶′″°®™◦ "  # these read the same on the line


def tidied(text: str) -> str:
    """With plain letters, spaces and line ends. A control character shows as U+FFFD."""
    text = _COLOURS.sub("", text).replace("\r\n", "\n").removesuffix("\x1a").translate(_TIDY)
    text = _EQUATION_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _NOT_TEXT.sub("\ufffd", text).rstrip().lstrip("\n")


def raised(text: str) -> str:
    """A superscript, written so that its digits never join the number before it."""
    core = text.strip()
    if not core or core in ("st", "nd", "rd", "th"):
        return text
    known = _RAISED | _RAISED_LETTERS if not re.search("[a-z]{2}", core) else _RAISED
    if all(each in known or each in _SIGNS or each in "⁰¹²³⁴⁵⁶⁷⁸⁹" for each in core):
        return "".join(known.get(each, each) for each in text)
    return text if core.startswith("[") else text.replace(core, f"^{grouped(core)}")


def lowered(text: str, before: str) -> str:
    """A subscript stays on the line, as in F1,28 and CO2, unless it would join a number."""
    return f"_{text}" if before[-1:].isdecimal() and text[:1].isdecimal() else text


def gap_left_by(struck: str) -> str:
    """Struck text that had a space on each side still keeps its neighbours apart."""
    return " " if struck[:1].isspace() and struck[-1:].isspace() else ""


def grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*", text) else f"({text})"
