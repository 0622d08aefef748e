"""Europe PMC's search and fullTextXML routes, after https://europepmc.org/RestfulWebService."""

import re

from support.loopback import Loopback, Reply

ROUTE = "/europepmc/webservices/rest"
PARAMETERS = {"query", "format", "resultType", "pageSize", "cursorMark", "sort", "synonym", "email"}
TERM = r'(DOI|TITLE|PMCID|EXT_ID):("[^"]+"|\w+)'
TOO_FAST = Reply("Too Many Requests", 429)


def record(number, title, doi=None, is_open=True):
    """A result of the type "lite". A field with no value is left out."""
    fields = {"id": str(number), "source": "MED", "pmid": str(number), "title": title, "pubYear": "2024"}
    access = "Y" if is_open else "N"
    fields |= {"isOpenAccess": access, "inEPMC": access}
    return fields | ({"pmcid": f"PMC{number}"} if is_open else {}) | ({"doi": doi} if doi else {})


def preprint(number, title, doi=None, is_open=True):
    """It has no PMCID."""
    fields = record(number, title, doi, is_open) | {"id": f"PPR{number}", "source": "PPR"}
    return {key: value for key, value in fields.items() if key not in ("pmid", "pmcid")}


def article(title, body):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Archiving and Interchange DTD v1.3 20210610//EN"
  "JATS-archivearticle1-3.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>
<title-group><article-title>{title}</article-title></title-group>
<abstract><p>This paper is invented.</p></abstract></article-meta></front>{body and f"<body>{body}</body>"}
<back><ref-list><ref><label>1</label><p>Why t(9) = 1.00, p = .001 is wrong.</p></ref></ref-list></back>
</article>"""


class MockEuropePmc(Loopback):
    """`first` holds replies to give before the API's own. `rejected` lists malformed requests."""

    def __init__(self):
        self.records, self.texts, self.first, self.rejected = [], {}, [], []
        self.absent = 500  # the status for a paper with no open text, which has also been 404
        super().__init__({"*": self.answer})

    def answer(self, seen):
        if self.first:
            return self.first.pop(0)
        if found := re.fullmatch(rf"{ROUTE}/((?:PMC|PPR)\d+)/fullTextXML", seen.path):
            text = self.texts.get(found[1])
            return (
                Reply(text, headers={"content-type": "application/xml"})
                if text
                else Reply(status=self.absent)
            )
        asked = seen.query
        terms = [re.fullmatch(TERM, each) for each in asked.get("query", "").split(" OR ")]
        size, cursor = int(asked.get("pageSize", 25)), asked.get("cursorMark", "*")
        known = seen.path == f"{ROUTE}/search" and set(asked) <= PARAMETERS and asked.get("format") == "json"
        if not (known and all(terms) and 1 <= size <= 1000 and re.fullmatch(r"\*|Ao\+\d+==", cursor)):
            self.rejected.append(seen.target)
            return Reply(status=400)
        wanted = [(term[1].lower().removeprefix("ext_"), _words(term[2])) for term in terms]
        hits = [hit for hit in self.records if any(text in _words(hit.get(key, "")) for key, text in wanted)]
        start = 0 if cursor == "*" else int(cursor[3:-2])
        more = {"nextCursorMark": f"Ao+{start + size}=="} if start + size < len(hits) else {}
        results = {"result": hits[start : start + size]}
        return {"version": "6.9", "hitCount": len(hits), **more, "resultList": results}


def _words(text):
    return " ".join(re.findall(r"\w+", re.sub(r"</?i>", "", text).lower()))
