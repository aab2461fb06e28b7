"""A column of measurements: from cells to each class's moments, and from those to Gaussians."""

from __future__ import annotations

from math import fsum, isfinite, sqrt

from ...column import Column
from ...errors import Declined, PynbError, bad_cell, shown
from ...hints import Cell, Cells, Json, Key, Label, Sequence, Settings, Weights
from ...inputs.values import LARGEST_VALUE, as_numbers, plain_sum, without_gaps
from ...learning.counting import ROUNDING, is_row_count, tally
from ...learning.undo import UndoLog
from ...tables import Bins, Curve, Curves, Table
from .fast import list_moments
from .fingerprint import Fingerprint
from .moments import MANY_VALUES, Moments, moments_of, mostly_repeats, pooled

LEAST_SQUARES = 1e-300  # Below this, floats lose digits.
SEPARATING_SHARE = 1e-9  # of a column's variance, that classes get if none has any spread


class Normal:
    """A normal distribution whose variance is squares / weight."""

    def __init__(self, mean: float, squares: float, weight: float) -> None:
        self.mean = mean
        self.variance = squares / weight
        self.deviation = sqrt(squares) / sqrt(weight)  # right even where the variance underflows


class Gaussian(Column[Moments]):
    """Keeps the `Moments` of each class.

    A column with no value, or with one value in all its rows, gives no evidence.
    """

    is_padded = False  # whether each class's variance is padded with the column's typical one

    def __init__(self, key: Key, kind: str, settings: Settings) -> None:
        super().__init__(key, kind, settings)
        self.ddof: int = settings.get("ddof", 0)
        self.epsilon: float | None = None  # what `smooth_by` has said to add to every variance

    # Learning

    def summarize_cells(self, cells: Cells, weights: Weights) -> Moments | None:
        """The moments of some cells.

        Only `forget` needs a fingerprint, and it takes time. So a long column gets one only if its
        values are whole or repeat, as then forgetting may well leave one value.
        """
        if len(cells) >= MANY_VALUES:
            try:
                return list_moments(cells, weights)
            except Declined:
                pass
        values, weights = self._checked(cells, weights)
        needs_fingerprint = len(values) < MANY_VALUES or mostly_repeats(values)
        return self._moments(values, weights, needs_fingerprint)

    def summarize_with_fingerprint(self, cells: Cells, weights: Weights) -> Moments | None:
        """The same, but with a fingerprint however long the column is."""
        values, weights = self._checked(cells, weights)
        return self._moments(values, weights, needs_fingerprint=True)

    def _checked(self, cells: Cells, weights: Weights) -> tuple[Sequence[float], Weights]:
        """The numbers among the cells, and their weights."""
        if not isfinite(plain_sum(cells)):
            cells, weights = without_gaps(as_numbers(self.key, cells), weights)
        largest = float(max(cells, key=abs, default=0))
        if abs(largest) > LARGEST_VALUE:
            problem = f"is larger than {LARGEST_VALUE}; scale the column down"
            raise bad_cell(self.key, largest, problem)
        return cells, weights

    def _moments(
        self, values: Sequence[float], weights: Weights, needs_fingerprint: bool
    ) -> Moments | None:
        if not values:
            return None
        if not weights and len(values) >= MANY_VALUES:  # Take each distinct value once.
            counts = tally(values)
            values = list(counts)
            weights = list(counts.values())
        values = list(map(float, values))
        weights = weights or [1] * len(values)
        fingerprint = Fingerprint.of(values, weights) if needs_fingerprint else None
        return moments_of(values, weights, fingerprint)

    def combine(self, first: Moments, second: Moments) -> Moments:
        return first + second

    def has_one_value(self, label: Label) -> bool:
        """If so, new rows need a fingerprint, as forgetting them would leave one value again."""
        total = self.statistics.get(label)
        return total is not None and not total.squares

    def learn(self, label: Label, cells: Cells, weights: Weights, undo: UndoLog) -> None:
        if self.has_one_value(label):
            part = self.summarize_with_fingerprint(cells, weights)
        else:
            part = self.summarize_cells(cells, weights)
        if part:
            self.add(label, part, undo)

    def learn_cell(self, label: Label, cell: Cell, undo: UndoLog) -> None:
        moments = self.statistics.get(label)
        is_number = type(cell) is float or type(cell) is int
        if moments is None or not is_number or not abs(cell) <= LARGEST_VALUE:
            raise Declined
        if moments.squares and moments.weight >= 1.0 and not moments.error_bound:
            moments.add_value(cell, undo)
        else:  # Chan's update takes more care.
            fingerprint = None if moments.shows_variation(cell) else Fingerprint.of([cell], [1])
            self.add(label, Moments(1.0, float(cell), 0.0, fingerprint), undo)

    def forget(
        self, label: Label, cells: Cells, weights: Weights, class_left: float, undo: UndoLog
    ) -> None:
        from .forgetting import separated

        total = self.statistics.get(label)
        if total and total.fingerprint:
            part = self.summarize_with_fingerprint(cells, weights)
        else:
            part = self.summarize_cells(cells, weights)
        if part:
            others = [moments for other, moments in self.statistics.items() if other != label]
            is_unweighted = is_row_count(class_left)
            left = separated(
                self.key, self.learned(label), part, is_unweighted, others, self.is_padded
            )
            undo.put(self.statistics, label, left)

    def scale(self, statistics: Moments, factor: float) -> Moments:
        return statistics.scaled(factor)

    def weight_of(self, statistics: Moments) -> float:
        return statistics.weight

    # Estimating

    def smooth_by(self, epsilon: float) -> None:
        """Follow `var_smoothing`. Only the state can work out epsilon, from all the columns."""
        self.epsilon = epsilon

    def pooled(self) -> Moments:
        """The moments of all classes together."""
        return pooled(self.statistics[label] for label in sorted(self.statistics))

    def normals(self, classes: list[Label]) -> list[Normal]:
        """Each class's distribution, or none at all if the column has had no value."""
        if not self.statistics:
            return []
        column = self.pooled()
        spreads = [moments.squares for moments in self.statistics.values() if moments.squares]
        if not self.epsilon and 0 < min(spreads or [column.squares]) < LEAST_SQUARES:
            problem = "its values differ by too little; scale it up"
            raise PynbError(f"column {shown(self.key)}: {problem}")
        within = fsum(spreads)
        return [self._normal(label, column, within) for label in classes]

    def _has_spread(self, moments: Moments) -> bool:
        """Whether the values differ, and are more than `ddof`."""
        return moments.squares > 0 and moments.weight - self.ddof > ROUNDING * moments.weight

    def _normal(self, label: Label, column: Moments, within: float) -> Normal:
        """`column` has the moments of all classes, and `within` is the sum of their own squares."""
        moments = self.statistics.get(label)
        if moments is None:  # A class with no value takes the column's mean and variance.
            moments = column
            if column.squares:
                return self._normal_with_spread(column, ddof=0)
        elif self._has_spread(moments):
            return self._normal_with_spread(moments, self.ddof)
        return self._normal_without_spread(moments, column, within)

    def _normal_with_spread(self, moments: Moments, ddof: int) -> Normal:
        """The textbook's estimate: variance = Σ (x − mean)² / (n − ddof), plus any epsilon."""
        weight = moments.weight - ddof
        squares = moments.squares
        if self.epsilon:
            squares += self.epsilon * weight
        return Normal(moments.mean, squares, weight)

    def _normal_without_spread(self, moments: Moments, column: Moments, within: float) -> Normal:
        """A variance of 0 has no density, so the class must get one from elsewhere."""
        if self.epsilon is not None:
            squares = self.epsilon * moments.weight
            if not squares:
                problem = "its variance stays 0; use var_smoothing=None"
                raise PynbError(f"column {shown(self.key)}: {problem}")
            return Normal(moments.mean, squares, moments.weight)
        if within:
            # Pretend that the class has one more row, of the typical variance P.
            # That gives P / (weight + 1), where P = within / column.weight.
            return Normal(moments.mean, within, column.weight * (moments.weight + 1))
        # No class has any spread: the column tells them apart perfectly, or has only one value.
        return Normal(moments.mean, SEPARATING_SHARE * column.squares, column.weight)

    def tables(self, classes: list[Label]) -> list[Table]:
        if self._needs_only_own_moments(classes):
            return [OwnCurves(self, classes)]
        normals = self.normals(classes)
        means = [normal.mean for normal in normals]
        deviations = [normal.deviation for normal in normals]
        if not any(deviations):
            return [Bins(self.key)]  # It adds nothing, but still refuses what is no number.
        return [Curves(self.key, means, deviations)]

    def _needs_only_own_moments(self, classes: list[Label]) -> bool:
        """Whether nothing is added to a variance, and no class has to borrow one."""
        if self.epsilon is not None or len(self.statistics) < len(classes):
            return False
        for moments in self.statistics.values():
            if moments.squares < LEAST_SQUARES or not self._has_spread(moments):
                return False
        return True

    # The saved form

    def save(self, statistics: Moments) -> Json:
        from .saved import saved_moments

        return saved_moments(statistics)

    def load(self, data: Json, weight: float) -> Moments:
        from .saved import read_moments

        return read_moments(data, weight)


class OwnCurves(Curves):
    """The usual case, in which a class's variance is just its squares / (n − ddof).

    Each curve comes from its class's own moments, so it can be renewed alone.
    """

    def __init__(self, column: Gaussian, classes: list[Label]) -> None:
        self.column = column.key
        self._moments = column.statistics
        self._ddof = column.ddof
        self.curves = []
        for k, label in enumerate(classes):
            moments = self._moments[label]
            self.curves.append(Curve(k, moments.mean, moments.deviation(self._ddof)))

    def renew(self, k: int, label: Label) -> bool:
        moments = self._moments[label]
        self.curves[k].move(moments.mean, moments.deviation(self._ddof))
        return True
