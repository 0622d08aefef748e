"""A reply that the model did not finish, or gave to part of its prompt, does not reach the hermit."""

import json

import pytest

from support.hermits import built
from support.loopback import Reply
from support.providers import Anthropic, Chat, Gemini, Responses
from support.streams import TEXTS

DOSE = "The safe dose is 1"
TOOL = {"name": "count", "parameters": {"type": "object"}}
LONG = "The tide came in again, and went out. " * 3053  # 116,014 characters


def asking(*said, **settings):
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(said)]
    return "infer:" + json.dumps({"messages": messages, **settings})


def chat(stop, text=DOSE, **usage):
    return {"choices": [{"message": {"content": text}, "finish_reason": stop}], "usage": usage}


def responses(**ending):
    return {"output": [{"type": "message", "content": [{"text": DOSE}]}], **ending}


def anthropic(stop):
    return {"content": [{"type": "text", "text": DOSE}], "stop_reason": stop}


def gemini(stop):
    return {"candidates": [{"content": {"parts": [{"text": DOSE}]}, "finishReason": stop}]}


@pytest.mark.parametrize(
    ("kind", "reply", "cause"),
    [
        (Chat, chat("length"), "--max-tokens"),
        (Chat, chat("model_length"), "filled its context"),
        (Chat, chat("content_filter"), "A filter"),
        (Chat, chat("abort"), "broke it off"),
        (Responses, responses(incomplete_details={"reason": "max_output_tokens"}), "ran out of tokens"),
        (Responses, responses(incomplete_details={"reason": "content_filter"}), "A filter"),
        (Responses, responses(status="incomplete"), "broke it off"),
        (Anthropic, anthropic("max_tokens"), "ran out of tokens"),
        (Anthropic, anthropic("model_context_window_exceeded"), "filled its context"),
        (Anthropic, anthropic("refusal"), "A filter"),
        (Gemini, gemini("MAX_TOKENS"), "ran out of tokens"),
        (Gemini, gemini("CONTINUATION"), "ran out of tokens"),
        (Gemini, gemini("RECITATION"), "A filter"),
    ],
)
def test_an_unfinished_reply_pauses(puppet, provider_socket, kind, reply, cause):
    with kind(provider_socket) as provider:
        provider.moves = [Reply(reply)]
        result = puppet("infer:x", brain=provider.brain)
    assert (result["status"], result["error"]["code"], result["stdout"]) == ("paused", "reply_cut", "")
    assert [each for each in (f"“{DOSE}”", cause, "accept") if each not in result["error"]["message"]] == []


@pytest.mark.parametrize(
    ("kind", "finished", "cut"),
    [
        (Chat, '"stop"', '"length"'),
        (Responses, "response.completed", "response.incomplete"),
        (Anthropic, "end_turn", "max_tokens"),
        (Gemini, "STOP", "MAX_TOKENS"),
    ],
)
def test_an_unfinished_stream_pauses(puppet, provider_socket, kind, finished, cut):
    with kind(provider_socket) as provider:
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in TEXTS[kind])
        provider.moves = [Reply(stream.replace(finished, cut))]
        assert puppet("infer:x", brain=provider.brain)["error"]["code"] == "reply_cut"


@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": [{"function": {"name": "count", "arguments": '{"n": 1'}}]},
        {"tool_calls": [{"function": {"name": "count", "arguments": ""}}]},
        {"content": '<tool_call>{"name": "count", "arguments": {"n": 1'},
    ],
)
def test_a_cut_call_pauses_and_is_paid_for_once(puppet, model, message):
    model.script(Reply({"choices": [{"message": message, "finish_reason": "length"}]}))
    result = puppet(asking("Go.", tools=[TOOL]))
    assert (result["error"]["code"], result["stdout"], len(model.prompts)) == ("reply_cut", "", 1)


