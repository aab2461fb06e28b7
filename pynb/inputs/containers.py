"""An X that is no list: a generator, an array, a sparse matrix, or a pandas, polars or Arrow table.

No library is imported. Each container is known by its attributes.
"""

from __future__ import annotations

from itertools import islice

from ..errors import PynbError, shown
from ..hints import Array, Container, Iterable, Iterator, Key, Row, Sequence
from .blocks import BATCH_ROWS, WIDEST_TABLE, ArrayRows, Batch
from .lists import as_list, each, sliced
from .names import ColumnNames
from .reading import numbered
from .records import as_row, distinct
from .values import plain

SMALL_ARRAY = 400  # cells, which are quicker to work through as lists
MOST_DENSE_CELLS = 10**6  # in one batch of a sparse matrix that must be filled in

# How the libraries' names for their types begin.
CATEGORY_TYPES = ("categor", "enum", "dictionary")
NUMBER_TYPES = ("float", "double", "int", "uint")


def is_frame(X: Container) -> bool:
    """Whether it has named columns, each of its own type. A NumPy array of records has, too."""
    dtype = getattr(X, "dtype", None)
    return hasattr(type(X), "columns") or bool(getattr(dtype, "names", None))


def is_table(X: Container) -> bool:
    shape = getattr(X, "shape", ())
    return bool(shape) and (is_frame(X) or len(shape) > 1)


