from __future__ import annotations

import dataclasses
import datetime
import enum
import functools
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace
from typing import Annotated, Any, Literal, NamedTuple, Optional

import pytest

import hermit
from hermit import BUFFER_BYTES, INTERFACE
from hermit.testing import OutOfReplies, call, scripted
from support import docs
from support.hermits import ROOT
from wearer.models.protocol import speaks_json


class Tide(enum.Enum):
    HIGH = "hw"
    LOW = "lw"


@dataclasses.dataclass
class Port:
    name: str
    tide: Tide


class Point(NamedTuple):
    x: int


def use(tool, **args):
    """The tool's declaration, and what the model is given for one call."""
    with scripted([call(tool.__name__, **args), "Done."]) as wearer:
        assert hermit.run("Doctrine.", "Task.", tools=[tool]) == "Done."
    return json.loads(wearer.prompts[0])["tools"][0], wearer.results[0]


def taking(hint):
    def tool(value):
        return repr(value)

    tool.__annotations__ = {"value": hint}
    return tool


@pytest.fixture(params=["as text", "evaluated"])
def tool_taking(request):
    return lambda hint: taking(hint if request.param == "as text" else eval(hint))


NAMED_IN_HINTS = Annotated, Any, Literal, Optional
INTEGER, STRING = {"type": "integer"}, {"type": "string"}


@pytest.mark.parametrize(
    ("hint", "schema", "taken", "refused"),
    [
        ("str", STRING, [("3", "3"), (3, "3"), ("null", "null"), (["é"], '["é"]')], []),
        (
            "int",
            INTEGER,
            [(" 3", 3), (3.0, 3), (str(2**70), 2**70)],
            [3.5, True, "three", "", "NaN", "1e999"],
        ),
        ("float", {"type": "number"}, [(3, 3.0), ("2.5", 2.5)], [True, "much", [1]]),
        ("bool", {"type": "boolean"}, [("False", False), ("true", True), (0, False)], [2, "maybe"]),
        ("list[int]", {"type": "array", "items": INTEGER}, [('[1, "2"]', [1, 2]), (3, [3])], [["a"], [None]]),
        ("list[str]", {"type": "array", "items": STRING}, [("7", ["7"])], [[None]]),
        ("list", {"type": "array", "items": {}}, [([1, "a"], [1, "a"])], []),
        ("dict", {"type": "object"}, [('{"a": [1]}', {"a": [1]})], [[1], "a"]),
        (
            "dict[int, bool]",
            {"type": "object", "additionalProperties": {"type": "boolean"}},
            [({"1": "true"}, {1: True})],
            [{"a": True}],
        ),
        ("Literal['a', 'A', 'b']", STRING | {"enum": ["a", "A", "b"]}, [("a", "a"), (" B", "b")], ["c"]),
        ("Literal[1, 2]", INTEGER | {"enum": [1, 2]}, [("2", 2)], [3, True]),
        ("Tide", STRING | {"enum": ["hw", "lw"]}, [("hw", Tide.HIGH), ("Low", Tide.LOW)], ["neap"]),
        ("int | None", INTEGER, [("3", 3), (None, None), ("null", None), ("", None)], ["three"]),
        ("Optional['str']", STRING, [("", ""), (None, None)], []),
        ("int | str", {"anyOf": [INTEGER, STRING]}, [("3", "3"), (3, 3)], []),
        ("Annotated[int, 'In metres.']", INTEGER | {"description": "In metres."}, [("3", 3)], ["a"]),
        ("Any", {}, [("3", "3"), ({"a": 1}, {"a": 1}), (None, None)], []),
    ],
)
def test_a_hint_gives_the_schema_and_the_check(tool_taking, hint, schema, taken, refused):
    for sent, got in taken:
        declared, result = use(tool_taking(hint), value=sent)
        assert (declared["parameters"]["properties"], result) == ({"value": schema}, repr(got))
    for sent in refused:
        assert use(tool_taking(hint), value=sent)[1].startswith("Error: ValueError: `value` must fit {")


