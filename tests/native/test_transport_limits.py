"""Every native request, whether for a model, http_get, a shell or the relay, goes through HttpxTransport."""

import contextlib
import gzip
import json
import socketserver
import threading
import time
import zlib
from functools import cache
from itertools import chain, repeat

import pytest

from support.hermits import built
from support.loopback import Loopback, Reply
from support.memory import measured
from support.wearing import wear_as_json
from wearer.companion.relay import Relay
from wearer.core.ports import NoResponse, Request
from wearer.native.net.transport import HttpxTransport

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
SEND = """
import sys
from wearer.native.net.transport import HttpxTransport
from wearer.core.ports import NoResponse, Request
try:
    HttpxTransport().send(Request(sys.argv[1]))
except NoResponse as error:
    print(error.kind)
"""


@contextlib.contextmanager
def sending(start, again=None, pause=0):
    """A server that sends `start`, then `again` for ever."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError):
                self.request.recv(1 << 16)
                for piece in chain([start], repeat(again) if again else []):
                    self.request.sendall(piece)
                    time.sleep(pause)
                while self.request.recv(1 << 16):
                    pass

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@cache
def zeros_deflated():
    """1 GB of zeros as 1 MB of bare deflate."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)) * 1024


def encoded(encoding, body):
    return (OK + f"Content-Encoding: {encoding}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body,)


def zeros_gzipped():
    return gzip.compress(b"")[:10] + zeros_deflated()


HUGE = {
    "endless": lambda: (OK + b"\r\n", bytes(1 << 16)),
    "endless chunks": lambda: (CHUNKED, b"10000\r\n" + bytes(1 << 16) + b"\r\n"),
    "gzip": lambda: encoded("gzip", zeros_gzipped()),
    "gzip twice": lambda: encoded("gzip, gzip", gzip.compress(zeros_gzipped())),
    "deflate in gzip": lambda: encoded("deflate, GZIP", gzip.compress(zeros_deflated())),
    "a thousand encodings": lambda: encoded("gzip," * 1000, gzip.compress(b"")),
}


@pytest.mark.parametrize("kind", HUGE)
def test_a_huge_reply_is_refused_in_little_memory(kind):
    with sending(*HUGE[kind]()) as url:
        printed, peak = measured(SEND, url)
    assert printed == "too_large"
    assert peak < 160


@pytest.mark.parametrize("kind", ["endless", "gzip twice"])
def test_every_caller_says_that_it_is_too_large(kind, publisher, model):
    with sending(*HUGE[kind]()) as url:
        options = {"card": publisher.publish(built("puppet")), "brain": model.brain}
        asked = wear_as_json({**options, "args": ["infer:hi"], "brain": {**model.brain, "url": url}})
        got = wear_as_json({**options, "args": [f"get:{url}/"], "grants": {"http_get": [url]}})
        card = {"id": "big", "url": f"{url}/big.wasm", "content_hash": "sha256:" + "0" * 64}
        fetched = wear_as_json({**options, "card": card})
        relayed = Relay([url], [], HttpxTransport()).fetch(
            {"url": url, "headers": {}, "timeout": 30, "limit": 1 << 20}
        )
    assert (asked["status"], asked["error"]["code"]) == ("paused", "model_error")
    assert "too large" in asked["error"]["message"]
    assert "too large" in got["stdout"]
    assert fetched["error"]["code"] == "shell_too_large"
    assert json.loads(relayed.headers["X-Relayed"]) == {"failure": "too_large"}


@pytest.mark.parametrize(
    ("scheme", "start", "again"),
    [
        ("http", OK + b"\r\n", b"x"),
        ("http", OK + b"X-Slow: ", b"x"),
        ("http", b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
        ("http", CHUNKED + b"1;", b"x"),
        ("http", OK + b"Content-Encoding: deflate\r\n\r\n", b"\0\0\0\xff\xff"),
        ("https", b"\x16\x03\x03\x3f\xff", b"\0"),
    ],
    ids=["body", "header", "interim replies", "chunk size", "empty blocks", "handshake"],
)
def test_a_reply_that_drips_times_out_as_a_whole(scheme, start, again):
    with sending(start, again, pause=0.02) as url, pytest.raises(NoResponse, match="timed out"):
        HttpxTransport().send(Request(url.replace("http", scheme), timeout=0.3))


def fetch(encoding, body, limit):
    with Loopback({"/": Reply(body, headers={"content-encoding": encoding})}) as server:
        return HttpxTransport().send(Request(server.url, limit=limit)).body


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("deflate, gzip", lambda data: gzip.compress(zlib.compress(data))),
        ("utf-8", bytes),
    ],
)
def test_a_compressed_reply_is_read_up_to_the_limit(encoding, pack):
    assert fetch(encoding, pack(b"x" * 100), limit=100) == b"x" * 100
    assert fetch(encoding, b"", limit=100) == b""
    with pytest.raises(NoResponse, match="too large"):
        fetch(encoding, pack(b"x" * 101), limit=100)


@pytest.mark.parametrize("body", [b"not gzip", gzip.compress(b"half of it")[:-12]], ids=["wrong", "cut"])
def test_damaged_compression_is_no_reply(body):
    with pytest.raises(NoResponse, match="connection failed"):
        fetch("gzip", body, limit=100)
