"""Asks which person is meant."""

import re
from itertools import count
from urllib.parse import unquote

import hermit
from interests import europe_pmc, openalex
from interests.names import parts
from interests.openalex import API, WORK, Json
from interests.records import Person
from interests.web import Unchecked, get_json

MORE, NONE = "Show more", "None of these"
SHOWN = 10
LONGEST_NAME = 4  # words. More is first tried as a title


def choose(task: str) -> tuple[Person, Json | None]:
    """The person, and the paper if one was given."""
    found = _identified(task) or _searched(task)
    if "authorships" not in found:
        return openalex.person(found), None
    authors = [each for each in found["authorships"] if (each.get("author") or {}).get("id")]
    if not authors:
        raise Unchecked("OpenAlex has no profile for any author of that paper. Give a name or an ORCID.")
    question = f"Which author of “{openalex.title(found)}” do you mean?"
    return openalex.person(
        _pick(question, list(map(openalex.printed_name, authors)), authors)["author"]
    ), found


def _identified(task: str) -> Json | None:
    if found := re.search(r"\b10\.\d{4,9}/\S+", unquote(task)):
        doi = found[0].rstrip(".,;")
    elif found := re.search(r"\bPMC\d+\b", task.upper()):
        doi = europe_pmc.doi_of(found[0])
    elif found := re.search(r"\b(\d{4}-){3}\d{3}[\dX]\b", task.upper()):
        if not (author := openalex.record(f"authors/orcid:{found[0]}")):
            raise Unchecked(f"OpenAlex has nobody with the ORCID {found[0]}. Give their name.")
        return author
    else:
        return None
    if not (work := openalex.record(f"works/doi:{doi}", select=WORK)):
        raise Unchecked(f"OpenAlex has no paper with the DOI {doi}. Give an author's name.")
    return work


def _searched(task: str) -> Json:
    terms = re.findall(r"[\w'’-]+", " ".join(parts(task)).lower())  # so that none is an operator
    if not terms:
        raise Unchecked("Give a name, an ORCID, or a paper's DOI, PMCID or title.")
    searches = [("authors", "Which person do you mean?", {}), ("works", "Which paper?", {"select": WORK})]
    for kind, question, query in reversed(searches) if len(terms) > LONGEST_NAME else searches:
        for page in count(1):
            reply = get_json(f"{API}/{kind}", search=" ".join(terms), per_page=SHOWN, page=page, **query)
            if not (found := reply["results"]):
                break
            more = [MORE] if page * SHOWN < reply["meta"]["count"] else []
            if chosen := _pick(question, list(map(_label, found)), found, *more):
                return chosen
    raise Unchecked("OpenAlex has no such person or paper. Try another spelling, an ORCID or a DOI.")


def _label(found: Json) -> str:
    if "authorships" in found:
        return f"{openalex.title(found)} ({found['publication_year']})"
    places = [each["institution"]["display_name"] for each in found.get("affiliations") or []]
    orcid = openalex.person(found).orcid
    details = *places[:2], f"{found['works_count']} works", orcid and f"ORCID {orcid}"
    return ", ".join(filter(None, [found["display_name"], *details]))


def _pick(question: str, labels: list[str], records: list[Json], *more: str) -> Json:
    """Empty if they ask for more."""
    numbered = (f"{number}. {' '.join(label.split())}" for number, label in enumerate(labels, 1))
    choices = dict(zip(numbered, records, strict=True))
    answer = hermit.ask(question, [*choices, *more, NONE])
    if answer == NONE:
        raise Unchecked("Give their ORCID, or the DOI of one of their papers.")
    return choices.get(answer, {})
