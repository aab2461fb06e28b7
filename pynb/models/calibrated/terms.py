"""The terms that each kind of column adds to a class's score.

Each kind gives them twice: weighted, as tables for the scorer, and `bare`, for rows that are each left out of
the counts. Those rows come in *runs*: (their class, the weight to leave out, their values).
A count is worth `scale` observations, which is below 1 if the rows had copies.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import repeat
from math import fsum, log, sqrt
from operator import mul, sub

from ...cells import flattened
from ...hints import Any, ByRow, Cells, Curve, Key, Label, Logs, Sequence
from ...tables import Bins, ClippedCurves, Features, Lookup, Table
from ..gaussian import PRECISE
from ..tallies import EMPTY_BAG

Runs = list[tuple[int, float, Cells]]

PADDING_ROWS = 8  # of the typical variance, that each class's curve pretends to have
CLIP = 8.0  # No curve falls further than this below the best, so an outlier cannot decide alone.
WORD_PADDING = 0.1


def less_row(count: float, weight: float) -> float:
    return count - weight if count > weight * (1 + 1e-9) else 0


class CategoryTerms:
    tilted: Sequence[bool] = (True,)  # for each term, whether its weight may differ by class
    weights: list[list[float]]  # by term and then by class, for the tables
    length = 1.0  # what a row adds to its class's total, on average

    def __init__(self, column: Any, classes: list[Label], scale: float) -> None:
        self.column, self.scale = column, scale
        bags = [column.statistics.get(label, EMPTY_BAG) for label in classes]
        self.by_class, self.totals = [bag["counts"] for bag in bags], [bag["total"] for bag in bags]
        self.done: dict[
            Any, list[float]
        ] = {}  # what has been worked out, as many values count alike

    def terms(self, counts: Logs, totals: Logs, everywhere: float, whole: float) -> list[float]:
        """How much more common a value is in each class, count / total, than everywhere / whole, in logs.

        The padding pulls that ratio toward 1 where the value is rare, or the class is small.
        """
        logs = []
        for count, total in zip(counts, totals):
            padding = (total + everywhere) / 2 / self.scale
            logs.append(
                log((count * whole + padding) / (everywhere * total + padding)) if total else 0.0
            )
        return logs

    def counts(self, values: list[Key]) -> dict[Key, Logs]:
        return dict(zip(values, zip(*[map(own.get, values, repeat(0)) for own in self.by_class])))

    def without(self, counts: Logs, k: int, weight: float, length: float = 1) -> list[float]:
        """A value's terms, less a row of class k. The other classes' are the same whatever k is.

        Class k's own entry among those is replaced, and need only be finite.
        """
        everywhere, whole = (
            less_row(sum(counts), weight),
            less_row(sum(self.totals), weight * self.length),
        )
        others = self.done.get((counts, weight)) or self.terms(
            counts, self.totals, everywhere, whole
        )
        self.done[counts, weight] = others
        count, total = less_row(counts[k], weight), less_row(self.totals[k], weight * length)
        own = self.terms([count], [total], everywhere, whole)
        return others[: k * len(own)] + own + others[(k + 1) * len(own) :]

    def bare(self, runs: Runs) -> list[ByRow]:
        found: list[Logs] = []
        counts = self.counts(list(set(flattened([set(run[2]) for run in runs])) - {None}))
        for k, left_out, values in runs:
            terms = {
                value: self.without(counts[value], k, left_out) for value in set(values) - {None}
            }
            found += map(terms.get, values, repeat([0.0] * len(self.totals)))
        return [found]

    def weigh(self, counts: Logs) -> Logs:
        return list(
            map(
                mul, self.weights[0], self.terms(counts, self.totals, sum(counts), sum(self.totals))
            )
        )

    def tables(self) -> list[Table]:
        table = Lookup(self.column.key, self.column.known, self.by_class, self.weigh)
        table.check, table.separable = self.column.check_sort, False
        return [table]


class FlagTerms(CategoryTerms):
    def tables(self) -> list[Table]:
        return [
            Bins(self.column.key, [0.0], [self.weigh(self.counts([x])[x]) for x in (False, True)])
        ]


class WordTerms(CategoryTerms):
    """Each term is summed over a message's distinct known words, and divided by the root of their number."""

    tilted = (True, True, True)

    def terms(self, counts: Logs, totals: Logs, everywhere: float, whole: float) -> list[float]:
        """Three for each class in turn: how rare a word is in the others; how far it has more than its share
        of the word; and how much likelier the word is in it than overall, as multinomial Naive Bayes has it.

        For a class that lacks the word, they depend only on the word's total, which keeps predictors small.
        """
        one, two, everywhere, whole = (
            1 / self.scale,
            2 / self.scale,
            float(everywhere),
            float(whole or 1),
        )
        boost, alpha = (
            min(len(self.totals) - 1.0, 3.0),
            WORD_PADDING * one,
        )  # Among many, a word shows less.
        padding, found = alpha * len(self.column.known), []
        chance = (everywhere + alpha) / (whole + padding)
        for count, total in zip(map(float, counts), map(float, totals)):
            share = total / whole
            elsewhere = (everywhere - count) / (1.0 - share) if share < 1.0 else everywhere
            rarity = boost * log((everywhere + two) / (abs(elsewhere) + two))
            excess = 4.0 * (count - everywhere * share) / (everywhere + one)
            found += [rarity, excess, log((count + alpha) / (total + padding) / chance)]
        return found

    def bare(self, runs: Runs) -> list[ByRow]:
        every, found = flattened([run[2] for run in runs]), []
        counts, self.length = (
            self.counts(list(set(flattened(every)))),
            sum(map(len, every)) / len(every),
        )
        for k, left_out, messages in runs:
            words, length = list(set(flattened(messages))), sum(map(len, messages)) / len(messages)
            known = [
                each
                for each in set(map(counts.__getitem__, words))
                if less_row(sum(each), left_out)
            ]
            terms = {each: self.without(each, k, left_out, length) for each in known}
            by_word = dict(zip(words, map(terms.get, map(counts.__getitem__, words))))
            for message in messages:
                vectors = list(filter(None, map(by_word.get, message))) or [
                    [0.0] * 3 * len(self.totals)
                ]
                root = sqrt(len(vectors))
                found.append([total / root for total in map(sum, zip(*vectors))])
        return [[row[j::3] for row in found] for j in range(3)]

    def weigh(self, counts: Logs) -> Logs:
        counts = tuple(counts)
        if counts not in self.done:
            terms: Any = [iter(self.terms(counts, self.totals, sum(counts), sum(self.totals)))] * 3
            self.done[counts] = [
                u * a + v * b + w * c for u, v, w, a, b, c in zip(*self.weights + terms)
            ]
        return self.done[counts]

    def tables(self) -> list[Table]:
        table = Features(self.column.key, self.column.known, self.by_class, self.weigh)
        table.source, table.damped, table.separable = self.column.source, True, False
        return [table]


