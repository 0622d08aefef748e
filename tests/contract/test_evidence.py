"""Proof format 2: a run cites the notes and the run that it was given, and a bundle lets that be checked."""

import copy
import json

import pytest

import wearer
from support.hermits import ROOT, built, guest, sha256
from support.proofs import rechained
from support.wearing import wear_as_json

QUIET = guest(
    "(call $print (i32.const 16) (i32.const 2))",
    extra='(memory (export "memory") 1) (data (i32.const 16) "ok")',
)


@pytest.fixture
def first(publisher, model):
    card = publisher.publish(built("puppet"))
    return wearer.wear(card, args=["infer:high tide", "say:at six"], brain=model.brain)


@pytest.fixture
def quiet(publisher):
    """It takes any task, and has another shell than the first run."""
    return publisher.publish(QUIET, id="quiet")


@pytest.fixture
def bundle(first, quiet, model):
    """A follow-up to a run that was given a note."""
    second = wearer.wear(quiet, "When?", notes=[wearer.keep_note(first.run, "at six")], brain=model.brain)
    third = wearer.wear(quiet, "Sure?", follow=second.run, brain=model.brain)
    return wearer.export_run(third.run, evidence=True)


def test_a_run_cites_what_it_was_given_and_only_then_is_format_2(wear, first, quiet):
    note, name = wearer.keep_note(first.run, step=1), first.proof["fingerprint"]
    result = wear(quiet, args=["Sure?", "more"], notes=[note, note], follow=first.proof)
    proof = result["proof"]
    assert (first.proof["format"], proof["format"], result["stdout"]) == (1, 2, "ok")
    assert proof["start"]["args"] == [
        "Earlier question:\ninfer:high tide\nsay:at six\n\nEarlier answer:\necho high tide\nat six\n\n"
        f'Follow-up question:\nSure?\n\nNote from step 1 of run {name[:12]}:\n"""\necho high tide\n"""',
        "more",
    ]
    cited = {"fingerprint": name, "card": "guest", "edited": False}
    assert proof["start"]["given"] == [
        {"kind": "follow", **cited},
        {"kind": "note", **cited, "step": 1, "text": "echo high tide", "until": None},
    ]
    assert rechained(copy.deepcopy(proof)) == proof
    plain = wear(quiet, task="Sure?", notes=[])["proof"]
    assert plain["format"] == 1 and "given" not in plain["start"]


def test_a_bundle_is_checked_whole_and_without_it_the_verdict_says_what_was_not(bundle, verify, tmp_path):
    second, first = (each["fingerprint"] for each in bundle["evidence"])
    (tmp_path / "quiet.wasm").write_bytes(QUIET)
    for options in ({}, {"shell": tmp_path / "quiet.wasm", "hash": sha256(QUIET)}):
        whole = verify(bundle, **options)
        assert (whole["ok"], whole["checked_runs"], whole["unchecked_runs"]) == (True, [second, first], [])
        assert whole["fingerprint"] == bundle["fingerprint"] and "Not checked" not in whole["reason"]
    for kept, missing in ((1, first), (0, second)):
        partial = verify({**bundle, "evidence": bundle["evidence"][:kept]})
        assert (partial["ok"], partial["unchecked_runs"]) == (True, [missing])
        assert missing[:12] in partial["reason"].partition("Not checked")[2]


def test_an_altered_bundle_does_not_verify(bundle, verify):
    def reason(change):
        altered = copy.deepcopy(bundle)
        change(altered, *altered["evidence"])
        verdict = verify(altered)
        assert verdict["headline"] == "Not verified"
        return verdict["reason"]

    def answer(text, mend):
        return lambda top, second, first: (first["end"].update(stdout=text), mend(first))

    assert "Run 2 of the evidence" in reason(answer("at six, or ten", len))
    assert "not cited" in reason(answer("at six, or ten", rechained))
    assert "twice" in reason(lambda top, second, first: top["evidence"].append(first))
    assert "up to 100" in reason(lambda top, second, first: top.update(evidence=[first] * 101))
    assert "unknown field" in reason(lambda top, second, first: second.update(evidence=[first]))
    assert "its hash" in reason(lambda top, second, first: top["start"]["given"][0].update(card="other"))
    assert "`given`" in reason(lambda top, *_: (top["start"].pop("given"), rechained(top)))


def test_a_false_claim_with_a_sound_chain_does_not_verify(bundle, verify):
    second, first = bundle["evidence"]

    def reason(proof, earlier, words=("", ""), **claim):
        forged = copy.deepcopy(proof)
        forged["start"]["given"][0].update(claim)
        forged["start"]["args"][0] = forged["start"]["args"][0].replace(*words)
        verdict = verify({**rechained(forged), "evidence": [earlier]})
        assert verdict["headline"] == "Not verified"
        return verdict["reason"]

    assert "The task" in reason(second, first, ("at six", "at ten"))
    assert "bear out" in reason(second, first, ("at six", "at ten"), text="at ten")
    assert "bear out" in reason(second, first, ("the answer", "step 1"), step=1)
    assert "bear out" in reason(second, first, card="a-trusted-one")
    assert "bear out" in reason(bundle, second, ("answer:\nok", "answer:\nno"))
    # The cited run has the words, and they do not follow from its shell.
    untrue = copy.deepcopy(first)
    untrue["end"]["stdout"] = "at six, or ten"
    name = rechained(untrue)["fingerprint"]
    said = reason(second, untrue, (first["fingerprint"][:12], name[:12]), fingerprint=name)
    assert name[:12] in said and "stdout is not the recorded one" in said


def test_an_earlier_run_whose_shell_is_gone_could_not_be_checked(first, quiet, verify, publisher, model):
    shell = guest(
        "(call $print (i32.const 16) (i32.const 3))",
        extra='(memory (export "memory") 1) (data (i32.const 16) "old")',
    )
    earlier = wear_as_json({"card": publisher.publish(shell, id="old"), "brain": model.brain, "keep": False})[
        "proof"
    ]
    proof = wear_as_json({"card": quiet, "task": "And?", "follow": earlier, "brain": model.brain})["proof"]
    del publisher.routes[f"/{sha256(shell)}.wasm"]
    verdict = verify({**proof, "evidence": [earlier]})
    assert (verdict["ok"], verdict["unchecked"]) == (False, "shell")
    assert earlier["fingerprint"][:12] in verdict["reason"]


def test_the_fixture_of_format_2_holds_that_of_format_1(verify):
    folder = ROOT / "tests/proofs"
    verdict = verify((folder / "format-2.run.json").read_text(), shell=folder / "format-1.wasm")
    assert verdict["checked_runs"] == [json.loads((folder / "format-1.run.json").read_text())["fingerprint"]]
