import json

import pytest

from support.hermits import ROOT
from support.loopback import Reply
from support.providers import KEY, PROVIDERS, Anthropic, Chat, Gemini, Responses

DATA = {"query": [ROOT / "hermits/data-profiler/sample.csv"]}
LOOP = [("run_sql", {"sql": "SELECT 6 * 7"}), ("run_sql", {"sql": "SELECT 'é' || 9"}), "It is 42."]
OUTAGE = Reply({"error": {"message": "come back later"}}, 400)


@pytest.fixture(params=PROVIDERS)
def provider(request, provider_socket):
    with request.param(provider_socket) as server:
        yield server
    assert not server.rejected


def thoughts(result):
    return [step for step in result["proof"]["steps"] if step["import"] == "infer"]


def asking(system, *turns):
    """A request in ADK's style, in which each of `turns` is a call that has been answered."""
    messages = [{"role": "user", "parts": [{"text": "Go."}]}]
    for name, args in turns:
        messages.append({"role": "model", "parts": [{"functionCall": {"name": name, "args": args}}]})
        messages.append(
            {"role": "user", "parts": [{"functionResponse": {"name": name, "response": {"n": 1}}}]}
        )
    schema = {"type": "OBJECT", "properties": {"type": {"type": "NUMBER", "nullable": True}}}
    tools = [{"functionDeclarations": [{"name": "2d.look up", "parameters": schema}]}, {"googleSearch": {}}]
    return "infer:" + json.dumps(
        {"system": {"parts": [{"text": system}]}, "messages": messages, "tools": tools}
    )


@pytest.mark.parametrize("interrupted", [False, True])
def test_a_three_turn_tool_loop(wear, provider, interrupted):
    provider.moves = [LOOP[0], OUTAGE, *LOOP[1:]] if interrupted else list(LOOP)
    result = wear("data-profiler", task="How much?", brain=provider.brain, grants=DATA)
    if interrupted:
        assert result["status"] == "paused" and "come back later" in result["error"]["message"]
        result = wear(None, resume=result["proof"], brain=provider.brain, grants=DATA)
    assert result["status"] == "done" and "> It is 42." in result["stdout"]
    assert "[42]" in provider.results[0] and len(provider.results) == 2
    assert (provider.foreign, len(provider.requests)) == (0, 3 + interrupted)
    notes = thoughts(result)[-1]["notes"]
    assert (notes, result["reasoning"][-1]) == ({"tokens_in": 11, "tokens_out": 7}, "pondering")
    assert "pondering" not in json.dumps(result["proof"])
    assert KEY not in json.dumps(result)


def test_a_loop_goes_on_with_another_provider(wear, provider):
    with Anthropic() as first:
        first.moves = [LOOP[0], OUTAGE]
        paused = wear("data-profiler", task="How much?", brain=first.brain, grants=DATA)
    provider.moves = LOOP[1:]
    assert wear(None, resume=paused["proof"], brain=provider.brain, grants=DATA)["status"] == "done"
    assert provider.foreign == 1


@pytest.mark.parametrize(("system", "foreign"), [("Be brief.", 0), ("Rewritten.", 1)])
def test_echoes_go_back_unless_the_history_was_rewritten(puppet, provider, system, foreign):
    provider.moves = [("_2d_look_up", {"type": 2.0}), "Done."]
    result = puppet(asking("Be brief."), asking(system, ("2d.look up", {"type": 2})), brain=provider.brain)
    assert [json.loads(line) for line in result["stdout"].splitlines()] == [
        {"function_call": {"name": "2d.look up", "args": {"type": 2}}},
        {"text": "Done."},
    ]
    assert provider.foreign == foreign


def test_a_plain_prompt_gets_plain_text(puppet, provider):
    assert puppet('infer:{"messages": 3}', brain=provider.brain)["stdout"] == "ready\n"


@pytest.mark.parametrize(
    ("kind", "reply", "words"),
    [
        (Chat, {"choices": [{"message": {"content": None, "refusal": "I would rather not"}}]}, "rather not"),
        (
            Chat,
            {"choices": [{"message": {"content": "So"}, "error": {"message": "upstream died"}}]},
            "upstream died",
        ),
        (Chat, {"choices": [{"message": {"content": "<think>Hm"}, "finish_reason": "length"}]}, "length"),
        (Chat, Reply({"error": {"message": "No money", "type": "insufficient_quota"}}, 429), "No money"),
        (
            Chat,
            Reply(
                [{"error": {"message": "Wait"}}],
                429,
                {"retry-after": "900", "access-control-expose-headers": "*"},
            ),
            "Wait",
        ),
        (
            Responses,
            {"output": [{"type": "message", "content": [{"refusal": "I would rather not"}]}]},
            "rather not",
        ),
        (Responses, {"output": [], "error": {"message": "it broke"}}, "it broke"),
        (
            Anthropic,
            {
                "content": [{"type": "text", "text": "So"}],
                "stop_reason": "refusal",
                "stop_details": {"category": "cyber"},
            },
            "cyber",
        ),
        (Gemini, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, "PROHIBITED_CONTENT"),
    ],
)
def test_a_final_failure_pauses_at_once_with_the_providers_words(puppet, kind, reply, words, provider_socket):
    with kind(provider_socket) as provider:
        provider.moves = [reply if isinstance(reply, Reply) else Reply(reply)]
        result = puppet("infer:x", brain=provider.brain)
    assert (result["status"], result["stdout"], len(provider.requests)) == ("paused", "", 1)
    assert words in result["error"]["message"]


@pytest.mark.parametrize(("failures", "status"), [(3, "done"), (4, "paused")])
def test_passing_errors_are_retried(puppet, model, failures, status):
    soon = {"retry-after-ms": "5", "access-control-expose-headers": "*"}
    model.script(*[Reply("busy", code, soon) for code in (429, 500, 529, 503)[:failures]], "fine")
    assert (puppet("infer:x")["status"], len(model.prompts)) == (status, 4)


def test_a_model_without_tools_gets_them_in_the_prompt(wear, model):
    call = (
        'Let me look.\n```json\n{"function_call": {"name": "run_sql", "args": {"sql": "SELECT 6 * 7"}}}\n```'
    )
    model.script(
        Reply({"error": {"message": "mock does not support tools"}}, 400), call, '{"text": "It is 42."}'
    )
    result = wear("data-profiler", grants=DATA)
    assert "> It is 42." in result["stdout"] and "[42]" in model.prompts[-1]
    assert ["tools" in seen.json for seen in model.requests] == [True, False, False]
    assert "run_sql" in model.requests[1].json["messages"][0]["content"]
    assert "in the prompt" in thoughts(result)[0]["notes"]["warning"]


@pytest.mark.parametrize(("field", "size"), [({}, 100), ({"buffer_bytes": 262_144}, 300)])
def test_a_buffer_in_words_counts_unless_the_card_has_the_key(puppet, model, verify, field, size):
    """Stored proofs and mounted cards always have the key."""
    model.script("x" * 300)
    result = puppet("infer:x", card={"interface": "Plain text, in a 100-byte buffer.", **field})
    assert result["stdout"] == "x" * size + "\n"
    assert verify(result["proof"])["ok"]
