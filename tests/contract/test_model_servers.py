"""Servers that stream, slip, fail in their own words, or are no model at all."""

import json
import time
from email.utils import formatdate

import pytest

from support.loopback import Reply
from support.providers import KEY, Anthropic, Gemini
from support.streams import CALLS, TEXTS

SHOWN = {"access-control-expose-headers": "*"}
SOON = {"retry-after-ms": "5", **SHOWN}
TOOL = {"name": "my.count", "parameters": {"type": "object", "properties": {"n": {"type": "integer"}}}}
ASKING = "infer:" + json.dumps({"messages": [{"role": "user", "content": "Go."}], "tools": [TOOL]})
CALLED = {"function_call": {"name": "my.count", "args": {"n": 2}}}


def streamed(events, form="data: {}\n\n", before=""):
    return Reply(before + "".join(form.format(json.dumps(event, ensure_ascii=False)) for event in events))


@pytest.mark.parametrize("kind", TEXTS)
def test_a_stream_is_read_as_one_reply(puppet, kind, provider_socket):
    forms = [
        ("data: {}\n\n", ": wait\n\n"),
        ("event: x\r\ndata:{}\r\n\r\n", ""),
        ("data: {}\n", ""),
        ("{}\n", ""),
    ]
    with kind(provider_socket) as provider:
        provider.moves = [streamed(TEXTS[kind], *form) for form in forms]
        provider.moves += [Reply(TEXTS[kind]), streamed(CALLS[kind])]
        steps = puppet(*["infer:x"] * 5, ASKING, brain=provider.brain)["proof"]["steps"]
    assert [step["reply"] for step in steps[:5]] == ["It is\u2028é [key]"] * 5
    assert json.loads(steps[5]["reply"]) == CALLED
    assert {(step["notes"]["tokens_in"], step["notes"]["tokens_out"]) for step in steps} == {(11, 7)}


@pytest.mark.parametrize("kind", TEXTS)
def test_part_of_a_stream_is_never_the_answer(puppet, kind, provider_socket, without_waits):
    cut = streamed(TEXTS[kind][:2])
    damaged = streamed(TEXTS[kind], before='data: {"choi\n\n')
    failed = Reply(cut.body + 'event: error\ndata: {"message": "it fell over"}\n\n')
    with kind(provider_socket) as provider:
        provider.moves = [cut, damaged, failed]
        result = puppet("infer:x", brain=provider.brain)
    assert (result["status"], result["stdout"], len(provider.requests)) == ("paused", "", 3)
    assert "it fell over" in result["error"]["message"]


def test_markup_left_in_the_text_does_not_reach_the_hermit(puppet, model):
    model.script(
        "<tool_call><function=my_count><parameter=n>2</parameter></function></tool_call>",
        "<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>answer",
    )
    result = puppet(ASKING, "infer:x")
    call, answer = result["proof"]["steps"]
    assert json.loads(call["reply"]) == CALLED
    assert (answer["reply"], result["reasoning"]) == ("answer", ["Hm"])


def calling(arguments):
    call = {"id": "joined", "function": {"name": "my_count", "arguments": arguments}}
    return Reply({"choices": [{"message": {"tool_calls": [call]}}]})


def test_arguments_that_a_gateway_joined_are_several_calls(puppet, model):
    model.script(calling('{"n":2}{"n":3}'), calling('{"n":2}\n{"n":3}'), calling('{}{"n":2}'))
    several = ASKING.removesuffix("}") + ', "parallel_tool_calls": true}'
    both, first, only = (
        json.loads(step["reply"]) for step in puppet(several, ASKING, ASKING)["proof"]["steps"]
    )
    assert [call["args"] for call in both["function_calls"]] == [{"n": 2}, {"n": 3}]
    assert first == only == CALLED


@pytest.mark.parametrize(
    "broken",
    [
        '<tool_call>{"name": "my_count", "arguments": {"n": }</tool_call>',
        calling("{"),
        calling('{"n":1}{"of another":"tool"}'),
        calling('{"n":1}{"n":1}'),
        Reply({"error": {"message": "error parsing tool call: raw='{my_count'"}}, 500),
    ],
)
def test_a_broken_call_is_asked_for_again_and_then_pauses(puppet, model, broken):
    model.script(broken, ("my_count", {"n": 2}), broken, broken, broken)
    result = puppet(ASKING, ASKING)
    (mended,) = result["proof"]["steps"]
    assert json.loads(mended["reply"]) == CALLED and "warning" not in mended["notes"]
    assert model.prompts[0] == "Go." and "my_count" in model.prompts[1]
    assert (result["status"], len(model.prompts)) == ("paused", 5)
    assert "malformed" in result["error"]["message"] and "my_count" in result["error"]["message"]


def test_a_slip_that_gemini_reports_is_asked_for_again(puppet, provider_socket):
    with Gemini(provider_socket) as provider:
        provider.moves = [Reply({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]})] * 3
        result = puppet(ASKING, brain=provider.brain)
    assert "MALFORMED" in result["error"]["message"] and len(provider.requests) == 3


def test_a_slip_after_tools_were_refused_keeps_the_warning(puppet, model):
    refusal = Reply({"error": {"message": "Function tools are not supported. Use /v1/responses."}}, 400)
    model.script(refusal, json.dumps(CALLED)[:-2], json.dumps(CALLED))
    (step,) = puppet(ASKING)["proof"]["steps"]
    assert json.loads(step["reply"]) == CALLED
    assert all(words in step["notes"]["warning"] for words in ("in the prompt", "Responses"))


