"""Joins pieces that were drawn one after another, with no wide gap, and gathers those into rows."""

from collections.abc import Iterable
from dataclasses import dataclass

from wearer.inputs.documents.pdf.drawing import Piece

WIDE_GAP = 0.75  # in font sizes, as are all distances in this package that have no other unit


@dataclass(slots=True)
class Phrase:
    pieces: list[Piece]
    left: float
    right: float
    y: float
    size: float
    order: int  # of drawing

    def is_prose(self) -> bool:
        return self.right - self.left > 10 * self.size and len(self.pieces) >= 3

    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


def phrases_of(pieces: Iterable[Piece]) -> list[Phrase]:
    phrases: list[Phrase] = []
    seen = set()
    for piece in pieces:
        place = piece.text, round(piece.left), round(piece.y)
        if place in seen:  # drawn twice, to look bold
            continue
        seen.add(place)
        last = phrases[-1] if phrases else None
        size = max(piece.size, last.size) if last else 0
        if (
            last
            and abs(piece.y - last.y) < 0.6 * size
            and min(piece.size, last.size) > 0.4 * size
            and -1.5 * size < piece.left - last.right < WIDE_GAP * size
        ):
            last.pieces.append(piece)
            last.left, last.right = min(last.left, piece.left), max(last.right, piece.right)
            if piece.size > 1.1 * last.size:
                last.y, last.size = piece.y, piece.size
        else:
            phrases.append(Phrase([piece], piece.left, piece.right, piece.y, piece.size, len(phrases)))
    return phrases


def rows_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """From the top, each from the left."""
    rows: list[list[Phrase]] = []
    main = None
    for phrase in sorted(phrases, key=lambda each: each.y):
        small, large = sorted((main.size, phrase.size)) if main else (0, 0)
        if main and phrase.y - main.y < min(0.5 * large, 0.8 * small):
            rows[-1].append(phrase)
            main = phrase if phrase.size > main.size else main
        else:
            rows.append([main := phrase])
    return [sorted(row, key=lambda each: each.left) for row in rows]
