"""Copies the rows out of an attached SQLite file. None of its schema reaches our database."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from wearer.errors import quoted
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.database import Database, connect, identifier
from wearer.inputs.datasets.reader import Reading, TooLarge, Unreadable

# Generated columns and looping pages can make a small file endless.
_MIN_SECONDS, _SECONDS_PER_MB, _SECONDS = 10, 5, 300
_LONGEST_COMPUTED = 1 << 20  # in a file that is smaller than this
_GENERATED = 2  # `hidden` in table_xinfo, for a column that is computed as it is read


def copy(reading: Reading, database: Database) -> None:
    with closing(connect()) as theirs:
        try:
            _open(reading, theirs)
            _copy_tables(reading, theirs, database)
        except (sqlite3.DatabaseError, UnicodeError) as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_FULL:
                raise
            if code in (sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_INTERRUPT):
                raise TooLarge(
                    "Reading it takes more room or time than a file of its size may. "
                    "Drop its generated columns, or export its tables as CSV."
                ) from None
            raise Unreadable(
                f"SQLite cannot read it ({quoted(error)}). Make a fresh copy with sqlite3's .backup command."
            ) from None


def _open(reading: Reading, theirs: sqlite3.Connection) -> None:
    with reading.source.open() as file:
        image = bytearray(file.read())
    if image[18:20] == b"\2\2":
        image[18:20] = b"\1\1"  # a database in memory cannot be in WAL mode
        reading.warn(
            "It is in WAL mode, so rows that are still in its -wal file are missing. "
            "To include them, close the program that uses it and attach it again."
        )
    theirs.deserialize(image)
    theirs.executescript("PRAGMA cell_size_check = ON; PRAGMA query_only = ON;")
    deadline = time.monotonic() + min(_SECONDS, _MIN_SECONDS + _SECONDS_PER_MB * (len(image) >> 20))
    theirs.set_progress_handler(lambda: time.monotonic() > deadline, 1000)

    def text(data: bytes) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError:
            reading.warn("Some of its text is not UTF-8, and shows � in those places.")
            return data.decode(errors="replace")

    theirs.text_factory = text


def _copy_tables(reading: Reading, theirs: sqlite3.Connection, database: Database) -> None:
    listed = theirs.execute(
        "SELECT CAST(name AS TEXT), type = 'table' AND rootpage > 0 FROM sqlite_master"
        " WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"
    ).fetchall()
    if computed := [name for name, stored in listed if not stored]:
        reading.warn(
            f"Left out its views and virtual tables: {quoted(', '.join(computed))}. "
            "To include one, store it with CREATE TABLE … AS SELECT."
        )
    # Not count(*), which is one step that the deadline cannot interrupt.
    sizes = {
        name: theirs.execute(f"SELECT count(1) FROM {identifier(name)} NOT INDEXED").fetchone()[0]
        for name, stored in listed
        if stored
    }
    total, done = sum(sizes.values()), 0
    allowance = Allowance(reading.source.size)
    longest = max(reading.source.size, _LONGEST_COMPUTED)

    def rows(name: str) -> Iterator[Any]:
        nonlocal done
        for row in theirs.execute(f"SELECT * FROM {identifier(name)} NOT INDEXED"):
            allowance.spend_on_cells(len(row))
            allowance.spend_on_text(sum([len(cell) for cell in row if type(cell) in (str, bytes)]))
            done += 1
            reading.reached(done / max(total, done))
            yield row

    for name in sizes:
        theirs.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, longest)
        described = theirs.execute(f"PRAGMA table_xinfo({identifier(name)})").fetchall()
        # Outside a STRICT table, ANY would turn "007" into 7.
        columns = [(row[1], "" if row[2].upper() == "ANY" else row[2]) for row in described]
        key = [at for _, at in sorted((row[5], at) for at, row in enumerate(described) if row[5])]
        # A row is computed whole before it can be measured.
        generated = sum(row[6] == _GENERATED for row in described)
        theirs.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(longest, allowance.total // max(1, generated)))
        database.add(reading.source.name, name, columns, rows(name), reading.warn, key)
