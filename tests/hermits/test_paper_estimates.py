"""paper-audit's checks of intervals, coefficients and tables of counts. Every passage here is invented."""

import csv
import io
import json
import math
import random

import pytest
from audit import audit
from contingency import by_each_method
from paper import Paper
from scipy import stats

from hermit import Document
from hermit.testing import scripted
from support.hermits import ROOT
from wearer.inputs.documents import read_document

AGENT = ROOT / "hermits/paper-audit/agent.py"


def table(*rows):
    return "\n".join(f"| {' | '.join(row.split(';'))} |" for row in rows)


def checks(text):
    return audit(Paper(text, "")).checks


def sample(name):
    return audit(Paper(read_document((ROOT / "tests/samples" / name).read_bytes(), name)["text"], ""))


def test_colons_for_points_are_read():
    assert [check.consistent for check in sample("colon_decimals.txt").checks] == [True, True]


def test_intervals_that_cannot_be_right():
    outside, against_p = (check.detail for check in sample("intervals.txt").findings)
    assert outside == "2.10 lies outside the interval from 0.80 to 1.60."
    assert against_p.endswith("gives a p near 0.11. The paper gives p = 0.002.")


def test_a_baseline_table_under_two_lines_of_headings():
    assert [check.detail for check in sample("baseline_table.pdf").findings] == [
        "50 of 200 is 25.0%, and the paper gives 52.0%.",
        "60 of 400 is 15.0%, and the paper gives 51.0%.",
    ]


GROUPS = "n (%);A (n = 100);B (n = 100);P"
PLANTED = [
    ("interval", "It fell (mean difference −{}, 95% CI −3.1 to −0.9).", "2.0", "4.0"),
    ("interval", "It rose (aOR 2.00; 95% CI 1.40–2.86; P {}).", "< .001", "= .40"),
    ("interval", table(";HR (95% CI);P", "Age;{} (1.10–1.90);0.008"), "1.45", "2.45"),
    ("interval", table(";OR;95% CI;;P", ";;Lower;Upper;", "Age;1.10;0.70;1.73;{}"), "0.68", "0.001"),
    ("interval", table(";HR (95% CI)", "Age;{} (0.52–0.98): p = 0.034ᵃ"), "0.71", "1.71"),
    (
        "interval",
        table(";OR;p;95% CI", "Age;{};0.008;1,10–1,90", "Sex;0,90;0.7;0,50–1,60").replace("0.", "0,"),
        "1,45",
        "2,45",
    ),
    (
        "interval",
        "It fell (hazard ratio {{HR}} = {}; 95 percent confidence interval, 0·59 to 0·83).",
        "0·70",
        "0·07",
    ),
    ("percentage", "In all, {}% (12/40) did.", "30·0", "35·0"),
    (
        "percentage",
        table(";All (N = 80);", ";n;%", "Men;20;25.0", "Smokers;40;50.0", "Obese;10;{}"),
        "12.5",
        "2.5",
    ),
    ("comparison", "We used t tests.\n\n" + table(GROUPS, "Age;50.1 ± 10.0;51.0 ± 9.5;{}"), "0.52", "0.005"),
    ("coefficient", "It grew, b = 0.50, SE = 0.20, t = {}.", "2.50", "4.50"),
    ("coefficient", table(";B;SE;p", "Age;0.10;0.20;{}"), ".62", ".002"),
    ("comparison", "We used Fisher's test.\n\n" + table(GROUPS, "Rash;20 (20);22 (22);{}"), "0.86", "0.01"),
    ("test", table("Age;F(2, 54)", ";= 6.72, p = {}"), ".002", ".2"),
    (
        "interval",
        table("HR (95% CI);HR (95% CI)") + "\n\n" + table("Age;{} (1.1–1.9);1.0 (0.9–1.1)"),
        "1.4",
        "2.4",
    ),
    ("test", "Studies differed, Q(4) = 13.3, p = {}.", ".01", ".31"),
    ("test", "It fitted, G²(2) = 1.39, p = {}.", ".50", ".05"),
    ("test", "Ranks agreed, ρ(44) = .35, p = {}.", ".017", ".5"),
]


@pytest.mark.parametrize(("kind", "text", "right", "wrong"), PLANTED)
def test_a_planted_error_is_found_and_its_correction_passes(kind, text, right, wrong):
    assert (kind, True) in [(check.kind, check.consistent) for check in checks(text.format(right))]
    assert [check for check in checks(text.format(right)) if check.consistent is False] == []
    assert [check.kind for check in checks(text.format(wrong)) if check.consistent is False] == [kind]


@pytest.mark.parametrize("text", ["It was so, r(28) = 1.40.", "It was (M = 3, SD = −1.2).", "No (p = 1.20)."])
def test_a_value_that_cannot_be(text):
    assert [check.kind for check in checks(text) if check.consistent is False] == ["value"]


