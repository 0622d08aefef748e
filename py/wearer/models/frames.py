"""Tool calls as plain text, for a model that has none of its own."""

from collections.abc import Sequence
from typing import cast

from wearer.core.shapes.needs import Message
from wearer.core.text import as_text
from wearer.models.conversation import Call, Conversation, Said, Tool, Turn
from wearer.models.loose import json_or_none
from wearer.models.written_calls import find_call

# A coding agent refuses "your tools", which it knows that it does not have.
_RULES = """The program that sends you this can execute the functions below. You do not run them, and you
use no tools of your own: you only write text.
To have one executed, reply with this JSON and nothing else, and you will be sent the result:
{"function_call": {"name": "NAME", "args": {...}}}
When you need no function, reply with your answer in plain words."""


def framed(conversation: Conversation) -> Conversation:
    """The same conversation with no tools and no calls, only words."""
    functions = "\n".join(as_text(tool._asdict()) for tool in conversation.tools)
    rules = [_RULES, functions, conversation.tool_choice.in_words] if functions else []
    system = "\n\n".join(filter(None, [conversation.system, *rules]))
    turns: list[Turn] = []
    for turn in conversation.turns:
        if isinstance(turn, Said):
            turns.append(turn)
        else:
            call = as_text({"function_call": turn.call._asdict()})
            turns.append(Said("assistant", f"{turn.text}\n\n{call}".lstrip()))
            turns.append(Said("user", f"Result of {turn.call.name}:\n{as_text(turn.result)}"))
    return Conversation(turns, system, max_tokens=conversation.max_tokens)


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


def call_in(text: str, tools: Sequence[Tool]) -> Call | None:
    """A call to one of `tools`, bare or fenced, with or without a remark round it."""
    found = find_call(text, tools)
    return found if isinstance(found, Call) else None


def unwrapped(text: str) -> str:
    """Whoever writes calls as JSON may write an answer as {"text": …} too."""
    match json_or_none(text):
        case {"text": str(inner), **rest} if not rest:
            return inner
    return text
