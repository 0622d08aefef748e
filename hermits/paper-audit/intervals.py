"""Whether an estimate lies in its confidence interval, and whether both agree with p."""

import math
import re
from collections.abc import Iterator
from itertools import product

from agreement import OTHER_TEST, unless_misread
from estimates import ENDS, KIND, LOGGED, NAME, P_AFTER, P_VALUE, RATIO, SPREAD, Estimate, against_p, inside
from figures import Check
from notation import SIGNED, Figure, plain, signed
from paper import Paper
from tabled_intervals import in_column

_NAMED = (
    rf"(?:(?P<level>[89]\d(?:\.\d{{1,2}})?) ?(?:%|per ?cent)?[ -]?)?{NAME}"
    r"(?:,? ?(?:or )?[(\[]?(?:95 ?% ?)?CI[)\]]?)?(?: ?\(?95 ?%\)?|\.?95(?= ?[=:\[]))?[)\]]?"
    r"(?: (?:for|of) [A-Za-z' -]{1,40}?)?(?: of| was| from| between)?[ ,;:=]{0,3}[(\[]? ?"
)
_INTERVAL = re.compile(
    rf"(?:{_NAMED}|(?<=[\d%])(?P<bare>,? ?[(\[]|[,;] (?={SIGNED}(?: to | ?- ?)))){ENDS}"
    r"(?(bare) ?%?(?=[)\];]|, [pP]))"
)
_LABELLED = re.compile(rf"(?<![\w.^/-])(?<!\d,)(?P<value>{SIGNED})(?![\w^])")
_NOT_AN_ESTIMATE = re.compile(
    r"\b(?:SEM?|SD|[tzZFpPnN]|df|χ\^?2|[pP].value)s? ?(?:\([^()]{1,20}\))? ?[=<>≤≥:] ?$|± ?$"
    r"|\b[tFr] ?\((?:\d{1,6}, ?)?$"
)
_LEADS = re.compile(rf"{KIND}(?: ?[(\[]?[a-zA-Z]?[A-Z]{{2,3}}[)\]]?|[)\]])?(?: of| was| is)?[ ,:=]{{0,3}}$")
_BEFORE = 120  # characters in which the estimate is looked for


def check_intervals(paper: Paper) -> Iterator[Check]:
    for passage in paper.passages:
        text = plain(passage).text
        if re.search(r"\d,\d\d?(?: ?- ?| to |; ?)-?\d{1,4},\d", text) and not re.search(r"\d\.\d", text):
            text = re.sub(r"(?<=\d),(?=\d)", ".", text)
        other_test = bool(OTHER_TEST.search(text))
        for estimate in _in_prose(text):
            yield from _with_p(passage, estimate, other_test, paper.corrects_p)
    for grid in paper.grids:
        other_test = bool(OTHER_TEST.search(" ".join([grid.around, *grid.own])))
        for place in range(1, len(grid.own)):
            found = in_column(grid, place)
            yield from unless_misread(
                [check for row, each in found for check in _with_p(row, each, other_test, paper.corrects_p)]
            )


