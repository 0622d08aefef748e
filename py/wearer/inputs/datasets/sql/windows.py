"""Python's sqlite3 crashes if an aggregate of ours is read before any row has entered its window."""

from collections.abc import Container
from itertools import pairwise, takewhile

from wearer.inputs.datasets.sql.statement import Call, Statement, unquoted


def over_empty_window(statement: Statement, aggregates: Container[str]) -> str | None:
    """The first of these that is called over a window which may leave out the current row."""
    # One named window may build on another, so a call that names any is held to them all.
    named = (call for call in statement.calls if call.name == "as" and _is_window(statement, call))
    any_named_may = any(_may_be_empty(statement, window) for window in named)
    for call in statement.calls:
        if unquoted(call.name) not in aggregates:
            continue
        only_some = _clause(statement, call, "filter")
        last = only_some or call
        if statement.word(last.end + 1) == "over":
            window = _clause(statement, last, "over")
            if only_some or (_may_be_empty(statement, window) if window else any_named_may):
                return unquoted(call.name)
    return None


def _clause(statement: Statement, after: Call, keyword: str) -> Call | None:
    return statement.opened_at.get(after.end + 2) if statement.word(after.end + 1) == keyword else None


def _is_window(statement: Statement, brackets: Call) -> bool:
    return statement.word(brackets.start + 1) not in ("select", "values")


def _may_be_empty(statement: Statement, window: Call) -> bool:
    places = takewhile(lambda at: at < window.end, statement.outermost(window.start + 1))
    words = list(map(statement.word, places))
    if words[-3:] == ["exclude", "no", "others"]:
        del words[-3:]
    pairs = set(pairwise(["(", *words, ")"]))
    # These words can also be columns, which stand after BY or a comma.
    has_offset = any(
        word in ("preceding", "following") and before not in ("unbounded", "by", ",")
        for before, word in pairs
    )
    return (
        bool(
            pairs & {("following", "and"), ("exclude", "current"), ("exclude", "group"), ("exclude", "ties")}
        )
        or (("preceding", ")") in pairs and "between" in words)
        or (has_offset and any(word == "range" and before not in ("by", ",") for before, word in pairs))
    )
