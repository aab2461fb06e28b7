"""What is not a plain list or dict: generators, records, arrays, sparse matrices and libraries' tables."""

from __future__ import annotations

from itertools import islice

from .cells import BLOCK, as_list, each, plain, sliced
from .errors import PynbError, shown
from .header import Header
from .hints import Any, Iterator, Key, Row, Sequence


def opened(X: Any, reader: Any) -> tuple[Any, Any, Iterator[Any]]:
    """What X calls its columns, those that it declares categories, and its rows a block at a time."""
    shape = getattr(X, "shape", ())
    if hasattr(X, "collect") and not shape:
        raise PynbError(f"X is a {type(X).__name__}, which has no rows yet; pass X.collect()")
    if not shape:  # The command line's stream names its tuples, as dicts would take a third longer.
        return getattr(X, "column_names", ()), (), streamed(each("X", X), reader)
    is_frame = hasattr(type(X), "columns") or getattr(getattr(X, "dtype", None), "names", None)
    if (is_frame or len(shape) > 1) and not reader.has_header:
        raise PynbError(
            "X is a table; pass its column of messages, or use MixedNB(kinds={column: 'text'})"
        )
    if not hasattr(X, "tocsr"):
        return opened_frame(X, reader) if is_frame else ((), (), array_blocks(X, reader))
    if len(shape) != 2:
        raise PynbError("X is one sparse row; pass X.reshape(1, -1)")
    names, X = reader.header.for_width(shape[1]), X.tocsr()
    if reader.sparse:
        return names, (), (sparse_rows(part, names) for part in sliced(X, BLOCK))
    return names, (), (part.toarray().tolist() for part in sliced(X, 1 + 10**6 // shape[1]))


def streamed(rows: Iterator[Row], reader: Any) -> Iterator[list[Row]]:
    """Blocks of rows that stay as they are, though a generator may fill the same buffer again."""

    def snapshot(row: Any) -> Row:
        if type(row) is str or type(row) is tuple:
            return row
        try:
            return (
                row.copy() if hasattr(row, "copy") else as_row(row, reader.header, reader.is_query)
            )
        except PynbError:
            return row  # It is refused later, with its number.

    while block := list(map(snapshot, islice(rows, BLOCK))):
        yield block


def array_blocks(array: Any, reader: Any) -> Iterator[Any]:
    """A plain array that is large enough for it to pay does its own arithmetic."""
    is_plain = type(array).__name__ == "ndarray" and array.ndim == 2 and array.dtype.kind in "fiu"
    if reader.takes_arrays and is_plain and array.size >= 400:
        from .arrays import tame_blocks

        return tame_blocks(array, reader.is_query)
    return map(as_list, sliced(array, BLOCK))


def sparse_rows(matrix: Any, keys: Sequence[Key]) -> list[Row]:
    matrix = matrix.copy()
    matrix.sum_duplicates()
    ends, values = matrix.indptr.tolist(), matrix.data.tolist()
    names = [keys[position] for position in matrix.indices.tolist()]
    return [dict(zip(names[start:end], values[start:end])) for start, end in zip(ends, ends[1:])]


def opened_frame(X: Any, reader: Any) -> tuple[Any, Any, Iterator[Any]]:
    """Named columns, each of its own type. A NumPy array of records is one too."""
    if hasattr(X, "iloc"):  # pandas
        titles, types = X.columns.tolist(), X.dtypes.tolist()
    elif hasattr(X, "column_names"):  # Arrow
        X = without_index(
            X, X.column_names, (X.schema.pandas_metadata or {}).get("index_columns", ())
        )
        titles, types = X.column_names, X.schema.types
    elif hasattr(X, "get_columns"):  # polars
        X = without_index(X, X.columns, ())
        titles, types = X.columns, X.dtypes
    elif len(X.shape) == 1:  # NumPy
        titles, types = X.dtype.names, ["record"] * len(X.dtype.names)
    else:
        raise PynbError(
            f"X is a {type(X).__name__}; pass its rows, or a pandas, polars or Arrow table"
        )
    names = frame_names(distinct(list(map(plain, titles))), reader.header)
    # Spelling a type is slow, and most columns share one.
    spelled = {key: str(kind).lower() for key, kind in dict(zip(map(id, types), types)).items()}
    columns = zip(names or range(len(types)), map(spelled.__getitem__, map(id, types)))
    declared = [key for key, kind in columns if kind.startswith(("categor", "enum", "dictionary"))]
    is_numeric = all(
        kind.startswith(("float", "double", "int", "uint")) for kind in spelled.values()
    )
    if reader.takes_arrays and is_numeric:
        try:
            return names, declared, array_blocks(X.__array__(), reader)
        except Exception:  # polars and Arrow may lack NumPy, or have a type that it lacks.
            pass
    series = (
        [cells for _, cells in X.items()] if hasattr(X, "iloc") else [X[title] for title in titles]
    )
    pieces = zip(*[sliced(cells, BLOCK) for cells in series])
    return names, declared, (list(zip(*map(as_list, parts))) for parts in pieces)


def without_index(table: Any, titles: list[str], index: Sequence[Any]) -> Any:
    """pandas stores a frame's index among the columns, where a model would learn the rows' numbers."""
    kept = [
        title for title in titles if title not in index and not title.startswith("__index_level_")
    ]
    return table if kept == titles else table.select(kept)


def frame_names(names: Sequence[Key], header: Header) -> Sequence[Key]:
    """A frame's column names, or none where its columns go by position."""
    positions = tuple(range(len(names)))
    if not names:
        raise PynbError("X has no columns")
    if set(names) != set(positions):
        return () if header.width else names
    if names != positions and not header.known:
        raise PynbError(
            f"the columns {shown(list(names))} are positions out of order; sort or rename them"
        )
    return () if names == positions else names


def distinct(names: Sequence[Key]) -> tuple[Key, ...]:
    names = tuple(names)
    if len(set(names)) < len(names):
        raise PynbError(f"two columns are named {shown(max(names, key=names.count))}; rename one")
    return names


# One row


def as_row(row: Any, header: Header, is_query: bool) -> Row:
    """A list or a dict. Whatever has names goes by name, unless the model's columns have none."""
    if type(row) is list or type(row) is dict or type(row) is tuple:
        return row
    if hasattr(row, "keys") and hasattr(row, "items"):
        return {key: plain(value) for key, value in row.items()}
    names, cells = fields_of(row)
    if names and not header.width:
        header.check_spelling(
            names if is_query else ()
        )  # Unlike a dict of counts, a record is a whole row.
        return dict(zip(distinct(names), cells))
    if isinstance(row, tuple) and not header.width and repr(row)[0] != "(":
        raise PynbError(
            f"{shown(row)}, has names that cannot be read here; pass a dict, or list(row)"
        )
    if not isinstance(cells, (list, tuple, range)):
        advice = (
            "TextNB takes messages" if isinstance(row, str) else "for one row write predict([row])"
        )
        raise PynbError(
            f"{shown(cells)}, is not a list or a dict; {advice}, and a row of one cell is [x]"
        )
    return list(cells)


def as_message(row: Any) -> Row:
    """A string, or a list of plain strings. A record of one cell is the message in it."""
    if isinstance(row, str) or (type(row) is list and set(map(type, row)) <= {str}):
        return row
    names, cells = (list(row), list(row.values())) if type(row) is dict else fields_of(row)
    is_text = isinstance(cells, (list, tuple)) and all(isinstance(cell, str) for cell in cells)
    if not is_text or (names and len(names) > 1):
        raise PynbError(f"{shown(row)}, is not a message: give a string, or a list of strings")
    return cells[0] if names else list(map(str, cells))


def fields_of(row: Any) -> tuple[Sequence[Key] | None, Any]:
    """The names, if any, and the cells of a named tuple, a record, a database's row or a dataclass."""
    if hasattr(row, "__dataclass_fields__"):
        import dataclasses

        declared = [field.name for field in dataclasses.fields(row)]
        return declared, [getattr(row, name) for name in declared]
    if hasattr(row, "_fields"):
        return row._fields, list(row)
    if hasattr(row, "keys") and not hasattr(row, "items"):
        return row.keys(), [row[position] for position in range(len(row))]
    names = getattr(getattr(row, "dtype", None), "names", None)
    return names, [plain(row[name]) for name in names] if names else as_list(row)
