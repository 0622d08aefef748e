"""What the terminal's store and files say today about the runs that notes and proofs cite."""

import contextlib
import hashlib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from wearer.core.notes.flags import reviewed
from wearer.core.runs.evidence import to_bundle
from wearer.core.runs.journal import with_evidence
from wearer.core.runs.proof import read_proof
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.notes import KnownRun, Note, Notebook
from wearer.core.shapes.records import Bundle, Citation, Proof
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.native.store.history import Store, StoredRun


def notebook(store: Store, only: list[Note] | None = None) -> Notebook:
    """With the runs behind all notes, or behind `only` these.

    A run was replayed when its note was kept. It verifies still if its chain and its shell are whole.
    """

    @cache
    def has_shell(digest: str) -> bool:
        shell = store.shell(digest)
        return bool(shell and shell.digest == digest)

    def known(fingerprint: str) -> KnownRun | None:
        if (run_id := store.ending_with(fingerprint)) is None:
            return None
        with contextlib.suppress(Refused):
            stored = store.read(run_id)
            card, run = read_proof(stored.proof)
            if run.fingerprint == fingerprint and has_shell(card.content_hash):
                datasets, now = run.start["datasets"], files_now(stored)
                return {
                    "fingerprint": fingerprint,
                    "given": run.given,
                    "datasets": datasets,
                    "warnings": stored.warnings,
                    "files_now": now,
                }
        return {"fingerprint": fingerprint, "given": [], "datasets": [], "refuted": True}

    def files_now(stored: StoredRun) -> list[DataFile]:
        pairs = zip(stored.proof["start"]["datasets"], stored.terms.get("data", []), strict=False)
        return [{"name": file["name"], "sha256": now} for file, path in pairs if (now := sha256(path))]

    sha256, notes = cache(_sha256), store.notes()
    cited = [note["fingerprint"] for note in (notes if only is None else only)]
    runs: dict[str, KnownRun | None] = {}
    for fingerprint in cited:  # it grows on the way
        if fingerprint not in runs:
            run = runs[fingerprint] = known(fingerprint)
            cited += [each["fingerprint"] for each in run["given"]] if run else []
    return {"notes": notes, "runs": list(filter(None, runs.values())), "today": date.today().isoformat()}


def _sha256(path: str) -> str | None:
    with contextlib.suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def named_notes(store: Store, names: object) -> list[Note]:
    """As they are stored now, with their flags. Each name is an id, or a note."""
    given = names if isinstance(names, list | tuple) else [names]
    ids: list[Any] = [name.get("id") if isinstance(name, dict) else name for name in given]
    if not all(isinstance(each, str) for each in ids):
        raise WrongCall("A note is named by its id.")
    stored = {note["id"]: note for note in store.notes()}
    if unknown := [each for each in ids if each not in stored]:
        raise Refused(Code.NO_NOTE, f"No note has the id {quoted(unknown[0])}. `wearer notes` lists them.")
    flagged = {note["id"]: note for note in reviewed(notebook(store, [stored[each] for each in ids]))}
    return [flagged[each] for each in ids]


def bundled(proof: Proof, store: Store) -> Bundle:
    """With those of the runs behind it that are stored."""
    proofs: dict[str, Proof] = {}

    def given_to(fingerprint: str) -> list[Citation] | None:
        if (run_id := store.ending_with(fingerprint)) is None:
            return None
        try:
            proofs[fingerprint] = store.read(run_id).proof
            return read_proof(proofs[fingerprint])[1].given
        except Refused as error:
            raise Refused(
                error.code,
                f"This run rests on the stored run {run_id}, whose record is damaged. "
                f"Delete that one (wearer runs delete {run_id}), and resume its proof if you have a copy.",
            ) from None

    cited = read_proof(proof)[1].given if "given" in proof["start"] else []
    return with_evidence(proof, [proofs[each] for each in to_bundle(cited, given_to)])
