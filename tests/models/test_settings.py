"""A response schema, a temperature and several calls in one reply, from a hermit's request to each brain."""

import json
from types import SimpleNamespace

import pytest

import wearer
from support.hermits import built
from support.loopback import Reply
from support.mock_ollama import MockOllama
from support.sdks import SDKS, AnthropicSdk, ChatSdk, GeminiSdk, ResponsesSdk
from wearer.models.conversation import Call, Tool
from wearer.models.echoes import Echoes
from wearer.models.protocol import read_request
from wearer.models.schemas import is_strict, json_in
from wearer.models.written_calls import find_calls

GO = {"role": "user", "content": "Go."}
TOOLS = [{"name": "look up"}]
CALLS = [{"name": "look up", "args": {"n": n}} for n in (1, 2)]
MOVE = [("look_up", call["args"]) for call in CALLS]
BOTH = {"function_call": CALLS[0], "function_calls": CALLS}
RESULTS = [{"role": "tool", "name": "look up", "content": text} for text in ("One.", "Two.")]
CALLED = [{"role": "assistant", "function_calls": CALLS}, *RESULTS]
OPEN = {"type": "object", "properties": {"n": {"type": "integer"}}}
SCHEMA = {**OPEN, "required": ["n"], "additionalProperties": False}
ANSWER = '{"n": 3}'
NAMED = {"name": "answer", "schema": SCHEMA, "strict": True}
FORMATS = {
    "openai": {"response_format": {"type": "json_schema", "json_schema": NAMED}},
    "responses": {"text": {"format": {"type": "json_schema", **NAMED}}},
    "anthropic": {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
    "gemini": {"generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": SCHEMA}},
}


@pytest.fixture(params=SDKS)
def server(request):
    with request.param() as running:
        yield running


def only(*kinds):
    return pytest.mark.parametrize("server", kinds, indirect=True)


@pytest.fixture
def ask(publisher):
    def run(brain, *requests):
        args = [f"infer:{json.dumps(each)}" for each in requests]
        result = wearer.wear(publisher.publish(built("puppet")), args=args, brain=brain)
        assert result.status == "done", result.error
        steps = result.proof["steps"]
        warnings = [step["notes"].get("warning", "") for step in steps]
        return SimpleNamespace(replies=[json.loads(step["reply"]) for step in steps], warnings=warnings)

    return run


def asking(*later, **settings):
    return {"system": "Be brief.", "messages": [GO, *later], **settings}


def several(*later):
    return asking(*later, tools=TOOLS, parallel_tool_calls=True)


def read(**settings):
    return read_request(json.dumps(asking(**settings)), None)


def exchange_in(server):
    """The ids of the last request's calls, and for each message of results, their ids and texts."""
    body = server.requests[-1].json
    if server.kind == "openai":
        call, *results = body["messages"][2:]
        return [each["id"] for each in call["tool_calls"]], [
            (r["tool_call_id"], r["content"]) for r in results
        ]
    if server.kind == "responses":
        items = [item for item in body["input"] if "call_id" in item]
        half = len(items) // 2
        return [each["call_id"] for each in items[:half]], [(r["call_id"], r["output"]) for r in items[half:]]
    if server.kind == "anthropic":
        _, call, results = (message["content"] for message in body["messages"])
        return [each["id"] for each in call if "id" in each], [
            (r["tool_use_id"], r["content"]) for r in results
        ]
    _, call, results = (content["parts"] for content in body["contents"])
    results = [part["functionResponse"] for part in results]
    ids = [part["functionCall"].get("id") for part in call if "functionCall" in part]
    return ids, [(r.get("id"), r["response"]["result"]) for r in results]


