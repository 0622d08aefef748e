"""Redirects, followed above the transport so that every hop can be checked."""

from collections.abc import Callable
from urllib.parse import urljoin

from wearer.core.ports import NoResponse, Request, Response, Transport
from wearer.core.urls import BadUrl, Url, parse_url

MAX_HOPS = 10
_REDIRECTS = {301, 302, 303, 307, 308}


def follow(transport: Transport, request: Request, hop: Callable[[Url], Request]) -> Response:
    """Sends `request`. For each redirect, `hop` makes the next request, or raises to refuse it."""
    for _ in range(MAX_HOPS):
        response = transport.send(request)
        location = response.headers.get("location")
        if response.status not in _REDIRECTS or not location:
            return response
        try:
            target = urljoin(response.url, location)
        except ValueError:
            raise BadUrl("it redirects to a malformed address") from None
        request = hop(parse_url(target))
    raise NoResponse("unreachable")


def download(transport: Transport, url: str, limit: int, timeout: float) -> Response:
    """Fetches an address that the wearer chose. It may lead to any site, but never to a local file."""

    def request_for(address: Url | str) -> Request:
        return Request(str(address), limit=limit, timeout=timeout)

    return follow(transport, request_for(url if url.startswith("file:") else parse_url(url)), request_for)
