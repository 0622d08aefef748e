"""An estimate with its confidence interval: how one is printed, and the p that it implies."""

import math
import re
from itertools import product
from statistics import NormalDist
from typing import NamedTuple

from agreement import Span, agrees, overlap, p_of, printed_p, span
from notation import NUMBER, SIGNED, Figure, signed

ENDS = (
    rf"(?P<low>{SIGNED}) ?(?:%|percent|[a-z]{{1,6}}(?= to ))?"
    rf"(?: ?(?:to|and|[,;-]) ?| )(?P<high>{SIGNED})(?!,\d)"
)
NAME = (
    r"(?:(?<![A-Za-z])(?:C\.?I\.?s?|(?<=% )Ci|CrI|HDI|HPDI?|(?<=%)(?:CL|UI|IC)|(?<=% )(?:CL|UI|IC)"
    r"|IC(?= ?95))(?![A-Za-z])"
    r"|(?i:(?:conf(?:idence|\.)|credible|uncertainty) (?:intervals?|limits))|(?<=% )Conf\.)"
)
RATIO = (
    r"(?:\b(?:a|A|c|C|s|S|m|adj)?(?:OR|HR|RR|IRR|PR|RRR)(?:s|adj)?\b|"
    r"(?i:\b(?:odds|hazards?|risk|rate|prevalence).ratios?|relative risks?|\bexp ?\((?:b|β|coef)\)))"
)
_DIFFERENCE = r"\b(?:[SW]?MD|RD|[bB])\b|(?i:\bdifferences?\b|\bcoefficients?\b)|M ?diff"
KIND = rf"(?:(?P<ratio>{RATIO})|(?P<difference>{_DIFFERENCE})|(?P<standard>β|\b(?:[dgr]|dz|[Bb]eta)\b))"
P_VALUE = rf"\b[pP](?:[- ]value)? ?(?P<sign>[=<>≤≥]) ?(?P<value>{NUMBER})"
P_AFTER = re.compile(
    r"(?: ?%| [A-Za-z/]{1,10})?[)\]]?[,;: (]{1,3}"
    rf"(?:[tzZ] ?(?:\([\d.]{{1,8}}\))? ?= ?{SIGNED}[,; ]{{1,2}})?{P_VALUE}"
)
SPREAD = re.compile(r"IQR|quartile|\brange|\bmin\b.{1,5}max", re.I)
LOGGED = re.compile(r"\b(?:log|ln)\b(?!.rank)", re.I)


class Estimate(NamedTuple):
    value: str
    low: str
    high: str
    kind: str | None  # ratio, difference, standard (which may be on another scale), or None if unnamed
    level: float
    p: re.Match[str] | None
    is_sure: bool  # that the interval is this estimate's


def inside(value: Figure, *ends: Figure) -> bool:
    return overlap(span(value), Span(min(span(end).low for end in ends), max(span(end).high for end in ends)))


def against_p(estimate: Estimate) -> tuple[bool | None, float]:
    """The verdict, and the p that the interval implies. Either arm may be the one that was computed."""
    if not estimate.kind:
        readings = [against_p(estimate._replace(kind=kind)) for kind in ("difference", "ratio")]
        return next((each for each in readings if each[0]), (None, 1))
    figures = [signed(each) for each in estimate[:3]]
    is_ratio = estimate.kind == "ratio"
    if not estimate.p or (is_ratio and min(span(each).low for each in figures) <= 0):
        return None, 1
    alpha = 1 - estimate.level / 100
    critical = NormalDist().inv_cdf(1 - alpha / 2)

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
