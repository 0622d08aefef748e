"""env.query: one read-only SELECT on the attached data. SQLite enforces that, whatever the text."""

import json
import math
import sqlite3
from contextlib import closing
from itertools import chain

from wearer.core.imports import Answer
from wearer.core.shapes.records import Notes
from wearer.core.text import encode, megabytes
from wearer.inputs.datasets import Dataset
from wearer.inputs.datasets.database import MAX_VALUE
from wearer.inputs.datasets.sql import cautions
from wearer.inputs.datasets.sql.advice import advise
from wearer.inputs.datasets.sql.columns import Columns
from wearer.inputs.datasets.sql.figures import Figures
from wearer.inputs.datasets.sql.functions import AGGREGATE_NAMES, Functions
from wearer.inputs.datasets.sql.patterns import MAX_PATTERN
from wearer.inputs.datasets.sql.statement import Statement
from wearer.inputs.datasets.sql.values import Unanswerable, Value, to_number
from wearer.inputs.datasets.sql.windows import over_empty_window

Row = tuple[Value, ...]

MAX_ROWS = 1000

_MAX_SQL = 1 << 20
_MAX_ERROR = 2000
_MAX_WARNINGS, _NOTED = 40, 5  # in a reply, and in a step's notes
_CHANGING = {"random", "randomblob"}
_TOO_LONG = f"the query is longer than {megabytes(_MAX_SQL)}"
_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE}
_PRAGMAS = ("table_info", "table_xinfo", "index_list", "index_info", "foreign_key_list")
_FORBIDDEN_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_LIMITS = {
    sqlite3.SQLITE_LIMIT_LENGTH: MAX_VALUE,
    sqlite3.SQLITE_LIMIT_SQL_LENGTH: 2 * _MAX_SQL,  # with room for what the checks add
    sqlite3.SQLITE_LIMIT_ATTACHED: 0,
    sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: MAX_PATTERN,  # one match cannot be interrupted
    sqlite3.SQLITE_LIMIT_EXPR_DEPTH: 200,  # SQLite recurses, and a worker's stack is small
    sqlite3.SQLITE_LIMIT_VDBE_OP: 500_000,
}
_ONLY_SELECT = "only one read-only SELECT is allowed"
_DENIED = ("not authorized", "authorization denied")  # inside a function, SQLite gives these no code
_TRUNCATED = ',"truncated":true'


