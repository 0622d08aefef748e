"""The companion's routes, under /companion/ on the site's own server."""

import contextlib
import select
import socket
from functools import partial
from http.server import BaseHTTPRequestHandler

from wearer.companion import chat
from wearer.companion.command import BrainCommand
from wearer.companion.gate import Gate
from wearer.companion.relay import Relay
from wearer.companion.reply import Rejected, Reply, json_reply
from wearer.core.ports import Json
from wearer.core.text import megabytes, parse_json

PREFIX = "/companion/"
MAX_REQUEST = 64 << 20


class Companion:
    def __init__(self, command: BrainCommand | None, relay: Relay | None) -> None:
        self._command = command
        self._relay = relay
        self._gate = Gate()
        self.fragment = f"#companion={self._gate.token}"

    def serve(self, http: BaseHTTPRequestHandler) -> None:
        try:
            self._gate.admit(http.headers, http.connection.getsockname()[1])
            reply = self._route(http)
        except Rejected as rejected:
            reply = rejected.reply
        http.send_response(reply.status)
        # Closed, because an unread body would be taken for the next request, with headers of its choosing.
        framing = {"Content-Length": str(len(reply.body)), "Connection": "close", "Cache-Control": "no-store"}
        for name, value in {**reply.headers, **framing}.items():
            http.send_header(name, value)
        http.end_headers()
        http.wfile.write(reply.body)
        if reply.status != 200:
            _drain(http.connection)

    def _route(self, http: BaseHTTPRequestHandler) -> Reply:
        command, relay = self._command, self._relay
        match http.command, http.path.removeprefix(PREFIX).partition("?")[0]:
            case "GET", "offer":
                hosts = [str(host) for host in relay.hosts] if relay else []
                return json_reply({"model": command.name if command else None, "relay": hosts})
            case "GET", "v1/models" if command:
                return chat.list_models(command)
            case "POST", "v1/chat/completions" if command:
                return chat.complete(command, _body(http), partial(_hung_up, http.connection))
            case "POST", "relay" if relay:
                return relay.fetch(_body(http))
        raise Rejected(404, "The companion does not offer that. See --brain-command and --relay.")


def _body(http: BaseHTTPRequestHandler) -> Json:
    length = http.headers.get("content-length", "")
    try:
        if not 0 <= int(length) <= MAX_REQUEST:
            raise Rejected(413, f"The request is over {megabytes(MAX_REQUEST)}. Send less.")
        body = parse_json(http.rfile.read(int(length)).decode("utf-8-sig"))
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise Rejected(400, "The request cannot be read. Send one JSON object, with its Content-Length.")
    return body


def _drain(connection: socket.socket) -> None:
    """Closing on unread bytes resets the connection, and the caller would never see why it was refused."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
        connection.settimeout(2)
        while connection.recv(1 << 16):
            pass


def _hung_up(connection: socket.socket) -> bool:
    try:
        return bool(select.select([connection], [], [], 0)[0]) and not connection.recv(1, socket.MSG_PEEK)
    except OSError:
        return True
