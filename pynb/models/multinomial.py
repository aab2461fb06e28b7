"""Multinomial and complement Naive Bayes: a row is a bag of counts.

A class's summary is {"counts": {feature: count}, "total": their sum}.
"""

from __future__ import annotations

from itertools import compress, repeat
from math import dist, fsum, inf, isfinite

from ..cells import LARGEST_VALUE, amount, one_of, plain_sum, to_float
from ..classifier import Classifier
from ..errors import PynbError, bad_cell
from ..likelihood import Likelihood
from ..scorer import LONG, Scorer
from .frequencies import Frequencies, add_counts, others, seen_in, tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import (
        Any,
        Callable,
        Collection,
        Counts,
        Iterable,
        Key,
        Logs,
        Row,
        Sequence,
        Summary,
        Term,
        Weights,
    )
    from ..rows.columns import Columns

    Reader = Callable[[Row], tuple[list[Key], Any]]  # a row's features, and their counts or None for 1


def as_count(feature: Key, value: Any, least: float = 0) -> float:
    count = to_float(value)
    if count < 0 and least == 0:
        raise bad_cell(feature, value, "is negative, but must be a count; GaussianNB takes measurements")
    if not least <= count <= LARGEST_VALUE:
        raise bad_cell(feature, value, f"is not a number up to {LARGEST_VALUE}; what is absent counts 0")
    return count


def cells_of(row: Row, keys: Sequence[Key] | None) -> tuple[Any, Any]:
    return (row, row.values()) if type(row) is dict else (keys or range(len(row)), row)


def read_counts(row: Row, keys: Sequence[Key] | None = None) -> tuple[list[Key], list[float]]:
    """The features of a row that are not 0, and their counts."""
    features, values = cells_of(row, keys)
    counts = list(filter(None, values)) if plain_sum(values) <= LARGEST_VALUE else [-1]
    if counts and min(counts) < 0:
        values = list(map(as_count, features, values))
        counts = list(filter(None, values))
    return list(compress(features, values)), counts


def count_summary(counts: Counts) -> Summary:
    return {"counts": counts, "total": sum(counts.values())}


class Multinomial(Likelihood):
    """P(row | class) ∝ Π P(feature | class) ^ count."""

    form = "counts"

    def __init__(self, alpha: Any) -> None:
        self.alpha = amount("alpha", alpha)

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        if type(rows[0]) is not dict and not weights:
            columns = list(zip(*rows))
            sums = list(map(plain_sum, columns))
            if sum(sums) <= LARGEST_VALUE and min(map(min, columns)) >= 0:
                return count_summary({key: total for key, total in zip(keys, sums) if total})
        totals: Counts = {}
        for row, weight in zip(rows, weights or [1.0] * len(rows)):
            for feature, count in zip(*read_counts(row, keys)):
                totals[feature] = totals.get(feature, 0) + count * weight
        return count_summary(totals)

    def add(self, total: Summary, part: Summary) -> None:
        add_counts(total["counts"], part["counts"])
        total["total"] += part["total"]

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        return self.scorer(summaries, columns.known, log_priors, read_counts)

    def scorer(
        self, summaries: list[Summary], known: Collection[Key], log_priors: Logs, read: Reader
    ) -> Scorer:
        counts, totals = counts_and_totals(summaries)
        return CountScorer(Frequencies(counts, totals, known, self.alpha, len(known)), log_priors, read)


def counts_and_totals(summaries: list[Summary]) -> tuple[list[Counts], list[float]]:
    return [summary["counts"] for summary in summaries], [summary["total"] for summary in summaries]


class Complement(Multinomial):
    """A class scores well where all the *other* classes fit badly. It uses no prior."""

    def __init__(self, alpha: Any, norm: Any = False) -> None:
        super().__init__(alpha)
        self.norm = one_of("norm", norm, (True, False))

    def scorer(
        self, summaries: list[Summary], known: Collection[Key], log_priors: Logs, read: Reader
    ) -> Scorer:
        counts, totals = counts_and_totals(summaries)
        frequencies = ComplementFrequencies(counts, totals, known, self.alpha, len(known))
        if self.norm and known:
            frequencies.scale_to_one()
        return CountScorer(frequencies, frequencies.nothing, read)


