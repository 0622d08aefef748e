"""Workbooks and tables give the figures that a person sees in them."""

import json

import pytest

from support.hermits import ROOT
from support.loopback import Reply

SAMPLES = ROOT / "tests/samples"
RIGHT = {
    "multiselect.csv": ("select days_chosen from multiselect limit 2", [["1,2"], ["3"]]),
    "two_headers.csv": ('select sum("2023 units"), sum("2024 units") from two_headers', [[61, 69]]),
    "stacked.xlsx": (
        "select sum(revenue), (select sum(staff) from stacked_Staff) from stacked_Sales",
        [[420, 21]],
    ),
    "percent.xlsx": ("select avg(margin) from percent", [[25]]),
    "duration.xlsx": ("select sum(worked), max(worked) from duration", [[148.5, 102.25]]),
    "root_workbook.xlsx": ("select * from root_workbook", [["a", 4], ["b", 9]]),
    "shifts.xls": (
        'select crew, day, "May share", "May worked" from shifts',
        [["a", "2025-05-02", 40, 37.5], ["b", "2025-05-03", 15, 8.75], ["c", "2025-05-04", 12.5, 2]],
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_gives_its_right_value(puppet, name):
    sql, rows = RIGHT[name]
    (step,) = puppet(f"query:{sql}", grants={"query": [SAMPLES / name]})["proof"]["steps"]
    assert json.loads(step["reply"])["rows"] == rows


def test_a_resumed_run_keeps_its_edition(puppet, wear, verify, model):
    model.script(Reply("no", 400), "on")
    sql, grants = "query:select avg(margin) from percent", {"query": [SAMPLES / "percent.xlsx"]}
    paused = puppet(sql, "infer:x", sql, grants=grants)["proof"]
    assert paused["start"]["datasets"][0]["edition"] == 2
    done = wear(None, resume=paused, grants=grants)["proof"]
    assert done["steps"][0]["reply"] == done["steps"][2]["reply"]
    assert verify(done)["ok"]
