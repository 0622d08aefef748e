"""A real guest asks each dialect, and a loopback server holds both directions to the official SDK's types."""

import copy
import json

import pytest
from google.genai.types import FinishReason

from support.hermits import built
from support.loopback import Reply
from support.sdks import SDKS, AnthropicSdk, ChatSdk, GeminiSdk, ResponsesSdk
from support.wearing import wear_as_json
from wearer.models.dialects import DIALECTS

GO = {"role": "user", "content": "Go."}
CALL = {"name": "look up", "args": {"n": 2}}
CALLED = [{"role": "model", "function_call": CALL}, {"role": "tool", "content": "Found."}]
SCHEMA = {"type": ["null", "object"], "properties": {"n": {"type": "INTEGER"}, "extra": True}}
TOOLS = [{"name": "look up", "description": "Finds.", "parameters": SCHEMA}, {"name": "other"}]
ONE_CALL = {"disable_parallel_tool_use": True}
CHOICES = {
    "openai": ["none", "required", {"type": "function", "function": {"name": "look_up"}}],
    "responses": ["none", "required", {"type": "function", "name": "look_up"}],
    "anthropic": [
        {"type": "none"},
        {"type": "any", **ONE_CALL},
        {"type": "tool", "name": "look_up", **ONE_CALL},
    ],
    "gemini": [
        {"functionCallingConfig": config}
        for config in (
            {"mode": "NONE"},
            {"mode": "ANY"},
            {"mode": "ANY", "allowedFunctionNames": ["look_up"]},
        )
    ],
}


@pytest.fixture(params=SDKS)
def server(request):
    with request.param() as running:
        yield running


def only(kind):
    return pytest.mark.parametrize("server", [kind], indirect=True)


@pytest.fixture
def ask(server, publisher):
    """Gives the steps of a run that must end well."""

    def run(*requests, card=None, **brain):
        args = [f"infer:{each if isinstance(each, str) else json.dumps(each)}" for each in requests]
        published = publisher.publish(built("puppet"), **(card or {}))
        result = wear_as_json({"card": published, "args": args, "brain": server.brain | brain})
        assert result["status"] == "done", result["error"]
        return result["proof"]["steps"]

    return run


def asking(*later, **settings):
    return {"system": "Be brief.", "messages": [GO, *later], "tools": TOOLS, **settings}


def limit_in(body):
    fields = body.get("generationConfig", body)
    names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")
    return next((fields[name] for name in names if name in fields), None)


def test_a_plain_prompt(server, ask):
    server.moves = ["Hello."]
    (step,) = ask("Hi")
    assert (step["reply"], step["notes"]["tokens_in"], step["notes"]["tokens_out"]) == ("Hello.", 11, 7)
    assert server.requests[0].json.get("stream") is (None if server.kind == "gemini" else False)


def test_a_call_goes_back_with_its_result_and_what_was_issued(server, ask):
    server.moves = [("look_up", {"n": 2}), "Done."]
    steps = ask(asking(), asking(*CALLED), card={"interface": "Takes a task in plain text."})
    assert [json.loads(step["reply"]) for step in steps] == [{"function_call": CALL}, {"text": "Done."}]
    sent = server.requests[1].body.decode()
    assert sent.count('"issued"') == 2 and "Found." in sent
    assert ('"c2ln"' in sent) == (server.kind != "openai")  # Chat Completions has no signature


def test_a_history_from_elsewhere_with_a_remark_and_a_late_text(server, ask):
    server.moves = ["Done."]
    ask(asking({"role": "assistant", "content": "Looking."}, *CALLED, {"role": "user", "content": "Hurry."}))
    body = server.requests[0].json
    turns = body.get("messages") or body.get("input") or body["contents"]
    assert [turn.get("role") or turn["type"] for turn in turns] == {
        "openai": ["system", "user", "assistant", "tool", "assistant", "user"],
        "responses": ["user", "assistant", "function_call", "function_call_output", "assistant", "user"],
        "anthropic": ["user", "assistant", "user", "assistant", "user"],
        "gemini": ["user", "model", "user", "model", "user"],
    }[server.kind]
    assert "Looking." in json.dumps(turns)


def test_a_hermits_tool_choice(server, ask):
    server.moves = ["a", "b", "c"]
    ask(*(asking(tool_choice=choice) for choice in ("none", "required", "look up")))
    key = "toolConfig" if server.kind == "gemini" else "tool_choice"
    assert [seen.json[key] for seen in server.requests] == CHOICES[server.kind]


@pytest.mark.parametrize(("wearers", "sent"), [(None, [50, 900]), (100, [50, 100])])
def test_a_hermits_token_limit_under_the_wearers(server, ask, wearers, sent):
    server.moves = ["a", "b"]
    ask(asking(max_tokens=50), asking(maxOutputTokens=900), max_tokens=wearers, preset="openai")
    assert [limit_in(seen.json) for seen in server.requests] == sent


@only(ResponsesSdk)
def test_a_limit_below_what_responses_takes_is_raised(server, ask):
    server.moves = ["a"]
    ask(asking(max_tokens=1))
    assert limit_in(server.requests[0].json) == 16


