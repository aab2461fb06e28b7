"""Lists, arrays, sparse matrices and the tables of pandas, polars and Arrow, handled alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set

from ..errors import PynbError
from ..hints import Cell, Container, Label, Labels, Row, Rows
from ..inputs.lists import as_list, length
from ..inputs.reading import uniform_examples
from ..inputs.schema import TableSchema
from ..inputs.values import as_label, sorted_labels


def listed(values: Container) -> list[Cell]:
    """A list of one Python value for each row."""
    # A dict, a set and a table can be iterated too, but that does not give their rows in order.
    has_other_order = isinstance(values, (Mapping, Set)) or hasattr(values, "columns")
    if has_other_order or not isinstance(values, Iterable):
        given = type(values).__name__
        raise PynbError(f"expected a list with an entry for each row, not this {given}")
    return list(as_list(values))


def in_step(*inputs: Rows) -> list[Container]:
    """The inputs, each in a form that `take` accepts. They must hold the same number of rows."""
    tables = [indexable(X) for X in inputs]
    lengths = [length(table) for table in tables]
    if len(set(lengths)) != 1 or 0 in lengths:
        expected = "the same number of rows, above 0"
        raise PynbError(f"the inputs must hold {expected}, but hold {lengths}")
    return tables


def indexable(X: Container) -> Container:
    if hasattr(X, "tocsr"):  # Not every kind of sparse matrix can pick rows.
        return X.tocsr()
    if getattr(X, "shape", ()) or is_arrow(X):
        return X
    return listed(X)


def is_arrow(table: Container) -> bool:
    return hasattr(table, "to_pylist")


def take(table: Container, rows: list[int]) -> Container:
    """The rows at these positions, in a table of the same type."""
    if isinstance(table, list):
        return [table[row] for row in rows]
    if is_arrow(table):
        return table.take(rows)
    if hasattr(table, "iloc"):  # pandas would otherwise go by name.
        return table.iloc[rows]
    return table[rows]


def classes_of(labels: Labels) -> list[Label]:
    """The distinct labels, sorted."""
    try:
        distinct = dict.fromkeys(labels)
    except TypeError:
        raise PynbError("expected one label for each row, as `predict` gives, not a list") from None
    if None in distinct:
        advice = "leave out rows that have no label, or that min_confidence left unanswered"
        raise PynbError(f"label None: it is missing; {advice}")
    return sorted_labels([as_label(label) for label in distinct])


def copied_rows(X: Rows) -> list[Row]:
    """A copy of each row as the models read it: a dict if its cells have names, or else a list."""
    schema = TableSchema()
    rows: list[Row] = []
    for batch in uniform_examples(schema.batches(X, is_query=False), schema.names):
        if type(batch.titles) is range:  # The cells have only positions.
            rows += [list(row) for row in batch.rows]
        elif batch.titles:  # All rows have the same names, as in a data frame.
            rows += [dict(zip(batch.titles, row)) for row in batch.rows]
        else:  # Each row has its own names.
            rows += [dict(row) for row in batch.rows]
    return rows
