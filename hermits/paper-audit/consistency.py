"""Recomputes each reported test, and says whether its p fits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import allowances
import reported_tests
import sentences
import tabled_tests
from allowances import Allowances
from degrees import Degrees
from distributions import TestType, p_value
from notation import GARBLED, Figure, is_garbled, plain
from reported_tests import Reported, ReportedP
from sentences import Sentence

ALPHA = 0.05
# Past this, one test takes long to compute. F's second figure, and those of t and r, may be larger.
_MOST_EFFECT_DEGREES = 100_000
_LONGEST_QUOTE = 1200
_FLOORS = (0.001, 0.0001)  # the smallest p that many programs print
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")

_Range = tuple[float, float]


@dataclass(frozen=True)
class CheckedTest:
    text: str  # the result as printed
    sentence: str
    start: int  # of `text` in the paper
    type: TestType
    statistic: float
    degrees: tuple[float, ...]  # none for z, two for F
    reported_p: str  # as printed: "p < .05", "ns"
    computed_p: float  # two-tailed and uncorrected
    consistent: bool
    changes_decision: bool
    note: str  # a whole sentence, or empty


@dataclass(frozen=True)
class Unchecked:
    text: str
    sentence: str
    reason: str
    test: Reported


@dataclass(frozen=True)
class Checked:
    tests: list[CheckedTest]
    unchecked: list[Unchecked]


def check_paper(text: str) -> Checked:
    """Every test in the paper's order, and the results that could not be checked."""
    checked = Checked([], [])
    found = sorted(_found(text), key=lambda found: found[0].start + found[1].start)
    one_tailed = {test.text for _, test, _ in found if _is_halved(test)}
    for sentence, test, allowed in found:
        if len(one_tailed) > 1 and _is_halved(test, "=<"):
            test = replace(test, doubt="It fits one tail, as others here do, though none is stated.")
        try:
            checked.tests.append(_check(sentence, test, allowed))
        except ValueError as reason:
            checked.unchecked.append(Unchecked(test.text, _quote(sentence, test), str(reason), test))
    return checked


def _is_halved(test: Reported, signs: str = "=") -> bool:
    """Whether its p is just half of what two tails give."""
    if test.type not in ("t", "z", "r") or not test.degrees or not test.p or test.p.sign not in signs:
        return False
    try:
        low, high = _range(test.type, test, test.degrees[0])
    except ValueError:
        return False
    return _fits(test.p, (low / 2, high / 2), ALPHA) and not _fits(test.p, (low, high), ALPHA)


def _found(text: str) -> Iterator[tuple[Sentence, Reported, Allowances]]:
    read = [(one, plain(one.text).text, reported_tests.find(one.text)) for one in sentences.split(text)]
    paper = Allowances()
    for _, words, tests in read:
        paper |= allowances.for_the_paper(words, bool(tests) or reported_tests.has_p(words))

    complete_rows = set()
    tabled = list(tabled_tests.find(text))
    rows = {found.row.start for found in tabled}
    paragraph, end = paper, 0
    for sentence, words, tests in read:
        if _BLANK_LINE.search(text, end, sentence.start):
            paragraph = paper
        end = sentence.start + len(sentence.text)
        paragraph |= allowances.for_the_paragraph(words)
        if any(test.p and test.degrees for test in tests):
            complete_rows.add(sentence.start)
        elif not tests or sentence.start in rows:
            continue
        allowed = allowances.for_the_sentence(words, paragraph)
        yield from ((sentence, test, allowed) for test in tests)
    for found in tabled:
        if found.row.start not in complete_rows:
            words = plain(f"{found.header} | {found.row.text}").text
            yield found.row, found.test, allowances.for_the_sentence(words, paper)


def _quote(sentence: Sentence, test: Reported) -> str:
    if len(sentence.text) <= _LONGEST_QUOTE:
        return sentence.text
    return sentence.text[max(0, test.start - 300) : test.start + len(test.text) + 300]


def _check(sentence: Sentence, test: Reported, allowed: Allowances) -> CheckedTest:
    """Raises ValueError with the reason if the test cannot be judged."""
    type, p = test.type, test.p
    if type is None:
        raise ValueError("Only t, F, chi-squared, Q, G², H, r, rho and z are recomputed.")
    if not test.degrees:
        missing = "degrees of freedom or sample size" if type == "r" else "degrees of freedom"
        raise ValueError(f"No {missing} could be read with it.")
    if p is None:
        raise ValueError("No p stands next to it.")
    if p.figure.value > 1:
        raise ValueError("Its p is above 1, or was misread.")
    if type in ("F", "chi2") and any(reading[0].value > _MOST_EFFECT_DEGREES for reading in test.degrees[:1]):
        raise ValueError(f"It has more than {_MOST_EFFECT_DEGREES:,} degrees of freedom.")

    fits = (
        (reading, note)
        for reading in test.degrees
        for possible, note in _possible(type, test, reading, allowed)
        if _fits(p, possible, allowed.alpha)
    )
    fit = next(fits, None)
    if not fit and test.doubt:
        raise ValueError(test.doubt)
    if not fit and is_garbled(_quote(sentence, test)):
        raise ValueError(GARBLED)
    if (
        not fit
        and p.sign == "="
        and 0 <= _range(type, test, test.degrees[0])[0] - p.figure.value < 2 * p.figure.slack
    ):
        raise ValueError("Its p fits if it was cut short, and not rounded.")
    if not fit and test.is_approximate and _may_be_exact(type, test, p):
        raise ValueError("Its p may come from an exact test, or another approximation.")
    if not fit and allowed.resampled:
        raise ValueError("Its p may come from an exact, resampling or equivalence test.")
    reading, note = fit or (test.degrees[0], "")
    degrees = tuple(one.value for one in reading)
    computed = p_value(type, test.statistic.value, *degrees)
    halved = allowed.one_tailed and _has_direction(type, reading)
    if not fit:
        note = _about_misfit(type, test, p, reading, halved)
    elif p.sign != "ns" and p.figure.value == 0:
        note = note or "A p is never exactly zero, so this one was read as rounded."
    return CheckedTest(
        text=test.text,
        sentence=_quote(sentence, test),
        start=sentence.start + test.start,
        type=type,
        statistic=test.statistic.value,
        degrees=degrees,
        reported_p=p.text,
        computed_p=computed,
        consistent=bool(fit),
        changes_decision=not fit and _changes_decision(p, computed / 2 if halved else computed),
        note=note,
    )


