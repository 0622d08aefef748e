"""What a batch is to do, read and checked before anything runs."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from wearer.batches.identity import recorded_files
from wearer.batches.inputs import Form
from wearer.batches.tasks import Entry, Notify, Task, file_digest, in_folder, in_list, in_table, keyed
from wearer.core.runs import request
from wearer.core.runs.terms import Terms, arguments
from wearer.core.shapes.hermits import DataFile, FileReading
from wearer.errors import Code, Refused, WrongCall


class Source(NamedTuple):
    tasks: object  # a path, or a program's own list
    column: str
    reading: FileReading
    ours: Collection[Path] = ()  # what the batch writes
    withheld: str = ""  # a column that is never one of the hermit's inputs


class Plan(NamedTuple):
    rows: list[Task]
    files: list[DataFile]


def read_plan(source: Source, terms: Terms, shared: request.Task, notify: Notify) -> Plan:
    """`shared` is what every task is given. Raises WearerError."""
    digests = [file_digest(Path(file.place)) for file in terms.settings.data or ()]
    form = None
    if fields := terms.card.inputs:
        folder = Path(source.tasks).parent if isinstance(source.tasks, str | os.PathLike) else None
        form = Form(fields, shared, source.column, folder, source.withheld)
    else:
        arguments(shared, terms.card)  # which refuses any `inputs`
    entries = _entries(source, notify, form)
    rows = keyed(form.filled(entries, notify) if form else entries, [list(terms.task.args), sorted(digests)])
    if not rows:
        raise Refused(Code.BAD_BATCH, "There are no tasks. Give a table with rows, or a folder with files.")
    return Plan(rows, recorded_files(terms, digests))


def _entries(source: Source, notify: Notify, form: Form | None) -> Iterator[Entry]:
    tasks = source.tasks
    if isinstance(tasks, str | os.PathLike):
        if Path(tasks).resolve() in source.ours:
            raise Refused(
                Code.FOREIGN_RESULTS, "The results would go into the tasks' file or folder. Name another."
            )
        if os.path.isdir(tasks):  # noqa: PTH112 (never raises)
            return in_folder(Path(tasks), source.ours)
        return in_table(Path(tasks), source.column, source.reading, notify, form)
    if isinstance(tasks, bytes | Mapping) or not isinstance(tasks, Iterable) or hasattr(tasks, "columns"):
        raise WrongCall('`tasks` must be a path, or a list of texts or dicts, such as to_dict("records").')
    return in_list(tasks, source.column, form)
