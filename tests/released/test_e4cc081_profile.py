"""A browser that last ran e4cc081 now opens the current site."""

import json

import pytest
from playwright.sync_api import expect

from released.e4cc081 import views
from released.e4cc081.materials import COMMA, PRICES, RECORDED, RELAY, THOUGHT, within
from released.profiles import restore
from support import pages, x402_seller
from support.wallets import EthereumWallet

PROFILE = json.loads((RECORDED / "profile.json").read_bytes())
EXPECTED = PROFILE["expected"]
IDS = EXPECTED["ids"]


@pytest.fixture(autouse=True)
def stored_profile(page, site):
    restore(page, site, PROFILE)


@pytest.fixture
def wear(api, model):
    """Of the mounted hermit, whose index is gone."""
    return lambda *args, **options: api.evaluate(
        "(it) => wearer.wear(it)", {"card": "relay", "args": args, "brain": model.brain, **options}
    )


def test_every_run_note_and_mount_reads_as_it_did_and_verifies(page, site):
    then = EXPECTED["view"]
    assert then["runs"].keys() == set(IDS.values())
    # The second visit reads whatever the first one made of the release's data.
    for _ in range(2):
        assert within(pages.open_api(page, site).evaluate(views.OF_BROWSER), then) == then
    verify = "async (id) => wearer.verify(await wearer.withEvidence((await wearer.openRun(id)).proof))"
    for run in IDS.values():
        verdict = page.evaluate(verify, run)
        assert verdict["ok"] and not verdict.get("unchecked_runs"), verdict


def test_the_paused_run_goes_on_from_the_history(page, site, model):
    result = pages.open_api(page, site).evaluate(
        "async ([id, brain]) => wearer.wear({resume: (await wearer.openRun(id)).proof, brain})",
        [IDS["paused"], model.brain],
    )
    assert (result["stdout"], model.prompts) == ("echo one\necho fail\n", ["fail"])
    statuses = "wearer.runs().then((runs) => runs.map((run) => run.status))"
    pages.eventually(page, lambda: page.evaluate(statuses) == ["done"] * len(IDS))


def test_its_note_serves_a_new_run_and_is_flagged_only_by_other_data(api, wear):
    [note] = EXPECTED["view"]["notes"]
    assert '"""\n11575\n"""' in wear("Next?", notes=[note["id"]])["stdout"]
    flags = """async ([csv, reading]) => {
      const {files} = await wearer.attach([new File([csv], "prices.csv")], {reading});
      return (await wearer.listNotes({files}))[0].flags.map(({kind}) => kind);
    }"""
    assert api.evaluate(flags, [PRICES, COMMA]) == []
    assert api.evaluate(flags, [f"{PRICES}oar;7\n", COMMA]) == ["data_changed"]


def test_the_remembered_approval_holds_until_it_is_revoked(api, wear):
    assert wear("x", approvals={"infer": "ask"})["stdout"] == "echo x\n"
    api.evaluate("wearer.revokeGrant(wearer.rememberedGrants()[0])")
    assert wear("x", approvals={"infer": "ask"})["error"]["code"] == "approval_needed"


def test_what_an_account_spent_still_counts(context, api, wear, site):
    EthereumWallet(context)
    pages.open_api(api, site)
    with x402_seller.X402Seller() as seller:
        for dollars, paid in ("0.015", 0), ("0.02", 1):
            pay = {"dollars": dollars, "account": "ours"}
            wear(f"{seller.url}/page/b", grants={"http_get": [seller.url]}, pay=pay)
            assert len(seller.chain.transfers) == paid


def test_the_page_keeps_the_model_the_key_the_theme_and_a_denial(page, site, publisher):
    settings = EXPECTED["settings"]
    page.emulate_media(color_scheme="light")
    pages.open_card(page, site, publisher.publish(RELAY, "relay"))
    expect(page.get_by_label("Each query")).to_have_value("deny")
    pages.open_chooser(page)
    expect(page.get_by_label("Endpoint")).to_have_value(settings["url"])
    expect(page.get_by_label("Model", exact=True)).to_have_value(settings["model"])
    expect(page.get_by_label("API key")).to_have_value(settings["key"])
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_the_history_shows_a_run_and_exports_it_without_its_reasoning(page, site):
    assert THOUGHT in json.dumps(PROFILE["database"])
    page.goto(f"{site}/#history")
    page.locator(".entries li", has_text="think").get_by_role("button", name="Open").click()
    expect(pages.output(page)).to_have_text("Thought through.")
    exported = pages.export(page).read_text(encoding="utf-8")
    assert "Thought through." in exported and THOUGHT not in exported


def test_the_workshop_runs_its_draft(page, site):
    page.goto(f"{site}/#workshop")
    expect(page.get_by_role("textbox", name="agent.py")).to_contain_text("print('drafted', 6 * 7)")
    page.get_by_role("button", name="Run", exact=True).click()
    pages.wear_it(page)
    expect(pages.output(page)).to_have_text("drafted 42")
