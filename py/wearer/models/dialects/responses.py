"""OpenAI Responses, used without its server-side storage."""

import re

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought
from wearer.models.dialects.common import (
    bearer,
    listed_ids,
    lowest,
    made_up_id,
    present,
    take_call,
    up_to_second,
)
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_dict, a_text, dicts, texts, total

MODELS = "models"
_WITHOUT_REASONING = re.compile(r"gpt-[34]|chat")  # these refuse a request for encrypted reasoning
_FEWEST_TOKENS = 16  # a lower limit is refused
headers = bearer
models = listed_ids


def request(endpoint: Endpoint, conversation: Conversation) -> tuple[str, Json]:
    items: list[Json] = []
    for position, turn in enumerate(conversation.turns):
        if isinstance(turn, Said):
            items.append(
                {
                    "role": turn.role,
                    "content": turn.text,
                    **present(phase=a_text(a_dict(turn.echo).get("phase"))),
                }
            )
        else:
            items += _exchange(turn, made_up_id(position))
    body = {"model": endpoint.model, "input": items, "store": False, "stream": False}
    most = lowest(
        endpoint.max_tokens, conversation.max_tokens and max(conversation.max_tokens, _FEWEST_TOKENS)
    )
    body |= present(instructions=conversation.system, max_output_tokens=most)
    if conversation.tools:
        # Strict mode, the default here, refuses any schema with an optional field.
        body["tools"] = [
            {"type": "function", **tool._asdict(), "strict": False} for tool in conversation.tools
        ]
        body["parallel_tool_calls"] = False
        mode, name = conversation.tool_choice
        if mode != "auto":
            body["tool_choice"] = {"type": "function", "name": name} if name else mode
        if not _WITHOUT_REASONING.search(endpoint.model):
            body["include"] = ["reasoning.encrypted_content"]
    return "responses", body


def _exchange(turn: Called, spare_id: str) -> list[Json]:
    call = {"call_id": spare_id, "name": turn.call.name, "arguments": as_text(turn.call.args)}
    remark = [{"role": "assistant", "content": turn.text}] if turn.text else []
    items = dicts(turn.echo) or [*remark, {"type": "function_call", **call}]
    call_id = next((item["call_id"] for item in items if "call_id" in item), spare_id)
    return [*items, {"type": "function_call_output", "call_id": call_id, "output": as_text(turn.result)}]


def thought(reply: Json) -> Thought:
    output, usage = dicts(reply.get("output")), a_dict(reply.get("usage"))
    messages, thinking = (
        [item for item in output if item.get("type") == kind] for kind in ("message", "reasoning")
    )
    # Commentary is what the model says on the way. It is the answer only where there is no other.
    answers = [item for item in messages if item.get("phase") != "commentary"]
    remarks = [item for item in messages if answers and item.get("phase") == "commentary"]
    answers = answers or messages
    reasoning = texts(_within(thinking, "summary") or _within(thinking, "content"))
    read = Thought(
        text=texts(_within(answers)),
        reasoning="\n".join(filter(None, [reasoning, texts(_within(remarks))])),
        echo=present(phase=a_text(answers[-1].get("phase"))) if answers else None,
        refusal=texts(_within(messages), "refusal"),
        stop=a_text(a_dict(reply.get("incomplete_details")).get("reason") or reply.get("status")),
        tokens_in=total(usage.get("input_tokens")),
        tokens_cached=total(a_dict(usage.get("input_tokens_details")).get("cached_tokens")) or 0,
        tokens_out=total(usage.get("output_tokens")),
    )
    if read.stop == "content_filter":
        read.refusal = read.refusal or read.stop
    if calls := [item for item in output if item.get("type") == "function_call"]:
        take_call(read, calls[0].get("name"), calls[0].get("arguments"), up_to_second(output, calls))
    return read


def _within(items: list[Json], key: str = "content") -> list[Json]:
    return [part for item in items for part in dicts(item.get(key))]
