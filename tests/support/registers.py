"""The four services that `disclosures` reads, with an invented researcher in them.

Each follows its service's docs. A request that those do not allow gets a 400, and is listed in `rejected`.
"""

import base64
import re
from contextlib import ExitStack

from support import europe_pmc
from support.loopback import Loopback, Reply

ORCID = "0000-0000-0000-001X"
KEY = "an-invented-key"
PAYER = "applicable_manufacturer_or_applicable_gpo_making_payment_name"
PAID = "total_amount_of_payment_usdollars"
OPENALEX = "https://openalex.org/"


class _Service(Loopback):
    """`first` holds replies to give before the API's own."""

    def __init__(self):
        self.first, self.rejected = [], []
        super().__init__({"*": self._guarded})

    def _guarded(self, seen):
        try:
            return self.first.pop(0) if self.first else self.answer(seen.path, seen.query, seen)
        except (AssertionError, LookupError) as error:
            self.rejected.append(f"{seen.target}: {error!r}")
            return Reply({"message": "Invalid request."}, 400)


class People(_Service):
    """OpenAlex, after https://developers.openalex.org. `support.openalex` has its errors."""

    def __init__(self):
        self.lists = {kind: [] for kind in ("authors", "works", "awards", "funders", "institutions")}
        super().__init__()

    def answer(self, path, query, seen):
        assert set(query) <= {"search", "filter", "sort", "select", "page", "per_page", "cursor", "api_key"}
        kind, _, name = path[1:].partition("/")
        found = self.lists[kind]

        def selected(record):
            return {key: record[key] for key in query["select"].split(",")} if "select" in query else record

        if name:
            key, _, value = name.partition(":")
            found = [each for each in found if (each[key] or "").endswith(f".org/{value}")]
            return selected(found[0]) if found else Reply({"error": "Not Found"}, 404)
        terms = set(query.get("search", "").split())
        found = [each for each in found if terms <= set(each["display_name"].lower().split())]
        for part in filter(None, query.get("filter", "").split(",")):
            key, _, values = part.partition(":")
            assert len(values.split("|")) <= 100
            found = [each for each in found if any(FILTERS[key](each, value) for value in values.split("|"))]
        if "sort" in query:
            assert query["sort"] == "publication_date:desc"
            found.sort(key=lambda work: -work["publication_year"])
        size, cursor = int(query.get("per_page", 25)), query.get("cursor")
        assert 1 <= size <= 100
        start = size * (int(query.get("page", 1)) - 1) if cursor in (None, "*") else int(cursor[2:-1])
        page = found[start : start + size]
        meta = {"count": len(found), "next_cursor": f"Il{start + size}=" if cursor and page else None}
        return {"meta": meta, "results": list(map(selected, page))}


FILTERS = {
    "authorships.author.id": lambda work, id: any(
        each["author"]["id"] == OPENALEX + id for each in work["authorships"]
    ),
    "publication_year": lambda work, below: work["publication_year"] < int(below.removeprefix("<")),
    "lead_investigator.orcid": lambda award, orcid: award["lead_investigator"]["orcid"] == orcid,
    "ids.openalex": lambda record, id: record["id"] == OPENALEX + id,
}


class CompaniesHouse(_Service):
    """After https://developer-specs.company-information.service.gov.uk. `officers` has (name, posts)."""

    def __init__(self):
        self.officers = []
        super().__init__()

    def answer(self, path, query, seen):
        if seen.headers.get("authorization") != f"Basic {base64.b64encode(f'{KEY}:'.encode()).decode()}":
            return Reply({"error": "Invalid Authorization", "type": "ch:service"}, 401)
        assert set(query) <= {"q", "items_per_page", "start_index"}
        if path == "/search/officers":  # any one word is a match
            found = [
                {"title": name, "links": {"self": f"/officers/o-{n}/appointments"}}
                for n, (name, _) in enumerate(self.officers)
                if set(query["q"].lower().split()) & set(name.lower().split())
            ]
        else:
            found = self.officers[int(re.findall(r"^/officers/o-(\d+)/appointments$", path)[0])][1]
        start, size = int(query.get("start_index", 0)), min(int(query.get("items_per_page", 35)), 50)
        return {"total_results": len(found), "start_index": start, "items": found[start : start + size]}


class OpenPayments(_Service):
    """After DKAN's query.json, with the columns of CMS's files. `rows` is by year and kind."""

    def __init__(self):
        self.rows = {(year, kind): [] for year in range(2018, 2026) for kind in COLUMNS}
        super().__init__()

    def answer(self, path, query, seen):
        if path == "/api/1/metastore/schemas/dataset/items":
            listed = [
                {"title": f"{y} {kind} Payment Data", "identifier": f"{y}-{kind}"} for y, kind in self.rows
            ]
            return [*listed, {"title": "Covered Recipient Profile Supplement", "identifier": "profiles"}]
        [(year, kind)] = re.findall(r"^/api/1/datastore/query/(\d+)-(\w+)/0$", path)
        known = r"properties\[\d\]|conditions\[\d\]\[(property|value)\]|limit|offset|count|schema"
        assert all(re.fullmatch(known, key) for key in query) and int(query["limit"]) <= 500
        shown = [value for key, value in query.items() if key.startswith("properties")]
        equal = {
            column: query[key.replace("property", "value")]
            for key, column in query.items()
            if key.endswith("[property]")
        }
        assert {*shown, *equal} <= COLUMNS[kind]
        found = [row for row in self.rows[int(year), kind] if equal.items() <= row.items()]
        page = found[int(query["offset"]) :][: int(query["limit"])]
        return {"results": [{column: row[column] for column in shown} for row in page]}


