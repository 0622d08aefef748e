"""Finds estimates and their intervals in a table."""

import re
from collections.abc import Iterator

from columns import P_CELL, Grid
from estimates import ENDS, KIND, LOGGED, NAME, P_AFTER, RATIO, SPREAD, Estimate, against_p, inside
from notation import SIGNED, signed

_CELL = re.compile(
    r"(?:[A-Za-z]{1,4}[ :=]{1,3}|\d[\d,/]{0,15} ?\((?=[\d.]{1,6}%?[;,] ?[\d.]{1,6}%?(?:-| to )))?"
    rf"(?P<value>{SIGNED}) ?%?[a-z†‡]? ?(?:\([\d.]{{1,8}}\) ?|\^\()?[(\[,;] ?"
    rf"(?:95 ?% ?CI[ ,:]{{0,2}})?{ENDS} ?%?(?=[)\];]|$)"
)
_ENDS = re.compile(rf"[(\[]? ?{ENDS} ?%?[)\]]?")
# In 25 (12.5), the interval is that of the share.
_FIRST = re.compile(
    rf"(?:[A-Za-z]{{1,4}} ?= ?|\d[\d,/]{{0,15}} ?\((?=[\d.]{{1,6}}%?\)$))?"
    rf"({SIGNED}) ?%?(?:\)| ?[(±].{{1,16}})?"
)
_LOWER = re.compile(r"(?i:\blow(?:er)?\b)|\bL(?:L|B|CL|CI|LCI)\b|\b2\.5 ?%")
_UPPER = re.compile(r"(?i:\bupper|\bhigh)|\bU(?:L|B|CL|CI|LCI)\b|\b97\.5 ?%")
_NO_ESTIMATE = re.compile(r"(?:^| )\(?(?:S\.?E\.?M?|SD|[tzZFnN]|df|Wald|(?i:error|[tz].value))\)?$")
_REACH = 6  # columns between an estimate and its interval

Ends = tuple[str, str] | None


def in_column(grid: Grid, place: int) -> Iterator[tuple[str, Estimate]]:
    """The intervals that begin in this column, each with its row as printed."""
    found = list(_read(grid, place))
    fits = [against_p(paired)[0] for _, _, paired in found if paired.p and paired.p["sign"] in ("", "=")]
    # If most exact ones do not fit, the column tests something else, and a < .001 fits only by chance.
    is_foreign = len(fits) > 2 * fits.count(True)
    for row, estimate, paired in found:
        if against_p(paired)[0]:
            estimate = estimate._replace(p=None) if is_foreign and paired is not estimate else paired
        yield row, estimate


def _read(grid: Grid, place: int) -> Iterator[tuple[str, Estimate, Estimate]]:
    """Each row, its estimate with any p that is surely its own, and the same with the p beside it."""
    heading, own = grid.headings[place], grid.own[place]
    if SPREAD.search(own) and not re.search(NAME, own):
        return
    is_named = bool(re.search(f"{NAME}|{RATIO}", heading))
    in_notes = bool(re.search(NAME, f"{grid.around} {grid.own[0]}"))
    level = float(found[1]) if (found := re.search(r"([89]\d(?:\.\d)?) ?%", heading)) else 95
    ends, last = _ends(grid, place, is_named or in_notes)
    source = _estimates_column(grid, place, ends)
    p_at = next(filter(grid.is_p, [*range(source + 1, place), last + 1]), None) if source else None
    if not p_at and grid.is_p(
        after := last + 1 + bool(_NO_ESTIMATE.search("".join(grid.own[last + 1 :][:1])))
    ):
        p_at = after
    # A p in a group's first row may test all of its levels at once.
    is_every_p = p_at and all(line.cells[p_at] for line in grid.lines if re.search(r"\d", line.cells[place]))
    for row, line in enumerate(grid.lines):
        cell, label, name, beside = line.cells[place], line.cells[0], heading, line
        p = None
        if found := _CELL.match(cell):
            p = P_AFTER.match(cell, found.end())
            by_label = re.search(NAME, label)
            if "CI" in cell or not (is_named or p or by_label or (in_notes and not SPREAD.search(label))):
                continue  # the first is read as prose is
            figures = found.group("value", "low", "high")
            # A whole number may be a count, beside the interval of its share.
            is_count = "." not in found["value"] and "." in found[0]
            is_sure = bool(re.search(NAME, heading) or re.search(RATIO, own)) and not is_count
            name = label if by_label and not is_named else heading
        elif not (pair := ends[row]):
            continue
        elif source and (first := _FIRST.fullmatch(line.cells[source])):
            figures, name = (first[1], *pair), grid.own[source]
            is_sure = (
                bool(re.search(KIND, name) and is_named) and signed(pair[0]).value <= signed(pair[1]).value
            )
        elif row and last == place and (first := _FIRST.fullmatch(grid.lines[row - 1].cells[place])):
            figures, is_sure, beside = (first[1], *pair), False, grid.lines[row - 1]
        else:
            continue
        kinds = {each.lastgroup for each in re.finditer(KIND, name)}
        kind = kinds.pop() if len(kinds) == 1 and not LOGGED.search(name) else None
        estimate = paired = Estimate(figures[0], figures[1], figures[2], kind, level, p, is_sure)
        if not p and p_at:
            paired = estimate._replace(p=P_CELL.fullmatch(beside.cells[p_at]))
            is_its = is_every_p and not any(
                re.search(NAME, each) for each in grid.own[1 : source or place][-1:]
            )
            estimate = estimate._replace(p=paired.p) if is_its else estimate
        yield line.text, estimate, paired


def _ends(grid: Grid, place: int, is_named: bool) -> tuple[list[Ends], int]:
    """Each line's interval, from one cell or two, and the last column that it takes."""
    own, after = grid.own[place], "".join(grid.own[place + 1 : place + 2])
    is_split = (_LOWER.search(own) and _UPPER.search(after)) or (
        re.search(NAME, own) and after in ("", "Interval]")
    )
    whole = [_ENDS.fullmatch(line.cells[place]) for line in grid.lines]
    if is_split and place + 1 < len(grid.own) and not any(whole):
        pairs = [[cell.strip("()[], ") for cell in line.cells[place : place + 2]] for line in grid.lines]
        return [
            (a, b) if re.fullmatch(f"{SIGNED} {SIGNED}", f"{a} {b}") else None for a, b in pairs
        ], place + 1
    return [(found["low"], found["high"]) if found and is_named else None for found in whole], place


def _estimates_column(grid: Grid, place: int, ends: list[Ends]) -> int | None:
    """Of the columns before an interval, the one that it holds most often, and then the nearest."""
    held: dict[int, int] = {}
    for at in range(place - 1, max(0, place - _REACH - 1), -1):
        if grid.is_p(at) or _NO_ESTIMATE.search(grid.own[at]):
            continue
        pairs = [
            (first[1], *pair)
            for line, pair in zip(grid.lines, ends, strict=True)
            if pair and (first := _FIRST.fullmatch(line.cells[at]))
        ]
        if pairs:
            held[at] = sum(inside(*map(signed, figures)) for figures in pairs)
        if re.search(rf"{NAME}|{RATIO}", grid.own[at]):
            break
    return max(held, key=held.__getitem__, default=None)
