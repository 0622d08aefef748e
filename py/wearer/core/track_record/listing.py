"""A site's listing. A page shows it at once, so this imports little that a page would not have anyway."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TypeGuard
from urllib.parse import urljoin, urlsplit

from wearer.core.cards.card import TRACK_RECORD, Card
from wearer.core.fetch import download
from wearer.core.ports import Json, NoResponse, Transport
from wearer.core.shapes.hermits import Sheet
from wearer.core.shapes.track_records import LAST_MS, MAX_TEXT, SCORES
from wearer.core.text import as_text, megabytes, parse_json
from wearer.core.track_record.wording import worded
from wearer.errors import Code, Refused

MAX_FILE = 64 << 20
_FILE = re.compile(r"(evaluations|reviews)/[0-9a-f]+\.json")


def require_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refused(
            Code.TOO_LARGE,
            f"A review or an evaluation may take {megabytes(MAX_FILE)}. Make one with fewer or shorter runs.",
        )


def read_file(content: bytes) -> Json:
    require_size(len(content))
    try:
        value = parse_json(content.decode(json.detect_encoding(content)), unique_keys=True)
    except ValueError as error:
        raise Refused(
            Code.BAD_FILE, f"The file is cut off, or is not JSON ({error}). Get it again."
        ) from None
    if not isinstance(value, dict):
        raise Refused(Code.BAD_FILE, "The file is not one JSON object. Check that it is the right one.")
    return value


def counted(rows: Iterable[Json]) -> list[Json]:
    """Each evaluation once, and of the reviews that one key gave one shell, the last. Newest first."""
    kept: dict[object, Json] = {}
    for row in sorted(rows, key=lambda row: -row.get("signed_ms", 0)):
        kept.setdefault((row["signer"], row["shell"]) if "signer" in row else row["file"], row)
    return list(kept.values())


def with_record(sheet: Sheet, card: Card, transport: Transport) -> Sheet:
    """A hermit can be worn without its track record, so this raises no error."""
    if not card.extras.get(TRACK_RECORD):
        return sheet
    try:
        record = worded(card, counted(rows_of(read_file(fetched(card, "", transport)))))
    except Refused as error:
        record = worded(card, [], error.to_json())
    return {**sheet, "track_record": record}


def fetched(card: Card, name: str, transport: Transport) -> bytes:
    """The listing, or the file of that name beside it. A card cannot send its reader to another site."""
    try:
        url = urljoin(urljoin(card.source, as_text(card.extras.get(TRACK_RECORD))), name)
        if urlsplit(url)[:2] != urlsplit(card.source)[:2]:
            raise ValueError("it is not on the site that lists the card")
        response = download(
            transport, url, MAX_FILE, timeout=600 if name else 5
        )  # a form waits for the listing
        if not response.ok:
            raise ValueError(f"it answered HTTP {response.status}")
    except (NoResponse, ValueError) as error:
        # The same site gave the card, so it does not refuse this page.
        is_down = isinstance(error, NoResponse) and error.kind == "blocked"
        why = "its site is down, or you are offline" if is_down else error
        raise Refused(
            Code.LINK_UNREACHABLE,
            f"{'Its file' if name else 'The list of results and reviews'} cannot be fetched: {why}. "
            "Try again, or tell the site's curator.",
        ) from None
    return response.body


def rows_of(listing: Json) -> Iterator[Json]:
    rows = listing.get("entries")
    for row in rows if isinstance(rows, list) else [None]:
        if not _is_row(row):
            raise Refused(
                Code.BAD_LISTING,
                "The list of results and reviews is damaged, or is from a newer wearer. Tell its curator.",
            )
        yield row


def _is_row(row: object) -> TypeGuard[Json]:
    match row:
        case {"file": str(file), "shell": str(), **rest} if _FILE.fullmatch(file):
            return _is_review(rest) if file.startswith("reviews") else _is_result(rest)
    return False


def _is_review(fields: object) -> bool:
    match fields:
        case {
            "run": str(),
            "score": int(score),
            "text": str(text),
            "signed_ms": int(ms),
            "signer": str(signer),
            "proof": None | {"model": str(), "finished": bool(), "caveat": str()},
            **rest,
        } if not rest:
            is_key = re.fullmatch(r"SHA256:[A-Za-z0-9+/]{43}", signer)
            return bool(is_key) and score in SCORES and len(text) <= MAX_TEXT and 0 <= ms <= LAST_MS
    return False


def _is_result(fields: object) -> bool:
    match fields:
        case {"scores": list(scores), **rest} if not rest:
            return all(
                isinstance(each, dict)
                and isinstance(each.get("model"), str)
                and all(type(each.get(key)) is int for key in ("passed", "total", "not_run", "checked"))
                for each in scores
            )
    return False
