"""Requests and responses in no client's shape, and the ways in which one can fail."""

import json
import sys
from collections.abc import Iterable
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple

import _hermit

Json = dict[str, Any]


class Refused(Exception):
    """A request cannot be carried. Trying again would not help."""

    details: Json | None = None  # for an SDK that knows another way to ask


class Unreachable(Exception):
    """The wearer tried, and had no answer."""


class Request(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]  # named in lower case
    body: bytes


class Response(NamedTuple):
    status: int
    kind: str
    text: str

    @property
    def reason(self) -> str:
        return next((status.phrase for status in HTTPStatus if status == self.status), "")

    @property
    def body(self) -> bytes:
        return self.text.encode(errors="replace")

    @property
    def headers(self) -> dict[str, str]:
        return {"Content-Type": f"{self.kind}; charset=utf-8", "Content-Length": str(len(self.body))}


def json_response(value: Json, status: int = 200) -> Response:
    return Response(status, "application/json", as_json(value))


def event_stream(events: Iterable[Json], end: str = "") -> Response:
    """An event is named by its `type`, if it has one."""
    named = ((f"event: {event['type']}\n" if "type" in event else "", event) for event in events)
    # In ASCII, as some readers also end a line at U+2028.
    lines = (f"{name}data: {json.dumps(event)}\n\n" for name, event in named)
    return Response(200, "text/event-stream", "".join(lines) + end)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def from_json(text: str | bytes) -> Any:
    """None for what is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def ask_wearer(capability: str, request: str) -> bytes:
    try:
        return getattr(_hermit, capability)(request.encode(errors="replace"))
    except PermissionError as undeclared:
        raise Refused(str(undeclared)) from None


@cache
def mention(sentence: str) -> None:
    """Says once what was left out of a request that can do without it."""
    print(f"hermit: {sentence}", file=sys.stderr)
