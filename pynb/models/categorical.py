"""Categorical Naive Bayes: each cell names one of its column's categories.

A class's summary is {column: {category: weight}}.
"""

from __future__ import annotations

from itertools import cycle, repeat
from math import fsum

from ..cells import amount, is_missing, ordered, plain, whole_number
from ..classifier import Classifier
from ..errors import PynbError, bad_cell, shown
from ..likelihood import TableLikelihood
from ..scorer import WIDE, TableScorer, flattened, in_rows
from .frequencies import Frequencies, add_counts, add_logs, seen_in, tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Counts, Iterable, Key, Logs, Row, Sequence, Summary, Term, Weights
    from ..rows.columns import Columns


def sort_of(category: Any) -> str | None:
    """2 and "2" never match, so a column must not hold both numbers and text."""
    if isinstance(category, str):
        return "text"
    return "numbers" if isinstance(plain(category), (bool, int, float)) else None


def misfit(column: Key, value: Any, sort: str) -> PynbError:
    return bad_cell(
        column, value, f"does not fit, as the categories are {sort}; convert it, or use str() on all"
    )


def check_hashable(column: Key, value: Any) -> None:
    try:
        hash(value)
    except TypeError:
        raise bad_cell(column, value, "cannot be a category, as it is not hashable") from None


class CategoricalColumn(Frequencies):
    def __init__(self, key: Key, counts: list[Counts], alpha: float, least: int = 0) -> None:
        known = seen_in(counts)
        totals = [fsum(each.values()) for each in counts]
        super().__init__(counts, totals, known, alpha, max(len(known), least))
        self.key, self.has_spare = key, least > len(known)
        self.cache[None] = self.nothing

    def evidence(self, value: Any) -> Logs:
        check_hashable(self.key, value)
        if is_missing(value):
            return self.nothing
        if value in self.known:
            return self.look_up(value)
        sort = sort_of(value)
        if sort and self.known:
            opposite = "text" if sort == "numbers" else "numbers"
            if all(sort_of(category) == opposite for category in self.known):
                raise misfit(self.key, value, opposite)
        return self.logs(value) if self.has_spare else self.nothing

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        logs = self.evidence(value)
        return [(self.key, None if logs is self.nothing else logs)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [((self.key, value), strength) for value, strength in self.ratios(index)]


class LookupScorer(TableScorer):
    """Adds up one list of logs for each cell, from its column's cache or its `evidence`."""

    caches: Sequence[Any] = ()

    def quick(self, rows: list[Row]) -> Iterable[Logs]:
        caches = self.caches = self.caches or [column.cache for column in self.columns()]
        cells, width, classes = flattened(rows), len(caches), len(self.log_priors)
        vectors: list[Any] = list(map(dict.get, cycle(caches), cells))
        if not all(vectors):
            vectors = [
                logs or column.cache.get(value) or column.evidence(value)
                for logs, value, column in zip(vectors, cells, cycle(self.columns()))
            ]
        if len(rows) == 1 or width * classes > WIDE:  # A row at a time, which also bounds the memory.
            return [add_logs(flattened(row + (self.log_priors,)), classes) for row in in_rows(vectors, width)]
        logs = flattened(vectors)
        sums = [
            map(sum, in_rows(logs[k::classes], width), repeat(prior))
            for k, prior in enumerate(self.log_priors)
        ]
        return list(zip(*sums))


class Categorical(TableLikelihood):
    def __init__(self, alpha: Any, min_categories: Any = None) -> None:
        self.alpha, self.least = amount("alpha", alpha), min_categories
        self.sorts: dict[Key, str] = {}
        if min_categories is not None:
            given = list(self.least.values()) if isinstance(self.least, dict) else self.least
            for least in given if isinstance(given, list) else [given]:
                whole_number("min_categories", least)

    def meeting(self, rows: list[Row], keys: Sequence[Key]) -> Categorical:
        twin = Categorical(self.alpha)
        twin.least, twin.sorts = self.least, dict(self.sorts)
        return twin

    def admit(self, summary: Summary) -> None:
        for column, counts in summary.items():
            self.note_sort(column, counts)

    def note_sort(self, column: Key, categories: Iterable[Any]) -> None:
        for category in categories:
            sort = sort_of(category)
            if sort and self.sorts.setdefault(column, sort) != sort:
                raise misfit(column, category, self.sorts[column])

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Counts:
        try:
            counts = tally(values, weights)
        except TypeError:
            for value in values:
                check_hashable(column, value)
            raise
        counts = {plain(value): count for value, count in counts.items() if not is_missing(value)}
        self.note_sort(column, counts)
        return counts

    def combine(self, first: Counts, second: Counts) -> Counts:
        return add_counts(first, second)

    def least_by_column(self, keys: Any) -> list[int]:
        least = self.least
        if isinstance(least, dict) and all(key in keys for key in least):
            return [least.get(key, 0) for key in keys]
        if isinstance(least, dict) or (isinstance(least, list) and len(least) != len(keys)):
            raise PynbError(f"min_categories {shown(least)} do not match the columns, {shown(list(keys))}")
        return least if isinstance(least, list) else [least or 0] * len(keys)

    def check_columns(self, names: Any) -> None:
        self.least_by_column(names)

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> LookupScorer:
        keys = columns.in_order()
        least = dict(zip(keys, self.least_by_column(keys)))

        def column(key: Key) -> CategoricalColumn:
            return CategoricalColumn(
                key, [summary.get(key, {}) for summary in summaries], self.alpha, least[key]
            )

        return LookupScorer(keys, column, log_priors)


class WithCategories(Classifier):
    @property
    def categories_(self) -> list[Any]:
        """Each column's categories, sorted; None for a column of another kind."""
        columns = self._estimates().columns()
        return [ordered(column.known) if type(column) is CategoricalColumn else None for column in columns]


class CategoricalNB(WithCategories):
    """Naive Bayes for categories, which are names of any hashable type. An unseen one is left out.

    >>> model = CategoricalNB().fit([["sun", "calm"], ["rain", "gale"]], ["walk", "read"])
    >>> model.predict([["sun", "breeze"]])
    ['walk']
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        min_categories: Any = None,
        fit_prior: bool = True,
        class_prior: Any = None,
    ) -> None:
        self._configure(
            alpha=alpha, min_categories=min_categories, fit_prior=fit_prior, class_prior=class_prior
        )

    def _likelihood(self, settings: dict[str, Any]) -> Categorical:
        return Categorical(settings["alpha"], settings["min_categories"])

    @property
    def feature_log_prob_(self) -> list[list[list[float]]]:
        """By column, then by class, then in the order of `categories_`."""
        return [column.table(ordered(column.known)) for column in self._estimates().columns()]
