"""The counts of a column of categories, counts or words, as a saved model has them."""

from __future__ import annotations

from ..hints import Counts, Json, Key
from ..store.checks import read_counts, read_key


def counts_by_class(column: Json) -> list[Counts]:
    return [read_counts(bag["counts"]) if bag else {} for bag in column["by_class"]]


def vocabulary_of(column: Json) -> set[Key]:
    """All that the column knows. After pruning, that may be more than it has counted."""
    uncounted = set(map(read_key, column.get("uncounted", [])))
    return uncounted.union(*counts_by_class(column))
