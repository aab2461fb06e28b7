"""Counting gaps: for each column and class, the weight of the rows that had no value."""

from __future__ import annotations

from itertools import compress

from ...hints import Cells, Counts, Key, Label, Mapping, Sequence, Weights
from ...learning.counting import tally
from .terms import remainder


class GapCounts:
    """The gaps of some rows. Only weights above 0 are listed.

    class_weights: the weight of all the rows, by class.
    by_column: the gaps in each column that the rows have. In any other, every row is a gap.
    """

    def __init__(self, class_weights: Counts, by_column: Mapping[Key, Counts]) -> None:
        self.class_weights = class_weights
        self.by_column = by_column

    def of(self, column: Key) -> Counts:
        return self.by_column.get(column, self.class_weights)

    def plus(self, other: GapCounts) -> GapCounts:
        columns = {**self.by_column, **other.by_column}
        by_column = {key: added(self.of(key), other.of(key)) for key in columns}
        return GapCounts(added(self.class_weights, other.class_weights), by_column)

    def minus(self, part: GapCounts) -> GapCounts:
        """A class keeps no more gaps than rows, even if a row came as a gap and goes as a value."""
        left = subtracted(self.class_weights, part.class_weights)
        by_column = {}
        for key in self.by_column:
            gaps = subtracted(self.of(key), part.of(key))
            by_column[key] = {k: min(n, left[k]) for k, n in gaps.items() if k in left}
        return GapCounts(left, by_column)


def gaps_in(columns: Mapping[Key, Cells], labels: Sequence[Label], weights: Weights) -> GapCounts:
    """The gaps of some rows, which are given as the cells of each column. A gap is None.

    >>> gaps = gaps_in({"debit": [1.5, None, None]}, ["a", "b", "b"], None)
    >>> gaps.of("debit"), gaps.of("credit")
    ({'b': 2}, {'a': 1, 'b': 2})
    """
    by_column: dict[Key, Counts] = {}
    for key, cells in columns.items():
        is_gap = [cell is None for cell in cells] if None in cells else []
        gap_weights = list(compress(weights, is_gap)) if weights else None
        by_column[key] = tally(list(compress(labels, is_gap)), gap_weights)
    return GapCounts(tally(labels, weights), by_column)


def added(first: Counts, second: Counts) -> Counts:
    if not second:
        return first
    return {label: first.get(label, 0) + second.get(label, 0) for label in {**first, **second}}


def subtracted(total: Counts, part: Counts) -> Counts:
    left = {label: remainder(count, part.get(label, 0)) for label, count in total.items()}
    return {label: count for label, count in left.items() if count}