@pytest.mark.parametrize(
    "text",
    [
        "It rose, t(28) 5 2.20, p 5 .40.",
        "It rose, t(28) \ufffd 2.20, p \ufffd .40.",
        "It rose (p b 0.05).",
        "It fell (difference 2.0, 95% CI \ufffd3.1 to \ufffd0.9).",
        "It fell (difference 2.0, 95% CI −3.1 to −0.9).",
        "It was large, d = 0.50, 95% CI [2.1, 8.3].",
        "It was not inferior (HR 0.95, 95% CI 0.80 to 1.13; p < 0.001).",
        "It was lower (HR 0.70, 95% CI 0.48 to 1.02; p = 0.02).",
        "It rose, t(28) = 2.20, p = .018. So did they, t(30) = 2.50, p = .009.",
        "It rose, t(316) = 5.9, p = 3 and so on.",
        "Of the men/women, 12/28 (30%) left.",
        "In all, 12 (31%) left.",
        "It grew, β = 0.50, SE = 0.02, t = 2.50.",
        table("n (%);A (n = 100)", "Rash;20 (20.0)", "Itch;10 (10.0)", "Cough;30 (33.3)"),
        table(GROUPS, "Mild;20 (20);22 (22);0.01", "Bad;50 (50);30 (30);") + "\n\nBy Fisher's test.",
    ],
)
def test_a_doubtful_result_is_listed_and_not_flagged(text):
    outcomes = [check.consistent for check in checks(text)]
    assert None in outcomes and False not in outcomes


@pytest.mark.parametrize(
    ("kind", "text", "right", "wrong"),
    [
        ("test", "It rose, t(28) \ufffd 2.20, p \ufffd {}.", ".036", ".36"),
        (
            "stars",
            table(";(1);(2)", "Tax;0.50**;0.10", ";(0.20);(0.20)", "Age;0.90***;0.30{}", ";(0.20);(0.25)"),
            "",
            "***",
        ),
        ("statistic", "We saw 30 patients. It rose, r = .40, p = {}.", ".029", ".29"),
        ("percentage", "We saw 17 775 patients. Of these, 7813 ({}%) died.", "44.0", "47.0"),
        ("interval", "It rose, p = {}, 95% CI [0.8, 5.2].", ".008", ".30"),
        ("interval", "It rose, exp(b) = 1.32, 95% CI = [{}, 2.36], p = .349.", "0.74", "−"),
        (
            "comparison",
            table(GROUPS, "Grade;;;{}", "I;20 (20);30 (30);", "II;50 (50);30 (30);", "III;30 (30);40 (40);"),
            "0.015",
            "0.5",
        ),
        ("comparison", table(GROUPS, "Men/women;40/60;55/45;{}"), "0.034", "0.5"),
        (
            "comparison",
            table(";A (n = 20);B (n = 20);C (n = 20);p", "Age;5.0 (2.0);6.0 (2.0);7.0 (2.0);{}"),
            "0.010",
            "0.5",
        ),
    ],
)
def test_a_fit_that_needs_an_assumption_counts_and_a_misfit_is_listed(kind, text, right, wrong):
    assert {check.consistent for check in checks(text.format(right)) if check.kind == kind} == {True}
    outcomes = [check.consistent for check in checks(text.format(wrong))]
    assert None in outcomes and False not in outcomes


def test_a_threshold_an_effect_size_and_a_chart_are_no_results():
    chart = table("100;;80", "60;40;20", "0;3;6")
    assert checks(f"P < 0.05 was considered significant. It was large, d z = 1.57.\n\n{chart}") == []


def test_figures_computed_from_counts_agree_with_scipy_and_pass():
    chance = random.Random(26)
    for _ in range(100):
        a, b, c, d = (chance.randint(3, 90) for _ in range(4))
        cells = [[a, b], [c, d]]
        wanted = [
            stats.chi2_contingency(cells, correction=yates, lambda_=power).pvalue
            for yates, power in ((False, 1), (False, 0), (True, 1))
        ]
        wanted.append(stats.fisher_exact(cells).pvalue)
        wanted.append(min(1, 2 * min(stats.fisher_exact(cells, side).pvalue for side in ("less", "greater"))))
        assert list(by_each_method(cells).values()) == pytest.approx(wanted, abs=1e-12)
        log, error = math.log(a * d / b / c), math.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
        ratio, low, high = (f"{math.exp(log + z * error):.3f}" for z in (0, -1.96, 1.96))
        p = 2 * stats.norm.sf(abs(log) / error)
        found = checks(f"So, OR = {ratio}, 95% CI [{low}, {high}], p = {p:.3f}.")
        assert [check.consistent for check in found] == [True]


def test_an_endless_sentence_is_quoted_in_short_pieces():
    found = checks("On a single item " + "(M = 3.17, n = 28), " * 8000)
    assert len(found) == 8000 and max(len(check.sentence) for check in found) <= 4000


def test_a_document_gives_data_and_a_csv_whose_cells_stay_text():
    paper = Document("paper.txt", "Results\n\n=SUM(A1) rose, b = -0.50, SE = 0.20, t = 9.50.")
    with scripted(["Read."]) as wearer:
        printed = wearer.run(
            AGENT, inputs={"paper": paper, "task": "The example, t(38) = 1.71, p = .04. --json"}
        )
    assert json.loads(printed) == wearer.data
    _, row = csv.reader(io.StringIO(wearer.files["checks.csv"].decode("utf-8-sig")))
    assert row[:2] == ["inconsistent", "coefficient"]
    assert [cell[:2] for cell in row[2:]] == ["“-", "“="]
