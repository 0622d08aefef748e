"""The SQLite file under WEARER_HOME: its owner's alone, and open in several processes at once."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from wearer.errors import Code, Refused

_BUSY_SECONDS = 15
_STILL_BUSY_SECONDS = 0.1
# The files that this process has waited for in vain, and not written since. It does not wait so long again.
_locked: set[Path] = set()
# One entry for each `user_version`. A change is a new entry.
_MIGRATIONS = [
    (
        "CREATE TABLE shells (hash TEXT PRIMARY KEY, data BLOB NOT NULL)",
        """CREATE TABLE runs (
            n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, shell TEXT NOT NULL REFERENCES shells,
            label TEXT NOT NULL, started_ms INTEGER NOT NULL, updated_ms INTEGER NOT NULL,
            terms TEXT NOT NULL, outcome TEXT)""",
        """CREATE TABLE entries (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, n INTEGER NOT NULL,
            hash TEXT NOT NULL, kind TEXT NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (run, n))""",
        """CREATE TABLE outputs (
            run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE, streams TEXT NOT NULL)""",
        "CREATE TABLE accounts (id TEXT PRIMARY KEY, version INTEGER NOT NULL, spent TEXT NOT NULL)",
        """CREATE TABLE intents (
            n INTEGER PRIMARY KEY, run TEXT NOT NULL, id TEXT NOT NULL, intent TEXT NOT NULL,
            UNIQUE (run, id))""",
        """CREATE TABLE mounts (
            n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, shell TEXT NOT NULL REFERENCES shells,
            mount TEXT NOT NULL)""",
        "CREATE TABLE notes (id TEXT PRIMARY KEY, note TEXT NOT NULL)",
        "CREATE INDEX endings ON entries (hash) WHERE kind = 'end'",
        """CREATE TABLE mcp_runs (
            run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
            name TEXT NOT NULL, call TEXT, prompt TEXT NOT NULL)""",
    )
]


class Database:
    """Opens the file at first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    @contextlib.contextmanager
    def transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Raises Refused, whatever is wrong with the file or with the JSON in it."""
        try:
            db = self._connection = self._connection or self._open()
            db.rollback()  # Ctrl-C may have left one open
            db.execute(f"PRAGMA busy_timeout = {self._patience * 1000:.0f}")
            with db:
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield db
            if writing:
                _locked.discard(self.path)
        except (OSError, sqlite3.Error, ValueError, LookupError) as error:
            if _is_busy(error):
                _locked.add(self.path)
            raise self._unusable(_explained(error)) from None

    @property
    def _patience(self) -> float:
        return _STILL_BUSY_SECONDS if self.path in _locked else _BUSY_SECONDS

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # SQLite gives its -wal and -shm files the mode of this one.
        with contextlib.suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)
        if self.path.is_file() and self.path.stat().st_mode & 0o077:
            self.path.chmod(0o600)
        with contextlib.ExitStack() as on_failure:
            db = sqlite3.connect(self.path, timeout=self._patience, isolation_level=None)
            on_failure.callback(db.close)
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            if self._version(db) < len(_MIGRATIONS):
                self._migrate(db)
            on_failure.pop_all()
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(_MIGRATIONS):
            raise self._unusable("a newer wearer wrote it. Use that one, or set WEARER_HOME elsewhere")
        return version

    def _migrate(self, db: sqlite3.Connection) -> None:
        _use_wal(db, self._patience)
        with db:
            db.execute("BEGIN IMMEDIATE")
            # Read again, as another process may have been first.
            for statements in _MIGRATIONS[self._version(db) :]:
                for statement in statements:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")

    def _unusable(self, why: str) -> Refused:
        return Refused(Code.STORAGE, f"The history in {self.path} cannot be used: {why}.")


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def _explained(error: Exception) -> str:
    """Only a damaged file is to be moved aside, as the runs, mounts and ledger of payments go with it."""
    if _is_busy(error):
        return "another program has it locked. Let that program finish, or close it"
    why = getattr(error, "strerror", None) or error
    if isinstance(error, OSError | sqlite3.OperationalError):
        return f"{why}. Make room and check that it can be written, or set WEARER_HOME elsewhere"
    return f"{why}. If it is damaged, move it aside, or set WEARER_HOME elsewhere"


def _use_wal(db: sqlite3.Connection, seconds: float) -> None:
    # SQLite does not wait for the lock that this change needs.
    deadline = time.monotonic() + seconds
    while True:
        try:
            db.execute("PRAGMA auto_vacuum = FULL")  # only an empty file takes this
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not _is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