@pytest.mark.parametrize(
    ("setting", "schema"),
    [
        ({"response_schema": SCHEMA}, SCHEMA),
        *[(setting, SCHEMA) for setting in FORMATS.values()],
        ({"Config": {"responseSchema": {"type": "OBJECT", "properties": {"n": {"type": "INTEGER"}}}}}, OPEN),
        ({"response_format": {"type": "json_object"}}, {"type": "object"}),
        ({"config": {"responseMimeType": "application/json"}}, {}),
        ({"response_format": {"type": "text"}}, None),
        ({"response_schema": None}, None),
    ],
)
def test_each_spelling_of_a_schema(setting, schema):
    assert read(**setting).schema == schema


def test_each_spelling_of_a_temperature_and_of_several_calls():
    assert read(temperature=0).temperature == read(generationConfig={"temperature": 0}).temperature == 0
    assert read(temperature="warm").temperature is read(temperature=True).temperature is None
    assert read(parallelToolCalls=True).several_calls and not read(parallel_tool_calls=False).several_calls
    assert read(tool_choice={"type": "auto", "disable_parallel_tool_use": False}).several_calls


def test_several_calls_go_back_together_with_what_was_issued(server, ask):
    server.moves = [MOVE, "Done."]
    run = ask(server.brain, several(), several(*CALLED))
    assert (run.replies, run.warnings) == ([BOTH, {"text": "Done."}], ["", ""])
    assert exchange_in(server) == (["issued", "issued1"], [("issued", "One."), ("issued1", "Two.")])
    assert server.requests[1].body.count(b'"c2ln"') == (server.kind != "openai")
    first = server.requests[0].json
    assert first.get("parallel_tool_calls", True) and "disable_parallel" not in str(first)


def test_several_calls_from_another_model(server, ask):
    server.moves = ["Done."]
    ask(server.brain, several(*CALLED))
    ids, results = exchange_in(server)
    assert results == list(zip(ids, ["One.", "Two."], strict=True))
    assert (
        server.requests[0].body.count(b"skip_thought") == 1 if server.kind == "gemini" else ids[0] != ids[1]
    )


def test_a_hermit_that_did_not_ask_gets_one_call(server, ask):
    server.moves = [MOVE, "Done."]
    called = [{"role": "assistant", "function_call": CALLS[0]}, RESULTS[0]]
    run = ask(server.brain, asking(tools=TOOLS), asking(*called, tools=TOOLS))
    assert run.replies[0] == {"function_call": CALLS[0]} and "got the first" in run.warnings[0]
    assert exchange_in(server) == (["issued"], [("issued", "One.")])


def test_a_broken_second_call_is_asked_for_again(server, ask):
    server.moves = [[MOVE[0], ("", {})], MOVE]
    assert ask(server.brain, several()).replies == [BOTH]


def test_the_keys_of_stored_echoes_hold():
    """The key is from before a reply could hold several calls."""
    called = [{"role": "assistant", "function_call": CALLS[0]}, RESULTS[0]]
    echoes = Echoes(read_request(json.dumps(asking(*called, tools=TOOLS)), None), [], "mock")
    assert (
        echoes.notes([Call(**CALLS[1])], {})["echo_for"]
        == "1051cc00f569841415ae98145124fe9a13703c537dda71470bddb9e490322198"
    )


def test_a_schema_goes_as_a_setting_and_in_words(server, ask):
    server.moves = [ANSWER]
    run = ask(server.brain, asking(response_schema=SCHEMA))
    assert (run.replies, run.warnings) == ([{"text": ANSWER}], [""])
    (seen,) = server.requests
    assert FORMATS[server.kind].items() <= seen.json.items()
    assert json.dumps(json.dumps(SCHEMA))[1:-1] in seen.body.decode()


@only(ChatSdk, ResponsesSdk)
@pytest.mark.parametrize(
    ("brain", "is_sent"),
    [({"preset": "openai"}, True), ({}, False), ({"preset": "openai", "tools": "prompt"}, False)],
)
def test_a_schema_never_keeps_a_model_from_its_tools(server, ask, brain, is_sent):
    server.moves = [ANSWER]
    ask(server.brain | brain, asking(response_schema=SCHEMA, tools=TOOLS))
    assert (FORMATS[server.kind].keys() <= server.requests[0].json.keys()) == is_sent


