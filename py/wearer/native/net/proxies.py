"""Which requests go through a proxy. One to this computer or its network never does."""

import ipaddress
import re
import socket
from urllib.request import getproxies, getproxies_environment, proxy_bypass

import httpx

from wearer.core.ports import NoResponse
from wearer.core.urls import PRIVATE_SUFFIXES, Origin

# As much of `Origin.is_private` as NO_PROXY can say. A range in IPv6 would make some clients fail.
_LOCAL = (
    *("localhost", "127.0.0.1", "::1", "0.0.0.0"),
    *PRIVATE_SUFFIXES,
    *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "100.64.0.0/10"),
)


class NoRoute(NoResponse):
    """This computer's settings stopped a request. A hermit may read `why`, so it holds no address or path."""

    def __init__(self, why: str) -> None:
        super().__init__("unreachable")
        self._why = why

    def __str__(self) -> str:
        return self._why


def proxy_for(origin: Origin) -> httpx.URL | None:
    """Raises NoRoute for a proxy that cannot be used, as going round it might be a leak too."""
    if origin.is_private:
        return None
    proxies = getproxies()
    scheme = next((each for each in (origin.scheme, "all") if proxies.get(each)), None)
    if not scheme or proxy_bypass(f"{origin.host}:{origin.port}"):
        return None
    # A proxy can read plain http, so there the name alone is not enough to go by.
    if origin.scheme == "http" and leads_inside(origin):
        return None
    setting = f"{scheme.upper()}_PROXY" if getproxies_environment() else "the system's proxy setting"
    return _read(proxies[scheme].strip(), setting)


def _read(address: str, setting: str) -> httpx.URL:
    advice = "Set it to one such as http://HOST:PORT, or unset it"
    if re.match(r"socks\w*://", address, re.IGNORECASE):
        raise NoRoute(f"{setting} names a SOCKS proxy, and only an HTTP proxy can be used. {advice}")
    try:
        url = httpx.URL(address if "://" in address else f"http://{address}")
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise NoRoute(f"{setting} is not the address of a proxy. {advice}")


def leads_inside(origin: Origin) -> bool:
    """Whether the name has an address on this computer or its network."""
    try:
        found = socket.getaddrinfo(origin.host.strip("[]"), origin.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False  # a proxy may know the name; otherwise the request fails
    return not all(ipaddress.ip_address(address[0]).is_global for *_, address in found)


def local_exemptions() -> dict[str, str]:
    """The variables that ask other programs, such as a --brain-command, to keep the same rule."""
    proxies = getproxies_environment()
    listed = proxies.get("no", "")
    # Set alone, NO_PROXY would hide the system's proxy. And `*` counts only as the whole list.
    if listed == "*" or not proxies.keys() & {"http", "https", "all"}:
        return {}
    hosts = dict.fromkeys(filter(None, (*listed.split(","), *_LOCAL)))
    return dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(hosts))
