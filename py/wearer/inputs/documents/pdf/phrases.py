"""Joins pieces that were drawn one after another, with no wide gap, and gathers those into rows."""

from collections.abc import Iterable
from dataclasses import dataclass

from wearer.inputs.documents.pdf.drawing import Piece
from wearer.inputs.documents.pdf.scripts import LEFTWARD, UNSPACED

WIDE_GAP = 0.75  # in font sizes, as are all distances in this package that have no other unit


@dataclass(slots=True)
class Phrase:
    pieces: list[Piece]
    left: float
    right: float
    y: float
    size: float
    order: int  # of drawing
    runs: bool = False  # it is a line of running text, however short
    mirrored: bool = False  # its left and right are measured from the right, and its pieces' are not

    def is_prose(self) -> bool:
        wordy = len(self.pieces) >= 3 or bool(UNSPACED.search(self.pieces[0].text))
        return self.runs or (self.right - self.left > 10 * self.size and wordy)

    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


def phrases_of(pieces: Iterable[Piece]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for piece in pieces:
        last = phrases[-1] if phrases else None
        size = max(piece.size, last.size) if last else 0
        if (
            last
            and abs(piece.y - last.y) < 0.6 * size
            and min(piece.size, last.size) > 0.4 * size
            and _is_next(piece, last, size)
        ):
            last.pieces.append(piece)
            last.left, last.right = min(last.left, piece.left), max(last.right, piece.right)
            if piece.size > 1.1 * last.size:
                last.y, last.size = piece.y, piece.size
        else:
            phrases.append(Phrase([piece], piece.left, piece.right, piece.y, piece.size, len(phrases)))
    for phrase in phrases:
        if LEFTWARD.search(phrase.text()):
            phrase.pieces.sort(key=lambda each: each.left + each.right)
    return phrases


def _is_next(piece: Piece, phrase: Phrase, size: float) -> bool:
    if -1.5 * size < piece.left - phrase.right < WIDE_GAP * size:
        return True
    # Writing that runs from right to left may be drawn in either order.
    beside = phrase.left - WIDE_GAP * size < piece.right and piece.left < phrase.right
    return beside and bool(LEFTWARD.search(piece.text + phrase.pieces[0].text))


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
