"""disclosures, sealed with pydantic-ai. Only the services' addresses differ from the published shell's."""

import json
import shutil

import pytest
from playwright.sync_api import expect

import wearer
from support import pages
from support.hermits import ROOT
from support.loopback import Reply
from support.ollama import real_ollama
from support.registers import KEY, World
from wearer.packing.script import read_script

FOLDER = ROOT / "hermits/disclosures"
PATIENT = {"timeout": 600_000}  # a first start imports the whole framework
RUBBISH = [
    "\x1b[2J {{{ ]] 98765",
    ("final_result", {"companies": ["98765 Ltd"]}),
    ("absent", {}),
    ("final_result", {"companies": 98765}),
]


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("sealed") / "disclosures")
    with World() as world:
        world.populate()
        for path in folder.rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            for host, mock in world.hosts.items():
                for start in ('"', 'API = "https://'):
                    source = source.replace(start + host, start.removesuffix("https://") + mock.url)
            path.write_text(source, encoding="utf-8")
        packed = wearer.pack(folder / "agent.py", out=folder.parent / "out")
        assert packed.card["allowed_domains"] == world.urls
        yield world, packed, folder.parent / "out/card.json"
        assert not [each for mock in world.hosts.values() for each in mock.rejected]


@pytest.fixture(
    params=[
        pytest.param("rubbish", marks=pytest.mark.frameworks),
        pytest.param("SmolLM2", marks=pytest.mark.real_model),
    ]
)
def brain(request, model):
    if request.param == "rubbish":
        model.answer = lambda prompt: RUBBISH[len(model.prompts) % len(RUBBISH)]
        yield model.brain
        assert model.prompts
    else:
        with real_ollama() as server:
            yield {"kind": "openai", "url": server.url, "model": server.model}


def test_in_a_terminal(sealed, brain, terminal, cli, monkeypatch, tmp_path):
    world, _, card = sealed
    monkeypatch.setenv("HOUSE_KEY", KEY)
    options = [word for url in world.urls for word in ("--allow", url)]
    options += [
        "--secret",
        world.house.url,
        "basic",
        "HOUSE_KEY",
        "--url",
        brain["url"],
        "--model",
        brain["model"],
    ]
    printed = cli(
        "run", card, "0000-0000-0000-001X", *options, "--out-dir", "found", "--record", "a.run.json"
    )
    assert "**Fictiva**: not named in the paper" in printed.out and "98765" not in printed.out
    assert "PRETEND SLEEP LTD,directorship" in (tmp_path / "found/records.csv").read_text(encoding="utf-8")
    proof = (tmp_path / "a.run.json").read_text(encoding="utf-8")
    assert KEY not in proof and "infer" in {step["import"] for step in json.loads(proof)["steps"]}


def test_in_the_page_with_no_key_and_a_service_that_refuses_pages(sealed, brain, page, site, publisher):
    world, packed, _ = sealed
    world.payments.first = [Reply([], cors=False)]
    publisher.publish(packed.shell, **{key: value for key, value in packed.card.items() if key != "url"})
    page.goto(f"{site}/?card={publisher.url}/api/functions?id=disclosures")
    page.locator("inputs-form").get_by_label("Researcher").fill("Imogen Invented")
    for url in world.urls:
        page.get_by_role("checkbox", name=url.removeprefix("http://")).check()
    pages.use_model(page, brain)
    pages.wear_it(page)
    page.get_by_role("button", name="2. Imogen Invented").click(**PATIENT)
    expect(pages.status(page)).to_have_text("Done", **PATIENT)
    for words in ("Fictiva: not named", "needs a valid key", "Open Payments: This page could not reach"):
        expect(pages.output(page)).to_contain_text(words)
    expect(page.locator("run-view")).to_contain_text("records.csv")


@pytest.mark.frameworks
def test_every_dependency_is_pinned(sealed):
    pinned = read_script((FOLDER / "agent.py").read_bytes()).dependencies
    loose = set(sealed[1].dependencies) - {each.replace("[openai]", "") for each in pinned}
    assert {each.partition("=")[0] for each in loose} == {"jiter", "pydantic-core"}  # which the runtime has


@pytest.mark.frameworks
def test_a_visitor_fetches_it_only_on_opening_it_and_is_told_what_answered(page, site):
    fetched = []
    page.context.on("request", lambda request: fetched.append(request.url))
    pages.open_card(page, site, "hello")
    assert fetched and not [url for url in fetched if "/hermits/disclosures/" in url]
    page.goto(f"{site}/?card=disclosures")
    page.get_by_role("button", name="Play a recorded run").click()
    expect(page.locator(".recorded")).to_contain_text("Confirmed by a replay", **PATIENT)
    for words in ("model-written replies", "invented pages", "every record are invented"):
        expect(page.locator(".recorded")).to_contain_text(words)
    expect(pages.output(page)).to_contain_text("Imogen Invented")
