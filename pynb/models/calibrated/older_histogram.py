"""The histogram of a file of format 2, with the same bins and the same counts in them.

There each class counted its values in *cells*. A cell was a float whose last `shift` bits were set
to 0. The bins were made from cells that had lost still more bits, until few enough differed.
"""

from __future__ import annotations

from struct import pack, unpack

from ...hints import Label, Mapping, Sequence
from ...learning.counting import tally
from ...store.checks import read_list, read_number, require
from .histogram import (
    LARGEST_COUNT,
    LARGEST_POINT,
    POINT_COUNT,
    Histogram,
    Values,
    bin_starts,
    counted_at,
    pooled,
)

MOST_CELLS = 96
MOST_SHIFT = 59
END_BITS = 10  # A cell was taken to end short of the next, by 1 / 2**10 of its width.


def bits_of(number: float) -> int:
    return int.from_bytes(pack("<d", number), "little")


def number_of(bits: int) -> float:
    return float(unpack("<d", bits.to_bytes(8, "little"))[0])


def read_cell(data: object) -> int:
    return bits_of(read_number(data, -LARGEST_POINT, LARGEST_POINT) + 0.0)  # −0.0 becomes 0.0.


def histogram_from_format_2(by_class: Mapping[Label, Sequence[object]]) -> Histogram:
    """Each class has its shift, its cells and their counts, as the file gives them."""
    cells: list[int] = []
    labels: list[Label] = []
    counts: list[float] = []
    shift = 0
    for label, (own_shift, own_cells, own_counts) in by_class.items():
        shift = max(shift, int(read_number(own_shift, 0, MOST_SHIFT)))
        cells += read_list(own_cells, read_cell)
        counts += read_list(own_counts, lambda n: read_number(n, 1 / LARGEST_COUNT, LARGEST_COUNT))
        require(len(cells) == len(counts), "expected a count for each cell", own_counts)
        labels += [label] * (len(cells) - len(labels))
    require(cells, "expected some cells", by_class)
    while len({cell >> shift for cell in cells}) > MOST_CELLS:
        shift += 1
    cells = [cell >> shift << shift for cell in cells]

    weights = tally(cells, counts)
    rising = sorted(weights, key=number_of)
    starts = bin_starts([weights[cell] for cell in rising])
    edges = [edge_between(rising[start - 1], rising[start], shift) for start in starts]

    point_of = {}  # Each cell moves to a point in its own bin.
    for start, end in zip([0, *starts], [*starts, len(rising)]):
        in_bin = {number_of(cell): weights[cell] for cell in rising[start:end]}
        points = pooled(in_bin, sum(counts) / POINT_COUNT)
        for x in in_bin:
            point_of[x] = nearest(points, x)
    values = Values([point_of[number_of(cell)] for cell in cells], labels, counts)
    points = sorted(set(values.numbers))
    return Histogram(points, counted_at(points, values, {}), edges)


def edge_between(lower: int, upper: int, shift: int) -> float:
    """Midway from the top of one cell to the bottom of the next. Negative cells run downward."""
    width = 2**shift - 1 - (2**shift >> END_BITS)
    top = max(number_of(lower), number_of(lower | width))
    bottom = min(number_of(upper), number_of(upper | width))
    return (top + bottom) / 2


def nearest(points: Sequence[float], x: float) -> float:
    return min(points, key=lambda point: abs(point - x))
