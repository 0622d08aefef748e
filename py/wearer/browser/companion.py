"""Requests to hosts that the local companion relays. The page carries them, and keeps the token."""

from collections.abc import Sequence

from wearer.browser.transport import described
from wearer.core.policy.grants import Host, covering, read_host
from wearer.core.ports import NoResponse, Request, Response, Transport
from wearer.core.shapes.needs import Ask, Fetched
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Paused


class CompanionTransport:
    """A transport that returns a relayed host's redirects, so that the core checks each hop."""

    def __init__(self, direct: Transport, ask: Ask) -> None:
        self._direct = direct
        self._ask = ask
        self._hosts: list[Host] = []

    def offer(self, hosts: Sequence[str]) -> None:
        self._hosts = [read_host(host) for host in hosts]

    def covers(self, url: str) -> bool:
        try:
            return bool(self._hosts and covering(self._hosts, parse_url(url).origin))
        except BadUrl:
            return False

    def send(self, request: Request) -> Response:
        if not self.covers(request.url):
            return self._direct.send(request)
        answer = self.carry(request)
        return Response(answer["status"], request.url, answer["headers"], answer["attachment"].read())

    def carry(self, request: Request, pin: str | None = None) -> Fetched:
        """One hop, with its body left in the page. `pin` is the hash of the shell that it should be."""
        answer = self._ask({"kind": "relay", **described(request), "pin": pin})
        if answer.get("failure") == "companion":
            # Not an error for the hermit: its receipt would blame a host that was never asked.
            raise Paused(
                Code.COMPANION_UNREACHABLE,
                f"The companion that relays {parse_url(request.url).origin} has stopped or started anew. "
                "Open the address that it prints when it starts, and try again.",
            )
        if "failure" in answer:
            raise NoResponse(answer["failure"])
        return answer
