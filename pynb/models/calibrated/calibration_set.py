"""The rows to which the weights are fitted, and what is left out of the counts to judge each.

A row that came once is left out once, and so is judged as a new row. A row that came n times may be
a copy, or something that recurs, such as a payee. No rule can tell which, so each reading gets half
of its weight:

- If they are copies, all n stand for new rows. To judge those, all n are left out.
- If it recurs, the first was a new row, and the other n − 1 were repeats. To judge a repeat, only
  one is left out.

So the repeats have the share (n − 1) / 2n, and the weights suit both new rows and repeated ones.
"""

from __future__ import annotations

from ...hints import Counts, Key, Sequence
from ...inputs.lists import flattened
from ...learning.counting import tally
from .sample import Sample, SampledRow
from .terms import Group, remainder

# Against the prior, n rows that may be copies count as n^0.25: more than 1, and far below n.
REPEAT_POWER = 0.25
# A sample has a row of every class, even where it has no room for so many. If that makes this many
# times the examples that it has room for, some classes go without.
MOST_OVERFLOW = 4


class Example:
    """A sampled row, as the regression judges it.

    left_out: the weight that is taken out of the counts for it.
    weight: the weight of the call's rows that it stands for.
    observations: how many rows of evidence it is, against the prior.
    """

    def __init__(
        self, row: SampledRow, left_out: float, weight: float, observations: float
    ) -> None:
        self.row = row
        self.left_out = left_out
        self.weight = weight
        self.observations = observations


def held_out_examples(sample: Sample) -> list[Example]:
    """For rows that are not in the counts, so that nothing need be left out."""
    represented = sample.represented_weights()
    return [Example(row, 0, weight, row.weight) for row, weight in represented.items()]


def learned_examples(sample: Sample, class_weights: Counts) -> list[Example]:
    """For rows that are in the counts of a model whose classes have these weights."""
    represented = sample.represented_weights()
    classes_by_draw = tally([row.draw for row in represented])  # Equal cells give equal draws.
    examples = []
    for row, weight in represented.items():
        # A row cannot pass for new while the same cells stay in the counts of another class, or if
        # nothing would be left of its own.
        is_unambiguous = classes_by_draw[row.draw] == 1
        if row.weight > 1 and is_unambiguous and remainder(class_weights[row.label], row.weight):
            observations = row.weight**REPEAT_POWER
            repeat_share = (row.weight - 1) / (2 * row.weight)
            for left_out, share in (1, repeat_share), (row.weight, 1 - repeat_share):
                examples.append(Example(row, left_out, share * weight, share * observations))
        else:
            examples.append(Example(row, min(row.weight, 1), weight, row.weight))
    return examples


class CalibrationSet:
    """Some examples, in the order of the groups in which their terms are worked out.

    shares: the prior of each of the model's classes; 0 for one that takes no part.
    truths: the position of each example's class among those.
    counts: how many rows each example counts for in the regression.
    fits_offsets: whether the offsets may move. They may not if a class had to go without examples,
        for lack of room.
    size: how many rows of the call they stand for. It is more than their counts, in a sample.
    """

    def __init__(
        self, examples: Sequence[Example], shares: Counts, room: int, fits_offsets: bool = True
    ) -> None:
        self.shares = shares
        stride = 1 + len(examples) // (MOST_OVERFLOW * room)
        self.fits_offsets = fits_offsets and stride == 1
        position = {label: k for k, label in enumerate(shares)}
        groups: dict[tuple[int, float], list[Example]] = {}
        for example in examples[::stride]:
            key = position[example.row.label], example.left_out
            groups.setdefault(key, []).append(example)
        examples = flattened(groups.values())
        self._rows = {key: [each.row.cells for each in group] for key, group in groups.items()}
        self.truths = [position[example.row.label] for example in examples]

        weight_by_row = {example.row: example.row.weight for example in examples}
        observations = sum([example.observations for example in examples])
        represented = sum([example.weight for example in examples])
        self.counts = [example.weight * (observations / represented) for example in examples]
        self.size = observations * (represented / sum(weight_by_row.values()))

    def groups(self, column: Key) -> list[Group]:
        """The cells of one column. A row that lacks it has None."""
        return [
            Group(truth, left_out, [row.get(column) for row in rows])
            for (truth, left_out), rows in self._rows.items()
        ]


def calibration_set(
    sample: Sample, examples: list[Example], shares: Counts
) -> CalibrationSet | None:
    """The examples of the classes that take part, or None if they can teach nothing."""
    examples = [example for example in examples if shares[example.row.label]]
    rivals = [label for label, share in shares.items() if share]
    if not examples or len(rivals) < 2:  # Rows of the only class cannot be got wrong.
        return None
    return CalibrationSet(examples, shares, sample.limit)
