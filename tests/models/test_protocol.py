import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wearer.models.conversation import Call, Called, Said, Thought, Tool, ToolChoice
from wearer.models.endpoint import read_endpoint
from wearer.models.frames import as_messages
from wearer.models.protocol import read_request, speaks_json, write_reply
from wearer.models.written_calls import find_calls

CALL = {"name": "f", "args": {"x": 1}}
HISTORIES = {
    "openai": [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "Go."}]},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "a", "function": {"name": "f", "arguments": '{"x": 1}'}}],
        },
        {"role": "tool", "tool_call_id": "a", "content": {"y": 2}},
    ],
    "genai": [
        {"role": "system", "parts": [{"text": "Be brief."}]},
        {"parts": [{"text": "Go."}, {}]},
        {"role": "model", "parts": [{"text": "hm", "thought": True}, {"functionCall": CALL}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {"y": 2}}}]},
    ],
    "flat": [
        {"role": "developer", "text": "Be brief."},
        {"role": "user", "text": "Go."},
        {"role": "model", "function_call": CALL},
        {"role": "tool", "function_response": {"name": "f", "response": {"y": 2}}},
    ],
}


def read(messages, **more):
    return read_request(json.dumps({"messages": messages, **more}), None)


@pytest.mark.parametrize("messages", HISTORIES.values(), ids=HISTORIES)
def test_each_style_of_history_reads_alike(messages):
    conversation = read(messages)
    assert conversation.system == "Be brief."
    assert conversation.turns == [Said("user", "Go."), Called(Call(**CALL), {"y": 2})]


def test_parallel_calls_meet_their_own_results():
    calls = [{"id": name, "function": {"name": "f"}} for name in "abc"]
    results = [{"role": "tool", "tool_call_id": name, "content": name} for name in "ba"]
    turns = read([{"role": "assistant", "tool_calls": calls}, *results]).turns
    assert [turn.result for turn in turns[1:]] == ["a", "b", {"error": "This call gave no result."}]


def test_genai_schemas_become_json_schema():
    field = {"type": "ARRAY", "minItems": "1", "nullable": True, "items": {"type": "INTEGER", "enum": ["1"]}}
    tool = {
        "name": "f",
        "parameters": {"type": "OBJECT", "properties": {"type": field}, "propertyOrdering": ["type"]},
    }
    plain = {"type": ["array", "null"], "minItems": 1, "items": {"type": "integer", "enum": [1]}}
    assert read(HISTORIES["flat"], tools=[tool]).tools[0].parameters == {
        "type": "object",
        "properties": {"type": plain},
    }


@pytest.mark.parametrize(
    ("interface", "extra", "is_protocol"),
    [
        ("", {}, True),
        ("", {"task": "Summarise these"}, False),
        ("Prints JSON.", {"task": "Summarise these"}, False),
        ("JSON {system, messages, tools}", {"config": {}}, True),
        ("Plain text.", {}, False),
        ("Plain text.", {"system": "", "tools": []}, True),
        ("Takes a question in plain text.", {}, True),
        ("", {"maxOutputTokens": 5, "toolConfig": {}}, True),
    ],
)
def test_the_card_says_when_the_protocol_applies(interface, extra, is_protocol):
    request = json.dumps({"messages": HISTORIES["flat"], **extra})
    assert bool(read_request(request, speaks_json(interface))) == is_protocol


@pytest.mark.parametrize("empty", [{"role": "model"}, {"role": "user", "parts": None}, {}, None])
def test_a_message_with_no_body_is_passed_over(empty):
    assert read([{"role": "user", "content": "Go."}, empty]).turns == [Said("user", "Go.")]
    assert read([empty], system="Be brief.").turns == [Said("user", "Begin.")]


def test_data_that_only_has_roles_is_a_prompt():
    assert read([{"role": "admin", "name": "Ann"}]) is None


def test_adks_pointers_and_any_fields_become_object_schemas():
    fields = {"a": True, "b": {"type": ["null", "array"], "items": True}, "c": False}
    schema = {"type": ["null", "object"], "properties": fields, "additionalProperties": False}
    (tool,) = read(HISTORIES["flat"], tools=[{"name": "f", "parametersJsonSchema": schema}]).tools
    assert tool.parameters == {
        "type": "object",
        "properties": {"a": {}, "b": {"type": ["null", "array"], "items": {}}, "c": {"not": {}}},
        "additionalProperties": False,
    }


