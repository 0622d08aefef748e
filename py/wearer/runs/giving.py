"""Joins the notes that a wearer picked, and the run that it follows up, to a task."""

from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.runs import citations
from wearer.runs.proof import is_citation, read_proof
from wearer.runs.warnings import inherited, run_warnings
from wearer.shapes.options import Giving
from wearer.shapes.records import Citation, CitedNote


def with_given(args: list[str], choices: Giving) -> tuple[list[str], list[Citation], list[str]]:
    """The arguments as the hermit gets them, what its proof cites, and the warnings that come with that."""
    notes, followed = picked(choices.get("notes")), choices.get("follow")
    if not notes and followed is None:
        return args, [], []
    task, given = "".join(args[:1]), list[Citation]()
    warnings = [
        warning
        for note in choices.get("notes") or ()
        for warning in inherited(note["fingerprint"], note.get("warnings", []))
    ]
    if followed is not None:
        _, earlier = read_proof(followed)
        if not earlier.end:
            raise Refused(Code.UNFINISHED, "That run has no answer to follow up yet. Resume it first.")
        if not task.strip():
            raise Refused(Code.BAD_TASK, "A follow-up needs a question. Give one as the task.")
        task = citations.conversation(earlier) + task
        given.append(citations.follow(earlier))
        warnings += inherited(earlier.fingerprint, run_warnings(earlier.steps))
    given += notes
    if len(given) > citations.MAX_CITATIONS:
        raise Refused(Code.BAD_NOTE, f"A task can cite {citations.MAX_CITATIONS} notes and runs. Pick fewer.")
    return ["\n\n".join(filter(None, [task, citations.notes_text(notes)])), *args[1:]], given, warnings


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
