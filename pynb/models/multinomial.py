"""Multinomial and complement Naive Bayes: a row is a bag of counts, and so is a class's summary."""

from __future__ import annotations

from itertools import compress, repeat
from math import dist, fsum, inf, isfinite
from operator import mul

from ..cells import LARGEST_VALUE, amount, one_of, plain_sum, to_float
from ..classifier import Classifier
from ..errors import PynbError, bad_cell
from ..likelihood import Likelihood
from ..rows.lists import LONG, columns_of, flattened, tally
from ..rows.readers import CountReader, RowReader
from ..scorer import Scorer
from ..tables import Part, Weights
from .frequencies import Frequencies, others
from .packed import COARSE, FINE, LARGEST_START, MOST_TERMS, Lanes
from .tallies import adding_bag, bag_of, read_bag, subtracting_bag, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import (
        Any,
        Collection,
        Counts,
        Edits,
        GivenPriors,
        Key,
        Logs,
        Row,
        Sequence,
        Settings,
        Summary,
        Term,
    )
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


class Complement(Multinomial):
    """A class scores well where all the *other* classes fit badly. It uses no prior."""

    def __init__(self, alpha: Any, norm: Any = False) -> None:
        super().__init__(alpha)
        self.norm = one_of("norm", norm, (True, False))

    def frequencies(self, summaries: list[Summary], known: Collection[Key]) -> Frequencies:
        frequencies = ComplementFrequencies(summaries, known, self.alpha)
        if self.norm and known:
            frequencies.scale_to_one()
        return frequencies


class ComplementFrequencies(Frequencies):
    def __init__(self, bags: list[Summary], known: Collection[Key], alpha: float) -> None:
        super().__init__(bags, known, alpha, len(known))
        self.other_totals, self.norms = others(self.totals()), [1.0] * len(bags)

    def logs(self, key: Key) -> Logs:
        outside = others([counts.get(key, 0) for counts, _ in self.classes])
        return [-log / norm for log, norm in zip(self.smoothed(outside, self.other_totals), self.norms)]

    def scale_to_one(self) -> None:
        counted = self.pooled_counts()
        vectors, uncounted = [self.logs(key) for key in counted], len(self.known) - len(counted)
        if uncounted:
            vectors.append([uncounted * log for log in self.logs(object())])
        self.norms = list(map(fsum, zip(*vectors)))
        if not all(0 < norm < inf for norm in self.norms):
            raise PynbError("norm=True is undefined here: it needs two features or more, and alpha above 0")

    def log_priors(self, given: Logs) -> Logs:
        return self.nothing

    def irregular(self) -> Collection[Key]:
        return self.known


class CountScorer(Scorer):
    """`source.read(row)` gives a row's features, and their counts, or None if each counts once."""

    def __init__(self, frequencies: Frequencies, log_priors: Logs, source: Any) -> None:
        self.frequencies, self.source = frequencies, source
        self.log_priors = frequencies.log_priors(log_priors)
        self.start = frequencies.start(self.log_priors)

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        return self.frequencies.terms_of(tally(*self.source.read(row)))

    def quick(self, rows: list[Row]) -> list[Logs]:
        if not self.start:
            return []
        if len(rows) >= LONG:
            found = self.totals(rows, FINE)
            table = FINE.scores(found[0], self.start) if found else self.dense_scores(rows)
            if table:
                return table
        score, read, table = self.frequencies.score, self.source.read, []
        for row in rows:
            features, counts = read(row)
            table.append(score(features, counts, self.start))
        return table

    def quick_winners(self, rows: list[Row]) -> list[int]:
        found = self.totals(rows, COARSE)
        return COARSE.winners(found[0], self.start, found[1]) if found else super().quick_winners(rows)

    def packs(self, lanes: Lanes, lookups: int, terms: int) -> dict[Key, int] | None:
        fits = self.start and terms <= MOST_TERMS and max(map(abs, self.start)) <= LARGEST_START
        return self.frequencies.packs_for(lanes, lookups) if fits else None

    def totals(self, rows: list[Row], lanes: Lanes) -> tuple[list[int], int] | None:
        """Each row's packed sum, and the most terms in one; or None where rows cannot be packed."""
        counts = flattened(map(dict.values, rows)) if set(map(type, rows)) == {dict} else ()
        if not counts or set(map(type, counts)) != {int} or min(counts) < 0:
            return None
        counted = self.source.as_counts(list(map(dict.values, rows)))
        terms = max(map(sum, counted))
        packs = self.packs(lanes, len(counts), terms)
        if not packs:
            return None
        get, zeros = packs.get, repeat(0)
        return [sum(map(mul, map(get, row, zeros), each)) for row, each in zip(rows, counted)], terms

    def dense_scores(self, rows: list[Row]) -> list[Logs] | None:
        if self.source.reader.sparse and dict not in map(type, rows):
            return dot_products(
                self.source.as_counts(rows), self.frequencies.weights(len(rows[0])), self.start
            )
        return None

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return self.frequencies.ratios(index)

    def blank_scores(self) -> Logs:
        return self.frequencies.blank_scores(self.log_priors)

    def has_evidence(self, row: Row) -> bool:
        features, _ = self.source.read(row)
        return self.frequencies.is_evidence(features)

    def parts(self) -> list[Part]:
        return [Weights(self.frequencies.by_key(), self.frequencies.absent_by_key(), self.source.binarize)]


def dot_products(rows: list[Row], weights: list[list[float]], start: Logs) -> list[Logs] | None:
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
    return list(zip(*by_class))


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


class ComplementNB(WithFrequencies):
    """Naive Bayes for counts where classes are of very unequal size.

    alpha: added to every count, so that nothing unseen is impossible.
    norm: whether to scale each class's weights to a sum of 1.

    >>> ComplementNB().fit([[3, 0], [4, 1], [0, 2]], ["common", "common", "rare"]).predict([[0, 1]])
    ['rare']
    """

    alpha: float
    norm: bool

    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        self._configure(alpha=alpha, norm=norm)

    def _likelihood(self, settings: Settings) -> Likelihood:
        return Complement(settings["alpha"], settings["norm"])
