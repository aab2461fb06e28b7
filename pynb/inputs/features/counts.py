"""The features of a row of counts: a dict, or a list in the order of the model's names."""

from __future__ import annotations

from itertools import compress, repeat
from math import isfinite

from ...errors import Declined, bad_cell
from ...hints import (
    Array,
    Cell,
    Cells,
    Collection,
    Counts,
    Iterable,
    Json,
    Key,
    Row,
    Sequence,
    Weights,
)
from ..blocks import ArrayRows, columns_of
from ..names import ColumnNames
from ..values import LARGEST_VALUE, amount, plain_sum, to_float
from . import FeatureSource

MANY_LISTS = 10  # From so many rows on, summing column by column is quicker.


class Amounts(FeatureSource):
    """Each value is how often its feature occurs."""

    kind = "count"
    noun = "feature"
    once = False

    def __init__(self, names: ColumnNames) -> None:
        self.names = names

    def features_in_order(self) -> Sequence[Key]:
        return self.names.order().keys

    def vocabulary(self, counted: Collection[Key]) -> Collection[Key]:
        """A feature that has only ever been 0 takes its share of the smoothing too."""
        return self.names.known

    def restore(self, fields: dict[str, Json], features: Collection[Key]) -> None:
        from ...store.checks import require

        for feature in features:
            require(self.names.has(feature), "a column that the model lacks", feature)

    def amounts(self, features: Iterable[Key], values: Collection[Cell]) -> Collection[float]:
        """How often each of the values counts. A bad one is refused by the name of its feature."""
        try:
            return bytes(values)  # Most counts are small and whole, and this checks them in C.
        except (TypeError, ValueError, OverflowError):
            pass
        are_plain = set(map(type, values)) <= {int, float}
        if are_plain and plain_sum(values) <= LARGEST_VALUE and min(values) >= 0:
            return values
        return list(map(as_count, features, values))

    def array_amounts(self, array: Array) -> Array:
        """The same for an array or a sparse matrix. It declines if some value may be bad."""
        if not array.min() >= 0:
            raise Declined
        return array

    def read(self, cell: Row) -> tuple[list[Key], list[float] | None]:
        features: Iterable[Key] = cell if type(cell) is dict else self.features_in_order()
        amounts = self.amounts(features, cell.values() if type(cell) is dict else cell)
        present = list(compress(features, amounts))
        return present, None if self.once else list(filter(None, amounts))

    def count(self, cells: Cells, weights: Weights) -> Counts:
        """Integers stay integers, and so exact."""
        if isinstance(cells, ArrayRows):
            try:
                return self._array_totals(cells, weights)
            except Declined:
                pass
        elif len(cells) >= MANY_LISTS and type(cells[0]) is not dict and not weights:
            features = self.features_in_order()
            columns = zip(features, columns_of(cells, len(features)))
            sums = {key: sum(self.amounts(repeat(key), values)) for key, values in columns}
            return {feature: total for feature, total in sums.items() if total}
        totals: Counts = {}
        for row, weight in zip(cells, weights or repeat(1)):
            present, counts = self.read(row)
            for feature, count in zip(present, counts or repeat(1)):
                totals[feature] = totals.get(feature, 0) + count * weight
        return totals

    def _array_totals(self, rows: ArrayRows, weights: Weights) -> Counts:
        sums = rows.column_sums(self.array_amounts(rows.array), weights)
        [positions] = sums.nonzero()
        features = map(self.features_in_order().__getitem__, positions.tolist())
        return dict(zip(features, sums[positions].tolist()))


class Presence(Amounts):
    """A feature occurs once if its value is above a threshold. With None, values must be 0 or 1."""

    once = True

    def __init__(self, names: ColumnNames, binarize: object) -> None:
        super().__init__(names)
        self.threshold = None if binarize is None else amount("binarize", binarize)

    def amounts(self, features: Iterable[Key], values: Collection[Cell]) -> Collection[float]:
        if not isfinite(plain_sum(values)):
            values = list(map(as_finite, features, values))
        if self.threshold is None:
            for feature, value in zip(features, values):
                if value not in (0, 1):
                    raise bad_cell(feature, value, "is not 0 or 1; set binarize to a threshold")
        threshold = self.threshold or 0
        return [value > threshold for value in values]

    def array_amounts(self, array: Array) -> Array:
        if self.threshold is None or not isfinite(array.min()):
            raise Declined
        return array > self.threshold


def as_count(feature: Key, value: Cell) -> float:
    if to_float(value) < 0:
        problem = "is negative, but must be a count. Measurements need GaussianNB"
        problem += ", and hashed words need alternate_sign=False"
        raise bad_cell(feature, value, problem)
    return as_finite(feature, value)


def as_finite(feature: Key, value: Cell) -> float:
    number = to_float(value)
    if not abs(number) <= LARGEST_VALUE:
        problem = f"is not a number up to {LARGEST_VALUE}; a count cannot be missing, so write 0"
        raise bad_cell(feature, value, problem)
    return number
