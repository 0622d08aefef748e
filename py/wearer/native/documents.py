"""Reads the file that a caller names as a task."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from wearer.core.shapes.documents import Document
from wearer.core.shapes.events import Listener
from wearer.core.shapes.forms import InputDocument
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.inputs import documents
from wearer.inputs.documents.reader import MAX_FILE

DocumentFile = str | os.PathLike[str] | bytes | BinaryIO


def read_document(file: DocumentFile, name: str | None = None) -> Document:
    """Gives the text that a hermit would get from a path, bytes or an open binary file. Raises WearerError.

    The ending of `name`, which defaults to the file's own, tells Markdown and HTML from plain text.
    """
    if not isinstance(name, str | None):
        raise WrongCall("`name` must be text.")
    try:
        if isinstance(file, str | os.PathLike):
            with Path(file).open("rb") as opened:
                return read_document(opened, name)
        data = file.read(MAX_FILE + 1) if hasattr(file, "read") else file
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise Refused(
            Code.BAD_FILE, f"{quoted(file)} cannot be opened: {reason}. Name a file that can be read."
        ) from None
    if not isinstance(data, bytes):
        raise WrongCall("A document must be a path, bytes, or a file opened in binary mode.")
    return documents.read_document(data, name or _name_of(file, "The document"))


class TaskFiles(NamedTuple):
    args: Sequence[str] = ()  # one argument, with their texts in order and a blank line between
    warnings: Sequence[str] = ()
    documents: Sequence[InputDocument] = ()


def read_task(files: DocumentFile | Sequence[DocumentFile], listener: Listener) -> TaskFiles:
    several = list(files) if isinstance(files, list | tuple) else [cast(DocumentFile, files)]
    if not several:
        raise WrongCall("`task_file` is an empty list. Name a document, or leave it out.")
    read = [_told(file, listener) for file in several]
    warnings = [
        f"Document {n}: {each}" if read[1:] else each
        for n, document in enumerate(read, 1)
        for each in document["warnings"]
    ]
    return TaskFiles(["\n\n".join(document["text"] for document in read)], warnings, read)


def read_inputs(inputs: object, listener: Listener) -> object:
    """Python's own values as JSON's, with each file read as a document. A str is text, and never a path."""

    def plain(value: Any) -> object:
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        if isinstance(value, os.PathLike | bytes) or hasattr(value, "read"):
            return _told(value, listener)
        if isinstance(value, Enum):
            return value.value if isinstance(value.value, str) else value.name  # as the packer offers it
        return str(value) if isinstance(value, date | Decimal) else value

    return {name: plain(value) for name, value in inputs.items()} if isinstance(inputs, Mapping) else inputs


def _told(file: DocumentFile, listener: Listener) -> InputDocument:
    document = read_document(file)
    for notice in notices(document):
        listener({"type": "notice", "message": notice})
    return {"name": _name_of(file, "document"), "text": document["text"], "warnings": document["warnings"]}


def _name_of(file: DocumentFile, otherwise: str) -> str:
    path = file if isinstance(file, str | os.PathLike) else str(getattr(file, "name", otherwise))
    return Path(path).name.replace("<stdin>", "stdin")


def notices(document: Document) -> list[str]:
    return [f"Read the document: {documents.described(document)}.", *document["warnings"]]