def _columns(*roles):
    return {
        PAYER,
        *(f"{role}_{part}" for role in roles for part in ("profile_id", "first_name", "last_name")),
    }


COLUMNS = {
    "General": {PAID, *_columns("covered_recipient")},
    "Research": {PAID, *_columns("covered_recipient", "principal_investigator_1")},
    "Ownership": {"total_amount_invested_usdollars", *_columns("physician")},
}


def author(number, name, orcid=None):
    return {
        "id": f"{OPENALEX}A{number}",
        "display_name": name,
        "orcid": orcid and f"https://orcid.org/{orcid}",
        "works_count": 2,
        "affiliations": [{"institution": {"display_name": "Invented University"}, "years": [2024]}],
    }


def post(company, appointed="2020-01-06", status="active", **more):
    named = {"company_name": company, "company_number": "00000000", "company_status": status}
    return {"appointed_to": named, "officer_role": "director", "appointed_on": appointed, **more}


def payment(payer, amount, profile="1"):
    person = {"profile_id": profile, "first_name": "IMOGEN", "last_name": "INVENTED"}
    return {PAYER: payer, PAID: amount, **{f"covered_recipient_{key}": each for key, each in person.items()}}


IMOGEN, NOEL = author(1, "Imogen Invented", ORCID), author(2, "Noel Nobody")


class World(ExitStack):
    def __init__(self):
        super().__init__()
        services = People(), europe_pmc.MockEuropePmc(), CompaniesHouse(), OpenPayments()
        self.people, self.pmc, self.house, self.payments = map(self.enter_context, services)
        hosts = (
            "api.openalex.org www.ebi.ac.uk api.company-information.service.gov.uk openpaymentsdata.cms.gov"
        )
        self.hosts = dict(zip(hosts.split(), services, strict=True))
        self.urls = [service.url for service in services]
        self.secrets = [{"host": self.house.url, "basic": True, "value": KEY}]
        self.people.lists["authors"] += [author(3, "Imogen Invented"), IMOGEN, NOEL]

    def publish(self, year, statement, funders=(), is_open=True):
        """A paper by Imogen and Noel."""
        number = len(self.people.lists["works"]) + 1
        doi, title = f"10.5555/invented.{number:03}", f"Invented paper number {number} on sleep"
        place = {"display_name": "Invented University", "type": "education"}
        self.people.lists["works"].append(
            {
                "id": f"{OPENALEX}W{number}",
                "doi": f"https://doi.org/{doi}",
                "title": title,
                "display_name": title,
                "publication_year": year,
                "funders": list(funders),
                "authorships": [
                    {"author": each, "raw_author_name": each["display_name"], "institutions": [place]}
                    for each in (IMOGEN, NOEL)
                ],
            }
        )
        self.pmc.records.append(europe_pmc.record(number, title, doi, is_open))
        body = f"<sec><title>Competing interests</title><p>{statement}</p></sec>"
        self.pmc.texts[f"PMC{number}"] = europe_pmc.article(title, body)

    def funder(self, name, type):
        number = len(self.people.lists["funders"])
        named = {"id": f"{OPENALEX}F{number}", "display_name": name}
        roles = [{"role": "funder", "id": named["id"]}, {"role": "institution", "id": f"{OPENALEX}I{number}"}]
        self.people.lists["funders"].append({**named, "roles": roles})
        self.people.lists["institutions"].append({**named, "id": roles[1]["id"], "type": type})
        return named

    def populate(self):
        """Something in each source, of which her newer paper declares nothing."""
        funders = self.funder("Somnia", "company"), self.funder("Imaginary Research Council", "government")
        self.publish(
            2023, "II has had fees from Fictiva and madeup bio. NN has shares in Unreal Ltd.", funders
        )
        self.publish(2024, "The authors declare no competing interests.")
        grant = {"id": f"{OPENALEX}G1", "display_name": "Naps", "start_year": 2022, "end_year": 2025}
        grant |= {"funder": self.funder("Dozeco", "company"), "lead_investigator": {"orcid": ORCID}}
        self.people.lists["awards"].append(grant)
        self.house.officers += [("Imogen Jane INVENTED", [post("PRETEND SLEEP LTD")])]
        self.house.officers += [("Ian INVENTED", [post("HIS OWN LTD")])]
        self.payments.rows[2023, "General"] += [payment("Fictiva Pharmaceuticals, Inc.", "1250.10")] * 2
