"""The terminal's runs, mounts and notes. A run's chain only grows, so no process undoes another's work."""

import contextlib
import json
import os
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self, TypedDict

from wearer.core.ports import now_ms
from wearer.core.runs.inputs import task_in_words
from wearer.core.runs.journal import format_of
from wearer.core.runs.settings import Attached
from wearer.core.runs.warnings import run_warnings
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.notes import Note
from wearer.core.shapes.options import BudgetJson, Mode, SecretJson
from wearer.core.shapes.payments import PayJson
from wearer.core.shapes.records import BY_EDIT, End, OutcomeJson, PrivateNotes, Proof, Start, Step
from wearer.core.shells.shell import Shell
from wearer.errors import Code, Refused, quoted
from wearer.native.places import home
from wearer.native.store.database import Database
from wearer.native.store.mount import Mount

ID_LENGTH = 12
_TASK_SHOWN = 200
# An edited step, and a start that cites one. No text can hold these, as its quotation marks are escaped.
_EDIT_MARKS = json.dumps({"by": BY_EDIT})[1:-1], json.dumps({"edited": True})[1:-1]

Output = tuple[str, str]  # stdout and stderr


class StoredTerms(TypedDict, total=False):
    """Those of a run's terms that it needs to go on."""

    hosts: list[str]
    approvals: dict[str, Mode]
    private: bool
    budget: BudgetJson
    warnings: list[str]
    data: list[str]  # the paths of the files for `query`
    secrets: list[SecretJson]  # each with its variable's name, and an empty value
    by_turns: bool
    pay: PayJson
    pay_seal: str


class StoredRun(NamedTuple):
    id: str
    proof: Proof
    terms: StoredTerms
    outcome: OutcomeJson | None  # None while it is live, or after it was killed
    output: Output
    private: dict[int, PrivateNotes]

    @property
    def warnings(self) -> list[str]:
        return [*self.terms.get("warnings", []), *run_warnings(self.proof["steps"])]


class Listed(NamedTuple):
    id: str
    shell: str
    steps: int
    started_ms: int
    updated_ms: int
    edited: int
    data_files: list[str]
    outcome: OutcomeJson | None
    card: str
    task: str


class Progress(NamedTuple):
    """A run as one process has it now."""

    proof: Proof
    shell: Shell
    terms: StoredTerms
    outcome: OutcomeJson | None = None
    output: Output = ("", "")
    private: Mapping[int, PrivateNotes] = {}


