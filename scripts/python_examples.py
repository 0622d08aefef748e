"""Packs our Python hermits for the site, and records a real run of each fresh shell.

A hermit's folder holds its agent.py and an example.toml with these keys:

    replies     the model's replies, in order, which are model-written
    task_file   a text file in the folder to give as the task, in place of the card's `example_task`
    inputs      a table of named inputs, over the card's `example_inputs`
    documents   a table that gives a file in the folder, or a list of them, for each document among the inputs
    answers     the answers to the hermit's questions, in order, which are model-written
    pages       invented replies to `http_get`. A URL gets the first whose key it holds, and no host is asked
    expect      texts that the output must hold, so that a recording that no longer makes sense is noticed

The card's `example_dataset` is attached as data. The published card's `example_inputs` are the recording's.
"""

import json
import os
import shutil
import sys
import tomllib
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import wearer
from scripts import large_examples
from wearer.api.options import Grants
from wearer.core.cards.card import Card, read_card
from wearer.core.imports import Answer
from wearer.core.imports.http_get import HttpGet
from wearer.core.policy.budget import read_budget
from wearer.core.ports import Json
from wearer.core.runs.inputs import argument
from wearer.core.runs.journal import Journal
from wearer.core.shapes.options import BudgetJson
from wearer.core.shapes.records import Proof
from wearer.core.urls import Url
from wearer.native.authoring.packer import pack_script
from wearer.native.data_files import attached, load_data, sources
from wearer.native.resolve.names import script_in
from wearer.site.pins import save_card

WRITER = "a script of model-written replies"
INVENTOR = "a script of invented pages"
EXAMPLE = "example.toml"
RECORDING = "example.run.json"
# Every recording has this time and seed, so that each build gives the same bytes.
STARTED_MS = 1_798_329_600_000
SEED = "0" * 64
AMPLE: BudgetJson = {"seconds": 900}  # a busy computer must not fail the build


class Misfit(Exception):
    def __init__(self, folder: Path, why: str) -> None:
        super().__init__(f"{folder / EXAMPLE} no longer fits its hermit: {why}. Mend the one or the other.")


def gather(hermits: Path, out: Path, cache: Path, wearer_digest: str) -> None:
    """Copies each hermit to `out` as a card and a shell. A script is packed only if something has changed."""
    folders = sorted(path for path in hermits.iterdir() if path.is_dir())
    for folder in sorted(folders, key=large_examples.is_large):  # last, as they may still be under way
        if not script_in(folder):
            shutil.copytree(folder, out / folder.name)
        elif large_examples.is_large(folder):
            large_examples.copy(folder, out / folder.name, partial(build, cache=cache))
        else:
            kept, wanted = cache / "examples" / folder.name, wearer_digest + large_examples.digest(folder)
            if not ((kept / "stamp").is_file() and (kept / "stamp").read_text() == wanted):
                shutil.rmtree(kept, ignore_errors=True)
                build(folder, kept, cache)
                (kept / "stamp").write_text(wanted)
            shutil.copytree(kept, out / folder.name)


def build(folder: Path, out: Path, cache: Path) -> None:
    with patch.dict(os.environ, WEARER_CACHE=os.environ.get("WEARER_CACHE", str(cache / "compiled"))):
        _build(folder, out)


def _build(folder: Path, out: Path) -> None:
    packed = pack_script(folder)
    card: Json = dict(packed.card)
    shutil.copytree(folder, out, ignore=shutil.ignore_patterns("*.py", "__pycache__"))  # samples, earlier/
    (out / card["url"]).write_bytes(packed.shell)
    if (folder / EXAMPLE).is_file():
        example = tomllib.loads((folder / EXAMPLE).read_text(encoding="utf-8"))
        if inputs := _inputs(folder, example):
            card["example_inputs"] = card.get("example_inputs", {}) | inputs
        proof = _record(folder, example, read_card(card), packed.shell)
        (out / RECORDING).write_bytes(json.dumps(proof, indent=1).encode() + b"\n")
        card["recording"] = RECORDING
    save_card(card, out)


def _inputs(folder: Path, example: Json) -> Json:
    def read(named: Any) -> object:
        if isinstance(named, list):
            return list(map(read, named))
        return {"name": named, "text": wearer.read_document(folder / named)["text"]}

    documents = {name: read(named) for name, named in example.get("documents", {}).items()}
    return {**example.get("inputs", {}), **documents}


def _task(folder: Path, example: Json, card: Card) -> str:
    if name := example.get("task_file"):
        return str((folder / name).read_text(encoding="utf-8"))
    if card.inputs and "example_inputs" in card.extras:
        return argument(card.inputs, card.extras["example_inputs"])
    return str(card.extras["example_task"])


def _record(folder: Path, example: Json, card: Card, shell: bytes) -> Proof:
    replies: list[str] = example["replies"]
    answers: list[str] = example.get("answers", [])

    def brain(prompt: str) -> str:
        if not replies:
            raise LookupError(f"it has no reply left for the request that ends {prompt[-600:]!r}")
        return replies.pop(0)

    def ask(question: str) -> str | None:
        return answers.pop(0) if answers else None

    def fetch(_: HttpGet, url: Url, reach: object) -> Answer:
        for key, body in example.get("pages", {}).items():
            if key in str(url):
                return Answer(body, INVENTOR, notes={"status": 200})
        raise Misfit(folder, f"it has no page for {url}")

    vars(brain)["label"] = WRITER
    data = [folder / name] if (name := card.extras.get("example_dataset")) else []
    dataset = load_data(sources(attached(data)))
    with closing(dataset.connection):
        fresh = Journal.fresh(
            card, [_task(folder, example, card)], read_budget(None).memory_mb, dataset.files, []
        )
    journal = Journal.starting({**fresh.start, "seed": SEED, "started_ms": STARTED_MS})
    grants = Grants(query=data) if data else Grants()
    if "pages" in example:
        grants["http_get"] = list(card.domains or ())
    with patch.object(HttpGet, "answer", fetch):
        result = wearer.wear(
            resume=journal.proof(), shell=shell, brain=brain, ask=ask, grants=grants, budget=AMPLE, keep=False
        )
    if result.error:
        raise Misfit(folder, f"the run said {result.error.message!r}, after {result.stderr!r}")
    assert result.proof and result.proof["end"]
    if unused := replies + answers:
        raise Misfit(folder, f"the run ended before it asked for {unused[0][:80]!r}")
    for text in example.get("expect", []):
        if text not in result.stdout:
            raise Misfit(folder, f"{text!r} is not in the output, {result.stdout!r}")

    for step in result.proof["steps"]:
        journal.append({**step, "at": STARTED_MS, "ms": 0})
    journal.close({key: value for key, value in result.proof["end"].items() if key != "hash"})
    if not (verdict := wearer.verify(journal.proof(), shell=shell, budget=AMPLE)):
        raise Misfit(folder, f"the run depends on the clock, as its replay said {verdict.reason!r}")
    return journal.proof()


if __name__ == "__main__":  # as large_examples.building starts it
    large_examples.prepare(Path(sys.argv[1]), partial(build, cache=Path(sys.argv[2])))
