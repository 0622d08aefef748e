"""Going on from a proof: with the same data and secrets, or from an earlier step."""

from collections.abc import Callable, Sequence

from wearer.core.cards.card import Card
from wearer.core.ports import now_ms
from wearer.core.runs.journal import Journal
from wearer.core.runs.proof import read_proof
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.records import BY_EDIT, Step
from wearer.core.text import encode, megabytes
from wearer.errors import Code, Paused, Refused, WrongCall, quoted
from wearer.inputs.datasets import Dataset, Source


def rewound(card: Card, journal: Journal, rewind: object) -> Journal:
    """A new run that shares the steps before `step`. That one is asked again, or gets `reply`."""
    n, reply = (rewind.get("step"), rewind.get("reply")) if isinstance(rewind, dict) else (None, None)
    if type(n) is not int or not 1 <= n <= len(journal.steps) or not isinstance(reply, str | None):
        raise WrongCall(f"`rewind` must be {{step, reply?}}, with a step from 1 to {len(journal.steps)}.")
    origin = {"fingerprint": journal.fingerprint, "step": n, "at": now_ms()}
    branch = Journal.starting({**journal.start, "origin": origin})
    for step in journal.steps[: n - 1]:
        branch.append(step)
    branch.private = {step: notes for step, notes in journal.private.items() if step < n}
    if reply is not None:
        if len(encode(reply)) > card.buffer_bytes:
            raise Refused(
                Code.BAD_REPLY, f"That reply is over the hermit's {megabytes(card.buffer_bytes)}. Shorten it."
            )
        edit = {"reply": reply, "by": BY_EDIT, "allowed": "a rewind", "at": now_ms(), "ms": 0}
        branch.append({**journal.steps[n - 1], **edit, "notes": {}})
    return branch


def accepted(journal: Journal, held: object) -> Step:
    """The reply that a run held when it paused. Its hash ties it to that very place in the chain."""
    if not isinstance(held, dict):
        raise WrongCall("`accept` must be the `held` of a paused run's result.")
    longer = {**journal.proof(), "steps": [*journal.steps, held], "fingerprint": held.get("hash")}
    try:
        return read_proof(longer)[1].steps[-1]
    except Refused:
        raise nothing_held() from None


def nothing_held() -> Refused:
    return Refused(Code.STALE_REPLY, "This run holds no such reply to accept. Resume it without accepting.")


def same_dataset(
    recorded: list[DataFile], sources: Sequence[Source], load: Callable[[Sequence[Source]], Dataset]
) -> Dataset | None:
    """The data that the run began with, read as it was then. A file is known by its hash, not its name."""
    if not recorded:
        if sources:
            raise Refused(
                Code.BAD_DATASET, "This run began without data. Remove the files, or start a new run."
            )
        return None
    at_hand = {source.sha256(): source for source in sources}
    if missing := [quoted(file["name"]) for file in recorded if file["sha256"] not in at_hand]:
        raise Paused(
            Code.DATASET_NEEDED,
            f"This run read {', '.join(missing)}. Attach the same data, unchanged, and resume.",
        )
    return load(
        [
            at_hand[file["sha256"]]._replace(
                name=file["name"], reading=file.get("reading", {}), edition=file.get("edition", 1)
            )
            for file in recorded
        ]
    )


def require_secrets(recorded: Sequence[str], given: Sequence[str]) -> None:
    if missing := [quoted(host) for host in recorded if host not in given]:
        raise Paused(
            Code.SECRET_NEEDED,
            f"This run used a secret for {', '.join(missing)}. Enter it again, and resume.",
        )
