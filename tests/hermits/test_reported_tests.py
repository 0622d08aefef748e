"""How paper-audit reads and judges single results. Every sentence here is invented."""

import random

import pytest
import sentences
from consistency import check_paper

T, F, CHI = ("t", 2.2, (28,)), ("F", 4.84, (1, 28)), ("chi2", 4.4, (1,))
# Each of these has p = .036.
FORMS = {
    **dict.fromkeys(
        [
            *["t(28) = 2.20, @", "t [28]=2.20; @", "t28 = 2.20, @", "t₂₈ = 2.20, @", "t 28 = 2.20 (@)"],
            *[
                "t = 2.20, df = 28, @",
                "t(df = 28) = 2.20, @",
                "t = 2.20, @, d.f. = 28",
                "df = 28, t = 2.20, @",
            ],
            *["t = 2.20 with 28 degrees of freedom, @", "t-value = 2.20, 28 df, @", "@, t(28) = 2.20"],
            *["*t*(28) = 2.20, @", "_t_(28) = 2.20, @", "$t_{28} = 2.20$, @", "𝑡(28)\u2009=\u00a02·20, @"],
            *["t(28) = 2,20; @", "t(1, 28) = 2.20, @", "t(28) =\n2.20,\n@", "t(28) = 2.20, ns, @"],
            *["t(28) = 2.20, r = .38, @", "t(28) = 2.20, Cohen’s d = 0.8, 95% CI [0.05, 1.5], @"],
            *["| Age | t(28) = 2.20 | @ |", "t(28) = 2.20, two-tailed @", "t(28) ¼ 2.20, @"],
        ],
        T,
    ),
    **dict.fromkeys(
        [
            *[
                "F(1, 28) = 4.84, @",
                "F1,28 = 4.84, @",
                "F₁,₂₈ = 4.84, @",
                "F[1;28] = 4.84, @",
                "F2(1,28) = 4.84, @",
            ],
            *["F = 4.84, df = 1, 28, @", "F = 4.84, df1 = 1, df2 = 28, @", "Fchange(1, 28) = 4.84, @"],
            *[
                "F(1, 28) = 4.84, η²p = .15, @",
                "F(1, 28) = 4.84, MSE: 12, η2 p = .15, @",
                "F(1, 28) = 4.84, MSE = 1,204.5, ηp² = .15, @",
                "F<sub>1,28</sub> = 4.84, @",
            ],
        ],
        F,
    ),
    **dict.fromkeys(
        [
            *["χ²(1) = 4.40, @", "χ2 (1, N = 1,204) = 4.40, @", "X2(1, 90) = 4.40, @", "χ²₁ = 4.40, @"],
            *[
                "χ₁² = 4.40, @",
                r"$\chi^2(1) = 4.40$, @",
                "Chi-square = 4.40, df = 1, @",
                "chisq(1) = 4.40, @",
            ],
            *["X-squared = 4.40, df = 1, @", "Δχ2(1) = 4.40, @", "𝜒2(1) = 4.40, @", "v2(1) = 4.40, @"],
            *[r"\({X}_{1}^{2}\) = 4.40; @", "χ2(df = 1, n = 90) = 4.40, @", "chi squared (1) = 4.40, @"],
        ],
        CHI,
    ),
    **dict.fromkeys(
        ["r(28) = −.384, @", "r = – 0.384, n = 30, @", "r(N = 30) = -.384, @", "r = -.384, @, N = 30"],
        ("r", -0.384, (28,)),
    ),
    "c2 = 4.40, d.f. = 1, @": CHI,
    "t = 2.20, df = 28, 95% CI [0.1, 2], @": T,
    "|t(28)| = 2.20, @": T,
    "χ2diff(1) = 4.40, @": CHI,
    "Z = −2.10, @": ("z", -2.1, ()),
    "U = 31, z = 2.10, @": ("z", 2.1, ()),
    "t(1,204) = 2.10, @": ("t", 2.1, (1204,)),
    "F(1, 1,204) = 4.41, @": ("F", 4.41, (1, 1204)),
    "t(27,6) = 2,20, @": ("t", 2.2, (27.6,)),
    "χ2(1000) = 1,081.9, @": ("chi2", 1081.9, (1000,)),
}


