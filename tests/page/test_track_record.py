"""From an empty folder to a visitor's verdict, through the real commands."""

import io
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from support.hermits import guest
from support.keys import fingerprint, new_key
from support.loopback import StaticHost
from support.pages import output
from support.proofs import rechained

TEXT = 'Good at sums. <img src=x onerror="window.taken = 1"> **Not** at [words](http://127.0.0.1/).\nمفيد'
CASES = "task,expected\nWhat is 6 * 7?,42\nWhat is 40 + 2?,42\nWhat is 2 + 2?,4\n"


@pytest.fixture
def curated(terminal, puppet, cli, model, monkeypatch, tmp_path):
    """An author evaluates, signs and submits; two people review; a curator builds."""
    author, ada, bob = (new_key(tmp_path / name) for name in ("author", "ada", "bob"))
    model.answer = lambda prompt: "It is 42."
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    folder = tmp_path / "submitted/hello"

    def review(name, key, score, *more):
        out = folder / f"reviews/{name}.json"
        cli("review", f"{name}.run.json", "--score", score, "--key", key, "--out", out, *more)

    cli("add", "hello", "--hermits", "submitted")
    (tmp_path / "cases.csv").write_text(CASES)
    cli(
        "eval",
        folder,
        "cases.csv",
        "--model",
        "llama3.2",
        "--out",
        folder / "evaluations/sums.json",
        status=1,
    )
    cli("sign", folder, "--key", author)
    for name, key, score, *more in [("ada", ada, 4, "--with-proof", TEXT), ("bob", bob, 3, "Slow.")]:
        cli("run", folder, f"What is 6 * 7, asks {name}?", "--record", f"{name}.run.json")
        review(name, key, score, *more)
    (folder / "earlier").mkdir()
    (folder / "earlier/hello.wasm").write_bytes(guest("(nop)"))
    cli("run", folder / "earlier/hello.wasm", "--record", "old.run.json")
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    review("old", bob, 1, "--with-proof", "It prints nothing.")
    shutil.copytree(folder, tmp_path / "hermits/hello")
    cli("add", "guest")
    cli("build", "site", "--hermits", "hermits")
    with StaticHost(tmp_path / "site") as host:
        yield host


def test_a_visitor_reads_a_review_and_verifies_its_run(curated, page, look, model, tmp_path):
    def fetched():
        return [path.partition("/record/")[2] for path in curated.paths if "/record/" in path]

    def verified(entry):
        entry.get_by_role("button", name="Verify").click()
        return entry.locator(".note > p")

    asked = len(model.prompts)
    page.goto(f"{curated.url}/?card=guest")
    expect(page.get_by_role("button", name="Wear it")).to_be_visible()
    assert not [path for path in curated.paths if "record/" in path or "track-record" in path]

    page.goto(f"{curated.url}/?card=hello")
    record = page.locator("track-record")
    expect(record).to_contain_text("2 of 3 with llama3.2 · 3.5 of 5 from 2 keys")
    expect(record).to_contain_text("does not prove that two keys are two people")
    expect(page.locator("consent-sheet")).to_contain_text(fingerprint(tmp_path / "author"))
    result = record.get_by_role("list", name="Results").locator("> li")
    reviews = record.get_by_role("list", name="Reviews").locator("> li")
    expect(reviews.locator("blockquote")).to_have_text(["Slow.", TEXT])
    expect(record.locator("img, a, blockquote *")).to_have_count(0)
    expect(record.get_by_text("It prints nothing.")).to_be_hidden()
    assert fetched() == ["index.json"]

    bob, ada = reviews.all()
    expect(ada).to_contain_text(fingerprint(tmp_path / "ada"))
    expect(verified(ada)).to_contain_text(re.compile(r"^Verified\. .* follows from the shell"))
    expect(verified(bob)).to_contain_text(re.compile(r"^Signature verified\. .* not disclosed"))
    expect(verified(result)).to_contain_text("Verified. 3 runs replayed")
    result.get_by_text("Its 3 runs").click()
    expect(result).to_contain_text("(failed: “What is 2 + 2?”, expecting “4”)")
    record.get_by_text("Of earlier versions (1)").click()
    earlier = record.get_by_role("list", name="Of earlier versions").locator("> li")
    expect(verified(earlier)).to_contain_text(re.compile(r"^Verified\."))
    look("track-record")
    ada.get_by_role("button", name="See the run").click()
    expect(output(page)).to_contain_text("It is 42.")
    expect(page.locator("run-view")).to_contain_text("asks ada")
    assert len(model.prompts) == asked

    # A site that lies: in its summary, in a signed file, and in a proof whose hashes and count are in order.
    def change(name, edit):
        path = tmp_path / "site/hermits/hello/record" / name
        edit(value := json.loads(path.read_bytes()))
        path.write_text(json.dumps(value))
        return value

    def forge(evaluation):
        proof = evaluation["models"][0]["cases"][1]["proof"]
        proof["end"]["stdout"] = "Surely 42."
        rechained(proof)

    rows = change("index.json", lambda listing: listing["entries"][1].update(score=5))["entries"]
    change(rows[2]["file"], lambda review: review.update(text="Perfect."))
    change(rows[3]["file"], forge)
    page.goto(f"{curated.url}/?card=hello")
    expect(verified(bob)).to_contain_text("Not verified. What the site shows is not what its file says")
    expect(verified(ada)).to_contain_text(re.compile(r"^Not verified\. .* changed after signing"))
    expect(verified(result)).to_contain_text(re.compile(r"^Not verified\. Case 2 with “llama3.2”"))
    (tmp_path / "site/hermits/hello/record" / rows[1]["file"]).unlink()
    expect(verified(bob)).to_contain_text("Could not be checked. Its file cannot be fetched")
    look("track-record-refuted")
    page.context.route("**/record/**", lambda route: route.abort())
    expect(verified(ada)).to_contain_text("cannot be fetched: its site is down, or you are offline")