class Opener:
    """Opens the X of one call, for a model whose columns have these `names`."""

    def __init__(
        self, names: ColumnNames, is_query: bool, keep_arrays: bool, keep_sparse: bool
    ) -> None:
        self.names = names
        self.is_query = is_query
        self.keep_arrays = keep_arrays
        self.keep_sparse = keep_sparse

    def batches(self, X: Container) -> Iterable[Batch]:
        shape = getattr(X, "shape", ())
        if not shape:
            return self._iterable(X)
        if hasattr(X, "tocsr"):
            return self._sparse_matrix(X)
        if is_frame(X):
            return self._frame(Frame(X))
        return numbered(self._array_parts(X))

    def _iterable(self, X: Container) -> Iterable[Batch]:
        if hasattr(X, "collect"):
            raise PynbError(f"X is a {type(X).__name__}, which has no rows yet; pass X.collect()")
        # The command line's stream names its tuples, as dicts would take a third longer.
        titles = getattr(X, "column_names", ())
        return numbered(self._streamed_parts(each("X", X)), titles)

    def _streamed_parts(self, rows: Iterator[Row]) -> Iterator[list[Row]]:
        while part := list(map(self._snapshot, islice(rows, BATCH_ROWS))):
            yield part

    def _snapshot(self, row: Row) -> Row:
        """The row as it is now, as a generator may fill the same buffer again."""
        if type(row) is str or type(row) is tuple:
            return row
        if hasattr(row, "copy"):
            return row.copy()
        try:
            return as_row(row, self.names, self.is_query)
        except PynbError:
            return row  # It is refused later, with its number.

    def _array_parts(self, array: Array) -> Iterator[list[Row] | ArrayRows]:
        is_plain = type(array).__name__ == "ndarray" and array.ndim == 2
        has_numbers = is_plain and array.dtype.kind in "fiu"  # floats, or integers
        if self.keep_arrays and has_numbers and array.size >= SMALL_ARRAY:
            from .arrays import array_parts

            return array_parts(array, self.is_query)
        return map(as_list, sliced(array, BATCH_ROWS))

    def _sparse_matrix(self, X: Container) -> Iterable[Batch]:
        if len(X.shape) != 2:
            raise PynbError("X is one sparse row; pass X.reshape(1, -1)")
        width = X.shape[1]
        try:
            titles = self.names.for_width(width)
        except PynbError as error:
            raise PynbError(f"X, {error}") from None
        if self.keep_sparse:
            from .sparse import sparse_parts

            return numbered(sparse_parts(X.tocsr(), titles, self.keep_arrays), titles)
        if width > WIDEST_TABLE:
            problem = f"X has {width} columns, and this model fills in every 0"
            advice = "MultinomialNB, ComplementNB and BernoulliNB keep a matrix sparse"
            raise PynbError(f"{problem}, so it takes at most {WIDEST_TABLE}; {advice}")
        parts = sliced(X.tocsr(), 1 + MOST_DENSE_CELLS // width)
        return numbered((part.toarray().tolist() for part in parts), titles)

    def _frame(self, frame: Frame) -> Iterable[Batch]:
        if frame.table.shape[0] == 0:
            return []
        titles = self._titles(frame)
        keys = titles or range(len(frame.titles))
        types = zip(keys, frame.type_names)
        declared = [key for key, name in types if name.startswith(CATEGORY_TYPES)]
        array = frame.as_array() if self.keep_arrays else None
        parts = frame.parts() if array is None else self._array_parts(array)
        return numbered(parts, titles, declared)

    def _titles(self, frame: Frame) -> Sequence[Key]:
        """A frame's column names, or none if its columns go by position."""
        titles = distinct(map(plain, frame.titles))
        if not titles:
            raise PynbError("X has no columns")
        positions = tuple(range(len(titles)))
        if titles == positions:
            return ()
        if set(titles) != set(positions):
            return () if self.names.width else titles
        if not self.names.known:
            problem = f"the columns {shown(list(titles))} are positions out of order"
            raise PynbError(f"{problem}; sort or rename them")
        return titles


class Frame:
    """A table of any library, with the title and the name of the type of each column."""

    def __init__(self, X: Container) -> None:
        if hasattr(X, "iloc"):  # pandas
            titles = X.columns.tolist()
            types = X.dtypes.tolist()
        elif hasattr(X, "column_names"):  # Arrow
            index = (X.schema.pandas_metadata or {}).get("index_columns", ())
            X = without_index(X, X.column_names, index)
            titles = X.column_names
            types = X.schema.types
        elif hasattr(X, "get_columns"):  # polars
            X = without_index(X, X.columns, ())
            titles = X.columns
            types = X.dtypes
        elif len(X.shape) == 1:  # NumPy
            titles = X.dtype.names
            types = ["record"] * len(titles)
        else:
            advice = "pass its rows, or a pandas, polars or Arrow table"
            raise PynbError(f"X is a {type(X).__name__}; {advice}")
        self.table = X
        self.titles: Sequence[Key] = titles
        self.type_names = names_of_types(types)

    def as_array(self) -> Array | None:
        """The table as a NumPy array, if all its columns are numbers."""
        if not all(name.startswith(NUMBER_TYPES) for name in self.type_names):
            return None
        try:
            return self.table.__array__()
        except Exception:  # polars and Arrow may lack NumPy, or have a type that it lacks.
            return None

    def parts(self) -> Iterator[list[Row]]:
        """The rows, a batch at a time. Each column is converted apart, and so keeps its type."""
        if hasattr(self.table, "iloc"):
            columns = [series for _, series in self.table.items()]
        else:
            columns = [self.table[title] for title in self.titles]
        for pieces in zip(*[sliced(column, BATCH_ROWS) for column in columns]):
            yield list(zip(*map(as_list, pieces)))


def names_of_types(types: Sequence[object]) -> list[str]:
    """Spelling a type is slow, and most columns share one, so each is spelled once."""
    distinct_types = {id(each_type): each_type for each_type in types}
    names = {key: str(each_type).lower() for key, each_type in distinct_types.items()}
    return [names[id(each_type)] for each_type in types]


def without_index(table: Container, titles: list[str], index: Sequence[object]) -> Container:
    """pandas stores a frame's index among the columns, where a model would learn it."""
    kept = [name for name in titles if name not in index and not name.startswith("__index_level_")]
    return table if kept == titles else table.select(kept)
