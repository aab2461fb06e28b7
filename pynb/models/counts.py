"""Multinomial and complement Naive Bayes: a cell is a bag of features, such as a row of counts or a message.

The column says how features are weighed. Its *source* says how they are found in a cell.
"""

from __future__ import annotations

from itertools import compress, repeat
from math import fsum, inf

from ..cells import LARGEST_VALUE, as_list, one_of, plain_sum, to_float
from ..classifier import Classifier
from ..errors import PynbError, bad_cell
from ..header import Header
from ..hints import (
    Any,
    Bag,
    Collection,
    Counts,
    GivenPriors,
    Key,
    Label,
    Logs,
    Row,
    Sequence,
    Settings,
)
from ..journal import Journal
from ..rows import CountReader, columns_of
from ..saved import require
from ..tables import Features, Table
from ..training import Training
from .tallies import Smoothing, Tally, bag_of


def as_count(feature: Key, value: Any, least: float = 0) -> float:
    count = to_float(value)
    if count < 0 and least == 0:
        raise bad_cell(
            feature, value, "is negative, but must be a count; GaussianNB takes measurements"
        )
    if not least <= count <= LARGEST_VALUE:
        raise bad_cell(
            feature, value, f"is not a number up to {LARGEST_VALUE}; what is absent counts 0"
        )
    return count


class Amounts:
    """The source for a row of counts: a dict, or a list in the order of the header."""

    kind, feature = "count", "feature"
    tokenizer = None
    once = False  # whether a feature counts once, however often it occurs

    def __init__(self, header: Header) -> None:
        self.header = header

    def amounts(self, features: Any, values: Any) -> Any:
        """How often each of the values counts. A bad one is refused."""
        try:
            return bytes(
                values
            )  # Most counts are small and whole, and this checks them at C speed.
        except (TypeError, ValueError, OverflowError):
            if plain_sum(values) <= LARGEST_VALUE and min(values, default=0) >= 0:
                return values
        return list(map(as_count, features, values))

    def array_amounts(self, array: Any) -> Any:
        """The same for a NumPy array, or None if some value may be bad."""
        return array if array.min() >= 0 else None

    def read(self, row: Row) -> tuple[list[Key], list[float] | None]:
        """The features of a row that are not 0, and their counts, or None if each counts once."""
        features, values = (
            (row, row.values()) if type(row) is dict else (self.header.in_order(), row)
        )
        values = self.amounts(features, values)
        return list(compress(features, values)), None if self.once else list(filter(None, values))

    def count(self, rows: Any, weights: Any) -> Counts:
        """The weighted count of each feature in all the rows. Integers stay integers, and so exact."""
        amounts = None if type(rows) is list else self.array_amounts(rows)
        if amounts is not None:
            sums = amounts.sum(0, dtype="f8").tolist()
        elif type(rows) is list and type(rows[0]) is not dict and len(rows) > 9 and not weights:
            columns = zip(self.header.in_order(), columns_of(self.header.in_order(), rows))
            sums = [sum(self.amounts(repeat(key), cells)) for key, cells in columns]
        else:
            totals: Counts = {}
            for row, weight in zip(as_list(rows), weights or repeat(1)):
                features, counts = self.read(row)
                for feature, count in zip(features, counts or repeat(1)):
                    totals[feature] = totals.get(feature, 0) + count * weight
            return totals
        return {key: total for key, total in zip(self.header.in_order(), sums) if total}


class Multinomial(Tally):
    """P(row | class) ∝ Π P(feature | class) ^ count."""

    def __init__(self, key: Key, settings: Settings, header: Header, source: Any = None) -> None:
        super().__init__(key, settings, header)
        self.source: Any = source or Amounts(header)
        self.kind, self.feature = self.source.kind, self.source.feature

    def summary(self, cells: Sequence[Any], weights: Any) -> Bag | None:
        return bag_of(self.source.count(cells, weights))

    def learn_cell(self, label: Label, cell: Any, journal: Journal) -> None:
        self.learn(label, [cell], None, journal)

    def vocabulary(self) -> Collection[Key]:
        """A feature that has only been 0 takes its share of the smoothing too."""
        return self.known if self.fixed or self.source.tokenizer else self.source.header.known

    def in_use(self) -> tuple[Collection[Key], dict[Label, Bag]]:
        known, bags = self.vocabulary(), self.statistics
        # Twenty weights of 0.1 make 2, however they round.
        enough = self.settings.get("min_count", 1) * (1 - 1e-9)
        if enough > 1:  # The bags keep every word, so that a rare one can reach `min_count` later.
            occurrences = [bag.get("occurrences", bag["counts"]) for bag in bags.values()]
            known = {
                word for word in known if sum([each.get(word, 0) for each in occurrences]) >= enough
            }
            left = {label: self.restricted(bag, known) for label, bag in bags.items()}
            bags = {label: bag for label, bag in left.items() if bag}
        return known, bags

    def tables(self, classes: list[Label]) -> list[Table]:
        table = Features(self.key, *self.estimated(classes))
        table.source = self.source
        return [table]

    def merge(self, other: Any, journal: Journal) -> None:
        if self.source.tokenizer:
            self.source.tokenizer.adopt(
                other.source.tokenizer, list(self.known) + list(other.known)
            )
        super().merge(other, journal)

    def state(self) -> dict[str, Any]:
        tokenizer = self.source.tokenizer
        return dict(super().state(), word_rules=tokenizer.rules) if tokenizer else super().state()

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        if self.source.tokenizer:
            self.source.tokenizer.rules = one_of(
                "the rules for words", state.pop("word_rules", None), [1, 2]
            )
            require(set(map(type, self.known)) <= {str}, "words must be text", self.key)
        for key in () if self.source.tokenizer else self.known:
            require(self.source.header.has(key), "a column that the model lacks", key)


