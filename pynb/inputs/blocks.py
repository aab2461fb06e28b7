"""Some rows of one call: as they came (`Batch`), and as the model's columns take them (`Block`)."""

from __future__ import annotations

from ..errors import PynbError, in_row
from ..hints import (
    Array,
    Callable,
    Cells,
    Item,
    Iterable,
    Iterator,
    Key,
    Label,
    Result,
    Row,
    Sequence,
    Vector,
    Weights,
)
from .lists import flattened, grouped
from .values import as_label

BATCH_ROWS = 2000  # enough for C to do the looping, and few enough to stay in the processor's cache
MANY_ROWS = 200  # From here on, slicing finds the columns sooner than `zip` does.
WIDEST_TABLE = 10**6  # columns, each of which takes an object of its own

# A message, or a row of counts, is the one cell of a column without a name.
WHOLE_ROW = None
WHOLE_ROW_KEYS = (WHOLE_ROW,)


class ArrayRows:
    """Rows that stay in the caller's NumPy array, so that a fast path can let it do the arithmetic.

    All other code reads them as a list of lists.
    """

    def __init__(self, array: Array) -> None:
        self.array = array

    def __len__(self) -> int:
        return int(self.array.shape[0])

    def __getitem__(self, index: int) -> Row:
        return self.array[index].tolist()

    def __iter__(self) -> Iterator[Row]:
        rows: list[Row] = self.array.tolist()
        return iter(rows)

    def by_class(self, labels: Sequence[Label]) -> dict[Label, ArrayRows]:
        from .array_methods import array_by_class

        arrays = array_by_class(labels, self.array)
        return {label: ArrayRows(array) for label, array in arrays.items()}

    def only(self, indexes: Sequence[int]) -> ArrayRows:
        return ArrayRows(self.array[list(indexes)])

    def column_sums(self, amounts: Array, weights: Weights) -> Array:
        """Σ weight · amount in each column. `amounts` is of the same type and shape as the rows."""
        if not weights:
            return amounts.sum(0, dtype="f8")
        [row_weights] = self.new_array([weights])
        return row_weights @ amounts

    def new_array(self, rows: Sequence[Vector]) -> Array:
        """These numbers in a NumPy array of floats."""
        from .array_methods import array_like

        return array_like(self.array, rows)


class Batch:
    """Some rows of X, with what came with them. A query has no labels and no weights.

    numbers: each row's position in X, for error messages.
    titles: the names or positions of the cells, if all rows share them. Otherwise rows are dicts.
    declared: the columns that a frame says are categories.
    """

    def __init__(
        self,
        numbers: Sequence[int],
        rows: list[Row] | ArrayRows,
        titles: Sequence[Key] = (),
        declared: Sequence[Key] = (),
        labels: Sequence[Label] = (),
        weights: Weights = None,
    ) -> None:
        self.numbers = numbers
        self.rows = rows
        self.titles = titles
        self.declared = declared
        self.labels = labels
        self.weights = weights

    def with_rows(self, rows: list[Row] | ArrayRows, titles: Sequence[Key] = ()) -> Batch:
        """The same rows in another form."""
        return Batch(self.numbers, rows, titles, self.declared, self.labels, self.weights)

    def with_labels(self, labels: Sequence[Label], weights: Weights) -> Batch:
        return Batch(self.numbers, self.rows, self.titles, self.declared, labels, weights)

    def only(self, indexes: Sequence[int]) -> Batch:
        """Some of the rows."""
        numbers = [self.numbers[i] for i in indexes]
        rows: list[Row] | ArrayRows
        if isinstance(self.rows, ArrayRows):
            rows = self.rows.only(indexes)
        else:
            rows = [self.rows[i] for i in indexes]
        labels = [self.labels[i] for i in indexes] if self.labels else ()
        weights = [self.weights[i] for i in indexes] if self.weights else None
        return Batch(numbers, rows, self.titles, self.declared, labels, weights)

    def convert(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Apply a function to one item for each row. If it refuses an item, name the row."""
        results: list[Result] = []
        try:
            for item in items:
                results.append(function(item))
        except PynbError as error:
            raise in_row(self.numbers[len(results)], error) from None
        return results


ONE_ROW = Batch(numbers=[0], rows=[])  # the source of a row that is passed alone


class ClassRows:
    """The rows of one class in a block."""

    def __init__(self, label: Label, rows: list[Row] | ArrayRows, weights: Weights) -> None:
        self.label = label
        self.rows = rows
        self.weights = weights
        self.total_weight: float = sum(weights) if weights else len(rows)


class Block:
    """Rows that have one cell for each of the `keys`."""

    def __init__(self, source: Batch, keys: Sequence[Key], rows: list[Row] | ArrayRows) -> None:
        self.source = source
        self.keys = keys
        self.rows = rows

    def cells(self, index: int) -> Cells:
        """The cells of one row."""
        row: Cells = self.rows[index]
        return row

    def cells_by_row(self) -> Iterable[Cells]:
        return self.rows

    def cells_by_column(self, rows: list[Row] | ArrayRows) -> Iterable[Cells]:
        """The cells of each key, in all of the block's rows or in some."""
        return columns_of(rows, len(self.keys))

    def only(self, index: int) -> Block:
        """A block of one of the rows."""
        return type(self)(self.source.only([index]), self.keys, [self.rows[index]])

    def in_order_of(self, keys: Sequence[Key]) -> Block:
        """The same rows with a cell for each of these keys. Those that they lack are missing."""
        rows = [list(map(dict(zip(self.keys, row)).get, keys)) for row in self.rows]
        return Block(self.source, keys, rows)

    def including(self, keys: Sequence[Key]) -> Block:
        """The same rows with a missing cell added for each of these keys that they lack."""
        own = set(self.keys)
        lacking = [key for key in keys if key not in own]
        if not lacking:
            return self
        gaps = [None] * len(lacking)
        return Block(self.source, (*self.keys, *lacking), [[*row, *gaps] for row in self.rows])

    def by_class(self) -> list[ClassRows]:
        labels = self.source.labels
        rows_by_label: dict[Label, list[Row]] | dict[Label, ArrayRows]
        try:
            if isinstance(self.rows, ArrayRows):
                rows_by_label = self.rows.by_class(labels)
            else:
                rows_by_label = grouped(labels, self.rows)
        except TypeError:
            for label in labels:
                as_label(label)  # Names the label that cannot be hashed.
            raise
        weights = grouped(labels, self.source.weights) if self.source.weights else {}
        return [
            ClassRows(as_label(label), rows, weights.get(label))
            for label, rows in rows_by_label.items()
        ]


class WholeRowBlock(Block):
    """Rows that are each one cell: messages, or rows of counts."""

    def cells(self, index: int) -> Cells:
        return (self.rows[index],)

    def cells_by_row(self) -> Iterable[Cells]:
        return zip(self.rows)

    def cells_by_column(self, rows: list[Row] | ArrayRows) -> Iterable[Cells]:
        return [rows]  # type: ignore[list-item]  # `ArrayRows` serves as a list.

    def in_order_of(self, keys: Sequence[Key]) -> Block:
        return self


def columns_of(rows: Sequence[Row] | ArrayRows, width: int) -> Iterable[Cells]:
    if len(rows) < MANY_ROWS:
        return zip(*rows)
    cells = flattened(rows)
    return (cells[position::width] for position in range(width))
