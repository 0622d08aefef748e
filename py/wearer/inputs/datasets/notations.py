"""Figures that only their whole column explains: durations such as 37:30, and choices such as 1,2."""

import re
from collections.abc import Iterable

from wearer.inputs.datasets.numbers import MISSING
from wearer.inputs.datasets.reader import Cell

_DURATION = re.compile(r"(-?)([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")
_DURATION_NAME = re.compile(r"duration|elapsed|overtime|worked|dauer|dur[ée]e|duraci[oó]n|durata", re.I)
_PAIR_NAME = re.compile(r"score|(?<![a-z])ratio|verse|odds|scale|ergebnis", re.I)
_CHOICES = re.compile(r"[1-9][0-9]?(?:,[1-9][0-9]?)*")


def could_fit(cell: Cell) -> bool:
    return bool(_DURATION.fullmatch(text := str(cell)) or _CHOICES.fullmatch(text))


def _written_as(pattern: re.Pattern[str], cells: Iterable[Cell]) -> list[str]:
    """The distinct values, or none unless all fit."""
    found: dict[str, None] = {}
    for cell in cells:
        if cell is not None and (text := str(cell)) not in found and text.lower() not in MISSING:
            if not pattern.fullmatch(text):
                return []
            found[text] = None
    return list(found)


def times(cells: Iterable[Cell]) -> list[str]:
    return _written_as(_DURATION, cells)


def are_durations(name: str, values: list[str]) -> bool:
    """Not times of day, nor scores such as 31:28."""
    if _DURATION_NAME.search(name):
        return True
    return not _PAIR_NAME.search(name) and any(abs(_hours(value)) > 24 for value in values)


def in_hours(cell: Cell) -> Cell:
    return _hours(cell) if isinstance(cell, str) and _DURATION.fullmatch(cell) else cell


def _hours(text: str) -> float:
    seconds = sum(
        float(part) * unit for part, unit in zip(text.lstrip("-").split(":"), (3600, 60, 1), strict=False)
    )
    return seconds / (-3600 if text[0] == "-" else 3600)


def choice_lists(cells: Iterable[Cell]) -> list[str]:
    """The values with a comma, longest first, if every value could list the options that someone ticked."""
    lists = [value for value in _written_as(_CHOICES, cells) if "," in value]
    for value in lists:
        options = list(map(int, value.split(",")))
        if len(set(options)) < len(options) or (max(options) > 9 and options != sorted(options)):
            return []
    return sorted(lists, key=lambda value: -value.count(","))
