"""Anthropic Messages."""

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, ToolChoice
from wearer.models.dialects.common import listed_ids, lowest, made_up_id, present, take_call, up_to_second
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_dict, a_text, dicts, texts, total

MODELS = "models?limit=1000"
# Required, and thinking counts against it. More would not arrive in time. A model with less tells its limit.
MAX_TOKENS = 64_000
models = listed_ids


def headers(endpoint: Endpoint) -> dict[str, str]:
    always = {"anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true"}
    return always | present(**{"x-api-key": endpoint.key, "anthropic-workspace-id": endpoint.workspace})


def request(endpoint: Endpoint, conversation: Conversation) -> tuple[str, Json]:
    messages: list[Json] = []
    for position, turn in enumerate(conversation.turns):
        if isinstance(turn, Said):
            messages.append({"role": turn.role, "content": turn.text})
        else:
            messages += _exchange(turn, made_up_id(position))
    most = lowest(endpoint.max_tokens, conversation.max_tokens) or MAX_TOKENS
    body: Json = {"model": endpoint.model, "messages": messages, "max_tokens": most, "stream": False}
    body |= present(system=conversation.system)
    if conversation.tools:
        body["tools"] = [
            present(name=tool.name, description=tool.description, input_schema=tool.parameters)
            for tool in conversation.tools
        ]
        body["tool_choice"] = _choice(conversation.tool_choice)
    return "messages", body


def _choice(choice: ToolChoice) -> Json:
    if choice.mode == "none":
        return {"type": "none"}
    kind = "auto" if choice.mode == "auto" else "tool" if choice.name else "any"
    return present(type=kind, name=choice.name, disable_parallel_tool_use=True)


def _exchange(turn: Called, spare_id: str) -> list[Json]:
    call = {"type": "tool_use", "id": spare_id, "name": turn.call.name, "input": turn.call.args}
    remark = [{"type": "text", "text": turn.text}] if turn.text else []
    blocks = dicts(turn.echo) or [*remark, call]
    call_id = next((block.get("id") for block in blocks if block.get("type") == "tool_use"), spare_id)
    result = {"type": "tool_result", "tool_use_id": call_id, "content": as_text(turn.result)}
    return [{"role": "assistant", "content": blocks}, {"role": "user", "content": [result]}]


def thought(reply: Json) -> Thought:
    blocks, usage = dicts(reply.get("content")), a_dict(reply.get("usage"))
    read = Thought(
        text=texts(blocks),
        reasoning=texts(blocks, "thinking"),
        stop=a_text(reply.get("stop_reason")),
        tokens_in=total(*(count for name, count in usage.items() if name.endswith("input_tokens"))),
        tokens_out=total(usage.get("output_tokens")),
    )
    if read.stop == "refusal":
        read.refusal = as_text(reply.get("stop_details")) or read.stop
    if calls := [block for block in blocks if block.get("type") == "tool_use"]:
        take_call(read, calls[0].get("name"), calls[0].get("input"), up_to_second(blocks, calls))
    return read
