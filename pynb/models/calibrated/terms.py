"""The terms for categories, for a number's bin and for gaps, and what all terms have in common.

A *term* is what a cell says for each class, before it is weighted. To fit the weights, a row that
the model has learned must be judged as a new row would be. So each kind of term can be worked out
with the row taken out of the counts again: *leave-one-out*.

`scale` is what a count is worth in observations. It is 1, but in some models from pynb 0.3.0.
"""

from __future__ import annotations

from bisect import bisect_left
from math import log

from ...hints import ByClass, Cells, Counts, Key, Logs, Sequence, Vector
from ...learning.counting import ROUNDING


class Group:
    """The cells of one column, in some rows of the class at position `truth`.

    Each row is judged with the weight `left_out` taken out of that class's counts.
    """

    def __init__(self, truth: int, left_out: float, cells: Cells) -> None:
        self.truth = truth
        self.left_out = left_out
        self.cells = cells


class Feature:
    """One term in some rows, for the regression: `values[k][i]` is its value for class k in row i.

    family: which sort of term it is. All columns' curves are one family, for example.
    has_offsets: whether its weight may differ by class.
    """

    def __init__(self, values: ByClass, family: str, has_offsets: bool) -> None:
        self.values = values
        self.family = family
        self.has_offsets = has_offsets


class Terms:
    """One or more terms that are worked out together, from the statistics of one column."""

    has_offsets = True  # whether their weights may differ by class

    def leave_one_out(self, groups: Sequence[Group]) -> list[ByClass]:
        """Each term, by class and then by row. A missing cell, which is None, gives zeros."""
        raise NotImplementedError


def remainder(count: float, taken: float) -> float:
    """What is left of a count. What only rounding leaves is 0."""
    return count - taken if count > taken * (1 + ROUNDING) else 0


def transposed(by_row: Sequence[Vector]) -> ByClass:
    """Numbers that were listed row by row, listed class by class."""
    return list(zip(*by_row))


def gathered(by_class: ByClass, positions: Sequence[int]) -> ByClass:
    """Each class's numbers at these positions."""
    return [list(map(own.__getitem__, positions)) for own in by_class]


class CategoryTerm(Terms):
    """How much more common a category is in a class than in all classes together:

        term = log((count · all totals + padding) / (all counts · total + padding))
        padding = (total + all counts) / 2

    Without the padding that is log(P(category | class) / P(category)). The padding pulls it toward
    0 where the category is rare, or the class is small.

    counts: for each class, the weight of each category.
    totals: for each class, the weight of all its categories.
    """

    def __init__(self, counts: Sequence[Counts], totals: Vector, scale: float) -> None:
        self.counts = counts
        self.totals = totals
        self.scale = scale

    def counts_of(self, category: Key) -> list[float]:
        return [own.get(category, 0) for own in self.counts]

    def logs(self, counts: Vector) -> Logs:
        """The term in each class, for a category that has these counts."""
        return self.log_ratios(counts, self.totals, sum(counts), sum(self.totals))

    def log_ratios(
        self, counts: Vector, totals: Vector, all_counts: float, all_totals: float
    ) -> list[float]:
        """The formula above, for the classes that have these counts and totals."""
        logs = []
        for count, total in zip(counts, totals):
            if total:
                padding = (total + all_counts) / 2 / self.scale
                logs.append(log((count * all_totals + padding) / (all_counts * total + padding)))
            else:
                logs.append(0.0)
        return logs

    def leave_one_out(self, groups: Sequence[Group]) -> list[ByClass]:
        # The other classes' terms are the same whichever class loses the row, so they are kept.
        shared: dict[tuple[Key, float], list[float]] = {}
        distinct_logs = [[0.0] * len(self.totals)]  # The first is for a missing cell.
        positions: list[int] = []  # of each row's logs among those
        for group in groups:
            k = group.truth
            own_total = remainder(self.totals[k], group.left_out)
            all_totals = remainder(sum(self.totals), group.left_out)
            position_of = {None: 0}
            for category in set(group.cells) - {None}:
                counts = self.counts_of(category)
                all_counts = remainder(sum(counts), group.left_out)
                key = category, group.left_out
                if key not in shared:
                    shared[key] = self.log_ratios(counts, self.totals, all_counts, all_totals)
                logs = shared[key].copy()
                own_count = remainder(counts[k], group.left_out)
                [logs[k]] = self.log_ratios([own_count], [own_total], all_counts, all_totals)
                position_of[category] = len(distinct_logs)
                distinct_logs.append(logs)
            positions += map(position_of.__getitem__, group.cells)
        return [gathered(transposed(distinct_logs), positions)]


class BinTerm(CategoryTerm):
    """A number's bin, as a category. `by_bin` has each bin's weight in each class."""

    def __init__(self, edges: Vector, by_bin: Sequence[Vector], scale: float) -> None:
        by_class = transposed(by_bin)
        counts: list[Counts] = [dict(enumerate(own)) for own in by_class]
        super().__init__(counts, list(map(sum, by_class)), scale)
        self.edges = edges
        self.by_bin = by_bin

    def leave_one_out(self, groups: Sequence[Group]) -> list[ByClass]:
        edges = self.edges
        binned = []
        for group in groups:
            bins = [None if x is None else bisect_left(edges, x) for x in group.cells]
            binned.append(Group(group.truth, group.left_out, bins))
        return super().leave_one_out(binned)


class GapTerm(CategoryTerm):
    """Whether the cell is missing, as a category: True or False.

    gaps: for each class, the weight of its rows that had no value.
    totals: for each class, the weight of all its rows.
    """

    def __init__(self, gaps: Vector, totals: Vector, scale: float) -> None:
        counts: list[Counts] = []
        for missing, total in zip(gaps, totals):
            counts.append({True: missing, False: remainder(total, missing)})
        super().__init__(counts, totals, scale)

    def leave_one_out(self, groups: Sequence[Group]) -> list[ByClass]:
        flagged = []
        for group in groups:
            is_missing = [cell is None for cell in group.cells]
            flagged.append(Group(group.truth, group.left_out, is_missing))
        return super().leave_one_out(flagged)