def others(values: Sequence[float]) -> list[float]:
    """For each value, the sum of the rest. Subtracting one that dwarfs them would leave nothing."""
    total, values = fsum(values), list(values)
    return [
        total - x if x <= total / 2 else fsum(values[:k] + values[k + 1 :])
        for k, x in enumerate(values)
    ]


class Complement(Multinomial):
    """A class scores well where all the *other* classes fit badly. It uses no prior."""

    def tables(self, classes: list[Label]) -> list[Table]:
        table: Any = super().tables(classes)[0]
        weigh = table.weigh = Outside(others(table.weigh.totals), self.alpha, len(table.known))
        table.separable = False
        if (
            self.settings.get("norm") and table.known
        ):  # Each class's weights are scaled to a sum of 1.
            vectors = [weigh(table.counts_of(feature)) for feature in self.known]
            if len(table.known) > len(self.known):
                vectors.append(
                    [(len(table.known) - len(self.known)) * x for x in weigh([0] * len(classes))]
                )
            weigh.norms = list(map(fsum, zip(*vectors)))
            if not all(0 < norm < inf for norm in weigh.norms):
                raise PynbError(
                    "norm=True is undefined here: it needs two features, and alpha above 0"
                )
        return [table]


class Outside(Smoothing):
    """−log P(feature | all other classes) / norm."""

    norms: Logs = ()

    def __call__(self, counts: Logs) -> Logs:
        logs = super().__call__(others(counts))
        return [-x / norm for x, norm in zip(logs, self.norms or [1] * len(logs))]

    def written(self, counts: Logs, power: float = 1) -> list[str]:
        fractions, norms = super().written(others(counts)), self.norms or [1] * len(counts)
        return [f"({fraction})^{-power / norm:.10g}" for fraction, norm in zip(fractions, norms)]


class CountTraining(Training):
    takes_arrays = True

    def __init__(self, settings: Settings, kind: type[Multinomial]) -> None:
        super().__init__(settings, kind, CountReader)
        self.uses_prior = kind is not Complement


class WithCounts(Classifier):
    @property
    def feature_count_(self) -> list[list[float]]:
        """By class and then by feature: how often it came, or for Bernoulli, in how many rows."""
        return self._columns()[0].counts_by_class(self.classes_, self._features())  # type: ignore[no-any-return]

    @property
    def feature_log_prob_(self) -> list[list[float]]:
        """By class and then by feature. The complement model gives its weights."""
        classes = self.classes_
        [table] = self._columns()[0].tables(classes)
        by_feature = list(map(table.own_logs, self._features()))
        return [[logs[k] if logs else 0.0 for logs in by_feature] for k in range(len(classes))]


class MultinomialNB(WithCounts):
    """Naive Bayes for counts. A dict is a sparse row: what it lacks is 0.

    alpha: added to every count, so that nothing unseen is impossible.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = MultinomialNB().fit([{"goal": 3}, {"vote": 2, "goal": 1}], ["sport", "news"])
    >>> model.predict([{"vote": 1}])
    ['news']
    """

    def __init__(
        self, *, alpha: float = 1.0, fit_prior: bool = True, class_prior: GivenPriors = None
    ):
        self.alpha, self.fit_prior, self.class_prior = alpha, fit_prior, class_prior
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        return CountTraining(settings, Multinomial)


class ComplementNB(WithCounts):
    """Naive Bayes for counts where classes are of very unequal size.

    alpha: added to every count, so that nothing unseen is impossible.
    norm: whether to scale each class's weights to a sum of 1.

    >>> ComplementNB().fit([[3, 0], [4, 1], [0, 2]], ["common", "common", "rare"]).predict([[0, 1]])
    ['rare']
    """

    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        self.alpha, self.norm = alpha, norm
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        one_of("norm", settings["norm"], (True, False))
        return CountTraining(settings, Complement)
