"""A header of several rows, where no merged cell says so: 2024 above units gives "2024 units"."""

import re
from itertools import zip_longest

from wearer.inputs.datasets.numbers import MISSING, is_number
from wearer.inputs.datasets.reader import Cell, Row

YEAR = re.compile(r"(19|20)\d\d")
LONGEST_HEADING = 200  # each column gets a copy
_MOST_ROWS = 4


def is_figure(cell: Cell) -> bool:
    """A number that could not head a column."""
    return is_number(cell) and not YEAR.fullmatch(str(cell))


def are_numbers(cells: Row) -> bool:
    values = [cell for cell in cells if str(cell).lower() not in MISSING]
    return bool(values) and all(map(is_number, values))


def joined(head: list[Row], places: list[int], near: int) -> tuple[int, int, Row] | None:
    """The first and last rows of such a header, and its names. `near` is one of its rows."""
    for last in reversed(range(max(near, 1), min(near + _MOST_ROWS - 1, len(head) - 1))):
        first, names = last, head[last]
        if any(map(is_figure, names)):
            continue
        columns = zip_longest(names, *head[last + 1 :], fillvalue="")
        over_figures = any(
            name != "" and are_numbers(below) and any(map(is_figure, below)) for name, *below in columns
        )
        while first and last - first < _MOST_ROWS - 1 and places[first - 1] == places[first] - 1:
            if not (longer := _under(head[first - 1], names, over_figures)):
                break
            first, names = first - 1, longer
        if first < last and first <= near:
            return first, last, names
    return None


def _under(upper: Row, lower: Row, over_figures: bool) -> Row | None:
    """The names in `lower` with their headings, unless `upper` is a title or the whole header."""
    pairs = [(str(top), str(name)) for top, name in zip_longest(upper, lower, fillvalue="")]
    pairs = pairs[next(at for at, pair in enumerate(pairs) if any(pair)) :]
    margin = max(len(upper), len(lower)) - len(pairs)
    if any(len(top) > LONGEST_HEADING or top.endswith(":") or is_figure(top) for top, _ in pairs):
        return None
    names, spans, heading = [], [], ""
    for top, name in pairs:
        if name in ("", top):
            heading = ""
        elif top and top != heading:
            heading = top
            spans.append(1)
        elif heading:
            spans[-1] += 1
        names.append(f"{heading} {name}" if heading else name or top)
    if max(spans, default=0) < 2:
        return None
    tells_apart = len(spans) > 1 and _repeats(names) < _repeats([name for _, name in pairs])
    top, name = pairs[0]
    if over_figures:
        fits = tells_apart or (min(spans) > 1 and (name in ("", top) or (not top and len(spans) > 1)))
    else:
        fits = tells_apart and min(spans) > 1 and not _repeats(names)
    return [*[""] * margin, *names] if fits else None


def _repeats(names: list[str]) -> int:
    filled = list(filter(None, names))
    return len(filled) - len(set(filled))