def verdicts(text):
    return [
        "fits" if test.consistent else "decision" if test.changes_decision else "misfit"
        for test in check_paper(text).tests
    ]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_and_judged(form):
    for p, verdict in [("p = .036", "fits"), ("P = 0.012", "misfit"), ("p = .36", "decision")]:
        text = f"A first sentence. The groups were compared, {form.replace('@', p)}. A last sentence."
        (test,) = check_paper(text).tests
        assert (test.type, test.statistic, test.degrees) == FORMS[form]
        assert verdicts(text) == [verdict]
        assert test.reported_p == p
        assert text.startswith(test.text, test.start)
        assert test.text in test.sentence
        assert "sentence" not in test.sentence


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t(28) = 2.2, p = .040", "fits"),
        ("t(28) = 2.20, p = .040", "misfit"),
        ("F(4, 2876) = 2,140, ns; F(1, 9) = 2,140, p < .001; so 2(1) = 4.40, p = .036", "fits fits fits"),
        ("t(28) = 2.20, pone-tailed = .018", "fits"),
        ("t = 2.20 (28), p = .036", "fits"),
        ("Plants grew in a greenhouse. So F(3, 60) = 3.50, p = .045.", "misfit"),
        ("t(28) = 2.05, p < .05", "fits"),
        ("t(28) = 2.03, p < .05", "decision"),
        ("t(28) = 2.03, p = .05", "fits"),
        ("t(28) = 2.60, p = .05", "misfit"),
        ("t(28) = 1.20, p < .10", "misfit"),
        ("t(28) = 2.20, p ≥ .05", "decision"),
        ("t(28) = 2.20, n.s.", "decision"),
        ("t(28) = 1.20, p = NS", "fits"),
        ("The alpha level was set at .01. We found t(28) = 2.20, ns.", "fits"),
        ("t(28) = 6.20, p = .000", "fits"),
        ("t(28) = 2.20, p = .000", "misfit"),
        ("z = 6.00, p = 2.0 × 10⁻⁹; z = 6.00, p = 2E-09; z = 6.00, p < 10−8", "fits fits fits"),
        ("z = 6.00, p = 2.0 × 10⁻¹²; z = 6.00, p < 10^-12", "misfit misfit"),
        ("z = 2.10, p < 5%; z = 2.10, p = .036²", "fits fits"),
        ("F(1, 28) < 1, ns; Fs(1, 28) < 1.2, ps > .28; ts(28) > 2.5, ps < .02", "fits fits fits"),
        ("F(1, 28) < 1, p < .05; t(28) > 4, p > .05; t(28) < -4, p < .001", "decision decision fits"),
        ("p = .036, t(28) = 2.20; p = .24, t(28) = 1.20", "fits fits"),
        ("b = 2, p = .9, t(28) = 2.20, p = .036", "fits"),
        ("t(28) = 1.80, p = .041", "decision"),
        ("t(28) = 1.80, p = .041, one-tailed", "fits"),
        ("t(28) = 1.80, p = .011, one-tailed", "misfit"),
        ("All tests were one-sided.\n\nWe found t(28) = 1.80, p = .041.", "fits"),
        ("All tests were one-sided.\n\nWe found t(28) = 1.80, p = .041, two-tailed.", "decision"),
        ("We did not use one-tailed tests. We found t(28) = 1.80, p = .041.", "decision"),
        ("First, t(28) = 1.80, p = .041, one-tailed. Then t(28) = 1.80, p = .041.", "fits decision"),
        ("After Bonferroni correction, t(28) = 2.20, p = .11 and t(28) = 2.20, p = .001.", "fits misfit"),
        ("It was not significant after Holm correction, t(28) = 2.20, p = .11.", "fits"),
        ("Without Bonferroni correction, t(28) = 2.20, p = .11.", "decision"),
        ("t(28) = 2.20, padj = .11", "fits"),
        (
            "Post hoc tests used Tukey's method.\n\nSo t(28) = 2.20, p = .11; F(1, 28) = 4.84, p = .11.",
            "fits decision",
        ),
        ("We applied the Greenhouse–Geisser correction. So F(3, 60) = 3.50, p = .045.", "fits"),
        ("We applied the Greenhouse–Geisser correction. So F(3, 60) = 3.50, p = .45.", "decision"),
        ("We applied the Greenhouse–Geisser correction. So F(1, 28) = 4.84, p = .045.", "misfit"),
        (
            "| | t | df | p |\n|---|---|---|---|\n| A | 2.20 | 28 | .036* |\n| B | 1.2 | 28 | <.01 |",
            "fits decision",
        ),
        ("Effect  F(1, 28)  p  F(2, 28)  p\nAge  4.84  .036  4.84  .036", "fits misfit"),
        ("| Source | df | F | Sig. |\n| Age | 1 | 4.84 | .036 |\n| Error | 28 | | |", "fits"),
        ("| Pair | Statistic | P |\n| A | t28 = 2.20 | 0.036 |", "fits"),
        ("| Pair | n | r | p |\n| A | 30 | .384 | .036 |", "fits"),
        ("| Pair | t(28) | p (Holm) |\n| A | 2.20 | .11 |", "fits"),
        ("| Region | x | y | z | p |\n| Insula | 3 | 4 | 1 | .001 |", ""),
    ],
)
def test_verdicts(text, expected):
    assert verdicts(text) == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "The peak was at x = 3, y = -4, z = 12, p = .03.",
        "It is shown at MNI z = 12, p = .03.",
        "At time t = 3 the light went out, and at t = 5 ms, p = .2 was reached.",
        "The fit was good, r2 = .40, p = .01, and F1 = 0.9.",
        "Friedman's test (15) = 62.92, p = .5.",
    ],
)
def test_lookalikes_are_passed_over(text):
    checked = check_paper(text)
    assert (checked.tests, checked.unchecked) == ([], [])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("t = 2.20, p = .03", "No degrees"),
        ("all Fs < 1", "No degrees"),
        ("r = .40, p = .03", "sample size"),
        ("F(1, 28) = 4.84", "No p"),
        ("ρ(44) = .35, p = .03", "exact"),
        ("rs(44) = .35, p = .5", "plural"),
        ("Kendall's r(44) = .35, p = .5", "Only t"),
        ("t(40) = 2.923, p = 0.005", "cut short"),
        ("t(40) = \ufffd2.92, p = 0.5, t(40) = 1.1, p = .9", "misread"),
        ("F1,80 = 0:25, p = 0:02", "misread"),
        ("r(28) = 1.40, p = .03", "between -1 and 1"),
        ("t(0) = 1.40, p = .03", "above 0"),
        ("t(28) = 2.20, whereas the second group did not improve (p = .6)", "not clear"),
        ("A Sobel test gave z = 2.31, which suggests mediation (p = .21)", "not clear"),
        ("The slope gave t = 2.87 and was thus above zero, p = .005", "No degrees"),
        ("With U = 251, the second group was slower, p = .02", "Only t"),
        ("At p = .02, the second group was slower, as z = 2.33 shows", "No p"),
        ("t(123) = 1 0.25, p = .001", "not clear"),
        ("t(9) = 2.1 and t(9) = 3.0, p = .065 and .015", "not clear"),
        ("Unlike age (p = .5), t(28) = 2.20", "No p"),
        ("F(2, 28) = 4.84, A > B, p = .3", "not clear"),
        ("T12 = 4.5, p = .4", "subscript"),
        ("A permutation test gave t(28) = 2.20, p = .02.", "resampling"),
    ],
)
def test_what_cannot_be_judged_is_listed_with_its_reason(text, reason):
    checked = check_paper(text)
    assert checked.tests == []
    assert reason in checked.unchecked[-1].reason


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("t(28) = 1.80, p = .041", "would fit a one-tailed test"),
        ("r(30) = .384, p = .036", "were the sample size"),
        ("t(28) = 2.16, p < .039", "= in place of <"),
        ("t(28) = 7.10, p = .0001", "< in place of ="),
        ("t(28) = 9.20, p = .000", "never exactly zero"),
        ("t(28) = 2.20, Holm p = .11", "only checked for being too small"),
    ],
)
def test_a_note_gives_the_likely_cause(text, note):
    assert note in check_paper(text).tests[0].note


