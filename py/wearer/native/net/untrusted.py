"""Finding a hermit by an untrusted name, which must not lead to a local file or a private address."""

from dataclasses import dataclass

from wearer.core.cards.card import Card
from wearer.core.cards.index import Found, Indexes, not_found
from wearer.core.ports import Json, Request, Response, Transport
from wearer.core.urls import BadUrl, Origin, parse_url
from wearer.native.net.proxies import leads_inside
from wearer.native.net.transport import HttpxTransport


@dataclass(frozen=True)
class PublicTransport:
    """Only https, so that a name which moves to a private address after the check fails its handshake."""

    also: Origin | None = None

    def send(self, request: Request) -> Response:
        origin = parse_url(request.url).origin
        if origin != self.also and (origin.scheme != "https" or origin.is_private or leads_inside(origin)):
            raise BadUrl("only a public https address may be named here")
        return HttpxTransport().send(request)


class GuardedIndexes(Indexes):
    """The wearer's indexes are asked only for ids and words. An address must be public."""

    def resolve(self, reference: str | Json) -> Card:
        text = str(reference).strip()
        if is_address(text):
            return _PUBLIC.resolve(text)
        found = self.by_id(text)
        if not found.exact:
            raise not_found(text, found.problems)
        return found.cards[0]

    def find(self, text: str) -> Found:
        text = text.strip()
        if is_address(text):
            return _PUBLIC.find(text)
        if len(text.split()) == 1 and (named := self.by_id(text)).exact:
            return named
        return self.by_words(text)


_PUBLIC = Indexes(PublicTransport(), [], "")


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def transport_for_shell(card: Card) -> Transport:
    """A card from the wearer's own index, which may be private, can have its shell in the same place."""
    if card.source.startswith("file:"):
        return HttpxTransport()
    return PublicTransport(also=parse_url(card.source).origin if is_address(card.source) else None)
