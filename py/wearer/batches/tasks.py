"""A batch's tasks, from a table, a folder of documents or a program's own list."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from wearer.core.ports import Json
from wearer.core.shapes.hermits import FileReading
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.choices import listed
from wearer.native.documents import read_document

Notify = Callable[[str], None]


class Entry(NamedTuple):
    columns: Json
    content: str | Path  # the task, or the document that holds it


class Task(NamedTuple):
    key: str  # follows from what the hermit is given, so rows may be moved, added and removed
    columns: Json
    content: str | Path
    digest: str  # of the document, when the batch began

    def read(self) -> tuple[str, list[str]]:
        """The text, and the warnings from reading it. Raises Refused."""
        if isinstance(self.content, Path):
            document = read_document(self.content)
            name = quoted(self.columns["file"])
            if file_digest(self.content) != self.digest:
                raise Refused(Code.BAD_FILE, f"{name} was changed while the batch ran. Run the batch again.")
            return document["text"], [f"{name}: {warning}" for warning in document["warnings"]]
        if not self.content.strip():
            raise Refused(Code.BAD_TASK, "This row has no task. Write one, or remove the row.")
        return self.content, []


def keyed(entries: Iterable[Entry], shared: object) -> list[Task]:
    """A task that is repeated is run each time. Results files and their runs' ids rest on these keys."""
    seen = Counter[str]()
    tasks = []
    for columns, content in entries:
        of_file = file_digest(content) if isinstance(content, Path) else ""
        what = [content.suffix.lower(), of_file] if isinstance(content, Path) else content
        digest = hashlib.sha256(json.dumps([what, shared]).encode()).hexdigest()[:20]
        seen[digest] += 1
        tasks.append(Task(f"{digest}-{seen[digest]}", columns, content, of_file))
    return tasks


def file_digest(path: Path) -> str:
    """Empty for a file that cannot be read. Whatever needs its content then says why."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def in_folder(folder: Path, skipped: Collection[Path]) -> Iterator[Entry]:
    """Each file in it or below it, by name, but for hidden ones and Word's lock files."""

    def refuse(error: OSError) -> None:
        raise _unreadable(error)

    for place, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(place, name) for name in sorted(files) if not name.startswith((".", "~$"))):
            if path.is_file() and path.resolve() not in skipped:
                yield Entry({"file": path.relative_to(folder).as_posix()}, path)


def in_table(path: Path, column: str, reading: FileReading, notify: Notify) -> Iterator[Entry]:
    from wearer.inputs.datasets.written import tables_as_written

    try:
        source = Source(path.name, path.stat().st_size, lambda: path.open("rb"), reading)
        if not path.is_file():
            raise Refused(Code.BAD_FILE, f"{quoted(path)} is not a plain file. Save the tasks in one.")
        tables = tables_as_written(source, column, notify)
    except OSError as error:
        raise _unreadable(error) from None
    tables = [table for table in tables if table.part in (reading.get("sheets") or [table.part])]
    fitting = [
        (table, at)
        for table in tables
        for at, name in enumerate(table.columns)
        if name.casefold() == column.casefold()
    ]
    if not fitting:
        names = [name for table in tables for name in table.columns]
        has = f"Its columns are {listed(names)}" if names else "It holds no table, or not that sheet"
        raise Refused(
            Code.BAD_BATCH,
            f"{quoted(path.name)} has no column {quoted(column)}. {has}. "
            "Give it that header, or name the tasks' column with `column` (in a terminal, --column).",
        )
    if len(fitting) > 1:
        raise Refused(
            Code.BAD_BATCH,
            f"{quoted(path.name)} has tasks in each of {listed([table.part for table, _ in fitting])}. "
            "Name one in `sheets` (in a terminal, --sheet).",
        )
    table, at = fitting[0]
    for row in table.rows:
        yield Entry(dict(zip(table.columns, row, strict=True)), _as_task(row[at]))


def in_list(items: Iterable[object], column: str) -> Iterator[Entry]:
    for item in items:
        row = {column: item} if isinstance(item, str) else item
        if not (isinstance(row, Mapping) and column in row):
            raise WrongCall(f"Each of `tasks` must be text, or a dict with {quoted(column)}.")
        yield Entry({str(name): value for name, value in row.items()}, _as_task(row[column]))


def _as_task(cell: object) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else json.dumps(cell, default=str)


def _unreadable(error: OSError) -> Refused:
    return Refused(
        Code.BAD_FILE,
        f"{quoted(error.filename)} cannot be read: {error.strerror}. Name a table, or a folder of documents.",
    )
