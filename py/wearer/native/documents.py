"""Reads the file that a caller names as a task."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, cast

from wearer.core.shapes.documents import Document
from wearer.core.shapes.events import Listener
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
    own_name = Path(str(getattr(file, "name", "The document"))).name.replace("<stdin>", "stdin")
    return documents.read_document(data, name or own_name)


def read_task(
    files: DocumentFile | Sequence[DocumentFile], listener: Listener
) -> tuple[list[str], list[str]]:
    """One argument, with the documents' texts in order and a blank line between; and their warnings."""
    several = list(files) if isinstance(files, list | tuple) else [cast(DocumentFile, files)]
    if not several:
        raise WrongCall("`task_file` is an empty list. Name a document, or leave it out.")
    read = [read_document(file) for file in several]
    warnings = []
    for n, document in enumerate(read, 1):
        for notice in notices(document):
            listener({"type": "notice", "message": notice})
        warnings += [f"Document {n}: {each}" if read[1:] else each for each in document["warnings"]]
    return ["\n\n".join(document["text"] for document in read)], warnings


def notices(document: Document) -> list[str]:
    return [f"Read the document: {documents.described(document)}.", *document["warnings"]]
