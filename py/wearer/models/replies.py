"""From an HTTP response to a reply in the endpoint's dialect, or to the reason why it is none."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from wearer.core.nesting import TooDeep
from wearer.core.policy.masks import Mask
from wearer.core.ports import Json, Response
from wearer.core.text import as_text, map_texts, parse_json
from wearer.errors import Code, quoted
from wearer.models.endpoint import KINDS, Endpoint
from wearer.models.loose import a_dict, dicts
from wearer.models.rejection import ModelFailed, error_in, rejection
from wearer.models.streams import BrokenStream, as_one_reply, events_in

_APIS: dict[str, tuple[str, Callable[[Json], object]]] = {
    "openai": (
        "Chat Completions",
        lambda reply: any(each.keys() & {"message", "finish_reason"} for each in dicts(reply.get("choices"))),
    ),
    "responses": ("Responses", lambda reply: isinstance(reply.get("output"), list)),
    "anthropic": ("Anthropic Messages", lambda reply: isinstance(reply.get("content"), list)),
    "gemini": ("Gemini", lambda reply: dicts(reply.get("candidates")) or reply.get("promptFeedback")),
    "ollama": ("Ollama's API", lambda reply: isinstance(reply.get("message"), dict) and "done" in reply),
}


def completion(endpoint: Endpoint, response: Response, mask: Mask) -> Json:
    reply = _accepted(endpoint, response, mask)
    speaks = [kind for kind, (_, fits) in _APIS.items() if fits(a_dict(reply))]
    if endpoint.kind in speaks:
        return a_dict(reply)
    other = next((kind for kind in speaks if kind in KINDS), None)
    advice = f"Choose the API that it speaks, {_APIS[other][0]} (kind {other})" if other else ""
    raise _unexpected(endpoint, reply, f"a model's reply in {_APIS[endpoint.kind][0]}", advice)


def listing(endpoint: Endpoint, response: Response, mask: Mask) -> Json:
    reply = _accepted(endpoint, response, mask)
    if a_dict(reply).keys() & {"data", "models"}:
        return a_dict(reply)
    raise _unexpected(endpoint, reply, "a list of models")


def facts(endpoint: Endpoint, response: Response, mask: Mask) -> Json:
    return a_dict(_accepted(endpoint, response, mask))


def _unexpected(endpoint: Endpoint, reply: Any, wanted: str, advice: str = "") -> ModelFailed:
    text = as_text(reply).strip()
    is_page = re.match(r"<(!doctype|html|head|body)", text, re.I)
    what = "a web page" if is_page else quoted(text, 200) if text else "an empty body"
    advice = advice or f"Check that {endpoint.base} is the address of a model's API, with a model loaded"
    return ModelFailed(Code.MODEL_ERROR, f"{endpoint.name} sent {what}, which is not {wanted}. {advice}")


def _accepted(endpoint: Endpoint, response: Response, mask: Mask) -> Any:
    reply = _read(endpoint, response, mask)
    if not response.ok or error_in(reply):
        raise rejection(endpoint, response, reply)
    return reply


def _read(endpoint: Endpoint, response: Response, mask: Mask) -> Any:
    """The reply as JSON, or as text where it is none, with the key masked."""
    try:
        reply = parse_json(response.text)
        events = reply if isinstance(reply, list) else []
    except ValueError as error:
        if isinstance(error, TooDeep) and response.ok:
            raise ModelFailed(
                Code.MODEL_ERROR, f"The reply of {endpoint.name} cannot be read: {error}. Check the server"
            ) from None
        reply, events = None, events_in(response.text)
    try:
        reply = as_one_reply(endpoint.kind, events) or reply
    except BrokenStream:
        if response.ok:
            words = "its reply broke off before the end"
            message = f"{endpoint.name} began to answer, but {words}. Check the server, and any proxy"
            raise ModelFailed(Code.MODEL_ERROR, message, words, 0) from None
    if not reply:
        return replace(response, body=mask.in_bytes(response.body)).text
    # Text by text, since a mask in the JSON itself could break it. A stream may hold the key in pieces.
    return map_texts(reply, mask.in_text, keys=True) if events or mask.is_needed(response.body) else reply
