"""Lists, arrays, sparse matrices and the tables of pandas, polars and Arrow, handled alike."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from ..errors import PynbError
from ..inputs.lists import as_list, length
from ..inputs.reading import uniform_examples
from ..inputs.schema import TableSchema
from ..inputs.values import as_label, sorted_labels


def listed(values: Any) -> list[Any]:
    """One Python value for each row. A table, a dict and a set iterate too, but not over rows in order."""
    if (
        isinstance(values, (Mapping, Set))
        or hasattr(values, "columns")
        or not isinstance(values, Iterable)
    ):
        raise PynbError(
            f"expected a list with an entry for each row, not this {type(values).__name__}"
        )
    return list(as_list(values))


def in_step(*inputs: Any) -> list[Any]:
    """The inputs as what `take` can index. They must hold the same number of rows."""
    tables = [
        X if getattr(X, "shape", ()) or hasattr(X, "to_pylist") else listed(X) for X in inputs
    ]
    lengths = list(map(length, tables))
    if len(set(lengths)) != 1 or not lengths[0]:
        raise PynbError(
            f"the inputs must hold the same number of rows, above 0, but hold {lengths}"
        )
    return [table.tocsr() if hasattr(table, "tocsr") else table for table in tables]


def take(table: Any, rows: list[int]) -> Any:
    """Some rows of a table, as the same type."""
    if isinstance(table, list):
        return [table[i] for i in rows]
    return table.take(rows) if hasattr(table, "to_pylist") else getattr(table, "iloc", table)[rows]


def classes_of(labels: Iterable[Any]) -> list[Any]:
    """The distinct labels, sorted."""
    try:
        distinct = dict.fromkeys(labels)
    except TypeError:
        raise PynbError("expected one label for each row, as `predict` gives, not a list") from None
    return sorted_labels([as_label(label) for label in distinct])


def copied_rows(X: Any) -> list[Any]:
    """A copy of each row, read as the models read it: a dict if its cells have names, and else a list."""
    schema = TableSchema()
    rows: list[Any] = []
    for batch in uniform_examples(schema.batches(X, is_query=False), schema.names):
        if type(batch.titles) is range:
            rows += map(list, batch.rows)
        elif batch.titles:
            rows += [dict(zip(batch.titles, row)) for row in batch.rows]
        else:
            rows += map(dict, batch.rows)
    return rows