def test_only_a_closed_schema_is_strict():
    assert is_strict({**SCHEMA, "properties": {"n": {"type": "array", "items": SCHEMA}}})
    assert not is_strict({**SCHEMA, "required": []}) and not is_strict({**OPEN, "required": ["n"]})
    assert not is_strict({**SCHEMA, "$defs": {"Inner": {"anyOf": [OPEN]}}})


@only(ChatSdk, ResponsesSdk, GeminiSdk)
def test_a_temperature_of_zero_is_sent(server, ask):
    server.moves = ["a", "b"]
    assert ask(server.brain, asking(temperature=0), asking()).warnings == ["", ""]
    assert [seen.json.get("generationConfig", seen.json).get("temperature") for seen in server.requests] == [
        0,
        None,
    ]


@only(AnthropicSdk)
def test_a_refused_temperature_is_left_out_for_the_rest_of_the_run(server, ask):
    """Anthropic's SDK has no temperature, as only its older models take one."""
    server.moves = ["a", "b"]
    run = ask(server.brain, asking(temperature=0.2), asking(temperature=0.2))
    assert [seen.json.get("temperature") for seen in server.requests] == [0.2, None, None]
    assert "refused the hermit's temperature" in run.warnings[0]


@only(GeminiSdk)
@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("Function calling with a response mime type: 'application/json' is unsupported", "temperature"),
        ("Request contains an invalid argument.", "temperature"),
        ("Unsupported value: 'temperature' is not supported with function tools", "responseJsonSchema"),
    ],
)
def test_a_refusal_costs_only_the_setting_at_fault(server, ask, words, kept):
    server.moves = [Reply({"error": {"message": words}}, 400), ANSWER]
    run = ask(server.brain, asking(response_schema=SCHEMA, temperature=0.2, tools=TOOLS))
    again = server.requests[1].json
    assert again["generationConfig"].keys() - {"responseMimeType"} == {kept} and "tools" in again
    assert run.warnings[0].count("refused") == 1 and kept not in run.warnings[0]


@only(ChatSdk)
def test_an_error_that_no_setting_caused_still_pauses(server, publisher):
    server.moves = [Reply({"error": {"message": "Out of cheese."}}, 400)] * 2
    args = [f"infer:{json.dumps(asking(temperature=0.2))}"]
    result = wearer.wear(publisher.publish(built("puppet")), args=args, brain=server.brain)
    assert result.status == "paused" and "Out of cheese" in str(result.error)


def test_ollama_gets_all_three(ask):
    with MockOllama() as ollama:
        calls = [
            {"id": f"id{n}", "function": {"name": name, "arguments": args}}
            for n, (name, args) in enumerate(MOVE)
        ]
        ollama.extras = [{"tool_calls": calls}, {"content": ANSWER}, {"content": ANSWER}]
        settings = {"response_schema": SCHEMA, "temperature": 0}
        requests = [several() | settings, several(*CALLED) | settings, asking(**settings)]
        run = ask(ollama.brain | {"preset": "ollama"}, *requests)
    assert run.replies == [BOTH, {"text": ANSWER}, {"text": ANSWER}]
    bodies = [seen.json for seen in ollama.chats]
    assert [(body.get("format"), body["options"]["temperature"]) for body in bodies] == [
        (None, 0),
        (None, 0),
        (SCHEMA, 0),
    ]
    made, *results = bodies[1]["messages"][2:]
    assert made["tool_calls"] == calls
    assert [(each["tool_call_id"], each["content"]) for each in results] == [("id0", "One."), ("id1", "Two.")]


def scripted(*replies):
    left = iter(replies)

    def brain(prompt):
        brain.prompts.append(prompt)
        return next(left)

    brain.prompts = []
    return brain


