"""The words of a text, in the form in which they are compared."""

import re
from functools import cache
from itertools import pairwise

_COMMON = """a about after all also am an and any anything are as at be been before but by can cannot could
did do does doesn don each else for from get give go had happen happens has have here how i if in instead
into is it its just let lets like make many may me mean means much must my need no not of on one only or
other our out over own please possible s see should so some something still such t tell than that the their
them then there these they this those to too up us use used uses using want was way we were what when where
whether which while who whose why will with within without would yes you your
actually again anyone came come d didn even ever everything gets going gone got isn know ll look m myself re
really somebody somehow someone thing things through ve won"""
COMMON = frozenset(_COMMON.split())

# What readers say, and what the docs call it.
_SAME = {
    "hermit": "agent bot",
    "model": "llm ai",
    "limit": "maximum max largest biggest cap",
    "size": "big large",
    "terminal": "cli console",
    "delete": "remove erase",
    "publish": "deploy",
    "secret": "password credential",
    "javascript": "js",
    "resume": "continue",
    "verify": "verification",
    "approve": "approval",
    "store": "storage save",
    "field": "property",
    "webkit": "safari",
    "policy": "csp",
    "embed": "iframe",
    "time": "timeout",
    "dependency": "library",
    "safe": "safety safely unsafe secure",
    "private": "privacy privately",
    "steal": "stolen theft",
    "computer": "laptop pc machine",
    "analyse": "analyze analysis",
    "favourite": "favorite",
    "colour": "color",
    "summarise": "summarize",
    "licence": "license",
    "install": "installation",
    "customise": "customize",
    "pay": "paid",
    "money": "cash dollar",
    "harm": "hurt wreck ruin damage",
    "colleague": "coworker teammate supervisor manager boss friend client",
    "phone": "smartphone mobile",
    "internet": "wifi",
    "fake": "forge doctor falsify fabricate",
    "remember": "recall",
    "stop": "kill halt",
    "create": "made making",
    "send": "sent",
    "keep": "kept",
    "build": "built",
    "write": "wrote written",
    "xlsx": "excel spreadsheet workbook",
}


@cache
def _stem(word: str) -> str:
    word = re.sub(r"(?<=..)i(es|ed)$", "y", word)
    word = re.sub(r"(?<=..[^su])s$", "", word)
    word = re.sub(r"(?<=...)(ing|ed)$", "", word)
    return re.sub(r"(?<=..)([a-z])\1$", r"\1", re.sub(r"(?<=...)e$", "", word))


_USUAL = {_stem(word): _stem(usual) for usual, words in _SAME.items() for word in words.split()}
_PLAIN = {_stem(word) for word in (*COMMON, "hermit")}


def terms(text: str) -> list[str]:
    return [_term(word) for word in _words(text) if word not in COMMON]


def pairs(text: str) -> list[str]:
    """Each two neighbouring words. Common ones count here, as they do in "how long" and "my own"."""
    words = [_term(word) for word in _words(text) if word not in ("a", "an", "the")]
    return [" ".join(pair) for pair in pairwise(words)]


def is_plain(pair: str) -> bool:
    return _PLAIN.issuperset(pair.split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=\d),(?=\d{3})", "", text.lower()))


def _term(word: str) -> str:
    return _USUAL.get(_stem(word), _stem(word))
