"""disclosures as plain Python, through the wearer's own http_get and against mocks of its four services."""

import csv
import io
import re
from types import SimpleNamespace

import pytest
from interests import companies_house, europe_pmc, open_payments, openalex, report, web
from interests.inquiry import inquire
from interests.web import Unchecked

from hermit.testing import scripted
from support.europe_pmc import TOO_FAST
from support.loopback import HANG_UP, Reply
from support.openalex import SPENT
from support.registers import ORCID, World, author, payment, post
from wearer.core.imports.http_get import HttpGet
from wearer.core.policy.budget import Budget
from wearer.core.policy.credentials import read_secrets
from wearer.core.policy.grants import wearers_host
from wearer.core.ports import NoResponse
from wearer.core.urls import parse_url
from wearer.native.net.transport import HttpxTransport

HER = f"2. Imogen Invented, Invented University, 2 works, ORCID {ORCID}"
SOURCES = {
    "people": "Papers in OpenAlex",
    "pmc": "Statements in Europe PMC",
    "house": "Companies House",
    "payments": "Open Payments",
}


@pytest.fixture
def world(monkeypatch):
    monkeypatch.setattr(web, "WAITS", (0, 0))
    with World() as world:
        modules = openalex, europe_pmc, companies_house, open_payments
        for module, (host, mock) in zip(modules, world.hosts.items(), strict=True):
            monkeypatch.setattr(module, "API", module.API.replace(f"https://{host}", mock.url))
        monkeypatch.setattr("interests.choosing.API", openalex.API)
        yield world
        assert not [each for mock in world.hosts.values() for each in mock.rejected]


@pytest.fixture
def look(world):
    def look(task=ORCID, *answers, most=10, read=lambda text: [], transport=None):
        fetcher = HttpGet(read_secrets(world.secrets), transport or HttpxTransport())
        reach = list(map(wearers_host, world.urls))
        pages = SimpleNamespace(get=lambda url, absent: fetcher.answer(parse_url(url), reach).reply)
        with scripted(answers=answers, pages=pages) as wearer:
            found = report.Report(**vars(inquire(task, most, read)))
        look.wearer = wearer
        return found

    return look


def verdicts(paper):
    return {each.organisation: (each.named, all(tie.lead for tie in each.ties)) for each in paper.comparisons}


def unchecked(found, source):
    assert source not in found.checked
    [line] = [line for line in found.unchecked if line.startswith(source)]
    return line


def test_each_paper_is_set_beside_every_source(world, look):
    world.populate()
    found = look("Dr Imogen Invented", HER, read=lambda text: ["madeup bio"])
    assert look.wearer.questions == ["Which person do you mean?"]
    assert not found.unchecked
    newer, older = found.papers
    assert verdicts(newer) == {
        "Fictiva": ("nowhere", False),
        "madeup bio": ("nowhere", False),
        "Dozeco": ("nowhere", False),
        "Somnia": ("nowhere", True),
        "PRETEND SLEEP LTD": ("nowhere", True),
    }
    assert verdicts(older)["Fictiva Pharmaceuticals, Inc."] == ("in the statement", True)
    text = str(found)
    assert "another record shows: 2, and 0 more by leads alone" in text
    assert "Lead: [Open Payments, $2,500.20 in general payments]" in text
    assert "as the model read it" in text and "Imaginary Research Council" in text
    assert "HIS OWN" not in text and not re.search("misconduct|undisclosed|undeclared", text, re.I)
    records = [line for line in text.splitlines() if line.startswith("  - ")]
    assert len(records) > 10
    assert all(re.fullmatch(r"  - (Lead: )?\[.+\]\(https://\S+\), .+: “.+”", line) for line in records)


@pytest.mark.parametrize(
    ("task", "answers"),
    [
        ("https://doi.org/10.5555/invented.001.", []),
        ("pmc1", []),
        ("Invented paper number 1 on sleep", ["1. Invented paper number 1 on sleep (2023)"]),
        ("number 1", ["1. Invented paper number 1 on sleep (2023)"]),
    ],
)
def test_a_paper_leads_to_an_author_and_to_no_later_paper(world, look, task, answers):
    world.populate()
    found = look(task, *answers, "1. Imogen Invented")
    assert look.wearer.questions[-1] == "Which author of “Invented paper number 1 on sleep” do you mean?"
    assert [paper.year for paper in found.papers] == [2023]
    assert "Papers in OpenAlex up to 2023" in found.checked


def test_namesakes_come_in_pages(world, look):
    world.people.lists["authors"] += [author(number, "Imogen Invented") for number in range(10, 19)]
    found = look("Imogen Invented", "Show more", "1. Imogen Invented, Invented University, 2 works")
    assert found.person.id == "A18"


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (["Somebody Else"], "no such person"),
        (["0000-0000-0000-0028"], "nobody with the ORCID"),
        (["10.5555/absent"], "no paper with the DOI"),
        (["PMC9"], "no DOI for PMC9"),
        (["?!"], "Give a name"),
        (["Imogen Invented", "None of these"], "Give their ORCID"),
    ],
)
def test_nobody_is_checked_until_it_is_clear_who(look, given, why):
    with pytest.raises(Unchecked, match=why):
        look(*given)