def test_both_settings_reach_a_model_whose_tools_are_in_the_prompt(server, ask):
    server.moves = [json.dumps({"function_call": CALL})] * 2
    steps = ask(
        asking(*CALLED, tool_choice="look up", max_tokens=50), asking(tool_choice="none"), tools="prompt"
    )
    first, second = (seen.json for seen in server.requests)
    assert "must be a call to look up" in str(first) and limit_in(first) == 50
    assert "Call no function" in str(second) and not {"tools", "tool_choice", "toolConfig"} & first.keys()
    assert [list(json.loads(step["reply"])) for step in steps] == [["function_call"], ["text"]]


@only(AnthropicSdk)
def test_a_model_that_refuses_a_forced_call_is_asked_in_words(server, ask):
    refusal = {"error": {"message": 'tool_choice: type "any" is not supported for this model.'}}
    server.moves = [Reply(refusal, 400), ("look_up", {"n": 2})]
    (step,) = ask(asking(tool_choice="required"))
    assert json.loads(step["reply"]) == {"function_call": CALL}
    assert "must be a call" in server.requests[1].json["messages"][-1]["content"]


def spoilt(node):
    """Copies with one unknown key or one wrong type, at each place but within a hermit's own JSON."""
    if isinstance(node, dict):
        yield {**node, "unheard_of": 1}
    if not isinstance(node, dict | list):
        yield 7 if isinstance(node, str) else str(node)
        return
    for key in node if isinstance(node, dict) else range(len(node)):
        is_free = key in ("parameters", "input_schema", "parametersJsonSchema", "args", "response")
        if not (is_free or (key == "input" and isinstance(node[key], dict)) or node[key] is None):
            for child in spoilt(node[key]):
                changed = copy.copy(node)
                changed[key] = child
                yield changed


def test_the_check_fails_on_an_unknown_key_or_a_wrong_type_anywhere(server, ask):
    server.moves = [("look_up", {"n": 2}), "Done."]
    ask(asking(), asking(*CALLED, tool_choice="look up", max_tokens=50))
    bodies = list(spoilt(server.requests[1].json))
    assert len(bodies) > 30
    assert [body for body in bodies if server.accepts(body)] == []


@only(ResponsesSdk)
def test_commentary_is_no_part_of_the_answer_and_a_phase_goes_back(server, ask):
    server.moves = ["Four.", "Five."]
    later = [{"role": "assistant", "content": "Four."}, GO, {"role": "assistant", "content": "Not ours."}, GO]
    first, _ = ask(asking(), asking(*later))
    assert json.loads(first["reply"]) == {"text": "Four."}
    assert [item.get("phase") for item in server.requests[1].json["input"]] == [
        None,
        "final_answer",
        None,
        None,
        None,
    ]


@only(AnthropicSdk)
@pytest.mark.parametrize("workspace", [None, "wrkspc_01Ab"])
def test_the_workspace_is_a_header(server, ask, workspace):
    server.moves = ["a"]
    ask("Hi", workspace=workspace)
    assert server.requests[0].headers.get("anthropic-workspace-id") == workspace


@only(ChatSdk)
def test_ollama_gets_its_reasoning_back_and_the_choice_in_words(server, ask):
    called = server.reply(("look_up", {"n": 2})).to_dict()
    called["choices"][0]["message"]["reasoning"] = "Let me see."
    server.moves = [Reply(called), "Done."]
    server.routes |= dict.fromkeys(("/api/version", "/api/ps"), Reply("", 404))  # a proxy offers only /v1
    server.accepts = lambda body: True  # `reasoning` is Ollama's addition to OpenAI's types
    ask(asking(), asking(*CALLED, tool_choice="none"), preset="ollama")
    system, _, call, _ = [seen for seen in server.requests if seen.body][1].json["messages"]
    assert call["reasoning"] == "Let me see." and "Call no function" in system["content"]


@only(GeminiSdk)
@pytest.mark.parametrize("stop", [FinishReason.MALFORMED_FUNCTION_CALL, FinishReason.UNEXPECTED_TOOL_CALL])
def test_geminis_slips_are_not_refusals(server, stop):
    reply = server.reply(("f", {}), stop).model_dump(mode="json", by_alias=True, exclude_unset=True)
    thought = DIALECTS["gemini"].thought(reply)
    assert (thought.slip, thought.refusal, thought.calls) == (stop.value, "", [])


def test_arguments_that_are_no_object_are_a_slip(server):
    reply = server.reply(("f", {"n": 2})).model_dump_json(by_alias=True, exclude_unset=True)
    broken = reply.replace('{\\"n\\": 2}', '{\\"n\\": ').replace('{"n":2}', "[2]")
    thought = DIALECTS[server.kind].thought(json.loads(broken))
    assert "cannot be read" in thought.slip and not (thought.refusal or thought.calls)


@only(AnthropicSdk)
def test_asking_again_after_a_slip_keeps_the_order_and_leaves_no_stale_signature(server, ask):
    server.moves = [("", {}), ("look_up", {"n": 2}), "Done."]
    ask(asking(*CALLED), asking(*CALLED, *CALLED))
    _, again, later = server.requests
    assert [turn["role"] for turn in again.json["messages"]] == ["user", "assistant"] * 2 + ["user"]
    assert b"signature" not in later.body
