import json
import os
import re
from urllib.parse import unquote

import pytest

from support.hermits import ROOT, built, guest, module, sha256
from support.loopback import StaticHost, redirect
from wearer.cli import main

SHELL = guest("")
OTHER = guest("(nop)")


@pytest.fixture
def wearer(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns what it said."""
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        code, said = main([*map(str, args)]), "".join(capsys.readouterr())
        assert code == status, said
        return said

    return run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine/a").mkdir(parents=True)
    (tmp_path / "mine/a/a.wasm").write_bytes(SHELL)
    return tmp_path / "mine/a"


@pytest.fixture
def recorded(wearer, folder, model):
    """A hermit with a recording and a sample."""
    (folder / "my sales.csv").write_text("n\n1\n")
    (folder / "card.json").write_text(json.dumps({"example_dataset": "my sales.csv"}))
    wearer("card", folder / "a.wasm")
    wearer("run", folder, "--record", folder / "demo.json", "--url", model.brain["url"], "--model", "mock")
    wearer("card", folder / "a.wasm", "--recording", folder / "demo.json")
    return folder


def card_in(folder):
    return json.loads((folder / "card.json").read_bytes())


@pytest.mark.parametrize(
    ("task", "flags", "cause"),
    [("exit:3", [], "that failed"), ("chain:2", ["--infer-calls", "1"], "that did not finish")],
)
def test_only_a_run_that_ended_well_is_published_as_a_recording(wearer, folder, model, task, flags, cause):
    (folder / "a.wasm").write_bytes(built("puppet"))
    wearer("card", folder / "a.wasm")
    brain = ["--url", model.brain["url"], "--model", "mock"]
    assert main(["run", str(folder), task, "--record", str(folder / "demo.json"), *brain, *flags])
    assert cause in wearer("card", folder / "a.wasm", "--recording", folder / "demo.json", status=1)
    assert "recording" not in card_in(folder)
    (folder / "card.json").write_text(json.dumps({**card_in(folder), "recording": "demo.json"}))
    assert cause in wearer("build", "site", "--hermits", folder.parent, status=1)


def test_card_describes_a_new_shell(wearer, folder):
    (folder / "a.wasm").unlink()
    (folder / "my #1.wasm").write_bytes(built("puppet"))
    assert "allowed_domains" in wearer("card", folder / "my #1.wasm")
    card = card_in(folder)
    assert (card["id"], card["content_hash"]) == ("my-1", sha256(built("puppet")))
    assert card["required_capabilities"] == ["infer", "http_get", "query"]
    wearer("inspect", folder)
    wearer("build", "site", "--hermits", "mine")


def test_card_changes_only_what_the_bytes_decide(wearer, folder):
    infer = {"name": "infer", "why": "to think"}
    kept = {"skill": "Zählt \ud800", "Id": "b", "mine": [1]}
    stale = {"Content_Hash": "old", "url": "gone.wasm", "required_capabilities": ["query", infer]}
    (folder / "card.json").write_text(json.dumps(kept | stale), encoding="utf-8-sig")
    wearer("card", folder / "a.wasm")
    fresh = {"content_hash": sha256(SHELL), "url": "a.wasm", "required_capabilities": [infer]}
    assert list(card_in(folder).items()) == list((kept | fresh).items())


@pytest.mark.parametrize(
    ("card", "shell", "cause"),
    [
        (b'{"id": "a",}', SHELL, "not valid JSON"),
        ('{"id": "a"}'.encode("utf-16"), SHELL, "not UTF-8"),
        (b'{"cards": [{"id": "a"}]}', SHELL, "one card"),
        (b'{"id": "../a"}', SHELL, "cannot be a hermit's id"),
        (b'{"id": "b", "url": "b.wasm"}', SHELL, "still there"),
        (b"{}", module('(import "env" "exec" (func))'), "env.exec"),
        (b"{}", b"package main", "WebAssembly"),
    ],
)
def test_card_loses_nothing_when_it_refuses(wearer, folder, card, shell, cause):
    for name, content in {"card.json": card, "a.wasm": shell, "b.wasm": OTHER}.items():
        (folder / name).write_bytes(content)
    assert cause in wearer("card", folder / "a.wasm", status=1)
    assert (folder / "card.json").read_bytes() == card


def test_build_names_a_recording_by_content_and_a_sample_by_its_name(wearer, recorded, tmp_path):
    wearer("build", "site", "--hermits", "mine")
    [row] = json.loads((tmp_path / "site/api/functions").read_bytes())
    proof = (recorded / "demo.json").read_bytes()
    assert row["recording"] == f"../hermits/a/a-{sha256(proof)[:12]}.run.json"
    assert (tmp_path / "site/api" / row["recording"]).read_bytes() == proof
    assert row["example_dataset"] == "../hermits/a/my%20sales.csv"
    assert not (tmp_path / "site/starter").exists()


def test_build_refuses_a_stale_card_and_then_a_stale_recording(wearer, recorded, tmp_path):
    (recorded / "a.wasm").write_bytes(OTHER)
    assert "run `wearer card`" in wearer("build", "site", "--hermits", "mine", status=1)
    assert "record the run again" in wearer("card", recorded / "a.wasm")
    said = wearer("build", "site", "--hermits", "mine", status=1)
    assert "demo.json" in said and sha256(SHELL) in said and "--replies-from" in said
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:200], "cut off"),
        (lambda text: text.replace('"stdout": ""', '"stdout": "better"'), "does not match its hash"),
        (lambda text: "[]", "not a proof"),
    ],
)
def test_build_refuses_a_damaged_recording(wearer, recorded, edit, cause):
    (recorded / "demo.json").write_text(edit((recorded / "demo.json").read_text()))
    assert cause in wearer("build", "site", "--hermits", "mine", status=1)


def test_build_refuses_a_sample_that_no_page_would_fetch(wearer, recorded):
    os.truncate(recorded / "my sales.csv", (64 << 20) + 1)
    assert "is over 64 MB" in wearer("build", "site", "--hermits", "mine", status=1)


def test_add_copies_a_published_hermit_whole_and_only_once(wearer, recorded, tmp_path):
    wearer("build", "site", "--hermits", "mine")
    with StaticHost(tmp_path) as host:
        wearer("add", "a", "--index", f"{host.url}/site")
        card, copy = card_in(tmp_path / "hermits/a"), tmp_path / "hermits/a"
        for key, name in {
            "url": "a.wasm",
            "recording": "demo.json",
            "example_dataset": "my sales.csv",
        }.items():
            assert (copy / unquote(card[key])).read_bytes() == (recorded / name).read_bytes()
        (copy / "my sales.csv").write_text("edited")
        assert "already exists" in wearer("add", "a", "--index", f"{host.url}/site", status=1)
    assert (copy / "my sales.csv").read_text() == "edited"
    wearer("build", "again", "--hermits", "hermits")
    assert (tmp_path / "again/api/functions").read_text() == (tmp_path / "site/api/functions").read_text()


@pytest.mark.parametrize("card", ["data-profiler", ROOT / "hermits/data-profiler"])
def test_add_copies_from_this_computer(wearer, tmp_path, card):
    wearer("add", card, "--hermits", "x/y")
    assert (tmp_path / "x/y/data-profiler/sample.csv").is_file()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": "../escaped"}, "cannot be a hermit's id"),
        ({"content_hash": sha256(OTHER)}, "not the one that the card pins"),
        ({"required_capabilities": []}, "does not declare"),
        ({"example_dataset": "/missing.csv"}, "HTTP 404"),
        ({"example_dataset": "/..%2Fup.csv"}, "cannot be published"),
        ({"example_dataset": "/page.html"}, "cannot be published"),
        ({"example_dataset": "/card.json"}, "cannot be published"),
        ({"recording": "/page.html"}, "not a proof"),
    ],
)
def test_add_writes_nothing_of_a_bad_hermit(wearer, publisher, tmp_path, fields, cause):
    publisher.routes |= dict.fromkeys(["/..%2Fup.csv", "/page.html", "/card.json"], "text")
    publisher.routes["/theirs.json"] = publisher.publish(SHELL, **fields)
    assert cause in wearer("add", f"{publisher.url}/theirs.json", status=1)
    assert not list(tmp_path.iterdir())


def test_add_takes_nothing_from_the_authors_own_disk_or_network(wearer, publisher, serve, folder, tmp_path):
    private = tmp_path / "private.csv"
    private.write_text("n\n1\n")
    intranet = serve({"*": "n\n1\n"})
    publisher.routes["/moved.csv"] = redirect(f"{intranet.url}/a.csv")
    for link in (private.as_uri(), f"{intranet.url}/a.csv", "/moved.csv"):
        publisher.publish(SHELL, example_dataset=link)
        assert "cannot be copied" in wearer("add", "guest", "--index", publisher.url, status=1)
    pasted = json.dumps(publisher.publish(SHELL, example_dataset="private.csv"))
    saved = folder / "card.json"
    saved.write_text(json.dumps(publisher.publish(SHELL, example_dataset="../%2e%2e/private.csv")))
    for card in (pasted, saved):
        assert "outside the card's own folder" in wearer("add", card, status=1)
    assert not intranet.log and not (tmp_path / "hermits").exists()


def test_new_forks_hello_without_what_vouches_for_it(wearer, tmp_path):
    wearer("new", "abacus")
    fork = tmp_path / "hermits/abacus"
    assert {path.name for path in fork.iterdir()} == {
        "main.go",
        "calculator.go",
        "go.mod",
        "card.json",
        "hermit",
    }
    assert '"abacus: "' in (fork / "main.go").read_text()
    assert (card_in(fork)["id"], card_in(fork)["url"]) == ("abacus", "abacus.wasm")
    assert not {"content_hash", "publisher", "recording", "recording_note", "featured"} & card_in(fork).keys()
    assert "run `wearer card`" in wearer("build", "site", "--hermits", "hermits", status=1)
    assert "already exists" in wearer("new", "Abacus", status=1)
    assert "cannot be a hermit's id" in wearer("new", "../up", status=1)


def test_the_reference_names_every_command_and_option(capsys):
    def help_for(*command):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
        return capsys.readouterr().out

    reference = (ROOT / "docs/cli.md").read_text()
    commands = re.findall(r"^    (\w+) ", help_for(), re.M)
    assert "card" in commands
    for command in commands:
        for word in (f"wearer {command}", *re.findall(r"^  (--[\w-]+)", help_for(command), re.M)):
            assert re.search(rf"`{word}[` ]", reference), word