def moor(port: str, berth: int | None, nights: int = 1, *more: int, paid: bool = False, **rest: int) -> str:
    """Books a berth.

    Ask first.
    """
    booking = f"{port} {berth} {nights} {paid}"
    return booking


def test_the_signature_says_what_may_be_left_out():
    declared, result = use(moor, port="Leith", nights=None)
    assert declared["description"] == "Books a berth.\n\nAsk first."
    assert list(declared["parameters"]["properties"]) == ["port", "berth", "nights", "paid"]
    assert (declared["parameters"]["required"], result) == (["port"], "Leith None 1 False")
    assert use(moor, nights=2)[1] == "Error: ValueError: moor needs port."
    assert use(moor, town="Leith")[1].endswith("moor has no `town`. It takes: port, berth, nights, paid.")


def test_methods_and_decorated_functions_are_tools():
    class Counter:
        def add(self, step: int = 2):
            return 40 + step

    assert use(Counter().add)[1] == "42"
    assert use(functools.cache(moor), port="Oban", paid="true")[1] == "Oban None 1 True"


def by_place(a, /): ...


@pytest.mark.parametrize(
    ("tools", "why"),
    [
        ([taking(complex)], "`value` in tool is unusable: .*complex.* is not str"),
        ([taking("Missing")], "`value` in tool is unusable: name 'Missing'"),
        ([lambda: 1], "written with def"),
        ([functools.partial(moor, "Oban")], "written with def"),
        ([by_place], "plain def"),
        ([moor, moor], "Two tools are called moor"),
    ],
)
def test_an_unusable_tool_is_refused_before_the_model_is_asked(tools, why):
    with scripted(), pytest.raises((TypeError, ValueError), match=why):
        hermit.run("", "Task.", tools=tools)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ('é "a"', 'é "a"'),
        (None, "null"),
        ({(1, 2): {3, 1}, Tide.LOW: b"ab"}, '{"[1, 2]": [1, 3], "lw": "ab"}'),
        ([Port("Oban", Tide.HIGH), Point(1)], '[{"name": "Oban", "tide": "hw"}, {"x": 1}]'),
        ([float("nan"), datetime.date(2020, 1, 2), iter("ab")], '["nan", "2020-01-02", ["a", "b"]]'),
        (datetime.date(2020, 1, 2), '"2020-01-02"'),
        ("\ud800", "?"),
    ],
    ids=["text", "none", "dict", "records", "without JSON", "date", "surrogate"],
)
def test_any_result_reaches_the_model(value, text):
    def tool():
        return value

    assert use(tool)[1] == text


def test_mistakes_go_back_to_the_model(capsys):
    def divide(a: int, b: int):
        return a // b

    with scripted([call("divide", a=1, b=0), call("halve"), call("divide", a=6, b=2), "3"]) as wearer:
        assert hermit.run("", "Task.", tools=[divide]) == "3"
    failed, *others = wearer.results
    assert failed.startswith("Error: ZeroDivisionError: ")
    assert others == ["Error: there is no tool called halve. The tools are: divide.", "3"]
    assert "divide failed with ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ('{"text": "Hi"}', "Hi"),
        ('{"text": "Hi", "function_call": null}', "Hi"),
        ("Hi", "Hi"),
        ('{"sum": 3}', '{"sum": 3}'),
        ("[1]", "[1]"),
    ],
)
def test_a_reply_without_a_call_is_the_answer(reply, answer):
    with scripted([reply]):
        assert hermit.run("", "Task.") == answer


def test_the_last_turn_offers_no_tools():
    with (
        scripted(lambda prompt: call("moor", port="Oban")) as wearer,
        pytest.raises(hermit.Error, match="max_turns=3"),
    ):
        hermit.run("Doctrine.", "Task.", tools=[moor], max_turns=3)
    assert ["tools" in json.loads(prompt) for prompt in wearer.prompts] == [True, True, False]
    assert len(wearer.results) == 2


