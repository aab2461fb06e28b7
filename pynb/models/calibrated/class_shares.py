"""Which classes a call can teach the weights about, and what share of its rows each should have.

The regression needs the priors that its rows were drawn with. Those are usually the model's own.
But rows may come sorted or picked by class, and a day of nothing but spam must not teach that all
is spam. So the classes of the last few rows are tested against the model's shares. If they are
unlike those, the call's own shares are the priors. A call of one class then has no rival class, and
needs the made-up rows of stand_ins.py.
"""

from __future__ import annotations

from math import exp

from ...hints import Counts
from .sample import Sample
from .terms import remainder

RECENT_ROWS = 30  # A row's count in the memory falls by a factor of e over so many later rows.
# A class's first rows have almost no counts to be judged by, and are too few to show that a run has
# begun. They would swing the weights, so a class takes part only once it has more than this many.
ESTABLISHED_ROWS = 10


class RecentClasses:
    """How many of the last few rows each class had, the rows of a new call included."""

    def __init__(self, earlier: Counts, sample: Sample) -> None:
        decay = exp(-sample.row_count / RECENT_ROWS)
        self.counts = {label: decay * count for label, count in earlier.items()}
        mean_weight = sum(sample.class_weights.values()) / sample.row_count
        for label, weight in sample.class_weights.items():
            self.counts[label] = self.counts.get(label, 0) + weight / mean_weight

    def remembered(self, established: Counts) -> Counts:
        """What the next call should know: the counts, scaled down to RECENT_ROWS in all.

        The memory starts once two classes are established. Earlier rows taught the weights nothing,
        so they do not balance the later ones.
        """
        if len(established) < 2:
            return {}
        share = min(RECENT_ROWS / sum(self.counts.values()), 1)
        return {label: share * count for label, count in self.counts.items()}

    def are_unlike(self, class_weights: Counts) -> bool:
        """Whether the rows are all of one class, or fail Pearson's χ² test.

        For rows in random order, χ² is usually less than the number of classes. The 1 in the
        divisor keeps a rare class from deciding alone.
        """
        if len(self.counts) == 1:
            return True
        rows_per_weight = sum(self.counts.values()) / sum(class_weights.values())
        chi_squared = 0.0
        for label, weight in class_weights.items():
            expected = weight * rows_per_weight
            chi_squared += (self.counts.get(label, 0) - expected) ** 2 / (expected + 1)
        return chi_squared > len(class_weights)


def large_classes(class_weights: Counts) -> Counts:
    return {label: weight for label, weight in class_weights.items() if weight > ESTABLISHED_ROWS}


def established_classes(sample: Sample, before: Counts, after: Counts) -> Counts:
    """The weights of the classes that have counts enough to judge a row by.

    The sample's call took the classes' weights from `before` to `after`.
    """
    if sum(sample.class_weights.values()) <= sum(before.values()):
        return large_classes(after)
    # A call that brings most of all rows is like a first fit. There any row can be judged, unless
    # it is the only one of its class.
    established = dict(after)
    for row in sample.rows():
        if not remainder(after[row.label], min(row.weight, 1)):
            established.pop(row.label, None)
    return established


def class_shares(
    sample: Sample, recent: RecentClasses, class_weights: Counts, established: Counts
) -> Counts:
    """The prior of each of the model's classes, in sorted order. It is 0 if it takes no part."""
    source = sample.class_weights if recent.are_unlike(class_weights) else class_weights
    taking_part = {label: source[label] for label in established if label in source}
    total = sum(taking_part.values()) or 1
    return {label: taking_part.get(label, 0) / total for label in sorted(class_weights)}
