"""Makes a note of a run's answer, or of a passage of it or of a step."""

import hashlib
import json
from datetime import date

from wearer.core.notes.passages import as_written
from wearer.core.ports import now_ms
from wearer.core.runs.citations import is_edited, quotable
from wearer.core.runs.inputs import task_in_words
from wearer.core.runs.journal import Journal
from wearer.core.shapes.notes import Note, NoteRequest
from wearer.core.shapes.records import Excerpt, VerdictJson
from wearer.errors import Code, Refused, WrongCall, quoted

MAX_NOTE = 100_000
_TASK_KEPT = 200


def note_id(note: Excerpt) -> str:
    """A proof's citation gives it too, which is how a flag finds the notes that were derived from another."""
    return hashlib.sha256(json.dumps([note["fingerprint"], note["step"], note["text"]]).encode()).hexdigest()[
        :12
    ]


def keep(run: Journal, verdict: VerdictJson, request: NoteRequest) -> Note:
    step, passage, until = request.get("step"), request.get("passage"), request.get("until")
    if not (step is None or type(step) is int) or not all(
        isinstance(x, str | None) for x in (passage, until)
    ):
        raise WrongCall("`step` must be a whole number, `passage` text, and `until` a date.")
    if not run.end:
        raise Refused(Code.UNFINISHED, "Only a run that has ended can be cited. Resume it first.")
    if not verdict["ok"] or verdict.get("fingerprint") != run.fingerprint:
        why = "This verdict is of another run." if verdict["ok"] else verdict["reason"]
        raise Refused(Code.BAD_NOTE, f"Only a run that verifies can be cited. {why}")
    cited: Excerpt = {
        "fingerprint": run.fingerprint,
        "card": run.start["card"]["id"],
        "edited": is_edited(run, step),
        "step": step,
        "text": _text(run, step, passage),
        "until": None if until is None else _day(until),
    }
    own, older = note_id(cited), request.get("replaces")
    if older and older["id"] == own:
        raise Refused(Code.BAD_NOTE, "A note cannot replace itself. Keep another passage, or another run's.")
    # It takes over the older one's list, so that deleting that one brings none of them back.
    names = [older["id"], *older["replaces"]] if older else []
    names += [name for note in request.get("kept", []) if note["id"] == own for name in note["replaces"]]
    replaces = sorted(set(names) - {own})
    task = task_in_words(run.start["args"])[:_TASK_KEPT]
    return {
        "id": own,
        **cited,
        "task": task,
        "kept_ms": now_ms(),
        "replaces": replaces,
        "flags": [],
        "warnings": [],
    }


def _text(run: Journal, step: int | None, passage: str | None) -> str:
    texts = quotable(run, step)
    if not texts:
        raise Refused(Code.BAD_NOTE, f"This run has no step {step}: it has {len(run.steps)}. Name another.")
    where = "the run's answer" if step is None else f"step {step}"
    text = (texts[0] if passage is None else passage.removeprefix("\ufeff")).strip()
    if not text:
        raise Refused(Code.BAD_NOTE, f"There is no text to keep. Choose some words of {where}, or a step.")
    if passage is not None and len(text) <= MAX_NOTE:
        text = as_written(text, texts)
        if not text:
            raise Refused(Code.BAD_NOTE, f"{quoted(passage, 60)} is not in {where}. Copy it word for word.")
    if len(text) > MAX_NOTE or "\0" in text:
        raise Refused(
            Code.BAD_NOTE,
            f"A note holds up to {MAX_NOTE:,} characters, and no NUL. Choose a shorter passage.",
        )
    return text


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise Refused(Code.BAD_NOTE, f"{quoted(text)} is not a date. Write it as YYYY-MM-DD.") from None
