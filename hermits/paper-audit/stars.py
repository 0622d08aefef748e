"""Whether a coefficient's stars follow from its standard error, as economists' tables give them."""

import re
from collections.abc import Iterator

from agreement import Span, overlap, p_of, sizes, span
from columns import Table
from figures import Check
from notation import SIGNED, plain, signed
from paper import Paper

_CELL = re.compile(rf"({SIGNED}) ?[†+a-c]? ?(?:\(({SIGNED})\))?")
_ERROR = re.compile(rf"\(({SIGNED})\)")
# The p below which a coefficient has one, two and three stars.
_SCALES = ((0.1, 0.05, 0.01), (0.05, 0.01, 0.001))


def check_stars(paper: Paper) -> Iterator[Check]:
    """Brackets may hold something else, and stars may come from another test, so a misfit is only listed."""
    for table in paper.tables:
        cells = list(_cells(table))
        if not any(stars for _, stars, _ in cells):
            continue
        fits = {scale: [_fits(stars, p, scale) for _, stars, p in cells] for scale in _SCALES}
        scale = max(fits, key=lambda scale: sum(fits[scale]))
        is_read = 2 * sum(fits[scale]) > len(cells)  # or else they are means and their SDs
        for (row, stars, _), fit in zip(cells, fits[scale], strict=True):
            if fit and is_read:
                detail = f"Its standard error allows {stars} of 3 stars, if one means p < {scale[0]}."
                yield Check("stars", row, True, detail)
            elif is_read or stars:
                yield Check("stars", row, None, "Its stars do not follow from the figure in brackets.")


def _cells(table: Table) -> Iterator[tuple[str, int, Span]]:
    rows = [row.text.replace("∗", "*").split("|") for row in table.rows]
    for row, cells, below in zip(table.rows, rows, [*rows[1:], []], strict=False):
        for place, printed in list(enumerate(cells))[2:]:
            cell = _CELL.fullmatch(plain(printed).text.strip())
            under = _ERROR.fullmatch(plain("".join(below[place : place + 1])).text.strip()) if cell else None
            error = cell and (cell[2] or (under and under[1]))
            if cell and error and "." in error and (stars := printed.count("*")) < 4:
                top, bottom = sizes(span(signed(cell[1]))), sizes(span(signed(error)))
                yield row.text, stars, p_of(Span(top.low / bottom.high, top.high / max(bottom.low, 1e-12)))


def _fits(stars: int, p: Span, scale: tuple[float, ...]) -> bool:
    """Some papers stop at two stars, so that level has no floor."""
    edges = (1, *scale, 0)
    return overlap(p, Span(edges[stars + 1] if stars < 2 else 0, edges[stars]))
