"""Seeded papers with planted errors. SciPy gives the truth, and nothing here comes from paper-audit.

A journal's style is drawn one feature at a time, so most papers combine forms that no one listed.
"""

import math
import random
from dataclasses import dataclass

from scipy import stats

LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
OUTCOMES = ["recall", "reading speed", "confidence", "sleep efficiency", "grip strength", "foraging time"]
CLAIMS = [
    "We compared {outcome} between the two groups, {test}.",
    "The effect of training on {outcome} was as follows ({test}), in line with Smith et al. (2011).",
    "For {outcome} (see Fig. 2), the analysis gave {test}, which we discuss below.",
    "Scores for {outcome} in the first group (M = 4.21, SD = 1.10) were set against the second [{test}].",
    "We tested {outcome} ({test}) and then its change over time ({other}).",
    "The model of {outcome} included age, {test}, as well as condition, {other}.",
    "Two contrasts concerned {outcome} (first session: {test}; second session: {other}).",
]
FILLERS = [
    "The peak lay in the left insula (MNI x = -38, y = 4, z = 12, p < .001).",
    "At time t = 3 the stimulus was switched off, and the field was sufficiently uniform.",
    "The ranks differed between sites (U = 112.5, p = .31), as did the judges, W(7) = 3.10, p = .01.",
    "Age was related to rank, Kendall's r(40) = .12, p = .001.",
    "Participants were tested individually in a quiet office, and the difficulty was fixed beforehand.",
    "The classifier reached F1 = 0.91 on the 240 held-out items.",
]


@dataclass(frozen=True)
class Planted:
    type: str
    statistic: float
    wrong: bool
    changes_decision: bool


def true_p(type, value, degrees):
    if type == "r":
        type, value = "t", value * math.sqrt(degrees[0] / (1 - value * value))
    tail = {"t": stats.t, "F": stats.f, "chi2": stats.chi2, "z": stats.norm}[type].sf(abs(value), *degrees)
    return float(tail) * (2 if type in ("t", "z") else 1)


