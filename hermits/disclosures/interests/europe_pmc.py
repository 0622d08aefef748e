"""Open full texts, after https://europepmc.org/RestfulWebService."""

import re
from collections.abc import Iterator
from typing import Any

from interests import jats
from interests.records import Paper
from interests.web import Unchecked, get, get_json

API = "https://www.ebi.ac.uk/europepmc/webservices/rest"
DOIS_AT_ONCE, PAGES = 20, 3


def doi_of(pmcid: str) -> str:
    for result in _search(f"PMCID:{pmcid}"):
        if result.get("pmcid") == pmcid and result.get("doi"):
            return result["doi"]
    raise Unchecked(f"Europe PMC has no DOI for {pmcid}. Give an author's name.")


def open_texts(papers: list[Paper]) -> Iterator[tuple[Paper, str]]:
    """Each paper that has an open text, in order, with the name of that text."""
    by_doi = {paper.doi: paper for paper in papers if re.fullmatch(r'[^"\\]+', paper.doi)}
    dois = list(by_doi)
    for start in range(0, len(dois), DOIS_AT_ONCE):
        batch = dois[start : start + DOIS_AT_ONCE]
        names = {
            result.get("doi", "").lower(): result.get("pmcid") or result["id"]
            for result in _search(" OR ".join(f'DOI:"{doi}"' for doi in batch))
            if result.get("isOpenAccess") == "Y"
        }
        yield from (
            (by_doi[doi], names[doi]) for doi in batch if re.fullmatch(r"(PMC|PPR)\d+", names.get(doi, ""))
        )


def article(name: str) -> jats.Article:
    return jats.read(get(f"{API}/{name}/fullTextXML"))


def _search(query: str) -> Iterator[dict[str, Any]]:
    cursor = "*"
    for _ in range(PAGES):
        reply = get_json(f"{API}/search", query=query, format="json", pageSize=100, cursorMark=cursor)
        yield from (results := reply["resultList"]["result"])
        if not results or reply.get("nextCursorMark", cursor) == cursor:
            return
        cursor = reply["nextCursorMark"]
