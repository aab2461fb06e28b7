"""Multinomial Naive Bayes: a cell is a bag of features, such as a row of counts or a message.

P(row | class) ∝ Π P(feature | class) ^ its count in the row
"""

from __future__ import annotations

from ...classifier import Classifier
from ...column import Column
from ...hints import (
    Cell,
    Cells,
    Collection,
    GivenPriors,
    Json,
    Key,
    Label,
    Sequence,
    Settings,
    Weights,
)
from ...inputs.blocks import WHOLE_ROW
from ...inputs.count_schema import CountSchema
from ...inputs.features import FeatureSource
from ...inputs.features.counts import Amounts
from ...learning.state import ModelState
from ...learning.undo import UndoLog
from ...tables import Features, Table
from .bag import Bag
from .frequent import FrequentWords
from .smoothing import Smoothing
from .tally import Tally


class Multinomial(Tally):
    """A column whose cells each hold many features: a row of counts, or a message.

    source: finds the features in a cell.
    min_count: a word that has occurred less often is counted, but left out of the estimates.
    """

    def __init__(self, key: Key, settings: Settings, source: FeatureSource) -> None:
        super().__init__(key, source.kind, settings, source.noun)
        self.source = source
        self.min_count: int = settings.get("min_count", 1)
        self._frequent: FrequentWords | None = None  # made on first use

    # Learning

    def summarize_cells(self, cells: Cells, weights: Weights) -> Bag | None:
        counts = self.source.count(cells, weights)
        return Bag.of(counts) if counts else None

    def learn_cell(self, label: Label, cell: Cell, undo: UndoLog) -> None:
        self.learn(label, [cell], None, undo)

    def add(self, label: Label, part: Bag, undo: UndoLog) -> None:
        self._before_change(part, undo)
        super().add(label, part, undo)
        self._after_change(part, undo)

    def subtract(self, label: Label, part: Bag, class_left: float, undo: UndoLog) -> None:
        self._before_change(part, undo)
        super().subtract(label, part, class_left, undo)
        self._after_change(part, undo)

    def _before_change(self, part: Bag, undo: UndoLog) -> None:
        """Take the part's words out of the frequent ones, or else have those found afresh."""
        if self._frequent and self._frequent.can_follow(part):
            self._frequent.take_out(part.counts, undo)
        elif self.min_count > 1:
            undo.assign(self, "_frequent", None)

    def _after_change(self, part: Bag, undo: UndoLog) -> None:
        if self._frequent:
            self._frequent.put_back(part.counts, undo)

    def fade(self, label: Label, factor: float, undo: UndoLog) -> None:
        undo.assign(self, "_frequent", None)
        super().fade(label, factor, undo)

    def fix(self, kept: Collection[Key]) -> None:
        self._frequent = None
        super().fix(kept)

    def merge(self, other: Column[Bag], undo: UndoLog) -> None:
        assert isinstance(other, Multinomial)
        self.source.merge(other.source, [*self.known, *other.known])
        super().merge(other, undo)

    def uses(self, name: Key) -> bool:
        return name in self.known if self.key is WHOLE_ROW else super().uses(name)

    # Estimating

    def vocabulary(self) -> Collection[Key]:
        return self.known if self.is_fixed else self.source.vocabulary(self.known)

    def _frequent_words(self) -> FrequentWords:
        if self._frequent is None:
            self._frequent = FrequentWords(self.statistics, self.known, self.min_count)
        return self._frequent

    def features_in_use(self) -> Collection[Key]:
        return self.vocabulary() if self.min_count == 1 else self._frequent_words().words

    def bags_in_use(self, classes: list[Label]) -> list[Bag]:
        bags = super().bags_in_use(classes)
        if self.min_count == 1:
            return bags
        # The counts of rare words can stay, as nothing looks them up.
        totals = self._frequent_words().totals
        return [Bag(bag.counts, totals.get(label, 0)) for label, bag in zip(classes, bags)]

    def feature_table(self, classes: list[Label]) -> Features:
        bags = self.bags_in_use(classes)
        return SmoothedFeatures(self, bags, self.smoothing(bags))

    def tables(self, classes: list[Label]) -> list[Table]:
        return [self.feature_table(classes)]

    # The saved form

    def saved_fields(self) -> dict[str, Json]:
        return {**super().saved_fields(), **self.source.saved_fields()}

    def restore(self, fields: dict[str, Json]) -> None:
        super().restore(fields)
        self.source.restore(fields, self.known)


class SmoothedFeatures(Features):
    """A feature adds what the smoothing makes of its counts."""

    def __init__(self, column: Multinomial, bags: list[Bag], smoothing: Smoothing) -> None:
        counts = [bag.counts for bag in bags]
        known = column.features_in_use()
        super().__init__(column.key, known, counts, smoothing.logs, column.source)
        self.smoothing = smoothing

    def is_separable(self) -> bool:
        return self.smoothing.is_separable

    def by_hand(self, feature: Key, count: float) -> Sequence[str]:
        return self.smoothing.written(self.counts_of(feature), count)


class CountState(ModelState):
    """The state of a model whose rows are counts. Its one column takes the whole row."""

    def __init__(self, settings: Settings, uses_prior: bool = True) -> None:
        super().__init__(settings, CountSchema(takes_arrays=True), uses_prior)
        self.columns[WHOLE_ROW] = self.new_column(WHOLE_ROW)

    def new_column(self, key: Key) -> Multinomial:
        return Multinomial(key, self.settings, Amounts(self.schema.names))


class CountAttributes(Classifier):
    """The fitted attributes of a model of counts or words. Each is by class and then by feature."""

    @property
    def feature_count_(self) -> list[list[float]]:
        """How often each feature came; or for a Bernoulli model, in how many rows."""
        return self._column().counts_by_class(self.classes_, self._fitted().features())

    @property
    def feature_log_prob_(self) -> list[list[float]]:
        """log P(feature | class). A complement model gives its weights."""
        classes = self.classes_
        table = self._column().feature_table(classes)
        by_feature = list(map(table.own_logs, self._fitted().features()))
        return [[logs[k] if logs else 0.0 for logs in by_feature] for k in range(len(classes))]

    def _column(self) -> Multinomial:
        [column] = self._columns()
        assert isinstance(column, Multinomial)
        return column


class MultinomialNB(CountAttributes):
    """Naive Bayes for counts. A dict is a sparse row: what it lacks is 0.

    alpha (float, default 1.0): added to every count, so that nothing unseen is impossible.
    fit_prior (bool, default True): whether to learn how common each class is. Otherwise all are
        equally likely.
    class_prior (list or dict, default None): your own P(class) instead, in the order of `classes_`
        or by label.

    >>> model = MultinomialNB().fit([{"goal": 3}, {"vote": 2, "goal": 1}], ["sport", "news"])
    >>> model.predict([{"vote": 1}])
    ['news']
    """

    def __init__(
        self, *, alpha: float = 1.0, fit_prior: bool = True, class_prior: GivenPriors = None
    ) -> None:
        self.alpha = alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def _new_state(self, settings: Settings) -> ModelState:
        return CountState(settings)
