"""Fading multiplies all that was learned by a factor, but stops short of what floats cannot hold.

So nothing ever fades away: a model keeps its classes, its vocabulary and its columns.
"""

from __future__ import annotations

from .cells import LIGHTEST, to_float
from .errors import PynbError, shown
from .hints import Counts

# Counts and sums of squares stop here. It is nothing beside the lightest row, but has a logarithm.
FAINTEST = 1e-250


def as_factor(value: object) -> float:
    factor = to_float(value)
    if not 0 < factor <= 1:
        raise PynbError(f"factor must be a number above 0, and at most 1, not {shown(value)}")
    return factor


def factor_for(weight: float, factor: float) -> float:
    """The factor for rows of this total weight. It leaves them as heavy as the lightest row."""
    return min(1.0, max(factor, LIGHTEST / weight))


def faded(amount: float, factor: float) -> float:
    """A count or a sum of squares, times the factor. Only what was 0 is 0 afterwards."""
    return max(amount * factor, min(amount, FAINTEST))


def faded_counts(counts: Counts, factor: float) -> Counts:
    return {key: faded(count, factor) for key, count in counts.items()}
