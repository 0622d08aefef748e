"""A strict reading of http(s) URLs.

Anything that two parsers might read differently is refused, and what is sent is rebuilt from
the parts read here. So Python and the browser always agree on the host.
"""

import ipaddress
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

DEFAULT_PORTS = {"http": 80, "https": 443}
MAX_LENGTH = 32_768
_URL = re.compile(r"(https?)://([^/?#]*)([^#]*)(?:#.*)?", re.IGNORECASE | re.ASCII | re.DOTALL)
_AUTHORITY = re.compile(r"([A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*|\[[0-9A-Fa-f:]+\])(?::([0-9]{1,5}))?")
# Browsers read a host that ends in such a label as IPv4, in decimal, octal or hexadecimal.
_NUMERIC_LABEL = re.compile(r"[0-9]+|0x[0-9a-f]*")
PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
# The hosts that get http when no scheme is typed. The page reads this pattern too.
NEARBY_HOST = "|".join(
    (
        r"^(0|10|127|24\d|25[0-5])(\.\d+){3}$",
        r"^(192\.168|169\.254|198\.1[89]|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}$",
        r"^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])(\.\d+){2}$",
        r"^\[(::1?\]|(f[cd]..|fe[89ab].):)",
        r"^[^.:]+$",
        f"({'|'.join(map(re.escape, PRIVATE_SUFFIXES))})$",
    )
)
# The origins that a Content-Security-Policy can name. The page reads this pattern too.
WALL_SOURCE = r"^https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]+)?$"


class BadUrl(ValueError):
    """The message completes "cannot be used: …" and never repeats the URL."""


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        port = "" if self.port == DEFAULT_PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"

    @property
    def address(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        try:
            return ipaddress.ip_address(self.host.strip("[]"))
        except ValueError:
            return None

    @property
    def is_loopback(self) -> bool:
        address = self.address
        return address.is_loopback if address else f".{self.host}".endswith(".localhost")

    @property
    def is_private(self) -> bool:
        """On this computer or its network, as far as the name shows."""
        if address := self.address:
            return not address.is_global
        return "." not in self.host or f".{self.host}".endswith(PRIVATE_SUFFIXES)


class Url(NamedTuple):
    origin: Origin
    target: str  # path and query

    def __str__(self) -> str:
        return f"{self.origin}{self.target}"


@lru_cache(maxsize=8)  # a model's address is read again for each call
def parse_url(text: str) -> Url:
    if len(text) > MAX_LENGTH:
        raise BadUrl(f"it is longer than {MAX_LENGTH:,} characters")
    url = _URL.fullmatch(text.strip())
    if not url:
        raise BadUrl("it must begin with https:// or http://")
    scheme, authority, target = url[1].lower(), url[2], url[3]
    if "@" in authority:
        raise BadUrl("it must not hold a user name or password")
    parts = _AUTHORITY.fullmatch(authority)
    if not parts:
        raise BadUrl("its host must be plain ASCII letters, digits, dots and hyphens")
    port = int(parts[2]) if parts[2] else DEFAULT_PORTS[scheme]
    if not 0 < port < 65536:
        raise BadUrl("its port is out of range")
    target = quote(target, safe="%/?:@!$&'()*+,;=[]|", errors="replace")
    return Url(Origin(scheme, _canonical_host(parts[1].lower()), port), "/" + target.removeprefix("/"))


def with_scheme(text: str) -> str:
    """An address as a person types it. Raises BadUrl."""
    if "://" in text:
        return text
    nearby = re.search(NEARBY_HOST, parse_url(f"http://{text}").origin.host)
    return f"{'http' if nearby else 'https'}://{text}"


@lru_cache
def _canonical_host(host: str) -> str:
    try:
        if host.startswith("["):
            address = ipaddress.IPv6Address(host[1:-1])
            if address.ipv4_mapped:
                raise ValueError
            return f"[{address}]"
        if _NUMERIC_LABEL.fullmatch(host.rpartition(".")[2]):
            return str(ipaddress.IPv4Address(host))
    except ValueError:
        raise BadUrl("its address must be written in the usual form, such as 192.0.2.1") from None
    return host
