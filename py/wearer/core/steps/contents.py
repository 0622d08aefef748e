"""What a step's request and reply hold."""

from typing import Any, NamedTuple

from wearer.core.shapes.steps import Exchange
from wearer.models.conversation import Call, Conversation
from wearer.models.loose import a_dict, a_text, dicts, json_or_none
from wearer.models.protocol import read_request, speaks_json


class Table(NamedTuple):
    columns: list[Any]
    rows: list[list[Any]]


def conversation_in(exchange: Exchange) -> Conversation | None:
    """None unless it is a prompt in the JSON protocol."""
    if exchange["capability"] != "infer":
        return None
    return read_request(exchange["request"], speaks_json(exchange["interface"]))


def answer_in(reply: str) -> str | list[Call]:
    """Of a reply in the JSON protocol. An edit may hold anything, which then counts as words."""
    match json_or_none(reply):
        case {"function_call": {"name": str()} as first, **rest}:
            calls = dicts(rest.get("function_calls")) or [first]
            return [Call(a_text(call.get("name")), a_dict(call.get("args"))) for call in calls]
        case {"text": str(text)}:
            return text
    return reply


def table_in(value: object) -> Table | None:
    match value:
        case {"cols": list(columns), "rows": list(rows)}:
            if all(isinstance(row, list) and len(row) == len(columns) for row in rows):
                return Table(columns, rows)
    return None
