"""A step in words: what was new in its request, and what came back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from wearer.core.imports.questions import asked_in
from wearer.core.shapes.steps import Exchange, Explained, Piece
from wearer.core.steps.contents import answer_in, conversation_in, table_in
from wearer.core.text import as_text
from wearer.models.conversation import Call, Conversation, Said
from wearer.models.loose import a_dict, a_text, json_or_none

_TEXT, _GIST, _CELL = 3000, 160, 80
_PIECES, _ROWS, _COLUMNS, _DEPTH = 12, 8, 12, 6


def explain(exchange: Exchange, before: Exchange | None) -> Explained:
    """`before` is the last prompt ahead of this one."""
    request, reply = exchange["request"], exchange["reply"] or ""
    if exchange["capability"] == "http_get":
        return _explained(request, [_piece("It asked for", request)], [_piece("It got", reply)])
    if exchange["capability"] == "ask":
        text, choices = asked_in(request)
        offered = [_piece("Its choices", "\n".join(choices))] if choices else []
        return _explained(text, [_piece("It asked", text), *offered], [_piece("The answer", reply)])
    if exchange["capability"] == "query":
        error = a_text(a_dict(json_or_none(reply)).get("error"))
        got = _piece("The query failed", error) if error else _result("It got", reply)
        return _explained(request, [_piece("It asked the data", request)], [got])
    answer: str | list[Call] = reply
    if conversation := conversation_in(exchange):
        new, repeats = _new_turns(conversation, before)
        answer = answer_in(reply)
    else:
        new, repeats = _new_lines(request, before["request"] if before else "")
    if isinstance(answer, str):
        show = _result if conversation and conversation.schema is not None else _piece
        return _explained(answer, new, [show("The reply", answer)], repeats)
    gist = f"Use {', and '.join(map(_gist, answer))}"
    titles = ["The reply: use the tool", *["And the tool"] * (len(answer) - 1)]
    return _explained(gist, new, list(map(_call, titles, answer)), repeats)


def _gist(call: Call) -> str:
    details = ", ".join(f"{name}: {_brief(value)}" for name, value in call.args.items())
    return call.name + (f" with {details}" if details else "")


def _brief(value: Any) -> str:
    return "none" if value in (None, [], {}) else as_text(value)


def _explained(gist: str, request: list[Piece], reply: list[Piece], repeats: bool = False) -> Explained:
    return {"gist": gist[:_GIST], "request": request, "repeats": repeats, "reply": reply}


def _shared(first: Sequence[object], second: Sequence[object]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _new_lines(prompt: str, earlier: str) -> tuple[list[Piece], bool]:
    lines, old = prompt.splitlines(), earlier.splitlines()
    start = _shared(lines, old)
    end = len(lines) - _shared(lines[start:][::-1], old[start:][::-1])
    new = "\n".join(lines[start:end]).strip("\n")
    repeats = any(lines[:start] + lines[end:])
    return [_piece("New in the prompt" if repeats else "The prompt", new)] if new else [], repeats


def _new_turns(now: Conversation, before: Exchange | None) -> tuple[list[Piece], bool]:
    old = (before and conversation_in(before)) or Conversation([])
    answered = answer_in(before["reply"] or "") if before else None
    background = []
    if now.system and now.system != old.system:
        background.append(_piece("Its instructions", now.system))
    if now.tools and now.tools != old.tools:
        offered = "\n".join(f"{tool.name}: {tool.description}".removesuffix(": ") for tool in now.tools)
        background.append(_piece("The tools that it offers", offered))
    if now.schema is not None and now.schema != old.schema:
        background.append(_piece("It wants the answer as JSON", "\n".join(_lines(now.schema))))
    if now.temperature is not None and now.temperature != old.temperature:
        background.append(_piece("The temperature that it asks for", as_text(now.temperature)))
    start = _shared(now.turns, old.turns)
    pieces = []
    names = Counter(call.name for call in answered) if isinstance(answered, list) else Counter()
    for turn in now.turns[start:]:
        if not isinstance(turn, Said):
            is_last_reply = isinstance(answered, list) and turn.call in answered
            if not is_last_reply:
                pieces.append(_call("Earlier, the model used", turn.call))
            # Where one reply used a tool twice, only the arguments tell the results apart.
            which = _gist(turn.call) if is_last_reply and names[turn.call.name] > 1 else turn.call.name
            pieces.append(_result(f"The result of {which}", turn.result))
        elif turn.role == "user":
            pieces.append(_piece("The hermit said", turn.text))
        elif turn.text != answered:
            pieces.append(_piece("Earlier, the model said", turn.text))
    if len(pieces) > _PIECES:
        pieces[:-_PIECES] = [_piece(f"{len(pieces) - _PIECES:,} more before these, in the raw text", "")]
    for piece in background:
        piece["folded"] = True
    return background + pieces, start > 0


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def _piece(title: str, text: str) -> Piece:
    if (over := len(text) - _TEXT) > _GIST:
        # Both ends, as a long prompt often ends with its question.
        text = f"{text[: _TEXT // 2]}\n… {over:,} more characters, in the raw text …\n{text[-_TEXT // 2 :]}"
    return {"title": _clipped(title, _GIST), "text": text}


def _call(title: str, call: Call) -> Piece:
    return _piece(f"{title} {call.name}", "\n".join(_lines(call.args)))


def _result(title: str, value: Any) -> Piece:
    if isinstance(value, str) and isinstance(parsed := json_or_none(value), dict | list):
        value = parsed
    if not (table := table_in(value)):
        return _piece(title, "\n".join(_lines(value)))
    columns, *rows = (
        [_clipped("NULL" if cell is None else as_text(cell), _CELL) for cell in row[:_COLUMNS]]
        + ["…"] * (len(row) > _COLUMNS)
        for row in [table.columns, *table.rows[:_ROWS]]
    )
    piece = _piece(title, "" if rows else "No rows.")
    piece["table"] = {"columns": columns, "rows": rows, "left_out": len(table.rows) - len(rows)}
    return piece


def _lines(value: Any, depth: int = 0) -> Iterator[str]:
    """A JSON value as an indented list."""
    if not isinstance(value, dict | list) or depth > _DEPTH:
        yield "  " * depth + as_text(value)
        return
    labels = [f"{key}:" for key in value] if isinstance(value, dict) else ["•"] * len(value)
    for label, each in zip(labels, value.values() if isinstance(value, dict) else value, strict=True):
        if each and isinstance(each, dict | list):
            yield "  " * depth + label
            yield from _lines(each, depth + 1)
        else:
            yield f"{'  ' * depth}{label} {_brief(each)}"
