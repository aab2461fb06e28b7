"""Containers that have a shape: arrays, sparse matrices, and pandas, polars and Arrow tables."""

from __future__ import annotations

from ..cells import as_list, plain
from ..errors import PynbError, shown
from .containers import Container, sliced
from .records import distinct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterable, Key, Row, Sequence
    from .columns import Columns

FEW_CELLS = 400  # Below this, NumPy's calls cost more than they save.


def shaped(X: Any, columns: Columns) -> Container:
    if not hasattr(X, "shape"):
        raise PynbError(f"X is a {type(X).__name__}, which has no rows yet; pass X.collect()")
    if hasattr(X, "tocsr"):
        if len(X.shape) != 2:
            raise PynbError("X is one sparse row; pass X.reshape(1, -1)")
        return SparseMatrix(X, columns)
    if hasattr(type(X), "columns") or getattr(getattr(X, "dtype", None), "names", None):
        return Frame(X, columns)
    return Array(X, columns) if X.shape else Container(X, columns)


def of_numbers(array: Any) -> Any:
    """The array, if it is plain and large enough to do its own arithmetic."""
    is_plain = type(array).__name__ == "ndarray" and array.ndim == 2 and array.dtype.kind in "fiu"
    return array if is_plain and array.size >= FEW_CELLS else None


class Array(Container):
    def __init__(self, X: Any, columns: Columns) -> None:
        super().__init__(X, columns)
        self.is_table = len(X.shape) > 1

    def blocks(self, sparse: bool = False) -> Iterable[list[Row]]:
        return map(as_list, sliced(self.X))

    def numbers(self) -> Any:
        return of_numbers(self.X)


class SparseMatrix(Container):
    is_table = is_sparse = True

    def __init__(self, X: Any, columns: Columns) -> None:
        super().__init__(X.tocsr(), columns)
        self.names = columns.for_width(X.shape[1])

    def blocks(self, sparse: bool = False) -> Iterable[list[Row]]:
        if sparse:
            return (sparse_rows(part, self.names or ()) for part in sliced(self.X))
        return (part.toarray().tolist() for part in sliced(self.X, 1 + 10**6 // self.X.shape[1]))


def sparse_rows(matrix: Any, keys: Sequence[Key]) -> list[Row]:
    matrix = matrix.copy()
    matrix.sum_duplicates()
    ends, values = matrix.indptr.tolist(), matrix.data.tolist()
    names = [keys[position] for position in matrix.indices.tolist()]
    return [dict(zip(names[start:end], values[start:end])) for start, end in zip(ends, ends[1:])]


class Frame(Container):
    """Named columns, each of its own type. A NumPy array of records is one too."""

    is_table = True

    def __init__(self, X: Any, columns: Columns) -> None:
        super().__init__(X, columns)
        if hasattr(X, "iloc"):  # pandas
            self.titles, types = X.columns.tolist(), X.dtypes.tolist()
        elif hasattr(X, "column_names"):  # Arrow
            self.titles, types = X.column_names, X.schema.types
        elif hasattr(X, "get_columns"):  # polars
            self.titles, types = X.columns, X.dtypes
        elif len(X.shape) == 1:  # NumPy
            self.titles, types = X.dtype.names, ["record"] * len(X.dtype.names)
        else:
            raise PynbError(f"X is a {type(X).__name__}; pass its rows, or a pandas, polars or Arrow table")
        self.names = frame_names(distinct(list(map(plain, self.titles))), columns)
        spellings = {id(each): each for each in types}  # Spelling a type is slow, and most columns share one.
        spellings = {key: str(each).lower() for key, each in spellings.items()}
        self.types = [spellings[id(each)] for each in types]
        self.declared = [
            key
            for key, kind in zip(self.names or range(len(types)), self.types)
            if kind.startswith(("categor", "enum", "dictionary"))
        ]

    def blocks(self, sparse: bool = False) -> Iterable[list[Row]]:
        X = self.X
        columns = (
            [cells for _, cells in X.items()] if hasattr(X, "iloc") else [X[title] for title in self.titles]
        )
        return (list(zip(*map(as_list, parts))) for parts in zip(*map(sliced, columns)))

    def numbers(self) -> Any:
        numeric = all(kind.startswith(("float", "double", "int", "uint")) for kind in self.types)
        try:
            return of_numbers(self.X.__array__()) if numeric else None
        except Exception:  # polars and Arrow may lack NumPy, or have a type that it lacks.
            return None


def frame_names(names: Sequence[Key], columns: Columns) -> Sequence[Key] | None:
    """A frame's column names, or None where its columns go by position."""
    positions = tuple(range(len(names)))
    if not names:
        raise PynbError("X has no columns")
    if set(names) != set(positions):
        return None if columns.positional else names
    if names != positions and not columns.known:
        raise PynbError(f"the columns {shown(list(names))} are positions out of order; sort or rename them")
    return None if names == positions else names
