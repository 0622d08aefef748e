"""A batch's rows as the named inputs of its hermit. All are checked before any runs."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from wearer.batches.tasks import Entry, Notify, file_digest
from wearer.core.ports import Json
from wearer.core.runs.inputs import argument, checked
from wearer.core.runs.request import Task, read_task
from wearer.core.runs.values import is_blank
from wearer.core.shapes.events import unheard
from wearer.core.shapes.forms import InputDocument, InputField
from wearer.core.text import listed
from wearer.errors import Code, Refused, quoted
from wearer.native.documents import read_inputs

_DOCUMENTS = ("document", "documents")
_FAULTS_SHOWN = 5


class Form:
    def __init__(
        self, fields: Sequence[InputField], shared: Task, column: str, folder: Path | None, withheld: str = ""
    ) -> None:
        """`shared` holds for every row. `folder` is a table's, whose cells name their documents."""
        self._fields, self._words, self._column, self._folder = fields, shared.args, column, folder
        self._withheld = {withheld} - {""}
        given = shared.inputs or {}
        if wrong := [why for name, why in checked(fields, given)["problems"].items() if name in given]:
            raise Refused(Code.BAD_INPUT, " ".join(wrong))
        documents = {field["name"] for field in fields if field["kind"] in _DOCUMENTS}
        self._shared = {
            name: sha256(json.dumps(value).encode()).hexdigest() if name in documents else value
            for name, value in given.items()
            if not is_blank(value)
        }
        rest = [field for field in fields if field["name"] not in self._shared] or fields
        self.header = max(rest, key=lambda field: field["required"])["name"]

    def fits(self, column: str) -> bool:
        return self._field_for(column) is not None

    def filled(self, entries: Iterable[Entry], notify: Notify) -> list[Entry]:
        """Raises Refused, which names the first wrong rows."""
        filled, faults = [], []
        for row, entry in enumerate(entries, 1):
            try:
                filled.append(self._filled(entry))
            except Refused as error:
                faults.append(f"Row {row:,}: {error.message}")
        if faults:
            more = f" Wrong rows in all: {len(faults):,}." * (len(faults) > _FAULTS_SHOWN)
            raise Refused(Code.BAD_INPUT, f"{' '.join(faults[:_FAULTS_SHOWN])}{more} Nothing was run.")
        if filled and not isinstance(filled[0].content, Path):
            self._note_unused(filled[0].columns, notify)
        return filled

    def _field_for(self, column: str) -> InputField | None:
        if _folded(column) in self._withheld:
            return None
        exact = [field for field in self._fields if field["name"] == column]
        alike = [
            each for each in self._fields if _folded(column) in map(_folded, (each["name"], each["title"]))
        ]
        return exact[0] if exact else alike[0] if len(alike) == 1 else None

    def _filled(self, entry: Entry) -> Entry:
        is_document = isinstance(entry.content, Path)  # whose only column is its name
        inputs: Json = {}
        for column, cell in ({} if is_document else entry.columns).items():
            if (field := self._field_for(column)) is None:
                continue
            if field["name"] in inputs or field["name"] in self._shared:
                raise Refused(
                    Code.BAD_INPUT,
                    f"The input {quoted(field['name'])} is given twice, once in the column {quoted(column)}. "
                    "Give it once.",
                )
            inputs[field["name"]] = self._value(field, cell)
        content = "" if self.fits(self._column) and not is_document else entry.content
        digests = {path: _digest(path) for path in _paths(inputs.values())}
        # A document's digest stands for its text, which is read only when its task begins.
        marks = {name: _with_marks(value, digests) for name, value in inputs.items()} | self._shared
        words, documents = list(self._words), list[InputDocument]()
        if isinstance(content, Path):
            documents.append({"name": content.name, "text": "…"})
        elif content.strip():
            words.insert(0, content)
        whole = argument(self._fields, marks, words, documents)
        mark = sha256(json.dumps(whole).encode()).hexdigest() if inputs or self._shared else ""
        return entry._replace(content=content, inputs=inputs, digests=digests, mark=mark)

    def _value(self, field: InputField, cell: Any) -> Any:
        if isinstance(cell, float) and cell != cell:  # a data frame's blank
            return None
        if field["kind"] not in _DOCUMENTS or is_blank(cell):
            return _plain(cell)
        if self._folder is not None:
            names = re.split(r"[;\n]", str(cell)) if field["kind"] == "documents" else [str(cell)]
            return [_within(self._folder, name.strip(), field) for name in names if name.strip()]
        several = cell if isinstance(cell, list | tuple) else [cell]
        return [Path(each) if isinstance(each, os.PathLike) else _plain(each) for each in several]

    def _note_unused(self, columns: Json, notify: Notify) -> None:
        """A misspelt header would otherwise leave an input at its default, unseen."""
        given = {field["name"] for column in columns if (field := self._field_for(column))} | {*self._shared}
        unset = [quoted(field["name"]) for field in self._fields if field["name"] not in given]
        unused = [
            quoted(name)
            for name in columns
            if not self.fits(name) and _folded(name) not in {_folded(self._column), *self._withheld}
        ]
        if unset and unused:
            notify(f"No column is named for {listed(unset)}, and the hermit is not given {listed(unused)}.")


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


def _plain(cell: object) -> Any:
    return (read_task({"inputs": read_inputs({"": cell}, unheard)}).inputs or {})[""]


def _within(folder: Path, name: str, field: InputField) -> Path:
    """A table may be a stranger's, and must not send any file of this computer to a model."""
    path = folder / name
    if "\0" in name or not (os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve())):  # noqa: PTH113 (never raises)
        raise Refused(
            Code.BAD_INPUT,
            f"The input {quoted(field['name'])} is {quoted(name)}, which is no file in the table's folder or "
            "below it. Name one that is.",
        )
    return path


def _paths(values: Iterable[object]) -> Iterator[Path]:
    return (each for value in values if isinstance(value, list) for each in value if isinstance(each, Path))


def _digest(path: Path) -> str:
    if not (digest := file_digest(path)):
        raise Refused(Code.BAD_INPUT, f"{quoted(path)} cannot be read. Name a file that can be.")
    return digest


def _with_marks(value: object, digests: Mapping[Path, str]) -> object:
    if isinstance(value, list):
        return [_with_marks(each, digests) for each in value]
    return {"name": value.name, "text": digests[value]} if isinstance(value, Path) else value
