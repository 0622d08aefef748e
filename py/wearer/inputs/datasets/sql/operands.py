"""The places where a query calculates with a value, or ranks by it."""

import re
from collections.abc import Container, Iterator

from wearer.inputs.datasets.sql.statement import Call, Statement, is_name, unquoted

_CALCULATING = {"sum", "avg", "total", "abs", "round"}
_NUMBER_TYPE = re.compile("int|real|floa|doub|num|dec")
_RANKING = {"min", "max", "greatest", "least"}
_RANKING_BY_SECOND = {"arg_min", "arg_max", "min_by", "max_by"}
_COMPARING = {"<", ">", "<=", ">=", "between"}
_TESTING = {"=", "==", "!=", "<>", "like", "in", "is", "not", *_COMPARING}
_TIGHTER = {"||", "->", "->>"}  # than arithmetic
_AFTER_ORDER = {"", ")", "limit", "rows", "range", "groups"}


def calculated(statement: Statement, sound: Container[str]) -> set[range]:
    """Each is a run of words. Those that name only `sound` columns are left out."""
    typed = statement.checked_by_type()
    places = {place for at in statement.operators for place in _operands(statement, at)}
    summed = set()
    for call in statement.calls:
        if call.name in _CALCULATING:
            summed.add(_arguments(statement, call)[0])
        elif call.name == "cast" and (place := _cast_to_number(statement, call)):
            places.add(place)
    return {
        place
        for place in places | summed
        for name in _names(statement, place)
        if name not in sound and (name not in typed or (place in summed and len(place) == 1))
    }


def ranked(statement: Statement, figures: set[str]) -> set[range]:
    """Where one of the columns in `figures` is ranked. Whoever compares it with a text means the alphabet."""
    places: list[range] = []
    for call in statement.calls:
        if call.name in _RANKING | _RANKING_BY_SECOND:
            places += _arguments(statement, call)[call.name in _RANKING_BY_SECOND :]
    for at in statement.where(_COMPARING):
        at -= statement.word(at - 1) == "not"
        if not any(statement.word(at + side).startswith("'") for side in (-1, 1)):
            places += _operands(statement, at)
    if _order_decides(statement):
        places += (place for at in statement.where({"order"}) for place in _sort_keys(statement, at + 2))
    figures = statement.with_aliases(figures - statement.checked_by_type())
    return {place for place in places if _passed_on(statement, place) & figures}


def with_named_order(statement: Statement) -> Statement:
    """Turns ORDER BY 2 into the second column's name, where it has one."""
    changes = {}
    for select in statement.where({"select"}) if _order_decides(statement) else ():
        start = select + 1 + (statement.word(select + 1) in ("distinct", "all"))
        columns = _listed(statement, start, {"", ")", "from"})
        end = next(at for at in statement.outermost(start) if statement.word(at) in ("", ")", "order"))
        if statement.word(end) != "order" or any(statement.word(each.stop - 1) == "*" for each in columns):
            continue
        by_number = {str(number): column for number, column in enumerate(columns, 1)}
        for key in _listed(statement, end + 2, _AFTER_ORDER):
            column = by_number.get(statement.word(key.start))
            if column and _is_whole_key(statement, range(key.start, key.start + 1), key):
                if statement.word(column.stop - 2) == "as":
                    changes[key.start] = statement.written(column.stop - 1)
                elif column == _term_from(statement, column.start):
                    changes[key.start] = statement.text(column)
    return statement.with_words(changes)


def _order_decides(statement: Statement) -> bool:
    """Whether an order picks rows or feeds a window. That of a compound SELECT cannot hold a call."""
    picks = any(statement.word(at + 1) != "-" for at in statement.where({"limit"}))
    return (picks or "over" in statement.words) and not statement.where({"union", "intersect", "except"})


def _names(statement: Statement, place: range) -> Iterator[str]:
    """But for those of functions and tables, and those that are only tested."""
    for at in place:
        after = statement.word(at + 1) if at + 1 in place else ""
        if is_name(statement.word(at)) and after not in {"(", ".", *_TESTING}:
            yield unquoted(statement.word(at))


def _passed_on(statement: Statement, place: range) -> set[str]:
    """The names whose value this expression may have."""
    if place.start in statement.cases:
        results = (_term_from(statement, at + 1) for at in place if statement.word(at) in ("then", "else"))
        return {name for term in results if term for name in _passed_on(statement, term)}
    if call := statement.closed_at.get(place.stop - 1):
        return set(call.values) if call.passes_on and call.start <= place.start + 1 else set()
    return set(_names(statement, place)) if place == _term_from(statement, place.start) else set()


def _listed(statement: Statement, start: int, ends: Container[str]) -> list[range]:
    places = []
    for at in statement.outermost(start):
        if statement.word(at) == "," or statement.word(at) in ends:
            places.append(range(start, at))
            start = at + 1
        if statement.word(at) in ends:
            break
    return places


def _arguments(statement: Statement, call: Call) -> list[range]:
    start = call.start + 1
    return _listed(statement, start + (statement.word(start) in ("distinct", "all")), {")"})


def _sort_keys(statement: Statement, start: int) -> Iterator[range]:
    for key in _listed(statement, start, _AFTER_ORDER):
        term = _term_from(statement, key.start)
        if term and _is_whole_key(statement, term, key):
            yield term


def _is_whole_key(statement: Statement, term: range, key: range) -> bool:
    return term == key or statement.word(term.stop) in ("asc", "desc", "nulls")


def _cast_to_number(statement: Statement, call: Call) -> range | None:
    places = _listed(statement, call.start + 1, {"as", ")"})
    return places[0] if places and _NUMBER_TYPE.search(statement.word(places[0].stop + 1)) else None


def _operands(statement: Statement, at: int) -> Iterator[range]:
    after = at + 1 + (statement.word(at) == "not")
    for place in _term_to(statement, at - 1), _term_from(statement, after):
        if place and not _TIGHTER & {statement.word(place.start - 1), statement.word(place.stop)}:
            yield place


def _term_from(statement: Statement, at: int) -> range | None:
    """The name, call, bracket or CASE that starts here."""
    if at in statement.cases:
        return range(at, statement.cases[at] + 1)
    named = is_name(statement.word(at))
    if call := statement.opened_at.get(at + named):
        return _whole_call(statement, call)
    end = at
    while statement.word(end + 1) == ".":
        end += 2
    return range(at, end + 1) if named else None


def _term_to(statement: Statement, at: int) -> range | None:
    if call := statement.closed_at.get(at):
        return _whole_call(statement, call)
    if statement.word(at) == "end":
        return next((range(start, at + 1) for start, end in statement.cases.items() if end == at), None)
    while statement.word(at - 1) == ".":
        at -= 2
    return None if statement.word(at - 1) in ("over", "collate") else _term_from(statement, at)


def _whole_call(statement: Statement, call: Call) -> range | None:
    """None for what cannot stand alone, and for what is checked inside."""
    if call.name in {"in", "over", "filter", "values", "count", *_CALCULATING}:
        return None
    if statement.word(call.end + 1) in ("over", "filter"):
        return None
    if is_name(call.name):
        return range(call.start - 1, call.end + 1)
    is_row = len(_arguments(statement, call)) > 1 and statement.word(call.start + 1) not in ("select", "with")
    return None if is_row else range(call.start, call.end + 1)
