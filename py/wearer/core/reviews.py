"""A review: a signed score and text that cite one run of one shell. docs/evidence.md gives the format."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wearer.core.cards.card import read_digest
from wearer.core.ports import Json, now_ms
from wearer.core.runs.journal import Journal
from wearer.core.runs.proof import read_proof
from wearer.core.shapes.track_records import LAST_MS, MAX_TEXT, SCORES
from wearer.core.signatures import REVIEW, canonical, signer_of
from wearer.errors import Code, Refused, quoted

FORMAT = "hermit-review/1"
# What nobody would see before signing, or would reorder what they read. Joiners and direction marks may stay.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff\U000e0000-\U000e0fff]"
)
_SIGNED: dict[str, Callable[[object], object]] = {
    "format": lambda value: value == FORMAT,
    "hermit": lambda value: isinstance(value, str),
    "shell": lambda value: value and value == read_digest(value),
    "run": lambda value: value and value == read_digest(value),
    "score": lambda value: type(value) is int and value in SCORES,
    "text": lambda value: isinstance(value, str) and len(value) <= MAX_TEXT and not _UNSEEN.search(value),
    "signed_ms": lambda value: type(value) is int and 0 <= value <= LAST_MS,
}
_FIELDS: dict[str, Callable[[object], object]] = {
    **_SIGNED,
    "signature": lambda value: isinstance(value, str),
}


class Opinion(NamedTuple):
    score: int
    text: str


class Review(NamedTuple):
    hermit: str
    shell: str
    run: str  # its fingerprint
    score: int
    text: str
    signed_ms: int
    signer: str
    journal: Journal | None  # the run itself, if the reviewer chose to disclose it


def read_opinion(score: object, text: object) -> Opinion:
    """From a person, or from an agent's draft."""
    if not (isinstance(score, int) and _SIGNED["score"](score) and isinstance(text, str)):
        raise Refused(Code.BAD_REVIEW, "A review needs a whole `score` from 1 to 5, and its `text` as text.")
    text = re.sub(r"\r\n?", "\n", text).strip()
    if len(text) > MAX_TEXT:
        raise Refused(
            Code.BAD_REVIEW,
            f"This text has {len(text):,} characters. Shorten it to {MAX_TEXT:,} for a review.",
        )
    if unseen := _UNSEEN.search(text):
        raise Refused(
            Code.BAD_REVIEW,
            f"Character {unseen.start() + 1} of the text is U+{ord(unseen[0]):04X}, which a reader would not "
            "see. Take it out.",
        )
    return Opinion(score, text)


def signed_review(run: Journal, opinion: Opinion, sign: Callable[[bytes], str], with_proof: bool) -> Json:
    """The signature covers the run's fingerprint, and through that any proof."""
    card = run.start["card"]
    fields = {
        "format": FORMAT,
        "hermit": card["id"],
        "shell": card["content_hash"],
        "run": run.fingerprint,
        **opinion._asdict(),
        "signed_ms": now_ms(),
    }
    return {**fields, "signature": sign(canonical(fields)), **({"proof": run.proof()} if with_proof else {})}


def read_review(value: object) -> Review:
    """Checks its signature, and that any proof is of the run that it cites. Nothing is replayed."""
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise Refused(
            Code.BAD_REVIEW, f"This is not a review in the format {FORMAT}. `wearer review` writes one."
        )
    if extra := value.keys() - {*_FIELDS, "proof"}:
        raise _changed(f"It has the unsigned field {quoted(min(extra))}.")
    if wrong := next((key for key, check in _FIELDS.items() if not check(value.get(key))), None):
        raise _changed(f"It has no valid `{wrong}`.")
    fields = {key: value[key] for key in _SIGNED}
    try:
        signer = signer_of(canonical(fields), value["signature"], REVIEW)
    except Refused as error:
        raise _changed(error.message, error.code) from None
    del fields["format"]
    return Review(**fields, signer=signer, journal=_cited_run(value) if "proof" in value else None)


def _cited_run(review: Json) -> Journal:
    card, run = read_proof(review["proof"])
    cited = review["hermit"], review["shell"], review["run"]
    if run.evidence or (card.id, card.content_hash, run.fingerprint) != cited:
        raise _changed("Its proof is not just the run that it cites.")
    return run


def _changed(why: str, code: Code = Code.BAD_REVIEW) -> Refused:
    return Refused(code, f"This review does not hold. {why} Ask its author for the file as it was signed.")
