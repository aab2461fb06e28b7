"""Categorical Naive Bayes: each cell names one of its column's categories.

P(category | class) = (its count in the class + alpha) / (the class's values + alpha · categories)
"""

from __future__ import annotations

from ...classifier import Classifier
from ...errors import Declined, PynbError, bad_cell, shown
from ...hints import (
    Any,
    Cell,
    Cells,
    Collection,
    GivenPriors,
    Indexed,
    Key,
    Label,
    Optional,
    Settings,
    Union,
    Weights,
)
from ...inputs.lists import ordered
from ...inputs.schema import TableSchema
from ...inputs.values import amount, is_missing, plain, sort_of, whole_number
from ...learning.counting import tally
from ...learning.state import ModelState
from ...learning.undo import UndoLog
from ...tables import Lookup, Table, Working
from .bag import Bag
from .tally import OneEach


class Categories(OneEach):
    """A column whose cells each hold one category."""

    def __init__(self, key: Key, kind: str, settings: Settings) -> None:
        super().__init__(key, kind, settings, noun="category")
        self.least = 0  # categories that share the smoothing, unless `expect_at_least` says more

    def category(self, cell: Cell) -> Key:
        """The cell as a plain value, or None if it is missing."""
        if is_missing(cell):
            return None
        try:
            hash(cell)
        except TypeError:
            raise bad_cell(self.key, cell, "cannot be a category, as it is not hashable") from None
        return plain(cell)

    def check(self, cell: Cell) -> bool:
        """Refuse a cell that could never match the categories, and say whether it has a value.

        2 and "2" are never equal, so a column must not hold both numbers and text.
        """
        category = cell if type(cell) is str else self.category(cell)
        sort = sort_of(category)
        if sort:
            known_sort = next(filter(None, map(sort_of, self.known)), sort)
            if known_sort != sort:
                advice = "convert it, or use str() on all"
                problem = f"does not fit, as the categories are {known_sort}; {advice}"
                raise bad_cell(self.key, cell, problem)
        return category is not None

    def summarize_cells(self, cells: Cells, weights: Weights) -> Bag | None:
        try:
            counts = tally(cells, weights)
        except TypeError:  # Some cell cannot be hashed. It is either missing, or refused here.
            counts = tally(list(map(self.category, cells)), weights)
        if set(map(type, counts)) != {str}:
            counts = {plain(cell): count for cell, count in counts.items() if not is_missing(cell)}
        return Bag.of(counts) if counts else None

    def register(self, features: Collection[Key], undo: UndoLog) -> None:
        """One category of each type goes first, so that the next type is checked against it."""
        first_of_each_type = {type(category): category for category in list(features)[::-1]}
        for category in first_of_each_type.values():
            self.check(category)
            super().register([category], undo)
        super().register(features, undo)

    def learn_cell(self, label: Label, cell: Cell, undo: UndoLog) -> None:
        bag = self.statistics.get(label)
        is_known = type(cell) in (str, int, bool) and self.known.get(cell) is type(cell)
        if bag is None or not is_known:
            raise Declined
        undo.put(bag.counts, cell, bag.counts.get(cell, 0) + 1)
        undo.assign(bag, "total", bag.total + 1)

    def expect_at_least(self, categories: int) -> None:
        """Follow `min_categories`. A list of them can be matched only once all columns exist."""
        self.least = categories

    def outcomes(self) -> int:
        return max(len(self.known), self.least)

    def tables(self, classes: list[Label]) -> list[Table]:
        return [SmoothedLookup(self, classes)]


