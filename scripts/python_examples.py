"""Packs our Python hermits for the site, and records a real run of each fresh shell.

A hermit's folder holds its agent.py and an example.toml with these keys:

    replies     the model's replies, in order, which are model-written
    task_file   a text file in the folder to give as the task, in place of the card's `example_task`
    expect      texts that the output must hold, so that a recording that no longer makes sense is noticed
"""

import hashlib
import json
import os
import shutil
import tomllib
from pathlib import Path
from unittest.mock import patch

import wearer
from wearer.core.cards.card import Card, read_card
from wearer.core.policy.budget import read_budget
from wearer.core.ports import Json
from wearer.core.runs.journal import Journal
from wearer.core.shapes.records import Proof
from wearer.native.authoring.packer import pack_script
from wearer.native.resolve.names import script_in
from wearer.site.pins import save_card

WRITER = "a script of model-written replies"
EXAMPLE = "example.toml"
RECORDING = "example.run.json"
# Every recording has this time and seed, so that each build gives the same bytes.
STARTED_MS = 1_798_329_600_000
SEED = "0" * 64


class Misfit(Exception):
    def __init__(self, folder: Path, why: str) -> None:
        super().__init__(f"{folder / EXAMPLE} no longer fits its hermit: {why}. Mend the one or the other.")


def gather(hermits: Path, out: Path, cache: Path, wearer_digest: str) -> None:
    """Copies each hermit to `out` as a card and a shell. A script is packed only if something has changed."""
    for folder in sorted(path for path in hermits.iterdir() if path.is_dir()):
        if not script_in(folder):
            shutil.copytree(folder, out / folder.name)
            continue
        kept, wanted = cache / "examples" / folder.name, wearer_digest + _digest(folder)
        if not ((kept / "stamp").is_file() and (kept / "stamp").read_text() == wanted):
            shutil.rmtree(kept, ignore_errors=True)
            with patch.dict(os.environ, WEARER_CACHE=os.environ.get("WEARER_CACHE", str(cache / "compiled"))):
                _build(folder, kept)
            (kept / "stamp").write_text(wanted)
        shutil.copytree(kept, out / folder.name)


def _digest(folder: Path) -> str:
    total = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            total.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return total.hexdigest()


def _build(folder: Path, out: Path) -> None:
    packed = pack_script(folder)
    card: Json = dict(packed.card)
    shutil.copytree(folder, out, ignore=shutil.ignore_patterns("*.py", "__pycache__"))  # samples, earlier/
    (out / card["url"]).write_bytes(packed.shell)
    if (folder / EXAMPLE).is_file():
        proof = _record(folder, read_card(card), packed.shell)
        (out / RECORDING).write_bytes(json.dumps(proof, indent=1).encode() + b"\n")
        card["recording"] = RECORDING
    save_card(card, out)


def _record(folder: Path, card: Card, shell: bytes) -> Proof:
    example = tomllib.loads((folder / EXAMPLE).read_text(encoding="utf-8"))
    replies: list[str] = example["replies"]
    if name := example.get("task_file"):
        task = (folder / name).read_text(encoding="utf-8")
    else:
        task = str(card.extras["example_task"])

    def brain(prompt: str) -> str:
        if not replies:
            raise LookupError(f"it has no reply left for the request that ends {prompt[-600:]!r}")
        return replies.pop(0)

    vars(brain)["label"] = WRITER
    fresh = Journal.fresh(card, [task], read_budget(None).memory_mb, [], [])
    journal = Journal.starting({**fresh.start, "seed": SEED, "started_ms": STARTED_MS})
    result = wearer.wear(resume=journal.proof(), shell=shell, brain=brain, keep=False)
    if result.error:
        raise Misfit(folder, f"the run said {result.error.message!r}, after {result.stderr!r}")
    assert result.proof and result.proof["end"]
    if replies:
        raise Misfit(folder, f"the run ended before it asked for {replies[0][:80]!r}")
    for text in example.get("expect", []):
        if text not in result.stdout:
            raise Misfit(folder, f"{text!r} is not in the output, {result.stdout!r}")

    for step in result.proof["steps"]:
        journal.append({**step, "at": STARTED_MS, "ms": 0})
    journal.close({key: value for key, value in result.proof["end"].items() if key != "hash"})
    if not (verdict := wearer.verify(journal.proof(), shell=shell)):
        raise Misfit(folder, f"the run depends on the clock, as its replay said {verdict.reason!r}")
    return journal.proof()
