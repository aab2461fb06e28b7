"""Containers that have a shape: arrays, sparse matrices, and pandas, polars and Arrow tables."""

from __future__ import annotations

from .cells import BLOCK, as_list, plain, sliced
from .errors import PynbError, shown
from .records import distinct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .header import Header
    from .hints import Any, Iterator, Key, Row, Sequence

    Opened = tuple[Sequence[Key], Sequence[Key], Iterator[Any]]


def opened(X: Any, header: Header, sparse: bool, takes_arrays: bool) -> Opened:
    """What X calls its columns, those that it declares categories, and its rows a block at a time."""
    if not hasattr(X, "shape"):
        raise PynbError(f"X is a {type(X).__name__}, which has no rows yet; pass X.collect()")
    if not X.shape:
        raise PynbError(f"X needs one entry for each row, but is {shown(X)}; put one in a list: [...]")
    if hasattr(X, "tocsr"):
        if len(X.shape) != 2:
            raise PynbError("X is one sparse row; pass X.reshape(1, -1)")
        names, X = header.for_width(X.shape[1]), X.tocsr()
        if sparse:
            return names, (), (sparse_rows(part, names) for part in sliced(X, BLOCK))
        return names, (), (part.toarray().tolist() for part in sliced(X, 1 + 10**6 // X.shape[1]))
    if hasattr(type(X), "columns") or getattr(getattr(X, "dtype", None), "names", None):
        return opened_frame(X, header, takes_arrays)
    return (), (), array_blocks(X, takes_arrays) or map(as_list, sliced(X, BLOCK))


def array_blocks(array: Any, wanted: bool) -> Iterator[Any] | None:
    """Blocks that do their own arithmetic, if the array is plain, and large enough for that to pay."""
    is_plain = type(array).__name__ == "ndarray" and array.ndim == 2 and array.dtype.kind in "fiu"
    if wanted and is_plain and array.size >= 400:
        from .arrays import tame_blocks

        return tame_blocks(array)
    return None


def sparse_rows(matrix: Any, keys: Sequence[Key]) -> list[Row]:
    matrix = matrix.copy()
    matrix.sum_duplicates()
    ends, values = matrix.indptr.tolist(), matrix.data.tolist()
    names = [keys[position] for position in matrix.indices.tolist()]
    return [dict(zip(names[start:end], values[start:end])) for start, end in zip(ends, ends[1:])]


def opened_frame(X: Any, header: Header, takes_arrays: bool) -> Opened:
    """Named columns, each of its own type. A NumPy array of records is one too."""
    if hasattr(X, "iloc"):  # pandas
        titles, types = X.columns.tolist(), X.dtypes.tolist()
    elif hasattr(X, "column_names"):  # Arrow
        X = without_index(X, X.column_names, (X.schema.pandas_metadata or {}).get("index_columns", ()))
        titles, types = X.column_names, X.schema.types
    elif hasattr(X, "get_columns"):  # polars
        X = without_index(X, X.columns, ())
        titles, types = X.columns, X.dtypes
    elif len(X.shape) == 1:  # NumPy
        titles, types = X.dtype.names, ["record"] * len(X.dtype.names)
    else:
        raise PynbError(f"X is a {type(X).__name__}; pass its rows, or a pandas, polars or Arrow table")
    names = frame_names(distinct(list(map(plain, titles))), header)
    shared = {id(each): each for each in types}  # Spelling a type is slow, and most columns share one.
    spelled = {key: str(each).lower() for key, each in shared.items()}
    declared = [
        key
        for key, each in zip(names or range(len(types)), types)
        if spelled[id(each)].startswith(("categor", "enum", "dictionary"))
    ]
    if takes_arrays and all(kind.startswith(("float", "double", "int", "uint")) for kind in spelled.values()):
        try:
            blocks = array_blocks(X.__array__(), True)
        except Exception:  # polars and Arrow may lack NumPy, or have a type that it lacks.
            blocks = None
        if blocks:
            return names, declared, blocks
    columns = [cells for _, cells in X.items()] if hasattr(X, "iloc") else [X[title] for title in titles]
    pieces = zip(*[sliced(cells, BLOCK) for cells in columns])
    return names, declared, (list(zip(*map(as_list, parts))) for parts in pieces)


def without_index(table: Any, titles: list[str], index: Sequence[Any]) -> Any:
    """pandas stores a frame's index among the columns, where a model would learn the rows' numbers."""
    kept = [title for title in titles if title not in index and not title.startswith("__index_level_")]
    return table if kept == titles else table.select(kept)


def frame_names(names: Sequence[Key], header: Header) -> Sequence[Key]:
    """A frame's column names, or none where its columns go by position."""
    positions = tuple(range(len(names)))
    if not names:
        raise PynbError("X has no columns")
    if set(names) != set(positions):
        return () if header.width else names
    if names != positions and not header.known:
        raise PynbError(f"the columns {shown(list(names))} are positions out of order; sort or rename them")
    return () if names == positions else names
