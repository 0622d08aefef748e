"""paper-audit's packed shell, on wasmtime. Only Europe PMC's address differs from the published one."""

import json
import random
import shutil

import pytest

from hermit.testing import call
from support.europe_pmc import TOO_FAST, MockEuropePmc, article, preprint, record
from support.hermits import ROOT
from support.loopback import Reply
from support.wearing import wear_as_json
from wearer.native.authoring.packer import pack_script

FOLDER = ROOT / "hermits/paper-audit"
SAMPLE = (FOLDER / "sample.md").read_text(encoding="utf-8")
TITLE = "Sleep in <i>Pagurus</i>: an invented study."
ASKED = "sleep in Pagurus - An Invented Study"
DOI = "10.5555/Invented(1)-7"
BODY = """<sec><title>Results</title>
<p>Crabs slept,
<italic>t</italic>(28)&#x2009;=&#x2009;1.20, <italic>p</italic> &lt; .05<sup>3</sup>. They woke,
χ<sup>2</sup>(1) = 6.00, <italic>p</italic> = .014.
<table-wrap><caption><p>Crabs seen.</p></caption><table>
<tr><th>Shell</th><th>Day</th><th>Night</th></tr>
<tr><td rowspan="2">Whelk</td><td>5</td><td>7</td></tr><tr><td>6</td><td>8</td></tr>
<tr><td>Total</td><td>11</td><td>16</td></tr></table></table-wrap></p>
<table-wrap><graphic/></table-wrap></sec>"""


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("audit") / "paper-audit")
    with MockEuropePmc() as server:
        for name, address in ("europe_pmc.py", "https://www.ebi.ac.uk"), ("agent.py", "www.ebi.ac.uk"):
            source = (folder / name).read_text(encoding="utf-8")
            assert source.count(address) == 1
            (folder / name).write_text(source.replace(address, server.url), encoding="utf-8")
        yield pack_script(folder), server


@pytest.fixture
def pmc(packed):
    server = packed[1]
    server.log.clear()
    server.records, server.first, server.absent = [record(7, TITLE, DOI.lower())], [], 500
    server.texts = {"PMC7": article("Sleep in <italic>Pagurus</italic>", BODY)}
    yield server
    assert not server.rejected


@pytest.fixture
def wear(packed, pmc, model):
    model.answer = lambda prompt: "Read."
    hermit = {"card": packed[0].card, "shell": packed[0].shell, "brain": model.brain}
    return lambda *args: wear_as_json({**hermit, "args": list(args), "grants": {"http_get": [pmc.url]}})


def report(result):
    assert result["status"] == "done", result["stderr"]
    return json.loads(result["stdout"])


def test_a_document_reaches_no_host_and_gives_the_fixed_json(wear, pmc):
    found = report(wear(SAMPLE, "--json"))
    assert not pmc.log
    assert [test["type"] for test in found["tests"]] == ["t", "t", "F", "F", "r", "chi2"]
    wanted = {
        "text": "t(58) = 1.62, p = .03",
        "statistic": 1.62,
        "consistent": False,
        "changes_decision": True,
    }
    assert wanted.items() <= found["tests"][1].items()
    assert found["tests"][1]["computed_p"] == pytest.approx(0.1107, abs=1e-4)
    assert [each["kind"] for each in found["findings"]] == [
        "test",
        "mean",
        "percentage",
        "table",
        "sample size",
    ]
    assert all(each["sentence"] in SAMPLE for each in found["findings"])


RUBBISH = {
    "noise": "\x1b[2J {{{ ]] 98765 \u202e",
    "nothing": '{"text": ""}',
    "endless calls": call("check_sum", passages=[7], parts=[98765, 1], total="x"),
}


@pytest.mark.parametrize("kind", RUBBISH)
def test_a_model_that_answers_rubbish_costs_only_the_summary(wear, model, kind):
    model.answer = lambda prompt: RUBBISH[kind]
    result = wear(SAMPLE)
    assert result["status"] == "done"
    assert "16 checks by code found 5 inconsistencies" in result["stdout"]
    assert len(result["data"]["tests"]) == 6
    assert "The model gave no usable summary." in result["stdout"]
    assert "98765" not in result["stdout"]
    assert len(model.prompts) <= 6


def test_thirty_pages_fit_the_default_budgets_and_a_small_context(wear, model):
    chance = random.Random(30)
    prose = "People who took part were asked about their evenings, and their answers were coded by hand. "
    pages = [
        f"{prose * 5}In all, {chance.randrange(5, 15)} of 40 (77%) agreed (M = 3.17), "
        f"t({chance.randrange(20, 90)}) = 1.{chance.randrange(10, 60)}, p = .01. {prose}"
        for _ in range(180)
    ]
    paper = "\n\n".join([SAMPLE, *pages])
    assert len(paper.split()) > 30 * 600
    model.answer = lambda prompt: ("search", {"words": "agreed 40"})
    result = wear(paper, "--json")
    assert len(report(result)["tests"]) == 186
    requests = [step["request"] for step in result["proof"]["steps"]]
    assert len(requests) == 6
    # Text full of figures takes about 2.5 characters a token. That leaves 1,000 tokens for the reply.
    assert max(map(len, requests)) < 7000 * 2.5


