"""OpenAI Responses, used without its server-side storage."""

import re

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, grouped
from wearer.models.dialects.common import (
    answered,
    bearer,
    listed_ids,
    lowest,
    made_up_id,
    openai_format,
    present,
    take_calls,
    temperature,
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
    for position, turn in grouped(conversation.turns):
        if isinstance(turn, Said):
            items.append(
                {
                    "role": turn.role,
                    "content": turn.text,
                    **present(phase=a_text(a_dict(turn.echo).get("phase"))),
                }
            )
        else:
            items += _exchange(turn, position)
    body = {"model": endpoint.model, "input": items, "store": False, "stream": False}
    most = lowest(
        endpoint.max_tokens, conversation.max_tokens and max(conversation.max_tokens, _FEWEST_TOKENS)
    )
    body |= present(instructions=conversation.system, max_output_tokens=most) | temperature(conversation)
    if form := openai_format(endpoint, conversation):
        body["text"] = {"format": form}
    if conversation.tools:
        # Strict mode, the default here, refuses any schema with an optional field.
        body["tools"] = [
            {"type": "function", **tool._asdict(), "strict": False} for tool in conversation.tools
        ]
        body["parallel_tool_calls"] = conversation.several_calls
        mode, name = conversation.tool_choice
        if mode != "auto":
            body["tool_choice"] = {"type": "function", "name": name} if name else mode
        if not _WITHOUT_REASONING.search(endpoint.model):
            body["include"] = ["reasoning.encrypted_content"]
    return "responses", body


def _is_call(item: Json) -> bool:
    return item.get("type") == "function_call"


def _exchange(group: list[Called], position: int) -> list[Json]:
    remark = [{"role": "assistant", "content": group[0].text}] if group[0].text else []
    calls = [
        {
            "type": "function_call",
            "call_id": made_up_id(at),
            "name": turn.call.name,
            "arguments": as_text(turn.call.args),
        }
        for at, turn in enumerate(group, position)
    ]
    items = answered(dicts(group[0].echo), _is_call, len(group)) or [*remark, *calls]
    return items + [
        {"type": "function_call_output", "call_id": call.get("call_id"), "output": as_text(turn.result)}
        for call, turn in zip(filter(_is_call, items), group, strict=False)
    ]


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
    take_calls(read, [(call.get("name"), call.get("arguments")) for call in filter(_is_call, output)], output)
    return read


def _within(items: list[Json], key: str = "content") -> list[Json]:
    return [part for item in items for part in dicts(item.get(key))]
