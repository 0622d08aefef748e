"""The files that a hermit may query, on this computer."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import BinaryIO

from wearer.core.runs.settings import Attached, with_readings
from wearer.core.shapes.hermits import Preview
from wearer.errors import Code, Refused, quoted
from wearer.inputs.datasets import Dataset, Source
from wearer.inputs.datasets.load import load


def attached(paths: Iterable[str | os.PathLike[str]]) -> list[Attached]:
    return [Attached(Path(path).name, str(Path(path).absolute())) for path in paths]


def sources(files: Sequence[Attached]) -> list[Source]:
    try:
        return [
            Source(name, Path(path).stat().st_size, partial(_open, path), reading or {})
            for name, path, reading in files
        ]
    except OSError as error:
        raise Refused(
            Code.BAD_DATASET, f"{quoted(error.filename)} cannot be read: {error.strerror}."
        ) from None


def load_data(files: Sequence[Source]) -> Dataset:
    return load(files, lambda loaded, total: None)


def preview(files: Sequence[Attached], reading: object) -> Preview:
    dataset = load_data(sources(with_readings(files, reading)))
    with closing(dataset.connection):
        return dataset.preview()


def _open(path: str) -> BinaryIO:
    return Path(path).open("rb")
