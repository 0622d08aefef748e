"""A file's tables with each cell as it was written, for callers that pass rows on and do no sums."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from wearer.core.text import megabytes
from wearer.inputs.datasets import MAX_DATASET, Source
from wearer.inputs.datasets.choices import read_choices
from wearer.inputs.datasets.database import identifier
from wearer.inputs.datasets.edition import Edition
from wearer.inputs.datasets.load import SQLITE, load, read_or_refuse, read_tables
from wearer.inputs.datasets.reader import Reading, Row, TooLarge


class Written(NamedTuple):
    part: str  # its name within the file, such as a sheet's
    columns: list[str]
    rows: list[Row]


def tables_as_written(source: Source, wanted: str, warn: Callable[[str], None]) -> list[Written]:
    """No row is taken for units or a total. `wanted` is a column that the caller expects."""
    with source.open() as file:
        if file.read(len(SQLITE)) == SQLITE:
            return _stored_tables(source, warn)
    found: list[Written] = []

    def read(reading: Reading) -> None:
        if source.size > MAX_DATASET:
            raise TooLarge(f"It is over the limit of {megabytes(MAX_DATASET)}. Split it.")
        for table in read_tables(Reading(reading.source, reading.warn, reading.reached, wanted)):
            reading.warn.take(table.warn)
            found.append(Written(table.part, *table.as_written(reading.warn)))

    choices = read_choices({"leave_out": [], **read_choices(source.reading)})
    for finding in read_or_refuse(source._replace(reading=choices), read, lambda share: None, Edition()):
        warn(finding.sentence())
    return found


def _stored_tables(source: Source, warn: Callable[[str], None]) -> list[Written]:
    dataset = load([source._replace(reading={})], lambda loaded, total: None)
    for message in dataset.warnings:
        warn(message)
    with closing(dataset.connection) as database:
        return [
            Written(
                table["name"],
                [column["name"] for column in table["columns"]],
                database.execute(f"SELECT * FROM {identifier(table['name'])} NOT INDEXED").fetchall(),
            )
            for table in dataset.tables
        ]
