"""Finds a passage in a run's text, though copying changes its spaces and a page draws its Markdown.

Markup is blanked in place, so that what is found is always a stretch of the run's own text.
"""

import html
import re

_BLANK = "\0"
# What a page draws as a line's shape: a rule, a fence, or the marks of a quotation, heading, list or table.
_SHAPE = re.compile(
    r"^(?:[ \t>]*+(?:[-=*_|: \t]{3,}+\r?$|(?:```|~~~)[^\n`]*+$)"
    r"|(?:[ \t]*+(?:[>|]|(?:#{1,6}|[-+*•]|[*_]*+\d{1,9}[.)][*_]*+)(?=\s)))++[ \t]*+)",
    re.M,
)
_INLINE = re.compile(r"\]\((?:[^()\n]|\([^()\n]*+\))*+\)|[*_~`\\\[\]<>]|!(?=\[)")
_ENTITY = re.compile(r"&#?\w{1,31};")


def as_written(passage: str, texts: list[str]) -> str:
    """Empty if it is in none of them."""
    if any(passage in text for text in texts):
        return passage
    for text in texts:
        if found := _find(passage, text):
            return text[found]
    for text in texts:
        drawn = _as_drawn(text)
        # A passage may begin within a line, where "2020. " is no list's number.
        for wanted in _as_drawn(f".{passage}")[1:], _as_drawn(passage):
            if found := _find(wanted, drawn):
                return text[found].strip()
    return ""


def _as_drawn(text: str) -> str:
    """As long as `text`."""
    text = _SHAPE.sub(_blanked, text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).ljust(len(entity[0]), _BLANK), text)
    return _INLINE.sub(_blanked, text).replace("|", " ")


def _blanked(markup: re.Match[str]) -> str:
    return _BLANK * len(markup[0])


def _find(passage: str, text: str) -> slice | None:
    """With the markup that touches it, so that a whole bold word keeps both its marks."""
    words = passage.replace(_BLANK, "").split()
    squeezed = " ".join(text.replace(_BLANK, "").split())
    if not words or (at := squeezed.find(" ".join(words))) < 0:
        return None
    # The same characters, counted without the gaps.
    first, count = at - squeezed.count(" ", 0, at), sum(map(len, words))
    gap, character = r"[\s\0]*+", r"[^\s\0]"
    found = re.match(rf"{gap}(?:{character}{gap}){{{first}}}+((?:{gap}{character}){{{count}}}+\0*+)", text)
    assert found
    return slice(len(text[: found.start(1)].rstrip(_BLANK)), found.end(1))
