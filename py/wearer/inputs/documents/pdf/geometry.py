"""Matrices and boxes. As in the file, `y` grows upwards."""

from collections.abc import Iterable
from typing import NamedTuple

Matrix = tuple[float, ...]
Point = tuple[float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


def times(m: Matrix, n: Matrix) -> Matrix:
    a, b, c, d, e, f = m
    g, h, i, j, k, p = n
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + p


def moved(x: float, y: float, m: Matrix) -> Point:
    return x * m[0] + y * m[2] + m[4], x * m[1] + y * m[3] + m[5]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def of(cls, corners: Iterable[float], matrix: Matrix = IDENTITY) -> "Box":
        a, b, c, d = map(float, list(corners)[:4])
        return cls.around(moved(x, y, matrix) for x in (a, c) for y in (b, d))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def holds(self, x: float, y: float, margin: float = 0) -> bool:
        return (
            self.left - margin <= x <= self.right + margin and self.bottom - margin <= y <= self.top + margin
        )

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def within(self, other: "Box") -> "Box":
        """Its width or height is negative where the two do not meet."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