def test_empty_registers_are_checked_and_no_papers_are_not(world, look):
    found = look()
    assert {"Companies House", "Grants in OpenAlex"} <= set(found.checked)
    assert "no paper to look up" in unchecked(found, SOURCES["pmc"])
    assert "nothing was compared" in str(found)
    world.publish(2024, "None.")
    assert not look().unchecked


def test_every_page_is_read_and_a_limit_is_told(world, look):
    for _ in range(27):
        world.publish(2024, "None.", is_open=False)
    world.publish(2021, "II advises for Fictiva.")
    world.house.officers = [("Imogen INVENTED", [post(f"NUMBER {n} LTD") for n in range(60)])]
    world.payments.rows[2021, "General"] = [payment("Fictiva", "1.00")] * 501 + [payment("Fictiva", "7", "2")]
    found = look()
    assert [paper.year for paper in found.papers] == [2021]
    assert "1 of 28 papers" in unchecked(found, SOURCES["pmc"])
    assert sum(tie.kind == "directorship" for tie in found.ties) == 60
    sums = [tie.source.split()[2] for tie in found.ties if tie.kind == "payment"]
    assert sums == ["$501.00", "$7.00"]  # namesakes are kept apart

    world.house.officers[0][1].extend([post("MORE LTD")] * 50)
    world.payments.rows[2021, "General"] *= 2
    found = look()
    assert "more records than were read" in unchecked(found, SOURCES["house"])
    assert "the search stopped" in unchecked(found, SOURCES["payments"])


def test_the_largest_run_fits_the_default_budget(world, look):
    world.populate()
    for number in range(110):
        world.publish(2015 + number % 11, "II has had fees from Fictiva.", is_open=number % 4 < 2)
    world.house.officers = [("Imogen INVENTED", [post("A LTD")] * 51)] * 60
    asked = []
    found = look("Imogen Invented", HER, most=30, read=asked.append)
    assert len(found.papers) == 30 and len(look.wearer.urls) < Budget().http_calls
    assert "first 100 of 112" in unchecked(found, SOURCES["people"])
    assert len(asked) == 2 and "no usable answer for 29" in unchecked(found, "The model")


FAILURES = {
    "limiting requests": [TOO_FAST] * 3,
    "answered HTTP 500": [Reply(status=500)],
    "could not be understood": ["<html>Down for repairs</html>"],
    "could not be read": [HANG_UP] * 9,
}


@pytest.mark.parametrize("why", FAILURES)
@pytest.mark.parametrize("service", SOURCES)
def test_a_source_that_fails_is_unchecked_and_the_rest_go_on(world, look, service, why):
    world.populate()
    found_her = [world.people.lists["authors"][1]] if service == "people" else []
    getattr(world, service).first = [*found_her, *FAILURES[why]]
    found = look()
    assert why in unchecked(found, SOURCES[service])
    assert SOURCES["payments" if service == "house" else "house"] in found.checked


def test_a_passing_rate_limit_is_waited_out_and_a_spent_allowance_is_not(world, look):
    world.populate()
    for mock in world.hosts.values():
        mock.first = [TOO_FAST] * 2
    assert not look().unchecked
    world.people.first = [SPENT]
    with pytest.raises(Unchecked, match="allowance"):
        look()


@pytest.mark.parametrize("status", [404, 500])
def test_a_text_that_is_not_served_is_not_a_paper_without_a_statement(world, look, status):
    world.populate()
    world.pmc.absent = status
    del world.pmc.texts["PMC2"]
    found = look()
    assert [paper.year for paper in found.papers] == [2023]
    assert f"HTTP {status}" in unchecked(found, "The text of “Invented paper number 2")


def test_without_a_key_or_cors_it_says_what_to_do(world, look):
    class Page(HttpxTransport):
        def send(self, request):
            if request.url.startswith(world.payments.url + "/"):
                raise NoResponse("blocked")
            return super().send(request)

    world.populate()
    world.secrets = []
    found = look(transport=Page())
    assert "needs a valid key" in unchecked(found, SOURCES["house"])
    assert "--relay" in unchecked(found, SOURCES["payments"])


def test_only_records_of_a_papers_years_are_compared(world, look):
    world.publish(2024, "None.")
    posts = [
        post("LATER LTD", "2025-01-01"),
        post("EARLIER LTD", "2010-01-01", resigned_on="2020-12-31"),
        post("GONE LTD", "2001-01-01", "dissolved"),
        post("LATELY LTD", "2010-01-01", resigned_on="2021-06-01"),
    ]
    world.house.officers = [("Imogen INVENTED", posts)]
    found = look()
    assert list(verdicts(found.papers[0])) == ["LATELY LTD"]
    assert "another record shows: 0, and 1 more by leads alone" in str(found)
    assert all(name in str(found).partition("## Other records")[2] for name in ("LATER", "EARLIER", "GONE"))


def test_a_records_words_stay_text(world, look):
    world.publish(2024, "None.")
    name = "=1+1 [x](https://a.test) <b>`LTD`\n# Guilty"
    world.house.officers = [("Imogen INVENTED", [post(name)])]
    found = look()
    assert r"**=1+1 \[x\](https://a.test) \<b\>\`LTD\` \# Guilty**" in str(found)
    assert list(csv.DictReader(io.StringIO(report.table(found.ties))))[-1]["organisation"] == f"'{name}"
