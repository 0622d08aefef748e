"""The in-memory database that tables are written to, and the names they get there."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from wearer.core.shapes.hermits import TableJson
from wearer.errors import quoted
from wearer.inputs.datasets.findings import Warn

MAX_STORED = 768 << 20
MAX_HEAP = 1 << 30  # the data, and whatever a query sorts or builds
MAX_VALUE = 16 << 20
_CELLS_PER_INSERT = 400
_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 80
_MAX_NAME = 200
_RESERVED = ("sqlite_", "pragma_", "json_each", "json_tree")


def connect() -> sqlite3.Connection:
    connection = sqlite3.connect(
        ":memory:", check_same_thread=False, isolation_level=None, cached_statements=0
    )
    # SQLite's only bound on memory covers the whole process and can never be raised, so it is a constant.
    connection.executescript(
        f"PRAGMA hard_heap_limit = {MAX_HEAP}; PRAGMA temp_store = MEMORY; PRAGMA trusted_schema = OFF;"
    )
    return connection


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _tidy(name: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name[:_MAX_NAME]).split())


def _claim(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while free.lower() in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(free.lower())
    return free


class Database:
    def __init__(self) -> None:
        self.connection = connect()
        self.connection.executescript(
            "PRAGMA page_size = 4096; PRAGMA journal_mode = OFF;"
            f"PRAGMA max_page_count = {MAX_STORED // 4096};"
        )
        self.tables: list[TableJson] = []
        self._taken: set[str] = set()

    def name_for(self, name: str) -> str:
        """What the next table would be called."""
        wanted = _tidy(name) or "data"
        return _claim(f"_{wanted}" if wanted.lower().startswith(_RESERVED) else wanted, set(self._taken))

    def add(
        self,
        file: str,
        name: str,
        columns: Sequence[tuple[str, str]],
        rows: Iterable[Sequence[Any]],
        warn: Warn,
        key: Sequence[int] = (),
    ) -> TableJson:
        """`columns` are names and types, and `key` the positions of those to index."""
        wanted, name = _tidy(name) or "data", self.name_for(name)
        self._taken.add(name.lower())
        if name != wanted:
            warn(f"The name {quoted(wanted)} is taken, so its table is {quoted(name)}.")
        names = column_names([column for column, _ in columns], warn)
        types = [kind for _, kind in columns]
        table, quoted_names = identifier(name), list(map(identifier, names))
        # A type from an attached database is untrusted text, too.
        declared = [kind if kind in ("", "INTEGER", "REAL", "TEXT") else identifier(kind) for kind in types]
        definitions = ", ".join(map(" ".join, zip(quoted_names, declared, strict=True)))
        self.connection.execute("BEGIN")
        self.connection.execute(f"CREATE TABLE {table} ({definitions})")
        stored = self._insert(table, len(names), iter(rows))
        if key:
            index = identifier(_claim(f"{name} (key)", self._taken))
            self.connection.execute(
                f"CREATE INDEX {index} ON {table} ({', '.join(quoted_names[at] for at in key)})"
            )
        self.connection.execute("COMMIT")
        first = self.connection.execute(f"SELECT * FROM {table} NOT INDEXED LIMIT {_PREVIEW_ROWS}")
        self.tables.append(
            {
                "name": name,
                "file": file,
                "rows": stored,
                "columns": [{"name": n, "type": t} for n, t in zip(names, types, strict=True)],
                "first_rows": [list(map(_preview, row)) for row in first],
                "part": "",
                "source": 0,
                "reading": {},
                "encoding": "",
            }
        )
        return self.tables[-1]

    def _insert(self, table: str, width: int, rows: Iterator[Sequence[Any]]) -> int:
        """Many rows to a statement, which takes about half the time of one each."""
        count = max(1, _CELLS_PER_INSERT // width)
        insert, one = f"INSERT INTO {table} VALUES ", f"({','.join('?' * width)})"
        rest: list[Any] = []

        def full_groups() -> Iterator[list[Any]]:
            while len(cells := list(chain.from_iterable(islice(rows, count)))) == count * width:
                yield cells
            rest.extend(cells)

        stored = self.connection.executemany(insert + ",".join([one] * count), full_groups()).rowcount
        if rest:
            self.connection.execute(insert + ",".join([one] * (len(rest) // width)), rest)
        return stored + len(rest) // width


def column_names(given: list[str], warn: Warn) -> list[str]:
    wanted = [_tidy(name) or f"column_{at + 1}" for at, name in enumerate(given)]
    # A made-up name must not displace one that the file really has.
    taken = {name.lower() for name in wanted}
    seen: set[str] = set()
    names = []
    for name in wanted:
        names.append(_claim(name, taken) if name.lower() in seen else name)
        seen.add(name.lower())
        if names[-1] != name:
            warn(f"The column name {quoted(name)} comes again, and there it is {quoted(names[-1])}.")
    return names


def _preview(value: object) -> str | None:
    if value is None:
        return None
    text = f"({len(value):,} bytes)" if isinstance(value, bytes) else str(value)
    return text if len(text) <= _PREVIEW_CHARACTERS else text[: _PREVIEW_CHARACTERS - 1] + "…"
