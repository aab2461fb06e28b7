"""Each kind of column as `CalibratedNB` uses it: from its statistics to terms, and on to tables."""

from __future__ import annotations

from functools import partial
from math import isfinite, isnan
from operator import mul

from ...column import AnyColumn, Column
from ...hints import (
    ByClass,
    Cells,
    Counts,
    Json,
    Key,
    Label,
    Logs,
    Sequence,
    Settings,
    Vector,
    Weights,
)
from ...inputs.features.messages import Words
from ...inputs.values import as_numbers, is_missing, plain_sum, without_gaps
from ...learning.undo import UndoLog
from ...store.checks import require
from ...tables import Bins, ClippedCurves, Features, Gaps, Lookup, Table
from ..counted.categorical import Categories
from ..counted.flags import Flags
from ..counted.multinomial import Multinomial
from ..counted.tally import Tally
from ..gaussian.column import Gaussian
from ..gaussian.moments import Moments
from .curve_term import CLIP, CurveTerm, deviation_of
from .histogram import EMPTY, Values, read_histogram
from .terms import BinTerm, CategoryTerm, Feature, GapTerm, Group, Terms, transposed
from .word_terms import TERM_COUNT, WordCounts, WordTerms


class Numbers(Gaussian):
    """A Gaussian column with a histogram. The classes share its points."""

    is_padded = True  # See curve_term.py.

    def __init__(self, key: Key, kind: str, settings: Settings) -> None:
        super().__init__(key, kind, settings)
        self.histogram = EMPTY

    def count_in_histogram(
        self, numbers: Cells, labels: Sequence[Label], weights: Weights, undo: UndoLog
    ) -> None:
        """Take the cells of a whole block, once its moments are learned."""
        if isnan(plain_sum(numbers)):  # Some are missing.
            labels = [label for label, x in zip(labels, numbers) if x is not None]
            numbers, weights = without_gaps(numbers, weights)
        if numbers:
            values = Values(numbers, labels, weights)
            histogram = self.histogram.with_values(values, deviation_of(self.pooled()))
            undo.assign(self, "histogram", histogram)

    def forget(
        self, label: Label, cells: Cells, weights: Weights, class_left: float, undo: UndoLog
    ) -> None:
        super().forget(label, cells, weights, class_left, undo)
        numbers, weights = without_gaps(plain_cells(self, cells), weights)
        if numbers:
            left = self.weight_of(self.statistics[label]) if label in self.statistics else 0
            undo.assign(self, "histogram", self.histogram.without(label, numbers, weights, left))

    def fade(self, label: Label, factor: float, undo: UndoLog) -> None:
        if label in self.statistics:
            before = self.weight_of(self.statistics[label])
            super().fade(label, factor, undo)
            factor = self.weight_of(self.statistics[label]) / before  # Fading has a floor.
            undo.assign(self, "histogram", self.histogram.scaled(label, factor))

    def merge(self, other: Column[Moments], undo: UndoLog) -> None:
        assert isinstance(other, Numbers)
        super().merge(other, undo)
        if other.statistics:
            self.histogram = self.histogram.merged(other.histogram, deviation_of(self.pooled()))

    def saved_fields(self) -> dict[str, Json]:
        return {"histogram": self.histogram.saved()}

    def restore(self, fields: dict[str, Json]) -> None:
        self.histogram = read_histogram(fields.pop("histogram", None))
        has_same_classes = set(self.histogram.counts) == set(self.statistics)
        require(has_same_classes, "bins for other classes", self.key)


class DistinctWords(list[Key]):
    """A message that is already cut into its tokens, n-grams and all."""


def distinct_words(key: Key, kind: str, settings: Settings) -> Multinomial:
    """A column of text, in which a word counts once in a message."""
    return Multinomial(key, settings, Words(key, settings, once=True))


def plain_cells(column: AnyColumn, cells: Cells) -> Cells:
    """Cells that the column has accepted, as hashable Python values, with None for a gap."""
    if column.kind in ("gaussian", "bernoulli"):
        numbers = cells if isfinite(plain_sum(cells)) else as_numbers(column.key, cells)
        if column.kind == "gaussian":
            return numbers
        return [None if x is None else x > 0 for x in numbers]
    if set(map(type, cells)) == {str}:
        return cells
    if isinstance(column, Categories):
        return list(map(column.category, cells))
    messages = [tuple(cell) if isinstance(cell, list) else cell for cell in cells]
    return [None if is_missing(message) else message for message in messages]


class ColumnTerms:
    """The terms of one column. There is a subclass for each kind of column."""

    count = 1  # of terms, each of which has a weight
    parts: Sequence[Terms]

    def values(self, cells: Cells) -> Cells:
        """Plain cells as the terms take them."""
        return cells

    def features(self, groups: Sequence[Group]) -> list[Feature]:
        """Each term, in rows that are left out of the counts. The groups have plain cells."""
        groups = [Group(group.truth, group.left_out, self.values(group.cells)) for group in groups]
        features = []
        for part in self.parts:
            for number, values in enumerate(part.leave_one_out(groups)):
                family = f"{type(part).__name__} {number}"
                features.append(Feature(values, family, part.has_offsets))
        return features

    def tables(self, weights: ByClass) -> list[Table]:
        """What a cell adds, where `weights[j][k]` is the weight of term j in class k."""
        raise NotImplementedError


