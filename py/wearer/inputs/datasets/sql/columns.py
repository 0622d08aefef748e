"""What the columns that queries calculate with hold. Each is looked at once."""

import re
import sqlite3
from functools import cache

from wearer.errors import quoted
from wearer.inputs.datasets.database import identifier
from wearer.inputs.datasets.numbers import read_number
from wearer.inputs.datasets.sql.values import Value

_SAMPLE = 200
# Such as “about 5” and “3 boxes”, but not “Room 5” or “12 High Street”.
_AMOUNT = re.compile(
    r"(?:(?:about|around|approx\.?|ca?\.|over|under|[~≈<>≤≥]) ?)?-?[0-9][0-9.,]*\+?(?: [^\W\d]+\.?)?", re.I
)
# Each @ stands for the column. Comparing with a cast turns only a well-formed number into one.
_DATE = "julianday(@) IS NOT NULL AND @ <> CAST(@ AS NUMERIC)"


class Columns:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._values = cache(self._find)

    def _find(self, table: str, column: str, condition: str, count: int = 1) -> list[Value]:
        sql = f"SELECT substr(@, 1, 41) FROM # WHERE {condition} LIMIT {count}"
        sql = re.sub("[@#]", lambda mark: identifier(column if mark[0] == "@" else table), sql)
        return [row[0] for row in self._connection.execute(sql)]

    def holds_text(self, table: str, column: str) -> bool:
        return bool(self._values(table, column, "typeof(@) = 'text'"))

    def holds_figures(self, table: str, column: str) -> bool:
        """Whether at least half of its first values are numbers or amounts."""
        values = self._values(table, column, "@ <> ''", _SAMPLE)
        figures = sum(isinstance(v, str) and bool(read_number(v) or _AMOUNT.fullmatch(v)) for v in values)
        return 2 * figures >= max(1, len(values))

    def holds_dates(self, table: str, column: str) -> bool:
        return bool(self._values(table, column, _DATE))

    def other_than_date(self, table: str, column: str) -> str:
        """One such value in quotes, if there is any."""
        values = self._values(table, column, f"@ IS NOT NULL AND NOT ({_DATE})")
        return "".join(quoted(value, 40) for value in values)
