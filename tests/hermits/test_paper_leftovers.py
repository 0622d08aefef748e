"""paper-audit lists what looks like a result, if no check took it. Every passage here is invented."""

import pytest
from audit import audit
from paper import Paper


def table(*rows):
    return "\n".join(f"| {' | '.join(row.split(';'))} |" for row in rows)


def checks(text):
    return audit(Paper(text, "")).checks


ERRORS = "\n\nStandard errors are in brackets."
LISTED = [
    ("Shuffling the plots gave a p-value of 0.31.", "test", 1),
    ("Yield rose (P value against the unsown plots <.001; ptrend = 0.02).", "test", 2),
    ("The counts indicate a significant fall (p < .05).", "test", 1),
    ("The orchards were alike (Ps[.3).", "test", 1),
    (table(";Oats;Rye;Barley", "Height;31;44;29", "p-value;0.412;0.077;0.630"), "test", 3),
    (table(";Sown;Bare;P", "Height;31;44;0.21", "Clay;(n = 8);(n = 9);", "Depth;12;15;0.34"), "test", 2),
    ("A hive cost $41.20, with a confidence interval running from $30.10 to $66.00.", "interval", 1),
    (table("Field;Yield (95% CI)", "Clay;Wet years 4.10 (3.20-5.00)"), "interval", 1),
    ("Six hives on the B-2 slope (15%) swarmed.", "percentage", 1),
    ("Then 40.0% of seeds sprouted (1 200 000 of 3 000 000).", "percentage", 1),
    (table(";Swarmed (n = 30;Stayed (n = 70", ";(30.0%));(70.0%))"), "percentage", 2),
    (table(";(1);(2)", "Rain;0.12;−0.31", ";(0.20);(0.44)"), "coefficient", 2),
    (table(";(1);(2)", "Rain;0.92ᵃ;0.31", ";(0.20);(0.44)"), "coefficient", 2),
    (table(";(1);(2)", "Rain;0.12 (0.20);0.31 (0.44)") + ERRORS, "coefficient", 2),
    (table(";B;SE", "Rain;0.12;0.20"), "coefficient", 1),
    ("Rain mattered little, b = 0.12, SE = 0.20.", "coefficient", 1),
    (table(";Rain;Sun", "Yield;.41***;−.22*", "Pests;.03;.10"), "stars", 2),
]


@pytest.mark.parametrize(("text", "kind", "count"), LISTED)
def test_what_no_reader_took_is_listed_once(text, kind, count):
    assert [(check.kind, check.consistent) for check in checks(text)] == [(kind, None)] * count


@pytest.mark.parametrize(
    "text",
    [
        table("0.8;;0.6", "0.4;0.2;0.05", "−0.5;0.0;0.5") + "\n\nBars show the 95% CI, and standard errors.",
        table("20%;40%;60%", "(1);(2);(3)"),
        "†p < .10. *p < .05. **p < .001.",
        "A P value of 0.05 was considered significant.",
        table(";Oats;Rye", "Mean height;31.2;44.0", ";(4.1);(5.2)"),
        table("Value or %;Oats;Rye", "Height, mean (SD);;", "In May;31 (4);44 (5)"),
        table(";Oats;Rye", "Height;**31.2**;44.0"),
    ],
)
def test_charts_legends_and_descriptions_are_not_listed(text):
    assert checks(text) == []


def test_what_a_reader_took_is_not_listed_again():
    starred = table(";(1);(2)", "Rain;0.50**;0.10", ";(0.20);(0.20)") + ERRORS
    tabled = table(";OR (95% CI);P", "Rain;2.00 (1.40-2.86);<.001")
    found = checks(f"{starred}\n\n{tabled}\n\nIt grew, b = 0.50, SE = 0.20, t = 2.50.")
    assert [check.consistent for check in found] == [True] * 4


def test_a_small_p_that_fits_by_chance_is_listed_with_its_column():
    rows = "Clay;3.10 (2.80-3.40);<.001", "Sand;2.20 (1.90-2.50);.48", "Loam;2.40 (2.10-2.70);.19"
    found = checks(table(";Rate (95% CI);P", *rows))
    assert [check.consistent for check in found if check.kind == "test"] == [None] * 3
    assert not any("agrees" in check.detail for check in found)
