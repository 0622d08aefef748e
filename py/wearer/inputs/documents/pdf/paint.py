"""Colours, clips and paths: all that a page draws besides text, as far as it can hide or strike out text."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from wearer.inputs.documents.pdf.canvas import Canvas, Colour
from wearer.inputs.documents.pdf.fonts import entry
from wearer.inputs.documents.pdf.geometry import IDENTITY, Box, Matrix, Point, moved, times

_FILLS = {b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*"}
_STROKES = {b"S", b"s", b"B", b"B*", b"b", b"b*"}
_PLAIN_SPACES = ("/DeviceGray", "/DeviceRGB", "/DeviceCMYK", "/CalGray", "/CalRGB", "/ICCBased")


@dataclass
class Brush:
    clip: Box
    matrix: Matrix = IDENTITY
    fill: Colour | None = (0, 0, 0)
    plain_space: bool = True  # a colour's numbers are grey, RGB or CMYK
    line_width: float = 1
    opacity: float = 1
    mixed: bool = False  # paint may let through what is under it, or fill only a part of the clip's box


def _colour(numbers: list[Any]) -> Colour | None:
    if len(numbers) == 4:
        return tuple(1 - min(1, float(ink + numbers[3])) for ink in numbers[:3])
    return tuple(map(float, numbers * 3))[:3] if len(numbers) in (1, 3) else None


def _is_rectangle(points: list[Point]) -> bool:
    sides = pairwise([*points, points[0]])
    return len(points) in (4, 5) and all(min(abs(a - c), abs(b - d)) < 0.01 for (a, b), (c, d) in sides)


class Painter:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._path: list[list[Point]] = []
        self._curved = self._clips = False

    def follow(self, operator: bytes, operands: list[Any], brush: Brush, resources: Any, shown: bool) -> None:
        if operator in (b"m", b"l", b"c", b"v", b"y"):
            if operator == b"m" or not self._path:
                self._path.append([])
            self._curved |= len(operands) > 2
            self._path[-1] += (
                moved(x, y, brush.matrix) for x, y in zip(operands[::2], operands[1::2], strict=False)
            )
        elif operator == b"re" and len(operands) == 4:
            x, y, width, height = operands
            corners = (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)
            self._path.append([moved(*corner, brush.matrix) for corner in corners])
        elif operator == b"h" and self._path:
            self._path[-1] += self._path[-1][:1]
        elif operator in (b"W", b"W*"):
            self._clips = True
        elif operator in _FILLS or operator in _STROKES or operator == b"n":
            self._finish(operator if shown else b"n", brush)
        elif operator == b"cm":
            brush.matrix = times(tuple(map(float, operands)), brush.matrix)
        elif operator == b"w" and operands:
            brush.line_width = float(operands[0])
        elif operator in (b"g", b"rg", b"k"):
            brush.fill, brush.plain_space = _colour(operands), True
        elif operator == b"cs" and operands:
            space = entry(entry(resources, "/ColorSpace"), operands[0], operands[0])
            brush.fill, brush.plain_space = (
                None,
                (space[0] if isinstance(space, list) else space) in _PLAIN_SPACES,
            )
        elif operator in (b"sc", b"scn"):
            plain = brush.plain_space and not any(isinstance(each, str) for each in operands)
            brush.fill = _colour(operands) if plain else None
        elif operator == b"gs" and operands:
            given = entry(entry(resources, "/ExtGState"), operands[0], {})
            brush.opacity = entry(given, "/ca", brush.opacity)
            brush.line_width = entry(given, "/LW", brush.line_width)
            brush.mixed |= entry(given, "/BM", "/Normal") not in ("/Normal", "/Compatible")
            brush.mixed |= entry(given, "/SMask", "/None") != "/None" or entry(given, "/op", False)
        elif operator == b"sh" and shown:
            self._canvas.paint(brush.clip)

    def _finish(self, operator: bytes, brush: Brush) -> None:
        path = [points for points in self._path if len(points) > 1]
        simple = len(path) == 1 and not self._curved and _is_rectangle(path[0])
        if operator in _FILLS and brush.opacity:
            solid = simple and brush.opacity == 1 and not brush.mixed
            for points in path:
                box = Box.around(points).within(brush.clip)
                if self._curved or not self._canvas.rule(box, brush.fill):
                    self._canvas.paint(box, brush.fill if solid else None, self._curved and len(points) > 20)
        if operator in _STROKES:
            a, b, c, d = brush.matrix[:4]
            reach = brush.line_width * math.sqrt(abs(a * d - b * c)) / 2
            for points in path:
                if reach > 2:  # wide enough to lie behind text
                    self._canvas.paint(Box.around(points).grown(reach))
                elif not self._curved and len(points) < 7:
                    for side in pairwise(points):
                        self._canvas.rule(Box.around(side).within(brush.clip), None)
        if self._clips and path:
            brush.clip = Box.around(point for points in path for point in points).within(brush.clip)
            brush.mixed |= not simple
        self._path, self._curved, self._clips = [], False, False
