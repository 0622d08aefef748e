"""Lists whatever looks like a result and was taken up by no check."""

import re
from collections import Counter
from collections.abc import Iterator

from estimates import NAME
from figures import Check
from notation import plain
from paper import Paper, one_line

# A misread font may give any character for a sign.
_P = re.compile(
    r"(?<![^\W\d])(?<![ηω] )[pP]s?(?:[- ]?values?)?(?: ?[=<>≤≥\ufffd] ?| \S | )(?:0?[.,]\d|\d[.e])"
)
_THRESHOLD = re.compile(
    r"(?:considered|regarded|deemed|defined|set|accepted|taken|indicate)\b.{0,40}signific"
    r"|signific.{0,30} (?:was|were) (?:set|defined|assessed|accepted|considered)|^\W{0,3}\*{1,3} ?[pP] ?<"
)
_TEST = re.compile(r"(?<![^\W\d])(?:[tFrQ]|χ\^?2) ?\(\d[\d., ]{0,14}\) ?\S? ?\S?\.?\d")
_INTERVAL = re.compile(rf"{NAME}(?! (?:inclu|exclu|cross|contain))[^\d|^]{{0,12}}\d(?!5 ?%)")
_P_IN_CELL = re.compile(r"(?<![\d.])(?:\d?\.\d+|1$)")
_RANGE_CELL = re.compile(
    r"\d%? ?(?:to|[,;-]) ?\S? ?[\d.]{1,12}%? ?[)\]]|^\S?\d*\.\d+ ?(?:to|[,;-]) ?\S?\d*\.\d+$"
)
_SHARE = re.compile(r"(?<![\d.])\d{1,9} ?\([\d.,]{1,6} ?%\)")
_WITH_P = ("test", "interval", "coefficient", "comparison", "statistic")


def leftovers(paper: Paper, checks: list[Check]) -> Iterator[Check]:
    """Checks are matched to results by their number in each passage."""
    made = Counter((one_line(check.sentence), check.kind) for check in checks)
    with_p = Counter(
        one_line(check.sentence)
        for check in checks
        if check.kind in _WITH_P
        and (check.kind not in ("interval", "coefficient") or re.search(r"\bp\b", check.detail))
    )
    ps, intervals, shares = Counter[str](), Counter[str](), Counter[str]()
    for passage in paper.passages:
        text = plain(passage).text
        is_threshold = _THRESHOLD.search(passage) and "=" not in text
        ps[passage] += max(0 if is_threshold else len(_P.findall(text)), len(_TEST.findall(text)))
        intervals[passage] += len(_INTERVAL.findall(text))
        shares[passage] += len(_SHARE.findall(text))
    for grid in paper.grids:
        has_intervals = bool(re.search(NAME, " ".join([grid.around, *grid.own])))
        p_columns = [
            at
            for at in range(1, len(grid.own))
            if grid.is_p(at) or any(re.fullmatch(r"< ?0?\.00+1", line.cells[at]) for line in grid.lines)
        ]
        for line in grid.lines:
            ps[line.text] += sum(
                len(_P_IN_CELL.findall(line.cells[at])) for at in p_columns if not _P.match(line.cells[at])
            )
            intervals[line.text] += has_intervals * sum(
                bool(_RANGE_CELL.search(cell)) for cell in line.cells[1:]
            )
    for passage in dict.fromkeys(paper.passages):
        key = one_line(passage)
        for kind, left, reason in (
            ("test", ps[passage] - with_p[key], "No figures that were read with this p give it."),
            ("interval", intervals[passage] - made[key, "interval"], "No estimate could be paired with it."),
            ("percentage", shares[passage] - made[key, "percentage"], "Its denominator could not be read."),
        ):
            yield from [Check(kind, passage, None, reason)] * left
