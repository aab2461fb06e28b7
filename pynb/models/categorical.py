"""Categorical Naive Bayes: each cell names one of its column's categories."""

from __future__ import annotations

from ..cells import as_numbers, is_missing, ordered, plain, tally, whole_number, without_gaps
from ..classifier import Classifier
from ..errors import PynbError, bad_cell, shown
from ..hints import (
    Any,
    Bag,
    Collection,
    GivenPriors,
    Indexed,
    Key,
    Label,
    Sequence,
    Settings,
    Weights,
)
from ..journal import Journal
from ..saved import LEEWAY, read_number, require
from ..tables import Bins, Lookup, Table
from ..training import Training
from .tallies import Tally, bag_of


def sort_of(category: Any) -> str:
    """2 and "2" never match, so a column must not hold both numbers and text."""
    is_number = isinstance(plain(category), (bool, int, float))
    return "text" if isinstance(category, str) else "numbers" if is_number else ""


class Categories(Tally):
    kind, feature = "categorical", "category"
    least = 0  # from `min_categories`

    def category(self, value: Any) -> Any:
        """The value, or None if it is missing."""
        if is_missing(value):
            return None
        try:
            hash(value)
        except TypeError:
            raise bad_cell(self.key, value, "cannot be a category, as it is not hashable") from None
        return plain(value)

    def check_sort(self, value: Any) -> bool:
        """Refuse a value that could never be one of the categories. Say whether it is a value at all."""
        sort = "text" if type(value) is str else sort_of(self.category(value))
        for known in filter(None, map(sort_of, self.known)) if sort else ():
            if known != sort:
                problem = (
                    f"does not fit, as the categories are {known}; convert it, or use str() on all"
                )
                raise bad_cell(self.key, value, problem)
            break
        return bool(sort) or not is_missing(value)

    def summary(self, cells: Sequence[Any], weights: Weights) -> Bag | None:
        try:
            counts = tally(cells, weights)
        except TypeError:
            counts = tally(list(map(self.category, cells)), weights)
        if set(map(type, counts)) != {str}:
            counts = {
                plain(value): count for value, count in counts.items() if not is_missing(value)
            }
        return bag_of(counts)

    def meet(self, features: list[Key], journal: Journal) -> None:
        for value in {type(value): value for value in features[::-1]}.values():
            self.check_sort(value)
            journal.put(self.known, value, True)
        super().meet(features, journal)

    def learn_cell(self, label: Label, cell: Any, journal: Journal) -> None:
        bag = self.statistics.get(label)
        if not (bag and type(cell) is str and cell in self.known):
            raise ValueError("not one more of a known category")
        journal.put(bag["counts"], cell, bag["counts"].get(cell, 0) + 1)
        journal.put(bag, "total", bag["total"] + 1)

    def renew(self, table: Any, k: int, label: Label) -> bool:
        is_quick = label in self.statistics and type(table) is Lookup and not table.unseen
        if is_quick:
            table.weigh.totals[k], table.cache, table.packs = (
                self.statistics[label]["total"],
                {},
                {},
            )
        return is_quick

    def weight_of(self, statistics: Bag) -> float:
        return statistics["total"]  # type: ignore[no-any-return]

    def outcomes(self, known: Collection[Key]) -> int:
        return max(len(known), self.least)

    def tables(self, classes: list[Label]) -> list[Table]:
        table = Lookup(self.key, *self.estimated(classes))
        table.check = self.check_sort
        table.unseen = table.weigh([0] * len(classes)) if self.least > len(self.known) else None
        return [table]

    def load(self, data: Any, weight: float) -> Bag:
        bag = super().load(data, weight)
        read_number(bag["total"], 0, weight * LEEWAY)
        return bag


class Flags(Categories):
    """Two categories, whether or not both were seen: above 0, and not."""

    kind, least = "bernoulli", 2

    def summary(self, cells: Sequence[Any], weights: Weights) -> Bag | None:
        numbers, weights = without_gaps(as_numbers(self.key, cells), weights)
        return bag_of(tally([number > 0 for number in numbers], weights))

    def in_use(self) -> tuple[Collection[Key], dict[Label, Bag]]:
        return [True] if self.known else [], self.statistics

    def tables(self, classes: list[Label]) -> list[Table]:
        known, by_class, smoothing = self.estimated(classes)
        counts = [[each.get(flag, 0) for each in by_class] for flag in (False, True) if known]
        table = Bins(self.key, [0.0], list(map(smoothing, counts)))
        table.written = list(map(smoothing.written, counts))
        return [table]

    def load(self, data: Any, weight: float) -> Bag:
        bag = super().load(data, weight)
        require(set(map(type, bag["counts"])) <= {bool}, "not counts of true and false", data)
        return bag


class CategoricalTraining(Training):
    def check(self) -> None:
        least = self.settings["min_categories"]
        if least is None:
            return
        keys = self.header.in_order()
        if isinstance(least, list) and len(least) == len(keys):
            least = dict(zip(self.header.for_width(len(least)), least))
        if isinstance(least, list) or (
            isinstance(least, dict) and not all(key in keys for key in least)
        ):
            raise PynbError(
                f"min_categories {shown(least)} do not match the columns, {shown(list(keys))}"
            )
        for key, own in (least if isinstance(least, dict) else dict.fromkeys(keys, least)).items():
            self.columns[key].least = whole_number("min_categories", own)


class WithCategories(Classifier):
    @property
    def categories_(self) -> list[Any]:
        """Each column's categories, sorted; None for a column of another kind."""
        columns, kinds = self._fitted().columns, self._kinds().items()
        return [
            ordered(columns[key].known) if kind == Categories.kind else None for key, kind in kinds
        ]

    @property
    def category_count_(self) -> list[Any]:
        """By column, then by class, then in the order of `categories_`; None for a column of another kind."""
        columns, classes = zip(self._columns(), self.categories_), self.classes_
        return [
            None if each is None else column.counts_by_class(classes, each)
            for column, each in columns
        ]


class CategoricalNB(WithCategories):
    """Naive Bayes for categories, which are names of any hashable type. An unseen one is left out.

    alpha: added to every count, so that nothing unseen is impossible.
    min_categories: how many categories a column has at least, so that unseen ones get a share.
        A number, or a list or dict by column.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = CategoricalNB().fit([["sun", "calm"], ["rain", "gale"]], ["walk", "read"])
    >>> model.predict([["sun", "breeze"]])
    ['walk']
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        min_categories: int | Indexed | None = None,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.alpha, self.min_categories = alpha, min_categories
        self.fit_prior, self.class_prior = fit_prior, class_prior
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        return CategoricalTraining(settings, Categories)

    @property
    def feature_log_prob_(self) -> list[list[list[float]]]:
        """By column, then by class, then in the order of `categories_`."""
        classes = self.classes_
        tables = [column.tables(classes)[0] for column in self._columns()]
        by_category = [list(map(table.look_up, ordered(table.known))) for table in tables]
        return [[[logs[k] for logs in each] for k in range(len(classes))] for each in by_category]
