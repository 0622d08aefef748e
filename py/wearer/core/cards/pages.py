"""A list of cards that comes in pages, each with the list's `total` and its own `offset`."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from wearer.core.cards.card import MAX_LISTING, rows_in
from wearer.core.ports import Json, Response
from wearer.core.text import parse_json
from wearer.errors import Code, Refused

MAX_PAGES = 100


def all_rows(address: str, fetch: Callable[[str], Response], where: str) -> Iterator[tuple[Json, str]]:
    """Each row, with the list's address. After the last that can be had, raises Refused if there are more."""
    response = fetch(address)
    source, pages, size, offset = response.url, 0, 0, 0
    before: list[Json] = []
    while rows := rows_in(response.text, where):
        if rows == before:
            raise _cut_short(where, offset, "it gives the same page again")
        yield from ((row, source) for row in rows)
        figures = _figures(response.text)
        offset = figures.get("offset", offset) + len(rows)
        if offset >= figures.get("total", 0):
            return
        before, pages, size = rows, pages + 1, size + len(response.body)
        if pages == MAX_PAGES or size >= MAX_LISTING:
            raise _cut_short(where, offset, f"reading stops at {MAX_PAGES} pages or {MAX_LISTING >> 20} MB")
        response = fetch(_from(address, offset))


def _figures(text: str) -> dict[str, int]:
    wrapper = parse_json(text.strip().removeprefix("\ufeff"))
    if not isinstance(wrapper, dict) or "content_hash" in wrapper:
        return {}
    return {key: value for key, value in wrapper.items() if type(value) is int and value >= 0}


def _from(address: str, offset: int) -> str:
    parts = urlsplit(address)
    kept = [field for field in parts.query.split("&") if field and not field.startswith("offset=")]
    return parts._replace(query="&".join([*kept, f"offset={offset}"])).geturl()


def _cut_short(where: str, read: int, why: str) -> Refused:
    return Refused(
        Code.INDEX_UNREACHABLE,
        f"{where} lists more than the {read:,} cards that were read, as {why}. "
        "Search with more words, or give the card's own address.",
    )
