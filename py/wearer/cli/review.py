"""Write a signed score and text that cite a run, for the curator of a site. Nothing is sent anywhere."""

import argparse
import json
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from wearer.cli.questions import its_words
from wearer.cli.terminal import say, write_output
from wearer.core.reviews import Opinion, read_opinion, read_review, signed_review
from wearer.core.runs.disclosure import disclosed
from wearer.core.runs.export import exportable
from wearer.core.runs.journal import Journal
from wearer.core.runs.proof import read_proof
from wearer.core.shapes.records import Outline
from wearer.core.shapes.track_records import SCORES
from wearer.core.signatures import REVIEW
from wearer.core.track_record.listing import read_file, require_size
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.native.track_record import content_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a stored run's id, or a proof's file")
    parser.add_argument("text", metavar="TEXT", nargs="?", help="what you found")
    opinion = parser.add_mutually_exclusive_group(required=True)
    opinion.add_argument("--score", type=int, choices=SCORES, help="5 is best")
    opinion.add_argument(
        "--draft", metavar="FILE", type=Path, help="an agent's `score` and `text`, to read before you sign"
    )
    parser.add_argument("--key", metavar="FILE", type=Path, required=True, help="your Ed25519 SSH key")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="the .json file to write")
    parser.add_argument(
        "--with-proof", action="store_true", help="add the whole run, after being told what that discloses"
    )


def perform(options: argparse.Namespace) -> int:
    from wearer.native.signing import sign
    from wearer.native.store.history import Store
    from wearer.native.store.records import read_record

    if options.draft and options.text is not None:
        raise WrongCall("A draft has its own text. Leave out TEXT, or give --score in place of --draft.")
    opinion = _drafted(options.draft) if options.draft else read_opinion(options.score, options.text or "")
    with Store() as store:
        _, whole = read_proof(read_record(options.run, store).proof)
    whole.evidence.clear()
    card, run = read_proof(exportable(whole))
    if options.draft:
        say(f"wearer: The draft gives {quoted(card.id)} {opinion.score} of 5, and says:")
        say(its_words(opinion.text or "(nothing)"))
        _require_yes("Sign it as your own?")
    if options.with_proof:
        say("wearer: With the proof, anyone can read all of this, and you cannot take it back:")
        say("\n".join(f"  - {each}" for each in disclosed(_outline(run))))
        say("It holds none of the keys or secrets that you gave the wearer, and no model's hidden reasoning.")
        _require_yes("Add the proof?")
    review = signed_review(run, opinion, partial(sign, key=options.key, namespace=REVIEW), options.with_proof)
    signer = read_review(review).signer
    _save(options.out, json.dumps(review, indent=1).encode() + b"\n", signer)
    holds = "the whole run" if options.with_proof else "the run's fingerprint, and nothing else of the run"
    print(
        f"{options.out} gives {quoted(card.id)} {opinion.score} of 5, signed by {signer}. It holds {holds}."
    )
    print("To publish it, ask a site's curator to add it to the hermit's folder, as reviews/NAME.json.")
    return 0


def _drafted(path: Path) -> Opinion:
    if not (sys.stdin and sys.stdin.isatty()):
        raise WrongCall("A person must read a draft before it is signed. Have them run this in a terminal.")
    draft = read_file(content_of(path))
    return read_opinion(draft.get("score"), draft.get("text", ""))


def _outline(run: Journal) -> Outline:
    return {
        "start": run.start,
        "steps": run.steps,
        "stderr": run.end["stderr"] if run.end else "",
        "earlier": 0,
    }


def _require_yes(question: str) -> None:
    write_output("stderr", f"{question} [y/N] ")
    answer = sys.stdin.readline() if sys.stdin else ""
    if answer.removeprefix("\ufeff").strip().lower() not in ("y", "yes"):
        raise Refused(Code.STOPPED, "Nothing was signed or written, as the answer was not yes.")


def _save(path: Path, content: bytes, signer: str) -> None:
    require_size(len(content))
    if path.is_file() and path.stat().st_size and _signer_in(path) != signer:
        raise Refused(
            Code.BAD_FILE, f"{path} exists, and is not a review by this key. Name another file with --out."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _signer_in(path: Path) -> str | None:
    with suppress(Refused):
        return read_review(read_file(content_of(path))).signer
    return None