class Paper:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        pick = self.pick = lambda *options: self.chance.choice(options)
        self.point = pick(".", ".", ".", ",", "·")
        self.space = pick(" ", " ", "", "\u00a0", "\u2009")
        self.minus = pick("-", "−", "–")
        self.comma = pick(", ", "; ")
        self.p = pick("p", "P", "p-value")
        self.zero = pick("0", "") if self.point == "." else "0"
        self.form = pick("({})", "({})", " ({})", "[{}]", "{}", "lowered", "named")
        self.chi = pick("χ²", "χ2", "X²", "chi-square", "Chi-squared", "chi2")
        self.emphasis = pick("", "", "", "*")
        self.p_first = self.chance.random() < 0.15
        self.planted = []
        self.blocks = [f"An invented study, number {seed}"]
        for section in range(1, 4):
            self.blocks.append(("heading", f"Experiment {section}"))
            self.blocks += [self.paragraph() for _ in range(3)]
        self.blocks += [self.table(), " ".join(FILLERS)]

    def paragraph(self):
        written = []
        for _ in range(3):
            claim = self.pick(*CLAIMS)
            test, other = self.test(), self.test() if "{other}" in claim else ""
            written += [
                claim.format(outcome=self.pick(*OUTCOMES), test=test, other=other),
                self.pick(*FILLERS),
            ]
        return " ".join(written)

    def table(self):
        type = self.pick("t", "F", "chi2")
        rows = [["Measure", self.chi if type == "chi2" else type, "df", self.p]]
        for outcome in OUTCOMES[:4]:
            value, degrees, sign, p = self.draw(type)
            rows.append([outcome, value, self.listed(degrees, " "), p if sign in ("=", "") else sign + p])
        return "table", rows

    def number(self, value, places, zero="0"):
        printed = f"{abs(value):.{places}f}"
        printed = zero + printed[1:] if printed.startswith("0.") else printed
        return self.minus * (value < 0) + printed.replace(".", self.point)

    def listed(self, degrees, space):
        whole = "{:,}" if self.point == "." and space else "{}"
        printed = [whole.format(one) if isinstance(one, int) else self.number(one, 2) for one in degrees]
        return ("; " if self.point == "," and isinstance(degrees[0], float) else "," + space).join(printed)

    def draw(self, type, tails=2, factor=1):
        chance, pick = self.chance, self.pick
        size = pick(chance.randint(8, 99), chance.randint(8, 400), chance.randint(1000, 4000))
        fractional = chance.random() < 0.15
        value, degrees = {
            "t": (chance.uniform(-5, 5), [size * 0.87 if fractional else size]),
            "F": (
                chance.uniform(0.1, 9),
                [1.62, size * 0.81] if fractional else [chance.randint(1, 5), size],
            ),
            "chi2": (chance.uniform(0.2, 25), [chance.randint(1, 9)]),
            "r": (math.tanh(chance.uniform(-4, 4) / math.sqrt(size)), [size]),
            "z": (chance.uniform(-5, 5), []),
        }[type]
        p = min(1, true_p(type, value, degrees) * tails / 2 * factor)
        places = 3 if type == "r" else pick(2, 2, 3)
        wrong = (
            factor == 1 and tails == 2 and 0.001 < p < 0.8 and not 0.04 < p < 0.06 and chance.random() < 0.3
        )
        claimed = pick(p / 5, min(0.99, p * 4 + 0.02)) if wrong else p
        changes = (round(claimed, 3) <= 0.05) != (p < 0.05) and wrong
        self.planted.append(Planted(type, round(value, places), wrong, changes))
        return (
            self.number(value, places, self.zero if type == "r" else "0"),
            degrees,
            *self.claim(claimed, wrong),
        )

    def claim(self, p, wrong):
        exact = "=", self.number(p, 3, self.zero)
        if wrong:
            return exact
        if p < 0.001:
            digits, power = f"{p:.1e}".replace(".", self.point).split("e-")
            tiny = [("=", f"{digits}e-{power}"), ("=", f"{digits} × 10{self.minus}{int(power)}")]
            return self.pick(("<", self.number(0.001, 3, self.zero)), exact, *tiny)
        bound = self.number(0.05, 2, self.zero)
        rough = (
            [(self.pick("<", "≤"), bound)]
            if p < 0.05
            else [(self.pick(">", "≥"), bound), ("", self.pick("ns", "n.s."))]
        )
        return self.pick(exact, exact, ("=", self.number(p, 2, self.zero)), *rough)

    def equation(self, name, value, sign="="):
        return f"{name}{self.space}{sign}{self.space}{value}"

    def test(self):
        type = self.pick("t", "t", "F", "F", "chi2", "r", "z")
        remark = self.pick(*[""] * 12, "one-tailed", "Bonferroni corrected") if type == "t" else ""
        value, degrees, sign, p = self.draw(type, 1 if "one" in remark else 2, 3 if "Bon" in remark else 1)
        symbol = self.chi if type == "chi2" else f"{self.emphasis}{type}{self.emphasis}"
        bracketed = "(" in self.form or "[" in self.form
        if type == "z":
            parts = [self.equation(symbol, value)]
        elif type == "r" and not bracketed:
            parts = [self.equation(symbol, value), self.equation("n", degrees[0] + 2)]
        elif self.form == "named" or (
            not bracketed and (isinstance(degrees[0], float) or symbol[-1] in "ed")
        ):
            parts = [self.equation(symbol, value), self.equation("df", self.listed(degrees, " "))]
        elif bracketed:
            inside = self.listed(degrees, self.pick(" ", ""))
            inside += self.pick("", ", N = 1,204", ", n = 88") if type == "chi2" else ""
            parts = [self.equation(symbol + self.form.format(inside), value)]
        else:
            under = self.listed(degrees, "")
            parts = [
                self.equation(symbol + (under.translate(LOWERED) if self.form == "lowered" else under), value)
            ]
        size, low, high = (self.number(self.chance.uniform(0, 1), 2) for _ in range(3))
        effect = self.pick(*(self.equation(name, size) for name in ("d", "Cohen's d", "partial η²", "MSE")))
        parts += self.pick(
            [], [], [effect], [f"95% CI [{self.minus}{low}, {high}]"], [effect, f"95% CI {low} to {high}"]
        )
        said = self.equation(f"{self.emphasis}{self.p}{self.emphasis}", p, sign) if sign else p
        parts = [said, *parts] if self.p_first and sign else [*parts, said]
        return self.comma.join(parts + [remark] * bool(remark))
