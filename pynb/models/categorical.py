"""Categorical Naive Bayes: each cell names one of its column's categories.

A class's summary is {column: {"counts": {category: weight}, "total": their sum}}.
"""

from __future__ import annotations

from ..cells import is_missing, ordered, plain, whole_number
from ..classifier import Classifier
from ..errors import PynbError, bad_cell, shown
from ..rows.lists import tally
from ..scorer import WIDE
from ..tables import Lookup, Part
from .categorical_loops import CategoryScorer, LookupScorer, counting_row, scores_from_counts
from .frequencies import Frequencies
from .packed import Lanes
from .tallies import Tallied, bag_of, bags_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from ..hints import Any, Edits, GivenPriors, Indexed, Key, Logs, Row, Settings, Summary, Term, Weights
    from ..rows.columns import Columns
    from ..rows.examples import TrainingBlock


def sort_of(category: Any) -> str | None:
    """2 and "2" never match, so a column must not hold both numbers and text."""
    if isinstance(category, str):
        return "text"
    return "numbers" if isinstance(plain(category), (bool, int, float)) else None


def misfit(column: Key, value: Any, sort: str) -> PynbError:
    return bad_cell(
        column, value, f"does not fit, as the categories are {sort}; convert it, or use str() on all"
    )


def hashable(column: Key, value: Any) -> Any:
    """The value, or None if it is missing."""
    try:
        hash(value)
    except TypeError:
        if is_missing(value):
            return None
        raise bad_cell(column, value, "cannot be a category, as it is not hashable") from None
    return None if is_missing(value) else value


class CategoricalColumn(Frequencies):
    def __init__(
        self, key: Key, bags: list[Summary], known: Collection[Key], alpha: float, least: int = 0
    ) -> None:
        super().__init__(bags, known, alpha, max(len(known), least))
        self.key, self.has_spare = key, least > len(known)
        self.cache[None] = self.nothing

    def evidence(self, value: Any) -> Logs:
        value = hashable(self.key, value)
        if value is None:
            return self.nothing
        if value in self.known:
            return self.look_up(value)
        sort = sort_of(value)
        if sort and self.known:
            opposite = "text" if sort == "numbers" else "numbers"
            if all(sort_of(category) == opposite for category in self.known):
                raise misfit(self.key, value, opposite)
        return self.logs(value) if self.has_spare else self.nothing

    def pack(self, value: Any, lanes: Lanes) -> int:
        logs = self.nothing if value is None else self.evidence(value)
        return 0 if logs is self.nothing else lanes.packed(logs)

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        logs = self.evidence(value)
        return [(self.key, None if logs is self.nothing else logs)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [((self.key, value), strength) for value, strength in self.ratios(index)]

    def parts(self) -> list[Part]:
        return [Lookup(self.key, self.by_key(), self.logs(object()) if self.has_spare else None)]


class Categorical(Tallied):
    name = "categorical"

    def __init__(self, alpha: Any, min_categories: Any = None) -> None:
        super().__init__(alpha)
        self.least = min_categories
        self.sorts: dict[Key, str] = {}
        if min_categories is not None:
            given = list(self.least.values()) if isinstance(self.least, dict) else self.least
            for least in given if isinstance(given, list) else [given]:
                whole_number("min_categories", least)

    def adapted(self, block: TrainingBlock | None) -> Categorical:
        twin = Categorical(self.alpha)
        twin.least, twin.sorts = self.least, dict(self.sorts)
        return twin

    def merged(self, other: Categorical, vocabularies: Iterable[Collection[Key]]) -> Categorical:
        twin = self.adapted(None)
        for column, sort in other.sorts.items():
            if twin.sorts.setdefault(column, sort) != sort:
                raise PynbError(f"column {shown(column)}: its categories are both numbers and text")
        return twin

    def without(self, emptied: Collection[Key]) -> Categorical:
        twin = self.adapted(None)
        for column in emptied:
            twin.sorts.pop(column, None)
        return twin

    def note_sort(self, column: Key, categories: Iterable[Any]) -> None:
        for category in categories:
            sort = sort_of(category)
            if sort and self.sorts.setdefault(column, sort) != sort:
                raise misfit(column, category, self.sorts[column])

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Summary | None:
        try:
            counts = tally(values, weights)
        except TypeError:
            counts = tally([hashable(column, value) for value in values], weights)
        if self.sorts.get(column) != "text" or set(map(type, counts)) != {str}:
            counts = {plain(value): count for value, count in counts.items() if not is_missing(value)}
            self.note_sort(column, counts)
        return bag_of(counts) if counts else None

    def load_column(self, column: Key, data: Any, weight: float) -> Summary:
        bag = super().load_column(column, data, weight)
        self.note_sort(column, bag["counts"])
        return bag

    def add_row(self, total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
        return counting_row(total, columns, cells)

    def least_by_column(self, keys: Any) -> dict[Key, int]:
        least = self.least
        if isinstance(least, dict) and all(key in keys for key in least):
            return least
        if isinstance(least, dict) or (isinstance(least, list) and len(least) != len(keys)):
            raise PynbError(f"min_categories {shown(least)} do not match the columns, {shown(list(keys))}")
        return dict(zip(keys, least if isinstance(least, list) else [least] * len(keys))) if least else {}

    def check_columns(self, columns: Columns) -> None:
        self.least_by_column(columns.in_order())
        if isinstance(self.least, list):
            columns.for_width(len(self.least))

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> LookupScorer:
        keys, categories, alpha = columns.in_order(), columns.categories, self.alpha
        if self.least:
            self.check_columns(columns)
        least = self.least_by_column(keys)

        def column(key: Key) -> CategoricalColumn:
            return CategoricalColumn(
                key, bags_of(key, summaries), categories.get(key, ()), alpha, least.get(key, 0)
            )

        def first_row(row: Row) -> Logs:
            return scores_from_counts(self, summaries, columns, log_priors, row)

        is_ordinary = alpha > 1e-100 and not least and len(keys) < WIDE
        return CategoryScorer(keys, column, log_priors, first_row if is_ordinary else None)


class WithCategories(Classifier):
    @property
    def categories_(self) -> list[Any]:
        """Each column's categories, sorted; None for a column of another kind."""
        categories = self._fitted().columns.categories
        return [
            ordered(categories.get(key, ())) if kind == Categorical.name else None
            for key, kind in self._kinds().items()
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

    alpha: float
    min_categories: int | Indexed | None
    fit_prior: bool
    class_prior: GivenPriors

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        min_categories: int | Indexed | None = None,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self._configure(
            alpha=alpha, min_categories=min_categories, fit_prior=fit_prior, class_prior=class_prior
        )

    def _likelihood(self, settings: Settings) -> Categorical:
        return Categorical(settings["alpha"], settings["min_categories"])

    @property
    def feature_log_prob_(self) -> list[list[list[float]]]:
        """By column, then by class, then in the order of `categories_`."""
        return [column.table(ordered(column.known)) for column in self._estimates().columns()]
