"""The hermit module inside real packed shells. tests/kits has its finer points."""

import re

import pytest

import wearer
from support.hermits import ROOT

EVERY_KIND = """# /// script
# [tool.hermit]
# id = "kinds"
# skill = "Calls tools of every kind."
# ///
from __future__ import annotations

import sys

import hermit

hermit.infer("Plain words.")
print(sorted({"json", "re", "typing", "inspect"} & sys.modules.keys()))

import enum


class Tide(enum.Enum):
    HIGH = "hw"


def note(tide: Tide, heights: list[float], port: str | None, times: int = 1) -> dict:
    "Notes a tide."
    return {"tide": tide, "heights": heights * times, "port": port}


def read() -> str:
    return "é" * 200_000


print(hermit.run("Be exact.", sys.argv[1], tools=[note, read]))
"""


@pytest.fixture
def wear_script(wear, publisher, tmp_path):
    def wear_script(source, **options):
        (tmp_path / "agent.py").write_text(source, encoding="utf-8")
        packed = wearer.pack(tmp_path / "agent.py")
        fields = {key: value for key, value in packed.card.items() if key != "url"}
        result = wear(publisher.publish(packed.shell, **fields), args=["Task."], **options)
        assert result["exit_code"] == 0, result["stderr"]
        return result

    return wear_script


def test_the_manuals_agent(wear_script, model, tmp_path):
    manual = (ROOT / "docs/hermit-module.md").read_text(encoding="utf-8")
    (tmp_path / "tides.csv").write_text("port,metres\nLeith,5.6\nLeith,0.8\n")
    model.script(("tide", {"port": "Lieth"}), ("tide", {"port": "Leith", "which": "Lowest"}), "0.8 m.")
    source = re.search(r"```python\n(.*?)```", manual, re.S)[1]
    assert wear_script(source, grants={"query": [tmp_path / "tides.csv"]})["stdout"] == "0.8 m.\n"
    assert model.prompts == ["Task.", "Error: LookupError: Lieth is not in the table.", "0.8"]
    [tool] = model.requests[0].json["tools"]
    assert tool["function"]["parameters"]["properties"]["which"]["enum"] == ["highest", "lowest"]


def test_hints_as_text_and_a_result_that_outgrows_the_buffer(wear_script, model):
    model.script("Yes.", ("note", {"tide": "high", "heights": "[5]", "times": "2"}), ("read", {}), "Done.")
    result = wear_script(EVERY_KIND)
    assert result["stdout"] == "[]\nDone.\n"
    assert model.prompts[:3] == [
        "Plain words.",
        "Task.",
        '{"tide": "hw", "heights": [5.0, 5.0], "port": null}',
    ]
    assert model.prompts[3].endswith("é\n[Cut after 100,000 characters, to fit.]")
    assert "cut a result of read" in result["stderr"]
    assert result["warnings"] == [
        "Step 4: The hermit cut a tool's result to fit its request, so the model saw only the start."
    ]


TYPED = """import asyncio, dataclasses, datetime, decimal
import hermit

@dataclasses.dataclass
class Fee:
    amount: decimal.Decimal
    due: datetime.date

async def tax(fee: Fee, rates: tuple[int, int]) -> decimal.Decimal:
    await asyncio.sleep(0.01)
    return fee.amount * sum(rates) / 100

print(hermit.run("Use the tool.", "Go.", tools=[tax], output=Fee))
"""


def test_a_typed_output_and_an_async_tool(wear, model, publisher, tmp_path):
    (tmp_path / "agent.py").write_text(TYPED)
    packed, fee = wearer.pack(tmp_path / "agent.py"), {"amount": "0.10", "due": "2026-03-01"}
    model.script(
        ("tax", {"fee": fee, "rates": [15, 5]}), "Two pence.", '{"amount": 0.02, "due": "2026-03-01"}'
    )
    result = wear(publisher.publish(packed.shell, interface=packed.card["interface"]))
    assert result["stdout"] == "Fee(amount=Decimal('0.02'), due=datetime.date(2026, 3, 1))\n", result[
        "stderr"
    ]
    assert "0.02" in model.prompts[1] and "does not fit" in model.prompts[2]
