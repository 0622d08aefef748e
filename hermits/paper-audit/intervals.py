"""Whether an estimate lies in its confidence interval, and whether both agree with p."""

import math
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from agreement import OTHER_TEST, Span, agrees, overlap, p_of, printed_p, span
from columns import P_CELL, Grid
from figures import Check
from notation import NUMBER, Figure, plain, signed
from paper import Paper

_N = r"(?:[-+] ?)?(?:[1-9]\d{0,2}(?:,\d{3}){1,3}(?![\d.])|\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})(?!\d|\.\d)"
_ENDS = rf"(?P<low>{_N}) ?%?(?P<between> ?(?:to|and|[,;-]) ?| )(?P<high>{_N})(?!,\d)"
NAME = r"(?:(?<![A-Za-z])C\.?I\.?s?(?![A-Za-z])|(?i:confidence (?:intervals?|limits)))"
_NAMED = (
    rf"(?:(?P<level>[89]\d(?:\.\d{{1,2}})?) ?(?:%|percent)[ -]?)?{NAME}"
    r"(?: ?[(\[]CI[)\]]|, or CI)?(?: ?95 ?%)?"
    r"(?: (?:for|of) [A-Za-z' -]{1,40}?)?(?: of| was| from)?[ ,:=]{0,3}[(\[]? ?"
)
_INTERVAL = re.compile(rf"(?:{_NAMED}|(?<=[\d%]) ?(?P<bare>[(\[])){_ENDS}(?(bare) ?%?(?=[)\];]|, [pP]))")
_LABELLED = re.compile(rf"(?<![\w.^/-])(?<!\d,)(?P<value>{_N})(?![\w^])")
_NOT_AN_ESTIMATE = re.compile(r"\b(?:SEM?|SD|[tzZFpPnN]|df|χ\^?2)s? ?(?:\([^()]{1,20}\))? ?[=<>≤≥:] ?$|± ?$")
_RATIO = (
    r"\b(?:a|A|c|s|m)?(?:OR|HR|RR|IRR|PR)s?\b|"
    r"(?i:\b(?:odds|hazards?|risk|rate|prevalence) ratios?|relative risks?)"
)
_DIFFERENCE = r"\b(?:[SW]?MD|RD|[bB])\b|(?i:\bdifferences?\b|\bcoefficients?\b)|M ?diff"
_KIND = rf"(?:(?P<ratio>{_RATIO})|(?P<difference>{_DIFFERENCE})|(?P<standard>β|\b(?:[dgr]|dz|[Bb]eta)\b))"
_LEADS = re.compile(rf"{_KIND}(?: ?[(\[]\w{{2,4}}[)\]]|[)\]])?(?: of| was| is)?[ ,:=]{{0,3}}$")
_P_AFTER = re.compile(
    rf" ?%?[)\]]?[,; (]{{1,3}}(?:[tzZ] ?(?:\([\d.]{{1,8}}\))? ?= ?{_N}[,; ]{{1,2}})?"
    rf"[pP](?:[- ]value)? ?(?P<sign>[=<>≤≥]) ?(?P<value>{NUMBER})"
)
_CELL = re.compile(rf"(?P<value>{_N}) ?%?[a-z†‡]? ?[(\[,] ?{_ENDS} ?%?[)\]]? ?[a-z†‡]?")
_ENDS_CELL = re.compile(rf"[(\[]? ?{_ENDS} ?%?[)\]]?")
_SPREAD = re.compile(r"IQR|quartile|\brange|\bmin\b.{1,5}max", re.I)
_LOGGED = re.compile(r"\b(?:log|ln)\b(?!.rank)", re.I)
_BEFORE = 90  # characters in which the estimate is looked for


class Estimate(NamedTuple):
    value: str
    low: str
    high: str
    kind: str | None  # ratio, difference, standard (which may be on another scale), or None if unnamed
    level: float
    p: re.Match[str] | None
    is_sure: bool  # that the interval is this estimate's


def check_intervals(paper: Paper) -> Iterator[Check]:
    for passage in paper.passages:
        text = plain(passage).text
        if re.search(NAME, text) or re.search(_RATIO, text):
            other_test = bool(OTHER_TEST.search(text))
            for estimate in _in_prose(text):
                yield _judged(passage, estimate, other_test, paper.corrects_p)
    for grid in paper.grids:
        other_test = bool(OTHER_TEST.search(" ".join([grid.around, *grid.own])))
        for place in range(1, len(grid.own)):
            checks = [
                _judged(row, each, other_test, paper.corrects_p) for row, each in _in_column(grid, place)
            ]
            yield from unless_misread(checks)


