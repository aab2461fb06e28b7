"""The Gaussian arithmetic again where it must be quick or very precise. Tests tie it to gaussian.py."""

from __future__ import annotations

from math import dist, fsum, isfinite, log, nan, pi, sqrt

from ..cells import LARGEST_VALUE, as_numbers, plain_sum
from ..rows.lists import LONG, flattened, in_rows
from ..scorer import WIDE, TableScorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Callable, Curve, Iterable, Key, Logs, Moments, Row, Sequence, Summary

    Shape = tuple[float, float, float]

ROUNDING = 1e-12  # of a deviation
LOG_ROOT_PI = log(pi) / 2


def with_row(total: Summary, keys: Sequence[Key], cells: Sequence[Any], combined: Any) -> Summary | None:
    """The new moments of each column, or None if a cell or a column is unusual."""
    sums = {}
    for key, x in zip(keys, cells):
        if x is None:
            continue
        if (
            (type(x) is not float and type(x) is not int)
            or not -LARGEST_VALUE <= x <= LARGEST_VALUE
            or key not in total
        ):
            return None
        weight, mean, squares, slack = total[key]
        if squares and weight >= 1 and not slack:  # `combined`, for a part of one row
            gap = x - mean
            step = gap / (weight + 1)
            sums[key] = weight + 1, mean + step, squares + weight * gap * step, slack
        else:
            sums[key] = combined(total[key], (1.0, x + 0.0, 0.0, None))
    return sums


def long_column_moments(values: Sequence[Any]) -> Moments | None:
    """The moments of many unweighted values, or None where they need the careful way."""
    total = plain_sum(values)
    if not isfinite(total):
        values = [x for x in values if x is not None and (type(x) is not float or x == x)]
        total = plain_sum(values)
    count = len(values)
    if count < 16 or not (isfinite(total) and abs(values[0]) <= LARGEST_VALUE):
        return None
    if values[0] == values[-1] and values.count(values[0]) == count:
        return float(count), float(values[0]), 0.0, None
    mean = total / count
    distance = dist(values, (mean,) * count)
    if not 1e-140 < distance < LARGEST_VALUE - abs(mean):
        return None
    offset = abs(mean) * sqrt(count) / distance  # in deviations; it magnifies the sum's rounding
    if offset > 1e7:
        return None
    return (
        float(count),
        fsum(values) / count if offset > 100 or count < LONG else mean,
        distance * distance,
        None,
    )


def log_density_ratio(x: float, first: Curve, second: Curve) -> float:
    """log(first density / second density) at x, without subtracting one huge z² from another.

    z² − z₂² is (z − z₂)(z + z₂), and z − z₂ is exact for equal curves however far out x is.
    """
    (mean, _, deviation), (narrow_mean, _, narrow_deviation) = first, second
    if deviation < narrow_deviation:
        return -log_density_ratio(x, second, first)
    # Far out, even the last digit of a parameter would decide. So what only rounding parts is equal.
    if deviation - narrow_deviation <= ROUNDING * deviation:
        deviation = narrow_deviation
        mean = narrow_mean if abs(mean - narrow_mean) <= ROUNDING * deviation else mean
    narrow_z = (x - narrow_mean) / narrow_deviation
    gap = narrow_z * ((narrow_deviation - deviation) / deviation) + (narrow_mean - mean) / deviation
    return log(narrow_deviation) - log(deviation) - gap * ((x - mean) / deviation + narrow_z) / 2


class CurveScorer(TableScorer):
    """Each log density is peak − ((x − mean) · scale)². Those three are a column's shape in a class."""

    def __init__(
        self,
        keys: Sequence[Key],
        estimate: Callable[[Key], Any],
        log_priors: Logs,
        summaries: list[Summary] | None,
    ) -> None:
        """Given summaries that need no smoothing, read them directly: that speeds up online learning."""
        super().__init__(keys, estimate, log_priors)
        self.summaries = summaries
        self.classes: list[tuple[float, list[Shape]]] = []

    def shapes(self, index: int) -> list[Shape]:
        shapes = self.summaries and ordinary_shapes(self.summaries[index], self.keys)
        return shapes or [shape_of(column, index) for column in self.columns()]

    def all_shapes(self) -> list[tuple[float, list[Shape]]]:
        self.classes = self.classes or [(prior, self.shapes(k)) for k, prior in enumerate(self.log_priors)]
        return self.classes

    def quick_odds(self, rows: list[Row]) -> Iterable[Logs]:
        from .gaussian_batches import two_class_odds

        odds = len(self.log_priors) == 2 and len(self.keys) > 1 and two_class_odds(rows, *self.all_shapes())
        return odds or self.quick(rows)

    def quick(self, rows: list[Row]) -> list[Logs]:
        if (len(rows) >= LONG and self.keys) or len(self.keys) > WIDE:
            return self.quick_batch(rows)
        return self.row_by_row(rows)

    def quick_batch(self, rows: list[Row]) -> list[Logs]:
        from .gaussian_batches import score_cells

        classes, cells, width = self.all_shapes(), flattened(rows), len(self.keys)
        complete = isfinite(plain_sum(cells))
        # Scaling x before subtracting the mean is precise only where the mean is near 0.
        centred = all(abs(mean * scale) < 1e4 for _, shapes in classes for mean, scale, _ in shapes)
        if centred and complete:
            return list(zip(*[score_cells(cells, prior, shapes) for prior, shapes in classes]))
        if width > WIDE:
            return []
        return self.row_by_row(rows if complete else list(in_rows(as_numbers(None, cells), width)))

    def row_by_row(self, rows: list[Row]) -> list[Logs]:
        classes = self.classes or self.all_shapes()
        table: list[Logs] = []
        for row in rows:
            scores = []
            for score, shapes in classes:
                for x, (mean, scale, peak) in zip(row, shapes):
                    if x is not None:
                        z = (x - mean) * scale
                        score += peak - z * z
                scores.append(score if type(score) is float else nan)  # NumPy's may be 32-bit.
            table.append(scores)
        return table


def shape_of(column: Any, index: int) -> Shape:
    if not column.informative:
        return 0.0, 0.0, 0.0
    mean, _, deviation = column.curves[index]
    scale = sqrt(0.5) / deviation
    return mean, scale, log(scale) - LOG_ROOT_PI


def ordinary_shapes(summary: Summary, keys: Sequence[Key]) -> list[Shape] | None:
    shapes = []
    for key in keys:
        weight, mean, squares, _ = summary.get(key, (0, 0, 0, None))
        if not squares > 1e-200:
            return None
        scale = sqrt(0.5 * weight / squares)
        shapes.append((mean, scale, log(scale) - LOG_ROOT_PI))
    return shapes
