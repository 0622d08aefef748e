"""Reviews and evaluations, from the command that writes them to the site that lists them."""

import io
import json
import shutil

import pytest

from support.hermits import built, guest, sha256
from support.keys import fingerprint, new_key, openssh_signature, openssh_verifies
from support.proofs import rechained
from wearer.core.signatures import canonical

TASK = "ask:my private words"
SHELL = guest(
    "(call $print (i32.const 100) (call $infer (i32.const 100) (i32.const 2)))",
    extra='(memory (export "memory") 8) (data (i32.const 100) "hi")',
)
MINE = "hermits/a/reviews/mine.json"


class Person(io.StringIO):
    def isatty(self):
        return True


def read(path):
    return json.loads(path.read_bytes())


def write(path, value):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value))


def signed_part(review):
    return canonical({key: value for key, value in review.items() if key not in ("signature", "proof")})


@pytest.fixture
def folder(terminal, cli, tmp_path):
    """A hermit that prints its model's reply, a run of it, and a key."""
    folder = tmp_path / "hermits/a"
    folder.mkdir(parents=True)
    (folder / "a.wasm").write_bytes(SHELL)
    cli("card", folder / "a.wasm")
    cli("run", folder, TASK, "--record", "run.json")
    new_key(tmp_path / "key")
    return folder


@pytest.fixture
def review(cli, folder, monkeypatch, tmp_path):
    def review(*more, out=MINE, key="key", score=4, stdin=None, status=0):
        monkeypatch.setattr("sys.stdin", stdin or io.StringIO("y\n"))
        scored = ["--score", score] if score else []
        said = cli("review", "run.json", *scored, "--key", key, "--out", out, *more, status=status)
        return said.err if status else read(tmp_path / out)

    return review


@pytest.fixture
def build(cli):
    return lambda status=0: cli("build", "site", "--hermits", "hermits", status=status).err


@pytest.fixture
def record(cli):
    return lambda: json.loads(cli("inspect", "a", "--index", "site", "--json").out).get("track_record")


def evaluation(proof, outcome="passed"):
    case = {"task": TASK, "expected": "echo", "outcome": outcome, "checked": False, "proof": proof}
    models = [{"model": "mock", "cases": [case]}]
    return {"format": 1, "id": "a", "content_hash": sha256(SHELL), "models": models}


def test_a_review_cites_its_run_and_discloses_nothing_of_it(cli, folder, tmp_path):
    (run,) = json.loads(cli("runs", "--json").out)
    cli("review", run["id"], "--score", 2, "--key", "key", "--out", "r.json", "Größe\r\nzwei ")
    written = read(tmp_path / "r.json")
    assert openssh_verifies(signed_part(written), written.pop("signature"), tmp_path / "key", "hermit-review")
    assert written.pop("signed_ms") >= run["started_ms"]
    assert written == {
        "format": "hermit-review/1",
        "hermit": "a",
        "shell": sha256(SHELL),
        "run": read(tmp_path / "run.json")["fingerprint"],
        "score": 2,
        "text": "Größe\nzwei",
    }


@pytest.mark.parametrize("answer", ["", "\n", "no\n"])
def test_a_proof_is_added_only_after_a_yes_to_what_it_discloses(review, tmp_path, answer):
    said = review("--with-proof", stdin=io.StringIO(answer), status=1)
    assert "the whole task" in said and "every prompt and reply" in said and "fetched page" not in said
    assert not (tmp_path / MINE).exists()
    assert review("--with-proof")["proof"] == read(tmp_path / "run.json")


