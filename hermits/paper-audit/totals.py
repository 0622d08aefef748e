"""Whether a table's columns and rows add up to the totals that it prints."""

import re
from collections.abc import Iterator
from itertools import accumulate

from columns import Row, Table
from figures import COUNT, DECIMAL, SLACK, Check, half_unit, places, value
from paper import Paper

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum)(?: sample| participants)?[\s,(]*(?:n|%|n \(%\))?[):]?", re.I)
_CELL = re.compile(rf"({COUNT}|{DECIMAL}) ?%?(?: ?\([\d. ]+%?\))?")
_EMPTY = ("", "-", "–", "—")
_NOT_ADDED = re.compile(
    r"\b(?:M|SD|SE|CI|IQR|OR|HR|RR|MS|SS|F|t|z|r|p|d|df)\b|"
    r"(?i:\b(?:mean|median|average|range|min|max|age|rate|ratio|score|year|per|cumulative|alpha|unique)\b)"
)
_OVERLAP = re.compile(
    r"more than one|multiple|overlap|mutually|not (?:add|sum)|missing|not shown|selected"
    r"|at least one|of which",
    re.I,
)


def check_sum(kind: str, sentence: str, parts: list[str], total: str, what: str, rounded: bool) -> Check:
    added = sum(map(value, parts))
    allowed = sum(map(half_unit, [*parts, total])) if rounded else 0
    terms = " + ".join(parts) if len(parts) <= 12 else f"the sum of {len(parts)} figures"
    detail = f"{what}{terms} = {added:.{max(map(places, parts))}f}, and the paper gives {total}."
    return Check(kind, sentence, abs(added - value(total)) <= allowed + SLACK, detail)


def check_totals(paper: Paper) -> Iterator[Check]:
    for table in paper.tables:
        if table.rows:
            yield from (*_columns(table), *_rows(table))


def _columns(table: Table) -> Iterator[Check]:
    header, *body = table.rows
    above: list[Row] = []
    earlier: list[Row] = []  # a last total may add up the totals before it
    for row in body:
        if not _TOTAL.fullmatch(row.cells[0]):
            above += [] if re.match(r"sub-?total", row.cells[0], re.I) else [row]
            continue
        parts = [each for each in above if any(each.cells[1:])]
        if {len(each.cells) for each in [row, *parts]} == {len(header.cells)}:
            for place, name in list(enumerate(header.cells))[1:]:
                cells = [each.cells[place] for each in parts]
                what = f"In the column “{name}”, " if name else f"In column {place + 1}, "
                carried = [each.cells[place] for each in earlier if len(each.cells) > place]
                if (check := _checked(table, row, name, cells, row.cells[place], what)) is not None:
                    with_earlier = _checked(table, row, name, carried + cells, row.cells[place], what)
                    yield with_earlier if with_earlier and with_earlier.consistent else check
        above, earlier = [], [*earlier, row]


def _rows(table: Table) -> Iterator[Check]:
    header, *body = table.rows
    if len(header.cells) > 3 and _TOTAL.fullmatch(header.cells[-1]):
        names = " ".join(header.cells[1:-1])
        for row in body:
            if len(row.cells) == len(header.cells) and "%" not in names:
                check = _checked(
                    table, row, f"{names} {row.cells[0]}", row.cells[1:-1], row.cells[-1], "Along the row, "
                )
                yield from [check] if check else []


def _checked(table: Table, row: Row, name: str, cells: list[str], printed: str, what: str) -> Check | None:
    read = [_CELL.fullmatch(cell) for cell in [*cells, printed] if cell not in _EMPTY]
    if len(read) < 3 or not all(read) or printed in _EMPTY or _NOT_ADDED.search(name):
        return None
    *parts, total = [match[1] for match in read if match]
    shares = printed.endswith("%") or (bool(re.search("%|percent", name, re.I)) and "(" not in printed)
    check = check_sum("table", row.text, parts, total, what, shares or "." in "".join([*parts, total]))
    if check.consistent:
        return check
    values = list(map(value, parts))
    if value(total) <= max(values) or (value(total) != 100 if shares else "." in "".join(parts)):
        return None  # it may be an average or a rate
    # Several breakdowns may share one total, and a row may be a part of the row above it.
    allowed = sum(map(half_unit, parts)) if shares else 0
    runs = [run for ordered in (values, values[::-1]) for run in list(accumulate(ordered))[1:-1]]
    nested = [sum(values) - values[at] for at in range(len(values)) if _heads(values, at)]
    labels = " ".join(each.cells[0] for each in table.rows if not each.cells[0].lower().startswith("missing"))
    if "" in cells and "|" in row.text and re.search(r"\d", row.cells[0]):
        return Check("table", row.text, None, "A figure may have been read into the row's name.")
    if any(abs(run - value(total)) <= allowed for run in runs + nested) or _OVERLAP.search(
        table.around + labels
    ):
        return Check("table", row.text, None, "The table's rows may overlap, or leave some cases out.")
    return check


def _heads(values: list[float], at: int) -> bool:
    return values[at] in list(accumulate(values[at + 1 : at + 12]))[1:]
