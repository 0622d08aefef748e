"""Finding cards: by id, address, pasted JSON or words, in one index after another."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from urllib.parse import unquote, urlencode, urljoin

from wearer.core.cards.addresses import Address, lacks_scheme, read_address
from wearer.core.cards.card import MAX_LISTING, Card, id_of, read_card, rows_in
from wearer.core.cards.pages import all_rows
from wearer.core.cards.ranking import ranked
from wearer.core.cards.versions import pinned_version
from wearer.core.fetch import download
from wearer.core.nesting import TooDeep, value_is_too_deep
from wearer.core.ports import Json, NoResponse, Response, Transport
from wearer.core.shapes.hermits import FoundJson
from wearer.core.text import as_text
from wearer.core.urls import BadUrl, with_scheme
from wearer.errors import Code, Refused, quoted

DEFAULT_REMOTE = "https://gather.is"
OTHER_ROUTES = "You can paste the card's JSON, or supply its .wasm file yourself."
_WHAT_TO_PASTE = "An address should be that of a card, of a site that lists hermits, or of a shared hermit."
_ADDRESS = re.compile(r"(?:https?|file):|\.{0,2}/|(?=\S++$).+\.json(?:\?|$)", re.IGNORECASE)
_MOST_PROBLEMS = 5
_FETCH_CODES = {
    "card": (Code.CARD_UNREACHABLE, Code.CARD_MISSING),
    "index": (Code.INDEX_UNREACHABLE, Code.INDEX_MISSING),
}

Row = tuple[Json, str]  # a would-be card, and where it is listed


@dataclass
class Found:
    cards: list[Card] = field(default_factory=list)
    problems: list[Refused] = field(default_factory=list)
    exact: bool = False  # the text named one card; it did not merely match it

    def to_json(self) -> FoundJson:
        return {
            "cards": [card.listed() for card in self.cards],
            "problems": [problem.to_json() for problem in self.problems],
            "exact": self.exact,
        }


@dataclass(frozen=True)
class Indexes:
    transport: Transport
    roots: Sequence[str]  # the URLs that api/functions hangs under, in order of preference
    base: str  # what relative addresses start from
    mounted: Sequence[Row] = ()  # searched too, and they stand in for a listing that cannot be reached

    def resolve(self, reference: str | Json) -> Card:
        """The one card that an id, an address, JSON text or an object names."""
        if isinstance(reference, dict):
            if value_is_too_deep(reference):
                raise Refused(Code.BAD_CARD, f"The card cannot be read: {TooDeep()}. Check that it is one.")
            reference = as_text(reference)
        reference = reference.strip()
        found = self._direct(reference) or self.by_id(reference)
        if not found.cards and lacks_scheme(reference):
            found = self._at_host(reference)
        if found.exact:
            return found.cards[0]
        if found.cards:
            names = ", ".join(quoted(card.id, 40) for card in found.cards[:8])
            raise Refused(
                Code.MANY_CARDS, f"That lists {len(found.cards)} cards ({names}). Name one of them."
            )
        raise not_found(reference, found.problems)

    def find(self, text: str) -> Found:
        """Whatever a person typed. No text lists the first index."""
        text = text.strip()
        try:
            if direct := self._direct(text):
                return direct
        except Refused as problem:
            if problem.code == Code.CARD_UNREACHABLE and (own := self._mounted_from(text)):
                return Found(own, [problem], exact=len(own) == 1)
            raise
        one_word = len(text.split()) == 1
        if one_word and (named := self.by_id(text)).exact:
            return named
        if one_word and named.problems and (own := self._mounted_as(text)):
            return Found(own, named.problems, exact=True)
        found = self.by_words(text)
        if not found.cards and lacks_scheme(text):
            return self._at_host(text)
        if one_word and not found.cards:
            raise not_found(text, named.problems or found.problems)
        return found

    def was_pasted(self, card: Card) -> bool:
        """Such a card has no address of its own, and the base stands in for one."""
        return _page_of(card.source) == _page_of(self.base)

    def _mounted_from(self, address: str) -> list[Card]:
        wanted = _id_in(address)
        there = [(row, source) for row, source in self.mounted if _page_of(source) == _page_of(address)]
        return [card for card in _readable(there, []) if wanted in (None, card.id)]

    def _mounted_as(self, card_id: str) -> list[Card]:
        """Only if it came from one of these indexes, as another may give its id to another hermit."""
        return [
            card
            for root in self.roots
            for card in self._mounted_from(urljoin(self.base, _listing(root)))
            if card.id == card_id
        ][:1]

    def _direct(self, text: str) -> Found | None:
        """None for what may be an id, which is looked up first even where it could be a host."""
        if text.startswith(("{", "[", "\ufeff")) and not lacks_scheme(text):
            return _cards_in([(row, self.base) for row in rows_in(text, "The card")])
        if lacks_scheme(text) and re.search(r"[:?#]|/$", text):
            return self._at_host(text)
        if lacks_scheme(text) and _ADDRESS.match(text):
            with _if_there():
                return self._listed_at(text)  # a folder's name can have a dot too
            return self._at_host(text)
        return self._at(text) if _ADDRESS.match(text) else None

    def _at_host(self, text: str) -> Found:
        try:
            host, slash, rest = text.partition("/")  # the rest may hold another address
            return self._at(with_scheme(host) + slash + rest)
        except BadUrl as error:
            raise Refused(
                Code.CARD_UNREACHABLE, f"{quoted(text)} cannot be used, as {error}. {_WHAT_TO_PASTE}"
            ) from None

    def _at(self, text: str) -> Found:
        """A card or a list, or else a wearer's page: a link to one hermit, or a site that lists some."""
        address = read_address(text)
        if address.is_shell:
            raise Refused(
                Code.BAD_CARD,
                "That is a hermit's .wasm file, and not the card that describes it. Use the card's address, "
                "often card.json in the same folder. Or download the file, and open it without a card.",
            )
        if address.site and address.fields.keys() & {"run", "result"}:
            raise Refused(Code.BAD_CARD, "That link is to a run. Open it in your browser's address bar.")
        try:
            return self._listed_at(text)
        except Refused as problem:
            if not address.site or problem.code == Code.BROKEN_SIGNATURE:
                raise
            if "card" in address.fields:
                return self._linked(address, address.site)
            for path in "api/functions", "card.json":
                with _if_there():
                    return self._listed_at(address.site + path)
            raise Refused(problem.code, f"{problem.message} {_WHAT_TO_PASTE}") from None

    def _linked(self, link: Address, site: str) -> Found:
        """What the link shows on its own site. From there, it cannot name a file on this computer."""
        card, index = link.fields["card"].strip(), link.fields.get("index")
        if "card" in read_address(card).fields and not card.startswith("{"):
            raise Refused(Code.BAD_CARD, f"That link only holds another link. {_WHAT_TO_PASTE}")
        try:
            found = replace(self, roots=[index or site], base=site).find(card)
        except Refused as problem:
            if index or problem.code == Code.BROKEN_SIGNATURE or not (found := self.by_id(card)).exact:
                raise
        if found.exact and (pin := link.fields.get("hash")):
            found.cards[0] = pinned_version(found.cards[0], pin)
        return found

    def _listed_at(self, address: str) -> Found:
        wanted = _id_in(address)
        rows: list[Row] = []
        try:
            for row, source in self._rows(address, "card"):
                if not wanted or id_of(row) == wanted:
                    rows.append((row, source))
        except Refused as problem:
            if not rows:
                raise
            if not wanted:
                return Found(_readable(rows, problems := [problem]), problems)
        return _cards_in(rows)

    def by_id(self, card_id: str) -> Found:
        found = Found()
        for root in self.roots:
            for row, source in self._ask(root, {"id": card_id}, found):
                if id_of(row) == card_id:
                    return Found([read_card(row, source)], exact=True)
        return found

    def by_words(self, text: str) -> Found:
        found = Found()
        for root in self.roots if text else self.roots[:1]:
            _add_matches(found, text, _readable(self._ask(root, {"q": text}, found), found.problems))
        if text or found.problems:
            _add_matches(found, text, _readable(self.mounted, found.problems))
        return found

    def relisted(self, card_id: str, source: str) -> Card | None:
        """The card with this id that `source`, where one came from earlier, has now."""
        root, is_index, _ = source.partition("/api/functions")
        if not is_index:
            rows = self._rows(source, "card")
            return next((read_card(row, listed) for row, listed in rows if id_of(row) == card_id), None)
        found = replace(self, roots=[root]).by_id(card_id)
        if found.problems:
            raise found.problems[0]
        return next((card for card in found.cards if card.id == card_id), None)

    def _ask(self, root: str, query: dict[str, str], found: Found) -> Iterator[Row]:
        try:
            yield from self._rows(f"{_listing(root)}?{urlencode(query, errors='replace')}", "index")
        except Refused as problem:
            # An index may answer 404 for an id that it does not list.
            if not ("id" in query and problem.code == Code.INDEX_MISSING):
                found.problems.append(problem)

    def _rows(self, address: str, what: str) -> Iterator[Row]:
        try:
            if not address.startswith("file:"):  # or it would take on the server of a UNC base
                address = urljoin(self.base, address)
            if address.startswith("file:") and not self.base.startswith("file:"):
                raise BadUrl("a page cannot read local files")
        except ValueError as error:
            raise _unfetched(address, what, str(error)) from None
        return all_rows(address, lambda page: self._fetch(page, what), f"The {what} at {_shown(address)}")

    def _fetch(self, address: str, what: str) -> Response:
        try:
            response = download(self.transport, address, MAX_LISTING, timeout=15)
        except (NoResponse, ValueError) as error:
            raise _unfetched(address, what, str(error)) from None
        if not response.ok:
            raise _unfetched(address, what, f"it answered HTTP {response.status}", response.status == 404)
        return response


