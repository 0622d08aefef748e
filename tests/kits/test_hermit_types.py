"""Typed outputs, async tools, and arguments that are records, dates, decimals and tuples."""

from __future__ import annotations

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple, NotRequired, TypedDict

import pydantic
import pytest

import hermit
from hermit.testing import call, scripted


@dataclass
class Fee:
    amount: Decimal
    due: date
    tags: list[str] = field(default_factory=list)


class Berth(TypedDict):
    fee: Fee
    note: NotRequired[str]


class Place(NamedTuple):
    north: float
    east: float = 0


class Crew(pydantic.BaseModel):
    name: str
    age: int = pydantic.Field(ge=16)


class Ship(pydantic.BaseModel):
    crew: list[Crew]
    kind: Literal["yawl", "ketch"]


@dataclass
class Remark:
    text: str


@dataclass
class Tree:
    branches: list[Tree]


FEE = {"amount": "0.10", "due": "2026-03-01"}
READ_FEE = Fee(Decimal("0.10"), date(2026, 3, 1))


def given(hint, value):
    """What a tool gets for this value, or else what the model is told."""
    got = []

    def tool(value):
        got.append(value)

    tool.__annotations__["value"] = hint
    with scripted([call("tool", value=value), "Done."]) as wearer:
        hermit.run("", "Task.", tools=[tool])
    return got[0] if got else wearer.results[0]


@pytest.mark.parametrize(
    ("hint", "value", "read"),
    [
        (Fee, FEE, READ_FEE),
        (Fee, json.dumps(FEE), READ_FEE),
        (Berth, {"fee": FEE}, {"fee": READ_FEE}),
        (Place, {"north": "56"}, Place(56.0, 0)),
        (Decimal, 19.99, Decimal("19.99")),
        (datetime, "2026-03-01T06:30", datetime(2026, 3, 1, 6, 30)),
        (tuple[str, int], ["Oban", "3"], ("Oban", 3)),
        (tuple[date, ...], ["2026-03-01"], (date(2026, 3, 1),)),
        (list[Crew], [{"name": "A", "age": 30}], [Crew(name="A", age=30)]),
    ],
)
def test_an_argument_arrives_as_its_type(hint, value, read):
    assert repr(given(hint, value)) == repr(read)


@pytest.mark.parametrize(
    ("hint", "value", "told"),
    [
        (Fee, {"amount": "1"}, "Fee needs due"),
        (Fee, {**FEE, "due": "1/3/2026"}, "`due` must fit .*YYYY-MM-DD"),
        (Berth, {"fee": FEE, "size": 1}, "Berth has no `size`"),
        (Decimal, "1,200", "`value` must fit"),
        (Decimal, "NaN", "`value` must fit"),
        (tuple[str, int], ["Oban"], "`value` must fit .*minItems"),
        (Crew, {"name": "A", "age": 3}, "greater than or equal to 16"),
    ],
)
def test_a_misfit_goes_back_to_the_model(hint, value, told):
    with pytest.raises(ValueError, match=told):
        raise ValueError(given(hint, value))


@pytest.mark.parametrize("reply", ["{}", "```json\n{}\n```", "Here it is:\n```\n{}\n```"])
@pytest.mark.parametrize("wrapped", [True, False])
def test_an_output_is_read_from_the_answer(reply, wrapped):
    text = reply.replace("{}", json.dumps(FEE))
    with scripted([json.dumps({"text": text}) if wrapped else text]) as wearer:
        assert hermit.run("Read it.", "Task.", output=Fee) == READ_FEE
    request = json.loads(wearer.prompts[0])
    assert request["response_schema"]["required"] == ["amount", "due"] and '"due"' in request["system"]


@pytest.mark.parametrize("reply", [{"text": "Aye"}, {"text": '{"text": "Aye"}'}])
def test_an_output_may_have_a_field_called_text(reply):
    with scripted([json.dumps(reply)]):
        assert hermit.run("", "Task.", output=Remark) == Remark("Aye")


def test_the_model_is_asked_again_until_its_answer_fits():
    def muster() -> str:
        return "A, 30"

    ship = {"crew": [{"name": "A", "age": 30}], "kind": "yawl"}
    with scripted(
        [call("muster"), "A yawl.", json.dumps({**ship, "kind": "raft"}), json.dumps(ship)]
    ) as wearer:
        assert hermit.run("", "Task.", tools=[muster], output=Ship) == Ship(**ship)
    first, _, third, last = map(json.loads, wearer.prompts)
    assert "response_schema" not in first and "tools" not in third
    assert "$ref" not in json.dumps(third["response_schema"]) and "age" in json.dumps(
        third["response_schema"]
    )
    assert "'yawl' or 'ketch'" in last["messages"][-1]["content"]


def test_an_answer_that_never_fits_is_an_error_that_says_why():
    with scripted(["{}", "{}"]), pytest.raises(hermit.Error, match=r"max_turns=2.*Fee needs amount, due"):
        hermit.run("", "Task.", output=Fee, max_turns=2)


def test_a_type_that_holds_itself_is_refused_before_the_model_is_asked():
    with scripted(), pytest.raises(TypeError, match="`output` is unusable: Tree holds itself"):
        hermit.run("", "Task.", output=Tree)


async def double(n: int) -> list[int]:
    return await asyncio.gather(asyncio.sleep(0, n), asyncio.sleep(0.001, n))


@pytest.mark.parametrize("in_a_loop", [False, True])
def test_an_async_tool_is_awaited(in_a_loop):
    def ask():
        return hermit.run("", "Task.", tools=[double])

    async def main():
        return await asyncio.sleep(0, ask())

    # In a thread, as Playwright may have left a loop running in this one.
    with scripted([call("double", n=2), "Done."]) as wearer, ThreadPoolExecutor() as pool:
        assert pool.submit(lambda: asyncio.run(main()) if in_a_loop else ask()).result() == "Done."
    assert wearer.results == ["[2, 2]"]


def test_a_tools_exception_leaves_its_traceback(capsys):
    def share(n: int) -> float:
        return 6 / n

    with scripted([call("share", n=0), "Done."]):
        hermit.run("", "Task.", tools=[share])
    printed = capsys.readouterr().err
    assert "return 6 / n" in printed and "_tools.py" not in printed
