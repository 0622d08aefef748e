"""Joins a paragraph's lines. The rest of the document shows which hyphens at line ends are the words' own."""

import re
from itertools import pairwise

from wearer.inputs.documents.pdf.scripts import UNSPACED

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST = re.compile(r"(?<![^\W\d_])([^\W\d_]+(?:-[^\W\d_]+)*)-$")
_ADDRESS = re.compile(r"https?:|www\.|doi:|\b10\.\d{4,}/")
# Words that nearly always keep a hyphen after them, or before them.
_FIRST = set(
    "self well ill half cross quasi one two three four five six seven eight nine twenty thirty forty "
    "fifty sixty seventy eighty ninety chi socio mixed repeated".split()
)
_SECOND = set(
    "based related specific tailed sided way item items point dependent level term scale hoc subjects "
    "subject group groups year old free like driven oriented order sample samples value values test up "
    "dimensional".split()
)
# These are words too, but mostly begin or end a longer one.
_FRAGMENTS = set(
    "the there where with out over under for per pro con pre dis sub inter some any how can not able less "
    "ness ing ally her his ten age one ever more fore non use low man sure form".split()
)


class Hyphens:
    def __init__(self, paragraphs: list[list[str]]) -> None:
        self._words: set[str] = set()
        broken = []
        for lines in paragraphs:
            whole = re.sub(r"(?<!\S)\S*[-‐\u00ad]\n\S*", " ", "\n".join(lines))
            self._words.update(_WORD.findall(whole.lower().replace("‐", "-")))
            broken += [halves for above, line in pairwise(lines) if (halves := _halves(above, line))]
        # Word processors seldom break words, and then every hyphen is the author's.
        self._breaks_words = (
            any(first + second in self._words for first, second in broken)
            or sum(map(len, paragraphs)) < 200
            or len(broken) > sum(map(len, paragraphs)) / 25
        )

    def joined(self, lines: list[str]) -> str:
        parts = []
        for above, line in pairwise(lines):
            halves = _halves(above, line)
            if _needs_no_space(above[-1] + line[0]) or _is_broken_address(above, line):
                parts.append(above)
            elif halves and re.match(r"(?:and|or|to)\s", line) and "".join(halves) not in self._words:
                parts.append(f"{above} ")  # pre- and post-test
            elif halves:
                capital = line[0].isupper() != above[-2].isupper()
                parts.append(above[:-1] + "-" * (capital or self._is_compound(*halves)))
            elif re.search(r"\S[-‐–—\u00ad]$", above) or (
                re.search(r"(?:^|[=<>(\[,] ?)[-−–]$", above) and re.match(r"\.?\d", line)
            ):
                parts.append(above)  # a range, a dash or a minus sign
            else:
                parts.append(f"{above} ")
        # Some fonts map their ordinary hyphen to the soft one.
        return "".join([*parts, lines[-1]]).replace("\u00ad", "-")

    def _is_compound(self, first: str, second: str) -> bool:
        if f"{first}-{second}" in self._words:
            return True
        if first + second in self._words:
            return False
        before, after = first.rpartition("-")[2], second.partition("-")[0]
        if before + after in self._words:
            return False
        both_words = all(
            len(each) > 2 and each in self._words and each not in _FRAGMENTS for each in (before, after)
        )
        listed = before in _FIRST or (after in _SECOND and before not in _FRAGMENTS and len(before) > 2)
        return both_words or listed or len(before) == 1 or not self._breaks_words


def _needs_no_space(ends: str) -> bool:
    """A word in Latin letters stays apart from a script without spaces. A figure does not."""
    return bool(UNSPACED.search(ends)) and not re.search("[A-Za-z]", ends)


def _is_broken_address(above: str, line: str) -> bool:
    return bool(_ADDRESS.search(re.split(r"\s", above)[-1])) and (
        above[-1] in "/-_" or (above[-1] in ".:" and bool(re.match(r"[a-z\d/]", line)))
    )


def _halves(above: str, line: str) -> tuple[str, str] | None:
    first, second = _LAST.search(re.sub("[‐\u00ad]", "-", above[-80:])), _WORD.match(line)
    return (first[1].lower(), second[0].lower()) if first and second else None
