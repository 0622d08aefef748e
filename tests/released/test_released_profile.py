"""A browser that last ran the release now opens the current site."""

import json

import pytest
from playwright.sync_api import expect

from released.materials import RECORDED, RIDDLE
from released.profiles import restore
from support.pages import eventually, open_card, open_chooser

PROFILE = json.loads((RECORDED / "profile.json").read_bytes())
EXPECTED = PROFILE["expected"]
RUNS = EXPECTED["runs"]


@pytest.fixture(autouse=True)
def stored_profile(page, site):
    restore(page, site, PROFILE)


def listed(api, words=""):
    return [run["id"] for run in api.evaluate("(words) => wearer.runs(words)", words)]


def opened(api, run_id):
    return api.evaluate("(id) => wearer.openRun(id)", run_id)


def test_every_run_is_listed_opens_whole_and_verifies(open_with_shell):
    # The second visit reads whatever the first one made of the release's data.
    for _ in range(2):
        api = open_with_shell()
        assert listed(api) == EXPECTED["order"]
        for expected in RUNS.values():
            run = opened(api, expected["id"])
            proof = run["proof"]
            facts = {**run, **proof, "id": expected["id"], "steps": len(proof["steps"])}
            assert {key: facts[key] for key in expected} == expected
    for expected in RUNS.values():
        verdict = api.evaluate("(run) => wearer.verify(run.proof, {shell})", opened(api, expected["id"]))
        assert (verdict["ok"], verdict.get("fingerprint")) == (True, expected["fingerprint"]), verdict
    assert listed(api, "puppet r3") == [RUNS["finished"]["id"]]


def test_what_is_left_of_a_deleted_run_stays_deleted(open_with_shell):
    api = open_with_shell()
    assert opened(api, EXPECTED["remnant"]) is None
    assert EXPECTED["remnant"] not in listed(api)


def test_unfinished_runs_resume_and_ask_only_for_what_is_missing(open_with_shell, model):
    api = open_with_shell()
    model.answer = lambda prompt: f"r{int(prompt.split()[1]) + 1}"
    for name in ("logged", "unsaved", "paused"):
        model.prompts.clear()
        earlier = opened(api, RUNS[name]["id"])["proof"]
        result = api.evaluate(
            "([resume, brain]) => wearer.wear({resume, brain, shell})", [earlier, model.brain]
        )
        assert (result["status"], result["stdout"]) == ("done", "r1\nr2\nr3\n"), name
        assert model.prompts == [f"step {n} after: r{n}" for n in range(RUNS[name]["steps"], 3)], name
    # Each resumed run takes the place of its old record.
    statuses = "wearer.runs().then((runs) => runs.map((run) => run.status))"
    eventually(api, lambda: api.evaluate(statuses) == ["done"] * 4)


def test_the_mounted_hermit_runs_with_its_index_and_host_gone(open_with_shell, publisher):
    api = open_with_shell()
    assert [(entry["id"], entry["version"]) for entry in api.evaluate("wearer.roster()")] == [
        ("riddler", "3")
    ]
    outputs = api.evaluate("""async () => {
      const brain = async (request) => `echo ${request}`;
      const [tool] = await wearer.tools({brain});
      return [(await wearer.wear({card: "riddler", brain})).stdout, (await tool.call({task: ""})).stdout];
    }""")
    assert outputs == [f"echo {RIDDLE}"] * 2
    assert publisher.log == []


def test_the_remembered_approval_holds_until_it_is_revoked(open_with_shell, model):
    api = open_with_shell()
    card = opened(api, RUNS["finished"]["id"])["proof"]["start"]["card"]
    options = {"card": card, "task": "infer:x", "brain": model.brain, "approvals": {"infer": "ask"}}
    wear = "(options) => wearer.wear({...options, shell})"
    assert api.evaluate(wear, options)["stdout"] == "echo x\n"
    [grant] = api.evaluate("wearer.rememberedGrants()")
    api.evaluate("(grant) => wearer.revokeGrant(grant)", grant)
    assert api.evaluate(wear, options)["error"]["code"] == "approval_needed"


def test_the_page_keeps_the_chosen_model_key_and_theme(page, site):
    settings = EXPECTED["settings"]
    page.emulate_media(color_scheme="light")
    open_card(page, site)
    open_chooser(page)
    expect(page.get_by_label("Endpoint")).to_have_value(settings["url"])
    expect(page.get_by_label("Model", exact=True)).to_have_value(settings["model"])
    expect(page.get_by_label("API key")).to_have_value(settings["key"])
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
