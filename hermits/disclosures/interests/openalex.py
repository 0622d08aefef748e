"""People, their papers, affiliations, funders and grants, after https://developers.openalex.org."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from interests.names import looks_commercial
from interests.records import Paper, Person, Tie
from interests.web import Unchecked, get_json

API = "https://api.openalex.org"
WORK = "id,doi,title,publication_year,authorships,funders"
PAGE_SIZE, PAGES = 25, 4  # a page of papers with 100 authors each must fit in one reply
MOST_IDS = 100  # in one filter

Json = dict[str, Any]


def person(author: Json) -> Person:
    orcid = (author.get("orcid") or "").rpartition("/")[2]
    return Person(_key(author), author["display_name"], orcid, author["id"])


def record(path: str, **query: object) -> Json | None:
    try:
        return get_json(f"{API}/{quote(path, safe='/:')}", **query)
    except Unchecked as why:
        if why.status != 404:
            raise
        return None


def works(who: Person, until: int | None) -> Iterator[Json]:
    wanted = f"authorships.author.id:{who.id}" + (f",publication_year:<{until + 1}" if until else "")
    return _listed("works", filter=wanted, sort="publication_date:desc", select=WORK)


def title(work: Json) -> str:
    return re.sub(r"</?(?:i|b|em|su[bp]|scp)>", "", work.get("title") or "Untitled")


def paper(work: Json, who: Person) -> Paper:
    doi = (work.get("doi") or "").removeprefix("https://doi.org/").lower()
    own = _authorship(work, who)
    others = [printed_name(each) for each in work["authorships"] if each is not own]
    url = f"https://doi.org/{quote(doi)}" if doi else work["id"]
    return Paper(
        title(work), work.get("publication_year") or 0, doi, url, printed_name(own) or who.name, others
    )


def printed_name(authorship: Json) -> str:
    return authorship.get("raw_author_name") or (authorship.get("author") or {}).get("display_name") or ""


def ties_in(work: Json, who: Person) -> Iterator[Tie]:
    its = paper(work, who)
    years = its.year or None, its.year or None
    own = _authorship(work, who)
    for place in own.get("institutions") or []:
        name = place["display_name"]
        printed = "; ".join(own.get("raw_affiliation_strings") or [name])
        source, is_company = f"Affiliation in “{its.title}”", place.get("type") == "company"
        yield Tie(name, "affiliation", *years, source, printed, its.url, commercial=is_company)
    for funder in work.get("funders") or []:
        name, source = funder["display_name"], f"Funder of “{its.title}”"
        is_shared, is_company = bool(its.coauthors), looks_commercial(name)
        yield Tie(name, "funder", *years, source, name, work["id"], is_shared, is_company, _key(funder))


def grants(who: Person) -> Iterator[Tie]:
    if not who.orcid:
        raise Unchecked("They are found by ORCID, and this profile has none.")
    # The docs do not say which form of an ORCID this filter takes.
    for award in _listed(
        "awards", filter=f"lead_investigator.orcid:{who.orcid}|https://orcid.org/{who.orcid}"
    ):
        funder = award.get("funder") or {}
        name = funder.get("display_name") or "An unnamed funder"
        words = award.get("display_name") or award.get("funder_award_id") or name
        years = award.get("start_year"), award.get("end_year") or award.get("start_year")
        kind = {"commercial": looks_commercial(name), "funder_id": _key(funder)}
        yield Tie(name, "grant", *years, "Grant in OpenAlex", words, award["id"], **kind)


def mark_companies(ties: list[Tie]) -> None:
    """A funder has no type, but its record as an institution has."""
    ids = list(dict.fromkeys(tie.funder_id for tie in ties if tie.funder_id))
    funders = {
        _key(role): _key(funder)
        for funder in _by_id("funders", ids, "id,roles")
        for role in funder["roles"] or []
        if role["role"] == "institution"
    }
    places = _by_id("institutions", list(funders), "id,type")
    companies = {funders[_key(place)] for place in places if place["type"] == "company"}
    for tie in ties:
        tie.commercial |= tie.funder_id in companies


def _key(record: Json) -> str:
    return (record.get("id") or "").rpartition("/")[2]


def _by_id(kind: str, ids: list[str], select: str) -> Iterator[Json]:
    for start in range(0, len(ids), MOST_IDS):
        wanted = "|".join(ids[start : start + MOST_IDS])
        reply = get_json(f"{API}/{kind}", filter=f"ids.openalex:{wanted}", select=select, per_page=MOST_IDS)
        yield from reply["results"]


def _authorship(work: Json, who: Person) -> Json:
    """Empty if they come after the first 100 authors."""
    return next((each for each in work["authorships"] if (each.get("author") or {}).get("id") == who.url), {})


def _listed(kind: str, **query: object) -> Iterator[Json]:
    cursor, seen = "*", 0
    for _ in range(PAGES):
        reply = get_json(f"{API}/{kind}", **query, per_page=PAGE_SIZE, cursor=cursor)
        yield from reply["results"]
        seen += len(reply["results"])
        if seen >= reply["meta"]["count"] or not (cursor := reply["meta"]["next_cursor"]):
            return
    raise Unchecked(f"Only the first {seen} of {reply['meta']['count']} were read.")
