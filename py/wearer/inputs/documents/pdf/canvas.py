"""What was painted on a page, and so which of its glyphs a person sees."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product, takewhile
from typing import NamedTuple

from wearer.inputs.documents.pdf.geometry import Box

Colour = tuple[float, ...]  # red, green and blue
_PAPER: Colour = (1, 1, 1)
_GRID, _MAX_SHAPES = 24, 60  # squares along a side of the page, and the shapes kept for each
_THIN = 2.5  # points, for a ruling line
_BADGES = set("●■◆⬤█\ufffd")  # a white figure may be set on one of these


@dataclass(slots=True)
class Glyph:
    text: str
    left: float  # these three are placed as a Piece is
    right: float
    y: float
    size: float
    bold: bool
    direction: int
    middle: tuple[float, float]  # on the page, at the height of a line that would strike it out
    colour: Colour | None = None  # if it is a single known one
    inked: bool = True
    starts: bool = False  # a word, or a part of one
    struck: bool = False


class _Shape(NamedTuple):
    box: Box
    after: int  # so many glyphs
    colour: Colour | None  # only for a solid rectangle
    pictorial: bool = False


@lru_cache
def _alike(one: Colour | None, other: Colour | None) -> bool:
    return bool(one and other and all(abs(a - b) < 0.03 for a, b in zip(one, other, strict=True)))


class Canvas:
    """Where it cannot tell what lies under or over a glyph, the glyph counts as seen."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.glyphs: list[Glyph] = []
        self.rules: list[Box] = []
        self.hidden = False  # some letter or digit was left out
        self._step = max(box.width, box.height, 1) / _GRID
        self._squares: dict[tuple[int, int], list[_Shape]] = {}
        self._strikes: list[Box] = []

    def write(self, word: list[Glyph], clip: Box) -> None:
        """A word that the clip cuts stays whole, as half a number would read as another number."""
        size = word[0].size
        if size < min(1.5, self.box.height / 500) or not any(
            clip.holds(*glyph.middle, 0.2 * size) for glyph in word
        ):
            self.hidden |= any(glyph.text.isalnum() for glyph in word)
            return
        word[0].starts = True
        self.glyphs += word
        if word[0].text in _BADGES:
            self.paint(Box(*word[0].middle, *word[0].middle).grown(size / 2))

    def paint(self, box: Box, colour: Colour | None = None, pictorial: bool = False) -> None:
        box = box.within(self.box)
        if box.width <= 0 or box.height <= 0:
            return
        shape = _Shape(box, len(self.glyphs), colour, pictorial)
        (a, b), (c, d) = self._square(box.left, box.bottom), self._square(box.right, box.top)
        for square in product(range(a, c + 1), range(b, d + 1)):
            shapes = self._squares.setdefault(square, [])
            if len(shapes) == _MAX_SHAPES:
                shapes[:] = [_Shape(self.box, 0, None, any(each.pictorial for each in shapes))]
            shapes.append(shape)

    def rule(self, box: Box, colour: Colour | None) -> bool:
        """Whether the box is thin enough to be a line."""
        thickness, length = sorted((box.width, box.height))
        if 0 <= thickness <= _THIN < length and not _alike(colour, _PAPER):
            self.rules.append(box)
        return thickness <= _THIN

    def strike(self, box: Box) -> None:
        self._strikes.append(box)

    def seen(self) -> list[Glyph]:
        kept, inkless = set[int](), set[int]()
        pictured = Counter[bool]()  # the glyphs on pictures, by whether they are inked
        for n, glyph in enumerate(self.glyphs):
            ground: Colour | None = _PAPER
            shapes = self._squares.get(self._square(*glyph.middle), [])
            if shapes and (shapes := [shape for shape in reversed(shapes) if shape.box.holds(*glyph.middle)]):
                if _covers([shape for shape in shapes if shape.after > n], glyph):
                    continue
                ground = next((shape.colour for shape in shapes if shape.after <= n), _PAPER)
            glyph.inked &= not _alike(glyph.colour, ground)
            (kept if glyph.inked else inkless).add(n)
            if shapes and any(shape.pictorial for shape in shapes):
                pictured[glyph.inked] += 1
        # Text recognition lays unseen text on a picture of the same words. A hidden note is among seen words.
        if pictured[False] > max(pictured[True], len(inkless) / 3):
            kept |= inkless
        once = list(_once([self.glyphs[n] for n in sorted(kept)]))
        if lost := {
            _place(each) for n, each in enumerate(self.glyphs) if n not in kept and each.text.isalnum()
        }:
            self.hidden |= bool(lost.difference(map(_place, once)))
        self._mark_struck(once)
        return once

    def _square(self, x: float, y: float) -> tuple[int, int]:
        return int((x - self.box.left) / self._step), int((y - self.box.bottom) / self._step)

    def _mark_struck(self, glyphs: list[Glyph]) -> None:
        for along, across, directions in (0, 1, (0, 180)), (1, 0, (90, 270)):
            ordered = sorted((g for g in glyphs if g.direction in directions), key=lambda g: g.middle[across])
            levels = [glyph.middle[across] for glyph in ordered]
            for box in self._strikes:
                for glyph in ordered[
                    bisect_left(levels, box[across]) : bisect_right(levels, box[across + 2])
                ]:
                    glyph.struck |= box.holds(*glyph.middle)
            for box in self.rules:
                start, end, level = box[along], box[along + 2], (box[across] + box[across + 2]) / 2
                crossed = [
                    glyph
                    for glyph in ordered[bisect_left(levels, level - 4) : bisect_right(levels, level + 4)]
                    if start < glyph.middle[along] < end
                    and abs(glyph.middle[across] - level) < 0.16 * glyph.size
                ]
                if end - start > _THIN and _fills(crossed, along, start, end):
                    for glyph in crossed:
                        glyph.struck = True


def _covers(shapes: list[_Shape], glyph: Glyph) -> bool:
    """From the top. A picture covers nothing, as it may be clear, or be a scan of the same words."""
    above = takewhile(lambda shape: not shape.pictorial, shapes)
    return any(shape.colour and min(shape.box.width, shape.box.height) > 0.6 * glyph.size for shape in above)


def _place(glyph: Glyph) -> tuple[str, int, int]:
    return glyph.text, round(glyph.left), round(glyph.y)


def _fills(glyphs: list[Glyph], along: int, start: float, end: float) -> bool:
    """A line that strikes words out ends where they do. A table's or a chart's runs on."""
    places = [glyph.middle[along] for glyph in glyphs]
    return (
        any(glyph.text.isalnum() for glyph in glyphs)
        and max(min(places) - start, end - max(places)) < 1.1 * glyphs[0].size
        and sum(glyph.right - glyph.left for glyph in glyphs) > 0.45 * (end - start)
    )


def _once(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Without those that are drawn again in nearly the same place, to look bold or to cast a shadow."""
    drawn: dict[tuple[str, float, float], list[Glyph]] = {}
    for glyph in glyphs:
        text, x, y = glyph.text, glyph.left, glyph.y
        near = min(0.1 * glyph.size, 0.5 * abs(glyph.right - x), 4)
        for other in drawn.get((text, x // 8, y // 8), ()):
            if abs(other.left - x) < near > abs(other.y - y) and 0.9 < other.size / glyph.size < 1.1:
                break
        else:
            yield glyph
            if near:
                for key in product(
                    [text], {(x - near) // 8, (x + near) // 8}, {(y - near) // 8, (y + near) // 8}
                ):
                    drawn.setdefault(key, []).append(glyph)
