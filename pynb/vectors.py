"""The little linear algebra that the fast paths and the regression need."""

from __future__ import annotations

from itertools import repeat
from math import dist, hypot
from operator import mul

from .hints import Iterable, Sequence, Vector


def dot(first: Vector, second: Vector) -> float:
    product: float = sum(map(mul, first, second))
    return product


def moved(point: Vector, distance: float, direction: Vector) -> list[float]:
    """point + distance · direction."""
    return [x + distance * step for x, step in zip(point, direction)]


def maxima(vectors: Sequence[Vector]) -> Vector:
    """The largest entry at each position. For few vectors, this is quicker than `max`."""
    largest = vectors[0]
    for vector in vectors[1:]:
        largest = [a if a > b else b for a, b in zip(largest, vector)]
    return largest


def half_square(vector: Vector) -> float:
    length = hypot(*vector)
    return length * length / 2


class Matrix:
    """Rows that will be multiplied by many vectors.

    It uses a · b = (|a|² + |b|² − |a − b|²) / 2, because `math.dist` is five times as quick as a
    sum of products.

    >>> [round(x, 9) for x in Matrix([(1, 2), (3, 4)]).times([10, 1])]
    [12.0, 34.0]
    """

    def __init__(self, rows: Iterable[Vector]) -> None:
        self.rows = list(rows)
        self.half_squares = [half_square(row) for row in self.rows]

    def times(self, vector: Vector, plus: float = 0.0) -> list[float]:
        """Each row's product with the vector, plus a constant."""
        constant = half_square(vector) + plus
        distances = map(dist, self.rows, repeat(tuple(vector)))
        return [half + constant - d * d * 0.5 for half, d in zip(self.half_squares, distances)]