class Store:
    """For one thread. Its methods raise Refused. Reading creates no file."""

    def __init__(self) -> None:
        self._database = Database(home() / "runs.sqlite")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def _exists(self) -> bool:
        return os.path.exists(self._database.path)  # noqa: PTH110 (never raises)

    def save(self, run_id: str, progress: Progress) -> str:
        """Commits what is new. Returns the run's id, which is another if the stored run went another way."""
        proof = progress.proof
        chain: list[Start | Step | End] = [proof["start"], *proof["steps"]]
        chain += [proof["end"]] if proof["end"] else []
        with self._database.transaction(writing=True) as db:
            run, stored = _row(db, run_id), 0
            if run is not None:
                stored = db.execute("SELECT max(n) + 1 FROM entries WHERE run = ?", (run,)).fetchone()[0] or 0
                last = min(stored, len(chain)) - 1
                shared = "SELECT 1 FROM entries WHERE run = ? AND n = ? AND hash = ?"
                if not db.execute(shared, (run, last, chain[last]["hash"])).fetchone():
                    run, stored, run_id = None, 0, secrets.token_hex(ID_LENGTH // 2)
                elif stored > len(chain) or (stored == len(chain) and proof["end"]):
                    return run_id  # it is further on than we are, or finished
            run = _insert(db, run_id, progress) if run is None else run
            for n, entry in enumerate(chain[stored:], stored):
                kind = "start" if n == 0 else "step" if n <= len(proof["steps"]) else "end"
                beside = {"private": progress.private[n]} if kind == "step" and n in progress.private else {}
                values = run, n, entry["hash"], kind, json.dumps({**entry, **beside})
                db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", values)
            _update(db, run, progress)
        return run_id

    def read(self, run_id: str) -> StoredRun:
        if not self._exists:
            raise _no_run(run_id)
        with self._database.transaction() as db:
            run = _existing(db, run_id)
            terms, outcome = db.execute("SELECT terms, outcome FROM runs WHERE n = ?", (run,)).fetchone()
            rows = db.execute("SELECT kind, entry FROM entries WHERE run = ? ORDER BY n", (run,)).fetchall()
            chain = [json.loads(entry) for _, entry in rows]
            fingerprint = chain[-1]["hash"]
            end = chain.pop() if rows[-1][0] == "end" else None
            start, *steps = chain
            private = {step["n"]: step.pop("private") for step in steps if "private" in step}
            proof = Proof(format=format_of(start), fingerprint=fingerprint, start=start, steps=steps, end=end)
            output = (end["stdout"], end["stderr"]) if end else _output(db, run)
            return StoredRun(run_id, proof, json.loads(terms), json.loads(outcome), output, private)

    def listing(self) -> list[Listed]:
        """Newest first."""
        if not self._exists:
            return []
        with self._database.transaction() as db:
            rows = db.execute(
                """SELECT id, shell, (SELECT count(*) FROM entries WHERE run = runs.n AND kind = 'step'),
                started_ms, updated_ms,
                EXISTS (SELECT 1 FROM entries WHERE run = runs.n
                    AND (instr(entry, ?) OR n = 0 AND instr(entry, ?))),
                CASE WHEN json_valid(terms) THEN json_extract(terms, '$.data') END, outcome, label
                FROM runs ORDER BY n DESC""",
                _EDIT_MARKS,
            )
            return [
                Listed._make([*row, json.loads(data or "[]"), json.loads(outcome), *json.loads(label)])
                for *row, data, outcome, label in rows
            ]

    def delete(self, run_ids: Sequence[str]) -> None:
        """All of them, or none."""
        if not run_ids:
            return
        if not self._exists:
            raise _no_run(run_ids[0])
        with self._database.transaction(writing=True) as db:
            db.executemany("DELETE FROM runs WHERE n = ?", [(_existing(db, each),) for each in run_ids])
            _drop_unused_shells(db)

    def ending_with(self, fingerprint: str) -> str | None:
        """The id of the ended run that has this fingerprint."""
        if not self._exists:
            return None
        with self._database.transaction() as db:
            found = "SELECT id FROM entries JOIN runs ON run = runs.n WHERE kind = 'end' AND hash = ?"
            row = db.execute(found, (fingerprint,)).fetchone()
            return row[0] if row else None

    def files_read(self) -> list[tuple[int, list[Attached]]]:
        """For each run that had data, when it started, and its files as it read them."""
        if not self._exists:
            return []
        with self._database.transaction() as db:
            rows = db.execute(
                """SELECT started_ms, json_extract(terms, '$.data'), json_extract(entry, '$.datasets')
                FROM runs JOIN entries ON run = runs.n AND entries.n = 0
                WHERE CASE WHEN json_valid(terms) AND json_valid(entry)
                THEN json_array_length(terms, '$.data') AND json_array_length(entry, '$.datasets') END
                ORDER BY runs.n"""
            )
            return [(at, _as_read(json.loads(paths), json.loads(files))) for at, paths, files in rows]

    def notes(self) -> list[Note]:
        if not self._exists:
            return []
        with self._database.transaction() as db:
            return [json.loads(note) for (note,) in db.execute("SELECT note FROM notes ORDER BY rowid")]

    def save_note(self, note: Note) -> None:
        with self._database.transaction(writing=True) as db:
            db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (note["id"], json.dumps(note)))

    def delete_note(self, note_id: str) -> None:
        with self._database.transaction(writing=True) as db:
            db.execute("DELETE FROM notes WHERE id = ?", (note_id,))

    def mount(self, mount: Mount, shell: Shell) -> None:
        with self._database.transaction(writing=True) as db:
            _keep_shell(db, shell)
            db.execute(
                """INSERT INTO mounts VALUES (NULL, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET shell = excluded.shell, mount = excluded.mount""",
                (mount.id, shell.digest, json.dumps(mount.to_json())),
            )
            _drop_unused_shells(db)

    def unmount(self, card_id: str) -> bool:
        """Whether it was mounted."""
        if not self._exists:
            return False
        with self._database.transaction(writing=True) as db:
            removed = db.execute("DELETE FROM mounts WHERE id = ?", (ascii(card_id)[1:-1],)).rowcount
            _drop_unused_shells(db)
        return bool(removed)

    def mounts(self) -> dict[str, Mount]:
        """By id, in the order in which they were first mounted."""
        if not self._exists:
            return {}
        with self._database.transaction() as db:
            rows = db.execute("SELECT id, mount FROM mounts ORDER BY n")
            return {card_id: Mount(**json.loads(mount)) for card_id, mount in rows}

    def shell(self, digest: str) -> Shell | None:
        """None too if the store is unusable, as there are other places to look."""
        if self._exists:
            with contextlib.suppress(Refused), self._database.transaction() as db:
                row = db.execute("SELECT data FROM shells WHERE hash = ?", (digest,)).fetchone()
                return Shell(row[0]) if row else None
        return None


