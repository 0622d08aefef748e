"""Counts what looks like a result, by its shape alone, so that a misread table or sentence hides none.

Each shape needs a name, a bracket or a star. A chart's bare figures have none of them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from columns import P_NAME, Table
from estimates import NAME, SPREAD
from notation import plain
from paper import Paper

Seen = Counter[str]  # by shape: p, interval, share, error or star

_DECIMAL = r"\d{0,9}\.\d{1,9}"
# A misread font may give any character for a sign.
_P = re.compile(
    r"(?<![^\W\d])(?<![ηω] )[pP](?:s?(?:[- ]?values?)?(?: ?[=<>≤≥\ufffd] ?| \S | |[\[\\!])(?:0?[.,]\d|\d[.e])"
    r"|(?:[- ]?val| for| of|[- ]?(?:trend|int|het|adj|corr|unc|perm|F[DW]))[^.;|=<>≤≥]{0,90}?"
    r"(?:[=<>≤≥]|\b(?:of|was|were|is)) ?0?\.\d)"
)
_LEGEND = re.compile(r"(?<![\w*])[*∗†‡]{1,3} ?[pP] ?< ?0?\.\d+")
_SETS_LEVEL = re.compile(
    r"(?:considered|regarded|deemed|defined|set|accepted|taken|indicate)\b.{0,40}signific"
    r"|signific.{0,30} (?:was|were) (?:set|defined|assessed|accepted|considered)"
)
# One that opens a bracket is a result, whatever the sentence says.
_LEVEL = re.compile(r"(?<!\()\b[pP]\b[^\d=(]{1,30}0?\.(?:05|01|10?)(?!\d)")
_TEST = re.compile(r"(?<![^\W\d])(?:[tFrQ]|χ\^?2) ?\(\d[\d., ]{0,14}\) ?\S? ?\S?\.?\d")
_INTERVAL = re.compile(
    rf"{NAME}(?! (?:inclu|exclu|cross|contain))(?: [a-z]{{1,12}} (?:from|between))?[^\d|^]{{0,12}}\d(?!5 ?%)"
)
_BOUNDS = re.compile(rf"\d%? ?[(\[]\S? ?{_DECIMAL}%? ?(?:to|[,;-]) ?\S? ?{_DECIMAL}%?[)\]]")
_RANGE_CELL = re.compile(
    r"\d%? ?(?:to|[,;-]) ?\S? ?[\d.]{1,12}%? ?[)\]]|^\S?\d*\.\d+ ?(?:to|[,;-]) ?\S?\d*\.\d+$"
)
_SHARE = re.compile(
    r"(?<!CI )(?<!CI)[(\[]\d[\d.,]{0,5} ?%(?:[)\]]| of )"
    r"|\d ?%(?: [a-z]{1,15}){0,5} ?[(\[](?:n ?= ?\d|\d[\d, ]{0,12}(?:/| of )\d)"
)
_SHARE_CELL = re.compile(r"\d[\d,/ ]{0,15}[(\[]\d\d?(?:\.\d\d?)?[)\]]")
_SAYS_ERROR = re.compile(r"\bS\.?E\.?s?\b|\bs\.e\.|(?i:st(?:andar)?d\.? err|\b[tz].stat)")
_DESCRIBES = re.compile(r"\b(?:M|SDs?)\b|(?i:\bme(?:di)?ans?\b|deviation)|IQR")
_WITH_ERROR = re.compile(rf"\.\d{{1,9}}[a-z†]? ?\(-?{_DECIMAL}\)")
_COEFFICIENT = re.compile(r"(?:\b[bBβγ]|(?i:beta|estimate|slope)) ?= ?[-\d. ]{1,14}[,; (]{1,3}S\.?E\b")
_FIGURE_CELL = re.compile(rf"[-+\ufffd]? ?{_DECIMAL} ?[a-z†‡+]?")
_ERROR_CELL = re.compile(rf"[(\[]-? ?{_DECIMAL}[)\]]")
_STARRED = re.compile(r"[^*]{0,24}\.\d{1,9}\)? ?[*∗⁎]{1,4}\s*")
_P_IN_CELL = re.compile(r"(?<![\d.])(?:\d?\.\d+|^0,\d+|1$)")
_P_LABEL = re.compile(r"[pP](?:[- ]?(?i:values?)\b.{0,40}| for .{1,30}|[- ]?trend)?")
_WORD = re.compile(r"[A-Za-z]{4}")


def sightings(paper: Paper) -> dict[str, Seen]:
    """By passage. One that is printed twice counts twice."""
    has_intervals = bool(re.search(NAME, paper.text))
    seen = {passage: Seen() for passage in paper.passages}
    rows = {row.text for table in paper.tables for row in table.rows}
    for passage in paper.passages:
        if passage not in rows:
            seen[passage] += _in_words(passage, has_intervals)
    # A table that goes on over the page has its headings only in its grid.
    headed = {line.text: grid.own for grid in paper.grids for line in grid.lines}
    for table in paper.tables:
        for row, in_cells in _in_table(table, headed):
            seen[row] += in_cells | _in_words(row, has_intervals=False)
    return seen


def _in_words(passage: str, has_intervals: bool) -> Seen:
    text = plain(_LEGEND.sub("", passage)).text
    results = _LEVEL.sub("", text) if _SETS_LEVEL.search(text) else text
    may_be_bounds = has_intervals and not SPREAD.search(text) and not re.search("[Mm]edian|±", text)
    errors = _WITH_ERROR if _SAYS_ERROR.search(text) and not _DESCRIBES.search(text) else _COEFFICIENT
    return Seen(
        p=max(len(_P.findall(results)), len(_TEST.findall(text))),
        interval=max(len(_INTERVAL.findall(text)), may_be_bounds * len(_BOUNDS.findall(text))),
        share=len(_SHARE.findall(text)),
        error=max(len(errors.findall(text)), len(_COEFFICIENT.findall(text))),
    )


def _in_table(table: Table, headed: dict[str, list[str]]) -> Iterator[tuple[str, Seen]]:
    rows = [[plain(cell).text.strip() for cell in row.cells] for row in table.rows]
    words = " ".join([table.around, *(cell for cells in rows for cell in cells)])
    says_error, says_share, says_interval = _SAYS_ERROR.search(words), "%" in words, re.search(NAME, words)
    only_describes = _DESCRIBES.search(words) and not says_error
    bounded = {at for cells in rows for at, cell in enumerate(cells) if re.fullmatch(r"< ?0?\.00+1", cell)}
    above: dict[int, str] = {}  # each column's last heading, which outlasts a subheading's n = 20
    group = ""
    for row, cells, below in zip(table.rows, rows, [*rows[1:], []], strict=False):
        seen = Seen(star=sum(bool(_STARRED.fullmatch(cell)) for cell in re.split(r"\|| {2}", row.text)))
        own, label = dict(enumerate(headed.get(row.text, []))), ""
        group = group if any(cells[1:]) else "".join(cells)
        has_intervals = says_interval or re.search(NAME, " ".join(own.values()))
        for at, cell in filter(itemgetter(1), enumerate(cells)):
            heading = f"{above.get(at, '')} {own.get(at, '')}"
            is_p = at in bounded or P_NAME.search(heading) or _P_LABEL.fullmatch(label)
            describes = _DESCRIBES.search(f"{label} {heading}")
            found = _in_words(cell, has_intervals=False) if re.search(r"\d", cell) else Seen()
            if at and is_p and not _WORD.search(cell):
                found["p"] = found["p"] or len(_P_IN_CELL.findall(cell))
            if at and has_intervals and _RANGE_CELL.search(cell) and (own or "." in cell):
                found["interval"] = found["interval"] or not SPREAD.search(f"{label} {heading}")
            if at and says_share and _SHARE_CELL.fullmatch(cell):
                found["share"] = not describes and ("%" in label or not _DESCRIBES.search(group))
            if _FIGURE_CELL.fullmatch(cell):
                is_over = _ERROR_CELL.fullmatch("".join(below[at : at + 1])) and not only_describes
                is_beside = _SAYS_ERROR.match(above.get(at + 1, ""))
                found["error"] = bool((is_over or is_beside) and not describes)
            elif says_error and not describes:
                found["error"] = found["error"] or len(_WITH_ERROR.findall(cell))
            seen += found
            if re.match(r"[^\W\d]", cell) and not re.search(r"\.\d|= ?\d", cell):
                label = cell
        if not any(re.match(r"\W{0,3}\d[\d.,]*+(?! ?% ?[A-Z])", cell) for cell in cells[1:]):
            above |= {at: cell for at, cell in enumerate(cells) if at and cell and "=" not in cell}
        yield row.text, seen
