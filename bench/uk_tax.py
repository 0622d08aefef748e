"""Compares uk-tax with policyengine-uk, an independent calculator, on a seeded sweep across each threshold.

Run it with a Python that has policyengine-uk, which is too large to be among our dependencies:

    python bench/uk_tax.py [--table tests/hermits/uk_tax_policyengine.csv]

It lists each difference under its cause, and fails if one has no known cause.
"""

import argparse
import csv
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from typing import Any

Case = dict[str, int]
FIELDS = ("employment", "profit", "interest", "dividends", "turnover", "pension", "gift_aid")
INCOMES = FIELDS[:4]
THRESHOLDS = (500, 1_000, 12_570, 13_070, 13_570, 17_570, 18_570, 40_845, 50_270, 100_000, 125_140)
ROUNDING = 0.02  # we round each band down, and they round nothing but work in 32-bit floats
UNEXPLAINED = "unexplained"


def cases() -> Iterator[Case]:
    chance = random.Random(2025)
    nothing = dict.fromkeys(FIELDS, 0)
    for total in (threshold + step for threshold in THRESHOLDS for step in (-1, 0, 1, 2, 300)):
        for name in INCOMES:
            yield {**nothing, name: total}
        for _ in range(12):  # the same total, shared among several kinds
            names = chance.sample(INCOMES, chance.randint(2, 4))
            cuts = sorted(chance.randint(0, total) for _ in names[1:])
            shares = (high - low for low, high in zip([0, *cuts], [*cuts, total], strict=True))
            yield {**nothing, **dict(zip(names, shares, strict=True))}
    for _ in range(1_000):
        case = {
            **nothing,
            **{name: chance.randint(0, chance.choice((0, 3_000, 20_000, 90_000))) for name in INCOMES},
        }
        if case["profit"] and chance.random() < 0.4:
            case["turnover"] = case["profit"] + chance.randint(0, 2_000)
        # Multiples of 4 gross up to whole pounds.
        if chance.random() < 0.25:
            case["gift_aid"] = 4 * chance.randint(1, 800)
        if chance.random() < 0.25:
            case["pension"] = 4 * chance.randint(0, min(case["employment"], 10_000) // 5)
        yield case


def theirs(every: list[Case]) -> list[tuple[float, float]]:
    people = {
        str(number): {
            name: {"2025": value}
            for name, value in {
                "age": 40,
                "employment_income": case["employment"],
                "self_employment_income": case["profit"],
                "self_employment_gross_receipts": case["turnover"],
                "savings_interest_income": case["interest"],
                "dividend_income": case["dividends"],
                "personal_pension_contributions": case["pension"] * 1.25,
                "gift_aid": case["gift_aid"],
            }.items()
        }
        for number, case in enumerate(every)
    }
    alone = {name: {"members": [name]} for name in people}
    situation = {"people": people, "benunits": alone, "households": alone}
    simulation = import_module("policyengine_uk").Simulation(situation=situation)
    tax, class_4 = (simulation.calculate(name, 2025) for name in ("income_tax", "ni_class_4"))
    return [(round(float(one), 2), round(float(other), 2)) for one, other in zip(tax, class_4, strict=True)]


def ours(case: Case) -> Any:
    module = import_module("assessment")
    given = {name: Decimal(value) for name, value in case.items() if value}
    if case["turnover"]:
        given["expenses"] = Decimal(case["turnover"] - case["profit"])
    return module.Assessment(module.Facts(**given))


def causes(case: Case, tax: float, class_4: float) -> str:
    """Undoes each known difference of method. What is left must be no more than rounding."""
    found = []
    if 0 < case["profit"] <= 1_000 and not case["turnover"]:
        found.append("they take a small profit for the turnover")
        case = {**case, "turnover": case["profit"]}
    our_class_4 = ours(case).class_4
    if case["pension"]:
        found.append("they deduct a pension from pay")
        case = {**case, "employment": case["employment"] - case["pension"] * 5 // 4, "pension": 0}
    sums = ours(case)
    if sums.gift_aid_charge:
        found.append("they charge no tax to cover Gift Aid")
    our_tax = sums.income_tax - sums.gift_aid_charge
    gap = round(max(abs(float(our_tax) - tax), abs(float(our_class_4) - class_4)), 2)
    if gap > ROUNDING:
        return UNEXPLAINED
    return ", and ".join(found) or (f"rounding, by {gap:.2f}" if gap else "the same")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, help="write some of policyengine's values here, for the tests")
    table = parser.parse_args().table
    sys.path.insert(0, str(Path(__file__).parent.parent / "hermits/uk-tax"))
    every = list(cases())
    found = defaultdict(list)
    for case, (tax, class_4) in zip(every, theirs(every), strict=True):
        found[causes(case, tax, class_4)].append((case, tax, class_4))
    for name, rows in found.items():
        print(f"{len(rows):5} {name}")
    for case, tax, class_4 in found[UNEXPLAINED]:
        print(case, "ours:", ours(case).income_tax, ours(case).class_4, "theirs:", tax, class_4)
    if table:
        alike = [row for name, rows in found.items() if not name.startswith("they") for row in rows]
        kept = random.Random(0).sample(alike, 200)
        with table.open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*FIELDS, "income_tax", "class_4"])
            writer.writerows(sorted([*case.values(), tax, class_4] for case, tax, class_4 in kept))
    sys.exit(bool(found[UNEXPLAINED]))


if __name__ == "__main__":
    main()