@contextmanager
def _if_there() -> Iterator[None]:
    """For a guess at an address. A card with a broken signature was found, so the search ends there."""
    try:
        yield
    except Refused as problem:
        if problem.code == Code.BROKEN_SIGNATURE:
            raise


def _listing(root: str) -> str:
    return root.rstrip("/").removesuffix("/api/functions").removesuffix("/llms.txt") + "/api/functions"


def _page_of(address: str) -> str:
    return re.split(r"[?#]", address)[0].removesuffix("index.html")


def _id_in(address: str) -> str | None:
    found = re.search(r"[?&#]id=([^&#]+)", address)
    return unquote(found[1]) if found else None


def _add_matches(found: Found, text: str, cards: Iterable[Card]) -> None:
    """Static hosts ignore a query, so whatever they list is filtered here."""
    known = {card.content_hash + card.id for card in found.cards}
    for card in ranked(text, cards):
        if card.content_hash + card.id not in known:
            found.cards.append(card)
            known.add(card.content_hash + card.id)  # pages overlap if the list grows meanwhile


def _unfetched(address: str, what: str, why: str, is_missing: bool = False) -> Refused:
    unreachable, missing = _FETCH_CODES[what]
    message = f"The {what} at {_shown(address)} could not be fetched: {why}. {OTHER_ROUTES}"
    return Refused(missing if is_missing else unreachable, message)


