"""The history: the runs kept under WEARER_HOME."""

from collections.abc import Iterable
from dataclasses import replace

from wearer.api.results import Result, RunSummary, as_error
from wearer.core.notes.flags import resting_on
from wearer.core.runs.export import exportable
from wearer.core.runs.handover import handed_back
from wearer.core.runs.proof import read_proof
from wearer.core.runs.run import Outcome
from wearer.core.shapes.notes import Note
from wearer.core.shapes.records import Bundle
from wearer.native.store.history import Store
from wearer.native.store.notebook import bundled, notebook


def history(words: str = "") -> list[RunSummary]:
    """The stored runs, newest first. Each of `words` must be in a run's card id or its task's beginning."""
    with Store() as store:
        rows = store.listing()
    return [
        RunSummary(
            id=row.id,
            card=row.card,
            hash=row.shell,
            task=row.task,
            status=row.outcome["status"] if row.outcome else "unfinished",
            exit_code=row.outcome["exit_code"] if row.outcome else None,
            error=as_error(row.outcome["error"]) if row.outcome else None,
            steps=row.steps,
            started_ms=row.started_ms,
            updated_ms=row.updated_ms,
            data_files=tuple(row.data_files),
            edited=bool(row.edited),
        )
        for row in rows
        if all(word in f"{row.card} {row.task}".casefold() for word in words.casefold().split())
    ]


def open_run(run: str) -> Result:
    """A stored run with its proof. Raises WearerError if there is none."""
    with Store() as store:
        stored = store.read(run)
    (stdout, stderr), proof, warnings = stored.output, stored.proof, stored.warnings
    outcome = stored.outcome or Outcome("stopped").to_json()
    result = Result.of(
        {**outcome, **handed_back(stderr), "stdout": stdout, "warnings": warnings, "proof": proof}, run
    )
    return result if stored.outcome else replace(result, status="unfinished")


def export_run(run: str, *, evidence: bool = False) -> Bundle:
    """A stored run's proof. With `evidence`, it holds the stored runs that it rests on, each in full."""
    with Store() as store:
        proof = store.read(run).proof
        return exportable(read_proof(bundled(proof, store) if evidence else proof)[1])


def delete_run(run: str | Iterable[str]) -> list[Note]:
    """Deletes a run, or several. Returns the notes that rested on them, which stay and are flagged.

    A shell goes too, unless a mount or another run has it. Raises WearerError for an unknown id, and then
    deletes none.
    """
    with Store() as store:
        before = notebook(store)
        store.delete([run] if isinstance(run, str) else list(run))
        gone = [each["fingerprint"] for each in before["runs"] if not store.ending_with(each["fingerprint"])]
        return resting_on(gone, before)
