"""Decides where a request goes."""

from types import ModuleType
from urllib.parse import urlsplit

from _bridge import chat, messages, pages, responses
from _bridge.wire import Json, Refused, Request, Response, from_json, json_response


def send(request: Request) -> Response:
    try:
        return _carried(request)
    except Refused as refusal:
        # The SDKs of OpenAI and Anthropic may retry an exception, and call it "Connection error". They show
        # a 400. Any other caller gets the exception, since it may never look at the status.
        if "x-stainless-lang" not in request.headers:
            raise
        error = {"type": "invalid_request_error", "message": str(refusal), "details": refusal.details}
        return json_response({"type": "error", "error": error}, 400)


def _carried(request: Request) -> Response:
    url, body = urlsplit(request.url), from_json(request.body)
    if request.method == "GET" and "x-stainless-lang" not in request.headers:
        return pages.get(request)
    if request.method == "POST" and isinstance(body, dict) and (api := _api(url.path.rstrip("/"), body)):
        try:
            return api.answer(body)
        except (AttributeError, LookupError, TypeError) as error:
            raise Refused(f"This request to {url.path} is malformed ({error!r}). Check its fields.") from None
    raise Refused(
        f"A hermit cannot send {request.method} {url.hostname}{url.path}. It can only GET a page, or ask "
        "its wearer's model through Chat Completions, Responses or Anthropic Messages."
    )


def _api(path: str, body: Json) -> ModuleType | None:
    """The body counts too, as other services have routes called /messages and /responses."""
    if path.endswith("/chat/completions"):
        return chat
    if path.endswith("/responses") and "model" in body:
        return responses
    if path.endswith("/messages") and body.keys() >= {"messages", "max_tokens"}:
        return messages
    return None
