"""What the terminal's store and files say today about the runs that notes and proofs cite."""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from wearer.core.notes.flags import reviewed
from wearer.core.runs.evidence import runs_behind, to_bundle
from wearer.core.runs.journal import with_evidence
from wearer.core.runs.proof import read_proof
from wearer.core.runs.settings import Attached
from wearer.core.shapes.hermits import DataFile, FileReading
from wearer.core.shapes.notes import KnownRun, Note, Notebook
from wearer.core.shapes.records import Bundle, Citation, Proof
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.native.store.history import Store, StoredRun


def notebook(store: Store, only: list[Note] | None = None, at_hand: Sequence[Attached] = ()) -> Notebook:
    """With the runs behind all notes, or behind `only` these. `at_hand` are the files of a run to come.

    A run was replayed when its note was kept. It verifies still if its chain and its shell are whole.
    """

    @cache
    def has_shell(digest: str) -> bool:
        shell = store.shell(digest)
        return bool(shell and shell.digest == digest)

    def given_to(fingerprint: str) -> list[Citation] | None:
        return known(fingerprint)["given"] if store.ending_with(fingerprint) else None

    @cache
    def known(fingerprint: str) -> KnownRun:
        with contextlib.suppress(Refused):
            stored = store.read(store.ending_with(fingerprint) or "")
            card, run = read_proof(stored.proof)
            if run.fingerprint == fingerprint and has_shell(card.content_hash):
                return {
                    "fingerprint": fingerprint,
                    "given": run.given,
                    "datasets": run.start["datasets"],
                    "warnings": stored.warnings,
                    "files_now": files_now(stored),
                }
        return {"fingerprint": fingerprint, "given": [], "datasets": [], "refuted": True}

    def files_now(stored: StoredRun) -> list[DataFile]:
        pairs = zip(stored.proof["start"]["datasets"], stored.terms.get("data", []), strict=False)
        return [
            {"name": file["name"], "sha256": now, "reading": reading}
            for file, path in pairs
            if (now := sha256(path))
            for reading in readings.get(os.path.realpath(path), [])
        ]

    notes, sha256 = store.notes(), cache(_sha256)
    cited = [note["fingerprint"] for note in (notes if only is None else only)]
    readings = _last_readings(store, at_hand) if cited else {}
    runs = list(map(known, runs_behind(cited, given_to)))
    return {"notes": notes, "runs": runs, "today": date.today().isoformat()}


def _last_readings(store: Store, at_hand: Sequence[Attached]) -> dict[str, list[FileReading]]:
    """By path, how the last run or mount to take a file reads it. One may take it twice."""
    mounts = [(mount.mounted_ms, mount.files) for mount in store.mounts().values()]
    uses = [files for _, files in sorted([*store.files_read(), *mounts], key=lambda use: use[0])]
    real, last = cache(os.path.realpath), dict[str, list[FileReading]]()
    for files in [*uses, at_hand]:
        for path in {real(file.place) for file in files}:
            last[path] = [file.reading or {} for file in files if real(file.place) == path]
    return last


def _sha256(path: str) -> str | None:
    with contextlib.suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def named_notes(store: Store, names: object, at_hand: Sequence[Attached] = ()) -> list[Note]:
    """As they are stored now, with their flags. Each name is an id, or a note."""
    given = names if isinstance(names, list | tuple) else [names]
    ids: list[Any] = [name.get("id") if isinstance(name, dict) else name for name in given]
    if not all(isinstance(each, str) for each in ids):
        raise WrongCall("A note is named by its id.")
    stored = {note["id"]: note for note in store.notes()}
    if unknown := [each for each in ids if each not in stored]:
        raise Refused(Code.NO_NOTE, f"No note has the id {quoted(unknown[0])}. `wearer notes` lists them.")
    book = notebook(store, [stored[each] for each in ids], at_hand)
    flagged = {note["id"]: note for note in reviewed(book)}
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