def unless_misread(column: list[Check]) -> Iterator[Check]:
    """Slips are rare. Many in one column show that it holds something else."""
    wrong = sum(check.consistent is False for check in column)
    for check in column:
        if check.consistent is False and wrong > max(1, len(column) / 4):
            check = check._replace(consistent=None, detail="The table's columns may have been misread.")
        yield check


def _in_prose(text: str) -> Iterator[Estimate]:
    done, level = 0, 95.0
    for found in _INTERVAL.finditer(text):
        before, done = text[max(done, found.start() - _BEFORE) : found.start()], found.end()
        level = float(found["level"] or level)
        figures = [
            each
            for each in _LABELLED.finditer(before)
            if not _NOT_AN_ESTIMATE.search(before, 0, each.start()) and "|" not in before[each.end() :]
        ]
        named = [(each, lead) for each in figures if (lead := _LEADS.search(before, 0, each.start()))]
        if not figures or (found["bare"] and (text.startswith("|") or _SPREAD.search(before))):
            continue
        last = figures[-1]
        kind = named[-1][1].lastgroup if named and named[-1][0] is last else None
        beside = re.fullmatch(rf"[ %,;:(\[]{{0,4}}(?:SE ?= ?{_N}[ ,;(\[]{{1,3}})?", before[last.end() :])
        is_sure = bool(
            kind and beside and len(named) == 1 and not re.search(" (?:for|of) [A-Za-z]", found[0])
        )
        kind = None if _LOGGED.search(before) else kind
        p = _P_AFTER.match(text, found.end())
        yield Estimate(last["value"], found["low"], found["high"], kind, level, p, is_sure)


def _in_column(grid: Grid, place: int) -> Iterator[tuple[str, Estimate]]:
    """The interval is in the estimate's cell, under it, or in the next one or two."""
    near = " ".join(grid.headings[place : place + 2])
    is_named = bool(re.search(NAME, near))
    if _SPREAD.search(grid.own[place]) or not (is_named or re.search(NAME, grid.around + grid.own[0])):
        return
    level = re.search(r"([89]\d(?:\.\d)?) ?%", near)
    is_every_p = {
        last: all(line.cells[last + 1] for line in grid.lines if line.cells[last])
        for last in range(place, place + 3)
        if grid.is_p(last + 1)
    }
    for row, line in enumerate(grid.lines):
        passage = grid.lines[row + 1].text if _below(grid, row, place) else line.text
        cells, last, name = [*line.cells, "", "", ""], place, grid.headings[place]
        if found := _CELL.fullmatch(cells[place]):
            value, low, high = found["value"], found["low"], found["high"]
            is_sure = bool(re.search(NAME, name))
        elif re.fullmatch(_N, cells[place]) and (found := _below(grid, row, place)):
            value, low, high, is_sure = cells[place], found["low"], found["high"], False
        elif (re.search(NAME, name) and re.search(NAME, grid.own[place])) or not re.search(
            NAME, " ".join(grid.headings[place + 1 : place + 2])
        ):
            continue
        else:
            if found := _ENDS_CELL.fullmatch(cells[place + 1]):
                low, high, last = found["low"], found["high"], place + 1
            else:
                low, high, last = cells[place + 1], cells[place + 2], place + 2
                if not re.search(rf"{NAME}|(?i:upper)|UL", " ".join(grid.headings[last : last + 1])):
                    continue
            at = place - 1 if re.fullmatch(r"\(?S\.?E\.?\)?|Std\.? [Ee]rror", grid.own[place]) else place
            value, name = cells[at].partition(" (")[0], grid.own[at]
            is_sure = bool(re.search(_KIND, name))
            if grid.is_p(at) or not all(re.fullmatch(_N, each) for each in (value, low, high)):
                continue
            is_sure = is_sure and signed(low).value <= signed(high).value
        kinds = {each.lastgroup for each in re.finditer(_KIND, name)}
        kind = kinds.pop() if len(kinds) == 1 and not _LOGGED.search(name) else None
        p = P_CELL.fullmatch(cells[last + 1]) if grid.is_p(last + 1) else None
        # A p in a group's first row may test all of its levels at once.
        if p and not is_every_p[last]:
            p = p if _against_p(Estimate(value, low, high, kind, 95, p, True))[0] else None
        yield passage, Estimate(value, low, high, kind, float(level[1]) if level else 95, p, is_sure)


