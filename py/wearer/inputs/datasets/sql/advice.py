"""Adds to an error about an unknown name what there is."""

from collections.abc import Iterable

from wearer.inputs.datasets import Dataset
from wearer.inputs.datasets.database import identifier
from wearer.inputs.datasets.sql.functions import AGGREGATE_NAMES, NAMES
from wearer.inputs.datasets.sql.statement import Statement, unquoted

_BUILT_IN = (
    "count sum avg min max group_concat abs round substr instr replace trim length printf coalesce iif"
)
_BUILT_IN_DATES = "date datetime strftime julianday"


def advise(message: str, statement: Statement, dataset: Dataset) -> str:
    kind, _, name = message.partition(": ")
    if kind == "no such table":
        return f"{message}. The tables are {_listed(table['name'] for table in dataset.tables)}"
    if kind == "no such column":
        named = statement.names()
        tables = [table for table in dataset.tables if table["name"].lower() in named] or dataset.tables
        if any(word[0] == '"' and unquoted(word) == name.lower() for word in statement.words):
            message += ". If it is text, put it in single quotes"
        listed = (f"{identifier(t['name'])} has {_listed(c['name'] for c in t['columns'])}" for t in tables)
        return ". Table ".join([message, *listed])
    if kind == "no such function":
        common = f"{_BUILT_IN} {_BUILT_IN_DATES}".split()
        names = [*common, *sorted(AGGREGATE_NAMES), *sorted(NAMES - AGGREGATE_NAMES)]
        from difflib import get_close_matches

        close = get_close_matches(name.lower()[:50], names)
        return f"{message}. There are {', '.join(dict.fromkeys([*close, *names]))}"
    if "syntax error" in message and "within" in statement.words:
        return f"{message}. There is no WITHIN GROUP: write percentile_cont(x, 0.9) or mode(x)"
    if "syntax error" in message and "interval" in statement.words:
        return f"{message}. There is no INTERVAL: write date_add('day', 7, x)"
    return message


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(identifier, names))
