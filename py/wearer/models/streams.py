"""A reply that was streamed although we asked for it whole, put together as its dialect would send it."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.loose import a_dict, a_text, dicts, json_or_none, texts

_BEGINNING = re.compile(r"\s*(?:(?:data|event|id|retry|error)?:|\{)")
_DONE = {"type": "[DONE]"}
# Fields that arrive in pieces. Any other is sent once, or repeated.
_IN_PIECES = {"content", "text", "refusal", "arguments", "partial_json", "signature"}
_IN_PIECES |= {"reasoning", "reasoning_content", "thinking", "summary"}


class BrokenStream(Exception):
    """Part of the reply is missing."""


def events_in(text: str) -> list[Any]:
    """Server-sent events or lines of JSON, with None for one that is damaged. Empty for any other text."""
    events = list(_events(text)) if _BEGINNING.match(text) else []
    return events if dicts(events) else []


def _events(text: str) -> Iterator[Any]:
    for block in re.sub(r"\r\n?", "\n", text).split("\n\n"):
        lines, failed = [], False
        for line in block.split("\n"):
            field, _, value = line.partition(":")
            failed |= field == "error" or (field, value.strip()) == ("event", "error")
            data = value if field in ("data", "error") else line if line.startswith("{") else ""
            lines += [data.strip()] if data.strip() else []
        # One event may span lines, and some servers put no blank line between events.
        whole = json_or_none("\n".join(lines)) if len(lines) > 1 else None
        for event in [whole] if whole else map(_event, lines):
            yield {"error": event or " ".join(lines)} if failed and "error" not in a_dict(event) else event


def _event(data: str) -> Any:
    return _DONE if data == "[DONE]" else json_or_none(data)


def as_one_reply(kind: str, events: list[Any]) -> Json:
    """An event that reports an error stands for the whole. Empty if none is of this dialect."""
    for event in dicts(events):
        if event.get("error") or event.get("type") == "error":
            return event if event.get("error") else {"error": event}
    reply, finished = _JOINERS[kind](dicts(events))
    if reply and (None in events or not finished):
        raise BrokenStream
    return reply


def _merged(pieces: list[Json]) -> Json:
    gathered: dict[str, list[Any]] = {}
    for piece in pieces:
        for key, value in piece.items():
            if value is not None:
                gathered.setdefault(key, []).append(value)
    return {key: _joined(key, values) for key, values in gathered.items()}


def _joined(key: str, values: list[Any]) -> Any:
    values = [value for value in values if value] or values
    if all(isinstance(value, dict) for value in values):
        return _merged(values)
    if all(isinstance(value, list) for value in values):
        return [each for value in values for each in value]
    if key in _IN_PIECES:
        return "".join(value if isinstance(value, str) else texts(dicts(value)) for value in values)
    return values[-1]


def _first(chunks: list[Json], key: str) -> list[Json]:
    """The pieces of the first choice or candidate."""
    return [each for chunk in chunks for each in dicts(chunk.get(key)) if not each.get("index")]


def _chat(chunks: list[Json]) -> tuple[Json, bool]:
    if not (pieces := _first(chunks, "choices")):
        return {}, False
    choice = _merged(pieces)
    # Some servers repeat all of the message so far beside each delta.
    message = a_dict(choice.pop("delta", None)) or a_dict(choice.get("message"))
    if calls := dicts(message.get("tool_calls")):
        message["tool_calls"] = _calls(calls)
    if details := dicts(message.get("reasoning_details")):
        runs = groupby(details, lambda each: (each.get("type"), each.get("index"), each.get("data")))
        message["reasoning_details"] = [_merged(list(run)) for _, run in runs]
    reply = _merged([{**chunk, "choices": None} for chunk in chunks if chunk is not _DONE])
    finished = bool(choice.get("finish_reason") or choice.get("error")) or _DONE in chunks
    return {**reply, "choices": [{**choice, "message": message}]}, finished


def _calls(deltas: list[Json]) -> list[Json]:
    """By index. Where a server gives none, or always 0, a name under a new id begins the next call."""
    calls: list[list[Json]] = []
    latest: dict[str, list[Json]] = {}
    for delta in deltas:
        index = as_text(delta.get("index") or 0)
        is_named = delta.get("id") and a_dict(delta.get("function")).get("name")
        if index not in latest or (is_named and delta["id"] != latest[index][0].get("id")):
            latest[index] = []
            calls.append(latest[index])
        latest[index].append(delta)
    return [_merged(call) for call in calls]


def _responses(events: list[Json]) -> tuple[Json, bool]:
    def of(*kinds: str) -> list[Json]:
        names = [f"response.{kind}" for kind in kinds]
        return [event for event in events if event.get("type") in names]

    if not (endings := of("completed", "incomplete", "failed")):
        return {"output": []} if of("created", "output_item.added", "output_text.delta") else {}, False
    reply = {"status": endings[-1]["type"].removeprefix("response."), **a_dict(endings[-1].get("response"))}
    # Some servers leave out of the last event what they have already sent.
    items = [event.get("item") for event in of("output_item.done")]
    said = {"type": "output_text", "text": texts(of("output_text.delta"), "delta")}
    message = {"type": "message", "role": "assistant", "content": [said]}
    return {**reply, "output": reply.get("output") or items or [message]}, True


def _anthropic(events: list[Json]) -> tuple[Json, bool]:
    head: list[Json] = []
    pieces: dict[str, list[Json]] = {}
    for event in events:
        delta, index = a_dict(event.get("delta")), as_text(event.get("index"))
        match event.get("type"):
            case "message_start":
                head.append(a_dict(event.get("message")))
            case "message_delta":
                head.append({**delta, "usage": event.get("usage")})
            case "content_block_start":
                pieces[index] = [a_dict(event.get("content_block"))]
            case "content_block_delta":
                pieces.setdefault(index, []).append({**delta, "type": None})
    if not (head or pieces):
        return {}, False
    blocks = [_merged(each) for each in pieces.values()]
    for block in blocks:
        if written := a_text(block.pop("partial_json", "")):
            parsed = json_or_none(written)
            block["input"] = written if parsed is None else parsed
    reply = {**_merged(head), "content": blocks}
    return reply, bool(reply.get("stop_reason")) or events[-1].get("type") == "message_stop"


def _gemini(chunks: list[Json]) -> tuple[Json, bool]:
    reply, candidate = _merged(chunks), _merged(_first(chunks, "candidates"))
    if not candidate:
        return reply if "promptFeedback" in reply else {}, True
    parts: list[Json] = []
    for only_text, run in groupby(
        dicts(a_dict(candidate.get("content")).get("parts")), lambda part: part.keys() == {"text"}
    ):
        pieces = list(run)
        parts += [_merged(pieces)] if only_text else pieces
    candidate["content"] = {"role": "model", "parts": parts}
    return {**reply, "candidates": [candidate]}, bool(candidate.get("finishReason"))


def _ollama(chunks: list[Json]) -> tuple[Json, bool]:
    reply = _merged([chunk for chunk in chunks if "message" in chunk])
    return reply, bool(reply.get("done"))


_JOINERS: dict[str, Callable[[list[Json]], tuple[Json, bool]]] = {
    "openai": _chat,
    "responses": _responses,
    "anthropic": _anthropic,
    "gemini": _gemini,
    "ollama": _ollama,
}
