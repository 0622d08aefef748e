"""What a run is given from earlier ones: the words that join its task, and whether a claim to them is true.

These words are part of proof format 2.
"""

import re
from collections.abc import Mapping, Sequence
from typing import cast

from wearer.core.runs.inputs import shown_inputs
from wearer.core.runs.journal import Journal
from wearer.core.shapes.records import BY_EDIT, Citation, CitedNote, Excerpt, Followed, Parts, Start
from wearer.core.steps.contents import answer_in

MAX_CITATIONS = 100
_OPENING = "Earlier question:\n"
_NEWEST = "\n\nFollow-up question:\n"


def cite(note: Excerpt) -> CitedNote:
    fields: Mapping[str, object] = note
    return cast(CitedNote, {"kind": "note", **{key: fields[key] for key in Excerpt.__annotations__}})


def follow(earlier: Journal) -> Followed:
    card = earlier.start["card"]["id"]
    return {"kind": "follow", "fingerprint": earlier.fingerprint, "card": card, "edited": is_edited(earlier)}


def is_edited(run: Journal, step: int | None = None) -> bool:
    """Whether a person's edit lies behind the answer, or behind that step."""
    return any(each["by"] == BY_EDIT for each in run.steps[:step]) or any(
        each["edited"] for each in run.given
    )


def quotable(run: Journal, step: int | None) -> list[str]:
    """The texts that a passage may come from. The first is what a note of the whole holds."""
    if step is None:
        return [run.end["stdout"]] if run.end else []
    if not 1 <= step <= len(run.steps):
        return []
    exchange = run.steps[step - 1]
    words = answer_in(exchange["reply"]) if exchange["import"] == "infer" else None
    return [*([words] if isinstance(words, str) else []), exchange["reply"], exchange["request"]]


def conversation(earlier: Journal) -> str:
    """What stands before a follow-up's question."""
    assert earlier.end
    task = "\n".join(earlier.start["args"])
    opening = "" if _is_follow_up(task) else _OPENING
    return f"{opening}{task.strip()}\n\nEarlier answer:\n{earlier.end['stdout'].strip()}{_NEWEST}"


def _is_follow_up(task: str) -> bool:
    return task.startswith(_OPENING) and _NEWEST in task


def parts_of(start: Start) -> Parts:
    """The words alone tell a follow-up, as one in format 1 cites nothing."""
    first, *others = start["args"] or [""]
    notes = notes_text([each for each in start.get("given", []) if each["kind"] == "note"])
    own = first.removesuffix(notes).removesuffix("\n\n") if notes else first
    carried, _, question = own.rpartition(_NEWEST) if _is_follow_up(own) else ("", "", own)
    parts: Parts = {"carried": carried, "question": "\n".join([question, *others]), "notes": notes}
    return {**parts, "inputs": inputs} if (inputs := shown_inputs(start["args"])) else parts


def notes_text(notes: Sequence[Excerpt]) -> str:
    """What stands after the task."""
    return "\n\n".join(map(_quotation, notes))


def _quotation(note: Excerpt) -> str:
    part = "the answer" if note["step"] is None else f"step {note['step']}"
    edited = ", which rests on a person's edit" if note["edited"] else ""
    # Longer than any in the text, so that a note cannot pass for two.
    fence = '"' * max([3, *(len(run) + 1 for run in re.findall('"+', note["text"]))])
    source = f"Note from {part} of run {note['fingerprint'][:12]}{edited}:"
    return f"{source}\n{fence}\n{note['text']}\n{fence}"


def is_in_task(run: Journal) -> bool:
    """As far as it shows without the earlier runs."""
    task = "".join(run.start["args"][:1])
    notes = [each for each in run.given if each["kind"] == "note"]
    follows = len(run.given) - len(notes)
    return task.endswith(notes_text(notes)) and follows <= int(_is_follow_up(task))


def is_true(citation: Citation, run: Journal, earlier: Journal) -> bool:
    if not earlier.end or citation["card"] != earlier.start["card"]["id"]:
        return False
    if citation["kind"] == "follow":
        return citation == follow(earlier) and run.start["args"][0].startswith(conversation(earlier))
    step = citation["step"]
    return citation["edited"] == is_edited(earlier, step) and any(
        citation["text"] in text for text in quotable(earlier, step)
    )
