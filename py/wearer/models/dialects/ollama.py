"""Ollama's own /api/chat. Its other routes cannot be told to keep the whole prompt."""

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought
from wearer.models.dialects.common import lowest, made_up_id, present, take_call
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_dict, a_text, dicts, total


def request(endpoint: Endpoint, conversation: Conversation, context: int | None) -> Json:
    system = "\n\n".join(filter(None, [conversation.system, conversation.tool_choice.in_words]))
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for position, turn in enumerate(conversation.turns):
        if isinstance(turn, Said):
            messages.append({"role": turn.role, "content": turn.text})
        else:
            messages += _exchange(turn, made_up_id(position))
    body = {"model": endpoint.model, "messages": messages, "stream": False, "truncate": False, "shift": False}
    return body | present(
        tools=[{"type": "function", "function": tool._asdict()} for tool in conversation.tools],
        options=present(num_ctx=context, num_predict=lowest(endpoint.max_tokens, conversation.max_tokens)),
    )


def _exchange(turn: Called, spare_id: str) -> list[Json]:
    """The echo has the form that Chat Completions gives it, as a run may have begun on that route."""
    kept, call = (a_dict(a_dict(turn.echo).get(key)) for key in ("message", "call"))
    call_id = call.get("id") or spare_id
    return [
        {
            "role": "assistant",
            "content": a_text(kept.get("content")) or turn.text,
            **present(thinking=a_text(kept.get("reasoning"))),
            "tool_calls": [
                {"id": call_id, "function": {"name": turn.call.name, "arguments": turn.call.args}}
            ],
        },
        {
            "role": "tool",
            "content": as_text(turn.result),
            "tool_name": turn.call.name,
            "tool_call_id": call_id,
        },
    ]


def thought(reply: Json) -> Thought:
    message = a_dict(reply.get("message"))
    read = Thought(
        text=a_text(message.get("content")),
        reasoning=a_text(message.get("thinking")),
        # It gives up on a model that repeats itself, and then sends the text with `done` false.
        stop=a_text(reply.get("done_reason")) if reply.get("done") else "incomplete",
        tokens_in=total(reply.get("prompt_eval_count")),
        tokens_out=total(reply.get("eval_count")),
    )
    for call in dicts(message.get("tool_calls"))[:1]:
        function = a_dict(call.get("function"))
        echo = {
            "message": present(content=read.text, reasoning=read.reasoning),
            "call": present(id=a_text(call.get("id"))),
        }
        take_call(read, function.get("name"), function.get("arguments"), echo)
    return read
