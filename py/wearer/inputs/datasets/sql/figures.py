"""Refuses a result that rests on text where a number belongs. SQLite reads “3 boxes” as 3, and “ten” as 0.

Only the cells that a query reaches count. So a query that may reach one runs again, with each such operand
passed through a function of ours.
"""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from wearer.errors import quoted
from wearer.inputs.datasets.choices import listed
from wearer.inputs.datasets.sql import operands
from wearer.inputs.datasets.sql.columns import Columns
from wearer.inputs.datasets.sql.statement import Statement
from wearer.inputs.datasets.sql.values import Unanswerable, Value, to_number

_WATCH = "wearer_figure"
_NAMED = 5
_WAY_OUT = (
    "Mend the file, or leave such cells out: with to_number(x) in place of x, or by setting the column "
    "to number in `types`"
)


class Figures:
    def __init__(self, connection: sqlite3.Connection, columns: Columns) -> None:
        self._connection, self._columns = connection, columns

    def check(
        self, statement: Statement, read: Sequence[tuple[str, str]], changes: Callable[[str], bool]
    ) -> None:
        """`changes` runs another query, and tells whether its rows differ from those of `statement`."""
        if not statement.calculates():
            return
        worded = [each for each in read if self._columns.holds_text(*each)]
        if not worded:
            return
        sound = _names(read) - statement.with_aliases(_names(worded))
        if places := operands.calculated(statement, sound):
            self._watch(statement, places, changes, "")
        figures = _names(each for each in worded if self._columns.holds_figures(*each))
        statement = operands.with_named_order(statement)
        if places := operands.ranked(statement, figures):
            alphabet = ". To go by the alphabet, write CAST(x AS TEXT)"
            if place := self._watch(statement, places, changes, alphabet):
                raise Unanswerable(
                    f"{place} holds numbers as text, so 10 would rank below 9. "
                    f"Write to_number(x) in place of x{alphabet}"
                )

    def _watch(
        self, statement: Statement, places: set[range], changes: Callable[[str], bool], advice: str
    ) -> str:
        """Raises for text that is no number. Names a place where numbers as text changed the rows, if any."""
        ordered = sorted(places, key=lambda place: (place.start, place.stop))
        strays: dict[int, dict[str, None]] = {}
        self._connection.create_function(_WATCH, 2, partial(_figure, strays))
        try:
            changed = changes(statement.with_calls(_WATCH, ordered))
        finally:  # what was seen counts, even if the query then ran out of time
            for number, cells in strays.items():
                if cells:
                    raise Unanswerable(
                        f"{quoted(statement.text(ordered[number]), 80)} is used as a number, and holds text "
                        f"such as {listed(cells, _NAMED)}. {_WAY_OUT}{advice}"
                    )
        return quoted(statement.text(ordered[min(strays)]), 80) if changed and strays else ""


def _names(columns: Iterable[tuple[str, str]]) -> set[str]:
    return {column.lower() for _, column in columns}


def _figure(strays: dict[int, dict[str, None]], value: Value, place: int) -> Value:
    if not isinstance(value, str):
        return value
    cells = strays.setdefault(place, {})
    if (number := to_number(value)) is None and len(cells) < _NAMED:
        cells[value[:100]] = None
    return number
