"""HTTP through httpx, and file: URLs for cards on this computer."""

import contextlib
import os
import socket
import ssl
import threading
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any, Self

import httpx

from wearer.core.ports import NoResponse, Request, Response
from wearer.core.urls import DEFAULT_PORTS, Origin
from wearer.native.net.proxies import NoRoute, proxy_for
from wearer.native.places import path_of

# Some static hosts refuse the default User-Agent of HTTP libraries.
USER_AGENT = "Mozilla/5.0 (compatible; hermit-wearer)"
# Only what zlib can unpack up to a limit. httpx's own decoders unpack a piece whole, whatever it grows to.
_ENCODINGS = ("gzip", "deflate")
_MAX_ENCODINGS = 4


class HttpxTransport:
    def send(self, request: Request) -> Response:
        if request.url.startswith("file:"):
            return _read_file(request)
        with _Deadline(request.timeout) as deadline:
            try:
                reply, body = _exchange(request, deadline)
            except httpx.TimeoutException:
                raise NoResponse("timeout") from None
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
                raise NoResponse("timeout" if deadline.passed else "unreachable") from None
            if deadline.passed:  # a body of no stated length looks complete when it is cut off
                raise NoResponse("timeout")
        named = map(str.lower, reply.headers.get_list("content-encoding", split_commas=True))
        encodings = [name for name in named if name in _ENCODINGS]
        if len(encodings) > _MAX_ENCODINGS:
            raise NoResponse("too_large")
        for encoding in reversed(encodings):
            body = body and _unpacked(body, encoding, request.limit)
        return Response(reply.status_code, request.url, dict(reply.headers), body)


class _Deadline:
    """Cuts the connection when time is up. httpx times each read alone, so a drip would never time out."""

    def __init__(self, seconds: float) -> None:
        self.passed = False
        self._sockets: list[socket.socket] = []
        self._timer = threading.Timer(seconds, self._cut)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._timer.join()
        for connection in self._sockets:
            connection.close()

    def trace(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith(".connect_tcp.complete"):
            # A copy, because TLS takes the original over.
            self._sockets.append(info["return_value"].get_extra_info("socket").dup())
            if self.passed:
                self._cut()

    def _cut(self) -> None:
        self.passed = True
        for connection in self._sockets:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def _exchange(request: Request, deadline: _Deadline) -> tuple[httpx.Response, bytes]:
    """Gives the body as it was sent, still compressed."""
    headers = {"user-agent": USER_AGENT, "accept-encoding": ", ".join(_ENCODINGS), **request.headers}
    url = httpx.URL(request.url)
    if url.scheme not in DEFAULT_PORTS:
        raise NoResponse("unreachable")
    origin = Origin(url.scheme, url.host, url.port or DEFAULT_PORTS[url.scheme])
    extensions: dict[str, Any] = {"trace": deadline.trace}
    if origin.host.endswith(".localhost"):
        # Such a name is this computer, as in a browser. Some systems would ask the network for it.
        headers["host"], extensions["sni_hostname"] = url.netloc.decode(), origin.host
        url = url.copy_with(host="localhost")
    with (
        _client(origin, request.timeout) as client,
        client.stream(
            request.method, url, headers=headers, content=request.body, extensions=extensions
        ) as reply,
    ):
        declared = reply.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > request.limit:
            raise NoResponse("too_large")
        body = bytearray()
        for piece in reply.iter_raw():
            body += piece
            if len(body) > request.limit:
                raise NoResponse("too_large")
        return reply, bytes(body)


@contextlib.contextmanager
def _client(origin: Origin, timeout: float) -> Iterator[httpx.Client]:
    """One for each request, so that no cookie outlives it."""
    via = proxy_for(origin)
    proxy = httpx.Proxy(via, ssl_context=_tls() if via.scheme == "https" else None) if via else None
    # Plain http needs no certificates, so it must not fail for want of them.
    tls = _tls() if origin.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with httpx.Client(timeout=timeout, verify=tls, proxy=proxy, trust_env=False) as client:
            yield client
    except (httpx.ConnectError, httpx.ProxyError):
        if not proxy:
            raise
        raise NoRoute(
            "the connection through the proxy failed. Check it, or list the host in NO_PROXY"
        ) from None


def _tls() -> ssl.SSLContext:
    try:
        return _trusting(os.environ.get("SSL_CERT_FILE"))
    except OSError:
        raise NoRoute(
            "SSL_CERT_FILE names no readable file of certificates. Correct it, or unset it"
        ) from None


@cache
def _trusting(file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=file) if file else httpx.create_ssl_context()


def _unpacked(body: bytes, encoding: str, limit: int) -> bytes:
    # Some servers send deflate without its zlib header.
    for window in (zlib.MAX_WBITS | 16,) if encoding == "gzip" else (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        with contextlib.suppress(zlib.error):
            unpacker = zlib.decompressobj(window)
            unpacked = unpacker.decompress(body, max(0, limit) + 1)
            if len(unpacked) > limit:
                raise NoResponse("too_large")
            if unpacker.eof:
                return unpacked
    raise NoResponse("unreachable")


def _read_file(request: Request) -> Response:
    path = path_of(request.url)
    try:
        if not path.is_file():
            raise NoResponse("missing")
        if path.stat().st_size > request.limit:
            raise NoResponse("too_large")
        return Response(200, path.as_uri(), {}, path.read_bytes())
    except OSError:
        raise NoResponse("missing") from None
