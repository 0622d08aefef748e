"""cite-check on whole papers and long lists. All of it is the hermit's own logic, so one host is enough."""

import random
import textwrap
from functools import partial

import pytest

from support.cite_check import checker, verdicts
from support.documents import as_html, as_pdf, as_text, as_word
from support.openalex import PAUSED, SPENT, TOO_FAST, throttled, work
from wearer.inputs.documents import read_document
from wearer.native.engine.runner import WasmtimeEngine

FORMATS = {"a.txt": as_text, "a.md": as_text, "a.html": as_html, "a.docx": as_word, "a.pdf": as_pdf}

WORDS = [
    "shell",
    "tide",
    "claw",
    "sand",
    "reef",
    "molt",
    "burrow",
    "kelp",
    "brine",
    "larva",
    "shore",
    "swarm",
    "drift",
    "coral",
    "dune",
    "foam",
]
SURNAMES = ["Madeup", "Invented", "van Erdacht", "O'Fiction", "Fabulé", "Not-Real"]
BODY = (
    "However, Madeup et al. (2005) showed that crabs trade shells, and later work agreed (Invented, 2011). "
    "We watched forty of them for a summer, and the larger ones moved first, t(38) = 2.10, p = .04."
)
PLAIN = (
    "Each crab was weighed at dawn and then put back where it had been found, " * 2 + "and none was harmed."
)
OPENING = [("heading", "An invented study of crabs"), ("heading", "1. Introduction"), BODY, PLAIN, BODY]
CLOSING = [
    ("heading", "Appendix A"),
    "1. I often think about a larger shell.",
    ("table", [["Study", "Year", "N"], ["Madeup, A. (2005)", "2005", "40"]]),
    ("heading", "Acknowledgements"),
    BODY,
]
STYLES = {
    "APA": "{surname}, A. B., & Other, C. ({year}). {title}. Imaginary Results, 4(2), 11–19.",
    "APA with DOI": "{surname}, A. ({year}). {title}. Imaginary Results, 4, 11–19. https://doi.org/{doi}",
    "Vancouver": "{n}. {surname} AB, Other C. {title}. Imaginary Results. {year};4:11-19.",
    "IEEE": "[{n}] A. {surname} and C. Other, “{title},” Imaginary Results, vol. 4, pp. 11–19, {year}.",
    "Chicago": "{surname}, Ann. {year}. “{title}.” Imaginary Results 4: 11–19.",
}


@pytest.fixture
def check(wear_on, publisher, model, openalex, without_waits):
    return checker(partial(wear_on, "native"), publisher, model, openalex)


@pytest.fixture
def cited(openalex):
    """Writes references to invented works. The mock knows all but those numbered in `unknown`."""

    def cited(count, style="APA", unknown=()):
        entries = []
        for n in range(1, count + 1):
            title = " ".join([f"Site{n}", *random.Random(n).sample(WORDS, 5)])
            surname, year, doi = SURNAMES[n % len(SURNAMES)], 1990 + n % 30, f"10.5555/crab.{n}"
            if n not in unknown:
                openalex.works.append(work(100 + n, title, f"Ann {surname}", year, doi))
            entries.append(STYLES[style].format(n=n, surname=surname, year=year, title=title, doi=doi))
        return entries

    return cited


def text_of(blocks):
    def written(block):
        if isinstance(block, str):
            return block
        return block[1] if block[0] == "heading" else "\n".join(f"| {' | '.join(row)} |" for row in block[1])

    return "\n\n".join(map(written, blocks))


def upto(last):
    return list(range(1, last + 1))


def left(result):
    return result["stdout"].split("```text\n")[1].removesuffix("```\n")


@pytest.mark.parametrize(
    ("heading", "style"),
    [
        ("References", "APA"),
        ("## 7. Literature Cited", "Vancouver"),
        ("VI. R E F E R E N C E S", "IEEE"),
        ("**Références bibliographiques**", "Chicago"),
        ("参考文献", "APA with DOI"),
        *((None, style) for style in STYLES),
    ],
)
def test_only_the_list_is_checked(check, cited, model, heading, style):
    contents = ["Contents", "1. Introduction", "References", "Appendix A"]
    result = check(text_of([*contents, *OPENING, *filter(None, [heading]), *cited(5, style), *CLOSING]))
    assert verdicts(result) == {"Found": upto(5)}
    assert f"Taken as the list: 5 references {'under' if heading else 'with no heading'}" in result["stdout"]
    assert "It ends before “Appendix A”" in result["stdout"]
    assert not any("crabs trade shells" in prompt for prompt in model.prompts)


