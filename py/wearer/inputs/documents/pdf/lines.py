"""A column's lines as text, and which of them are gapped as a table's rows are."""

import re
from dataclasses import dataclass
from itertools import pairwise

from wearer.inputs.documents.pdf.phrases import WIDE_GAP, Phrase, rows_of
from wearer.inputs.documents.pdf.scripts import UNSPACED
from wearer.inputs.documents.pdf.spelling import main_type, spelled

_LETTER = re.compile(r"[^\W\d]")
LABEL = re.compile(r"[•◦▪■–*\ufffd]|\[\w{1,8}\]|\(?\w{1,3}[.)]|[\dA-Z]{1,3}(?:\.\d+)*")


@dataclass
class Line:
    text: str
    y: float
    size: float
    bold: bool
    indent: float
    is_row: bool  # of a table
    spare: float  # the room at its end
    first_word: float  # its width
    phrases: list[Phrase]


def lines_of(column: list[Phrase]) -> list[Line]:
    rows = rows_of(column)
    ends = [max(phrase.right for phrase in row) for row in rows]
    gaps = [_gaps(row) for row in rows]
    prose = [n for n, row in enumerate(rows) if any(each.is_prose() for each in row)] or list(
        range(len(rows))
    )
    right = sorted(ends[n] for n in prose)[-1 - len(prose) // 8]
    # Justifying can stretch a line of a few words until it no longer looks like prose.
    full = {*prose, *(n for n, end in enumerate(ends) if abs(end - right) < 0.3)}
    left = sorted(rows[n][0].left for n in full)[len(full) // 20]
    lines = []
    for n, row in enumerate(rows):
        pieces = [piece for phrase in row for piece in phrase.pieces]
        size, y = main_type(pieces)
        near = [k for k in (n - 1, n + 1) if 0 <= k < len(rows) and abs(rows[k][0].y - y) < 3 * size]
        wide = ends[n] - row[0].left > 20 * size
        # A justified passage, such as an abstract, may be narrower than its column.
        justified = wide and any(abs(ends[k] - ends[n]) < 0.03 * size for k in near)
        spare = 0 if justified else max(right, left + 12 * size * (not row[0].runs)) - ends[n]
        is_row = _is_row(row, gaps[n], [gaps[k] for k in near], spare < 0.3 * size)
        bold = all(piece.bold for piece in pieces)
        text = spelled(row)
        first_word = _first_word(row, size)
        lines.append(Line(text, y, size, bold, row[0].left - left, is_row, spare, first_word, row))
    return lines


def _first_word(row: list[Phrase], size: float) -> float:
    """Its width."""
    pieces = row[0].pieces
    if row[0].mirrored:
        return pieces[-1].right - pieces[-1].left
    if UNSPACED.match(pieces[0].text):  # Chinese and Japanese break anywhere, and Thai between unmarked words
        return size if pieces[0].text > "\u3000" else 5 * size
    last = next((a for a, b in pairwise(pieces) if b.left - a.right > 0.12 * size), pieces[-1])
    return last.right - pieces[0].left


def _gaps(row: list[Phrase]) -> list[tuple[float, float]]:
    return [(a.right, b.left) for a, b in pairwise(row) if b.left - a.right >= WIDE_GAP * min(a.size, b.size)]


def _is_row(
    row: list[Phrase], gaps: list[tuple[float, float]], near: list[list[tuple[float, float]]], full: bool
) -> bool:
    if not gaps or (len(row) == 2 and _is_item(*row)):
        return False
    if len(row) < 4 and max(each.size for each in row) > 1.4 * min(each.size for each in row):
        return False  # such as a title and the small print beside it
    size, widths = row[0].size, [end - start for start, end in gaps]
    # Justifying stretches every space alike, while a table's gaps are uneven, or line up with the next row's.
    if full and len(gaps) > 1 and max(widths) - min(widths) < 0.02 * size and max(widths) < 1.5 * size:
        return False
    stretched = full and all(len(each.pieces) < 4 for each in row) and max(widths) < 1.1 * min(widths)
    if max(widths) > 2.5 * size and not (stretched and any(_LETTER.search(each.text()) for each in row[1:])):
        return True
    lined_up = any(
        all(any(min(end, b) - max(start, a) > 0.6 * size for a, b in other) for start, end in gaps)
        for other in near
    )
    return (
        lined_up
        and (len(gaps) > 2 or max(widths) > 1.2 * size)
        and not (stretched and len(gaps) > 1 and _wordy(row))
    )


def _is_item(label: Phrase, rest: Phrase) -> bool:
    """Of a list, or a numbered heading."""
    marked = not label.text()[-1].isalnum() and bool(_LETTER.match(rest.text()))
    return bool(LABEL.fullmatch(label.text().replace(" ", ""))) and (marked or len(rest.pieces) > 2)


def _wordy(row: list[Phrase]) -> bool:
    return sum(each.text()[0].islower() for each in row) > len(row) / 2