class ComplementFrequencies(Frequencies):
    def __init__(self, counts: list[Counts], totals: list[float], *smoothing: Any) -> None:
        super().__init__(counts, totals, *smoothing)
        self.other_totals, self.norms = others(totals), [1.0] * len(totals)

    def logs(self, key: Key) -> Logs:
        outside = others([counts.get(key, 0) for counts in self.counts])
        return [-log / norm for log, norm in zip(self.smoothed(outside, self.other_totals), self.norms)]

    def scale_to_one(self) -> None:
        counted = seen_in(self.counts)
        vectors, uncounted = [self.logs(key) for key in counted], len(self.known) - len(counted)
        if uncounted:
            vectors.append([uncounted * log for log in self.logs(object())])
        self.norms = list(map(fsum, zip(*vectors)))
        if not all(0 < norm < inf for norm in self.norms):
            raise PynbError("norm=True is undefined here: it needs two features or more, and alpha above 0")


class CountScorer(Scorer):
    def __init__(self, frequencies: Frequencies, log_priors: Logs, read: Reader) -> None:
        self.frequencies, self.log_priors, self.read = frequencies, log_priors, read
        self.start = log_priors

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        return self.frequencies.terms_of(tally(*self.read(row)))

    def quick(self, rows: list[Row]) -> Iterable[Logs]:
        if len(rows) >= LONG and self.read is read_counts and dict not in map(type, rows):
            products = dot_products(rows, self.frequencies.table(range(len(rows[0]))), self.start)
            if products:
                return products
        score, start = self.frequencies.score, self.start
        return [score(features, counts, start) for features, counts in map(self.read, rows)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return self.frequencies.ratios(index)


def dot_products(rows: list[Row], weights: list[list[float]], start: Logs) -> Iterable[Logs] | None:
    """x · w = (|x|² + |w|² − |x − w|²) / 2, and C measures lengths. None if too long to be precise."""
    origin, rows = (0.0,) * len(rows[0]), list(map(tuple, rows))
    squares = [length * length for length in map(dist, rows, repeat(origin))]
    sizes = [dist(vector, origin) ** 2 for vector in weights]
    if not (isfinite(sum(squares)) and max(squares) + max(sizes) < 2e5 and min(map(min, rows)) >= 0):
        return None
    by_class = [
        [
            first + (square + size - gap * gap) / 2
            for square, gap in zip(squares, map(dist, rows, repeat(vector)))
        ]
        for first, size, vector in zip(start, sizes, map(tuple, weights))
    ]
    return zip(*by_class)


class WithFrequencies(Classifier):
    @property
    def feature_log_prob_(self) -> list[list[float]]:
        """By class and then by feature. The complement model gives its weights."""
        return self._estimates().frequencies.table(self._features())  # type: ignore[no-any-return]


class MultinomialNB(WithFrequencies):
    """Naive Bayes for counts. A dict is a sparse row: what it lacks is 0.

    >>> model = MultinomialNB().fit([{"goal": 3}, {"vote": 2, "goal": 1}], ["sport", "news"])
    >>> model.predict([{"vote": 1}])
    ['news']
    """

    def __init__(self, *, alpha: float = 1.0, fit_prior: bool = True, class_prior: Any = None) -> None:
        self._configure(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)

    def _likelihood(self, settings: dict[str, Any]) -> Likelihood:
        return Multinomial(settings["alpha"])


class ComplementNB(WithFrequencies):
    """Naive Bayes for counts where classes are of very unequal size.

    >>> ComplementNB().fit([[3, 0], [4, 1], [0, 2]], ["common", "common", "rare"]).predict([[0, 1]])
    ['rare']
    """

    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        self._configure(alpha=alpha, norm=norm)

    def _likelihood(self, settings: dict[str, Any]) -> Likelihood:
        return Complement(settings["alpha"], settings["norm"])
