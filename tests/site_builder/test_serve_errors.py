import socket
import struct
import threading

import httpx
import pytest

from wearer.companion.relay import Relay
from wearer.companion.service import Companion
from wearer.site.serve import SiteHandler, open_server

KEY = "sk-not-for-logs"


class BrokenTransport:
    def send(self, request):
        raise ValueError(f"cannot send {request.url} with {request.headers}")


@pytest.fixture
def served(tmp_path):
    (tmp_path / "large.wasm").write_bytes(bytes(32 << 20))
    secret = {"host": "http://127.0.0.1:9", "param": "key", "value": KEY}
    companion = Companion(None, Relay([secret["host"]], [secret], BrokenTransport()))
    with open_server(tmp_path, 0, companion) as server:
        server.daemon_threads = False  # so that closing waits for every handler
        server.token = companion.fragment.partition("=")[2]
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def report_of(server, capsys):
    server.shutdown()
    server.server_close()
    return capsys.readouterr().err


def test_a_handler_that_raises_gives_500_and_a_report_without_secrets(served, capsys):
    reply = httpx.post(
        f"{served.url}/companion/relay?token={served.token}",
        headers={"authorization": f"Bearer {served.token}", "origin": served.url},
        json={"url": "http://127.0.0.1:9/", "headers": {}, "timeout": 1, "limit": 1},
    )
    assert reply.status_code == 500
    assert httpx.head(f"{served.url}/large.wasm").status_code == 200
    report = report_of(served, capsys)
    assert "ValueError" in report
    assert "relay.py" in report
    assert KEY not in report + reply.text
    assert served.token not in report + reply.text


def test_a_failure_among_the_headers_gives_a_clean_500(served, capsys, monkeypatch):
    monkeypatch.setattr(SiteHandler, "date_time_string", lambda self, when=None: 1 / 0 if when else "now")
    assert httpx.get(f"{served.url}/large.wasm").status_code == 500
    assert "ZeroDivisionError" in report_of(served, capsys)


def test_a_failure_in_the_body_cuts_the_reply_short(served, capsys, monkeypatch):
    monkeypatch.setattr(SiteHandler, "copyfile", lambda *_: 1 / 0)
    with pytest.raises(httpx.RemoteProtocolError, match="received 0 bytes"):
        httpx.get(f"{served.url}/large.wasm")
    assert "ZeroDivisionError" in report_of(served, capsys)


def test_a_client_that_hangs_up_is_not_reported(served, capsys):
    with socket.create_connection(served.server_address) as client:
        client.sendall(b"GET /large.wasm HTTP/1.1\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 200"
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert report_of(served, capsys) == ""


def test_a_file_of_an_older_folder_replaces_the_browsers_copy(served, tmp_path):
    (tmp_path / "index.html").write_text("this folder's")
    later = {"if-modified-since": "Fri, 01 Jan 2100 00:00:00 GMT"}
    assert httpx.get(served.url, headers=later).text == "this folder's"
