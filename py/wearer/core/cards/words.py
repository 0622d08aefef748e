"""Matching a search against what a card says, in any simple form of each English word."""

import re

_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|e[ds]?|(?<!s)s)$")


def matches(search: str, text: str) -> bool:
    text = text.casefold()
    missing = {_stem(word) for word in search.casefold().split() if word not in text}
    return not missing or missing <= stems(text)


def stems(text: str) -> set[str]:
    return set(map(_stem, set(re.findall(r"\w+", text.casefold()))))


def _stem(word: str) -> str:
    stem = _ENDING.sub("", re.sub(r"ie[ds]$", "y", word))
    return re.sub(r"(\w)\1$", r"\1", stem)  # as in "running"


COMMON = stems(
    "a about all an and any are as at be but by can did do does for from had has have how i if in is it its "
    "me my no not of on or our s so that the their there they this to was we were what when where which who "
    "why will with you your"
)
