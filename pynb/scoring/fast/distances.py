"""Sums of squares and of products, as distances between points.

`math.dist` works through two rows of floats in C, about five times as fast as a loop in Python.
"""

from __future__ import annotations

from itertools import repeat
from math import dist, fsum, isfinite, log, sqrt
from operator import mul, sub

from ...errors import Declined
from ...hints import Cells, Vector
from ...inputs.features.counts import Amounts
from ...inputs.lists import flattened
from ...inputs.values import plain_sum
from ...tables import ClippedCurves, Curves, Features
from ...vectors import Matrix, half_square, maxima
from .cache import Cache

# Beyond these, the rounding in a difference of large numbers would show in a posterior.
FURTHEST_MEAN = 1e4  # from 0, in deviations
FURTHEST_CELLS = 1e10  # from a mean, in deviations
LARGEST_SQUARES = 2e5  # of a row of counts, plus those of a class's logs

MOST_CLIPPED = 1 / 3  # of a column's cells, for `unclipped` to pay


def require_centred(table: Curves) -> None:
    """Scaling x before subtracting the mean is precise only where the mean is near 0."""
    if not all(abs(curve.mean * curve.scale) < FURTHEST_MEAN for curve in table.curves):
        raise Declined


def gaussian_scores(
    columns: list[tuple[Curves, Cells]], base: list[list[float]]
) -> list[list[float]]:
    """The base scores, by class and then by row, plus Σ (peak − z²) over the columns.

    Σ z² is the squared distance from the scaled row to the class's scaled means.
    """
    by_class = []
    for k, own_base in enumerate(base):
        curves = [table.curves[k] for table, _ in columns]
        peak = fsum([curve.peak for curve in curves])
        centre = tuple([curve.mean * curve.scale for curve in curves])
        scaled = [
            map(mul, cells, repeat(curve.scale)) for (_, cells), curve in zip(columns, curves)
        ]
        gaps = map(dist, zip(*scaled), repeat(centre))
        by_class.append([score + peak - gap * gap for score, gap in zip(own_base, gaps)])
    return by_class


def clipped_heights(table: ClippedCurves, numbers: Cells) -> list[list[float]]:
    """What `table.logs` gives for each number, by class and then by row. None adds 0."""
    first = table.curves[0]
    gaps = []
    if not isfinite(plain_sum(numbers)):
        gaps = [index for index, x in enumerate(numbers) if x is None]
        numbers = [first.mean if x is None else x for x in numbers]
    if dist(numbers, [first.mean] * len(numbers)) > FURTHEST_CELLS * first.deviation:
        raise Declined
    heights = [
        heights_under(curve.mean, curve.scale, curve.peak, numbers) for curve in table.curves
    ]
    best = maxima(heights)
    floor = -table.weight * table.clip
    by_class = [below_best(own, best, floor) for own in heights]
    for own in by_class:
        for index in gaps:
            own[index] = 0.0
    return by_class


def heights_under(mean: float, scale: float, peak: float, numbers: Vector) -> list[float]:
    return [peak - (z := (x - mean) * scale) * z for x in numbers]


def below_best(heights: Vector, best: Vector, floor: float) -> list[float]:
    """max(height − best, floor) for each row."""
    return [x if x > floor else floor for x in map(sub, heights, best)]


def unclipped(table: ClippedCurves, numbers: Cells, base: list[list[float]]) -> Cells:
    """Numbers for which the table's curves act as plain ones, less a constant for each row.

    That holds between `low` and `high`, where no class is clipped. Any other number is replaced by
    `low`, and what that changes is made up for in the `base` scores.
    """
    require_centred(table)
    low, high = unclipped_range(table)
    outside = [index for index, x in enumerate(numbers) if x is None or not low < x < high]
    if len(outside) >= MOST_CLIPPED * len(numbers):
        raise Declined
    heights = clipped_heights(table, [low] + [numbers[index] for index in outside])
    for scores, (at_low, *true_heights) in zip(base, heights):
        for index, height in zip(outside, true_heights):
            scores[index] += height - at_low
    replaced = list(numbers)
    for index in outside:
        replaced[index] = low
    return replaced


def unclipped_range(table: ClippedCurves) -> tuple[float, float]:
    """Where every curve is less than `clip` below the highest peak, which is the narrowest's."""
    narrowest = min(table.deviations)
    lows = []
    highs = []
    for curve in table.curves:
        room = max(table.clip - log(curve.deviation / narrowest), 0)
        reach = curve.deviation * sqrt(2 * room)
        lows.append(curve.mean - reach)
        highs.append(curve.mean + reach)
    return max(lows), min(highs)


def dot_products(table: Features, rows: Cells, cache: Cache) -> list[list[float]]:
    """Σ count · log for each class and then for each row."""
    source = table.source
    assert isinstance(source, Amounts)
    logs_by_class = cache.logs(table)
    amounts = source.amounts(repeat(None), flattened(rows))
    matrix = Matrix(zip(*[iter(amounts)] * len(rows[0])))  # cut into rows again
    mean_half = sum(map(half_square, logs_by_class)) / len(logs_by_class)
    if not 2 * (max(matrix.half_squares) + mean_half) < LARGEST_SQUARES:
        raise Declined
    blanks = table.blank or repeat(0.0)
    return [matrix.times(logs, plus=blank) for logs, blank in zip(logs_by_class, blanks)]
