"""Reads a framework hermit's history, in the shapes of OpenAI, Anthropic and genai (ADK)."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Call, Called, Said, Turn
from wearer.models.loose import a_dict, a_text, arguments, dicts, either

_ROLES = {"model": "assistant", "assistant": "assistant", "system": "system", "developer": "system"}
_BODIES = {"content", "parts", "text", "tool_calls", "function_call", "function_response"}
_BODIES |= {"functionCall", "functionResponse", "function_calls"}
_ATTACHMENTS = {"inlineData", "inline_data", "fileData", "file_data", "image_url", "source", "input_audio"}
_NO_RESULT = {"error": "This call gave no result."}
MAX_TURNS = 20_000


class _Asked(NamedTuple):
    id: str
    call: Call


class _Result(NamedTuple):
    id: str
    name: str
    value: Any


_Piece = str | _Asked | _Result


def are_messages(value: object) -> bool:
    """Go leaves out empty fields, so a message may be a bare role, {} or null."""
    return (
        isinstance(value, list)
        and len(value) <= MAX_TURNS
        and all(each in (None, {}) or a_dict(each).keys() & {"role", "parts"} for each in value)
    )


def have_a_body(messages: list[Json]) -> bool:
    return any(message.keys() & _BODIES for message in messages)


def text_of(content: object) -> str:
    """A text, a list of parts, or a message that holds either."""
    return "\n".join(piece for piece in _pieces(content) if isinstance(piece, str))


def read_history(messages: list[Json], several_calls: bool) -> tuple[list[str], list[Turn]]:
    """The system texts, and turns that begin with the user's, alternate, and do not end with the model's.

    Some chat templates refuse any other order. They count a call and its result as part of the model's turn.
    Some also refuse two calls in a turn, so those stay together only for a hermit that takes several.
    """
    system: list[str] = []
    turns: list[Turn] = []
    unanswered: list[tuple[int, _Asked]] = []
    for message in messages:
        role = _ROLES.get(a_text(message.get("role")).lower(), "user")
        pieces = list(_pieces(message))
        text = "\n".join(piece for piece in pieces if isinstance(piece, str) and piece.strip())
        joins = False
        for piece in pieces:
            if isinstance(piece, _Asked):
                if turns and _is_said(turns[-1], "assistant"):
                    text = f"{turns.pop().text}\n\n{text}".rstrip()
                unanswered.append((len(turns), piece))
                turns.append(Called(piece.call, _NO_RESULT, text, joins=joins))
                text, joins = "", several_calls or "function_calls" in message
            elif isinstance(piece, _Result):
                _answer(turns, unanswered, piece)
        if text and role == "system":
            system.append(text)
        elif text:
            say(turns, role, text)
    if not (turns and _is_said(turns[0], "user")):
        turns.insert(0, Said("user", "Begin."))
    if _is_said(turns[-1], "assistant"):
        turns.append(Said("user", "Continue."))
    return system, turns


def _is_said(turn: Turn, role: str) -> bool:
    return isinstance(turn, Said) and turn.role == role


def say(turns: list[Turn], role: str, text: str) -> None:
    """Adds a text so that the turns still alternate."""
    if turns and _is_said(turns[-1], role):
        text = f"{turns.pop().text}\n\n{text}"
    elif turns and role == "user" and isinstance(turns[-1], Called):
        turns.append(Said("assistant", "I have the result."))
    turns.append(Said(role, text))


def _answer(turns: list[Turn], unanswered: list[tuple[int, _Asked]], result: _Result) -> None:
    """ADK strips ids, so a result goes to the first open call that it can belong to."""
    for position, (at, asked) in enumerate(unanswered):
        if asked.id == result.id if asked.id and result.id else result.name in ("", asked.call.name):
            turns[at] = cast(Called, turns[at])._replace(result=result.value)
            del unanswered[position]
            return
    say(turns, "user", f"Result of {result.name or 'a function'}: {as_text(result.value)}")


def _pieces(node: object) -> Iterator[_Piece]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from _pieces(child)
    elif isinstance(node, dict) and not node.get("thought"):
        if result := _result_in(node):
            yield result
            return
        yield from _pieces(either(node, "content", "parts", "text"))
        if node.keys() & _ATTACHMENTS:
            yield "[An attachment was left out here.]"
        own = dicts(node.get("function_calls")) or dicts([either(node, "functionCall", "function_call")])
        calls = [*dicts(node.get("tool_calls")), *own]
        for call in [node] if node.get("type") == "tool_use" else calls:
            about = a_dict(call.get("function")) or call
            args = arguments(either(about, "args", "arguments", "input")) or {}
            yield _Asked(a_text(call.get("id")), Call(a_text(about.get("name")), args))


def _result_in(node: Json) -> _Result | None:
    if response := a_dict(either(node, "functionResponse", "function_response")):
        return _Result(a_text(response.get("id")), a_text(response.get("name")), response.get("response", {}))
    content = either(node, "content", "text")
    if node.get("type") == "tool_result" or (
        node.get("role") in ("tool", "function") and content is not None
    ):
        in_parts = dicts(content) and all(part.get("type") == "text" for part in dicts(content))
        call_id = a_text(either(node, "tool_call_id", "tool_use_id"))
        return _Result(call_id, a_text(node.get("name")), text_of(content) if in_parts else content)
    return None
