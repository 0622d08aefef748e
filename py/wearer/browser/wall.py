"""Requests in a browser, which follows redirects before we can look at them.

A wall is a Content-Security-Policy that names the origins a request may reach. A worker is born behind one
round its model's origin. The page sends a hermit's requests from behind one round the granted hosts.
If one policy allowed both, a redirect could carry a key from one to the other.
"""

import re
from dataclasses import replace

from wearer.browser.companion import CompanionTransport
from wearer.core.policy.approvals import Scopes
from wearer.core.ports import NoResponse, Request, Response, Transport
from wearer.core.urls import WALL_SOURCE, parse_url
from wearer.errors import Code, Refused

_NAMEABLE = re.compile(WALL_SOURCE)


def require_confinable(scopes: Scopes) -> None:
    for host in map(str, scopes.hosts):
        if not _NAMEABLE.search(host):
            raise Refused(
                Code.BAD_GRANT,
                f"A browser cannot confine requests to {host}: its policies cannot name IPv6 addresses "
                "or hosts with underscores. Use another name for it, or `wearer run`.",
            )


class WalledTransport:
    def __init__(
        self, direct: Transport, page: Transport, own_origin: str, relay: CompanionTransport
    ) -> None:
        """`own_origin` is the one that this worker's wall lets through, if it has one."""
        self._direct = direct
        self._page = page
        self._own_origin = own_origin
        self._relay = relay

    def send(self, request: Request) -> Response:
        origin = str(parse_url(request.url).origin)
        if request.reach is not None:
            return self._for_hermit(request, origin)
        if origin == self._own_origin:
            return self._direct.send(request)
        return self._page.send(replace(request, reach=()))  # a model that no wall can name

    def _for_hermit(self, request: Request, origin: str) -> Response:
        if self._relay.covers(request.url):  # it follows no redirect, so it needs no wall
            return self._relay.send(request)
        if not request.headers:
            return self._page.send(request)
        # Headers follow a redirect, so a secret travels behind a wall round its own host.
        try:
            return self._page.send(replace(request, reach=(origin,)))
        except NoResponse as error:
            if error.kind != "blocked" or request.reach == (origin,):
                raise
        response = self._page.send(replace(request, headers={}))
        if response.url.startswith(f"{origin}/"):  # so it was the header that was refused
            raise NoResponse("blocked")
        return response
