"""The statistics of one class in a column that counts."""

from __future__ import annotations

from math import fsum

from ...errors import only_rounding
from ...hints import Collection, Counts, Json
from ...inputs.lists import ordered
from ...learning.counting import faded_counts, less, within
from ...learning.undo import UndoLog

LARGEST_PRECISE_COUNT = 1e9  # A larger float has rounded away the fractions that were added to it.


class Bag:
    """The count of each feature, and the total that they are shares of.

    A vocabulary can be large, so a bag changes in place, through the undo log.
    """

    def __init__(self, counts: Counts, total: float) -> None:
        self.counts = counts
        self.total = total

    @staticmethod
    def of(counts: Counts) -> Bag:
        return Bag(counts, sum(counts.values()))

    def occurrences(self) -> Counts:
        """How often each feature came, which `min_count` goes by."""
        return self.counts

    def add(self, part: Bag, undo: UndoLog) -> None:
        undo.add(self.counts, part.counts)
        undo.assign(self, "total", self.total + part.total)

    def subtract(self, part: Bag, class_left: float, what: str, undo: UndoLog) -> None:
        """The inverse of `add`. `what` names a feature in an error."""
        subtract_counts(self.counts, part.counts, what, undo)
        undo.assign(self, "total", less(self.total, part.total, "the total of every", what))

    def scaled(self, factor: float) -> Bag:
        counts = faded_counts(self.counts, factor)
        return Bag(counts, fsum(counts.values()))

    def restricted(self, kept: Collection[object]) -> Bag:
        """The bag that the same rows would give, if they had only these features."""
        return Bag.of(within(self.counts, kept))

    def saved(self) -> dict[str, Json]:
        return {"counts": in_order(self.counts), "total": self.total}


def subtract_counts(totals: Counts, part: Counts, what: str, undo: UndoLog) -> None:
    """A feature whose count falls to 0 goes.

    A huge count cannot be taken from under a small one: (1e16 + 0.3) − 1e16 is not 0.3.
    """
    for feature, count in part.items():
        left = less(totals.get(feature, 0), count, what, feature)
        if type(left) is float and count > max(left, LARGEST_PRECISE_COUNT):
            raise only_rounding(what, feature)
        undo.put(totals, feature, left or None)


def in_order(counts: Counts) -> Counts:
    """For a file, where the order in which the features came would spell out the rows."""
    return {feature: counts[feature] for feature in ordered(counts)}
