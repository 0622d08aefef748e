"""Puts a drop cap, the large letter beside a paragraph's first lines, back at the start of its word."""

import re
from bisect import bisect_left
from dataclasses import replace

from wearer.inputs.documents.pdf.drawing import Piece

_INITIAL = re.compile(r"[\"'“‘«]?[^\W\d_]['’]?")
_WORDS = "AIOÀEYÉ"  # these are words too, in English or a neighbour of it
_MOST = 40  # on a page


def with_initials_joined(pieces: list[Piece]) -> list[Piece]:
    sizes = sorted(piece.size for piece in pieces)
    large = [each for each in pieces if each.size > 1.8 * sizes[len(sizes) // 2]]
    initials = [each for each in large if _INITIAL.fullmatch(each.text) and each.text.isupper()]
    if not 0 < len(initials) <= _MOST:
        return pieces
    words = {piece.text.lower().strip(".,;:") for piece in pieces}
    downwards = sorted(pieces, key=lambda each: each.y)
    changed: dict[int, Piece | None] = {}
    for initial in initials:
        top, foot = initial.y - 0.8 * initial.size, initial.y + 0.15 * initial.size
        start, end = (bisect_left(downwards, y, key=lambda each: each.y) for y in (top, foot))
        if starts := _line_starts(initial, downwards[start:end]):
            first = starts[0]
            rest = first.text.lower().strip(".,;:")
            # The page's other words show whether this is "A round" or "Around".
            alone = initial.text[-1] in _WORDS and initial.text[-1].lower() + rest not in words
            alone = alone and sum(each.text.lower() == rest for each in pieces) > 1
            changed |= {id(each): replace(each, left=initial.left) for each in starts}
            changed[id(first)] = replace(
                first, left=initial.left, text=initial.text + " " * alone + first.text
            )
            changed[id(initial)] = None
    return [kept for piece in pieces if (kept := changed.get(id(piece), piece))]


def _line_starts(initial: Piece, level: list[Piece]) -> list[Piece]:
    """The first piece of each line that begins beside it, from the top."""
    starts: dict[int, Piece] = {}
    for piece in sorted(level, key=lambda each: each.left):
        beside = -0.2 * initial.size < piece.left - initial.right < 1.5 * piece.size
        if beside and piece.size < initial.size / 1.8:
            starts.setdefault(round(piece.y), piece)
    found = [starts[y] for y in sorted(starts)]
    return found if found and found[0].text[0].isalpha() else []
