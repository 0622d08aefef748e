"""We never write a proof that we would not read. The limit is lowered here, as a real one takes minutes."""

import json

import pytest

import wearer
from support.wearing import wear_as_json
from wearer.core.runs import journal, proof

LIMIT = 4 << 20


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    for module in (journal, proof):
        monkeypatch.setattr(module, "MAX_PROOF", LIMIT)


@pytest.mark.parametrize("notes", [{}, dict.fromkeys("abcdefghijklmnop", 1)])
def test_a_steps_size_is_never_underestimated(notes):
    fields = dict.fromkeys(("import", "request", "reply", "by", "allowed", "at", "ms"), "é")
    step, size = journal.Journal({"hash": ""}, [])._next_step({**fields, "notes": notes})
    assert size >= journal._written_size(step)


@pytest.mark.parametrize(
    ("args", "reply"),
    [(["calls:99:10"], "\x01" * 100_000), (["say:" + "x" * 1_100_000] * 2, "")],
    ids=["steps", "end"],
)
def test_a_run_ends_before_its_proof_is_too_large_to_verify(puppet, model, tmp_path, args, reply):
    model.answer = lambda prompt: reply
    result = wear_as_json({"card": puppet, "args": args, "brain": model.brain})
    assert (result["status"], result["error"]["code"]) == ("failed", "proof_too_large")
    assert len(result["proof"]["steps"]) == len(model.prompts)
    (tmp_path / "a.run.json").write_text(json.dumps(result["proof"], indent=1))
    assert wearer.verify(tmp_path / "a.run.json").ok
