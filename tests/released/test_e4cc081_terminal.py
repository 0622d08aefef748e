"""A terminal whose store, proofs and packed shells were last touched by e4cc081."""

import json

import pytest

import wearer
from released.e4cc081 import views
from released.e4cc081.materials import GONE, RECORDED, SUM, THOUGHT, restore_store, within, write_files
from support import x402_seller
from support.hermits import ROOT
from wearer.api import turns
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.doctrine import packed_files

EXPECTED = (RECORDED / "terminal.json").read_text(encoding="utf-8")
IDS = json.loads(EXPECTED)["ids"]


@pytest.fixture(autouse=True)
def store(own_home, tmp_path):
    write_files(tmp_path)
    restore_store(RECORDED / "runs.sql", tmp_path)


def test_every_run_note_and_mount_reads_as_it_did(tmp_path):
    then = json.loads(EXPECTED.replace(GONE, tmp_path.as_posix()))["view"]
    assert len(then["runs"]) == len(IDS)
    # The second look reads whatever the first one made of the release's data.
    for _ in range(2):
        assert within(views.of_terminal(), then) == then


@pytest.mark.parametrize("name", IDS)
def test_a_run_verifies_and_so_does_its_export_which_has_no_reasoning(name, tmp_path):
    exported = wearer.export_run(IDS[name], evidence=True)
    assert THOUGHT not in json.dumps(exported)
    stored, passed_on = wearer.verify(IDS[name]), wearer.verify(exported, shell=tmp_path / "relay/relay.wasm")
    assert (stored.ok, stored.unchecked_runs, passed_on.ok) == (True, [], True)
    # A cited run cannot lose its reasoning and keep its fingerprint, so it is left out.
    reasoned = wearer.open_run(IDS["reasoned"]).proof["fingerprint"]
    assert passed_on.unchecked_runs == ([reasoned] if name == "cites_reasoned" else [])


@pytest.mark.parametrize("name", ["cites", "paused", "reasoned"])
def test_an_exported_proof_verifies_on_both_hosts(api, name, tmp_path):
    text, shell = (RECORDED / f"{name}.run.json").read_text(encoding="utf-8"), tmp_path / "relay/relay.wasm"
    verify = "([text, bytes]) => wearer.verify(text, {shell: new Uint8Array(bytes)})"
    sound = {"ok": True, "fingerprint": json.loads(text)["fingerprint"]}
    for verdict in (
        vars(wearer.verify(text, shell=shell)),
        api.evaluate(verify, [text, [*shell.read_bytes()]]),
    ):
        assert within(verdict, sound) == sound and not verdict.get("unchecked_runs"), verdict


def test_the_paused_run_goes_on_with_its_file_its_reading_and_its_budget(model):
    result = wearer.wear(resume=IDS["paused"], brain=model.brain)
    assert (result.status, result.run, model.prompts) == ("done", IDS["paused"], ["fail"])
    assert result.stdout.startswith("echo one\necho fail\n") and "11575" in result.stdout


def test_the_run_by_turns_takes_its_next_reply():
    assert "| two" in turns.resume(IDS["turns"]).prompt
    turn = turns.reply(IDS["turns"], "second", step=2)
    assert turn.stdout.startswith("first\nsecond\n") and "11575" in turn.stdout


def test_the_mount_keeps_its_shell_and_its_terms(model, tmp_path):
    (tmp_path / "relay/relay.wasm").unlink()
    result = wearer.wear("relay", args=[SUM, "a", "b", "c"], brain=model.brain)
    assert "11575" in result.stdout
    assert (result.error.code, model.prompts) == ("budget_infer_calls", ["a", "b"])


def test_its_notes_serve_a_new_run_and_are_flagged_when_the_data_changes(model, tmp_path):
    [note] = [note for note in wearer.search_notes("11575") if note["text"] == "11575"]
    result = wearer.wear("relay", "Next?", notes=[note["id"]], follow=IDS["cites"], brain=model.brain)
    verdict = wearer.verify(result.run)
    assert (verdict.ok, len(verdict.checked_runs), verdict.unchecked_runs) == (True, 3, [])
    (tmp_path / "prices.csv").write_text("item;price\nrope;1\n")
    [changed] = [each for each in wearer.list_notes() if each["id"] == note["id"]]
    assert [flag["kind"] for flag in changed["flags"]] == ["data_changed"]


def test_what_an_account_spent_still_counts(model, monkeypatch):
    monkeypatch.setenv("WEARER_WALLET_KEY", x402_seller.KEY)
    with x402_seller.X402Seller() as seller:
        terms = {"brain": model.brain, "grants": {"http_get": [seller.url]}}
        for dollars, paid in ("0.015", 0), ("0.02", 1):
            wearer.wear("relay", f"{seller.url}/page/b", pay={"dollars": dollars, "account": "ours"}, **terms)
            assert len(seller.chain.transfers) == paid


def test_a_packed_folder_runs_beside_its_source_and_on_both_hosts(api, model, publisher, tmp_path):
    card = json.loads((RECORDED / "paper-audit.card.json").read_bytes())
    shell = (ROOT / "hermits/paper-audit/earlier/1.0.0.wasm").read_bytes()
    sources = {name: data for name, data in packed_files(shipped_runtime(), shell).items() if "/" not in name}
    sources.pop("hermit.py", None)
    folder = tmp_path / "paper-audit"
    folder.mkdir()
    for name, data in {**sources, "card.json": json.dumps(card).encode(), card["url"]: shell}.items():
        (folder / name).write_bytes(data)

    options = {"args": ["They slept, t(38) = 1.71, p = .04.", "--json"], "brain": model.brain}
    result = wearer.wear(folder, **options)
    assert result.status == "done", result.error
    assert result.proof["start"]["card"]["content_hash"] == card["content_hash"]
    assert [test["consistent"] for test in json.loads(result.stdout)["tests"]] == [False]
    listed = {**card, "url": publisher.publish(shell)["url"]}
    assert api.evaluate("(it) => wearer.wear(it)", {"card": listed, **options})["stdout"] == result.stdout