@pytest.mark.parametrize(("task", "requests"), [("pmc7", 1), (f"https://doi.org/{DOI}", 2), (ASKED, 2)])
def test_a_named_paper_is_fetched(wear, pmc, task, requests):
    found = report(wear(task, "--json"))
    assert [(test["type"], test["consistent"]) for test in found["tests"]] == [("t", False), ("chi2", True)]
    assert found["findings"][1]["detail"] == "In the column “Night”, 7 + 8 = 15, and the paper gives 16."
    assert found["read"]["source"] == "“Sleep in Pagurus” (PMC7), from Europe PMC"
    assert "Tables that are only pictures were not read (1)." in found["limits"]
    assert len(pmc.requests) == requests


def test_a_title_is_found_on_a_later_page_after_a_rate_limit(wear, pmc):
    pmc.records[:0] = [record(100 + n, f"Comment {n} on {TITLE}") for n in range(150)]
    pmc.first = [TOO_FAST]
    pmc.texts["PMC7"] += f"<!-- {'long ' * 200_000} -->"
    assert "(PMC7)" in report(wear(ASKED, "--json"))["read"]["source"]
    assert [seen.query.get("cursorMark") for seen in pmc.requests] == ["*", "*", "Ao+100==", None]


@pytest.mark.parametrize("task", ["ppr9", "https://europepmc.org/article/PPR/PPR9", DOI, ASKED])
def test_an_open_preprint_is_fetched_and_called_one(wear, pmc, task):
    pmc.records, pmc.texts = [preprint(9, TITLE, DOI)], {"PPR9": pmc.texts["PMC7"]}
    found = report(wear(task, "--json"))
    assert found["read"]["source"] == "the preprint “Sleep in Pagurus” (PPR9), from Europe PMC"
    assert len(found["tests"]) == 2


def test_the_paper_is_preferred_to_its_preprint(wear, pmc):
    pmc.records.insert(0, preprint(9, TITLE))
    assert "(PMC7)" in report(wear(ASKED, "--json"))["read"]["source"]


def test_a_page_that_may_not_read_europe_pmc_says_what_to_do(api, packed, pmc, publisher, model):
    pmc.first = [Reply(pmc.texts["PMC7"], cors=False)] * 3
    fields = {key: packed[0].card[key] for key in ("required_capabilities", "allowed_domains")}
    card = publisher.publish(packed[0].shell, **fields)
    options = {"card": card, "brain": model.brain, "args": ["PMC7"], "grants": {"http_get": [pmc.url]}}
    said = api.evaluate("async (options) => (await wearer.wear(options)).stderr", options)
    for way_out in ("in a terminal", "wearer serve --relay www.ebi.ac.uk", "give its file as the task"):
        assert way_out in said


def test_a_file_given_as_the_task_in_a_page_is_the_paper(api, packed, publisher, model):
    model.answer = lambda prompt: "Read."
    fields = {key: packed[0].card[key] for key in ("required_capabilities", "allowed_domains", "inputs")}
    options = {"card": publisher.publish(packed[0].shell, **fields), "brain": model.brain}
    script = "([options, text]) => wearer.wear({ ...options, task: new File([text], 'paper.md') })"
    assert len(api.evaluate(script, [options, SAMPLE])["data"]["findings"]) == 5


REFUSALS = {
    "empty": ({"records": []}, DOI, "has no paper with that DOI"),
    "another title": ({}, "Sleep in Pagurus", "has exactly that title. It offers “Sleep in Pagurus: an"),
    "two of one title": ({"records": [record(7, TITLE), record(8, TITLE)]}, ASKED, "match: PMC7, PMC8"),
    "closed": ({"records": [record(7, TITLE, DOI, is_open=False)]}, DOI, "is not open access"),
    "no full text": ({}, "PMC8", "no open full text for PMC8"),
    "no full text, by 404": ({"absent": 404}, "PMC8", "no open full text for PMC8"),
    "closed, by id": ({"records": [record(8, TITLE) | {"isOpenAccess": "N"}]}, "PMC8", "no open full text"),
    "an open paper fails": ({"texts": {}}, "PMC7", "failed, with HTTP 500. Try again later"),
    "closed preprint": ({"records": [preprint(9, TITLE, DOI, is_open=False)]}, DOI, "is not open access"),
    "only its preprint": (
        {"records": [preprint(9, TITLE), record(7, TITLE, is_open=False)]},
        ASKED,
        "To check its preprint, give PPR9",
    ),
    "abstract only": ({"texts": {"PMC7": article("Sleep", "")}}, "PMC7", "no more than the abstract"),
    "rate limit": ({"first": [TOO_FAST] * 3}, DOI, "is limiting requests"),
    "not JSON": ({"first": [Reply("<html>Down</html>")]}, DOI, "cannot be read"),
    "too long": ({"texts": {"PMC7": article("Sleep", f"<p>{'z' * 4_200_000}</p>")}}, "PMC7", "limit of 4 MB"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_paper_that_cannot_be_had_is_not_audited(wear, pmc, model, case):
    state, task, said = REFUSALS[case]
    vars(pmc).update(state)
    result = wear(task)
    assert (result["exit_code"], result["stdout"], model.prompts) == (1, "", [])
    assert said in result["stderr"] and "give its file as the task" in result["stderr"]