def test_a_p_that_fits_counts_even_after_prose():
    [test] = check_paper("A Sobel test gave z = 2.31, which suggests mediation (p = .021).").tests
    assert (test.consistent, test.text) == (True, "z = 2.31, which suggests mediation (p = .021)")


def test_sentences_keep_their_places():
    parts = [
        "# Results",
        "As in Lee et al. (2001), e.g. Fig. 2,\nit rose, p = .03.",
        "It fell.",
        "| a | b |",
        "| c | d |",
    ]
    text = "{}\n{}  {}\n\n{}\n{}\n".format(*parts)
    assert sentences.split(text) == [sentences.Sentence(part, text.index(part)) for part in parts]


def test_jumbled_results_never_raise_and_quotes_stay_short():
    chance = random.Random(1)
    pieces = [
        *"tFrzp()[],,;==<>.-|²₁* \n",
        "χ2",
        "df",
        "n",
        "1",
        "28",
        "0",
        ".05",
        "e999",
        "×10",
        "ns",
        "t(2)=",
        "F(2,3)=",
        ",p=",
    ]
    text = "".join(chance.choices(pieces, k=100_000)) + "\n\n" + "t(28) = 2.20, p = .036, " * 500
    tests = check_paper(text).tests
    assert len(tests) >= 500
    assert all(text.startswith(test.text, test.start) and len(test.sentence) <= 1200 for test in tests)


def test_a_labelled_z_or_p_is_read_but_a_standardised_measure_is_not_flagged():
    checked = check_paper("It fell (zWSR = 2.31, p = 0.021). Sites differed (χ4² = 12.10, pHet = 0.017).")
    assert [(test.type, test.consistent) for test in checked.tests] == [("z", True), ("chi2", True)]
    checked = check_paper("Boys were heavier (zBMI = 0.42, p = .003).")
    assert not checked.tests and "standardised measure" in checked.unchecked[0].reason
