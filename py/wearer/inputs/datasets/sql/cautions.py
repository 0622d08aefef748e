"""For a query that SQLite answers, but not as it was meant: an error if that is sure, or else a warning."""

import re
from collections.abc import Iterable, Iterator

from wearer.errors import quoted
from wearer.inputs.datasets import Dataset
from wearer.inputs.datasets.sql.columns import Columns
from wearer.inputs.datasets.sql.statement import Statement
from wearer.inputs.datasets.sql.values import Unanswerable

INTEGER_DIVISION = "Dividing whole numbers drops the remainder, which changed this result. Write a * 1.0 / b."
UNCHECKED = "The check for a dropped remainder could not finish."
_COMPARISONS = ("=", "==", "!=", "<>", "<", ">", "<=", ">=", "between", "in")


def from_loader(dataset: Dataset, tables: set[str]) -> Iterator[str]:
    """The findings about these tables, and about their files as a whole."""
    sources = {table["source"] for table in dataset.tables if table["name"] in tables}
    for finding in dataset.findings:
        if finding.table in tables if finding.table else finding.source in sources:
            yield finding.sentence()


def from_wording(statement: Statement) -> Iterator[str]:
    for call in statement.calls:
        if call.name == "cast" and statement.word(call.end - 1) in ("date", "datetime", "timestamp"):
            raise Unanswerable("CAST to a date keeps only the year, as SQLite has no such type. Use date(x)")
        if call.name != "strftime":
            continue
        form = statement.written(call.start + 1)
        if form[0] == "'" and (codes := set(re.findall("%(.)", form)) - set("dfHjJmMsSwWY%")):
            yield f"strftime may give NULL for {quoted('%' + min(codes))}. Use %Y %m %d %H %M %S %j %w or %W."
        other = statement.word(call.end + 2 + (statement.word(call.end + 2) == "("))
        alone = call.start - 2 not in statement.operators
        if alone and statement.word(call.end + 1) in _COMPARISONS and other.isdigit():
            raise Unanswerable("strftime gives text, which never equals a number. Quote it, or use year(x)")


def from_columns(statement: Statement, read: Iterable[tuple[str, str]], columns: Columns) -> Iterator[str]:
    dates = statement.used_as_dates()
    sorted_by = statement.names() - statement.checked_by_type() if "order" in statement.words else set()
    for table, column in read:
        name, key = f"Column {quoted(column, 60)} of {quoted(table, 60)}", column.lower()
        if key in dates and (value := columns.other_than_date(table, column)):
            misread = f"{name} holds {value}, not YYYY-MM-DD, so date functions misread it or give NULL."
            if not columns.holds_dates(table, column):
                raise Unanswerable(
                    f"{misread} Use strptime(x, '%d/%m/%Y') or date(x, 'unixepoch'), "
                    "or set `date_order` or `types`"
                )
            yield misread
        if key in sorted_by and columns.holds_text(table, column) and columns.holds_figures(table, column):
            yield f"{name} holds text, which sorts by the alphabet, so 10 before 9. Sort by to_number(x)."
