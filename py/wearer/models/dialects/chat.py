"""OpenAI Chat Completions, which most other servers speak too."""

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, grouped
from wearer.models.dialects.common import (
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
from wearer.models.loose import a_dict, a_text, dicts, either, texts, total

MODELS = "models"
_ECHOED = ("content", "reasoning", "reasoning_content", "reasoning_details")
headers = bearer
models = listed_ids


def request(endpoint: Endpoint, conversation: Conversation) -> tuple[str, Json]:
    choice, system = conversation.tool_choice, conversation.system
    if endpoint.preset == "ollama":  # it ignores tool_choice
        system = "\n\n".join(filter(None, [system, choice.in_words]))
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for position, turn in grouped(conversation.turns):
        if isinstance(turn, Said):
            messages.append({"role": turn.role, "content": turn.text})
        else:
            messages += _exchange(turn, position)
    body: Json = {"model": endpoint.model, "messages": messages, "stream": False}
    body |= temperature(conversation)
    if form := openai_format(endpoint, conversation):
        body["response_format"] = present(type=form.pop("type"), json_schema=form)
    if conversation.tools:
        body["tools"] = [{"type": "function", "function": tool._asdict()} for tool in conversation.tools]
        body["parallel_tool_calls"] = conversation.several_calls
        if choice.mode != "auto":
            named = {"type": "function", "function": {"name": choice.name}}
            body["tool_choice"] = named if choice.name else choice.mode
    if most := lowest(endpoint.max_tokens, conversation.max_tokens):
        # OpenAI's reasoning models refuse the older name, and local servers ignore the newer.
        is_openai = endpoint.preset in ("openai", "azure")
        body["max_completion_tokens" if is_openai else "max_tokens"] = most
    return "chat/completions", body


def _exchange(group: list[Called], position: int) -> list[Json]:
    calls = [
        {
            "type": "function",
            "function": {"name": turn.call.name, "arguments": as_text(turn.call.args)},
            **marks,
        }
        for turn, marks in zip(group, call_marks(group, position), strict=True)
    ]
    kept = a_dict(a_dict(group[0].echo).get("message"))
    return [
        {"content": group[0].text or None, **kept, "role": "assistant", "tool_calls": calls},
        *(
            {"role": "tool", "tool_call_id": call["id"], "content": as_text(turn.result)}
            for call, turn in zip(calls, group, strict=True)
        ),
    ]


def call_marks(group: list[Called], position: int) -> list[Json]:
    """For each call, its id and whatever else the server gave it."""
    echo = a_dict(group[0].echo)
    kept = dict(enumerate([a_dict(echo.get("call")), *dicts(echo.get("further"))]))
    return [{"id": made_up_id(position + n), **kept.get(n, {})} for n in range(len(group))]


def take_tool_calls(read: Thought, calls: list[Json], kept: Json) -> None:
    """`kept` is what must go back of the message that made them."""
    marks = [present(id=a_text(call.get("id")), extra_content=call.get("extra_content")) for call in calls]
    echo = {"message": present(**kept), "call": next(iter(marks), {}), **present(further=marks[1:])}
    functions = [a_dict(call.get("function")) for call in calls]
    take_calls(read, [(each.get("name"), each.get("arguments")) for each in functions], echo)


def thought(reply: Json) -> Thought:
    choice = next(iter(dicts(reply.get("choices"))), {})
    message, usage = a_dict(choice.get("message")), a_dict(reply.get("usage"))
    read = Thought(
        text=a_text(message.get("content")) or texts(dicts(message.get("content"))),
        reasoning=a_text(either(message, "reasoning_content", "reasoning")),
        refusal=a_text(message.get("refusal")) or as_text(choice.get("error")),
        stop=a_text(choice.get("finish_reason")),
        tokens_in=total(usage.get("prompt_tokens")),
        tokens_cached=_cached(reply, usage),
        tokens_out=total(usage.get("completion_tokens")),
    )
    if read.stop in ("content_filter", "error"):
        read.refusal = read.refusal or read.stop
    take_tool_calls(read, dicts(message.get("tool_calls")), {key: message.get(key) for key in _ECHOED})
    return read


def _cached(reply: Json, usage: Json) -> int:
    counts = [
        a_dict(usage.get("prompt_tokens_details")).get("cached_tokens"),
        either(usage, "cache_read_input_tokens", "prompt_cache_hit_tokens", "cached_tokens"),
        a_dict(reply.get("timings")).get("cache_n"),  # llama.cpp
    ]
    read = max(total(count) or 0 for count in counts)
    return total(read, usage.get("cache_creation_input_tokens")) or 0
