"""One GET to a listed host, for a page that the host would refuse.

A redirect goes back to the page unfollowed, so that each hop meets both the run's grant and this list.
"""

import json
from collections.abc import Sequence

from wearer.companion.reply import Rejected, Reply
from wearer.core.imports import page_text
from wearer.core.policy.credentials import read_secrets
from wearer.core.policy.grants import covering, wearers_host
from wearer.core.ports import Json, NoResponse, Request, Transport
from wearer.core.shapes.options import SecretJson
from wearer.core.shells.shell import MAX_SHELL
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Refused, WearerError

MAX_SECONDS = 600
# A browser would hide the cookies too. The others describe the body as it was before decoding and masking.
_DROPPED = {"set-cookie", "set-cookie2", "content-encoding", "content-length", "transfer-encoding"}


class Relay:
    def __init__(self, hosts: Sequence[str], secrets: list[SecretJson], transport: Transport) -> None:
        self.hosts = list(dict.fromkeys(map(wearers_host, hosts)))
        self._secrets = read_secrets(secrets)
        self._transport = transport
        for origin in self._secrets.origins:
            if not covering(self.hosts, parse_url(origin).origin):
                raise Refused(
                    Code.BAD_SECRET, f"{origin} has a secret but is not relayed. Add --relay {origin}."
                )

    def fetch(self, asked: Json) -> Reply:
        request = self._request(asked)
        try:
            response = self._transport.send(request)
        except NoResponse as error:
            return _wrapped({"failure": error.kind}, b"")
        mask = self._secrets.mask
        headers = {
            mask(name): mask(value) for name, value in response.headers.items() if name not in _DROPPED
        }
        body = self._secrets.mask_bytes(response.body)
        if self._secrets.origins and page_text.plain_utf8(body) is None:
            # The page will decode this, and does not know our secrets to mask them afterwards.
            label = headers.get("content-type", "")
            text = page_text.decoded(body, label)
            if text and (masked := mask(text)) != text:
                body = masked.encode()
                headers["content-type"] = f"{label.partition(';')[0]}; charset=utf-8"
        return _wrapped({"status": response.status, "headers": headers}, body)

    def _request(self, asked: Json) -> Request:
        match asked:
            case {
                "url": str(address),
                "headers": dict(typed),
                "timeout": int(seconds) | float(seconds),
                "limit": int(limit),
            } if seconds > 0:
                pass
            case _:
                raise Rejected(400, "That is not a relay request. Send {url, headers, timeout, limit}.")
        try:
            url = parse_url(address)
        except BadUrl as error:
            raise Rejected(400, f"The address cannot be used: {error}.") from None
        if not covering(self.hosts, url.origin):
            raise Rejected(403, f"{url.origin} is not relayed. Start again with --relay {url.origin}.")
        try:
            # A page's only headers are its secrets, so the same rules hold: no Host, no Cookie.
            _, headers = read_secrets(
                [{"host": str(url.origin), "header": name, "value": value} for name, value in typed.items()]
            ).attach(url)
        except WearerError as error:
            raise Rejected(400, error.message) from None
        target, own = self._secrets.attach(url)
        headers = {name.lower(): value for name, value in (*headers.items(), *own.items())}
        return Request(
            target, headers=headers, timeout=min(seconds, MAX_SECONDS), limit=min(limit, MAX_SHELL)
        )


def _wrapped(outcome: Json, body: bytes) -> Reply:
    """The host's status and headers travel as data: the browser must not act on them as this site's own."""
    return Reply(200, {"Content-Type": "application/octet-stream", "X-Relayed": json.dumps(outcome)}, body)