def _may_be_exact(type: TestType, test: Reported, p: ReportedP) -> bool:
    """A test of ranks has several p-values, which lie far apart only in small samples or far tails."""
    low, high = _range(type, test, test.degrees[0])
    is_small = type == "r" and test.degrees[0][0].value < 10
    return is_small or max(high, p.figure.value) < 0.01 or _fits(p, (low / 3, high * 3), ALPHA)


def _possible(
    type: TestType, test: Reported, reading: Degrees, allowed: Allowances
) -> Iterator[tuple[_Range, str]]:
    """Each range in which a right p could lie, with what has to be assumed for it."""
    low, high = _range(type, test, reading)
    yield (
        (low, high),
        "" if test.sign == "=" else "The statistic is a bound, and p was computed at that bound.",
    )
    if allowed.one_tailed and _has_direction(type, reading):
        note = "It fits as a one-tailed test, which the paper states."
        yield (low / 2, high / 2), note
        yield (1 - high / 2, 1 - low / 2), note
        low /= 2
    # Fractional degrees of freedom have been corrected already.
    if (
        allowed.sphericity
        and type == "F"
        and reading[0].value > 1
        and all(one.value % 1 == 0 for one in reading)
    ):
        least = 1 / reading[0].value
        ranges = [_range(type, test, reading, least + (1 - least) * step / 4) for step in range(5)]
        widest = min(low for low, _ in ranges), max(high for _, high in ranges)
        yield widest, "It fits with the correction for sphericity that the paper states."
    if allowed.multiple or (allowed.pairwise and type in ("t", "z")):
        note = "The paper states a correction that raises p, so p was only checked for being too small."
        yield (low, 1), note


def _range(type: TestType, test: Reported, reading: Degrees, epsilon: float = 1) -> _Range:
    """The least and the greatest p of any statistic and degrees that would be printed as these are."""
    size, slack = abs(test.statistic.value), test.statistic.slack
    p_value(type, test.statistic.value, *(one.value for one in reading))  # refuses impossible figures
    smallest, largest = max(0, size - slack), min(size + slack, 1) if type == "r" else size + slack
    corners = list(
        product(*({(one.value - one.slack) * epsilon, (one.value + one.slack) * epsilon} for one in reading))
    )
    # "t < -2" bounds the size from below, as "t > 2" does.
    sign = {"<": ">", ">": "<"}.get(test.sign, "=") if test.statistic.value < 0 else test.sign
    if sign != "=" and slack == 0.5:
        smallest = largest = size  # the 1 of "F < 1" is not rounded
    low = 0 if sign == ">" else min(p_value(type, largest, *corner) for corner in corners)
    high = 1 if sign == "<" else max(p_value(type, smallest, *corner) for corner in corners)
    return low, high


def _has_direction(type: TestType, reading: Degrees) -> bool:
    return type in ("t", "r", "z") or reading[0].value == 1


def _fits(p: ReportedP, possible: _Range, alpha: float) -> bool:
    low, high = possible[0] * (1 - 1e-9), possible[1] * (1 + 1e-9)
    value, slack = p.figure.value, p.figure.slack
    if p.sign == "ns":
        return high >= alpha
    if p.sign == ">":
        return high >= value
    if p.sign == "<" and value > 0:
        return low <= value
    return low <= value + slack and high >= value - slack


def _changes_decision(p: ReportedP, computed: float) -> bool:
    value = p.figure.value
    if computed < ALPHA:
        return p.sign == "ns" or (p.sign == ">" and value >= ALPHA) or (p.sign == "=" and value > ALPHA)
    return p.sign in ("<", "=") and value <= ALPHA


def _about_misfit(type: TestType, test: Reported, p: ReportedP, reading: Degrees, halved: bool) -> str:
    if halved:
        return "It fits neither one tail nor two."
    low, high = _range(type, test, reading)
    if p.sign == "<" and low <= p.figure.value + p.figure.slack:
        return "It would fit with = in place of <."
    if p.sign == "=" and p.figure.value in _FLOORS and high < p.figure.value:
        return "It would fit with < in place of =."
    if type in ("t", "r", "z") and _fits(p, (low / 2, high / 2), ALPHA):
        return "It would fit a one-tailed test, but none is stated for it."
    if type == "r" and reading[0].value > 2 and "=" not in test.text.partition(")")[0]:
        fewer = (Figure(reading[0].value - 2, 0),)
        if _fits(p, _range(type, test, fewer), ALPHA):
            return "It would fit if the figure given as degrees of freedom were the sample size."
    return ""
