"""Tool calls as plain text, for a model that has none of its own."""

from collections.abc import Sequence
from typing import cast

from wearer.core.shapes.needs import Message
from wearer.core.text import as_text
from wearer.models.conversation import Conversation, Said, Turn, grouped
from wearer.models.loose import json_or_none

# A coding agent refuses "your tools", which it knows that it does not have.
_RULES = """The program that sends you this can execute the functions below. You do not run them, and you
use no tools of your own: you only write text.
To have one executed, reply with this JSON and nothing else, and you will be sent the result:
{"function_call": {"name": "NAME", "args": {...}}}"""
_SEVERAL = """To have several executed at once, none of which needs another's result, reply instead with:
{"function_calls": [{"name": "NAME", "args": {...}}, ...]}"""


def framed(conversation: Conversation) -> Conversation:
    """The same conversation with no tools and no calls, only words."""
    functions = "\n".join(as_text(tool._asdict()) for tool in conversation.tools)
    rules = [_rules(conversation), functions, conversation.tool_choice.in_words] if functions else []
    turns: list[Turn] = []
    for _, group in grouped(conversation.turns):
        if isinstance(group, Said):
            turns.append(group)
            continue
        calls = [turn.call._asdict() for turn in group]
        written = as_text({"function_calls": calls} if calls[1:] else {"function_call": calls[0]})
        results = (f"Result of {turn.call.name}:\n{as_text(turn.result)}" for turn in group)
        turns.append(Said("assistant", f"{group[0].text}\n\n{written}".lstrip()))
        turns.append(Said("user", "\n\n".join(results)))
    return Conversation(
        turns,
        "\n\n".join(filter(None, [conversation.system, *rules])),
        max_tokens=conversation.max_tokens,
        temperature=conversation.temperature,
        # A server that enforced the schema would let no call be written.
        schema=None if conversation.allowed_tools else conversation.schema,
    )


def _rules(conversation: Conversation) -> str:
    form = "in plain words" if conversation.schema is None else "as JSON"
    several = [_SEVERAL] if conversation.several_calls else []
    return "\n".join([_RULES, *several, f"When you need no function, reply with your answer {form}."])


def as_messages(conversation: Conversation) -> list[Message]:
    words = framed(conversation)
    said = [Said("system", words.system)] if words.system else []
    said += [turn for turn in words.turns if isinstance(turn, Said)]
    return [cast(Message, {"role": turn.role, "content": turn.text}) for turn in said]


def as_prompt(messages: Sequence[Message]) -> str:
    """A lone question goes as it is, and anything longer as a transcript."""
    if [message["role"] for message in messages] == ["user"]:
        return messages[0]["content"]
    return f"{as_transcript(messages)}\n\nWrite the assistant's next message, and nothing else."


def as_transcript(messages: Sequence[Message]) -> str:
    return "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in messages)


def unwrapped(text: str) -> str:
    """Whoever writes calls as JSON may write an answer as {"text": …} too."""
    match json_or_none(text):
        case {"text": str(inner), **rest} if not rest:
            return inner
    return text
