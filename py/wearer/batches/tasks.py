"""A batch's tasks, from a table, a folder of documents or a program's own list."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from wearer.core.ports import Json
from wearer.core.runs import request
from wearer.core.shapes.events import unheard
from wearer.core.shapes.hermits import FileReading
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.choices import listed
from wearer.native.documents import read_document, read_inputs

Notify = Callable[[str], None]


class Inputs(Protocol):
    """A hermit's named inputs, which a table's columns may be for."""

    header: str  # one that a table is likely to have, for finding its row of headers

    def fits(self, column: str) -> bool: ...


class Entry(NamedTuple):
    columns: Json
    content: str | Path  # the task, or the document that holds it
    inputs: Json | None = None  # the row's own, for a hermit that has named inputs. Documents are paths
    digests: Mapping[Path, str] = {}  # of its documents, when the batch began
    mark: str = ""  # stands for all the inputs that it gets by name


class Task(NamedTuple):
    key: str  # follows from what the hermit is given, so rows may be moved, added and removed
    entry: Entry

    @property
    def columns(self) -> Json:
        return self.entry.columns

    def read(self, shared: request.Task) -> request.Task:
        """With its documents' text, and what the batch gives to every task. Raises Refused."""
        content, inputs = self.entry.content, self.entry.inputs
        own: Json = {"args": [content] if inputs is None or content else []}
        if isinstance(content, Path):
            document = read_document(content)
            own = {
                "args": [document["text"]],
                "warnings": [f"{quoted(self.columns['file'])}: {each}" for each in document["warnings"]],
                "documents": inputs is not None and [{"name": content.name, "text": document["text"]}],
            }
        elif inputs is None and not content.strip():
            raise Refused(Code.BAD_TASK, "This row has no task. Write one, or remove the row.")
        named = read_inputs({**(inputs or {}), **(shared.inputs or {})}, unheard)
        for path, digest in self.entry.digests.items():
            if file_digest(path) != digest:
                name = quoted(self.columns["file"] if path == content else path.name)
                raise Refused(Code.BAD_FILE, f"{name} was changed while the batch ran. Run the batch again.")
        return request.read_task(own | {"args": [*own["args"], *shared.args], "inputs": named})


def keyed(entries: Iterable[Entry], shared: object) -> list[Task]:
    """A task that is repeated is run each time. Results files and their runs' ids rest on these keys."""
    seen = Counter[str]()
    tasks = []
    for entry in entries:
        what: object = entry.content
        if isinstance(path := entry.content, Path):
            entry = entry._replace(digests={path: file_digest(path)})
            what = [path.suffix.lower(), entry.digests[path]]
        parts = [what, shared, entry.mark] if entry.mark else [what, shared]
        digest = hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]
        seen[digest] += 1
        tasks.append(Task(f"{digest}-{seen[digest]}", entry))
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
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and Path(place, name).resolve() not in skipped
        )
        for path in (Path(place, name) for name in sorted(files) if not name.startswith((".", "~$"))):
            if path.is_file() and path.resolve() not in skipped:
                yield Entry({"file": path.relative_to(folder).as_posix()}, path)


def in_table(
    path: Path, column: str, reading: FileReading, notify: Notify, form: Inputs | None
) -> Iterator[Entry]:
    from wearer.inputs.datasets.written import tables_as_written

    try:
        source = Source(path.name, path.stat().st_size, lambda: path.open("rb"), reading)
        if not path.is_file():
            raise Refused(Code.BAD_FILE, f"{quoted(path)} is not a plain file. Save the tasks in one.")
        tables = tables_as_written(source, form.header if form else column, notify)
    except OSError as error:
        raise _unreadable(error) from None
    tables = [table for table in tables if table.part in (reading.get("sheets") or [table.part])]
    fitting = [
        table
        for table in tables
        if any(name.casefold() == column.casefold() or (form and form.fits(name)) for name in table.columns)
    ]
    if not fitting:
        names = [name for table in tables for name in table.columns]
        has = f"Its columns are {listed(names)}" if names else "It holds no table, or not that sheet"
        if form:
            raise Refused(
                Code.BAD_BATCH,
                f"{quoted(path.name)} has no column named for an input, such as {quoted(form.header)}. "
                f"{has}. Give it the inputs' names as headers.",
            )
        raise Refused(
            Code.BAD_BATCH,
            f"{quoted(path.name)} has no column {quoted(column)}. {has}. "
            "Give it that header, or name the tasks' column with `column` (in a terminal, --column).",
        )
    if len(fitting) > 1:
        raise Refused(
            Code.BAD_BATCH,
            f"{quoted(path.name)} has tasks in each of {listed([table.part for table in fitting])}. "
            "Name one in `sheets` (in a terminal, --sheet).",
        )
    table = fitting[0]
    header = next((name for name in table.columns if name.casefold() == column.casefold()), column)
    for row in table.rows:
        cells = dict(zip(table.columns, row, strict=True))
        yield Entry(cells, _as_task(cells.get(header)))


def in_list(items: Iterable[object], column: str, form: Inputs | None) -> Iterator[Entry]:
    for item in items:
        row = {column: item} if isinstance(item, str) else item
        if not (isinstance(row, Mapping) and (form or column in row)):
            raise WrongCall(f"Each of `tasks` must be text, or a dict with {quoted(column)}.")
        yield Entry({str(name): value for name, value in row.items()}, _as_task(row.get(column)))


def _as_task(cell: object) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else json.dumps(cell, default=str)


def _unreadable(error: OSError) -> Refused:
    return Refused(
        Code.BAD_FILE,
        f"{quoted(error.filename)} cannot be read: {error.strerror}. Name a table, or a folder of documents.",
    )