def test_results_that_outgrow_the_buffer_are_cut_openly(capsys):
    def read(size: int):
        return "é\n" * size

    with scripted([call("read", size=2), *[call("read", size=10**6)] * 4, "Done."]) as wearer:
        assert hermit.run("", "Task.", tools=[read]) == "Done."
    assert max(len(prompt.encode()) for prompt in wearer.prompts) in range(
        BUFFER_BYTES // 2, BUFFER_BYTES + 1
    )
    assert wearer.results[0] == "é\né\n"
    assert [result.count("[Cut after") for result in wearer.results] == [0, 1, 1, 1, 1]
    assert "cut a result of read" in capsys.readouterr().err


def test_what_cannot_fit_is_refused():
    with scripted(["Fits."]):
        assert hermit.infer("a" * BUFFER_BYTES) == "Fits."
        with pytest.raises(hermit.Error, match="Send less"):
            hermit.infer("é" * BUFFER_BYTES)
        with pytest.raises(hermit.Error, match="Shorten the task"):
            hermit.run("", "a" * BUFFER_BYTES)


def test_scripted_pages_and_rows():
    with scripted(pages={"http://a.invalid/": "Page"}, rows={"t": [{"n": 1}, {"n": 2}]}) as wearer:
        assert [hermit.http_get(f"http://{host}.invalid/") for host in "ab"] == ["Page", "ERROR: HTTP 404"]
        assert hermit.query("SELECT sum(n) AS n FROM t") == {"cols": ["n"], "rows": [[3]]}
        assert "read-only" in hermit.query("DELETE FROM t")["error"]
    assert (len(wearer.urls), len(wearer.queries)) == (2, 2)
    with pytest.raises(hermit.Error, match="Nobody is wearing"):
        hermit.infer("Hi")


@pytest.mark.parametrize("count", [0, 199, 200, 201, 1401])
def test_every_row_comes_from_a_wearer_that_caps_them_without_a_word(count, monkeypatch):
    def query(sql):
        numbers = "WITH RECURSIVE t(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM t LIMIT 2000) "
        with closing(sqlite3.connect(":memory:")) as database:
            rows = database.execute(numbers + sql.decode()).fetchmany(200)
        return json.dumps({"cols": ["n"], "rows": rows}).encode()

    monkeypatch.setitem(sys.modules, "_hermit", SimpleNamespace(query=query))
    assert hermit.query(f"SELECT n FROM t WHERE n < {count}")["rows"] == [[n] for n in range(count)]


def test_a_reply_that_a_wearer_cut_to_the_buffer_is_an_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "_hermit", SimpleNamespace(query=lambda sql: b'{"rows":[[1],[2'))
    assert "cut short" in hermit.query("SELECT n FROM t")["error"]


def test_running_out_of_replies_inside_a_tool_fails_the_test():
    def ask():
        return hermit.infer("More?")

    with scripted([call("ask")]) as wearer, pytest.raises(OutOfReplies):
        hermit.run("", "Task.", tools=[ask])
    assert wearer.prompts[-1] == "More?"


def test_the_interface_declares_the_json_protocol():
    assert speaks_json(INTERFACE) is True


def test_importing_the_module_loads_nothing_else():
    code = "import sys, __future__; had = set(sys.modules); import hermit; "
    code += "print(*{name.partition('.')[0] for name in set(sys.modules) - had})"
    folder = ROOT / "py"
    assert subprocess.check_output([sys.executable, "-BSEc", code], cwd=folder, text=True) == "hermit\n"


def test_the_manuals_examples_pass_under_plain_pytest(tmp_path):
    manual = (ROOT / "docs/hermit-module.md").read_text(encoding="utf-8")
    docs.write(tmp_path, dict(re.findall(r"Save this as `(.*?)`:\n\n```python\n(.*?)```", manual, re.S)))
    assert "2 passed" in docs.tool(tmp_path, "pytest", "-q").stdout
