import json

import pytest

from wearer.core.steps.explanations import explain
from wearer.core.steps.replies import reply_form, require_fit, written_reply
from wearer.errors import Refused

ROWS = '{"cols":["zip","n"],"rows":[["10115",1],["a,b",null]]}'


def exchange(request, reply=None, capability="infer"):
    request = request if isinstance(request, str) else json.dumps(request)
    return {"capability": capability, "interface": "", "request": request, "reply": reply}


def offering(schema, reply=None):
    tools = [{"name": "f", "parameters": schema}]
    return exchange({"messages": [{"role": "user", "content": "Hi"}], "tools": tools}, reply)


def test_a_plain_prompt_shows_only_its_new_lines():
    words = explain(exchange("Rules\nQ\nA: 42\nGo on.", "ok"), exchange("Rules\nQ\nGo on.", "x"))
    assert (words["request"], words["repeats"]) == ([{"title": "New in the prompt", "text": "A: 42"}], True)


def test_a_call_with_a_list_reads_as_one_line():
    reply = '{"function_call": {"name": "mean", "args": {"numbers": [3, 5], "unit": null}}}'
    assert explain(offering({}, reply), None)["gist"] == "Use mean with numbers: [3, 5], unit: none"


def test_a_long_prompt_keeps_both_ends():
    [piece] = explain(exchange(f"first {'x' * 262_144} last", ""), None)["request"]
    assert piece["text"].startswith("first") and piece["text"].endswith("last") and len(piece["text"]) < 3100


@pytest.mark.parametrize("reply", ["", "[", "null", '{"function_call": 1}', '{"cols": [1], "rows": [2]}'])
def test_a_reply_of_any_other_shape_is_shown_as_it_is(reply):
    assert explain(offering({}, reply), None)["reply"][0]["text"] == reply
    assert "table" not in explain(exchange("SELECT 1", reply, "query"), None)["reply"][0]


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "integer"}, 2**63 + 1),
        ({"type": "number"}, -1.5),
        ({"type": "STRING"}, "007"),
        ({"type": ["null", "boolean"]}, False),
        ({"enum": [1, "b"]}, 1),
        ({"anyOf": [{"type": "array", "items": {"type": "integer"}}, {"type": "null"}]}, [0, 1]),
        ({"type": "object"}, {"a": "5", "b": 5, "c": "five"}),
        ({"$ref": "#"}, {"x": {"x": {}}}),
    ],
)
def test_a_call_comes_back_from_its_form_unchanged(schema, value):
    call = {"function_call": {"name": "f", "args": {"x": value}}}
    step = offering(
        {"properties": {"x": schema}, "required": ["x"] * ("$ref" not in schema)}, json.dumps(call)
    )
    if "$ref" in schema:
        call["function_call"]["args"] = {}  # what is optional and empty is left out
    assert json.loads(written_reply(step, reply_form(step)["entered"])) == call


CALLS = [{"name": "f", "args": {"n": n}} for n in (1, 2)]
BOTH = json.dumps({"function_call": CALLS[0], "function_calls": CALLS})
NUMBER = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def asking(*later, reply=None, **settings):
    messages = [{"role": "user", "content": "Hi"}, *later]
    return exchange({"messages": messages, "tools": [{"name": "f", "parameters": NUMBER}], **settings}, reply)


def test_several_calls_are_explained_once_and_their_results_told_apart():
    first = asking(reply=BOTH, parallel_tool_calls=True)
    assert [piece["text"] for piece in explain(first, None)["reply"]] == ["n: 1", "n: 2"]
    results = [{"role": "tool", "name": "f", "content": text} for text in "ab"]
    second = asking({"role": "assistant", "function_calls": CALLS}, *results, parallel_tool_calls=True)
    assert explain(second, first)["request"] == [
        {"title": "The result of f with n: 1", "text": "a"},
        {"title": "The result of f with n: 2", "text": "b"},
    ]
    assert json.loads(written_reply(first, reply_form(first)["entered"])) == json.loads(BOTH)


@pytest.mark.parametrize(
    ("schema", "text", "has_fields"),
    [
        (NUMBER, '{"n": 1}', True),
        ({"type": "array", "items": NUMBER}, '[{"n": 1}]', True),
        ({}, '{"a": [1]}', True),
        (NUMBER, '{"n": 1, "unlisted": 2}', False),
    ],
)
def test_an_answer_in_json_comes_back_from_its_form_unchanged(schema, text, has_fields):
    step = asking(reply=json.dumps({"text": text}), response_schema=schema)
    entered = reply_form(step)["entered"]
    assert ("answer" in entered) == has_fields
    assert json.loads(written_reply(step, entered)) == {"text": text}
    if has_fields:  # in place of a model's words, which the run wraps itself
        assert written_reply(step | {"reply": None}, entered) == text


@pytest.mark.parametrize(
    ("settings", "text", "words"),
    [
        ({}, BOTH, "one call at a time"),
        ({"parallel_tool_calls": True}, BOTH.replace("2", '"two"'), "needs a whole number"),
        ({"response_schema": NUMBER}, "One.", "expects JSON"),
        ({"response_schema": NUMBER}, "{}", "needs a value for"),
    ],
)
def test_a_typed_reply_must_fit_the_settings(settings, text, words):
    with pytest.raises(Refused, match=words):
        require_fit(asking(**settings)["request"], "", 1000, text)


def test_a_wrong_value_is_refused_by_name():
    step = offering({"properties": {"days": {"type": "integer"}}})
    with pytest.raises(Refused, match=r"days.* needs a whole number"):
        written_reply(step, {"text": "", "tool": "f", "values": {"f": {"days": "1.5"}}})
    pasted = 'Sure:\n{"function_call": {"name": "f", "args": {"days": "two"}}}'
    with pytest.raises(Refused, match=r"does not fit the tool.*days.* needs a whole number"):
        written_reply(step, {"text": pasted, "tool": "", "values": {}})


def test_rows_are_edited_as_lines_and_keep_their_types():
    step = exchange("SELECT 1", ROWS, "query")
    entered = reply_form(step)["entered"]
    assert entered["text"] == 'zip,n\n10115,1\n"a,b",\n'
    assert written_reply(step, entered) == ROWS

    def written(text):
        return json.loads(written_reply(step, {**entered, "text": text}))

    assert written(entered["text"] + "20095,2.5")["rows"] == [["10115", 1], ["a,b", None], ["20095", 2.5]]
    assert written("ERROR: no such table") == {"error": "no such table"}
    with pytest.raises(Refused, match="Row 1 needs one value for each column: 2, not 3"):
        written("zip,n\na,b,c")
