"""Editing a hermit costs neither its recording, its proofs, nor its mount."""

import json
from pathlib import Path

import pytest

import wearer
from support.scripts import script

pytestmark = pytest.mark.usefixtures("terminal")
TWO = """import hermit, random
print(hermit.infer(f"first {random.random()}"))
print(hermit.infer("second"))
print(hermit.infer("third"))"""


def write(body, *card):
    Path("agent.py").write_text(script(body, 'id = "mine"', *card))


def recorded(cli, *words, status=0):
    printed = cli("run", "agent.py", *words, "--json", status=status)
    run = json.loads(printed.out)["run"]
    return run, json.loads(cli("runs", "show", run, "--json").out)["steps"], printed.err


def test_replies_are_reused_while_the_requests_are_the_same(cli, model, monkeypatch):
    write(TWO)
    first, steps, _ = recorded(cli)
    fingerprint = wearer.open_run(first).proof["fingerprint"]

    write(TWO.replace("second", "2nd"))
    run, later, said = recorded(cli, "--replies-from", first)
    assert model.prompts[3:] == ["2nd", "third"]
    assert [step["notes"].get("reused_from") for step in later] == [fingerprint, None, None]
    assert (later[0]["reply"], later[0]["by"]) == (steps[0]["reply"], steps[0]["by"])
    assert "tokens_in" not in later[0]["notes"]
    assert "Replies reused: 1 of 3. Asked afresh: steps 2 and 3." in said
    assert "The reply at step 1 came from an earlier run" in cli("verify", run).out

    # With no model, it pauses where it would need one.
    for name in ("URL", "MODEL"):
        monkeypatch.delenv(f"WEARER_{name}")
    _, paused, said = recorded(cli, "--replies-from", first, status=1)
    assert len(paused) == 1 and "Name a model, and resume" in said

    write(f"# A comment.\n{TWO}", 'version = "2"')
    cli("runs", "export", first, "old.json")
    cli("run", "agent.py", "--replies-from", "old.json", "--record", "new.json")
    assert len(model.prompts) == 5
    verdict = wearer.verify("new.json", shell="agent.py")
    assert verdict and verdict.fingerprint != fingerprint


def test_reuse_keeps_to_the_grants_and_the_data_and_hides_no_edit(serve):
    seller = serve({"/page": "a page"})
    body = f"""import hermit
print(hermit.infer("hi"), input("Name?"), hermit.query("SELECT n FROM t")["rows"])
print(hermit.http_get("{seller.url}/page"))"""
    write(body, 'capabilities = ["infer", "query", "http_get"]', f'allowed_domains = ["{seller.url}"]')
    Path("t.csv").write_text("n\n1\n")
    terms = {"grants": {"query": "t.csv", "http_get": [seller.url]}, "approvals": {seller.url: "allow"}}
    first = wearer.wear("agent.py", brain=str.upper, ask=lambda question: "Ann", **terms)
    rewind = {"step": 1, "reply": "edited"}
    edited = wearer.wear(resume=first.run, rewind=rewind, brain=str.upper, ask=lambda question: "Bo", **terms)

    Path("t.csv").write_text("n\n2\n")
    again = wearer.wear("agent.py", replies_from=edited.run, **terms)
    assert again.stdout == edited.stdout.replace("1", "2") and "edited Bo" in again.stdout
    assert len(seller.requests) == 2
    assert wearer.verify(again.run).headline == "Verified, but edited"

    ungranted = wearer.wear("agent.py", replies_from=edited.run, grants={"query": "t.csv"})
    assert ungranted.proof["steps"][-1]["allowed"] == "not granted"


def test_a_step_is_shown_whole(cli):
    write("import hermit\nhermit.infer('long ' * 100 + 'end\\nStep 2')")
    run, steps, _ = recorded(cli)
    assert json.loads(cli("runs", "show", run, "--step", 1, "--json").out) == steps[0]
    shown = cli("runs", "show", run, "--step", 1).out
    assert shown.count("long " * 100 + "end\n| Step 2") == 2
    assert "Name one from 1 to 1" in cli("runs", "show", run, "--step", 2, status=1).err


def test_a_script_runs_by_its_path_while_its_id_is_mounted(cli, serve):
    seller = serve({"/page": "a page"})
    body = f"import hermit\nprint(hermit.http_get('{seller.url}/page'))"
    card = 'capabilities = ["http_get"]', f'allowed_domains = ["{seller.url}"]'
    write(body, *card)
    cli("mount", "agent.py", "--allow", seller.url)
    write(f"print('edited')\n{body}", *card)
    result = wearer.wear("agent.py")
    assert result.stdout.startswith("edited") and not seller.requests
    assert cli("run", "mine").out == "a page\n"


def test_packing_again_keeps_the_earlier_version_for_proofs_and_pins(cli):
    write("import sys\nprint('one', sys.argv[1])", 'version = "1"', 'skill = "The first"')
    old = wearer.pack("agent.py", "hermits/mine").card["content_hash"]
    cli("run", "hermits/mine", "hi", "--record", "old.json")
    two = "import hermit\n@hermit.main\ndef main(a: str, b: int = 1):\n    print('two', a)"
    write(two, 'version = "2"')
    for _ in range(2):
        assert "earlier: 1." in cli("pack", "agent.py", "--out", "hermits/mine").out
    cli("build", "site", "--hermits", "hermits")

    for naming in (["hermits/mine"], ["mine", "--index", "site"]):
        assert cli("run", *naming, "hi").out == "two hi\n"
        assert cli("run", *naming, "hi", "--hash", old).out == "one hi\n"
        assert "The first" in cli("inspect", *naming, "--hash", old).out
        assert "Nothing was run" in cli("run", *naming, "hi", "--hash", "0" * 64, status=1).err
    assert wearer.verify(json.loads(Path("old.json").read_bytes()), index="site")

    # Without its own card, the earlier shell is not given the later one's inputs.
    card = json.loads(Path("hermits/mine/card.json").read_bytes())
    del card["earlier_cards"]
    Path("hermits/mine/card.json").write_text(json.dumps(card))
    assert cli("run", "hermits/mine", "hi", "--hash", old).out == "one hi\n"

    next(Path("hermits/mine/earlier").iterdir()).unlink()
    cli("build", "site", "--hermits", "hermits")
    assert "Nothing was run" in cli("run", "mine", "--index", "site", "hi", "--hash", old, status=1).err


@pytest.mark.parametrize("task", [["two", "words"], ["--task-file", "note.txt", "two", "words"]])
def test_a_run_with_named_inputs_resumes_when_its_task_is_given_again(cli, task):
    main = "def main(words: str, note: hermit.Document | None = None):\n    print(hermit.infer(words))"
    write(f"import hermit\n@hermit.main\n{main}")
    Path("note.txt").write_text("A note.\n")
    run, _, _ = recorded(cli, *task)
    assert cli("run", "agent.py", *task, "--resume", run).out == "echo two words\n"
    assert "keeps its task" in cli("run", "agent.py", "two", "--resume", run, status=1).err
