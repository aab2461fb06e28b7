"""The terms that each kind of column adds to a class's score.

Each kind gives them twice: weighted, as tables for the scorer, and `bare`, for rows that are each left out of
the counts. Those rows come in *runs*: (their class, the weight to leave out, their values).
A count is worth `scale` observations, which is below 1 if the rows had copies.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import repeat
from math import fsum, log, sqrt
from operator import mul

from ...cells import flattened
from ...hints import Any, ByClass, Cells, Curve, Key, Label, Logs, Sequence
from ...tables import Bins, ClippedCurves, Features, Lookup, Table
from ..gaussian import PRECISE
from ..tallies import EMPTY_BAG

Runs = list[tuple[int, float, Cells]]

PADDING_ROWS = 8  # of the typical variance, that each class's curve pretends to have
CLIP = 8.0  # No curve falls further than this below the best, so an outlier cannot decide alone.
WORD_PADDING = 0.1


def count_term(counts: Logs, totals: Logs, scale: float = 1) -> list[float]:
    """How much more common a value is in each class than overall, in logs.

    The padding pulls that ratio toward 1 where the value is rare, or the class is small.

    >>> [round(x, 3) for x in count_term([10, 0], [10, 10])]  # log(21 / 11), log(1 / 11)
    [0.647, -2.398]
    """
    everywhere, whole, logs = sum(counts), sum(totals), []
    for count, total in zip(counts, totals):
        padding = (total + everywhere) / 2 / scale
        logs.append(log((count * whole + padding) / (everywhere * total + padding)) if total else 0.0)
    return logs


def word_terms(counts: Logs, totals: Logs, vocabulary: int, scale: float) -> list[list[float]]:
    """For each class: how rare a word is in the others; how far it has more than its share of the word; and
    how much likelier the word is in it than overall, as multinomial Naive Bayes has it.

    For a class that lacks the word, all three depend only on the word's total, which keeps predictors small.
    """
    everywhere, whole, one = sum(counts), sum(totals) or 1, 1 / scale
    boost, alpha = min(len(counts) - 1, 3), WORD_PADDING * one  # Among many others, one word shows less.
    chance = (everywhere + alpha) / (whole + alpha * vocabulary)
    rarity, excess, likelihood = [], [], []
    for count, total in zip(counts, totals):
        share = total / whole
        elsewhere = (everywhere - count) / (1 - share) if share < 1 else everywhere
        rarity.append(boost * log((everywhere + 2 * one) / (elsewhere + 2 * one)))
        excess.append(4 * (count - everywhere * share) / (everywhere + one))
        likelihood.append(log((count + alpha) / (total + alpha * vocabulary) / chance))
    return [rarity, excess, likelihood]


def leaving_out(counts: Logs, k: int, weight: float) -> list[float]:
    rest = list(counts)
    rest[k] = rest[k] - weight if rest[k] > weight * (1 + 1e-9) else 0
    return rest


class CategoryTerms:
    tilted: Sequence[bool] = (True,)  # for each term, whether its weight may differ by class
    weights: list[list[float]]  # by term and then by class, for the tables

    def __init__(self, column: Any, classes: list[Label], scale: float) -> None:
        self.column, self.scale = column, scale
        bags = [column.statistics.get(label, EMPTY_BAG) for label in classes]
        self.by_class, self.totals = [bag["counts"] for bag in bags], [bag["total"] for bag in bags]

    def counts(self, value: Key) -> Logs:
        return [counts.get(value, 0) for counts in self.by_class]

    def bare(self, runs: Runs) -> list[ByClass]:
        found: list[Logs] = []
        for k, left_out, values in runs:
            totals, terms = leaving_out(self.totals, k, left_out), {None: [0.0] * len(self.totals)}
            for value in set(values) - {None}:
                terms[value] = count_term(leaving_out(self.counts(value), k, left_out), totals, self.scale)
            found += map(terms.__getitem__, values)
        return [list(zip(*found))]

    def weigh(self, counts: Logs) -> Logs:
        return list(map(mul, self.weights[0], count_term(counts, self.totals, self.scale)))

    def tables(self) -> list[Table]:
        table = Lookup(self.column.key, self.column.known, self.by_class, self.weigh)
        table.check, table.separable = self.column.check_sort, False
        return [table]


class FlagTerms(CategoryTerms):
    def tables(self) -> list[Table]:
        return [Bins(self.column.key, [0.0], [self.weigh(self.counts(flag)) for flag in (False, True)])]


class WordTerms(CategoryTerms):
    """Each term is summed over a message's distinct known words, and divided by the root of their number."""

    tilted = (True, True, True)

    def bare(self, runs: Runs) -> list[ByClass]:
        found, classes, vocabulary = [], len(self.totals), len(self.column.known)
        for k, left_out, messages in runs:
            totals = leaving_out(self.totals, k, left_out * sum(map(len, messages)) / len(messages))
            counts, terms = {word: tuple(self.counts(word)) for word in set(flattened(messages))}, {}
            for each in set(counts.values()):  # Most words count alike.
                rest = leaving_out(each, k, left_out)
                terms[each] = any(rest) and flattened(word_terms(rest, totals, vocabulary, self.scale))
            by_word = {word: terms[each] for word, each in counts.items()}
            for words in messages:
                known: list[Any] = list(filter(None, map(by_word.get, words))) or [[0.0] * 3 * classes]
                root = sqrt(len(known))
                found.append([total / root for total in map(sum, zip(*known))])
        by_class = list(zip(*found))
        return [by_class[start : start + classes] for start in range(0, 3 * classes, classes)]

    def weigh(self, counts: Logs) -> Logs:
        terms = word_terms(counts, self.totals, len(self.column.known), self.scale)
        return [u * a + v * b + w * c for u, v, w, a, b, c in zip(*(self.weights + terms))]

    def tables(self) -> list[Table]:
        table = Features(self.column.key, self.column.known, self.by_class, self.weigh)
        table.source, table.damped, table.separable = self.column.source, True, False
        return [table]