@pytest.mark.parametrize(
    ("setting", "choice"),
    [
        ({"tool_choice": "auto"}, ()),
        ({"tool_choice": {"type": "tool", "name": "undeclared"}}, ()),
        ({"tool_choice": "none"}, ("none",)),
        ({"ToolChoice": {"type": "none"}}, ("none",)),
        ({"tool_choice": "required"}, ("required",)),
        ({"tool_choice": {"type": "any"}}, ("required",)),
        ({"tool_config": {"function_calling_config": {"mode": "ANY"}}}, ("required",)),
        ({"toolChoice": "g"}, ("required", "g")),
        ({"tool_choice": {"type": "function", "function": {"name": "g"}}}, ("required", "g")),
        ({"tool_choice": {"type": "tool", "name": "g"}}, ("required", "g")),
        (
            {
                "config": {
                    "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["g"]}}
                }
            },
            ("required", "g"),
        ),
    ],
)
def test_each_spelling_of_a_tool_choice(setting, choice):
    tools = [{"name": "f"}, {"name": "g"}]
    assert read(HISTORIES["flat"], tools=tools, **setting).tool_choice == ToolChoice(*choice)
    assert read(HISTORIES["flat"], **setting).tool_choice == ToolChoice()


@pytest.mark.parametrize(
    ("setting", "most"),
    [
        ({"max_tokens": 50}, 50),
        ({"max_completion_tokens": 50.0}, 50),
        ({"generationConfig": {"maxOutputTokens": 50}}, 50),
        *[({"max_tokens": unusable}, None) for unusable in (0, -1, True, "many", 1e30)],
    ],
)
def test_each_spelling_of_a_token_limit(setting, most):
    assert read(HISTORIES["flat"], **setting).max_tokens == most


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["user", "assistant", "call", "result"]), min_size=1, max_size=8))
def test_turns_alternate_and_no_words_are_lost(kinds):
    bodies = {"call": {"role": "model", "function_call": CALL}, "result": HISTORIES["flat"][-1]}
    conversation = read([bodies.get(kind, {"role": kind, "text": f"<{n}>"}) for n, kind in enumerate(kinds)])
    turns, messages = conversation.turns, as_messages(conversation)
    for roles in (
        [turn.role for turn in turns if isinstance(turn, Said)],
        [each["role"] for each in messages],
    ):
        assert roles == [("user", "assistant")[n % 2] for n in range(len(roles))] and roles[-1] == "user"
    for before, turn in pairwise(turns):
        assert isinstance(turn, Said) or isinstance(before, Called) or before.role == "user"
    assert all(f"<{n}>" in str(messages) for n, kind in enumerate(kinds) if kind not in bodies)


@given(st.text(min_size=1), st.integers(60, 200), st.booleans())
def test_a_cut_reply_is_valid_json(text, limit, calls):
    text *= 20
    reply, size = write_reply(Thought(text, [Call("f", {"a": [text]})] * calls), limit)
    value = json.loads(reply)
    kept = value["function_call"]["args"]["a"][0] if calls else value["text"]
    assert len(reply.encode()) <= limit and text.startswith(kept)
    assert (kept == text) == (size <= limit)


@pytest.mark.parametrize(
    ("text", "is_call"),
    [
        (json.dumps({"function_call": CALL}), True),
        ('<tool_call>{"name": "f", "arguments": {"x": 1}}</tool_call>', True),
        ('{"name": "f", "age": 3}', False),
        ('{"function_call": {"name": "rm", "args": {}}}', False),
        ("f(x=1) gives {2}", False),
    ],
)
def test_calls_written_as_text(text, is_call):
    assert find_calls(text, [Tool("f", "", {})])[0] == [Call(**CALL)] * is_call


@pytest.mark.parametrize(
    ("kind", "pasted", "base"),
    [
        ("openai", " localhost:11434 ", "http://localhost:11434/v1"),
        ("openai", "http://localhost:11434/api/chat", "http://localhost:11434/v1"),
        ("openai", "https://llm.example/openai/v1/chat/completions/", "https://llm.example/openai/v1"),
        ("openai", "openrouter.ai", "https://openrouter.ai/api/v1"),
        (
            "openai",
            "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=1",
            "https://r.openai.azure.com/openai/v1",
        ),
        ("responses", "https://api.openai.com/v1/", "https://api.openai.com/v1"),
        ("anthropic", "https://llm.example/anthropic", "https://llm.example/anthropic/v1"),
        ("anthropic", "api.anthropic.com/v1/messages", "https://api.anthropic.com/v1"),
        ("gemini", "https://llm.example/v1beta/models/m:generateContent?key=k", "https://llm.example/v1beta"),
    ],
)
def test_a_base_url_however_it_is_pasted(kind, pasted, base):
    assert str(read_endpoint({"kind": kind, "url": pasted, "model": "m"}).base) == base
