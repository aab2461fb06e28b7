"""Weighted counts: adding them up, taking some away, and letting them fade."""

from __future__ import annotations

from itertools import repeat

from ..errors import never_learned, only_rounding
from ..hints import Collection, Counts, Key, Sequence, Weights
from ..inputs.lists import flattened
from ..inputs.values import LIGHTEST

MANY_VALUES = 50  # From here on, `Counter` is quicker than a loop.

EXACT_INTEGERS = 2**53  # Floats hold every whole number below this.
ROUNDING = 1e-9  # the share of a long sum of fractions that may be rounding
FLOAT_PRECISION = 1e-15  # the share of a sum that is too small to show in it
NEGLIGIBLE_COUNT = 1e-5  # what may be taken for rounding without changing an answer

# Fading stops here. It is nothing beside the lightest row, but it still has a logarithm.
FAINTEST = 1e-250


def tally(values: Sequence[Key], weights: Weights = None) -> Counts:
    """The weight of each distinct value.

    >>> tally(["sun", "rain", "sun"], [1, 2, 0.5])
    {'sun': 1.5, 'rain': 2}
    """
    if not weights and len(values) > MANY_VALUES:
        from collections import Counter  # Imported late, as it slows start-up.

        return dict(Counter(values))
    counts: Counts = {}
    for value, weight in zip(values, weights or repeat(1)):
        counts[value] = counts.get(value, 0) + weight
    return counts


def tally_lists(lists: Sequence[Collection[Key]], weights: Weights) -> Counts:
    """The weight of each distinct value in several lists, where each list has a weight."""
    if not weights:
        return tally(flattened(lists))
    value_weights = [weight for values, weight in zip(lists, weights) for _ in values]
    return tally(flattened(lists), value_weights)


def summed_counts(parts: Sequence[Counts]) -> Counts:
    """The sum of each key's counts."""
    return tally(flattened(parts), flattened([part.values() for part in parts]))


def within(counts: Counts, kept: Collection[Key]) -> Counts:
    return {key: count for key, count in counts.items() if key in kept}


def is_row_count(weight: float) -> bool:
    """Whether a class's weight is its number of rows. It stays an int until a row has a weight."""
    return type(weight) is int


def less(total: float, part: float, what: str, key: Key) -> float:
    """What is left of a count when part of it is forgotten. `what` and `key` name it in an error.

    What only rounding leaves is 0:

    >>> less(0.1 + 0.2, 0.3, "word", "cash")
    0
    """
    left = total - part
    is_exact = total < EXACT_INTEGERS and total % 1 == 0 and part % 1 == 0
    if not is_exact and abs(left) <= ROUNDING * total:
        if abs(left) + FLOAT_PRECISION * total > NEGLIGIBLE_COUNT:  # A real count could hide there.
            raise only_rounding(what, key)
        return 0
    if left < 0:
        raise never_learned(what, key)
    return left


# Fading stops short of what floats cannot hold, so a model keeps its classes and its vocabulary.


def factor_for(weight: float, factor: float) -> float:
    """The factor to fade rows of this total weight by, which leaves them at least `LIGHTEST`."""
    return min(1.0, max(factor, LIGHTEST / weight))


def faded(amount: float, factor: float) -> float:
    """A count or a sum of squares, times the factor. Only what was 0 is 0 afterwards."""
    return max(amount * factor, min(amount, FAINTEST))


def faded_counts(counts: Counts, factor: float) -> Counts:
    return {key: faded(count, factor) for key, count in counts.items()}
