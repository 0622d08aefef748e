"""Ollama answers a whole conversation, or the run pauses."""

import json

import pytest

from support.mock_ollama import MockOllama

TOOL = {"name": "count", "parameters": {"type": "object", "properties": {"n": {"type": "integer"}}}}


@pytest.fixture
def ollama(provider_socket):
    with MockOllama(provider_socket) as server:
        yield server


def talk(words):
    said = ["heron", "tide " * (words // 2), "tide " * (words // 2)]
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(said)]
    return "infer:" + json.dumps({"messages": messages})


def replies(result):
    assert result["status"] == "done", result["error"]
    assert not any("warning" in step["notes"] for step in result["proof"]["steps"])
    return [json.loads(step["reply"]) for step in result["proof"]["steps"]]


@pytest.mark.parametrize("given", [{}, {"preset": "ollama"}, {"kind": "responses"}, {"kind": "anthropic"}])
def test_a_conversation_larger_than_its_context_is_answered_whole(puppet, ollama, given):
    result = puppet(talk(6000), talk(10), talk(7000), brain=ollama.brain | given)
    assert replies(result) == [{"text": "heron"}] * 3
    assert ollama.loads == [4096, 16_384]  # each change reloads the model
    assert [seen.path for seen in ollama.chats] == ["/api/chat"] * 4


def test_short_prompts_keep_its_own_context_and_are_sent_once(puppet, ollama):
    assert replies(puppet(talk(10), talk(20), brain=ollama.brain)) == [{"text": "heron"}] * 2
    assert (ollama.loads, len(ollama.chats)) == ([4096], 2)


def test_a_short_prompt_that_outgrows_a_small_context_is_answered_whole(puppet, ollama):
    ollama.default = 256
    assert replies(puppet(talk(300), brain=ollama.brain)) == [{"text": "heron"}]


def test_a_conversation_larger_than_the_model_can_hold_pauses(puppet, ollama):
    ollama.trained = 8192
    ollama.routes["/api/show"]["model_info"]["llama.context_length"] = 8192
    result = puppet(talk(9000), brain=ollama.brain)
    assert (result["error"]["code"], result["stdout"]) == ("prompt_cut", "")
    assert "holds 8,192 tokens at most" in result["error"]["message"]


def test_a_reply_that_fills_the_context_gets_more_room_once(puppet, ollama):
    ollama.reply_tokens = 5000
    assert replies(puppet(talk(10), brain=ollama.brain)) == [{"text": "heron"}]
    ollama.reply_tokens = 1_000_000
    error = puppet(talk(10), brain=ollama.brain | {"preset": "ollama"})["error"]
    assert error["code"] == "reply_cut" and "context of 16,384" in error["message"]


def test_a_reply_that_ollama_gave_up_on_pauses(puppet, ollama):
    ollama.routes["/api/chat"] = {"message": {"content": "0 0 0"}, "done": False}
    assert puppet("infer:x", brain=ollama.brain | {"preset": "ollama"})["error"]["code"] == "reply_cut"


@pytest.mark.parametrize("lacks", ["the settings", "its own routes"])
@pytest.mark.parametrize("request_", [talk(6000), "infer:" + "tide " * 6000], ids=["messages", "one text"])
def test_an_ollama_that_cannot_be_told_to_keep_the_prompt_pauses(puppet, provider_socket, lacks, request_):
    with MockOllama(provider_socket, version="0.12.5") as old:
        if lacks == "its own routes":
            old.routes = {path: route for path, route in old.routes.items() if path.startswith("/v1")}
        result = puppet(talk(400), request_, brain=old.brain)
    assert (result["error"]["code"], json.loads(result["stdout"])) == ("prompt_cut", {"text": "heron"})
    assert "0.12.6" in result["error"]["message"] and len(old.chats) == 2


def test_a_call_goes_back_with_its_thinking_and_its_result(puppet, ollama):
    call = {"name": "count", "args": {"n": 2}}
    made = {"id": "call_a", "function": {"name": "count", "arguments": {"n": 2}}}
    ollama.extras = [{"content": "", "thinking": "Let me see.", "tool_calls": [made]}]
    first = {"messages": [{"role": "user", "content": "Go."}], "tools": [TOOL]}
    later = [
        {"role": "assistant", "content": None, "tool_calls": [made]},
        {"role": "tool", "tool_call_id": "call_a", "content": "Found."},
    ]
    second = {**first, "messages": first["messages"] + later, "tool_choice": "none"}
    requests = [f"infer:{json.dumps(each)}" for each in (first, second)]
    assert replies(puppet(*requests, brain=ollama.brain | {"preset": "ollama"}))[0] == {"function_call": call}
    system, _, called, result = ollama.chats[1].json["messages"]
    assert "Call no function" in system["content"]
    assert (called["thinking"], called["tool_calls"]) == ("Let me see.", [made])
    assert (result["content"], result["tool_name"], result["tool_call_id"]) == ("Found.", "count", "call_a")
