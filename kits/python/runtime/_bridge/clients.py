"""Replaces the part of each HTTP client that would open a socket. All above it is the client's own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from types import ModuleType, SimpleNamespace
from typing import Any

from _bridge.routes import send
from _bridge.wire import Refused, Request, Response, Unreachable


def patch_httpx(httpx: ModuleType) -> None:
    def handle(transport: object, request: Any) -> Any:
        with _raising(httpx.RequestError, httpx.ConnectError):
            response = _send(request.method, str(request.url), request.headers, request.read())
        return httpx.Response(
            response.status, headers=response.headers, stream=httpx.ByteStream(response.body)
        )

    async def handle_async(transport: object, request: Any) -> Any:
        await request.aread()
        return handle(transport, request)

    def start(transport: Any, *args: object, **options: object) -> None:
        transport._pool = _NoPool()

    httpx.HTTPTransport.__init__ = httpx.AsyncHTTPTransport.__init__ = start
    httpx.HTTPTransport.handle_request = handle
    httpx.AsyncHTTPTransport.handle_async_request = handle_async


class _NoPool:
    """What an httpx transport opens and closes."""

    def close(self, *error: object) -> None:
        pass

    async def aclose(self, *error: object) -> None:
        pass

    __enter__ = __exit__ = close
    __aenter__ = __aexit__ = aclose


def patch_urllib3(urllib3: ModuleType) -> None:
    def urlopen(
        pool: Any, method: str, url: str, body: Any = None, headers: Any = None, *args: object, **options: Any
    ) -> Any:
        if url.startswith("/"):
            port = None if pool.port == {"http": 80, "https": 443}[pool.scheme] else pool.port
            host = f"[{pool.host}]" if ":" in pool.host else pool.host
            url = urllib3.util.Url(pool.scheme, host=host, port=port).url + url
        # requests turns this into its ConnectionError.
        with _raising(urllib3.exceptions.ProtocolError, urllib3.exceptions.ProtocolError):
            response = _send(method, url, pool.headers if headers is None else headers, body)
        return urllib3.HTTPResponse(
            BytesIO(response.body),
            response.headers,
            response.status,
            version=11,
            reason=response.reason,
            preload_content=options.get("preload_content", True),
            request_url=url,
        )

    urllib3.HTTPConnectionPool.urlopen = urlopen


def patch_urllib(urllib: ModuleType) -> None:
    from http.client import HTTPResponse

    def open_url(handler: object, request: Any) -> HTTPResponse:
        with _raising(urllib.URLError, urllib.URLError):
            response = _send(
                request.get_method(), request.full_url, dict(request.header_items()), request.data
            )
        head = [f"HTTP/1.1 {response.status} {response.reason}", *map(": ".join, response.headers.items())]
        received = BytesIO("\r\n".join([*head, "", ""]).encode() + response.body)
        opened = HTTPResponse(SimpleNamespace(makefile=lambda mode: received))
        opened.begin()
        opened.url, opened.msg = request.full_url, opened.reason
        return opened

    class HTTPSHandler(urllib.AbstractHTTPHandler):
        """The usual one starts by making a TLS context."""

        def __init__(self, debuglevel: object = None, context: object = None, check_hostname: object = None):
            super().__init__()

    urllib.HTTPSHandler = HTTPSHandler
    urllib.HTTPHandler.http_open = urllib.HTTPHandler.https_open = open_url
    urllib.HTTPHandler.https_request = urllib.HTTPHandler.http_request


PATCHES = {
    "httpx": patch_httpx,
    "httpx2": patch_httpx,
    "urllib3": patch_urllib3,
    "urllib.request": patch_urllib,
}


def _send(method: str, url: str, headers: Mapping[str, str], body: Any) -> Response:
    named = {name.lower(): value for name, value in headers.items()}
    return send(Request(method.upper(), url, named, _whole(body or b"")))


def _whole(body: Any) -> bytes:
    """A body may be text, bytes, a file or pieces."""
    if isinstance(body, str):
        return body.encode()
    return bytes(body) if isinstance(body, bytes | bytearray | memoryview) else b"".join(map(_whole, body))


@contextmanager
def _raising(refused: type[Exception], unreachable: type[Exception]) -> Iterator[None]:
    """Fails with a client's own exceptions, which are those that a script catches."""
    try:
        yield
    except (Refused, Unreachable) as error:
        raise (refused if isinstance(error, Refused) else unreachable)(str(error)) from None
