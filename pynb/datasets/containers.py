"""Lists, arrays, sparse matrices and the tables of pandas, polars and Arrow, handled alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

from ..cells import as_list
from ..containers import as_row
from ..errors import PynbError
from ..header import Header
from ..rows import Reader
from ..training import as_label, sorted_labels


def listed(values: Any) -> list[Any]:
    """One Python value for each row. A table, a dict and a set iterate too, but not over rows in order."""
    if isinstance(values, (Mapping, Set)) or hasattr(values, "columns") or not isinstance(values, Iterable):
        raise PynbError(f"expected a list with an entry for each row, not this {type(values).__name__}")
    return list(as_list(values))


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
    """A copy of each row, read as the models read it: a dict if its cells have names, and else a list."""
    header = Header()
    blocks = list(Reader(header, is_query=False, takes_arrays=False).pieces(X))
    try:
        rows = [as_row(row, header, is_query=False) for block in blocks for row in block.rows]
    except PynbError:
        raise PynbError("expected rows, each a list or a dict; for one row, pass [row]") from None
    if type(blocks[0].names) is tuple and blocks[0].names:
        return [dict(zip(blocks[0].names, row)) for row in rows]
    if len({len(row) for row in rows if not isinstance(row, dict)}) > 1:
        raise PynbError("the rows differ in length")
    return [dict(row) if isinstance(row, dict) else list(row) for row in rows]