@pytest.mark.parametrize("style", ["APA", "Vancouver"])
def test_entries_that_are_wrapped_or_run_together(check, cited, style):
    entries = cited(6, style)
    lines = [textwrap.fill(each, 50) for each in [BODY, PLAIN, "References", *entries, "Funding", PLAIN]]
    assert verdicts(check("\n".join(lines))) == {"Found": upto(6)}
    assert verdicts(check(text_of([*OPENING, "References " + " ".join(entries), *CLOSING]))) == {
        "Found": upto(6)
    }


def test_a_list_goes_on_past_a_table_and_a_page_break(check, cited):
    first, second, third, fourth = cited(4)
    head = "Imaginary Results 12 (2020) 1–9"
    start, end = third.split("Site3 ")
    table = ["Table 2. Shells by site", CLOSING[2]]
    blocks = [
        BODY,
        head,
        PLAIN,
        head,
        "References",
        first,
        *table,
        second,
        start + "Site3",
        "7",
        head,
        end,
        fourth,
    ]
    result = check(text_of([*blocks, "Questionnaire", "1. I like my shell.", PLAIN]))
    assert verdicts(result) == {"Found": upto(4)}
    assert "Passed over within it: 4 passages, starting with “Table 2." in result["stdout"]


def test_what_typesetting_does_to_entries(check, cited):
    a, b, c, d = cited(4, "APA with DOI")
    entries = [
        "[Inv91] " + a.replace("10.5555", "10. 5555"),
        "[Erd+92] " + b.replace("crab.", "crab. "),
        "Ann Madeup 3",
        "[Fic93] " + c + " URL\nhttps://doi.org/10.5555/crab.3",
        "[Fab94] " + d.split(" Imaginary")[0] + "\nSeaside-Books, New Haven. ISBN 0-00.",
    ]
    result = check("\n".join(["Ann Madeup 1", BODY, "Ann Madeup 2", PLAIN, "References", *entries]))
    assert verdicts(result) == {"Found": upto(4)}
    assert "starting with “Ann Madeup 3”" in result["stdout"]


@pytest.mark.parametrize(("name", "write"), FORMATS.items(), ids=list(FORMATS))
@pytest.mark.parametrize("style", ["APA with DOI", "Vancouver"])
def test_a_paper_as_each_kind_of_file(check, cited, name, write, style):
    data = write([*OPENING * 3, ("heading", "References"), *cited(40, style), *CLOSING])
    assert verdicts(check(read_document(data, name)["text"])) == {"Found": upto(40)}


def test_the_last_entry_is_kept_with_a_footnote_stuck_to_it(check, cited):
    *entries, last = cited(4)
    result = check(text_of([*OPENING, ("heading", "References"), *entries, f"{last} {BODY} {PLAIN}"]))
    assert verdicts(result) == {"Found": upto(4)}


def test_further_lists_are_taken_or_named(check, cited):
    a = cited(7)
    blocks = [*OPENING, "References", *a[:2], "Appendix", *a[4:], "Supplementary References", *a[2:4]]
    result = check(text_of(blocks))
    assert verdicts(result) == {"Found": upto(4)}
    assert "Not taken: what looks like another list, starting with “Not-Real, A. B." in result["stdout"]


def test_a_paper_with_no_list_is_refused(check, model, openalex):
    result = check(text_of(["References", *OPENING, *CLOSING]))
    assert result["exit_code"] == 2
    assert "no reference list" in result["stderr"]
    assert not model.prompts and not openalex.log


@pytest.mark.parametrize(("style", "requests"), [("APA", 20 + 20), ("APA with DOI", 3 + 4 + 20 * 2)])
def test_120_references_fit_the_default_budgets(check, cited, openalex, model, style, requests):
    result = check(text_of([*OPENING, "References", *cited(120, style, unknown=range(101, 121))]))
    assert verdicts(result) == {"Found": upto(100), "Not found": upto(120)[100:]}
    assert len(openalex.requests) == requests
    assert max(map(len, model.prompts)) < 8000


