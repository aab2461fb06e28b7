"""Rows that stay in the caller's NumPy array. Its methods suffice, so NumPy is not imported."""

from __future__ import annotations

from math import isnan

from ..hints import Array, Iterator, Row
from .blocks import BATCH_ROWS, ArrayRows
from .lists import as_list, sliced

TAME = 1e50  # Up to this size, no arithmetic on an array overflows.

# The cells of one part, which then stays in the processor's cache.
QUERY_CELLS = 100_000
TRAINING_CELLS = 200_000
NARROWEST = 5  # A narrower array counts as this wide, as its rows' scores need room too.


def array_parts(array: Array, is_query: bool) -> Iterator[list[Row] | ArrayRows]:
    """The array in parts. A part with a huge or infinite value becomes lists, which are checked."""
    cells = QUERY_CELLS if is_query else TRAINING_CELLS
    row_count = max(BATCH_ROWS, cells // max(array.shape[1], NARROWEST))
    for part in sliced(array, row_count):
        if part.dtype.kind != "f":
            yield ArrayRows(part.astype("f8") if is_query else part)
            continue
        floats = part.astype("f8", copy=False)
        if is_tame(floats):
            yield ArrayRows(floats)
        else:
            yield from map(as_list, sliced(part, BATCH_ROWS))


def is_tame(floats: Array) -> bool:
    largest = max(-floats.min(), floats.max())
    if isnan(largest):  # NaN is a gap, and hides the other cells from `min` and `max`.
        return not (abs(floats) >= TAME).any()
    return bool(largest < TAME)
