"""Shells from the page. This worker keeps the last few by hash, with their compiled modules."""

from wearer.browser.companion import CompanionTransport
from wearer.core.cards.card import Card
from wearer.core.fetch import download
from wearer.core.ports import NoResponse, Request, Response
from wearer.core.shapes.needs import Ask, Failure, Fetched
from wearer.core.shells.shell import MAX_SHELL, Shell, shell_address, shell_needed, too_large, unfetchable
from wearer.core.urls import BadUrl

_MOST_SHELLS = 4
_MOST_BYTES = 64 << 20
_ABSENT = "absent"


def _from_page(ask: Ask, card: Card | None, url: str | None, kept: bool = False) -> Fetched | Failure:
    pin = card.content_hash if card else None
    return ask({"kind": "shell", "url": url, "pin": pin, "limit": MAX_SHELL, "kept": kept})


class _RelayedDownload:
    """A transport, so that the core follows a relayed host's redirects while the bodies stay in the page."""

    def __init__(self, ask: Ask, relay: CompanionTransport, card: Card) -> None:
        self._ask = ask
        self._relay = relay
        self._card = card
        self._last: Fetched | Failure = {"failure": _ABSENT}

    def fetch(self, url: str) -> Fetched | Failure:
        try:
            download(self, url, MAX_SHELL, timeout=600)
        except NoResponse as error:
            return {"failure": error.kind}
        except BadUrl:
            return {"failure": "unreachable"}
        return self._last

    def send(self, request: Request) -> Response:
        if self._relay.covers(request.url):
            self._last = self._relay.carry(request, self._card.content_hash)
        else:
            self._last = _from_page(self._ask, self._card, request.url)
        if "failure" in self._last:
            raise NoResponse(self._last["failure"])
        return Response(self._last["status"], request.url, self._last["headers"], b"")


class PageShells:
    """The page downloads them, as XHR can neither show progress nor stop at the size limit."""

    def __init__(self, ask: Ask, relay: CompanionTransport) -> None:
        self._ask = ask
        self._relay = relay
        self._shells: dict[str, Shell] = {}

    def supplied(self, card: Card | None) -> Shell:
        return self.obtain(card, supplied=True)

    def published(self, card: Card) -> Shell:
        return self.obtain(card, supplied=False)

    def kept(self, card: Card) -> Shell | None:
        answer = _from_page(self._ask, card, None, kept=True)
        return None if "failure" in answer else self._read(answer)

    def obtain(self, card: Card | None, supplied: bool) -> Shell:
        url = shell_address(card) if card and card.url and not supplied else None
        relayed = url if url and self._relay.covers(url) else None
        answer = _from_page(self._ask, card, None if relayed else url)
        if card and relayed and "failure" in answer:
            answer = _RelayedDownload(self._ask, self._relay, card).fetch(relayed)
        if "failure" not in answer and 200 <= answer["status"] < 300:
            return self._read(answer)
        if answer.get("failure") == "too_large" or card is None:
            raise too_large()
        if "failure" not in answer:
            raise unfetchable(card, f"it answered HTTP {answer['status']}")
        if answer["failure"] == _ABSENT:
            raise shell_needed(card)
        raise unfetchable(card, str(NoResponse(answer["failure"])))

    def _read(self, answer: Fetched) -> Shell:
        shells = self._shells
        shell = shells.pop(answer.get("digest", ""), None)
        shell = shell or Shell(answer["attachment"].read(), answer.get("digest"))
        while len(shells) >= _MOST_SHELLS or sum(len(kept.data) for kept in shells.values()) > _MOST_BYTES:
            del shells[next(iter(shells))]
        shells[shell.digest] = shell
        return shell