def test_only_a_person_who_has_seen_a_draft_signs_it(review, tmp_path):
    draft = {"score": 5, "text": "Fine.\nSign it as your own?", "proof": True}
    (tmp_path / "draft.json").write_text(json.dumps(draft), encoding="utf-16")
    assert "in a terminal" in review("--draft", "draft.json", score=None, status=1)
    said = review("--draft", "draft.json", score=None, stdin=Person("n\n"), status=1)
    assert "5 of 5" in said and "  | Fine.\n  | Sign it as your own?" in said
    assert not (tmp_path / MINE).exists()
    signed = review("--draft", "draft.json", score=None, stdin=Person("y\n"))
    assert (signed["score"], signed["text"], "proof" in signed) == (5, draft["text"], False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a\x1b[2K", "U+001B"), ("a\u202eb", "U+202E"), ("a\U000e0041", "U+E0041"), ("a" * 4001, "Shorten")],
    ids=["escape", "reordered", "hidden", "long"],
)
def test_a_text_must_be_short_and_all_visible(review, text, cause):
    assert cause in review(text, status=1)


def test_a_review_replaces_only_one_by_the_same_key(review, tmp_path):
    key = (tmp_path / "key").read_bytes()
    assert "Name another file" in review(out="key", status=1)
    assert (tmp_path / "key").read_bytes() == key
    review()
    assert "Name another file" in review(key=new_key(tmp_path / "other"), status=1)
    assert review(score=1)["score"] == 1


def test_the_build_refuses_a_review_with_any_field_changed(review, build, cli, folder, tmp_path):
    signed = review("--with-proof", "Good.")
    cli("run", folder, "another task", "--record", "other.json")
    for_a_card = openssh_signature(signed_part(signed), tmp_path / "key", "hermit-card")
    changes = {"hermit": "b", "shell": "0" * 64, "run": "0" * 64, "score": 5, "text": "Bad.", "signed_ms": 1}
    changes |= {"format": 2, "signature": for_a_card, "proof": read(tmp_path / "other.json"), "name": "Me"}
    for key, value in changes.items():
        write(tmp_path / MINE, signed | {key: value})
        assert "mine.json: This" in build(status=1), key
    assert not (tmp_path / "site").exists()


def test_the_build_replays_proofs_and_recounts_passes(review, build, folder, tmp_path):
    honest, forged = read(tmp_path / "run.json"), read(tmp_path / "run.json")
    forged["end"]["stdout"] = "echo, as the hermit never said"
    write(tmp_path / "run.json", rechained(forged))
    review("--with-proof")
    assert "mine.json: The reviewed run does not replay." in build(status=1)
    shutil.rmtree(folder / "reviews")
    for wrong, cause in [
        (evaluation(forged), "does not replay"),
        (evaluation(honest, "failed"), "otherwise"),
    ]:
        write(folder / "evaluations/e.json", wrong)
        assert "e.json: " in (said := build(status=1)) and cause in said


def test_the_build_publishes_no_file_from_outside_the_folder(review, build, folder, tmp_path):
    review(out="private.json")
    (folder / "reviews").mkdir()
    (folder / "reviews/link.json").symlink_to(tmp_path / "private.json")
    assert "link.json: It is not a file in" in build(status=1)


def test_a_key_counts_once_and_the_publishers_not_at_all(review, build, record, cli, folder, tmp_path):
    author, other = new_key(tmp_path / "author"), new_key(tmp_path / "other")
    cli("sign", folder, "--key", author)
    review("At first.", score=5, out=folder / "reviews/z.json")
    review("On reflection.\nresults      20 of 20", "--with-proof", score=1)
    shutil.copy(tmp_path / MINE, folder / "reviews/again.json")
    review(score=4, key=other, out=folder / "reviews/other.json")
    review(score=5, key=author, out=folder / "reviews/author.json")
    write(folder / "evaluations/e.json", evaluation(read(tmp_path / "run.json")))
    build()
    found = record()
    assert found["summary"] == "1 of 1 with mock · 2.5 of 5 from 2 keys"
    assert [each["listed"]["score"] for each in found["reviews"]] == [5, 4, 1]
    assert ["left out of the average" in each["about"] for each in found["reviews"]] == [True, False, False]
    shown = cli("inspect", "a", "--index", "site").out
    assert fingerprint(author) in shown and "On reflection." in shown and shown.count("\nresults ") == 1
    checked = cli("inspect", "a", "--index", "site", "--verify").out
    assert checked.count("  Verified.") == 4 and "two keys are two people" in checked
    cli("add", "a", "--index", "site", "--hermits", "theirs")
    assert "track_record" not in read(tmp_path / "theirs/a/card.json")
    assert fingerprint(author) in cli("inspect", "theirs/a").out


def test_a_review_of_another_shell_is_not_one_of_this(review, build, record, cli, folder):
    review("Of the first.")
    (folder / "a.wasm").write_bytes(guest("(nop)"))
    cli("card", folder / "a.wasm")
    assert "mine.json: It is of “a” with the shell" in build(status=1)
    (folder / "earlier").mkdir()
    (folder / "earlier/1.wasm").write_bytes(SHELL)
    build()
    found = record()
    assert (found["summary"], found["reviews"]) == ("", [])
    assert [each["text"] for each in found["earlier"]] == ["Of the first."]
    pinned = cli("inspect", "a", "--index", "site", "--hash", sha256(SHELL)).out
    assert "4.0 of 5 from 1 key" in pinned


def test_verifying_trusts_nothing_in_the_summary(review, build, record, cli, folder, tmp_path):
    review("--with-proof", "Poor.", score=1)
    build()
    listing = tmp_path / "site/hermits/a/record/index.json"
    (row,) = read(listing)["entries"]
    lies = {"score": 5, "text": "Fine.", "signer": "SHA256:" + "A" * 43, "signed_ms": 1, "run": "0" * 64}
    for key, value in (lies | {"proof": row["proof"] | {"model": "a large one"}}).items():
        write(listing, {"entries": [row | {key: value}]})
        assert "not what its file says" in cli("inspect", "a", "--index", "site", "--verify", status=1).out
    for key, value in {"file": "../../api/functions", "score": 9, "signed_ms": 10**30, "scores": []}.items():
        write(listing, {"entries": [row | {key: value}]})
        assert record()["problem"]["code"] == "bad_listing"
    write(listing, {"entries": [row, row, row | {"shell": "0" * 64}]})
    assert (len(record()["reviews"]), record()["earlier"]) == (1, [])


def test_a_card_cannot_bring_a_record_of_its_own(build, record, cli, folder, publisher, serve, tmp_path):
    elsewhere = serve({"/record.json": {"entries": []}})
    address = f"{elsewhere.url}/record.json"
    write(folder / "card.json", read(folder / "card.json") | {"track_record": address})
    build()
    assert record() is None
    for each in (address, (folder / "card.json").as_uri()):
        publisher.publish(built("puppet"), track_record=each)
        assert "not on the site that lists the card" in cli("inspect", "guest").out
    assert not elsewhere.log
