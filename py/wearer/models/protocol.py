"""The JSON protocol: {system, messages, tools} in, and {text} or calls out."""

import json
import math
import re
from bisect import bisect_right
from typing import Any

from wearer.core.nesting import MAX_OUTER_DEPTH, TooDeep, value_is_too_deep
from wearer.core.ports import Json
from wearer.core.text import encode, map_texts
from wearer.errors import Code, Paused
from wearer.models.conversation import Call, Conversation, Thought
from wearer.models.loose import a_dict, dicts, either, outline, unspelt
from wearer.models.messages import are_messages, have_a_body, read_history, text_of
from wearer.models.schemas import SCHEMA_KEYS, read_schema
from wearer.models.tools import read_tool_choice, read_tools

_TOOL_CHOICE = ("toolchoice", "toolconfig")
_MAX_TOKENS = ("maxtokens", "maxcompletiontokens", "maxoutputtokens")
_SETTINGS = ("generationconfig", "config")  # where genai keeps its settings
# Without the card's word, an object with any other key is the hermit's data, and so part of a prompt.
_KEYS = {
    "system",
    "messages",
    "tools",
    "model",
    "temperature",
    "stream",
    "paralleltoolcalls",
    *SCHEMA_KEYS,
    *_TOOL_CHOICE,
    *_MAX_TOKENS,
    *_SETTINGS,
}
_WORD = re.compile(r"[a-z_]+")


def speaks_json(interface: str) -> bool | None:
    """What a card's `interface` says about its requests. None where it is silent."""
    words = set(_WORD.findall(interface.lower()))
    if "function_call" in words or {"json", "messages"} <= words:
        return True
    # Among other words, "plain text" may as well describe the task or the output.
    return False if "text" in words and words <= {"plain", "text", "in", "out"} else None


def read_request(request: str, declared: bool | None) -> Conversation | None:
    """None for a plain prompt."""
    if not request.lstrip().startswith("{"):
        return None
    fields = unspelt(outline(request))
    if not _is_protocol(fields, declared):
        return None
    if value_is_too_deep(fields, MAX_OUTER_DEPTH):
        raise Paused(
            Code.MODEL_ERROR,
            f"The hermit's request cannot go to a model: {TooDeep(MAX_OUTER_DEPTH)}. Tell its publisher.",
        )
    settings = unspelt(either(fields, *_SETTINGS)) | {
        key: each for key, each in fields.items() if each is not None
    }
    choice, most = either(settings, *_TOOL_CHOICE), next(filter(None, map(settings.get, _MAX_TOKENS)), 0)
    is_count = type(most) in (int, float) and 1 <= most < 1 << 31  # Go writes 0 for a limit that is not set
    temperature = settings.get("temperature")
    several = (
        settings.get("paralleltoolcalls") is True or a_dict(choice).get("disable_parallel_tool_use") is False
    )
    system, turns = read_history(dicts(fields.get("messages")), several)
    tools = read_tools(fields.get("tools"))
    return Conversation(
        turns,
        "\n\n".join(filter(None, [text_of(fields.get("system")), *system])),
        tools,
        read_tool_choice(choice, tools),
        max_tokens=int(most) if is_count else None,
        temperature=temperature if _is_number(temperature) else None,
        schema=read_schema(settings),
        several_calls=several,
    )


def _is_number(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and math.isfinite(value))


def _is_protocol(fields: Json, declared: bool | None) -> bool:
    """The less the card says for the protocol, the more the request must look like it."""
    messages = fields.get("messages")
    if "format" in a_dict(fields.get("text")):  # where OpenAI's Responses keeps a schema
        fields = {key: each for key, each in fields.items() if key != "text"}
    if not messages:
        return "system" in fields and bool(declared or ("messages" in fields and fields.keys() <= _KEYS))
    if not (are_messages(messages) and (declared or fields.keys() <= _KEYS)):
        return False
    if declared or fields.keys() & {"system", "tools"}:
        return True
    return declared is None and have_a_body(dicts(messages))


def write_reply(thought: Thought, limit: int) -> tuple[str, int]:
    """Valid JSON within `limit` bytes, and its size uncut. It is the texts inside that get shorter."""

    def written(longest: int | None) -> str:
        reply: Any = {"text": thought.text[:longest]}
        if calls := [_shortened(call, longest) for call in thought.calls]:
            reply = {"function_call": calls[0]} | ({"function_calls": calls} if calls[1:] else {})
        return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))

    whole = written(None)
    if (size := len(encode(whole))) <= limit:
        return whole, size
    longest = bisect_right(range(limit), limit, key=lambda n: len(encode(written(n)))) - 1
    if longest < 0:
        raise Paused(
            Code.REPLY_TOO_LARGE,
            f"The model's call does not fit the hermit's buffer of {limit:,} bytes. Resume to ask again.",
        )
    return written(longest), size


def _shortened(call: Call, longest: int | None) -> Json:
    return {"name": call.name, "args": map_texts(call.args, lambda text: text[:longest])}
