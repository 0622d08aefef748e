"""What was cut is said beside the answer, and a model's reasoning stays out of the proof."""

import json

import pytest

import wearer
from support.hermits import built
from support.proofs import rechained

CUT_REPLY = "The model's reply at step 1 was cut to fit the hermit's buffer, so it saw only the start."
CUT_PAGE = "The page at step 2 was cut to fit the hermit's buffer, so it saw only the start."
CUT_ROWS = "The query at step {} has more rows than one reply holds, so the hermit saw only the first."
ALL = "select n from levels"


@pytest.fixture
def levels(tmp_path):
    (tmp_path / "levels.csv").write_text("n\n" + "".join(f"{n}\n" for n in range(2401)))
    return {"query": [tmp_path / "levels.csv"]}


def rest(after):
    return f"query:SELECT * FROM (\n{ALL}\n) LIMIT -1 OFFSET {after}"


def test_a_cut_reply_and_page_are_in_the_result_and_the_verdict(puppet, verify, model, serve):
    host = serve({"/": "x" * 100})
    model.script("y" * 100)
    result = puppet("infer:a", f"get:{host.url}/", card={"buffer_bytes": 64}, grants={"http_get": [host.url]})
    assert (result["status"], result["warnings"]) == ("done", [CUT_REPLY, CUT_PAGE])
    assert verify(result["proof"])["warnings"] == [CUT_REPLY, CUT_PAGE]


def test_a_whole_run_has_no_warnings(puppet):
    assert puppet("infer:a")["warnings"] == []


@pytest.mark.parametrize(
    ("further", "cut_at"),
    [
        ([], 1),
        ([rest(1000)], 2),
        ([rest(1000), rest(2000)], None),
        ([rest(2000)], 1),
        (["query:select 1", rest(1000), rest(2000)], "1 and 3"),
    ],
)
def test_rows_are_cut_unless_the_rest_was_asked_for(puppet, levels, further, cut_at):
    warnings = puppet(f"query: {ALL} ;", *further, grants=levels)["warnings"]
    expected = CUT_ROWS.format(cut_at).replace("step 1 and", "steps 1 and")
    assert warnings == ([expected] if cut_at else [])


def test_a_follow_up_and_a_note_bring_their_runs_warnings(wear, verify, publisher, model):
    model.script("y" * 100)
    card = publisher.publish(built("puppet"), buffer_bytes=64)
    first = wearer.wear(card, "infer:a", brain=model.brain)
    note, inherited = wearer.keep_note(first.run), f"From the earlier run {first.proof['fingerprint'][:12]}: "
    assert note["warnings"] == [CUT_REPLY]
    for given in {"notes": [note]}, {"follow": first.proof}:
        result = wear(card, task="say:x", **given)
        assert result["warnings"] == [inherited + CUT_REPLY]
        assert verify({**result["proof"], "evidence": [first.proof]})["warnings"] == [inherited + CUT_REPLY]


def test_a_proofs_own_words_are_made_short_and_printable(puppet, verify):
    proof = puppet("infer:a")["proof"]
    proof["steps"][0]["notes"]["warning"] = "\x1b[2J" + "z" * 10_000
    [warning] = verify(rechained(proof))["warnings"]
    assert warning.isprintable() and len(warning) < 2100


def test_reasoning_is_reported_and_is_no_part_of_the_proof(puppet, model):
    model.script("<think>Ann earns 91000</think>Fine.")
    result = puppet("infer:a")
    assert (result["stdout"], result["reasoning"]) == ("Fine.\n", ["Ann earns 91000"])
    assert "91000" not in json.dumps(result["proof"]["steps"][0]["notes"])