def _in_prose(text: str) -> Iterator[Estimate]:
    done, level = 0, 95.0
    is_named = bool(re.search(f"{NAME}|{RATIO}", text))
    for found in _INTERVAL.finditer(text):
        before, done = text[max(done, found.start() - _BEFORE) : found.start()], found.end()
        level = float(found["level"] or level)
        figures = [
            each
            for each in _LABELLED.finditer(before)
            if not _NOT_AN_ESTIMATE.search(before, 0, each.start()) and "|" not in before[each.end() :]
        ]
        if found["bare"] and (not figures or text.startswith("|") or SPREAD.search(before)):
            continue
        p = P_AFTER.match(text, found.end())
        if not figures:
            p = p or re.search(rf"{P_VALUE}[,; ]{{1,2}}$", before)
            yield Estimate("", found["low"], found["high"], None, level, p, False)
            continue
        leads = {each: _LEADS.search(before, 0, each.start()) for each in figures}
        if found["bare"] and not (is_named or leads[figures[-1]] or (p and "median" not in text.lower())):
            continue
        # An effect size or a dose may stand between an estimate and its interval.
        ends = signed(found["low"]), signed(found["high"])
        likely = [each for each in figures if each is figures[-1] or leads[each] or "." in each[0]]
        own = next((each for each in likely[::-1] if inside(signed(each["value"]), *ends)), figures[-1])
        gap, lead = before[own.end() :], leads[own]
        kinds = [each.lastgroup for each in re.finditer(KIND, before)]
        # As in "relative risk with the drug, 1.04".
        is_ratio = kinds == ["ratio"] and before[: own.start()].endswith(", ") and "." in own[0]
        is_sure = bool(
            (lead or is_ratio)
            and re.fullmatch(rf"[ %,;:(\[]{{0,4}}(?:SE ?= ?{SIGNED}[ ,;(\[]{{1,3}})?", gap)
            and sum(map(bool, leads.values())) == bool(lead)
            and not re.search("^[,;] (?![89])| (?:for|of) [A-Za-z]", found[0])
            and (is_named or not found["bare"])
            and "respectively" not in text
        )
        kind = None if LOGGED.search(before) else lead.lastgroup if lead else kinds[-1] if kinds else None
        p = p or re.search(P_VALUE, gap)
        yield Estimate(own["value"], found["low"], found["high"], kind, level, p, is_sure)


def _with_p(passage: str, estimate: Estimate, other_test: bool, corrects_p: bool) -> Iterator[Check]:
    if not estimate.value:
        yield _without_estimate(passage, estimate)
        return
    check = _judged(passage, estimate)
    if not check.consistent or not estimate.p:
        yield check
        return
    verdict, implied = against_p(estimate)
    held, given = check.detail[:-1], f"p {estimate.p['sign'] or '='} {estimate.p['value']}"
    raised = corrects_p and signed(estimate.p["value"].replace(",", ".")).value > implied
    # The interval may be that of the same effect on another scale.
    rescaled = against_p(estimate._replace(kind=None))[0] and estimate.kind != "ratio"
    doubtful = other_test or raised or rescaled or not estimate.is_sure or estimate.kind == "standard"
    if verdict:
        yield check._replace(detail=f"{held}, which agrees with {given}.")
    elif verdict is None or doubtful:
        yield check  # its p is listed with the leftovers
    else:
        detail = f"{held}, which gives a p near {implied:.2g}. The paper gives {given}."
        yield Check("interval", passage, False, detail)


def _without_estimate(passage: str, estimate: Estimate) -> Check:
    middle = (signed(estimate.low).value + signed(estimate.high).value) / 2
    if estimate.p and against_p(estimate._replace(value=f"{middle:.9f}", kind="difference"))[0]:
        given = f"p {estimate.p['sign']} {estimate.p['value']}"
        return Check(
            "interval",
            passage,
            True,
            f"The interval from {estimate.low} to {estimate.high} agrees with {given}.",
        )
    return Check("interval", passage, None, "No estimate could be paired with it.")


def _judged(passage: str, estimate: Estimate) -> Check:
    figures = [signed(each) for each in estimate[:3]]
    interval = f"the interval from {estimate.low} to {estimate.high}"
    if inside(*figures):
        return Check("interval", passage, True, f"{estimate.value} lies in {interval}.")
    if doubt := _doubt(estimate, figures):
        return Check("interval", passage, None, doubt)
    return Check("interval", passage, False, f"{estimate.value} lies outside {interval}.")


def _doubt(estimate: Estimate, figures: list[Figure]) -> str:
    value, *ends = figures
    if not estimate.is_sure or estimate.kind == "standard":
        return "The interval may belong to another figure."
    if estimate.kind == "ratio":
        is_logged = min(each.value for each in figures) < 0
        return "A ratio is never negative, so this may be its logarithm." if is_logged else ""
    if any(inside(*each) for each in product(*((one, Figure(-one.value, one.slack)) for one in figures))):
        return "It fits only with another sign, which may have been misread."
    scaled = value.value * 100, value.value / 100, math.exp(min(value.value, 50))
    if any(inside(Figure(each, value.slack), *ends) for each in scaled):
        return "The interval may be on another scale than the estimate."
    return ""
