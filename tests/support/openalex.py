"""OpenAlex's works routes, after https://developers.openalex.org. What the docs call an error is one here."""

import re
from urllib.parse import unquote

from support.loopback import Loopback, Reply

PARAMETERS = {"search", "search.title", "filter", "corpus", "select", "page", "per_page", "api_key"}
STOP_WORDS = {"a", "an", "and", "are", "for", "in", "not", "of", "or", "the", "to"}
MAX_URL = 8190
TOO_FAST = Reply({"error": "Rate limit exceeded", "message": "At most 100 requests per second."}, 429)
SPENT = Reply({"error": "Rate limit exceeded", "message": "Insufficient budget. It resets at midnight."}, 429)
PAUSED = Reply({"error": "Unavailable", "message": "Anonymous search is paused. Please retry shortly."}, 503)


def throttled(seconds):
    message = f"Anonymous search is temporarily rate-limited. Please retry in {seconds}s."
    return Reply({"error": "Rate limit exceeded", "message": message, "retryAfter": seconds}, 429)


def work(number, title, author, year, doi=None, retracted=False):
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": doi and f"https://doi.org/{doi.lower()}",
        "title": title,
        "display_name": title,
        "publication_year": year,
        "type": "article",
        "is_retracted": retracted,
        "authorships": [
            {"author_position": "first", "author": {"display_name": name}, "raw_author_name": name}
            for name in filter(None, [author])
        ],
    }


FIELDS = set(work(0, None, None, None))

# Real papers, under made-up OpenAlex ids.
WORKS = [
    work(
        1,
        "Molecular Structure of Nucleic Acids: A Structure for Deoxyribose Nucleic Acid",
        "J. D. Watson",
        1953,
        "10.1038/171737a0",
    ),
    work(
        2,
        "RETRACTED: Ileal-lymphoid-nodular hyperplasia, non-specific colitis, "
        "and pervasive developmental disorder in children",
        "AJ Wakefield",
        1998,
        "10.1016/S0140-6736(97)11096-0",
        retracted=True,
    ),
    work(
        3,
        "Why Most Published Research Findings Are False",
        "John P. A. Ioannidis",
        2005,
        "10.1371/journal.pmed.0020124",
    ),
]


class _Invalid(Exception):
    pass


class MockOpenAlex(Loopback):
    """`rejected` lists why each 400 was sent. Entries in `routes` override the API."""

    def __init__(self):
        self.works = list(WORKS)
        self.expansion = []  # seen only with corpus=all
        self.rejected = []
        super().__init__({"*": self.answer})

    def answer(self, seen):
        try:
            return self._answer(seen)
        except _Invalid as error:
            self.rejected.append(str(error))
            return Reply({"error": "Invalid query parameters error.", "message": str(error)}, 400)

    def _answer(self, seen):
        query = seen.query
        _require(seen.method == "GET" and len(seen.target) <= MAX_URL, "Not a GET of at most 8 KB.")
        _require(set(query) <= PARAMETERS, f"Unknown parameter in {sorted(query)}.")
        selected = query["select"].split(",") if "select" in query else sorted(FIELDS)
        _require(set(selected) <= FIELDS, f"Only root-level fields can be selected: {selected}.")
        _require(query.get("corpus", "core") in ("core", "all"), "That corpus is not modelled.")
        works = self.works + (self.expansion if query.get("corpus") == "all" else [])

        if seen.path == "/works":
            size = query.get("per_page", "25")
            _require(size.isdigit() and 1 <= int(size) <= 100, "per_page must be from 1 to 100.")
            hits = self._filter(query["filter"], works) if "filter" in query else self._search(query, works)
            page = int(query.get("page", "1"))
            shown = hits[(page - 1) * int(size) : page * int(size)]
            return {
                "meta": {"count": len(hits), "page": page, "per_page": int(size)},
                "results": [{name: hit[name] for name in selected} for hit in shown],
                "group_by": [],
            }
        doi = re.sub(r"^/works/doi:", "https://doi.org/", unquote(seen.path)).lower()
        for record in works:
            if record["doi"] == doi:
                return {name: record[name] for name in selected}
        return Reply({"error": "Not Found", "message": "Work not found"}, 404)

    def _search(self, query, works):
        text = " ".join(query.get(name, "") for name in ("search", "search.title"))
        groups = [group[1:-1] for group in text.strip().split(" OR ")] if " OR " in text else [text]
        # Legal upstream, but only once a second without a key.
        _require(len(groups) - 1 <= 5, "A search has over five operators.")
        for group in groups:
            # Legal upstream, but they change what a search means.
            _require(
                not re.search(r'[|!"()*?~]|\b(AND|OR|NOT)\b', group), f"Operators are not modelled: {text}"
            )
        wanted = [_terms(group) for group in groups]
        return [record for record in works if any(map(_terms(record["title"] or "").issuperset, wanted))]

    def _filter(self, text, works):
        _require(text.startswith("doi:") and not re.search(r'[,+!"]', text), f"Not a filter of DOIs: {text}")
        dois = text.removeprefix("doi:").lower().split("|")
        _require(len(dois) <= 100, "A filter takes at most 100 values.")
        wanted = {"https://doi.org/" + doi.removeprefix("https://doi.org/") for doi in dois}
        return [record for record in works if record["doi"] in wanted]


def _require(condition, message):
    if not condition:
        raise _Invalid(message)


def _terms(text):
    """Whole words, without stop words, and crudely stemmed."""
    return {word.removesuffix("s") for word in set(re.findall(r"\w+", text.lower())) - STOP_WORDS}
