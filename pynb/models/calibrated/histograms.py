"""Histograms that add up to the same thing in any order, so that deciles can be merged and forgotten.

A histogram is (shift, {cell: weight}). A number's cell is that number with its last `shift` bits cleared.
"""

from __future__ import annotations

from math import fsum, isfinite
from operator import xor
from struct import pack, unpack

from ...cells import LARGEST_VALUE, as_numbers, less, plain_sum, without_gaps
from ...errors import PynbError, shown
from ...likelihood import TableLikelihood
from ...rows.lists import tally
from ...saved import LEEWAY, fields, read_list, read_number, require
from ..gaussian import Gaussian, combined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Collection, Counts, Key, Moments, Sequence, Weights

    Histogram = tuple[int, Counts]
    Measures = tuple[Moments, Histogram]

KEPT_CELLS = 512  # for each class and column
USED_CELLS = 96  # Deciles come from fewer, so that they do not show whether rows came and went.
BIN_COUNT = 10


def bits_of(numbers: Collection[float]) -> tuple[int, ...]:
    return unpack(f"<{len(numbers)}Q", pack(f"<{len(numbers)}d", *numbers))


def numbers_of(codes: Collection[int]) -> tuple[float, ...]:
    return unpack(f"<{len(codes)}d", pack(f"<{len(codes)}Q", *codes))


def shift_for(cells: Collection[float], most: int) -> int:
    """The fewest bits to clear so that at most `most` of these distinct cells stay apart."""
    if len(cells) <= most:
        return 0
    codes = bits_of(sorted(cells))
    differences = sorted(map(xor, codes, codes[1:]))
    return len(bin(differences[-most])) - len("0b")


def coarsened(histogram: Histogram, shift: int) -> Counts:
    """The counts with at least `shift` bits cleared.

    >>> coarsened((0, {1.0: 1, 1.25: 1, 1.5: 1, 3.5: 1}), shift=51)
    {1.0: 2, 1.5: 1, 3.0: 1}
    """
    own_shift, counts = histogram
    if shift <= own_shift:
        return counts
    mask, cells = 2**64 - 2**shift, sorted(counts)  # In order, so that a loaded model rounds its sums alike.
    return tally(numbers_of([code & mask for code in bits_of(cells)]), list(map(counts.__getitem__, cells)))


def bounded(shift: int, counts: Counts) -> Histogram:
    needed = max(shift, shift_for(counts, KEPT_CELLS))
    return needed, coarsened((shift, counts), needed)


def deciles(histograms: list[Histogram]) -> tuple[list[float], list[list[float]]]:
    """The edges that part a column's values into tenths, and each bin's weight in each class.

    >>> deciles([(0, {1.0: 30, 2.0: 1}), (0, {2.0: 1, 4.0: 1})])
    ([1.5], [[30, 0], [1, 2]])
    """
    shift = max([own_shift for own_shift, _ in histograms])
    distinct: Counts = {}
    for histogram in histograms:
        distinct.update(coarsened(histogram, shift))
    shift = max(shift, shift_for(distinct, USED_CELLS))
    classes = [coarsened(histogram, shift) for histogram in histograms]
    cells = sorted({cell for counts in classes for cell in counts})
    by_cell = list(zip(*[[counts.get(cell, 0) for cell in cells] for counts in classes]))
    weights = list(map(sum, by_cell))
    starts, below, total, previous = [], 0.0, fsum(weights), -1
    for index, weight in enumerate(weights):
        tenth = int(BIN_COUNT * (below + weight / 2) / total + 1e-9)
        if tenth != previous:
            starts.append(index)
        below, previous = below + weight, tenth
    edges = [edge_between(cells[start - 1], cells[start], shift) for start in starts[1:]]
    ends = starts[1:] + [len(cells)]
    return edges, [list(map(sum, zip(*by_cell[start:end]))) for start, end in zip(starts, ends)]


def edge_between(low: float, high: float, shift: int) -> float:
    """Midway between two cells. It stays clear of a round number, even in 32-bit floats."""
    nearly_all = 2**shift - 1 - (2**shift >> 10)
    far_low, far_high = numbers_of([code | nearly_all for code in bits_of([low, high])])
    return (max(low, far_low) + min(high, far_high)) / 2


class Measured(TableLikelihood):
    """A numeric column's statistics are the Gaussian's moments, and a histogram."""

    name, gaussian = "gaussian", Gaussian()

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Measures | None:
        moments = self.gaussian.summarize_column(column, values, weights)
        if not isfinite(plain_sum(values)):
            values, weights = without_gaps(as_numbers(column, values), weights)
        return moments and (moments, bounded(0, tally(list(map(float, values)), weights)))

    def combine(self, first: Measures, second: Measures) -> Measures:
        shift = max(first[1][0], second[1][0])
        counts = dict(coarsened(first[1], shift))
        for cell, count in coarsened(second[1], shift).items():
            counts[cell] = counts.get(cell, 0) + count
        return combined(first[0], second[0]), bounded(shift, counts)

    def separate(self, column: Key, total: Measures, part: Measures, weight_left: float) -> Measures | None:
        shift, counts, what = total[1][0], dict(total[1][1]), f"column {shown(column)}, value"
        for cell, count in coarsened(part[1], shift).items():
            counts[cell] = less(counts.get(cell, 0), count, what, cell)
        counts = {cell: count for cell, count in counts.items() if count}
        if shift and 0 < len(counts) <= USED_CELLS:
            raise PynbError(
                f"column {shown(column)}: its values were rounded to make room for these rows, "
                "too coarsely for the few that would be left; fit the model again"
            )
        moments = self.gaussian.separate(column, total[0], part[0], weight_left)
        return (moments, (shift, counts)) if moments and counts else None

    def weight_of(self, statistics: Measures) -> float:
        return statistics[0][0]

    def save_column(self, statistics: Measures) -> dict[str, Any]:
        moments, (shift, counts) = statistics
        cells = sorted(counts)  # The order in which they came would spell out the rows.
        weights = [counts[cell] for cell in cells]
        return {
            "moments": self.gaussian.save_column(moments),
            "shift": shift,
            "cells": cells,
            "counts": weights,
        }

    def load_column(self, column: Key, data: Any, weight: float) -> Measures:
        saved, shift, cells, counts = fields(data, "moments", "shift", "cells", "counts")
        moments = self.gaussian.load_column(column, saved, weight)
        require(type(shift) is int and 0 <= shift < 60, "expected a shift from 0 to 59", shift)
        cells = read_list(cells, lambda cell: float(read_number(cell, -LARGEST_VALUE, LARGEST_VALUE)))
        counts = read_list(counts, lambda count: read_number(count, 1e-80, weight * LEEWAY))
        histogram = coarsened((0, dict(zip(cells, counts))), shift)
        require(len(histogram) == len(cells) == len(counts), "expected one count for each cell", cells)
        read_number(fsum(counts), moments[0] / LEEWAY, moments[0] * LEEWAY)
        return moments, (shift, histogram)
