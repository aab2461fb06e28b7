"""A row that is no plain list or dict: a named tuple, a dataclass, a database's row, an array."""

from __future__ import annotations

from ..errors import PynbError, bad_row, shown
from ..hints import Cells, Iterable, Key, Row, Rows, Sequence
from .lists import as_list
from .names import ColumnNames
from .values import plain


def as_row(row: Row, columns: ColumnNames, is_query: bool) -> Row:
    """The row as a dict, if both its cells and the model's columns have names; or as a list."""
    if type(row) is list or type(row) is dict or type(row) is tuple:
        return row
    if hasattr(row, "keys") and hasattr(row, "items"):
        return {key: plain(value) for key, value in row.items()}
    if isinstance(row, str) and len(columns.known) == 1:
        return [row]  # The model has one column, so this can only be its cell.
    names, cells = fields_of(row)
    if names and not columns.width:
        if is_query:  # Unlike a dict of counts, a record is a whole row.
            columns.check_spelling(names)
        return dict(zip(distinct(names), cells))
    if isinstance(row, tuple) and not columns.width and not repr(row).startswith("("):
        raise bad_row(row, "has names that cannot be read here; pass a dict, or list(row)")
    if not isinstance(cells, (list, tuple, range)):
        one_row = "predict([row])" if is_query else "[row]"
        advice = f"for one row write {one_row}, and a row of one cell is [x]"
        if isinstance(row, str):
            advice += "; TextNB takes messages"
        raise bad_row(cells, f"is not a list or a dict; {advice}")
    return list(cells)


def as_one_row(row: Row) -> Rows:
    """An X of this row alone. A row cut from a frame or a sparse matrix may be one already."""
    shape = tuple(getattr(row, "shape", ()))
    if hasattr(row, "tocsr") and len(shape) == 1:
        row = row.reshape(1, -1)
    elif shape[:-1] != (1,):
        row = [row]
    X: Rows = row
    return X


def as_message(row: Row) -> str | list[str]:
    """A string, or a list of plain strings. A record of one cell is the message in it."""
    if isinstance(row, str) or (type(row) is list and set(map(type, row)) <= {str}):
        return row
    names, cells = (list(row), list(row.values())) if type(row) is dict else fields_of(row)
    is_text = isinstance(cells, (list, tuple)) and all(isinstance(cell, str) for cell in cells)
    if not is_text or len(names) > 1:
        raise bad_row(row, "is not a message: give a string, or a list of strings")
    return str(cells[0]) if names else list(map(str, cells))


def fields_of(row: Row) -> tuple[Sequence[Key], Cells]:
    """The names of a record's cells, if it has any, and the cells."""
    if hasattr(row, "__dataclass_fields__"):
        import dataclasses

        names = [field.name for field in dataclasses.fields(row)]
        return names, [getattr(row, name) for name in names]
    if hasattr(row, "_fields"):  # a named tuple
        start = 1 if starts_with_index(row) else 0
        return row._fields[start:], list(row)[start:]
    if hasattr(row, "keys") and not hasattr(row, "items"):  # sqlite3.Row
        return row.keys(), [row[position] for position in range(len(row))]
    dtype = getattr(row, "dtype", None)
    if dtype is not None and getattr(dtype, "names", None):  # a NumPy record
        return dtype.names, [plain(row[name]) for name in dtype.names]
    return (), as_list(row)


def starts_with_index(row: Row) -> bool:
    """pandas's `itertuples` puts the frame's index before its columns."""
    is_from_pandas = type(row).__module__.partition(".")[0] == "pandas"
    return is_from_pandas and row._fields[:1] == ("Index",)


def distinct(names: Iterable[Key]) -> tuple[Key, ...]:
    names = tuple(names)
    if len(set(names)) < len(names):
        raise PynbError(f"two columns are named {shown(max(names, key=names.count))}; rename one")
    return names
