"""Calls and template markers that a server leaves in a reply's text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearer.models.conversation import Call, Tool
from wearer.models.markers import separated
from wearer.models.written_calls import find_calls

FIELDS = {
    "n": {"type": "integer"},
    "zip": {"type": "string"},
    "exact": {"type": "boolean"},
    "tags": {"type": "array"},
    "limit": {"anyOf": [{"type": "number"}, {"type": "null"}]},
    "size": {"$ref": "#/$defs/Size"},
}
TOOLS = [Tool("count", "", {"properties": FIELDS, "$defs": {"Size": {"enum": ["1", "2"]}}})]
ARGS = {"n": 2, "zip": "123"}
JSON = json.dumps(ARGS)
NAMED = json.dumps({"name": "count", "arguments": ARGS})
TAGS = "<function=count><parameter=n>2</parameter><parameter=zip>123</parameter></function>"
CALLS = [
    f"<tool_call>{TAGS}</tool_call>",
    f"{TAGS}\n</tool_call>",
    f"<tool_call>{TAGS}</tool_call>\n<tool_call>{TAGS.replace('2', '9')}</tool_call>",
    "<tool_call>\n<function=count>\n<parameter=n>\n2\n<parameter=zip>\n123\n</parameter>\n</function>",
    f"<function=count>{JSON}</function>",
    '<minimax:tool_call><invoke name="count"><parameter name="n">2</parameter>'
    '<parameter name="zip">123</parameter></invoke></minimax:tool_call>',
    "<tool_call>count\n<arg_key>n</arg_key>\n<arg_value>2</arg_value><arg_key>zip</arg_key>"
    "<arg_value>123</arg_value></tool_call>",
    f"<tool_call>\n{NAMED}\n</tool_call>",
    f"<tool_call>{NAMED}",
    f"[TOOL_CALLS] [{NAMED}, {NAMED}]",
    f"[TOOL_CALLS]count[ARGS]{JSON}[TOOL_CALLS]count[ARGS]{{}}",
    f"[TOOL_REQUEST]{NAMED}[END_TOOL_REQUEST]",
    f"<|python_tag|>{NAMED.replace('arguments', 'parameters')}<|eom_id|>",
    "<|tool_call_start|>[count(n=2, zip='123')]<|tool_call_end|>",
    '<|tool_call>call:count{n:2,zip:<|"|>123<|"|>}<tool_call|>',
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.count:0<|tool_call_argument_begin|>"
    f"{JSON}<|tool_call_end|><|tool_calls_section_end|>",
    f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>count\n```json\n{JSON}\n```<｜tool▁call▁end｜>",
    f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>count<｜tool▁sep｜>{JSON}<｜tool▁call▁end｜>",
    f"```json\n{NAMED}\n```",
    f"{NAMED}\n{NAMED}",
]
WHOLE_CALLS = [
    '[count(n=2, zip="123")]',
    f"```xml\n<tool_call>{TAGS}</tool_call>\n```",
    f"I will send {NAMED} now.",
    json.dumps({"tool_calls": [{"function": {"name": "count", "arguments": JSON}}]}),
    "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary to=functions.count "
    f"<|constrain|>json<|message|>{JSON}<|call|>",
    f"<|start|>assistant to=functions.count<|channel|>commentary json<|message|>{JSON}",
    f"<think>Not <function=count></function>.</think>{TAGS}",
]


def find_call(text, tools):
    calls, slip = find_calls(text, tools)
    return calls[0] if calls else slip


def read(text):
    answer = separated(text)[1]
    return answer, find_call(answer, TOOLS)


@pytest.mark.parametrize(
    "text", [*WHOLE_CALLS, *(remark + call for call in CALLS for remark in ("", "Let me look.\n", "So. "))]
)
def test_a_call_in_any_notation(text):
    assert read(text)[1] == Call("count", ARGS)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("n", "2.0", 2),
        ("n", "two", "two"),
        ("zip", "null", "null"),
        ("zip", "\n  a < b\n\n", "  a < b\n"),
        ("zip", "`x` and {'y'}", "`x` and {'y'}"),
        ("exact", "False", False),
        ("tags", "['a', \"b: True\"]", ["a", "b: True"]),
        ("limit", "None", None),
        ("limit", " 0.5 ", 0.5),
        ("size", "1", "1"),
        ("other", '{"a": 1}', {"a": 1}),
    ],
)
def test_a_value_in_tags_is_typed_by_the_schema(key, text, value):
    found = find_call(f"<function=count><parameter={key}>{text}</parameter></function>", TOOLS)
    assert json.dumps(found.args) == json.dumps({key: value})


@pytest.mark.parametrize(
    "text",
    [
        '{"function_call": {"name": "count", "args": {"n": 2}',
        '{"function_call": {"name": "count", "args": {"zip": "a"b"}}}',
        '{"function_call": {"name": "count", "arguments": "{"}}',
        '{"function_call": {"name": "erase", "args": {}}}',
        'Here:\n```json\n{"function_call": {"name": "count", "args": {"n": }}}\n```',
        '{"name": "count", "arguments": {"n": 2,,}}',
        'Wait. <tool_call>{"name": "count", "arguments": {"n": </tool_call>',
        '<tool_call>{"na',
        "<tool_call><function=count><parameter=n>2",
        "<tool_call><function=erase></function></tool_call>",
        '[TOOL_CALLS]count[ARGS]{"n": ',
        '<|channel|>commentary to=functions.count<|message|>{"n": 2',
    ],
)
def test_a_broken_call_is_a_slip(text):
    assert "call" in read(text)[1] and isinstance(read(text)[1], str)


@pytest.mark.parametrize(
    ("text", "reasoning"),
    [
        ("<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>answer", "Hm"),
        ("Hm<|end|><|start|>assistant<|channel|>final<|message|>answer<|return|>", "Hm"),
        ("<|start|>assistant<|channel|>final <|constrain|>json<|message|>answer<|end|>", ""),
        ("<|channel|>commentary<|message|>answer<|end|>", ""),
        ("analysisHm.assistantfinalanswer", "Hm."),
        ("<|channel>thought\nHm<channel|>answer<turn|>", "Hm"),
        ("Hm\n<channel|>answer", "Hm"),
        ("answer<channel|>", ""),
        ("<think> is 7 prime?</think>answer", "is 7 prime?"),
        ("<think> and so, hm </think> answer", "and so, hm"),
        ("[THINK] is it?[/THINK]answer", "is it?"),
        ("<|channel>thought is it?<channel|>answer", "is it?"),
        ("is 7 prime?</think>answer", "is 7 prime?"),
        ("<think>Hm</think>\n<think>So</think>answer", "Hm\nSo"),
        ("<think>It ends at `</think>`.</think>answer", "It ends at `</think>`."),
        ("[THINK]Hm[/THINK]answer</s>", "Hm"),
        ("Hm</think>\n\nanswer<｜end▁of▁sentence｜>", "Hm"),
        ("<|im_start|>assistant\n<think>Hm</think>\nanswer<|im_end|>\n<|im_start|>user\nMore", "Hm"),
        ("<|start_header_id|>assistant<|end_header_id|>\n\nanswer<|eot_id|>", ""),
        ("<|begin_of_box|>answer<|end_of_box|>", ""),
        ("answer\n<end_of_turn>\n", ""),
    ],
)
def test_markers_are_taken_out(text, reasoning):
    assert separated(text) == (reasoning, "answer")


HONEST = [
    f"Qwen writes `<tool_call>{TAGS}</tool_call>` for that.",
    f"Qwen writes <tool_call>{TAGS}</tool_call>",
    f"The form <tool_call>{NAMED}</tool_call> is common.",
    f"For example:\n```xml\n<tool_call>{TAGS}</tool_call>\n```\nThat is all.",
    f"A call looks like `{NAMED}`.",
    "<tool_call> opens a call, and [TOOL_CALLS] does so for Mistral.",
    "<function=count> opens a call.",
    'Reply with {"function_call": {"name": "NAME", "args": {...}}} to call one.',
    '{"name": "Ada", "parameters": {"age": 36}}',
    "[count](https://example.org/count)",
    "It writes <|channel|>analysis<|message|>…<|end|><|start|>assistant<|channel|>final<|message|>answer",
    "```\n<|channel|>final<|message|>answer<|return|>\n```",
    "<|channel|> names a channel.",
    "ChatML ends a turn with <|im_end|>",
    'Stop at "<|im_end|>".',
    "<|im_start|>user\nHello<|im_end|>",
    "It was <s>wrong</s>",
    "<think> is the tag that opens reasoning.",
    "<think> opens reasoning, and </think> closes it.",
    'It ends at "</think>".',
    "Close it so:\n```\n</think>\n```",
    "analysis of the word assistantfinal",
]


@pytest.mark.parametrize("text", HONEST)
def test_an_answer_that_mentions_markup_survives(text):
    assert read(text) == (text, "")
    assert read(f"<|channel|>final<|message|>{text}") == (text, "")


@given(st.sampled_from(CALLS + WHOLE_CALLS), st.integers(0, 300), st.sampled_from(CALLS + HONEST))
def test_spliced_markup_gives_a_declared_call_or_words(first, cut, second):
    found = read(first[:cut] + second[cut % 40 :])[1]
    assert isinstance(found, str) or found.name == "count"
