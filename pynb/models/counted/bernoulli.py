"""Bernoulli Naive Bayes: each feature is present or absent, and absence is evidence too.

    P(row | class) = Π p over the features that are present · Π (1 − p) over the rest
    p = (the class's rows that have the feature + alpha) / (all its rows + 2 · alpha)

A message has few of the vocabulary's words. So the sum is arranged to visit only those:

    log P(row | class) = Σ log(1 − p) over all features + Σ (log p − log(1 − p)) over those present

The first sum is the same for every row (`AllAbsent`), and `Presences` adds the second.
"""

from __future__ import annotations

from math import fsum, inf

from ...hints import (
    Cell,
    Cells,
    Collection,
    Counts,
    GivenPriors,
    Json,
    Key,
    Label,
    Logs,
    Optional,
    Sequence,
    Settings,
    Weights,
)
from ...inputs.features.counts import Presence
from ...inputs.lists import flattened
from ...learning.counting import tally
from ...learning.state import ModelState
from ...tables import Features, Term, Working
from .bag import Bag
from .multinomial import CountAttributes, CountState, Multinomial
from .presence_bag import PresenceBag, read_presence_bag
from .smoothing import Smoothing

ABSENT = "(absent features)"  # the name of their one term in an explanation
MOST_WRITTEN_OUT = 20  # features, for `working()` to list the factor of each that is absent


class Bernoulli(Multinomial):
    """A column that counts the rows that have each feature. Its bags are `PresenceBag`s."""

    def summarize_cells(self, cells: Cells, weights: Weights) -> PresenceBag:
        counts = self.source.count(cells, weights)
        total = fsum(weights) if weights else len(cells)
        common = [feature for feature, count in counts.items() if count > total / 2]
        if weights and common:
            absent = self._weighted_absences(common, cells, weights)
        else:
            absent = {feature: total - counts[feature] for feature in common}
        repeats = self.source.occurrences(cells, weights) if self.source.has_words else None
        return PresenceBag(counts, total, absent, total / 2, repeats)

    def _weighted_absences(
        self, features: list[Key], cells: Cells, weights: Sequence[float]
    ) -> Counts:
        """They are summed directly, as total − count would lose a light row beside a heavy one."""
        rows = [set(self.source.read(cell)[0]) for cell in cells]
        return {
            feature: fsum([weight for row, weight in zip(rows, weights) if feature not in row])
            for feature in features
        }

    def outcomes(self) -> int:
        """Each feature is smoothed by itself, between present and absent."""
        return 2

    def bags_in_use(self, classes: list[Label]) -> list[Bag]:
        """A class's total is its rows, whichever features `min_count` leaves out."""
        no_rows = PresenceBag({}, 0, {}, 0, None)
        bags = [self.statistics.get(label, no_rows) for label in classes]
        if self.min_count == 1:
            return bags
        return [bag.restricted(self.features_in_use()) for bag in bags]

    def feature_table(self, classes: list[Label]) -> Features:
        bags = []
        for bag in self.bags_in_use(classes):
            assert isinstance(bag, PresenceBag)
            bags.append(bag)
        return Presences(self, bags)

    def load(self, data: Json, weight: float) -> PresenceBag:
        return read_presence_bag(data, weight, has_words=self.source.has_words)


class AllAbsent:
    """Σ log(1 − p) over all of one class's features.

    With alpha=0, 1 − p is 0 for a feature that the class always had. Such features are `required`
    of a row, and are counted apart from the `finite` sum of the others.
    """

    def __init__(self, bag: PresenceBag, feature_count: int, alpha: float) -> None:
        # Features that are absent equally often share a log, and there are few such groups.
        # Group i has sizes[i] features, each of which absences[i] rows lack.
        absences = list(bag.absent.values())
        sizes: list[float] = [1] * len(absences)
        rare = dict(bag.counts)
        for feature in bag.absent:
            del rare[feature]
        features_by_count = tally(list(rare.values()))
        absences += [max(bag.total - count, 0) for count in features_by_count]
        sizes += features_by_count.values()
        absences.append(bag.total)  # for the features that the class never had
        sizes.append(feature_count - len(bag.counts))

        logs = Smoothing([bag.total] * len(sizes), alpha, outcomes=2).logs(absences)
        self.required = sum([size for log, size in zip(logs, sizes) if log == -inf])
        self.finite = fsum([size * log for log, size in zip(logs, sizes) if log > -inf])

    def without(self, logs: list[float]) -> float:
        """The sum less the log(1 − p) of some features, which are present."""
        if logs.count(-inf) < self.required:
            return -inf
        return self.finite - fsum([log for log in logs if log > -inf])