def failing(status, message, headers=SOON, **more):
    return Reply({"error": {"message": message, **more}}, status, headers)


RAW = {"raw": json.dumps({"error": {"message": "bad schema"}}), "error_type": "invalid_request"}
FAILURES = [
    (Reply({"status": "ok"}), 1, "model_error", ["status", "not a model's reply", "Check that"]),
    (Reply({"choices": []}), 1, "model_error", ["not a model's reply"]),
    (Reply("<!DOCTYPE html><title>Chat</title>"), 1, "model_error", ["a web page", "address"]),
    (Reply(""), 1, "model_error", ["an empty body"]),
    (Reply({"content": [{"text": "x"}]}), 1, "model_error", ["kind anthropic"]),
    (Reply("", 429, SOON), 4, "model_error", ["too many requests", "Wait a minute"]),
    (Reply("<html><title>Bad Gateway</title>", 502, SOON), 4, "model_error", ["“Bad Gateway”", "its log"]),
    (failing(500, "no user query found in messages"), 1, "prompt_cut", ["OLLAMA_CONTEXT_LENGTH"]),
    (failing(400, "prompt is too long: 9 tokens > 8 maximum"), 1, "prompt_cut", ["does not fit"]),
    (failing(403, "Input was flagged", metadata={"reasons": ["violence"]}), 1, "model_refused", ["violence"]),
    (failing(403, "Forbidden"), 1, "wrong_key", ["permissions"]),
    (failing(402, "Insufficient credits"), 1, "out_of_credit", ["limit on the key"]),
    (
        failing(400, "Provider returned error", metadata=RAW),
        1,
        "model_error",
        ["bad schema; invalid_request"],
    ),
    (failing(200, "Slow down", code=429), 4, "model_error", ["error 429", "rate limit"]),
    (failing(200, "Pay up", code=402), 1, "out_of_credit", ["Pay up"]),
    (
        Reply({"choices": [{"error": {"code": 502, "message": "Gone"}}]}, 200, SOON),
        4,
        "model_error",
        ["Gone"],
    ),
    (failing(503, "Never", {**SOON, "x-should-retry": "false"}), 1, "model_error", ["Never"]),
    (failing(400, "Again", {**SOON, "x-should-retry": "true"}), 4, "model_error", ["Again"]),
]


@pytest.mark.parametrize(("reply", "tries", "code", "words"), FAILURES)
def test_a_failure_names_its_cause_and_the_next_step(puppet, model, reply, tries, code, words):
    model.answer = lambda prompt: reply
    error = puppet("infer:x", brain={**model.brain, "key": KEY})["error"]
    assert (error["code"], len(model.prompts)) == (code, tries)
    assert [each for each in words if each not in error["message"]] == []


def test_retry_after_may_be_a_date(puppet, model):
    model.script(Reply("", 429, {"retry-after": formatdate(time.time() + 7250, usegmt=True), **SHOWN}))
    assert "Wait 7,2" in puppet("infer:x")["error"]["message"] and len(model.prompts) == 1


def test_a_key_for_several_workspaces_is_told_to_name_one(puppet, provider_socket):
    with Anthropic(provider_socket) as provider:
        provider.moves = [failing(400, "anthropic-workspace-id is required")]
        assert "--workspace" in puppet("infer:x", brain=provider.brain)["error"]["message"]
        assert puppet("infer:x", brain={**provider.brain, "workspace": " wrkspc_1 "})["status"] == "done"
    assert provider.requests[1].headers["anthropic-workspace-id"] == "wrkspc_1"


@pytest.mark.parametrize(("kind", "path"), [("responses", "/anthropic/v1/messages"), ("anthropic", "/")])
def test_claude_on_azure(puppet, kind, path, provider_socket):
    with Anthropic(provider_socket) as provider:
        provider.base = "/anthropic/v1"
        brain = {**provider.brain, "kind": kind, "url": provider.url + path, "preset": "azure"}
        assert puppet("infer:x", brain=brain)["stdout"] == "ready\n"


def test_anthropics_word_for_a_wrong_model_is_not_read_as_a_wrong_address(puppet, provider_socket):
    with Anthropic(provider_socket) as provider:
        provider.moves = [
            failing(404, text, type="not_found_error") for text in ("model: claude-x", "Not found")
        ]
        model, address = (puppet("infer:x", brain=provider.brain)["error"] for _ in range(2))
    assert model["code"] == "unknown_model" and "Check the model's name" in model["message"]
    assert address["code"] == "model_error" and "address" in address["message"]


def test_a_model_that_refuses_a_forced_call_keeps_its_tools(puppet, provider_socket):
    forced = ASKING[:-1] + ', "tool_choice": "required"}'
    with Anthropic(provider_socket) as provider:
        refusal = failing(400, 'tool_choice: type "tool" and "any" are not supported for this model.')
        provider.moves = [refusal, *[("my_count", {"n": 2})] * 2]
        steps = puppet(forced, ASKING, brain=provider.brain)["proof"]["steps"]
    assert [(json.loads(step["reply"]), step["notes"].get("warning")) for step in steps] == [
        (CALLED, None)
    ] * 2
    assert [seen.json["tool_choice"]["type"] for seen in provider.requests] == ["any", "auto", "auto"]
    assert "must be a call" in provider.requests[1].json["messages"][-1]["content"]
