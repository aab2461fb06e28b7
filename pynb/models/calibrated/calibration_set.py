"""The rows to which the weights are fitted, and what is left out of the counts to judge each.

A row that came once is left out once. A row that came n times may be a copy, or may be something
that recurs, such as a payee, and no rule can tell which. So it is judged twice, each time with half
its weight: with one repeat left out, and with all n. The weights then suit both rows that come
again and rows that are new.
"""

from __future__ import annotations

from ...cells import tally
from ...hints import Counts, Key, Label, Sequence
from .sample import Sample, SampledRow
from .terms import Group, remainder

# The first rows of a class are judged by almost no counts. One by one, they would swing the weights.
ESTABLISHED_ROWS = 10
POWER = 0.5


class Example:
    """A sampled row, the weight to leave out of the counts for it, and the weight it stands for."""

    def __init__(self, row: SampledRow, left_out: float, weight: float) -> None:
        self.row = row
        self.left_out = left_out
        self.weight = weight


class CalibrationSet:
    """Examples, in the order of the groups in which their terms are worked out.

    shares: for each class of the model, its share of the rows; 0 if it takes no part.
    truths: the position of each example's class.
    counts: how many rows each example counts for in the regression.
    size: how many rows of the call they stand for.
    """

    def __init__(self, examples: Sequence[Example], shares: Counts, limit: int) -> None:
        self.shares = shares
        # A sample has a row of every class, even where there are more classes than it has room for.
        stride = 1 + len(examples) // (4 * limit)
        self.has_every_class = stride == 1
        position = {label: k for k, label in enumerate(shares)}
        self._groups: dict[tuple[int, float], list[Example]] = {}
        for example in examples[::stride]:
            key = position[example.row.label], example.left_out
            self._groups.setdefault(key, []).append(example)

        examples = [example for group in self._groups.values() for example in group]
        row_weights = [row.weight for row in dict.fromkeys([each.row for each in examples])]
        observations = sum([min(weight, weight**POWER) for weight in row_weights])
        represented = sum([example.weight for example in examples])
        self.truths = [position[example.row.label] for example in examples]
        self.counts = [example.weight * (observations / represented) for example in examples]
        self.size = observations * (represented / sum(row_weights))

    def groups(self, column: Key) -> list[Group]:
        """The cells of one column. A row that lacks it has None."""
        return [
            Group(truth, left_out, [example.row.cells.get(column) for example in examples])
            for (truth, left_out), examples in self._groups.items()
        ]


def shares_of(weights: Counts, taking_part: Sequence[Label]) -> Counts:
    """Each class's share of the weight, in sorted order. It is 0 for those that take no part."""
    total = sum([weights[label] for label in taking_part])
    shares = dict.fromkeys(sorted(weights), 0.0)
    shares.update({label: weights[label] / total for label in taking_part})
    return shares


def held_out_set(sample: Sample, class_weights: Counts) -> CalibrationSet:
    """For rows that are not in the counts, so that nothing need be left out."""
    examples = [Example(row, 0, weight) for row, weight in sample.represented_weights().items()]
    return CalibrationSet(examples, shares_of(class_weights, list(class_weights)), sample.limit)


def learned_set(sample: Sample, before: Counts, after: Counts) -> CalibrationSet | None:
    """For rows that took the classes' weights from `before` to `after`. None if they teach nothing."""
    judged = judged_classes(sample, before, after)
    represented = sample.represented_weights()
    labels_seen = tally([row.draw for row in represented])
    examples = []
    for row, weight in represented.items():
        if row.label not in judged:
            continue
        # A row cannot pass for new if the same cells stay in the counts under another label, or if
        # nothing would be left of its class.
        if (
            row.weight > 1
            and labels_seen[row.draw] == 1
            and remainder(after[row.label], row.weight)
        ):
            examples.append(Example(row, 1, weight / 2))
            examples.append(Example(row, row.weight, weight / 2))
        else:
            examples.append(Example(row, min(row.weight, 1), weight))
    if not examples or len(judged) < 2:
        return None
    return CalibrationSet(examples, shares_of(after, list(judged)), sample.limit)


def judged_classes(sample: Sample, before: Counts, after: Counts) -> dict[Label, float]:
    """The classes that have counts enough to judge a row by."""
    is_small_call = sum(sample.class_weights.values()) < sum(before.values())
    if is_small_call:
        return {label: n for label, n in after.items() if n > ESTABLISHED_ROWS}
    lone = {
        row.label for row in sample.rows() if not remainder(after[row.label], min(row.weight, 1))
    }
    return {label: n for label, n in after.items() if label not in lone}
