"""Which hosts `http_get` may reach: those that both the card and the wearer name."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wearer.core.cards.card import Card
from wearer.core.urls import BadUrl, Origin, parse_url
from wearer.errors import Code, Refused, WrongCall, quoted

MAX_HOSTS = 200
_WILDCARD = re.compile(r"(?<=://)\*\.")


class Host(NamedTuple):
    origin: Origin
    subdomains: bool = False  # those under the origin's host, and not the host itself

    def __str__(self) -> str:
        return str(self.origin).replace("://", "://*." if self.subdomains else "://")

    def covers(self, origin: Origin) -> bool:
        own = self.origin
        same_host = origin.host.endswith(f".{own.host}") if self.subdomains else origin.host == own.host
        return same_host and (origin.scheme, origin.port) == (own.scheme, own.port)

    def includes(self, other: "Host") -> bool:
        return self == other or (self.covers(other.origin) and (self.subdomains or not other.subdomains))


def read_host(text: str) -> Host:
    """A bare host means https. Raises BadUrl."""
    text = text.strip()
    address, wildcards = _WILDCARD.subn("", text if "://" in text else f"https://{text}", count=1)
    url = parse_url(address)
    if url.target != "/" or "#" in address:
        raise BadUrl("a grant is for a whole host, so it cannot have a path")
    if wildcards and ("." not in url.origin.host or url.origin.address):
        raise BadUrl("a wildcard needs a domain after it, as in *.example.org")
    return Host(url.origin, bool(wildcards))


def declared_hosts(card: Card) -> tuple[list[Host], bool]:
    """The hosts on a card that can be read, and whether that is all of them."""
    hosts, complete = [], card.domains is not None and len(card.domains) <= MAX_HOSTS
    for text in (card.domains or ())[:MAX_HOSTS]:
        try:
            hosts.append(read_host(text))
        except BadUrl:
            complete = False
    return list(dict.fromkeys(hosts)), complete


def wearers_host(text: object) -> Host:
    if not isinstance(text, str):
        raise WrongCall("A host must be text, such as api.example.org or http://127.0.0.1:9001.")
    try:
        return read_host(text)
    except BadUrl as error:
        raise Refused(Code.BAD_GRANT, f"The host {quoted(text)} cannot be used: {error}.") from None


def grant(card: Card, wanted: Iterable[Host]) -> tuple[list[Host], list[Host]]:
    """Splits the wearer's hosts into those granted, and those that the card never asked for."""
    declared, complete = declared_hosts(card)
    granted: list[Host] = []
    unasked: list[Host] = []
    for host in wanted:
        within = [host] if not complete or any(each.includes(host) for each in declared) else []
        within = within or [each for each in declared if host.includes(each)]
        granted += within
        unasked += [] if within else [host]
    return list(dict.fromkeys(granted)), unasked


def covering(hosts: Iterable[Host], origin: Origin) -> Host | None:
    """The narrowest grant that lets `origin` through."""
    matching = (host for host in hosts if host.covers(origin))
    return max(matching, key=lambda host: len(host.origin.host), default=None)
