"""Serves a built site on loopback."""

import contextlib
import os
import sys
import traceback
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from wearer.companion.service import PREFIX, Companion
from wearer.errors import Code, Refused

DEFAULT_PORT = 8765
# Our own table: on Windows the system's may call a script text/plain.
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".txt": "text/plain; charset=utf-8",
    ".csv": "text/csv",
    "": "application/json",  # api/functions
}
_NAMED_BY_CONTENT = ("/assets/", "/runtime/")


class SiteHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, *args: Any, directory: str, companion: Companion | None = None) -> None:
        self._companion = companion
        super().__init__(*args, directory=directory)

    def handle_one_request(self) -> None:
        self._answering = False
        try:
            super().handle_one_request()
        except ConnectionError:
            self.close_connection = True  # a browser that hangs up in mid-download is no news
        except Exception as error:
            self.close_connection = True
            _report(error)
            if not self._answering:
                self._headers_buffer: list[bytes] = []  # of a reply that was begun and never sent
                with contextlib.suppress(OSError):
                    self.send_error(500, explain="The terminal of `wearer serve` has the details")

    def flush_headers(self) -> None:
        self._answering = True
        super().flush_headers()

    def do_GET(self) -> None:
        if self._companion and self.path.startswith(PREFIX):
            self._companion.serve(self)
        elif self.command == "GET":
            # One port serves folders in turn, and a file that is older than the browser's may be another.
            del self.headers["If-Modified-Since"]
            super().do_GET()
        else:
            self.send_error(405, explain="This address serves only files. Use GET")

    do_POST = do_OPTIONS = do_GET

    def guess_type(self, path: Any) -> str:
        return MEDIA_TYPES.get(Path(path).suffix, "application/octet-stream")

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        lasting = code == 200 and getattr(self, "path", "").startswith(_NAMED_BY_CONTENT)
        self.send_header("Cache-Control", "max-age=31536000, immutable" if lasting else "no-cache")
        self.send_header("X-Content-Type-Options", "nosniff")

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """For what fails around a request, as its connection is set up or closed."""
        if (error := sys.exception()) and not isinstance(error, ConnectionError):
            _report(error)


def _report(error: BaseException) -> None:
    """Names the error and its place. Its message and the request are left out: either may hold a key."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    cause = f" ({os.strerror(error.errno)})" if isinstance(error, OSError) and error.errno else ""
    sys.stderr.write(f"wearer serve: a request failed with {type(error).__name__}{cause}, at:\n{frames}")


def open_server(site: Path, port: int | None, companion: Companion | None = None) -> ThreadingHTTPServer:
    """With no port named, the usual one is tried first: the browser keeps runs and settings by port."""
    handler = partial(SiteHandler, directory=str(site), companion=companion)
    for candidate in (DEFAULT_PORT, 0) if port is None else (port,):
        try:
            return _Server(("127.0.0.1", candidate), handler)
        except (OSError, OverflowError) as error:
            why = error
    raise Refused(Code.PORT_TAKEN, f"Port {port} cannot be used ({why}). Choose another with --port.")
