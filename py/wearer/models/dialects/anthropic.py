"""Anthropic Messages."""

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, grouped
from wearer.models.dialects.common import (
    answered,
    listed_ids,
    lowest,
    made_up_id,
    present,
    take_calls,
    temperature,
)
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
    for position, turn in grouped(conversation.turns):
        if isinstance(turn, Said):
            messages.append({"role": turn.role, "content": turn.text})
        else:
            messages += _exchange(turn, position)
    most = lowest(endpoint.max_tokens, conversation.max_tokens) or MAX_TOKENS
    body: Json = {"model": endpoint.model, "messages": messages, "max_tokens": most, "stream": False}
    body |= present(system=conversation.system) | temperature(conversation)
    if conversation.schema:
        body["output_config"] = {"format": {"type": "json_schema", "schema": conversation.schema}}
    if conversation.tools:
        body["tools"] = [
            present(name=tool.name, description=tool.description, input_schema=tool.parameters)
            for tool in conversation.tools
        ]
        body["tool_choice"] = _choice(conversation)
    return "messages", body


def _choice(conversation: Conversation) -> Json:
    choice = conversation.tool_choice
    if choice.mode == "none":
        return {"type": "none"}
    kind = "auto" if choice.mode == "auto" else "tool" if choice.name else "any"
    return present(type=kind, name=choice.name, disable_parallel_tool_use=not conversation.several_calls)


def _is_call(block: Json) -> bool:
    return block.get("type") == "tool_use"


def _exchange(group: list[Called], position: int) -> list[Json]:
    """All the results of one reply must come in one message."""
    remark = [{"type": "text", "text": group[0].text}] if group[0].text else []
    calls = [
        {"type": "tool_use", "id": made_up_id(at), "name": turn.call.name, "input": turn.call.args}
        for at, turn in enumerate(group, position)
    ]
    blocks = answered(dicts(group[0].echo), _is_call, len(group)) or [*remark, *calls]
    results = [
        {"type": "tool_result", "tool_use_id": call.get("id"), "content": as_text(turn.result)}
        for call, turn in zip(filter(_is_call, blocks), group, strict=False)
    ]
    return [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]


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
    take_calls(read, [(call.get("name"), call.get("input")) for call in filter(_is_call, blocks)], blocks)
    return read
