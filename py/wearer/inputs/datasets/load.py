"""Loads attached files into one database. The rarer readers are imported when a file needs them."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from wearer.core.shapes.hermits import FileReading, TableJson
from wearer.core.text import counted, megabytes
from wearer.errors import Code, Refused, quoted
from wearer.inputs.datasets import MAX_DATASET, Dataset, Source, separated
from wearer.inputs.datasets.choices import listed, read_choices
from wearer.inputs.datasets.database import Database
from wearer.inputs.datasets.edition import Edition
from wearer.inputs.datasets.findings import Finding
from wearer.inputs.datasets.reader import CHUNK, Reading, TooLarge, Unreadable
from wearer.inputs.datasets.table import Table

SQLITE = b"SQLite format 3\0"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MAX_WARNINGS = 100  # for each file
_READING_SHARE = 0.55  # of the time that a file takes; storing takes the rest
_OTHER_FORMATS = {
    b"\x1f\x8b": "compressed with gzip. Unpack it",
    b"PAR1\x15": "a Parquet file. Export it as CSV",
    b"%PDF-": "a PDF. Export its table as CSV",
    b"\x37\x7f\x06": "SQLite's -wal file. Close the program that uses the database, and attach the database",
    b"<?xml": "XML. Export its table as CSV",
    b"<html": "a web page. Export its table as CSV",
    b"<!doctype": "a web page. Export its table as CSV",
}


def load(sources: Sequence[Source], progress: Callable[[int, int], None]) -> Dataset:
    """`progress` gets the bytes done and the bytes in all, about once per MB."""
    sources = [source._replace(reading=read_choices(source.reading)) for source in sources]
    total = sum(source.size for source in sources)
    if total > MAX_DATASET:
        raise Refused(
            Code.DATASET_TOO_LARGE,
            f"The attached data takes {megabytes(total)}, and the limit is {megabytes(MAX_DATASET)}. "
            "Attach fewer files, or an extract.",
        )
    database = Database()
    dataset = Dataset(database.connection, [], database.tables, [])
    done = 0
    try:
        for position, source in enumerate(sources):
            before = len(database.tables)
            meter = _meter(progress, done, source.size, total)
            edition = Edition(source.edition)
            found = read_or_refuse(source, lambda reading: _load(reading, database), meter, edition)
            dataset.findings += [finding._replace(source=position) for finding in found]
            for table in database.tables[before:]:
                table["source"] = position
            dataset.files.append({"name": source.name, "sha256": source.sha256()})
            if source.reading:
                dataset.files[-1]["reading"] = source.reading
            if edition.mattered:
                dataset.files[-1]["edition"] = edition.number
            done += source.size
            progress(done, total)
    except BaseException:
        database.connection.close()
        raise
    return dataset


def _meter(
    progress: Callable[[int, int], None], before: int, size: int, total: int
) -> Callable[[float], None]:
    told = 0

    def reached(share: float) -> None:
        nonlocal told
        if share * size >= told + CHUNK:
            told = min(size, int(share * size))
            progress(before + told, total)

    return reached


def read_or_refuse(
    source: Source, read: Callable[[Reading], None], reached: Callable[[float], None], edition: Edition
) -> list[Finding]:
    """The findings and any error name the file."""
    name = quoted(source.name)
    warn = edition.warn
    too_large = f"{name} does not fit in memory. Attach fewer files, or an extract as CSV."
    try:
        read(Reading(source, warn, reached, edition=edition))
    except Unreadable as error:
        code = Code.DATASET_TOO_LARGE if isinstance(error, TooLarge) else Code.BAD_DATASET
        raise Refused(code, f"{name} cannot be used. {error}") from None
    except UnicodeError as error:
        encoding = source.reading.get("encoding") or getattr(error, "encoding", "readable")
        raise Refused(
            Code.BAD_DATASET,
            f"{name} cannot be used. Part of it is not {encoding} text. Save it as UTF-8, or set `encoding`.",
        ) from None
    except MemoryError:
        raise Refused(Code.DATASET_TOO_LARGE, too_large) from None
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_FULL:
            raise
        raise Refused(Code.DATASET_TOO_LARGE, too_large) from None
    shown = list(warn.found)
    if len(shown) > _MAX_WARNINGS:
        shown[_MAX_WARNINGS:] = [Finding(f"It has {counted(len(shown) - _MAX_WARNINGS, 'more warning')}.")]
    return [finding._replace(file=source.name) for finding in shown]


def _load(reading: Reading, database: Database) -> None:
    source, before = reading.source, len(database.tables)
    start = _start(source)
    if start.startswith(SQLITE):
        from wearer.inputs.datasets import sqlite_file

        if any(source.reading.values()):
            raise Unreadable("A SQLite database is read as it is. Remove the choices of how to read it.")
        sqlite_file.copy(reading, database)
    elif start:
        first_part = replace(reading, reached=lambda share: reading.reached(share * _READING_SHARE))
        tables = read_tables(first_part)
        _store(tables, _stem_and_extension(source)[0], reading, database)
        if tables:
            _check_fit(source.reading, database.tables[before:])
    if len(database.tables) == before:
        raise Unreadable("It holds no table. Check that it is the right file.")


def _start(source: Source) -> bytes:
    with source.open() as file:
        return file.read(64)


def _stem_and_extension(source: Source) -> tuple[str, str]:
    name = source.name.replace("\\", "/").rpartition("/")[2]
    stem, _, extension = name.rpartition(".") if "." in name[1:] else (name, "", "")
    return stem, extension.lower()


def read_tables(reading: Reading) -> list[Table]:
    """Of any format but SQLite."""
    start, extension = _start(reading.source), _stem_and_extension(reading.source)[1]
    for signature, advice in _OTHER_FORMATS.items():
        if start.lower().startswith(signature.lower()):
            raise Unreadable(f"It is {advice}.")
    if start.startswith(b"PK\3\4"):
        from wearer.inputs.datasets import workbook

        return workbook.read(reading)
    if start.startswith(_OLD_OFFICE):
        from wearer.inputs.datasets import old_workbook

        return old_workbook.read(reading)
    if extension in ("db", "sqlite", "sqlite3"):
        raise Unreadable("It is not a SQLite database, or it is encrypted. Export its tables as CSV.")
    lines = extension in ("jsonl", "ndjson")
    if lines or extension.endswith("json") or b"".join(start.split()).startswith((b'{"', b'[{"')):
        from wearer.inputs.datasets import records

        return records.read(reading, lines)
    return separated.read(reading)


def _store(tables: list[Table], stem: str, reading: Reading, database: Database) -> None:
    for at, table in enumerate(tables):
        name = f"{stem}_{table.part}" if len(tables) > 1 else stem

        def reached(share: float, at: int = at) -> None:
            reading.reached(_READING_SHARE + (1 - _READING_SHARE) * (at + share) / len(tables))

        warn = replace(reading.warn, table=database.name_for(name))
        warn.take(table.warn)
        rows = chain.from_iterable(table.drain(reached))
        shown = database.add(reading.source.name, name, table.settle(warn), rows, reading.warn)
        shown.update({"part": table.part, "reading": table.used, "encoding": table.encoding})


def _check_fit(choices: FileReading, tables: list[TableJson]) -> None:
    """A choice that applies to nothing is a mistake, and must not pass for having been obeyed."""
    parts = {table["part"]: [table] for table in tables}
    sheets = choices.get("sheets", {})
    if unknown := [name for name in sheets if name not in parts]:
        there = f"Its sheets are {listed(parts)}" if any(parts) else "Give the choices for the file itself"
        raise Unreadable(f"It has no sheet {listed(unknown)}. {there}.")
    if "encoding" in choices and not tables[0]["encoding"]:
        raise Unreadable("It is not a text file, so it has no `encoding`. Remove that choice.")
    for chosen, among in [(choices, tables), *((sheets[name], parts[name]) for name in sheets)]:
        columns = {column["name"]: None for table in among for column in table["columns"]}
        if unknown := [name for name in chosen.get("types", {}) if name not in columns]:
            raise Unreadable(f"It has no column {listed(unknown)}. Set `types` only for {listed(columns)}.")
        if chosen.get("header_row") and not any("header_row" in table["reading"] for table in among):
            raise Unreadable("Its records name their own columns. Remove `header_row`.")
