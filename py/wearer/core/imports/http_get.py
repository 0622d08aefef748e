"""env.http_get: a URL in; its body, or "ERROR: …", out."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wearer.core.fetch import follow
from wearer.core.file_types import binary_type
from wearer.core.imports import Answer, page_text, prices
from wearer.core.policy.credentials import Secrets
from wearer.core.policy.grants import Host, covering
from wearer.core.ports import NoResponse, Request, Response, Transport
from wearer.core.shapes.records import Notes
from wearer.core.urls import BadUrl, Url, parse_url

if TYPE_CHECKING:
    from wearer.core.imports.payer import Payer

TIMEOUT_SECONDS = 30
_ERROR_BODY = 500


class _Outside(Exception):
    pass


class HttpGet:
    def __init__(self, secrets: Secrets, transport: Transport, payer: "Payer | None" = None) -> None:
        self._payer = payer
        self._secrets = secrets
        self._transport = transport

    def answer(self, url: Url, reach: Sequence[Host]) -> Answer:
        """`reach` holds the URL's own host, and those that it may redirect to."""
        notes: Notes = {"error": True}
        receipt: Notes = {}
        send = partial(self._followed, url, reach)
        try:
            reply, notes = self._read(self._payer.fetch(url, send, receipt) if self._payer else send({}))
        except (_Outside, BadUrl):
            reply = "ERROR: not granted: it redirects to a host outside the grant"
        except NoResponse as error:
            unseen = ", or it redirects to a host that is not granted" if error.kind == "blocked" else ""
            reply = f"ERROR: no reply from {url.origin}: {error}{unseen}"
        return Answer(reply, str(url.origin), notes={**notes, **receipt})

    def _followed(self, url: Url, reach: Sequence[Host], paying: Mapping[str, str]) -> Response:
        """`paying` holds headers for the URL's own origin, and for no other."""
        sent: list[Request] = []

        def request_for(target: Url) -> Request:
            return self._request(target, reach, paying if target.origin == url.origin else {})

        def hop(target: Url) -> Request:
            sent.append(request_for(target))
            return sent[-1]

        response = follow(self._transport, hop(url), hop)
        # A browser follows redirects by itself, adding no secrets.
        arrived = parse_url(response.url)
        due = request_for(arrived)
        lacks_param = due.url not in (str(arrived), sent[-1].url)
        if lacks_param or (due.headers and due.headers != sent[-1].headers):
            response = self._transport.send(due)
            request_for(parse_url(response.url))
        return response

    def _request(self, url: Url, reach: Sequence[Host], paying: Mapping[str, str]) -> Request:
        if not covering(reach, url.origin):
            raise _Outside
        address, headers = self._secrets.attach(url)
        return Request(
            address, headers={**headers, **paying}, timeout=TIMEOUT_SECONDS, reach=tuple(map(str, reach))
        )

    def _read(self, response: Response) -> tuple[str, Notes]:
        body = self._text(response)
        notes: Notes = {"status": response.status}
        if response.ok and body is not None:
            return body, notes
        if response.ok:
            label = self._secrets.mask(response.headers.get("content-type", "")).partition(";")[0][:100]
            kind = binary_type(response.body) or label or "no stated type"
            return f"ERROR: the body is not text: {kind}, {len(response.body):,} bytes", {
                **notes,
                "error": True,
            }
        cause = f"HTTP {response.status}"
        if response.status == 402:
            cause += " payment required"
            notes["price"] = self._secrets.mask(prices.price(response))[:200]
        return f"ERROR: {cause} {(body or '')[:_ERROR_BODY]}".rstrip(), {**notes, "error": True}

    def _text(self, response: Response) -> str | None:
        # Before any decoding or cut, which could leave half a secret.
        body = self._secrets.mask_bytes(response.body)
        if (text := page_text.plain_utf8(body)) is not None:
            return text
        text = page_text.decoded(body, response.headers.get("content-type", ""))
        return text and self._secrets.mask(text)
