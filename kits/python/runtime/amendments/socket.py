import socket

from _limits import SOCKETS, refusing

socket.socket.__init__ = refusing(OSError, SOCKETS)
for name in ("create_connection", "create_server", "getaddrinfo", "gethostbyname", "socketpair"):
    setattr(socket, name, refusing(OSError, SOCKETS))
# Clients list such options as they start, long before they would open a socket.
for name, value in {"SO_KEEPALIVE": 9, "SO_REUSEADDR": 2, "TCP_NODELAY": 1}.items():
    vars(socket).setdefault(name, value)