def _below(grid: Grid, row: int, place: int) -> re.Match[str] | None:
    """An interval that stands under its estimate, in a row that has only such brackets."""
    cells = grid.lines[row + 1].cells if row + 1 < len(grid.lines) else []
    if (
        cells
        and re.fullmatch(_N, grid.lines[row].cells[place])
        and all(cell[:1] in "([" for cell in cells[1:])
    ):
        return _ENDS_CELL.fullmatch(cells[place])
    return None


def _judged(passage: str, estimate: Estimate, other_test: bool, corrects_p: bool) -> Check:
    value, low, high = map(signed, estimate[:3])
    interval = f"the interval from {estimate.low} to {estimate.high}"
    if not _inside(value, low, high):
        if not estimate.is_sure or estimate.kind == "standard":
            return Check("interval", passage, None, "The interval may belong to another figure.")
        if estimate.kind != "ratio" and any(
            _inside(
                *(
                    Figure(sign * abs(each.value), each.slack)
                    for sign, each in zip(signs, (value, low, high), strict=True)
                )
            )
            for signs in product((1, -1), repeat=3)
        ):
            return Check(
                "interval", passage, None, "It fits only with another sign, which may have been misread."
            )
        if estimate.kind != "ratio" and any(
            _inside(Figure(value.value * by, value.slack * by), low, high) for by in (100, 0.01)
        ):
            return Check("interval", passage, None, "One may be a percentage, and the other a proportion.")
        if estimate.kind == "ratio" and min(value.value, low.value, high.value) < 0:
            return Check(
                "interval", passage, None, "A ratio is never negative, so this may be its logarithm."
            )
        return Check("interval", passage, False, f"{estimate.value} lies outside {interval}.")
    inside = f"{estimate.value} lies in {interval}"
    if not estimate.p or not estimate.kind:
        return Check("interval", passage, True, f"{inside}.")
    verdict, implied = _against_p(estimate)
    given = f"p {estimate.p['sign'] or '='} {estimate.p['value']}"
    if verdict:
        return Check("interval", passage, True, f"{inside}, which agrees with {given}.")
    raised = corrects_p and signed(estimate.p["value"].replace(",", ".")).value > implied
    if verdict is None or other_test or raised or not estimate.is_sure or estimate.kind == "standard":
        return Check(
            "interval", passage, None, "The estimate is in its interval, but p may be from another method."
        )
    return Check(
        "interval", passage, False, f"{inside}, which gives a p near {implied:.2g}. The paper gives {given}."
    )


def _inside(value: Figure, *ends: Figure) -> bool:
    return overlap(span(value), Span(min(span(end).low for end in ends), max(span(end).high for end in ends)))


def _against_p(estimate: Estimate) -> tuple[bool | None, float]:
    """The verdict, and the p that the interval implies. Either arm may be the one that was computed."""
    figures = [signed(each) for each in estimate[:3]]
    is_ratio = estimate.kind == "ratio"
    if not estimate.p or (is_ratio and min(span(each).low for each in figures) <= 0):
        return None, 1
    alpha = 1 - estimate.level / 100
    critical = _critical(alpha)

    def z(value: float, low: float, high: float) -> float:
        if is_ratio:
            value, low, high = map(math.log, (value, low, high))
        arm = abs(value - (min(low, high) if value > 0 else max(low, high)))
        return critical * abs(value) / max(arm, 1e-12)

    corners = [z(*corner) for corner in product(*map(span, figures))]
    least = 0 if overlap(span(figures[0]), Span(is_ratio, is_ratio)) else min(corners)
    computed = p_of(Span(least, max(corners)))
    # Rounding may have hidden all of an arm.
    if any(overlap(span(figures[0]), span(end)) for end in figures[1:]):
        computed = Span(0, computed.high)
    implied = math.erfc(z(*(each.value for each in figures)) / math.sqrt(2))
    return agrees(printed_p(estimate.p["sign"], estimate.p["value"]), computed, alpha), implied


def _critical(alpha: float) -> float:
    low, high = 0.0, 10.0
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if math.erfc(middle / math.sqrt(2)) > alpha else (low, middle)
    return low