def test_a_function_gets_all_in_words(ask):
    brain = scripted(json.dumps({"function_calls": CALLS}), "Three.", f"Here:\n```json\n{ANSWER}\n```", "Hi.")
    last = several(*CALLED) | {"response_schema": SCHEMA, "temperature": 0.2}
    run = ask(brain, several(), last, asking(tools=TOOLS))
    assert run.replies == [BOTH, {"text": ANSWER}, {"text": "Hi."}]
    assert ["function_calls" in prompt for prompt in brain.prompts] == [True, True, True, False]
    assert json.dumps(SCHEMA) in brain.prompts[1] and "One.\n\nResult of look up:\nTwo." in brain.prompts[1]
    assert "not JSON" in brain.prompts[2] and "temperature" in run.warnings[1]


def test_an_answer_that_never_is_json_reaches_the_hermit_with_a_warning(ask):
    run = ask(scripted("a", "b", "c"), asking(response_schema=SCHEMA))
    assert run.replies == [{"text": "c"}] and "asked for JSON" in run.warnings[0]


@pytest.mark.parametrize("answer", ['{"text": "[1]"}', '{"text": "a</think>b"}'])
def test_json_is_never_taken_for_markup(ask, answer):
    schema = {"properties": {"text": {"type": "string"}}}
    assert ask(scripted(answer), asking(response_schema=schema)).replies == [{"text": answer}]


@pytest.mark.parametrize("text", [f" {ANSWER}\n", f"So:\n{ANSWER}\nBye.", json.dumps({"text": ANSWER})])
def test_the_json_in_a_reply(text):
    assert json_in(text, SCHEMA) == ANSWER


A, B = (json.dumps({"name": "f", "arguments": {"n": n}}) for n in (1, 2))


@pytest.mark.parametrize(
    "text",
    [
        f'{{"function_calls": [{A}, {B}]}}',
        f'Both:\n{{"function_call": {A}, "function_calls": [{A}, {B}]}}',
        f'{{"function_call": {A}}}\n{{"function_call": {B}}}',
        f'{{"tool_calls": [{{"function": {A}}}, {{"function": {B}}}]}}',
        f"```json\n{A}\n```\nAnd:\n```json\n{B}\n```",
        f"<tool_call>\n{A}\n</tool_call>\n<tool_call>\n{B}\n</tool_call>",
        f"[TOOL_CALLS] [{A}, {B}]",
        f"<|python_tag|>{A}; {B}",
        '[TOOL_CALLS]f[ARGS]{"n": 1}[TOOL_CALLS]f[ARGS]{"n": 2}',
        "[f(n=1), f(n=2)]",
        "<|tool_call>call:f{n:1}<tool_call|><|tool_call>call:f{n:2}<tool_call|>",
        "".join(f"<tool_call><function=f><parameter=n>{n}</parameter></function></tool_call>" for n in "12"),
        "<|tool_calls_section_begin|>"
        + "".join(
            f'<|tool_call_begin|>functions.f:{n}<|tool_call_argument_begin|>{{"n": {n}}}<|tool_call_end|>'
            for n in "12"
        ),
        "<｜tool▁calls▁begin｜>"
        + "".join(
            f'<｜tool▁call▁begin｜>function<｜tool▁sep｜>f\n```json\n{{"n": {n}}}\n```<｜tool▁call▁end｜>'
            for n in "12"
        ),
    ],
)
def test_several_calls_written_as_text(text):
    assert find_calls(text, [Tool("f", "", OPEN)]) == ([Call("f", {"n": 1}), Call("f", {"n": 2})], "")


@pytest.mark.parametrize("text", [f"{A}\n{B[:-3]}", f'{{"function_calls": [{A}, {B.replace("f", "rm")}]}}'])
def test_a_later_call_that_is_wrong_is_a_slip(text):
    calls, slip = find_calls(text, [Tool("f", "", OPEN)])
    assert calls == [Call("f", {"n": 1})] and slip