def _row(db: sqlite3.Connection, run_id: str) -> int | None:
    row = db.execute("SELECT n FROM runs WHERE id = ?", (ascii(run_id)[1:-1],)).fetchone()
    return row[0] if row else None


def _existing(db: sqlite3.Connection, run_id: str) -> int:
    run = _row(db, run_id)
    if run is None:
        raise _no_run(run_id)
    return run


def _keep_shell(db: sqlite3.Connection, shell: Shell) -> None:
    if not db.execute("SELECT 1 FROM shells WHERE hash = ?", (shell.digest,)).fetchone():
        db.execute("INSERT INTO shells VALUES (?, ?)", (shell.digest, shell.data))


def _drop_unused_shells(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM shells WHERE hash NOT IN (SELECT shell FROM runs UNION SELECT shell FROM mounts)")


def _insert(db: sqlite3.Connection, run_id: str, progress: Progress) -> int:
    shell, start = progress.shell, progress.proof["start"]
    _keep_shell(db, shell)
    label = json.dumps([start["card"]["id"], task_in_words(start["args"])[:_TASK_SHOWN]])
    values = run_id, shell.digest, label, start["started_ms"]
    return db.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 0, '{}', NULL)", values).lastrowid or 0


def _update(db: sqlite3.Connection, run: int, progress: Progress) -> None:
    values = now_ms(), json.dumps(progress.terms), json.dumps(progress.outcome), run
    db.execute("UPDATE runs SET updated_ms = ?, terms = ?, outcome = ? WHERE n = ?", values)
    if progress.proof["end"]:
        db.execute("DELETE FROM outputs WHERE run = ?", (run,))
    elif progress.outcome:
        # A resumed run that stops early has not yet printed again all that it once did.
        longer = [max(pair, key=len) for pair in zip(progress.output, _output(db, run), strict=True)]
        db.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", (run, json.dumps(longer)))


def _output(db: sqlite3.Connection, run: int) -> Output:
    row = db.execute("SELECT streams FROM outputs WHERE run = ?", (run,)).fetchone()
    stdout, stderr = json.loads(row[0]) if row else ("", "")
    return stdout, stderr


def _as_read(paths: list[str], files: list[DataFile]) -> list[Attached]:
    return [
        Attached(file["name"], path, file.get("reading")) for path, file in zip(paths, files, strict=False)
    ]


def _no_run(run_id: str) -> Refused:
    return Refused(Code.NO_RUN, f"No stored run has the id {quoted(run_id)}. `wearer runs` lists them.")
