"""The ways out of a worker: its own XMLHttpRequest, and asking the page.

Not through pyodide-http, which slows the boot and hides the URL that a redirect ended at.
"""

import json
from typing import Any

from wearer.core.ports import NoResponse, Request, Response
from wearer.core.shapes.needs import Ask, Failure, Fetched, HttpRequest


def described(request: Request) -> HttpRequest:
    return {
        "method": request.method,
        "url": request.url,
        "headers": request.headers,
        "body": request.body,
        "timeout": request.timeout,
        "limit": request.limit,
    }


def _response(answer: Fetched | Failure) -> Response:
    if "failure" in answer:
        raise NoResponse(answer["failure"])
    return Response(answer["status"], answer["url"], answer["headers"], answer["attachment"].read())


class XhrTransport:
    """Nothing can break off a synchronous reply, so a server is first watched to see that its replies end."""

    def __init__(self, bridge: Any, ask: Ask) -> None:
        self.watching = True
        self._send = bridge.send
        self._ask = ask

    def send(self, request: Request) -> Response:
        if self.watching:
            return _response(self._ask({"kind": "xhr", **described(request)}))
        reply = self._send(json.dumps({**described(request), "body": None}), request.body)
        head = json.loads(reply[0])
        if "failure" in head:
            raise NoResponse(head["failure"])
        return Response(head["status"], head["url"], head["headers"], reply[1].to_bytes())


class PageTransport:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def send(self, request: Request) -> Response:
        reach = None if request.reach is None else list(request.reach)
        return _response(self._ask({"kind": "fetch", **described(request), "reach": reach}))
