"""Users' files as one SQLite database."""

import hashlib
import io
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple, cast

from wearer.core.shapes.hermits import DataFile, FileReading, Preview, TableJson
from wearer.inputs.datasets.findings import Finding

MAX_DATASET = 256 << 20  # all files together
EDITION = 2  # of the rules by which files are read


class Source(NamedTuple):
    name: str
    size: int
    open: Callable[[], BinaryIO]  # seekable and buffered; may be called more than once
    reading: FileReading = {}  # noqa: RUF012 (never changed)
    edition: int = EDITION

    def sha256(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(cast(io.BufferedReader, file), "sha256").hexdigest()


@dataclass
class Dataset:
    connection: sqlite3.Connection
    files: list[DataFile]
    tables: list[TableJson]
    findings: list[Finding]

    @property
    def warnings(self) -> list[str]:
        return [finding.sentence() for finding in self.findings]

    def preview(self) -> Preview:
        findings = [finding.to_json() for finding in self.findings]
        return {"files": self.files, "tables": self.tables, "findings": findings, "warnings": self.warnings}