class Query:
    def __init__(self, dataset: Dataset, limit: int, seconds: float = 10) -> None:
        self._dataset, self._connection = dataset, dataset.connection
        self._limit = limit
        self._seconds = seconds
        self._read: dict[tuple[str, str], None] = {}  # tables and columns, as SQLite compiles a query
        self._called: set[str] = set()
        self._columns = Columns(self._connection)
        self._figures = Figures(self._connection, self._columns)
        _seal(self._connection)
        self._functions = Functions(self._connection)
        self._connection.set_authorizer(self._authorize)

    def answer(self, sql: str) -> Answer:
        self._functions.begin(self._seconds)
        self._read, self._called = {}, set()
        self._connection.set_progress_handler(self._functions.late, 500)
        statement = Statement(sql if len(sql) <= _MAX_SQL else "")
        try:
            reply, notes = self._run(statement) if len(sql) <= _MAX_SQL else self._error(_TOO_LONG)
        except MemoryError:
            reply, notes = self._error("the query needs too much memory; sort or group fewer rows")
        except (sqlite3.Error, ValueError, Unanswerable) as error:
            reply, notes = self._error(advise(self._explain(error), statement, self._dataset))
        finally:
            self._connection.set_progress_handler(None, 0)
        return Answer(reply, "the attached data", "attached by the wearer", notes)

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            self._read[first or "", second or ""] = None
        elif action == sqlite3.SQLITE_FUNCTION:
            self._called.add((second or "").lower())
        return sqlite3.SQLITE_OK if _allowed(action, first, second) else sqlite3.SQLITE_DENY

    def _run(self, statement: Statement) -> tuple[str, Notes]:
        self._check(statement)
        names, rows, more = self._fetch(statement.sql)
        self._functions.begin(self._seconds)  # the checks may run it again
        return self._reply(names, rows, more, self._review(statement, rows))

    def _check(self, statement: Statement) -> None:
        """Compiles the query without running it. Python 3.11 cannot turn double-quoted strings off."""
        if statement.word(0) in ("", "explain"):
            return
        self._connection.execute("EXPLAIN " + statement.with_strict_names().lstrip("; ")).close()
        if name := over_empty_window(statement, AGGREGATE_NAMES):
            raise Unanswerable(
                f"{name}() cannot be used over a window that may leave out the current row. "
                "Use CASE for FILTER, ROWS for RANGE, and lag() or lead() to shift a window"
            )

    def _fetch(self, sql: str) -> tuple[list[str], list[Row], bool]:
        """The column names, the rows that could fit, and whether there are more."""
        with closing(self._connection.execute(sql)) as cursor:
            if not cursor.description:
                raise Unanswerable(_ONLY_SELECT)
            names, room = [column[0] for column in cursor.description], self._limit
            rows: list[Row] = []
            for row in cursor:
                # Measured before it is encoded, so that a huge row is never copied.
                room -= sum(len(value) if isinstance(value, str | bytes) else 1 for value in row)
                if len(rows) == MAX_ROWS or room < 0:
                    return names, rows, True
                rows.append(row)
            return names, rows, False

    def _review(self, statement: Statement, rows: list[Row]) -> list[str]:
        """Raises if the rows are wrong, and gives warnings if they may be."""
        # For count(*), SQLite gives the table's name as the query spells it.
        known = {table["name"].lower(): table["name"] for table in self._dataset.tables}
        read = [(known[table.lower()], column) for table, column in self._read if table.lower() in known]
        columns = [each for each in read if each[1]]
        steady = not self._called & _CHANGING

        def changes(sql: str) -> bool:
            others = self._fetch(sql)[1]
            return steady and not _same(rows, others)

        found: list[str] = []
        if statement.word(0) != "explain":
            found += cautions.from_wording(statement)
            self._figures.check(statement, columns, changes)
            found += cautions.from_columns(statement, columns, self._columns)
            try:
                if "/" in statement.words and steady and changes(statement.with_exact_division()):
                    found.append(cautions.INTEGER_DIVISION)
            except (sqlite3.Error, MemoryError):
                found.append(cautions.UNCHECKED)
        found += cautions.from_loader(self._dataset, {table for table, _ in read})
        return list(dict.fromkeys(found))

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "sqlite_errorcode", None)
        if self._functions.failure:
            return self._functions.failure
        if self._functions.late():
            return f"the query took longer than {self._seconds:g} s"
        if code == sqlite3.SQLITE_TOOBIG:
            return f"a value or row is larger than {megabytes(MAX_VALUE)}"
        if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY) or str(error).startswith(_DENIED):
            return f"{error}: {_ONLY_SELECT}"
        return str(error)

    def _reply(
        self, names: list[str], found: list[Row], more: bool, warnings: list[str]
    ) -> tuple[str, Notes]:
        start = f'{{"cols":{_json(names)},"rows":['
        room = self._limit - len(encode(start)) - len("]}")
        rows = [
            encode(("," if at else "") + f"[{','.join(map(_value, row))}]") for at, row in enumerate(found)
        ]
        size = sum(map(len, rows))
        end = _warnings_within(warnings, max(room // 2, room - size - len(_TRUNCATED) * more))
        room -= len(encode(end)) + size
        truncated = more or room < 0
        if truncated:
            room -= len(_TRUNCATED)
            while rows and room < 0:
                room += len(rows.pop())
        if room < 0:
            return self._error("too large: the column names do not fit in the reply buffer")
        notes: Notes = {"rows": len(rows)}
        if truncated:
            notes["truncated"] = True
        if warnings:
            notes["warning"] = " ".join(_first(warnings, _NOTED))
        return f"{start}{b''.join(rows).decode()}]{_TRUNCATED * truncated}{end}}}", notes

    def _error(self, message: str) -> tuple[str, Notes]:
        whole, message = message, encode(message[: min(self._limit, _MAX_ERROR)]).decode()
        while (
            len(encode(reply := _json({"error": message + "…" * (len(message) < len(whole))}))) > self._limit
        ):
            if not message:
                break
            message = message[:-1]
        return reply, {"error": True}


def _same(first: list[Row], second: list[Row]) -> bool:
    return len(first) == len(second) and all(map(_alike, chain(*first), chain(*second)))


def _alike(a: Value, b: Value) -> bool:
    """Apart from being text, and from the last digits, which a large product loses as a float."""
    if a == b:
        return True
    x, y = to_number(a), to_number(b)
    return x is not None and y is not None and (x == y or (isinstance(x, float) and math.isclose(x, y)))


def _first(warnings: list[str], count: int) -> list[str]:
    left_out = len(warnings) - count
    return [*warnings[:count], f"Warnings not shown: {left_out}."] if left_out > 0 else warnings


def _warnings_within(warnings: list[str], room: int) -> str:
    for count in range(min(len(warnings), _MAX_WARNINGS), -1, -1) if warnings else ():
        if len(encode(member := f',"warnings":{_json(_first(warnings, count))}')) <= room:
            return member
    return ""


def _seal(connection: sqlite3.Connection) -> None:
    connection.set_authorizer(None)
    # A table-valued function declares itself on first use, which the authorizer would take for a write.
    for function in (*(f"pragma_{name}" for name in _PRAGMAS), "json_each", "json_tree"):
        connection.execute(f"SELECT * FROM {function}('0')").fetchall()
    connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON;")
    for category, limit in _LIMITS.items():
        connection.setlimit(category, limit)
    connection.text_factory = lambda data: data.decode(errors="replace")


def _allowed(action: int, first: str | None, second: str | None) -> bool:
    return (
        action in _READS
        or (action == sqlite3.SQLITE_READ and first != "sqlite_stmt")
        or (action == sqlite3.SQLITE_FUNCTION and second not in _FORBIDDEN_FUNCTIONS)
        or (action == sqlite3.SQLITE_PRAGMA and (first or "").lower() in _PRAGMAS)
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _value(value: object) -> str:
    """JSON has no blobs and no infinities. SQLite itself turns NaN into NULL."""
    if isinstance(value, bytes):
        return f"\"x'{value.hex()}'\""
    if isinstance(value, float) and math.isinf(value):
        return '"Infinity"' if value > 0 else '"-Infinity"'
    return _json(value)
