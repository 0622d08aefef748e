"""Notes: passages of stored runs, kept under WEARER_HOME, that can go with a later task."""

from collections.abc import Sequence
from datetime import date

from wearer.api.runs import NoteName
from wearer.core.notes.excerpts import keep
from wearer.core.notes.flags import reviewed
from wearer.core.notes.offers import offered
from wearer.core.runs import citations
from wearer.core.runs.proof import read_proof
from wearer.core.runs.request import picked
from wearer.core.shapes.notes import Note, NoteRequest
from wearer.errors import WrongCall
from wearer.native.resolve.names import Name
from wearer.native.store.history import Store
from wearer.native.store.notebook import bundled, named_notes, notebook
from wearer.native.store.records import Record
from wearer.native.verification import verify


def keep_note(
    run: str,
    passage: str | None = None,
    *,
    step: int | None = None,
    until: date | str | None = None,
    replaces: NoteName | None = None,
) -> Note:
    """Verifies a stored run, and keeps its answer, or a passage of it or of a step. Raises WearerError."""
    with Store() as store:
        older = None if replaces is None else named_notes(store, [replaces])[0]
        stored = store.read(run)
        # The runs behind it are held against its citations, and not replayed again.
        _, journal = read_proof(bundled(stored.proof, store))
        verdict = verify(Record(stored.proof, stored=stored), Name(), store)
        day = f"{until:%Y-%m-%d}" if isinstance(until, date) else until
        request: NoteRequest = {"step": step, "passage": passage, "until": day, "replaces": older}
        note = keep(journal, verdict, {**request, "kept": store.notes()})
        store.save_note(note)
        return named_notes(store, [note])[0]


def list_notes() -> list[Note]:
    """All of them, newest first, each with its flags."""
    with Store() as store:
        return reviewed(notebook(store))


def search_notes(task: str) -> list[Note]:
    """Those that are likely to bear on a task, best first. A flagged note is never among them."""
    if not isinstance(task, str):
        raise WrongCall("`task` must be text.")
    with Store() as store:
        return offered(task, notebook(store))


def notes_text(notes: Sequence[NoteName] | NoteName) -> str:
    """Exactly what `wear(notes=…)` puts after the task. Raises WearerError for a flagged or unknown note."""
    with Store() as store:
        return citations.notes_text(picked(named_notes(store, notes)))


def delete_note(note: NoteName) -> None:
    """Its run stays, and so do the proofs that cite it. Raises WearerError for an unknown id."""
    with Store() as store:
        store.delete_note(named_notes(store, [note])[0]["id"])
