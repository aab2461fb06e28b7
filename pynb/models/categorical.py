"""Categorical Naive Bayes: each cell names one of its column's categories.

A class's summary is {column: {"counts": {category: weight}, "total": their sum}}.
"""

from __future__ import annotations

from math import log
from operator import getitem

from ..cells import amount, is_missing, less, ordered, plain, whole_number
from ..classifier import Classifier
from ..errors import PynbError, bad_cell, never_learned, shown
from ..likelihood import TableLikelihood, replacing_entries
from ..rows.lists import LONG, tally
from ..scorer import WIDE, TableScorer
from ..tables import Lookup, Part
from .frequencies import Frequencies, add_logs
from .packed import COARSE, FINE, LARGEST_START, MOST_TERMS, Lanes
from .tallies import adding_bag, bag_of, read_bag, subtracting_bag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import (
        Any,
        Callable,
        Collection,
        Edits,
        GivenPriors,
        Indexed,
        Iterable,
        Key,
        Logs,
        Row,
        Sequence,
        Settings,
        Summary,
        Term,
        Weights,
    )
    from ..rows.columns import Columns
    from ..rows.examples import TrainingBlock

EMPTY_BAG = {"counts": {}, "total": 0}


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
        if hasattr(value, "mask") and is_missing(value):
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


class LookupScorer(TableScorer):
    """Adds up one list of logs for each cell, from its column's cache or its `evidence`."""

    caches: Sequence[Any] = ()

    def quick(self, rows: list[Row]) -> list[Logs]:
        caches = self.caches = self.caches or [column.cache for column in self.columns()]
        table = []
        for row in rows:
            vectors: list[Any] = list(map(dict.get, caches, row))
            if not all(vectors):
                vectors = [
                    logs or self.column(key).evidence(value)
                    for logs, key, value in zip(vectors, self.keys, row)
                ]
            vectors.append(self.log_priors)
            table.append(add_logs(vectors))
        return table


class CategoryScorer(LookupScorer):
    """A long batch adds packed logs. A first row reads the summaries, as the next may find them changed."""

    def __init__(
        self,
        keys: Sequence[Key],
        estimate: Callable[[Key], Any],
        log_priors: Logs,
        first_row: Callable[[Row], Logs] | None,
    ) -> None:
        super().__init__(keys, estimate, log_priors)
        self.first_row = first_row

    def quick(self, rows: list[Row]) -> list[Logs]:
        first_row, self.first_row = self.first_row, None
        totals = len(rows) >= LONG and self.totals(rows, FINE)
        if totals:
            return FINE.scores(totals, self.log_priors)
        scores = first_row and len(rows) == 1 and first_row(rows[0])
        return [scores] if scores else super().quick(rows)

    def quick_winners(self, rows: list[Row]) -> list[int]:
        totals = self.totals(rows, COARSE)
        return (
            COARSE.winners(totals, self.log_priors, len(self.keys)) if totals else super().quick_winners(rows)
        )

    def totals(self, rows: list[Row], lanes: Lanes) -> list[int] | None:
        """Each row's packed sum, or None where rows cannot be packed."""
        columns = self.columns()
        tables = [column.packs_for(lanes, len(rows)) for column in columns]
        if not (0 < len(columns) <= MOST_TERMS and min(self.log_priors) >= -LARGEST_START):
            return None
        if any(table == {} and column.known for table, column in zip(tables, columns)):
            return None
        lookups: list[Any] = [table or {} for table in tables]
        totals = []
        for row in rows:
            try:
                totals.append(sum(map(getitem, lookups, row)))
            except KeyError:  # Some cell is missing or unseen.
                cells = zip(lookups, columns, row)
                totals.append(
                    sum([table.get(value) or column.pack(value, lanes) for table, column, value in cells])
                )
        return totals


class Tallied(TableLikelihood):
    """A kind of column whose statistics are a bag of counts."""

    feature = "category"

    def __init__(self, alpha: Any) -> None:
        self.alpha = amount("alpha", alpha)

    @classmethod
    def within(cls, settings: Settings) -> TableLikelihood:
        return cls(settings["alpha"])

    def add(self, total: Summary, part: Summary) -> Edits:
        edits: Edits = [(total.update, {column: bag for column, bag in part.items() if column not in total})]
        for column, bag in part.items():
            if column in total:
                edits += adding_bag(total[column], bag)
        return edits

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        self.check_room(total, part, weight_left)
        edits: Edits = []
        for column, bag in part.items():
            edits += subtracting_bag(
                total[column], bag, f"column {shown(column)}, {self.feature}", not weight_left
            )
            if not less(total[column]["total"], bag["total"], "column", column):
                edits += replacing_entries(total, {column: None})
        for column in total if not weight_left else ():
            if column not in part:
                raise never_learned("column", column)
        return edits

    def weight_of(self, statistics: Any) -> float:
        return statistics["total"]  # type: ignore[no-any-return]

    def load_column(self, column: Key, data: Any, weight: float) -> Summary:
        return read_bag(data, weight)

    def categories_in(self, summary: Summary) -> dict[Key, Collection[Key]]:
        return {column: bag["counts"] for column, bag in summary.items()}


def bags_of(key: Key, summaries: list[Summary]) -> list[Summary]:
    return [summary.get(key, EMPTY_BAG) for summary in summaries]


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
        bag = read_bag(data, weight)
        self.note_sort(column, bag["counts"])
        return bag

    def add_row(self, total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
        edits: Edits = []
        try:
            for key, value in zip(columns.in_order(), cells):
                if value is not None:
                    bag = total[key]
                    counts = bag["counts"]
                    if type(value) is not str and type(value) is not type(columns.categories[key][value]):
                        return None
                    if value not in counts:
                        value = columns.categories[key][value]
                    edits.append((counts.update, {value: counts.get(value, 0) + 1}))
                    edits.append((bag.update, {"total": bag["total"] + 1}))
        except (KeyError, TypeError):  # It holds something new.
            return None
        return edits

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
            cells = []
            for key, value in zip(keys, row):
                known = categories.get(key, ())
                if value in known:
                    cells.append((key, value, alpha * len(known)))
                elif value is not None and not (type(value) is str and self.sorts.get(key) == "text"):
                    return []
            scores = []
            for summary, score in zip(summaries, log_priors):
                for key, value, padding in cells:
                    bag = summary.get(key, EMPTY_BAG)
                    score += log((bag["counts"].get(value, 0) + alpha) / (bag["total"] + padding))
                scores.append(score)
            return scores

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