class Presences(Features):
    """A row starts from the score of having nothing, and each feature swaps its 1 − p for p."""

    def __init__(self, column: Bernoulli, bags: list[PresenceBag]) -> None:
        known = column.features_in_use()
        self._bags = bags
        self._smoothing = Smoothing([bag.total for bag in bags], column.alpha, outcomes=2)
        self._all_absent = [AllAbsent(bag, len(known), column.alpha) for bag in bags]
        counts = [bag.counts for bag in bags]
        blank = [all_absent.without([]) for all_absent in self._all_absent]
        super().__init__(column.key, known, counts, self._swap, column.source, blank=blank)
        # A value above this is present. It is None for words, and where values must be 0 or 1.
        self.threshold = column.source.threshold if isinstance(column.source, Presence) else None

    def own_logs(self, feature: Key) -> Logs | None:
        """log p in each class."""
        return self._smoothing.logs(self.counts_of(feature)) if feature in self.known else None

    def absent_logs(self, feature: Key) -> Logs:
        """log(1 − p) in each class."""
        return self._smoothing.logs(self._absences(feature))

    def _absences(self, feature: Key) -> list[float]:
        return [bag.absences(feature) for bag in self._bags]

    def work_out(self, feature: Key) -> Logs:
        return self._log_odds(self.counts_of(feature), self._absences(feature))

    def _swap(self, counts: Sequence[float]) -> Logs:
        """The table's `weigh`: the same from counts alone, as packing a vocabulary needs.

        It finds absences by subtraction, which is precise unless the feature is common.
        """
        absences = [max(bag.total - count, 0) for bag, count in zip(self._bags, counts)]
        return self._log_odds(counts, absences)

    def _log_odds(self, counts: Sequence[float], absences: Sequence[float]) -> Logs:
        """log p − log(1 − p) in each class."""
        present_logs = self._smoothing.logs(counts)
        absent_logs = self._smoothing.logs(absences)
        return [present - absent for present, absent in zip(present_logs, absent_logs)]

    def is_separable(self) -> bool:
        return True

    def exceptions(self) -> Collection[Key]:
        """The features that are common in some class, whose absences are kept apart."""
        return set(flattened(bag.absent for bag in self._bags))

    def add(self, scores: list[float], cell: Cell) -> None:
        if -inf in self.blank:  # Swapping a factor of 0 would give NaN.
            parts = [term.logs for term in self.terms(cell) if term.logs]
        else:
            super().add(scores, cell)
            parts = [self.blank]
        for logs in parts:
            for k, log in enumerate(logs):
                scores[k] += log

    def terms(self, cell: Cell, reference: int | None = None) -> list[Term]:
        """A term for each feature that is present, and one for all that are absent."""
        terms = super().terms(cell)
        present = [term.feature for term in terms if term.logs]
        by_feature = list(map(self.absent_logs, present))
        rest = [
            own.without([logs[k] for logs in by_feature]) for k, own in enumerate(self._all_absent)
        ]
        return [*terms, Term(name_for_absent(self.counts_in(cell)), rest)]

    def by_hand(self, feature: Key, count: float) -> Sequence[str]:
        return self._smoothing.written(self.counts_of(feature))

    def working(self, cell: Cell) -> dict[Key, Working]:
        present = self.counts_in(cell)
        workings = {feature: Working(None, self.by_hand(feature, 1)) for feature in present}
        if len(self.known) <= MOST_WRITTEN_OUT:
            lacking = [feature for feature in self.known if feature not in present]
            factors = [self._smoothing.written(self._absences(feature)) for feature in lacking]
            products = [" × ".join(own) for own in zip(*factors)]
            workings[name_for_absent(present)] = Working(None, products)
        return workings

    def is_evidence(self, cell: Cell) -> bool:
        """Having nothing is evidence, except in a message. Having only what is unknown is not."""
        if not self.source.has_words and not self.counts_in(cell):
            return True
        return super().is_evidence(cell)


def name_for_absent(present: Collection[Key]) -> str:
    """A name that no feature of the row has."""
    name = ABSENT
    while name in present:
        name += "*"
    return name


class BernoulliState(CountState):
    """The state of a `BernoulliNB`."""

    def new_column(self, key: Key) -> Bernoulli:
        return Bernoulli(key, self.settings, Presence(self.schema.names, self.settings["binarize"]))


class BernoulliNB(CountAttributes):
    """Naive Bayes for features that are yes or no. A dict is a sparse row: what it lacks is no.

    alpha (float, default 1.0): added to the counts of rows with each feature, and without it.
    binarize (float or None, default 0.0): a value above this is yes. With None, every value must
        be 0 or 1.
    fit_prior (bool, default True): whether to learn how common each class is. Otherwise all are
        equally likely.
    class_prior (list or dict, default None): your own P(class) instead, in the order of `classes_`
        or by label.

    >>> model = BernoulliNB().fit([{"fever": 1, "rash": 1}, {"fever": 1}], ["measles", "flu"])
    >>> model.predict([{"fever": 1}])
    ['flu']
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        binarize: Optional[float] = 0.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.alpha = alpha
        self.binarize = binarize
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def _new_state(self, settings: Settings) -> ModelState:
        return BernoulliState(settings)
