"""Removes what a page's margins would put in mid-sentence: running heads, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wearer.inputs.documents.pdf.drawing import Page
from wearer.inputs.documents.pdf.paragraphs import CAPTION
from wearer.inputs.documents.pdf.phrases import Phrase, phrases_of, rows_of

_MARGIN = 0.09  # of the page's height
_PAGE_NUMBER = re.compile(r"[-–—]?(?:[Pp]age)?\d{1,4}(?:(?:of|/)\d{1,4})?[-–—]?|[ivx]{1,5}")


def drop_running_heads(pages: Sequence[Page]) -> list[str]:
    """Gives those that were more than a page number and stood where the text could, as they may be text."""
    rows = [(page, row) for page in pages for row in _outer_rows(page) if not CAPTION.match(row[0].text())]
    found, doubtful = [(page, row, _keys(page, row)) for page, row in rows], []
    outer = sum(len(phrase.pieces) for _, row in rows for phrase in row)
    # Pages that hold nothing else, such as tickets, hold their text there. A scan holds only a stamp.
    bare = outer == sum(len(page.pieces) for page in pages)
    counts = Counter(key for _, _, keys in found for key in keys)
    for page, row, keys in found:
        repeats = max(counts[key] for key in keys)
        outside = (
            row[0].pieces[0].direction or not _MARGIN < (row[0].y - page.top) / page.height < 1 - _MARGIN
        )
        is_number = bool(_PAGE_NUMBER.fullmatch(_text(row)))
        # A letterhead says whose statement this is, and at the very start it interrupts nothing.
        letterhead = page is pages[0] and _is_at_top(page, row) and counts[_height(row), _text(row)] > 1
        if (bare or letterhead) and not is_number and page.pictured < 0.5:
            continue
        if bool(outside) + (repeats > 1) + is_number > 1 or repeats >= max(3, len(pages) / 3):
            _drop(page, row)
            if not (outside or is_number):
                doubtful.append(" ".join(phrase.text() for phrase in row))
    return doubtful


def drop_line_numbers(page: Page) -> bool:
    """A manuscript's: they count up beside nearly every line of prose."""
    upright = [piece for piece in page.pieces if not piece.direction]
    rows = [row for row in rows_of(phrases_of(upright)) if len(row) > 1 or not row[0].text().isdecimal()]
    numbered = [row for row in rows if len(row) > 1 and re.fullmatch("[0-9]{1,5}", row[0].text())]
    steps = [int(b[0].text()) - int(a[0].text()) for a, b in pairwise(numbered)]
    prose = [row for row in numbered if len(row) == 2 and row[1].right - row[1].left > 25 * row[1].size]
    if len(prose) < max(5, len(numbered) / 2) or len(numbered) < 0.85 * len(rows) or min(steps) < 1:
        return False
    edge = min(row[1].left for row in numbered)
    _drop(page, [each for each in phrases_of(upright) if each.right < edge and each.text().isdecimal()])
    return True


def _outer_rows(page: Page) -> Iterator[list[Phrase]]:
    """Up to two at the top and at the bottom that stand apart from the rest, and a stamp along the side."""
    for n, pieces in enumerate(page.directions()):
        rows = rows_of(phrases_of(pieces))
        outer = set(range(len(rows))) if n and len(rows) <= 2 else set()
        for order in (list(range(len(rows))), list(range(len(rows)))[::-1]):
            for count in range(1, min(2, len(rows)) + 1):
                last = rows[order[count - 1]][0]
                if count < len(rows) and _is_in_table(rows[order[count - 1]], rows[order[count]]):
                    break
                if count == len(rows) or abs(rows[order[count]][0].y - last.y) > 1.7 * last.size:
                    outer.update(order[:count])
        yield from (rows[at] for at in sorted(outer))


def _is_in_table(row: list[Phrase], inner: list[Phrase]) -> bool:
    """A long table's headings recur on each page, and say there too which column is which."""
    if not 3 <= len(inner) <= len(row) + 1 <= 100 or abs(row[0].y - inner[0].y) > 3.5 * row[0].size:
        return False
    return all(sum(a.left < b.right and b.left < a.right for b in inner) < 2 for a in row) and len(row) > 2


def _is_at_top(page: Page, row: Sequence[Phrase]) -> bool:
    return not row[0].pieces[0].direction and row[0].y - page.top < page.height / 2


def _height(row: Sequence[Phrase]) -> int:
    return round(row[0].y / 4)


def _keys(page: Page, row: Sequence[Phrase]) -> set[tuple[int, str]]:
    """Two rows share a key if they stand at one height and differ at most in a number that counts pages."""
    text = _text(row)
    counted = [
        f"{text[: found.start()]}<{int(found[0]) - page.number}>{text[found.end() :]}"
        for found in re.finditer("[0-9]{1,5}", text[:300])
    ]
    return {(_height(row), each) for each in (text, *counted)}


def _text(row: Sequence[Phrase]) -> str:
    return "|".join(phrase.text().replace(" ", "") for phrase in row)


def _drop(page: Page, phrases: Sequence[Phrase]) -> None:
    dropped = {id(piece) for phrase in phrases for piece in phrase.pieces}
    page.pieces = [piece for piece in page.pieces if id(piece) not in dropped]
