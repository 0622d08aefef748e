"""Fetches a paper's open full text, after https://europepmc.org/RestfulWebService."""

import json
import re
import time
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode
from xml.etree.ElementTree import ParseError

import jats
from paper import Paper
from task import Lookup, Unavailable, by_id

import hermit

API = "https://www.ebi.ac.uk/europepmc/webservices/rest"
LARGEST_REPLY = 4_194_304  # the card's buffer_bytes
PAGE_SIZE, PAGES = 100, 3
WAITS = (1, 2)  # seconds before each further try
UNREADABLE_HERE = (
    "This page got no reply from Europe PMC, which may not let web pages read it. Run this hermit in a "
    "terminal, or serve the page with `wearer serve --relay www.ebi.ac.uk`."
)


class Record(NamedTuple):
    title: str
    doi: str
    name: str  # of its full text: a PMCID, or PPR… for a preprint
    is_open: bool
    is_preprint: bool


class ServerError(Unavailable):
    """HTTP 500."""


def fetch(lookup: Lookup) -> Paper:
    name = _find(lookup).name if lookup.field in ("DOI", "TITLE") else lookup.value
    xml = _full_text(name)
    if xml is None:
        raise Unavailable(f"Europe PMC has no open full text for {name}.")
    try:
        article = jats.read(xml)
    except (ParseError, RecursionError):
        if len(xml.encode()) > LARGEST_REPLY - 4:  # a cut falls between characters
            raise Unavailable(f"The full text of {name} is over the limit of 4 MB.") from None
        raise Unavailable(f"Europe PMC's reply for {name} is not a readable article.") from None
    if not article.has_body:
        raise Unavailable(f"Europe PMC has no more than the abstract of {name} as text.")
    kind = "the preprint " if name.startswith("PPR") else ""
    return Paper(article.text, f"{kind}“{article.title}” ({name}), from Europe PMC", article.gaps)


def _full_text(name: str) -> str | None:
    try:
        return _get(f"{API}/{name}/fullTextXML")
    except ServerError:
        # That is also its answer for a closed paper. Only its catalogue tells the two apart.
        if any(each.name == name and each.is_open for each in next(_pages(by_id(name)))):
            raise
        return None


def _find(lookup: Lookup) -> Record:
    by_title = lookup.field == "TITLE"
    if by_title and not _words(lookup.value):
        raise Unavailable("The task holds no words of a title.")
    matches: list[Record] = []
    others: list[Record] = []
    for page in _pages(lookup):
        for record in page:
            if by_title:
                same = _words(record.title) == _words(lookup.value)
            else:
                same = record.doi.lower() == lookup.value.lower()
            (matches if same else others).append(record)
        if any(record.is_open and not record.is_preprint for record in matches):
            break
    # A preprint's figures may differ from the paper's, so it never stands in for one.
    published = [record for record in matches if not record.is_preprint]
    readable = {record.name: record for record in published or matches if record.is_open}
    if len(readable) > 1:
        raise Unavailable(f"Several papers match: {', '.join(readable)}. Give the id of the one you mean.")
    if readable:
        return readable.popitem()[1]
    if matches:
        offer = "".join(f" To check its preprint, give {each.name}." for each in matches if each.is_open)
        raise Unavailable(
            f"Europe PMC lists “{matches[0].title}”, but its full text is not open access.{offer}"
        )
    if by_title and others:
        nearest = "; ".join(f"“{each.title}” ({each.name or each.doi or 'no id'})" for each in others[:3])
        raise Unavailable(
            f"None of Europe PMC's first {len(others)} results has exactly that title. "
            f"It offers {nearest}. Give the whole title, a DOI or a PMCID."
        )
    raise Unavailable(f"Europe PMC has no paper with that {'title' if by_title else 'DOI'}.")


def _pages(lookup: Lookup) -> Iterator[list[Record]]:
    phrase = re.sub(r'["\\]', " ", lookup.value)
    query = f'{lookup.field}:"{phrase}"' if lookup.field in ("DOI", "TITLE") else f"{lookup.field}:{phrase}"
    cursor = "*"
    for _ in range(PAGES):
        asked = {"query": query, "format": "json", "resultType": "lite"}
        body = _get(f"{API}/search?{urlencode({**asked, 'pageSize': PAGE_SIZE, 'cursorMark': cursor})}")
        try:
            reply = json.loads(body or "")
            page = [_record(each) for each in reply["resultList"]["result"]]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("Europe PMC's search gave a reply that cannot be read. Try later.") from None
        yield page
        if not page or reply.get("nextCursorMark", cursor) == cursor:
            return
        cursor = reply["nextCursorMark"]


def _record(result: dict[str, object]) -> Record:
    is_preprint = result.get("source") == "PPR"
    keys = "title", "doi", "id" if is_preprint else "pmcid"
    title, doi, name = (str(result.get(key) or "") for key in keys)
    is_open = result.get("isOpenAccess") == "Y" and bool(re.fullmatch(r"(PMC|PPR)\d+", name))
    return Record(jats.without_markup(title), doi, name, is_open, is_preprint)


def _words(title: str) -> str:
    """Case, accents, spacing and punctuation make no difference."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))


def _get(url: str) -> str | None:
    """None if there is nothing at that address."""
    reply = hermit.http_get(url)
    for wait in WAITS:
        if not re.match(r"ERROR: HTTP (429|50[234])", reply):
            break
        time.sleep(wait)
        reply = hermit.http_get(url)
    if reply.startswith("ERROR: HTTP 404"):
        return None
    if reply.startswith("ERROR: HTTP 429"):
        raise Unavailable("Europe PMC is limiting requests. Try again in a minute.")
    if reply.startswith("ERROR: HTTP 500"):
        raise ServerError("Europe PMC failed, with HTTP 500. Try again later.")
    if re.match(r"ERROR: no reply .*CORS", reply):
        raise Unavailable(UNREADABLE_HERE)
    if reply.startswith("ERROR:"):
        raise Unavailable(f"Europe PMC could not be read: {' '.join(reply[6:200].split()).rstrip('.')}.")
    return reply
