import copy
import json
from pathlib import Path

import pytest

from support.hermits import ROOT, built, guest
from support.loopback import Reply
from support.proofs import rechained


@pytest.fixture
def proof(puppet):
    return puppet("say:before", "chain:3")["proof"]


def test_a_chaotic_guest_recorded_on_one_engine_verifies_on_the_other(puppet, verify_on, engine):
    first, second = puppet("chaos"), puppet("chaos")
    assert first["status"] == "done" and first["stdout"] != second["stdout"]
    verdict = verify_on("native" if engine == "browser" else "browser", first["proof"])
    assert verdict["ok"], verdict
    assert verdict["fingerprint"] == first["proof"]["fingerprint"]
    assert "does not show that a model" in verdict["reason"]


def changes_to(value, path=()):
    """Every way to change, drop or add one field."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from changes_to(value[key], (*path, key))
            yield (*path, key), ...
        yield path, ({**value, "more": 1} if isinstance(value, dict) else [*value, "more"])
    elif isinstance(value, str):
        yield path, value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        yield path, (value or 0) + 1


def test_changing_any_field_fails_and_reindenting_does_not(proof, verify):
    assert verify(json.dumps(proof, indent=7, sort_keys=True).replace("\n", "\r\n"))["ok"]
    tried = 0
    for path, value in changes_to(proof):
        holder = parent = {"proof": copy.deepcopy(proof)}
        *steps, last = ("proof", *path)
        for key in steps:
            parent = parent[key]
        if value is ...:
            del parent[last]
        else:
            parent[last] = value
        assert not verify(holder["proof"])["ok"], path
        tried += 1
    assert tried > 100


@pytest.mark.parametrize(
    ("forge", "step", "words"),
    [
        (lambda p: p["steps"][0].update(reply="another"), 2, "Step 2 differs"),
        (lambda p: p["steps"][2].update({"import": "query"}), 3, "Step 3 differs"),
        (lambda p: p["steps"].pop(), 3, "where the record has it end"),
        (lambda p: p["steps"].append({**p["steps"][2], "n": 4}), 4, "ended without asking"),
        (lambda p: p["end"].update(stdout="something else"), None, "stdout"),
        (lambda p: p["end"].update(exit_code=1), None, "exit_code"),
    ],
)
def test_a_forgery_with_a_sound_chain_fails_at_the_first_difference(proof, verify, forge, step, words):
    forge(proof)
    verdict = verify(rechained(proof))
    assert (verdict["ok"], verdict["step"]) == (False, step)
    assert words in verdict["reason"]


def test_files_that_are_no_proof(proof, verify):
    text = json.dumps(proof)
    assert "cut off" in verify(text[:-40])["reason"]
    assert "newer wearer" in verify({**proof, "format": 4})["reason"]
    assert "not a proof" in verify("[]")["reason"]
    assert "repeated" in verify(text.replace('"stdout":', '"stdout": "shown", "stdout":'))["reason"]


@pytest.mark.parametrize(
    "fixture", sorted((ROOT / "tests/proofs").glob("*.run.json")), ids=lambda path: path.name
)
def test_a_proof_of_each_format_verifies_offline(verify, fixture):
    assert verify(fixture.read_text(), shell=fixture.with_name("format-1.wasm"))["ok"]
    assert (
        verify(fixture.read_text(), shell=Path(ROOT / "hermits/hello/hello.wasm"))["code"] == "hash_mismatch"
    )


def test_failed_and_unfinished_runs_verify_as_what_they_are(puppet, wear, publisher, verify):
    assert verify(puppet("infer:a", "panic:no")["proof"])["ok"]
    assert verify(wear(publisher.publish(guest("unreachable")))["proof"])["ok"]
    verdict = verify(puppet("infer:a", "spin", budget={"seconds": 1.5})["proof"])
    assert verdict["ok"] and "unfinished" in verdict["reason"]


def test_a_shell_that_moved_is_found_through_an_index(wear, publisher, verify):
    shell = guest("(call $print (i32.const 16) (i32.const 1))")
    publisher.routes["/old.wasm"] = shell
    proof = wear(publisher.publish(shell, url=f"{publisher.url}/old.wasm"), keep=False)["proof"]
    proof["start"]["card"]["url"] = f"{publisher.url}/gone.wasm"
    publisher.publish(shell)
    assert verify(rechained(proof))["code"] == "shell_unreachable"
    assert verify(rechained(proof), index=publisher.url)["ok"]


def test_resume_repeats_no_call_and_may_change_model(puppet, wear, model, verify):
    model.script("one", Reply("no", 400), "two", "three")
    paused = puppet("chain:3")
    assert (paused["status"], paused["stdout"]) == ("paused", "one\n")
    spent = wear(None, resume=paused["proof"], budget={"infer_calls": 2})
    assert spent["error"]["code"] == "budget_infer_calls"
    done = wear(None, resume=spent["proof"], brain={**model.brain, "model": "other"})
    assert (done["status"], done["stdout"], len(model.prompts)) == ("done", "one\ntwo\nthree\n", 4)
    assert [step["by"].split()[0] for step in done["proof"]["steps"]] == ["mock", "mock", "other"]
    assert verify(done["proof"])["ok"]


def test_resume_refuses_another_shell(puppet, wear, publisher):
    proof = puppet("chain:2", budget={"infer_calls": 1})["proof"]
    publisher.routes["/swapped.wasm"] = built("c")
    swapped = {**publisher.publish(built("c")), "url": f"{publisher.url}/swapped.wasm"}
    assert wear(swapped, resume=proof)["error"]["code"] == "hash_mismatch"


def test_rewind_starts_a_new_run_that_knows_its_origin(proof, wear, model, verify):
    model.script("last", "again")
    edited = wear(None, resume=proof, rewind={"step": 2, "reply": "mine"})
    assert edited["stdout"].splitlines()[2:] == ["mine", "last"]
    assert model.prompts[-1].endswith("mine")
    origin = edited["proof"]["start"]["origin"]
    assert (origin["fingerprint"], origin["step"]) == (proof["fingerprint"], 2)
    assert edited["proof"]["steps"][1]["by"] == "the wearer's edit"
    assert verify(edited["proof"])["ok"]
    assert wear(None, resume=proof, rewind={"step": 3})["stdout"].endswith("\nagain\n")


def test_resume_asks_again_for_data_and_secrets(puppet, wear, serve, tmp_path):
    for name, text in {"tides.csv": "h\n6\n", "renamed.csv": "h\n6\n", "other.csv": "h\n7\n"}.items():
        (tmp_path / name).write_text(text)
    host = serve({"/": "fine"})
    secrets = [{"host": host.url, "param": "key", "value": "s3cret"}]

    def granting(name):
        return {"http_get": [host.url], "query": [tmp_path / name] if name else []}

    commands = ("infer:x", "query:SELECT h FROM tides")
    proof = puppet(*commands, grants=granting("tides.csv"), secrets=secrets, budget={"infer_calls": 0})[
        "proof"
    ]
    assert wear(None, resume=proof, grants=granting("tides.csv"))["error"]["code"] == "secret_needed"
    for name in (None, "other.csv"):
        result = wear(None, resume=proof, grants=granting(name), secrets=secrets)
        assert (result["status"], result["proof"]) == ("paused", proof)
        assert "tides.csv" in result["error"]["message"]
    assert "[[6]]" in wear(None, resume=proof, grants=granting("renamed.csv"), secrets=secrets)["stdout"]


def test_a_proof_does_not_set_the_verifiers_memory(puppet, verify):
    proof = puppet("say:hi", budget={"memory_mb": 2000})["proof"]
    refused = verify(proof)
    assert (refused["ok"], refused["code"]) == (False, "memory_needed")
    assert "raise `memory_mb` to 2000" in refused["reason"]
    assert verify(proof, budget={"memory_mb": 2000})["ok"]
