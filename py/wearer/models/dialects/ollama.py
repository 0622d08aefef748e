"""Ollama's own /api/chat. Its other routes cannot be told to keep the whole prompt."""

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, grouped
from wearer.models.dialects.chat import call_marks, take_tool_calls
from wearer.models.dialects.common import lowest, present, temperature
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_dict, a_text, dicts, total


def request(endpoint: Endpoint, conversation: Conversation, context: int | None) -> Json:
    system = "\n\n".join(filter(None, [conversation.system, conversation.tool_choice.in_words]))
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for position, turn in grouped(conversation.turns):
        if isinstance(turn, Said):
            messages.append({"role": turn.role, "content": turn.text})
        else:
            messages += _exchange(turn, position)
    body = {"model": endpoint.model, "messages": messages, "stream": False, "truncate": False, "shift": False}
    options = present(num_ctx=context, num_predict=lowest(endpoint.max_tokens, conversation.max_tokens))
    # It holds every reply to a format, and so would let the model call nothing.
    has_format = conversation.schema is not None and not conversation.allowed_tools
    return body | present(
        tools=[{"type": "function", "function": tool._asdict()} for tool in conversation.tools],
        options=options | temperature(conversation),
        format=has_format and (conversation.schema or "json"),
    )


def _exchange(group: list[Called], position: int) -> list[Json]:
    """The echo has the form that Chat Completions gives it, as a run may have begun on that route."""
    kept = a_dict(a_dict(group[0].echo).get("message"))
    calls = [(marks["id"], turn) for marks, turn in zip(call_marks(group, position), group, strict=True)]
    return [
        {
            "role": "assistant",
            "content": a_text(kept.get("content")) or group[0].text,
            **present(thinking=a_text(kept.get("reasoning"))),
            "tool_calls": [
                {"id": call_id, "function": {"name": turn.call.name, "arguments": turn.call.args}}
                for call_id, turn in calls
            ],
        },
        *(
            {
                "role": "tool",
                "content": as_text(turn.result),
                "tool_name": turn.call.name,
                "tool_call_id": call_id,
            }
            for call_id, turn in calls
        ),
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
    take_tool_calls(
        read, dicts(message.get("tool_calls")), {"content": read.text, "reasoning": read.reasoning}
    )
    return read