def weighted_logs(term: CategoryTerm, weights: Vector, counts: Vector) -> Logs:
    """What a category with these counts adds in each class."""
    return list(map(mul, weights, term.logs(counts)))


def counts_and_totals(column: Tally, classes: Sequence[Label]) -> tuple[list[Counts], Vector]:
    """For each class, the weight of each category or word, and the sum of those weights."""
    bags = column.bags_in_use(list(classes))
    return [bag.counts for bag in bags], [bag.total for bag in bags]


class OfCategories(ColumnTerms):
    """A category has one term: how much more common it is in the class than overall."""

    def __init__(self, column: Categories, classes: Sequence[Label], scale: float) -> None:
        self.column = column
        self.term = CategoryTerm(*counts_and_totals(column, classes), scale)
        self.parts = [self.term]

    def tables(self, weights: ByClass) -> list[Table]:
        weigh = partial(weighted_logs, self.term, weights[0])
        column = self.column
        return [Lookup(column.key, column.known, list(self.term.counts), weigh, column.check)]


class OfFlags(ColumnTerms):
    """A flag is a category with two values. Its cell is a number, and any above 0 is True."""

    def __init__(self, column: Flags, classes: Sequence[Label], scale: float) -> None:
        self.key = column.key
        self.term = CategoryTerm(*counts_and_totals(column, classes), scale)
        self.parts = [self.term]

    def tables(self, weights: ByClass) -> list[Table]:
        by_flag = [self.term.counts_of(False), self.term.counts_of(True)]
        logs = [weighted_logs(self.term, weights[0], counts) for counts in by_flag]
        return [Bins(self.key, [0.0], logs)]


class OfNumbers(ColumnTerms):
    """A number has two terms: that of its bin, as a category, and that of a Gaussian curve."""

    count = 2

    def __init__(self, column: Numbers, classes: Sequence[Label], scale: float) -> None:
        self.key = column.key
        histogram = column.histogram
        self.bins = BinTerm(histogram.edges, histogram.counts_by_bin(classes), scale)
        moments = list(map(column.statistics.get, classes))
        self.curves = CurveTerm(moments, column.pooled(), scale)
        self.parts = [self.bins, self.curves]

    def values(self, cells: Cells) -> Cells:
        """A number far outside all training is left out."""
        lowest = self.curves.lowest
        highest = self.curves.highest
        return [x if x is not None and lowest <= x <= highest else None for x in cells]

    def tables(self, weights: ByClass) -> list[Table]:
        bins = self.bins
        curves = self.curves
        bin_weights, curve_weights = weights
        by_bin = bins.by_bin if bins.edges else []  # A single bin says nothing.
        logs = [weighted_logs(bins, bin_weights, counts) for counts in by_bin]
        limits = curves.lowest, curves.highest
        tables: list[Table] = [Bins(self.key, bins.edges, logs, *limits)]
        if curves.varies:
            weight = curve_weights[0]  # It is the same in every class.
            tables.append(
                ClippedCurves(self.key, curves.means, curves.deviations, weight, CLIP, *limits)
            )
        return tables


class OfWords(ColumnTerms):
    """A message has the three terms of word_terms.py."""

    count = TERM_COUNT

    def __init__(self, column: Multinomial, classes: Sequence[Label], scale: float) -> None:
        self.column = column
        self.terms = WordTerms(*counts_and_totals(column, classes), len(column.known), scale)
        self.parts = [self.terms]

    def values(self, cells: Cells) -> Cells:
        """Each message's distinct words."""
        read = self.column.source.read
        return [cell if isinstance(cell, DistinctWords) else read(cell)[0] for cell in cells]

    def tables(self, weights: ByClass) -> list[Table]:
        by_class = transposed(weights)
        by_counts: dict[WordCounts, Logs] = {}  # Most words are rare, and so count alike.

        def weigh(counts: Vector) -> Logs:
            key = tuple(counts)
            if key not in by_counts:
                by_counts[key] = self.terms.weighted_logs(counts, by_class)
            return by_counts[key]

        column = self.column
        counts = list(self.terms.counts)
        return [Features(column.key, column.known, counts, weigh, column.source, damped=True)]


class OfGaps(ColumnTerms):
    """One more term, for a column of any kind that has had gaps."""

    def __init__(self, key: Key, gaps: Vector, totals: Vector, scale: float) -> None:
        self.key = key
        self.term = GapTerm(gaps, totals, scale)
        self.parts = [self.term]

    def tables(self, weights: ByClass) -> list[Table]:
        if_missing = weighted_logs(self.term, weights[0], self.term.counts_of(True))
        if_present = weighted_logs(self.term, weights[0], self.term.counts_of(False))
        return [Gaps(self.key, if_missing, if_present)]


def terms_of(column: AnyColumn, classes: Sequence[Label], scale: float) -> ColumnTerms:
    """The terms for the values of a column that has had some."""
    if isinstance(column, Numbers):
        return OfNumbers(column, classes, scale)
    if isinstance(column, Multinomial):
        return OfWords(column, classes, scale)
    if isinstance(column, Categories):
        return OfCategories(column, classes, scale)
    assert isinstance(column, Flags)
    return OfFlags(column, classes, scale)


def term_count(column: AnyColumn) -> int:
    """How many terms `terms_of` gives, without the work of making them."""
    if isinstance(column, Numbers):
        return OfNumbers.count
    if isinstance(column, Multinomial):
        return OfWords.count
    return 1
