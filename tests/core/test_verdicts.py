"""What the terminal says of edited, uncheckable and shared proofs."""

import json
import threading

import pytest

import wearer
from support.proofs import link_to, rechained
from wearer.cli import main
from wearer.core.runs.shared import MAX_UNPACKED
from wearer.core.shapes.records import BY_HAND, PROOF_ELEMENT


@pytest.fixture
def proof(puppet):
    return wearer.wear(puppet, "chain:15", brain=lambda prompt: "a reply", keep=False).proof


@pytest.fixture
def said(capsys):
    def verify(proof, *options):
        code = main(["verify", link_to(proof), *options])
        return code, capsys.readouterr().out

    return verify


def test_replies_that_a_person_wrote_are_named(proof, said):
    def person(prompt):
        return "typed"

    person.label = BY_HAND
    assert said(proof)[1].startswith("Verified. This output follows")
    edited = wearer.wear(resume=proof, rewind={"step": 2, "reply": "mine"}, brain=person).proof
    verdict = wearer.verify(edited)
    assert (verdict.ok, verdict.edited, verdict.by_hand) == (True, [2], list(range(3, 16)))
    code, words = said(edited)
    assert code == 0 and words.startswith("Verified, but edited. A person edited the reply at step 2,")
    assert "typed the replies at steps 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14 and 1 more by hand" in words


def test_only_what_speaks_against_a_proof_is_not_verified(proof, said, publisher):
    assert said(proof, "--hash", "0" * 64)[1].startswith("Not verified.")
    assert wearer.verify({**proof, "fingerprint": "0" * 64}).unchecked is None
    assert wearer.verify({**proof, "format": 4}).unchecked == "newer_wearer"
    assert wearer.verify(proof, budget={"memory_mb": 100}).unchecked == "memory"
    proof["start"]["args"] = ["spin"]
    code, words = said(rechained(proof), "--seconds", "0.2")
    assert code == 1 and words.startswith("Could not be checked.") and "--seconds" in words
    (stop := threading.Event()).set()
    assert wearer.verify(proof, signal=stop).unchecked == "retry"
    publisher.routes.clear()
    verdict = wearer.verify(proof)
    assert (verdict.ok, verdict.unchecked) == (False, "shell")


def test_a_link_that_is_cut_changed_or_too_large_says_so(proof):
    link = link_to(proof)
    start = link.index("=") + 1
    for at in range(start, len(link) - 1, 29):
        for damaged in link[:at], link[:at] + ("A" if link[at] != "A" else "B") + link[at + 1 :]:
            verdict = wearer.verify(damaged)
            assert verdict.unchecked == "whole_link" and "cut off or damaged" in verdict.reason
    assert "unpacks to over 16 MB" in wearer.verify(link_to(" " * MAX_UNPACKED)).reason


def test_a_page_must_hold_exactly_one_proof(proof):
    block = f"{PROOF_ELEMENT}{json.dumps(proof)}</script>"
    assert wearer.verify(f"<!doctype html>{block}".encode()).ok
    for body in "", block * 2, block[:-200]:
        assert wearer.verify(f"<!doctype html>{body}".encode()).code == "bad_proof"
