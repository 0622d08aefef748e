"""Lists whatever looks like a result and was taken up by no check."""

import re
from collections import Counter
from collections.abc import Iterator

from columns import P_CELL
from figures import Check
from intervals import NAME
from notation import plain
from paper import Paper, one_line

# A misread font may give any character for a sign.
_P = re.compile(
    r"(?<![^\W\d])(?<![ηω] )[pP]s?(?:[- ]?values?)?(?: ?[=<>≤≥\ufffd] ?| \S | )(?:0?[.,]\d|\d[.e])"
)
_TEST = re.compile(r"(?<![^\W\d])(?:[tFrQ]|χ\^?2) ?\(\d[\d., ]{0,14}\) ?\S? ?\S?\.?\d")
_INTERVAL = re.compile(rf"{NAME}[^\d|]{{0,12}}\d(?!5 ?%)")
_RANGE_CELL = re.compile(r"[(\[] ?-?[\d.]{1,12}%? ?(?:to|[,;-]) ?-?[\d.]{1,12}%? ?[)\]]")
_SHARE = re.compile(r"(?<![\d.])\d{1,9} ?\([\d.,]{1,6} ?%\)")
_WITH_P = ("test", "interval", "coefficient", "counts")


def leftovers(paper: Paper, checks: list[Check]) -> Iterator[Check]:
    """Checks are matched to results by their number in each passage."""
    made = Counter((one_line(check.sentence), check.kind) for check in checks)
    with_p = Counter(
        one_line(check.sentence)
        for check in checks
        if check.kind in _WITH_P and (check.kind != "interval" or re.search(r"\bp\b", check.detail))
    )
    ps, intervals, shares = Counter[str](), Counter[str](), Counter[str]()
    for passage in paper.passages:
        text = plain(passage).text
        ps[passage] = max(len(_P.findall(text)), len(_TEST.findall(text)))
        intervals[passage] = len(_INTERVAL.findall(text))
        shares[passage] = len(_SHARE.findall(text))
    for grid in paper.grids:
        has_intervals = bool(re.search(NAME, " ".join([grid.around, *grid.own])))
        p_columns = list(filter(grid.is_p, range(len(grid.own))))
        for line in grid.lines:
            ps[line.text] += sum(bool(P_CELL.fullmatch(line.cells[at])) for at in p_columns)
            intervals[line.text] += has_intervals * sum(bool(_RANGE_CELL.search(cell)) for cell in line.cells)
    for passage in dict.fromkeys(paper.passages):
        key = one_line(passage)
        for kind, left, reason in (
            ("test", ps[passage] - with_p[key], "Nothing that could be read with it gives this p."),
            ("interval", intervals[passage] - made[key, "interval"], "No estimate could be paired with it."),
            ("percentage", shares[passage] - made[key, "percentage"], "Its denominator could not be read."),
        ):
            yield from [Check(kind, passage, None, reason)] * left
