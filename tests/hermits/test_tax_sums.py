"""uk-tax's sums, as plain Python.

uk_tax_policyengine.csv holds values that policyengine-uk 3.4.6 computed, written by bench/uk_tax.py. It
is a sample of the cases to which no difference of method in the hermit's README applies, but rounding.
The other values here are model-written.
"""

import csv
import random
from decimal import Decimal
from pathlib import Path

import pytest
import rates
from assessment import Assessment, Facts, Stop
from income_tax import Income, after_allowance, slices
from money import amounts_in, read_amount


def assess(**given):
    figures = {name: value if value is True else Decimal(str(value)) for name, value in given.items()}
    return Assessment(Facts(**figures))


def test_it_agrees_with_policyengine():
    rows = list(csv.DictReader(Path(__file__).with_name("uk_tax_policyengine.csv").read_text().splitlines()))
    assert len(rows) == 200
    for row in rows:
        tax, class_4 = Decimal(row.pop("income_tax")), Decimal(row.pop("class_4"))
        given = {name: int(value) for name, value in row.items() if value != "0"}
        if "turnover" in given:
            given["expenses"] = given["turnover"] - given["profit"]
        sums = assess(**given)
        # They do not round each band down.
        unrounded = sum(each.amount * each.rate for each in sums.tax_slices)
        assert abs(unrounded - tax) <= Decimal("0.01") and 0 <= unrounded - sums.income_tax < Decimal(
            "0.03"
        ), row
        assert abs(sums.class_4 - class_4) <= Decimal("0.01"), row


@pytest.mark.parametrize(
    ("given", "tax", "class_4"),
    [
        ({"employment": 50_270.99}, "7540", "0"),  # the pence are dropped
        ({"employment": 12_570, "dividends": 501}, "0.08", "0"),  # 8.75p
        ({"employment": 100_001}, "27432.40", "0"),  # the allowance is still whole
        ({"employment": 100_002}, "27433.20", "0"),
        ({"employment": 125_141}, "42516.45", "0"),  # 7,540 + 87,440 at 40% + 1 at 45%
        ({"employment": 16_000, "interest": 3_000}, "772", "0"),  # 3,430 + 430 at 20%
        ({"employment": 49_270, "interest": 1_000}, "7340", "0"),
        (
            {"employment": 49_271, "interest": 1_000},
            "7440.20",
            "0",
        ),  # 36,701 + 500 at 20%, the last pound at 0%
        ({"employment": 50_000, "dividends": 10_000}, "10655.12", "0"),  # dividends get 270 of the allowance
        ({"employment": 60_000, "pension": 4_000}, "10432", "0"),  # 42,700 at 20% + 4,730 at 40%
        ({"employment": 110_000, "pension": 4_000, "gift_aid": 4_000}, "29432", "0"),  # the allowance is back
        ({"employment": 60_000, "gift_aid": 1}, "11431.60", "0"),  # 1.25 is rounded up to 2
        ({"employment": 13_000, "gift_aid": 800}, "200", "0"),  # 86 is less than the charity claims
        ({"employment": 20_000, "profit": 800}, "1646", "0"),
        ({"employment": 20_000, "turnover": 1_000}, "1486", "0"),
        ({"turnover": 20_000, "expenses": 400}, "1286", "385.80"),  # the trading allowance in their place
        ({"turnover": 20_000, "expenses": 1_400}, "1206", "361.80"),
        ({"profit": 60_000}, "11432", "2456.60"),
        ({"profit": 60_000, "over_pension_age": True}, "11432", "0"),
        ({"employment": 60_000, "profit": 20_000}, "19432", "148.60"),  # Class 1 has used the main band up
        ({"employment": 60_000, "profit": 20_000, "class_1": 0}, "19432", "445.80"),
        ({"profit": 40_000, "class_1": 1_800}, "5486", "856.60"),  # 7,700 at 6% + 19,730 at 2%
        ({"employment": 60_000, "child_benefit": True}, "11432", "0"),
    ],
)
def test_the_sums(given, tax, class_4):
    sums = assess(**given)
    assert (sums.income_tax, sums.class_4) == (Decimal(tax), Decimal(class_4))


def test_no_other_use_of_the_allowance_is_cheaper(monkeypatch):
    """With small limits, every way can be tried."""
    small = {"BASIC_LIMIT": 20, "HIGHER_LIMIT": 40, "STARTING_LIMIT": 7, "DIVIDEND_ALLOWANCE": 3}
    for name, value in {**small, "SAVINGS_ALLOWANCES": (4, 2, 0)}.items():
        monkeypatch.setattr(rates, name, value)
    chance = random.Random(1)
    for _ in range(300):
        income = Income(*(chance.randint(0, chance.choice((5, 30))) for _ in range(3)))
        allowance, extension = min(chance.randint(0, 12), sum(income)), chance.choice((0, 3))

        def tax(taxable, extension=extension):
            return sum(each.amount * each.rate for each in slices(taxable, extension))

        ways = [
            Income(income.earned - one, income.interest - two, income.dividends - (allowance - one - two))
            for one in range(allowance + 1)
            for two in range(allowance - one + 1)
        ]
        chosen = after_allowance(income, allowance, extension)
        assert chosen in ways and tax(chosen) == min(tax(way) for way in ways if min(way) >= 0)


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"profit": -1}, "a loss"),
        ({"turnover": 900, "expenses": 950}, "a loss"),
        ({"employment": 60_001, "child_benefit": True}, "Child Benefit"),
        ({"dividends": 50_000, "pension": 2_881}, "more than your earnings"),
        ({"employment": 150_000, "pension": 48_001}, "annual allowance"),
        ({"employment": 300_000, "pension": 8_001}, "annual allowance"),
        ({"interest": -5}, "`interest` cannot be -5"),
        ({"employment": 1e300}, "`employment` cannot be"),
    ],
)
def test_what_stops_it(given, why):
    with pytest.raises(Stop, match=why):
        assess(**given)


def test_amounts_are_read_whole_or_not_at_all():
    assert amounts_in("Paid £1,200.50, on 3 shares.") == {Decimal("1200.50"), 3}
    assert read_amount(" £1,200.5") == Decimal("1200.50")
    assert not any(map(read_amount, ["1.200,50", "12,00", "-5", "1e3", "NaN", "12k", ""]))
