"""Rows of counts in a SciPy sparse matrix. Its methods suffice, so SciPy is not imported."""

from __future__ import annotations

from ..hints import Array, Container, Iterator, Key, Label, Row, Sequence, Vector, Weights
from .array_methods import array_like
from .arrays import TAME
from .blocks import BATCH_ROWS, ArrayRows
from .lists import grouped, sliced

PART_ROWS = 10 * BATCH_ROWS  # Each part costs a pass over all the features, so parts are long.
FEWEST_CELLS = 1000  # that a part must store, for SciPy's arithmetic to pay


class SparseRows(ArrayRows):
    """Rows that stay in a CSR matrix of floats. All but the fast paths read them as dicts."""

    def __init__(self, matrix: Container, keys: Sequence[Key]) -> None:
        super().__init__(matrix)
        self.keys = keys

    def __getitem__(self, index: int) -> Row:
        [row] = as_dicts(self.array[index : index + 1], self.keys)
        return row

    def __iter__(self) -> Iterator[Row]:
        return iter(as_dicts(self.array, self.keys))

    def by_class(self, labels: Sequence[Label]) -> dict[Label, ArrayRows]:
        indexes = grouped(labels, range(len(self)))
        return {label: self.only(indexes[label]) for label in indexes}

    def only(self, indexes: Sequence[int]) -> ArrayRows:
        return SparseRows(self.array[indexes], self.keys)

    def column_sums(self, amounts: Container, weights: Weights) -> Array:
        """It always has weights, as `sum` would give a matrix of one row."""
        return super().column_sums(amounts, weights or [1] * len(self))

    def new_array(self, rows: Sequence[Vector]) -> Array:
        return array_like(self.array.data, rows)


def sparse_parts(
    matrix: Container, keys: Sequence[Key], keep_arrays: bool
) -> Iterator[list[Row] | ArrayRows]:
    """A CSR matrix in parts. Each stays a matrix if the fast paths can take it."""
    for view in sliced(matrix, PART_ROWS):
        part = view.copy()
        part.sum_duplicates()
        if keep_arrays and suits_fast_paths(part):
            yield SparseRows(part.astype("f8"), keys)
        else:
            for rows in sliced(part, BATCH_ROWS):
                yield as_dicts(rows, keys)


def suits_fast_paths(matrix: Container) -> bool:
    """They visit every feature, so it must store as many cells. No value may be huge, or NaN."""
    is_full_enough = matrix.nnz >= max(matrix.shape[1], FEWEST_CELLS)
    has_numbers = matrix.dtype.kind in "biuf"  # booleans, integers or floats
    return bool(is_full_enough and has_numbers and float(abs(matrix.data).max()) < TAME)


def as_dicts(matrix: Container, keys: Sequence[Key]) -> list[Row]:
    """Each row of a CSR matrix as a dict of the cells that it stores."""
    bounds = matrix.indptr.tolist()
    values = matrix.data.tolist()
    names = [keys[position] for position in matrix.indices.tolist()]
    return [
        dict(zip(names[start:end], values[start:end])) for start, end in zip(bounds, bounds[1:])
    ]