def test_what_the_budget_leaves_is_the_next_task(check, cited):
    unknown = [n for n in upto(130) if n % 10]
    first = check("\n".join(cited(130, unknown=unknown)))
    rest = verdicts(first)["Could not be checked"]
    assert first["stdout"].startswith(
        f"# Reference check\n\n**Not finished: {len(rest)} of 130 references left.**"
    )
    second = verdicts(check(left(first)))
    assert sorted(second["Found"] + second["Not found"]) == rest
    assert verdicts(first)["Not found"] + second["Not found"] == unknown


def test_a_very_long_list_is_checked_in_turns(check, cited):
    cited(1)
    first = check("10.5555/crab.1\n" * 1100)
    assert "Left 601–1100: a run checks at most 600 references." in first["stdout"]
    assert verdicts(check(left(first))) == {"Found": upto(1100)[600:]}


def test_a_spent_allowance_stops_searches_but_not_free_lookups(check, cited, openalex):
    openalex.routes["/works"] = SPENT
    first = check("\n".join(cited(2, "APA with DOI") + cited(5)[2:]))
    assert verdicts(first) == {"Found": [1, 2], "Could not be checked": [3, 4, 5]}
    assert "Wait until midnight UTC" in first["stdout"].split("| Result")[0]
    assert [seen.path for seen in openalex.log].count("/works") == 1
    del openalex.routes["/works"]
    assert verdicts(check(left(first))) == {"Found": [3, 4, 5]}


@pytest.mark.parametrize("reply", [PAUSED, throttled(40)], ids=["paused", "throttled"])
def test_a_wait_too_long_for_the_time_budget_stops_only_searches(check, cited, openalex, reply):
    openalex.routes["*"] = lambda seen: reply if "search" in seen.target else openalex.answer(seen)
    first = check("\n".join(cited(2, "APA with DOI") + cited(12)[2:]))
    assert verdicts(first) == {"Found": [1, 2], "Could not be checked": upto(12)[2:]}
    assert "Wait a minute, or add a free OpenAlex API key" in first["stdout"].split("| Result")[0]
    assert sum("search" in seen.target for seen in openalex.log) == 1


def test_a_short_wait_is_as_long_as_asked(check, cited, openalex, engine, monkeypatch):
    slept = []
    monkeypatch.setattr(WasmtimeEngine, "sleep", lambda engine, seconds: slept.append(seconds))
    openalex.routes["*"] = lambda seen: openalex.answer(seen) if openalex.requests[1:] else throttled(2)
    assert verdicts(check("\n".join(cited(5)))) == {"Found": upto(5)}
    assert len(openalex.requests) == 2
    assert engine == "browser" or sum(slept) == pytest.approx(2, abs=0.1)


def test_a_batch_that_comes_too_fast_is_sent_again(check, cited, openalex):
    openalex.routes["*"] = lambda seen: openalex.answer(seen) if openalex.requests[1:] else TOO_FAST
    assert verdicts(check("\n".join(cited(5, "APA with DOI")))) == {"Found": upto(5)}
    assert len(openalex.requests) == 2


def test_a_retraction_on_the_second_page_is_seen(check, cited, openalex):
    entries = cited(2, "APA with DOI")
    record = openalex.works[-1]
    openalex.works += [record] * 100 + [{**record, "is_retracted": True}]
    assert verdicts(check("\n".join(entries))) == {"Found": [1], "Retracted": [2]}
    assert [seen.query.get("page") for seen in openalex.log] == [None, "2"]


def test_a_title_crowded_out_of_a_batch_is_searched_alone(check, cited, openalex):
    entries = cited(2)
    openalex.works[-1:-1] = [openalex.works[-2]] * 100
    assert verdicts(check("\n".join(entries))) == {"Found": [1, 2]}
    assert openalex.log[-1].query["search.title"].startswith("site2 ")


def test_an_empty_batch_is_not_the_last_word(check, cited, openalex):
    empty = {"meta": {"count": 0}, "results": []}
    openalex.routes["*"] = lambda seen: (
        empty if seen.query.get("per_page") == "100" else openalex.answer(seen)
    )
    assert verdicts(check("\n".join(cited(2, "APA with DOI") + cited(4)[2:]))) == {"Found": upto(4)}


def test_a_batch_too_long_for_the_buffer_is_halved(check, cited, openalex):
    entries = cited(4, "APA with DOI")
    for record in openalex.works[-4:]:
        record["authorships"][0]["raw_affiliation_strings"] = ["x" * 600_000]
    assert verdicts(check("\n".join(entries))) == {"Found": upto(4)}
    assert len(openalex.requests) == 3