@pytest.mark.parametrize(
    ("hermits", "wearers", "written", "status"),
    [
        (500, None, 500, "done"),
        (500, 900, 500, "done"),
        (500, 490, 490, "paused"),
        (500, None, 128, "paused"),
    ],
)
def test_only_the_hermits_own_limit_is_its_affair(puppet, model, hermits, wearers, written, status):
    model.script(Reply(chat("length", completion_tokens=written)))
    result = puppet(asking("Go.", max_tokens=hermits), brain={**model.brain, "max_tokens": wearers})
    assert (result["status"], DOSE in result["stdout"]) == (status, status == "done")
    assert not any("warning" in step["notes"] for step in result["proof"]["steps"])


def test_a_function_may_report_a_cut(warm_page, publisher):
    def outcome(**reply):
        script = "([card, reply]) => wearer.wear({card, args: ['infer:x'], brain: () => reply})"
        result = warm_page.evaluate(script, [publisher.publish(built("puppet")), {"text": DOSE, **reply}])
        return result["error"] or result["stdout"]

    assert outcome(finish_reason="stop") == f"{DOSE}\n"
    assert outcome(prompt_cut=True)["code"] == "prompt_cut"
    error = outcome(finish_reason="length", warning="It writes ten words. Pay more.")
    assert error["code"] == "reply_cut" and "Pay more, then resume" in error["message"]


@pytest.mark.parametrize(
    ("said", "usage", "is_cut"),
    [
        ([LONG], {"prompt_tokens": 2048}, True),
        ([LONG], {"prompt_tokens": 16_000}, True),
        ([LONG, "Yes.", "Tides? " * 700], {"prompt_tokens": 2048}, True),
        ([LONG, "Yes.", "Why?"], {"prompt_tokens": 3000}, True),
        ([LONG], {"prompt_tokens": 27_000}, False),
        ([LONG], {"prompt_tokens": 0}, False),
        ([" " * 60_000 + "-" * 56_000], {"prompt_tokens": 2048}, False),
        ([LONG], {"prompt_tokens": 2048, "prompt_tokens_details": {"cached_tokens": 25_000}}, False),
        ([LONG], {"prompt_tokens": 2048, "cache_read_input_tokens": 25_000}, False),
        ([LONG, "Yes.", "Tides? " * 700], {"prompt_tokens": 1400}, False),  # a cache that it does not mention
    ],
    ids=range(10),
)
def test_too_few_prompt_tokens_pause(puppet, model, said, usage, is_cut):
    model.script(Reply(chat("stop", **usage)))
    result = puppet(asking(*said))
    assert (result["status"], DOSE in result["stdout"]) == ("paused" if is_cut else "done", not is_cut)
    if is_cut:
        assert result["error"]["code"] == "prompt_cut"
        assert f"{usage['prompt_tokens']:,} tokens" in result["error"]["message"]


def test_reasoning_that_begins_like_a_sentence_is_left_out(puppet, model):
    model.script("<think> is 7 prime?</think>Yes.")
    assert puppet("infer:x")["stdout"] == "Yes.\n"


@pytest.mark.parametrize(
    ("refusal", "allowed"),
    [
        ("max_tokens: 64000 > 8192, which is the maximum allowed number of output tokens for mock", 8192),
        ("input length and `max_tokens` exceed context limit: 180000 + 64000 > 200000", 20_000),
    ],
)
def test_anthropic_may_write_as_much_as_it_allows(puppet, provider_socket, refusal, allowed):
    with Anthropic(provider_socket) as provider:
        provider.moves = [Reply({"error": {"message": refusal}}, 400)]
        assert puppet("infer:x", asking("Go.", max_tokens=100_000), brain=provider.brain)["status"] == "done"
    assert [seen.json["max_tokens"] for seen in provider.requests] == [64_000, allowed, 100_000]


def test_an_accepted_reply_marks_the_result_and_is_not_paid_for_again(puppet, model):
    model.script(Reply(chat("length")))
    paused = puppet("infer:x")
    result = puppet("infer:x", resume=paused["proof"], accept=paused["held"])
    assert (result["status"], result["stdout"], len(model.prompts)) == ("done", f"{DOSE}\n", 1)
    assert ["did not finish" in warning for warning in result["warnings"]] == [True]
