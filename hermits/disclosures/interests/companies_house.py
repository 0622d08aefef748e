"""UK appointments, after https://developer-specs.company-information.service.gov.uk. Each is a lead."""

import re
from collections.abc import Iterator
from typing import Any

from interests.names import same_person
from interests.records import Person, Tie
from interests.web import Unchecked, get_json

API = "https://api.company-information.service.gov.uk"
SITE = "https://find-and-update.company-information.service.gov.uk"
PAGE_SIZE, PAGES, MOST_OFFICERS = 50, 2, 5


def appointments(who: Person) -> Iterator[Tie]:
    results, is_whole = _listed("/search/officers", q=who.name)
    officers = [each for each in results if same_person(each["title"], who.name)]
    # The best matches come first, so more may follow only if the last result is one.
    is_whole = (is_whole or results[-1] not in officers) and len(officers) <= MOST_OFFICERS
    for officer in officers[:MOST_OFFICERS]:
        if not re.fullmatch(r"/officers/[\w-]+/appointments", path := officer["links"]["self"]):
            raise ValueError(path)
        posts, has_all = _listed(path)
        is_whole &= has_all
        yield from (_tie(officer["title"], post, SITE + path) for post in posts)
    if not is_whole:
        raise Unchecked(f"This name has more records than were read. Search for it at {SITE}.")


def _tie(officer: str, post: dict[str, Any], url: str) -> Tie:
    company = post["appointed_to"].get("company_name") or post["appointed_to"]["company_number"]
    dates = post.get("appointed_on"), post.get("resigned_on")
    first, last = (int(date[:4]) if date else None for date in dates)
    status = post["appointed_to"].get("company_status")
    quote = ", ".join(filter(None, [officer, post["officer_role"], company, status]))
    # Nobody resigns from a dissolved company, so such a post has an end that is not given.
    has_years = bool(last) or status not in ("dissolved", "converted-closed", "closed", "removed")
    return Tie(company, "directorship", first, last, "Companies House", quote, url, True, has_years)


def _listed(path: str, **query: object) -> tuple[list[dict[str, Any]], bool]:
    items: list[dict[str, Any]] = []
    for _ in range(PAGES):
        reply = get_json(API + path, **query, items_per_page=PAGE_SIZE, start_index=len(items))
        items += reply.get("items") or []
        if len(items) >= reply["total_results"]:
            return items, True
    return items, False
