"""Spells out phrases that stand on one line, with their spaces, superscripts and accents."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from wearer.inputs.documents.characters import lowered, raised
from wearer.inputs.documents.pdf.drawing import Piece
from wearer.inputs.documents.pdf.phrases import Phrase
from wearer.inputs.documents.pdf.scripts import UNSPACED, in_reading_order

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)


def spelled(phrases: Sequence[Phrase]) -> str:
    mirrored = phrases[0].mirrored
    pieces = [piece for phrase in (phrases[::-1] if mirrored else phrases) for piece in phrase.pieces]
    size, y = main_type(pieces)

    def level(piece: Piece) -> int:
        if piece.size > 0.9 * size:
            return 0
        return 1 if y - piece.y > 0.2 * size else -1 if piece.y - y > 0.08 * size else 0

    space = _least_space(pieces, size)
    text, end = "", pieces[0].left
    for height, group in groupby(pieces, level):
        part = ""
        for piece in group:
            gap, letters = (piece.left - end) / size, piece.text
            if gap < -0.2 and part[-1:] in _ACCENTS and letters[0].isalpha():
                accented = letters[0].replace("ı", "i") + _ACCENTS[part[-1]]
                part, letters = part[:-1], unicodedata.normalize("NFC", accented) + letters[1:]
            elif gap < -0.2 and letters[0] in _ACCENTS and part[-1:].isalpha():
                accented = part[-1] + _ACCENTS[letters[0]]
                part, letters = part[:-1], unicodedata.normalize("NFC", accented) + letters[1:]
            # Justifying spreads the letters of a script that has no spaces.
            spread = UNSPACED.match(letters) and UNSPACED.match(part[-1:])
            part += " " * (gap > (0.24 if spread else space)) + letters
            end = max(end, piece.right)
        text += raised(part) if height > 0 else lowered(part, text) if height else part
    return in_reading_order(text, mirrored)


def _least_space(pieces: list[Piece], size: float) -> float:
    """Justifying may squeeze a line's spaces until they are no wider than a gap inside a word elsewhere."""
    gaps = sorted(gap for a, b in pairwise(pieces) if (gap := (b.left - a.right) / size) > 0.05)
    words = len(gaps) > 3 and sum(len(piece.text) for piece in pieces) > 3 * len(pieces)
    return 0.07 if words and gaps[len(gaps) // 2] < 0.15 else 0.12


def main_type(pieces: list[Piece]) -> tuple[float, float]:
    """The size and baseline of the line itself, and not of what is raised or lowered."""
    weights: Counter[tuple[float, float]] = Counter()
    for piece in pieces:
        weights[round(piece.size, 1) or 0.1, round(piece.y, 1)] += len(piece.text) * round(piece.size**4 + 1)
    return weights.most_common(1)[0][0]
