"""Rows that stay in the caller's NumPy array. NumPy is not imported: the array's methods suffice."""

from __future__ import annotations

from math import isnan

from ..hints import Array, Iterator, Label, Row, Sequence, Vector
from .blocks import BATCH_ROWS, ArrayRows
from .lists import as_list, sliced

TAME = 1e50  # Up to this size, no arithmetic on an array overflows.

# The cells of one part, which then stays in the processor's cache.
QUERY_CELLS = 100_000
TRAINING_CELLS = 200_000
NARROWEST = 5  # A narrower array counts as this wide, as its rows' scores need room too.


def array_like(array: Array, rows: Sequence[Vector]) -> Array:
    """A new array of floats, made by the type of one that the caller passed."""
    made = type(array)((len(rows), len(rows[0])), "f8")
    made[...] = rows
    return made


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


def array_by_class(labels: Sequence[Label], array: Array) -> dict[Label, ArrayRows]:
    """The rows of each label, found by sorting a number for each row's class."""
    classes = list(set(labels))
    number_of = {label: k for k, label in enumerate(classes)}
    numbers = map(number_of.__getitem__, labels)
    if len(classes) <= 256:  # Each fits in a byte, and bytes sort fastest.
        codes = type(array)(len(array), "u1", bytes(numbers))
    else:
        [codes] = array_like(array, [list(numbers)])
    order = codes.argsort(kind="stable")
    ends = codes[order].searchsorted(range(len(classes)), "right").tolist()
    starts = [0, *ends]
    return {
        label: ArrayRows(rows_at(array, order[start:end]))
        for label, start, end in zip(classes, starts, ends)
    }


def rows_at(array: Array, indexes: Array) -> Array:
    """Some rows, taken along the way that the array lies in memory."""
    if array.flags.c_contiguous:
        return array.take(indexes, 0)
    return array.T.take(indexes, 1).T
