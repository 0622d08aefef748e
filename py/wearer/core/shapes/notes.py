"""What the wearer remembers between runs. docs/notes.md describes it."""

from typing import Annotated, Literal, NotRequired, TypedDict

from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.records import Citation, Excerpt

FlagKind = Literal["run_deleted", "unverified", "data_changed", "replaced", "expired"]


class Flag(TypedDict):
    kind: FlagKind
    inherited: Annotated[bool, "The fault lies with a note or a run that this note's run was given."]
    message: str


class Note(Excerpt):
    """A host stores it under its `id`, in place of any other with that id."""

    id: Annotated[str, "Follows from the run, the step and the text."]
    task: Annotated[str, "The beginning of its run's task."]
    kept_ms: int
    replaces: Annotated[list[str], "The ids of the notes that it takes the place of."]
    flags: Annotated[list[Flag], "As of the last review. A stored note has none."]
    warnings: Annotated[list[str], "Its run's, as of the last review."]


class NoteRequest(TypedDict, total=False):
    step: Annotated[int | None, "Without one, the run's answer."]
    passage: Annotated[str | None, "Without one, the whole answer or reply."]
    until: Annotated[str | None, "The last day on which it holds, as YYYY-MM-DD."]
    replaces: Note | None
    kept: Annotated[list[Note], "The stored notes. One that is kept again goes on replacing what it did."]


class KnownRun(TypedDict):
    """What a host knows of a stored run that has ended."""

    fingerprint: str
    given: Annotated[list[Citation], "From its start."]
    datasets: Annotated[list[DataFile], "From its start."]
    warnings: NotRequired[list[str]]
    files_now: NotRequired[Annotated[list[DataFile], "As they are, and are read, today. Matched by name."]]
    refuted: NotRequired[Annotated[bool, "It was checked again, and does not verify."]]


class Notebook(TypedDict):
    """All the stored notes, and at least the stored runs that they rest on."""

    notes: list[Note]
    runs: list[KnownRun]
    today: Annotated[str, "The wearer's own date, as YYYY-MM-DD."]