class NumberTerms(CategoryTerms):
    """Two terms: a category's, for the number's decile, and a bell curve."""

    tilted = (True, False)

    def __init__(self, column: Any, classes: list[Label], scale: float) -> None:
        self.column, self.scale, self.edges = column, scale, column.histogram.edges
        self.bins = column.histogram.by_bin(classes)
        self.totals = list(map(sum, zip(*self.bins)))
        weight, self.mean, deviation = column.as_a_whole()
        moments = [column.statistics.get(label, (0.0, self.mean, 0.0)) for label in classes]
        self.moments = [(each[0] * scale, each[1], each[2] * scale) for each in moments]
        # The typical variance is that within classes, with one more row of the whole column's.
        within, self.varies = fsum([own for _, _, own in self.moments]), deviation > 0
        spare_rows = fsum([max(own - 1, 0) for own, _, _ in self.moments])  # One row alone shows no spread.
        typical = (within + deviation * deviation) / (spare_rows + 1)
        self.padding = max(PADDING_ROWS * typical, PRECISE * (weight + 1))
        self.curves = [self.curve(*moments) for moments in self.moments]

    def counts(self, value: int) -> Logs:
        return self.bins[value]  # type: ignore[no-any-return]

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

    def bare(self, runs: Runs) -> list[ByClass]:
        binned: Runs = []
        found: list[Logs] = []
        for own, left_out, values in runs:
            binned.append(
                (own, left_out, [None if x is None else bisect_left(self.edges, x) for x in values])
            )
            numbers, classes = list(set(values) - {None}) if self.varies else [], range(len(self.curves))
            heights = [self.heights(k, left_out * self.scale * (k == own), numbers) for k in classes]
            tops = list(map(max, *heights))
            lows = [[h - top if h - top > -CLIP else -CLIP for h, top in zip(each, tops)] for each in heights]
            found += map(dict(zip(numbers, zip(*lows))).get, values, repeat([0.0] * len(classes)))
        return super().bare(binned) + [list(zip(*found))]

    def tables(self) -> list[Table]:
        key, (means, _, deviations) = self.column.key, zip(*self.curves)
        bins = Bins(key, self.edges, [self.weigh(counts) for counts in self.bins if self.edges])
        return [bins, ClippedCurves(key, means, deviations, self.weights[1][0], CLIP)][: 1 + self.varies]


TERMS = {"gaussian": NumberTerms, "categorical": CategoryTerms, "bernoulli": FlagTerms, "text": WordTerms}
