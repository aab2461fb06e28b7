"""Multinomial Naive Bayes: a row is a bag of counts, and so is a class's summary."""

from __future__ import annotations

from itertools import compress

from ..cells import LARGEST_VALUE, amount, plain_sum, to_float
from ..classifier import Classifier
from ..errors import bad_cell
from ..likelihood import Likelihood
from ..rows.lists import columns_of
from ..rows.readers import CountReader, RowReader
from ..scorer import Scorer
from .count_scorer import CountScorer
from .frequencies import Frequencies
from .tallies import adding_bag, bag_of, read_bag, subtracting_bag, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from ..hints import Any, Counts, Edits, GivenPriors, Key, Logs, Row, Settings, Summary
    from ..hints import Weights as RowWeights
    from ..rows.columns import Columns


def as_count(feature: Key, value: Any, least: float = 0) -> float:
    count = to_float(value)
    if count < 0 and least == 0:
        raise bad_cell(feature, value, "is negative, but must be a count; GaussianNB takes measurements")
    if not least <= count <= LARGEST_VALUE:
        raise bad_cell(feature, value, f"is not a number up to {LARGEST_VALUE}; what is absent counts 0")
    return count


def cells_of(row: Row, keys: Sequence[Key] | None) -> tuple[Any, Any]:
    return (row, row.values()) if type(row) is dict else (keys or range(len(row)), row)


class Multinomial(Likelihood):
    """P(row | class) ∝ Π P(feature | class) ^ count."""

    reader: RowReader = CountReader()
    name, takes_arrays = "count", True
    binarize: float | None = None

    def __init__(self, alpha: Any) -> None:
        self.alpha = amount("alpha", alpha)

    def read(self, row: Row, keys: Sequence[Key] | None = None) -> tuple[list[Key], list[float] | None]:
        """The features of a row that are not 0, and their counts."""
        features, values = cells_of(row, keys)
        counts = list(filter(None, values)) if plain_sum(values) <= LARGEST_VALUE else [-1]
        if counts and min(counts) < 0:
            values = list(map(as_count, features, values))
            counts = list(filter(None, values))
        return list(compress(features, values)), counts

    def as_counts(self, rows: list[Any]) -> list[Any]:
        """Rows of values, as the number of times that each one's feature counts."""
        return rows

    def summarize(self, rows: list[Row], weights: RowWeights, keys: Sequence[Key]) -> Summary:
        if type(rows[0]) is not dict and not weights and len(rows) > 3:
            columns = list(columns_of(rows))
            sums = list(map(plain_sum, columns))
            if sum(sums) <= LARGEST_VALUE and min(map(min, columns)) >= 0:
                return bag_of({key: total for key, total in zip(keys, sums) if total})
        totals: Counts = {}
        for row, weight in zip(rows, weights or [1.0] * len(rows)):
            features, counts = self.read(row, keys)
            for feature, count in zip(features, counts or ()):
                totals[feature] = totals.get(feature, 0) + count * weight
        return bag_of(totals)

    def summarize_array(self, block: Any, keys: Sequence[Key]) -> Summary | None:
        sums = zip(keys, block.sum(0).tolist())
        return bag_of({key: total for key, total in sums if total}) if block.min() >= 0 else None

    def add(self, total: Summary, part: Summary) -> Edits:
        return adding_bag(total, part)

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        return subtracting_bag(total, part, "feature", not weight_left)

    def from_saved(self, data: Any, weight: float) -> Summary:
        return read_bag(data)

    def columns_in(self, summary: Summary) -> Collection[Key]:
        return summary["counts"]  # type: ignore[no-any-return]

    def bags_in(self, summary: Summary) -> dict[Key, Summary]:
        return {None: summary}

    def keeping(self, summary: Summary, kept: Any) -> Summary:
        return bag_of(within(summary["counts"], kept.get(None, ())))

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        return CountScorer(self.frequencies(summaries, columns.known), log_priors, self)

    def frequencies(self, summaries: list[Summary], known: Collection[Key]) -> Frequencies:
        return Frequencies(summaries, known, self.alpha, len(known))


class WithFrequencies(Classifier):
    @property
    def feature_log_prob_(self) -> list[list[float]]:
        """By class and then by feature. The complement model gives its weights."""
        return self._estimates().frequencies.table(self._features())  # type: ignore[no-any-return]


class MultinomialNB(WithFrequencies):
    """Naive Bayes for counts. A dict is a sparse row: what it lacks is 0.

    alpha: added to every count, so that nothing unseen is impossible.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = MultinomialNB().fit([{"goal": 3}, {"vote": 2, "goal": 1}], ["sport", "news"])
    >>> model.predict([{"vote": 1}])
    ['news']
    """

    alpha: float
    fit_prior: bool
    class_prior: GivenPriors

    def __init__(
        self, *, alpha: float = 1.0, fit_prior: bool = True, class_prior: GivenPriors = None
    ) -> None:
        self._configure(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)

    def _likelihood(self, settings: Settings) -> Likelihood:
        return Multinomial(settings["alpha"])
