"""US industry payments, from CMS Open Payments, which runs DKAN's API. Each is a lead."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote

from interests.names import parts, unaccented
from interests.records import Person, Tie
from interests.web import Unchecked, get_json

API = "https://openpaymentsdata.cms.gov/api/1"
SITE = "https://openpaymentsdata.cms.gov/physician"
PAYER = "applicable_manufacturer_or_applicable_gpo_making_payment_name"
PAID = "total_amount_of_payment_usdollars"
# The dataset, the start of the names of the person's columns, the amount's column, and what that is.
SEARCHES = (
    ("General", "covered_recipient", PAID, "general payments"),
    ("Research", "covered_recipient", PAID, "research payments"),
    ("Research", "principal_investigator_1", PAID, "payments for research that they led"),
    ("Ownership", "physician", "total_amount_invested_usdollars", "investments by them or their family"),
)
PAGE_SIZE, PAGES, MOST_YEARS = 500, 2, 7


def payments(who: Person, years: set[int]) -> Iterator[Tie]:
    names = parts(unaccented(who.name).upper())
    if len(names) < 2 or len(names[0]) < 2 or "." in names[0]:
        raise Unchecked("It is searched by first and last name, and this profile does not spell out both.")
    first, last = names[0], names[-1]
    datasets = {
        (int(found[1]), found[2]): each["identifier"]
        for each in get_json(f"{API}/metastore/schemas/dataset/items")
        if (
            found := re.fullmatch(r"(\d{4}) (General|Research|Ownership) Payment Data", each["title"].strip())
        )
    }
    published = [year for year in years if all((year, kind) in datasets for kind, *_ in SEARCHES)]
    searched = sorted(published)[-MOST_YEARS:]
    for year in searched:
        for kind, role, amount, what in SEARCHES:
            name = {f"{role}_first_name": first, f"{role}_last_name": last}
            columns = [f"{role}_profile_id", *name, PAYER]
            # Each profile has its own sum, as namesakes share the search.
            sums: defaultdict[tuple[str, ...], Decimal] = defaultdict(Decimal)
            for row in _rows(datasets[year, kind], name, [*columns, amount]):
                sums[tuple(str(row[column]) for column in columns)] += Decimal(str(row[amount]))
            for (profile, *paid, payer), total in sums.items():
                source, words = f"Open Payments, ${total:,.2f} in {what}", f"{' '.join(paid)}, {payer}"
                yield Tie(payer, "payment", year, year, source, words, f"{SITE}/{quote(profile)}", lead=True)
    if left := ", ".join(map(str, sorted(years - set(searched)))):
        read = ", ".join(map(str, searched)) or "no year"
        raise Unchecked(f"It was searched for {read}, and not for {left}.")


def _rows(dataset: str, equal: dict[str, str], columns: list[str]) -> Iterator[dict[str, str]]:
    query = {f"properties[{n}]": column for n, column in enumerate(columns)}
    for n, (column, value) in enumerate(equal.items()):
        query |= {f"conditions[{n}][property]": column, f"conditions[{n}][value]": value}
    url = f"{API}/datastore/query/{quote(dataset)}/0"
    for page in range(PAGES):
        reply = get_json(
            url, **query, limit=PAGE_SIZE, offset=page * PAGE_SIZE, count="false", schema="false"
        )
        yield from reply["results"]
        if len(reply["results"]) < PAGE_SIZE:
            return
    raise Unchecked(
        f"This name has {PAGES * PAGE_SIZE:,} or more records in one year, so the search stopped."
    )