class SmoothedLookup(Lookup):
    """A category adds log P(category | class)."""

    def __init__(self, column: Categories, classes: list[Label]) -> None:
        self._bags = column.bags_in_use(classes)
        self._smoothing = column.smoothing(self._bags)
        has_room = column.least > len(column.known)  # for categories that were never seen
        unseen = self._smoothing.logs([0] * len(classes)) if has_room else None
        counts = [bag.counts for bag in self._bags]
        super().__init__(
            column.key, column.known, counts, self._smoothing.logs, column.check, unseen
        )

    def is_separable(self) -> bool:
        return True

    def renew(self, k: int, label: Label) -> bool:
        """The counts are the bags' own, and so up to date. Only the class's total has to follow."""
        self._smoothing.totals[k] = self._bags[k].total
        self._cache = {}
        return self.unseen is None

    def working(self, cell: Cell) -> dict[Key, Working]:
        formulas = self._smoothing.written(self.counts_of(cell)) if self.logs(cell) else ()
        return {self.column: Working(cell, formulas)}


class CategoricalState(ModelState):
    """The state of a `CategoricalNB`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, TableSchema())
        amount("alpha", settings["alpha"])

    def new_column(self, key: Key) -> Categories:
        return Categories(key, "categorical", self.settings)

    def prepare(self) -> None:
        if self.settings["min_categories"] is None:
            return
        for key, least in self._min_categories().items():
            column = self.columns[key]
            assert isinstance(column, Categories)
            column.expect_at_least(whole_number("min_categories", least))

    def _min_categories(self) -> dict[Key, object]:
        """The setting by column. It is given as one number, or as a list or a dict."""
        given = self.settings["min_categories"]
        keys = self.schema.column_keys()
        if not isinstance(given, (list, dict)):
            return dict.fromkeys(keys, given)
        if isinstance(given, list) and len(given) == len(keys):
            return dict(zip(self.schema.names.for_width(len(given)), given))
        if isinstance(given, dict) and all(key in self.columns for key in given):
            return given
        raise PynbError(
            f"min_categories {shown(given)} do not match the columns, {shown(list(keys))}"
        )


class CategoryAttributes(Classifier):
    """The fitted attributes of a model that may have categorical columns.

    Each has an entry for each column, which is None for a column of another kind. The entries are
    typed `Any`, so that a user who knows the kinds need not check each for None.
    """

    @property
    def categories_(self) -> list[Any]:
        """Each column's categories, sorted."""
        return [ordered(column.known) if column else None for column in self._category_columns()]

    @property
    def n_categories_(self) -> list[Any]:
        """The number of categories that share each column's smoothing."""
        return [column.outcomes() if column else None for column in self._category_columns()]

    @property
    def category_count_(self) -> list[Any]:
        """The counts by column, then by class, then in the order of `categories_`."""
        classes = self.classes_
        return [
            column.counts_by_class(classes, ordered(column.known)) if column else None
            for column in self._category_columns()
        ]

    def _category_columns(self) -> list[Optional[Categories]]:
        columns = self._cell_columns()
        return [column if isinstance(column, Categories) else None for column in columns]


class CategoricalNB(CategoryAttributes):
    """Naive Bayes for categories, which are names of any hashable type. An unseen one is left out.

    alpha (float, default 1.0): added to every count, so that nothing unseen is impossible.
    min_categories (int, list or dict, default None): how many categories each column has at least,
        so that unseen ones get a share. A list or a dict gives a number for each column.
    fit_prior (bool, default True): whether to learn how common each class is. Otherwise all are
        equally likely.
    class_prior (list or dict, default None): your own P(class) instead, in the order of `classes_`
        or by label.

    >>> model = CategoricalNB().fit([["sun", "calm"], ["rain", "gale"]], ["walk", "read"])
    >>> model.predict([["sun", "breeze"]])
    ['walk']
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        min_categories: Union[int, Indexed, None] = None,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.alpha = alpha
        self.min_categories = min_categories
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def _new_state(self, settings: Settings) -> ModelState:
        return CategoricalState(settings)

    @property
    def feature_log_prob_(self) -> list[list[list[float]]]:
        """log P(category | class) by column, then by class, then in the order of `categories_`."""
        classes = self.classes_
        by_column = []
        for column in filter(None, self._category_columns()):
            table = SmoothedLookup(column, classes)
            by_category = [table.work_out(category) for category in ordered(column.known)]
            by_column.append([[logs[k] for logs in by_category] for k in range(len(classes))])
        return by_column
