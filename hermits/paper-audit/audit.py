"""Every check that code makes by itself. No model has a say in these."""

from typing import NamedTuple

from assumed import fit_without_degrees
from coefficients import check_coefficients
from comparisons import check_comparisons
from consistency import CheckedTest, Unchecked, check_paper
from counts import check_counts
from figures import Check
from impossible import check_values
from intervals import check_intervals
from leftovers import leftovers
from means import check_means
from notation import GARBLED, is_garbled
from paper import Paper, one_line
from percentages import check_percentages
from sample_sizes import check_sample_sizes
from stars import check_stars
from totals import check_totals

KINDS = {
    "test": "p-values",
    "statistic": "p-values, with assumed degrees of freedom",
    "interval": "Intervals",
    "coefficient": "Coefficients",
    "stars": "Stars on coefficients",
    "comparison": "Group comparisons",
    "value": "Impossible values",
    "mean": "Means",
    "percentage": "Percentages",
    "table": "Table totals",
    "sample size": "Sample sizes",
}


class Audit(NamedTuple):
    paper: Paper
    tests: list[CheckedTest]
    checks: list[Check]  # the tests among them
    findings: list[Check]  # the inconsistent ones, and first those that change a decision
    decisive: int  # how many change a decision


def audit(paper: Paper) -> Audit:
    checked = check_paper(paper.text)
    others = [
        *check_intervals(paper),
        *check_coefficients(paper),
        *check_stars(paper),
        *check_comparisons(paper),
        *check_values(paper),
        *check_means(paper),
        *check_percentages(paper),
        *check_counts(paper),
        *check_totals(paper),
        *check_sample_sizes(paper),
    ]
    tests = [_as_check(test) for test in sorted(checked.tests, key=lambda test: not test.changes_decision)]
    unchecked = [_assumed_or_listed(each, paper) for each in checked.unchecked]
    checks = [*tests, *unchecked, *map(_unless_garbled, others)]
    checks += leftovers(paper, checks)
    findings = [check for check in checks if check.consistent is False]
    return Audit(paper, checked.tests, checks, findings, sum(test.changes_decision for test in checked.tests))


def tally(done: Audit, kind: str) -> tuple[int, int, int]:
    """How many were checked, were inconsistent, and could not be checked."""
    outcomes = [check.consistent for check in done.checks if check.kind == kind]
    return len(outcomes) - outcomes.count(None), outcomes.count(False), outcomes.count(None)


def shown_p(p: float) -> str:
    return f"{p:.3g}" if p >= 1e-300 else "0"


def _assumed_or_listed(each: Unchecked, paper: Paper) -> Check:
    if not each.test.degrees and (fit := fit_without_degrees(each.test, paper.sizes)):
        return Check("statistic", one_line(each.sentence), True, fit)
    return Check("test", one_line(each.sentence), None, each.reason)


def _unless_garbled(check: Check) -> Check:
    doubtful = check.consistent is False and is_garbled(check.sentence)
    return check._replace(consistent=None, detail=GARBLED) if doubtful else check


def _as_check(test: CheckedTest) -> Check:
    is_row = test.text == test.sentence and test.reported_p not in test.text
    given = f"The table gives {test.reported_p}" if is_row else f"The paper gives {one_line(test.text)}"
    detail = f"{given}. Recomputed, p = {shown_p(test.computed_p)}."
    if test.changes_decision:
        detail += " That changes the decision at .05."
    return Check("test", one_line(test.sentence), test.consistent, f"{detail} {test.note or ''}".strip())
