"""Lists, arrays, sparse matrices and the tables of pandas, polars and Arrow, handled alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any, Protocol, Union

from ..cells import as_list
from ..classifier.batch import as_label, sorted_labels
from ..errors import PynbError


class Table(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...


Rows = Union[Iterable[object], Table]


def listed(values: Any) -> list[Any]:
    """One Python value for each row. A table, a dict and a set iterate too, but not over rows in order."""
    if isinstance(values, (Mapping, Set)) or hasattr(values, "columns") or not isinstance(values, Iterable):
        raise PynbError(f"expected a list with an entry for each row, not this {type(values).__name__}")
    return list(values.to_pylist() if hasattr(values, "to_pylist") else as_list(values))


def indexable(rows: Any) -> Any:
    if hasattr(rows, "tocsr"):
        return rows.tocsr()
    return rows if getattr(rows, "shape", ()) or hasattr(rows, "to_pylist") else listed(rows)


def take(table: Any, rows: list[int]) -> Any:
    """Some rows of what `indexable` gave, as the same type."""
    if isinstance(table, list):
        return [table[i] for i in rows]
    return table.take(rows) if hasattr(table, "to_pylist") else getattr(table, "iloc", table)[rows]


def shared_length(*tables: Any) -> int:
    lengths = [int(table.shape[0]) if hasattr(table, "shape") else len(table) for table in tables]
    if len(set(lengths)) != 1 or not lengths[0]:
        raise PynbError(f"the inputs must hold the same number of rows, above 0, but hold {lengths}")
    return lengths[0]


def classes_of(labels: Iterable[Any]) -> list[Any]:
    """The distinct labels, sorted."""
    try:
        distinct = dict.fromkeys(labels)
    except TypeError:
        raise PynbError("expected one label for each row, as `predict` gives, not a list") from None
    return sorted_labels([as_label(label, {}) for label in distinct])


def copied_rows(X: Any) -> list[Any]:
    """A copy of each row, as a dict or a list."""
    if hasattr(X, "iloc"):
        X = X.to_dict("records")
    elif hasattr(X, "to_dicts") or hasattr(X, "to_pylist"):
        X = X.to_dicts() if hasattr(X, "to_dicts") else X.to_pylist()
    try:
        copies = [dict(row) if isinstance(row, Mapping) else list(row) for row in listed(X)]
    except TypeError:
        raise PynbError("expected rows, each a list or a dict; for one row, pass [row]") from None
    if len({len(row) for row in copies if isinstance(row, list)}) > 1:
        raise PynbError("the rows differ in length")
    return copies
