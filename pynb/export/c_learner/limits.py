"""What a model must be like for 32-bit floats to hold it."""

from __future__ import annotations

from math import sqrt

from ...errors import PynbError, shown
from .shipped import NumberColumn, Shipped

LARGEST_CELL = 1e15  # the header's MODEL_LARGEST
# A float spans 1e-38 to 1e38. These leave room for sums, and for shares of a variance.
SMALLEST = 1e-30
LARGEST = 1e30
# This many deviations from 0, neighbouring floats are a hundredth of a deviation apart.
FAR_FROM_ZERO = 100_000


def check_fits_floats(shipped: Shipped) -> None:
    for name in "alpha", "var_smoothing":
        value = shipped.settings.get(name)
        if value and not SMALLEST <= value <= LARGEST_CELL:
            raise PynbError(
                f"{name}={value} is beyond the 32-bit floats of C; "
                f"use 0, or {SMALLEST:g} to {LARGEST_CELL:g}"
            )
    counts = [count for column in shipped.counts for count in column.by_class]
    if max(shipped.weights + counts) > LARGEST:
        raise PynbError(
            "the model's counts are too large for the 32-bit floats of C; fade it first"
        )
    for column in shipped.numbers:
        name = shown(shipped.keys[column.position])
        spreads = deviations(column)
        if max([*spreads, farthest_mean(column)]) > LARGEST_CELL:
            raise PynbError(f"column {name}: its values are too large for C; scale it down")
        if min(spreads, default=1) < sqrt(SMALLEST):
            raise PynbError(f"column {name}: its values differ by too little for C; scale it up")


def is_far_from_zero(column: NumberColumn) -> bool:
    """Whether a float is too coarse for the column's cells, as it is for a timestamp."""
    for moments in column.by_class:
        if moments.variance and abs(moments.mean) > FAR_FROM_ZERO * sqrt(moments.variance):
            return True
    spreads = deviations(column)
    return bool(spreads) and farthest_mean(column) > FAR_FROM_ZERO * max(spreads)


def farthest_mean(column: NumberColumn) -> float:
    return max(abs(moments.mean) for moments in column.by_class)


def deviations(column: NumberColumn) -> list[float]:
    """That of each class which has one. If none has, the distance between the classes."""
    within = [sqrt(moments.variance) for moments in column.by_class if moments.variance]
    means = [moments.mean for moments in column.by_class if moments.weight]
    between = max(means) - min(means) if means else 0
    if within or not between:
        return within
    return [between]
