"""An array of rows, or a sparse matrix, does its own arithmetic. NumPy is not imported."""

from __future__ import annotations

from math import e, inf, isfinite

from ...errors import Declined
from ...hints import Array, Logs
from ...inputs.array_methods import array_like
from ...inputs.arrays import TAME
from ...inputs.blocks import ArrayRows
from ...inputs.features.counts import Amounts
from ...tables import Curves, Features, Table
from ..scores import CLOSE, FAR, UNSURE, Scores
from .cache import Cache

# Multiplying out a square is precise only while the classes' means lie this close to their centre,
# as a sum of z².
MOST_SPREAD = 1e4


class ArrayScores(Scores):
    """Scores whose `by_row` is an array."""

    by_row: Array

    def as_lists(self) -> list[list[float]]:
        table: list[list[float]] = self.by_row.tolist()
        return table

    def posteriors(self) -> list[list[float]]:
        by_class = self.by_row.T
        odds = e ** (by_class - by_class.max(0))
        table: list[list[float]] = (odds / odds.sum(0)).T.tolist()
        return table


def array_scores(
    start: Logs, placed: list[tuple[int, Table]], rows: ArrayRows, cache: Cache
) -> Scores:
    """For one table of counts, or else for Gaussians and columns that add nothing."""
    if not placed or -inf in start:
        raise Declined
    _, first = placed[0]
    if isinstance(first, Features):
        by_class = count_scores(first, rows, cache)
    else:
        tables = {position: table for position, table in placed if isinstance(table, Curves)}
        by_class = gaussian_scores(tables, len(start), rows.array)
    by_class += rows.new_array([start]).T
    return ArrayScores(by_class.T, clear_winners(by_class))


def clear_winners(by_class: Array) -> list[int]:
    """The position of each row's best score, or UNSURE where that is huge or nearly tied.

    Each class within reach of the best casts a vote of class_count + its position. One vote gives
    that position back, and two add up to more than any one could.
    """
    class_count = len(by_class)
    best = by_class.max(0)
    [votes] = array_like(by_class, [range(class_count, 2 * class_count)])
    winners = (votes @ (by_class >= best - CLOSE)).astype("i8") - class_count
    winners[(winners >= class_count) | (abs(best) >= FAR)] = UNSURE
    positions: list[int] = winners.tolist()
    return positions


def count_scores(table: Features, rows: ArrayRows, cache: Cache) -> Array:
    """Σ count · log, by class and then by row."""
    assert isinstance(table.source, Amounts)
    amounts = table.source.array_amounts(rows.array)
    logs = cache.array_of_logs(table, rows)
    if not abs(logs).max() < TAME:
        raise Declined
    blank = rows.new_array([table.blank or [0.0] * len(table.counts)])
    by_class = logs @ amounts.T + blank.T
    return by_class.copy()  # That lays out each class's scores together, which speeds up `max`.


def gaussian_scores(tables: dict[int, Curves], class_count: int, rows: Array) -> Array:
    """Σ (peak − curvature · (x − mean)²) over the columns, by class and then by row."""
    means, scales, peaks = curve_arrays(tables, class_count, rows)
    if max(scales.max(), abs(means).max()) > TAME:
        raise Declined
    curvatures = scales * scales
    gaps = None if isfinite(rows.min()) else rows != rows

    def away_from(point: Array) -> Array:
        differences = rows - point
        if gaps is not None:
            differences[gaps] = 0
        return differences

    def summed(by_column: Array) -> Array:
        """Each class's sum over the columns in which a row has a value."""
        return by_column.sum(1, keepdims=True) if gaps is None else by_column @ ~gaps.T

    centre = means.mean(0)
    offsets = means - centre
    spreads = curvatures * offsets * offsets
    if spreads.sum(1).max() > MOST_SPREAD:
        squares = [away_from(mean) ** 2 @ curvature for mean, curvature in zip(means, curvatures)]
        return summed(peaks) - array_like(rows, squares)
    # (x − mean)² = z² − 2 · z · offset + offset², where z = x − centre serves all classes at once.
    z = away_from(centre)
    linear = (2 * curvatures * offsets) @ z.T
    z *= z
    return linear - curvatures @ z.T + summed(peaks - spreads)


def curve_arrays(tables: dict[int, Curves], class_count: int, rows: Array) -> list[Array]:
    """The means, scales and peaks, each by class and then by column. Other columns have 0."""
    width = rows.shape[1]
    means, scales, peaks = [[[0.0] * width for _ in range(class_count)] for _ in range(3)]
    for position, table in tables.items():
        for curve in table.curves:
            means[curve.k][position] = curve.mean
            scales[curve.k][position] = curve.scale
            peaks[curve.k][position] = curve.peak
    return [array_like(rows, by_class) for by_class in (means, scales, peaks)]
