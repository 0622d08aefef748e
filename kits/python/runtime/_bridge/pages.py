"""A GET, as `http_get`. Only the URL goes out, and only the body's text comes back."""

import re
from urllib.parse import urldefrag

from _bridge.wire import Refused, Request, Response, Unreachable, ask_wearer, from_json, mention

# These say nothing of what is wanted.
_PLUMBING = {"host", "connection", "user-agent", "accept-encoding", "content-type", "content-length"}
# HTTP lets a server ignore these, so an answer without them is still a true one.
_WISHES = {"accept", "accept-charset", "accept-language", "cache-control", "pragma", "range", "referer"}
_WISHES |= {"if-modified-since", "if-none-match", "if-range"}
_STATUS = re.compile(r"ERROR: HTTP(?: Error)? ([1-5]\d\d)\b:? ?(.*)", re.DOTALL)
_USUAL_BUFFER = 262_144


def get(request: Request) -> Response:
    _check(request)
    reply = ask_wearer("http_get", urldefrag(request.url).url)
    text = reply.decode(errors="replace")
    if failed := _STATUS.match(text):
        return Response(int(failed[1]), _kind(failed[2]), failed[2])
    if text.startswith("ERROR: "):
        cause = text.removeprefix("ERROR: ")
        kind = Refused if cause.startswith(("not granted", "the body is not text")) else Unreachable
        raise kind(f"The hermit's wearer did not fetch this page: {cause}")
    if _fills_a_buffer(len(reply)):
        raise Refused(
            f"This page was cut short at {len(reply):,} bytes. Ask for less, "
            "or raise buffer_bytes under [tool.hermit]."
        )
    return Response(200, _kind(text), text)


def _check(request: Request) -> None:
    if request.body:
        raise Refused("A hermit's GET cannot have a body. Put what it says in the URL.")
    headers = {name for name, value in request.headers.items() if value != "*/*"} - _PLUMBING
    if needed := sorted(headers - _WISHES):
        raise Refused(
            f"A hermit's GET cannot carry the header {needed[0]}, and the answer may depend on it. Remove "
            "it. If it holds a key, name that in required_secrets under [tool.hermit]: the wearer adds it."
        )
    for name in sorted(headers):
        mention(f"the header {name} is not sent, as a GET carries only its URL.")


def _fills_a_buffer(size: int) -> bool:
    """A wearer cuts a reply without saying so, at a round size, less any part of a character."""
    return size > _USUAL_BUFFER - 4 and -size % 65_536 < 4


def _kind(text: str) -> str:
    """The server's own word for it is not passed on."""
    start = text.lstrip()[:20].lower()
    if start.startswith(("{", "[")) and from_json(text) is not None:
        return "application/json"
    if start.startswith(("<!doctype html", "<html")):
        return "text/html"
    return "application/xml" if start.startswith("<?xml") else "text/plain"