def _shown(address: str) -> str:
    return quoted(address.partition("?")[0].removesuffix("/api/functions"))


def _cards_in(rows: list[Row]) -> Found:
    if len(rows) == 1:
        return Found([read_card(*rows[0])], exact=True)
    problems: list[Refused] = []
    if cards := _readable(rows, problems):
        return Found(cards, problems)
    if problems:
        raise problems[0]
    raise Refused(Code.BAD_CARD, "There is no card in that. Check that you copied all of it.")


def _readable(rows: Iterable[Row], problems: list[Refused]) -> list[Card]:
    """An index lists other things than hermits, and one bad row must not hide the rest."""
    cards = []
    for row, source in rows:
        try:
            cards.append(read_card(row, source))
        except Refused as problem:
            if problem.code == Code.BROKEN_SIGNATURE and len(problems) < _MOST_PROBLEMS:
                problems.append(problem)
    return cards


def not_found(card_id: str, problems: list[Refused]) -> Refused:
    doubts = (
        "Check the spelling. "
        "A new card stays invisible until its index's curator approves it, so it may still be pending."
    )
    if problems:
        unknown = f"Not every index answered, so the id {quoted(card_id)} could not be looked up."
        return Refused(Code.INDEX_UNREACHABLE, f"{unknown} {problems[-1].message} {doubts}")
    return Refused(
        Code.UNKNOWN_CARD, f"No card with the id {quoted(card_id)} was found. {doubts} {OTHER_ROUTES}"
    )
