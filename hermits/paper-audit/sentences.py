"""Splits a paper into sentences, so that each finding can quote its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# A line such as `| a | b |`, or one whose cells are parted by wide gaps, is a table row.
_ROW = re.compile(r"^\s?\||\t|\S {2,}+\S[^\n]{0,200}?(?<![.!? ]) {2,}+\S")
_END = re.compile(r"[.!?][\"'”’)\]*_]{0,3}\s+(?=[\"'“‘(\[*_]{0,3}([^\W\d_]))")
_ABBREVIATION = re.compile(
    r"(?<![^\W_])(?:e\.g|i\.e|vs|cf|al|figs?|exps?|eqs?|tab|no|approx|resp|adj|corr|sig|d\.f|s\.[de]"
    r"|s\.e\.m|dr|prof|st)$",
    re.IGNORECASE,
)
_LONGEST = 4000


@dataclass(frozen=True)
class Sentence:
    text: str  # exactly the paper's characters from `start` on
    start: int


def split(text: str) -> list[Sentence]:
    """The sentences in order. A heading or a table row is one; a wrapped line does not end one."""
    sentences = []
    for start, end in (piece for span in _spans(text) for piece in _short(text, *span)):
        piece = text[start:end]
        if piece.strip():
            sentences.append(Sentence(piece.strip(), end - len(piece.lstrip())))
    return sentences


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its offset."""
    start = 0
    for line in text.split("\n"):
        yield start, line
        start += len(line) + 1


def _short(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Each check quotes and searches its sentence, so an endless one would take quadratic time."""
    while end - start > _LONGEST:
        half, limit = start + _LONGEST // 2, start + _LONGEST
        cuts = (text.rfind(mark, half, limit) + len(mark) for mark in ("; ", "), ", " and ", " "))
        cut = next((each for each in cuts if each > half), limit)
        yield start, cut
        start = cut
    yield start, end


def _spans(text: str) -> Iterator[tuple[int, int]]:
    paragraph = 0
    for start, line in lines(text):
        if not line.strip() or line.startswith("#") or _ROW.search(line.strip()):
            yield from _prose(text, paragraph, start)
            paragraph = start + len(line)
            yield start, paragraph
    yield from _prose(text, paragraph, len(text))


def _prose(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _END.finditer(text, start, end):
        before = text[max(start, stop.start() - 8) : stop.start()]
        if stop[1].isupper() and not _ABBREVIATION.search(before):
            yield start, stop.end()
            start = stop.end()
    yield start, end