class NumberTerms(CategoryTerms):
    """Two terms: a category's, for the number's decile, and a bell curve."""

    tilted = (True, False)

    def __init__(self, column: Any, classes: list[Label], scale: float) -> None:
        self.column, self.scale, self.edges, self.done = column, scale, column.histogram.edges, {}
        self.bins = column.histogram.by_bin(classes)
        self.by_class = [dict(enumerate(own)) for own in zip(*self.bins)]
        self.totals = list(map(sum, zip(*self.bins)))
        weight, self.mean, deviation = column.as_a_whole()
        moments = [column.statistics.get(label, (0.0, self.mean, 0.0)) for label in classes]
        self.moments = [(each[0] * scale, each[1], each[2] * scale) for each in moments]
        # The typical variance is that within classes, with one more row of the whole column's.
        within, self.varies = fsum([own for _, _, own in self.moments]), deviation > 0
        spare_rows = fsum(
            [max(own - 1, 0) for own, _, _ in self.moments]
        )  # One row alone shows no spread.
        typical = (within + deviation * deviation) / (spare_rows + 1)
        self.padding = max(PADDING_ROWS * typical, PRECISE * (weight + 1))
        self.curves = [self.curve(*moments) for moments in self.moments]

    def curve(self, weight: float, mean: float, squares: float) -> Curve:
        variance = (squares + self.padding) / (weight + PADDING_ROWS)
        return mean, variance, sqrt(variance)

    def heights(self, k: int, left_out: float, numbers: list[float]) -> list[float]:
        """Each number's log density under class k's curve, as that would be without it, plus a constant."""
        weight, mean, squares = self.moments[k]
        rest = weight - left_out
        if not left_out or rest <= 1e-9 * weight:
            mean, variance, deviation = self.curve(0, self.mean, 0) if left_out else self.curves[k]
            peak, steepness = -log(deviation), 0.5 / variance
            return [peak - (x - mean) * (x - mean) * steepness for x in numbers]
        # Without x, the mean is further from it by weight / rest, and the squares lose x's part.
        stretch, padding, rows = weight / rest, self.padding, rest + PADDING_ROWS
        own, whole = left_out / stretch, squares + padding
        distances = [(x - mean) * stretch * (x - mean) * stretch for x in numbers]
        variances = [(whole - own * d if own * d < squares else padding) / rows for d in distances]
        return [-0.5 * (log(variance) + d / variance) for d, variance in zip(distances, variances)]

    def bare(self, runs: Runs) -> list[ByRow]:
        distinct = [list(set(values) - {None}) if self.varies else [] for _, _, values in runs]
        numbers, end = flattened(distinct), 0
        heights = [self.heights(k, 0, numbers) for k in range(len(self.curves))]
        for (k, left_out, _), own in zip(runs, distinct):
            start, end = end, end + len(own)
            heights[k][start:end] = self.heights(k, left_out * self.scale, own)
        tops = list(map(max, *heights))
        lows = zip(
            *[[low if low > -CLIP else -CLIP for low in map(sub, each, tops)] for each in heights]
        )
        binned: Runs = []
        found: list[Logs] = []
        for (k, left_out, values), own in zip(runs, distinct):
            binned.append(
                (k, left_out, [None if x is None else bisect_left(self.edges, x) for x in values])
            )
            found += map(dict(zip(own, lows)).get, values, repeat([0.0] * len(heights)))
        return super().bare(binned) + [found]

    def tables(self) -> list[Table]:
        key, (means, _, deviations) = self.column.key, zip(*self.curves)
        bins = Bins(key, self.edges, [self.weigh(counts) for counts in self.bins if self.edges])
        return [bins, ClippedCurves(key, means, deviations, self.weights[1][0], CLIP)][
            : 1 + self.varies
        ]


TERMS = {
    "gaussian": NumberTerms,
    "categorical": CategoryTerms,
    "bernoulli": FlagTerms,
    "text": WordTerms,
}
