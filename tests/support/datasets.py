"""Files for the loader, made in memory."""

import io
import sqlite3
from contextlib import closing

import openpyxl

from wearer.inputs.datasets import Source
from wearer.inputs.datasets.load import load


def attach(files, progress=lambda done, total: None, **reading):
    """`files` maps names to text or bytes. `reading` is the choices for each."""
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    sources = [
        Source(name, len(data), lambda data=data: io.BytesIO(data), reading)
        for name, data in contents.items()
    ]
    return load(sources, progress)


def sqlite_file(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


def xlsx(edit=lambda sheet: None, **sheets):
    """`edit` is given the last sheet."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(sheet)
    book.save(file)
    return file.getvalue()
