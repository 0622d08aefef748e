"""What a caller asks for. Every way in reads its options here, once, and passes on only the result."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wearer.core.runs import citations
from wearer.core.runs.inputs import input_warnings
from wearer.core.runs.journal import Journal
from wearer.core.runs.proof import is_citation, read_proof
from wearer.core.runs.settings import Attached, Settings, read_settings
from wearer.core.runs.warnings import inherited, run_warnings
from wearer.core.shapes.forms import InputDocument
from wearer.core.shapes.options import Rewind
from wearer.core.shapes.records import Citation, CitedNote, Step
from wearer.core.text import parse_json
from wearer.errors import Code, Refused, WearerError, WrongCall, quoted
from wearer.models.choice import BrainChoice, read_brain


class Task(NamedTuple):
    """With the notes and the earlier run that were joined to it."""

    args: Sequence[str] = ()  # as the hermit gets them
    warnings: Sequence[str] = ()  # about a document or an earlier run that went into them
    given: Sequence[Citation] = ()
    followed: Journal | None = None
    inputs: Mapping[str, Any] | None = None  # `merge` makes an argument of them, as it has the card
    documents: Sequence[InputDocument] = ()  # that the first argument was read from

    @property
    def words(self) -> Sequence[str]:
        """The arguments that were typed, and not read from a document."""
        return self.args[1:] if self.documents else self.args


@dataclass(frozen=True)
class Request:
    task: Task = field(default_factory=Task)
    # What is wrong with a brain matters only to a run that turns out to need one.
    brain: BrainChoice | WearerError | None = None
    settings: Settings = field(default_factory=Settings)
    rewind: Rewind | None = None
    accept: Step | None = None
    replies_from: Journal | None = None
    is_draft: bool = False  # its terms are wanted before it has its inputs


def read_request(options: Mapping[str, Any], data: Sequence[Attached] | None = None) -> Request:
    """Raises WrongCall for what makes no sense, and Refused for what cannot be used."""
    try:
        brain: BrainChoice | WearerError = read_brain(options.get("brain"))
    except WearerError as error:
        brain = error
    task, settings = read_task(options), read_settings(options, data)
    # These two can be checked only against the run that they refer to.
    return Request(task, brain, settings, options.get("rewind"), options.get("accept"))


def read_task(options: Mapping[str, Any]) -> Task:
    args, notes, follow = read_args(options), picked(options.get("notes")), options.get("follow")
    warnings = read_texts(options.get("warnings"), "`warnings` must be a list of texts.")
    inputs = _inputs(options.get("inputs"))
    warnings += input_warnings(inputs)
    if not notes and follow is None:
        return Task(args, warnings, inputs=inputs, documents=options.get("documents") or ())
    if words := [each for each in inputs.values() if isinstance(each, str) and each.strip()]:
        args = [*filter(None, args), *words]
    question, given, followed = "".join(args[:1]), list[Citation](), None
    if follow is not None:
        _, followed = read_proof(follow)
        if not followed.end:
            raise Refused(Code.UNFINISHED, "That run has no answer to follow up yet. Resume it first.")
        if not question.strip():
            raise Refused(Code.BAD_TASK, "A follow-up needs a question. Give one as the task.")
        question = citations.conversation(followed) + question
        given.append(citations.follow(followed))
        warnings += inherited(followed.fingerprint, run_warnings(followed.steps))
    for note in options.get("notes") or ():
        warnings += inherited(note["fingerprint"], note.get("warnings", []))
    if len(given) + len(notes) > citations.MAX_CITATIONS:
        raise Refused(Code.BAD_NOTE, f"A task can cite {citations.MAX_CITATIONS} notes and runs. Pick fewer.")
    whole = "\n\n".join(filter(None, [question, citations.notes_text(notes)]))
    return Task([whole, *args[1:]], warnings, [*given, *notes], followed, inputs)


def read_args(options: Mapping[str, Any]) -> list[str]:
    task, args = options.get("task"), options.get("args")
    if task is not None and args is not None:
        raise WrongCall("Pass `task` or `args`, not both.")
    return read_texts(args if task is None else [task], "`task` must be text, and `args` a list of texts.")


def _inputs(given: object) -> dict[str, Any]:
    try:
        if isinstance(given, dict | None):
            return dict(parse_json(json.dumps(given or {})))
    except (TypeError, ValueError, RecursionError) as error:
        raise WrongCall(
            f"`inputs` must hold texts, numbers, booleans, dates and documents: {error}."
        ) from None
    raise WrongCall("`inputs` must give each value by its name.")


def read_texts(given: object, otherwise: str) -> list[str]:
    if not isinstance(given, list | None) or not all(isinstance(each, str) for each in given or ()):
        raise WrongCall(otherwise)
    return list(given or ())


def picked(notes: object) -> list[CitedNote]:
    """Each once. A flagged note is refused."""
    wrong = WrongCall("`notes` must be a list of notes, as they were listed.")
    if not isinstance(notes, list | None):
        raise wrong
    cited = {}
    for note in notes or []:
        try:
            cited[note["id"]] = citations.cite(note)
            flags = " ".join(flag["message"] for flag in note["flags"])
        except (TypeError, KeyError):
            raise wrong from None
        if not is_citation(cited[note["id"]]):
            raise wrong
        if flags:
            raise Refused(
                Code.FLAGGED_NOTE,
                f"The note {quoted(note['id'])} is flagged. {flags} Leave it out, or keep a new one.",
            )
    return list(cited.values())
