"""Parts phrases at a table's upright ruling lines, where its cells stand no further apart than words do."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wearer.inputs.documents.pdf.drawing import Piece, Rule
from wearer.inputs.documents.pdf.phrases import WIDE_GAP, Phrase


class Walls:
    def __init__(self, rules: list[Rule], direction: int) -> None:
        """Those of the rules that stand across text in this direction."""
        self._stretches: dict[int, list[tuple[float, float]]] = {}
        for x, top, bottom in sorted(_across(rules, direction)):
            stretches = self._stretches.setdefault(x, [])
            if stretches and top < stretches[-1][1] + 1:
                stretches[-1] = stretches[-1][0], max(stretches[-1][1], bottom)
            else:
                stretches.append((top, bottom))
        self._places = list(self._stretches)

    def parted(self, phrases: list[Phrase]) -> list[Phrase]:
        return [part for phrase in phrases for part in self._parts(phrase)] if self._places else phrases

    def _parts(self, phrase: Phrase) -> Iterator[Phrase]:
        # The parts shrink from the wall, so that all that follows sees a gap between cells.
        start, left, room = 0, phrase.left, 0.55 * WIDE_GAP * phrase.size
        for n, (a, b) in enumerate(pairwise(phrase.pieces), 1):
            if self._is_between(a, b):
                yield replace(
                    phrase, pieces=phrase.pieces[start:n], left=left, right=max(left, a.right - room)
                )
                start, left = n, min(b.left + room, b.right)
        yield replace(phrase, pieces=phrase.pieces[start:], left=left) if start else phrase

    def _is_between(self, a: Piece, b: Piece) -> bool:
        if len(a.text) == len(b.text) == 1:  # a form's boxes, each for one digit of a number
            return False
        for x in self._places[
            bisect_left(self._places, a.right - 0.5) : bisect_right(self._places, b.left + 0.5)
        ]:
            stretches = self._stretches[x]
            n = bisect_right(stretches, b.y - 0.6 * b.size, key=lambda each: each[0])
            if n and stretches[n - 1][1] >= b.y:
                return True
        return False


def _across(rules: list[Rule], direction: int) -> Iterator[tuple[int, float, float]]:
    """Each one's place along the line, its top and its bottom, as a Piece is placed."""
    for rule in rules if direction % 90 == 0 else ():
        left, right, top, bottom = rule.left, rule.right, rule.top, rule.bottom
        for _ in range(direction // 90):
            left, right, top, bottom = -bottom, -top, left, right
        if bottom - top > right - left:
            yield round((left + right) / 2), top, bottom
