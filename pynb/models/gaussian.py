"""Gaussian Naive Bayes: in each class, each column follows a bell curve.

Training keeps three numbers for each class and column, its *moments*: the weight of its rows,
their mean, and their sum of squared deviations from that mean ("squares"). A fourth, the slack,
is None until rows are forgotten.
"""

from __future__ import annotations

from math import fsum, hypot, isfinite, log, sqrt

from ..cells import LARGEST_VALUE, amount, as_number, as_numbers, plain_sum, without_gaps
from ..classifier import Classifier
from ..errors import PynbError, bad_cell, shown
from ..likelihood import TableLikelihood
from ..probability import gaussian_log_pdf
from ..saved import LEEWAY, fields, read_list, read_number, require
from .gaussian_loops import CurveScorer, log_density_ratio, long_column_moments, with_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..hints import Any, Curve, Edits, GivenPriors, Key, Logs, Moments, Settings, Summary, Term, Weights
    from ..rows.columns import Columns
    from ..tables import Part

TRACE = 5e-324  # The least float above 0. It marks values that differ by too little to square.
PRECISE = 1e-300  # Below this, floats lose digits.


def moments(values: Sequence[float], weights: Sequence[float]) -> Moments:
    """The weight, mean and squares of one class's values in one column.

    >>> moments([1, 2, 6], [1, 1, 1])
    (3.0, 3.0, 14.0, None)
    """
    weight = fsum(weights)
    if values.count(values[0]) == len(values):  # Arithmetic would give [0.1] * 3 a spread.
        return weight, float(values[0]), 0.0, None
    mean = fsum([w * x for x, w in zip(values, weights)]) / weight
    mean += fsum([w * (x - mean) for x, w in zip(values, weights)]) / weight  # Undo the rounding.
    squares = fsum([w * (x - mean) * (x - mean) for x, w in zip(values, weights)])
    return weight, mean, squares or TRACE, None


def combined(first: Moments, second: Moments) -> Moments:
    """The moments of two sets of rows together, from those of each.

    >>> combined(moments([1, 2], [1, 1]), moments([6], [1]))
    (3.0, 3.0, 14.0, None)
    """
    if first[0] < second[0]:  # Moving the heavier mean, by the smaller step, rounds least.
        first, second = second, first
    (weight, mean, squares, slack), (other_weight, other_mean, other_squares, other_slack) = first, second
    total, gap = weight + other_weight, other_mean - mean
    if (slack or other_slack) and not squares + other_squares:
        blur = (slack[0] / weight if slack else 0) + (other_slack[0] / other_weight if other_slack else 0)
        gap = gap if abs(gap) > blur else 0.0  # It is one value, which forgetting has blurred.
    between = weight / total * other_weight * gap * gap  # The gap between the means is spread too.
    if gap and not between:
        between = TRACE
    mean, squares = mean + gap * (other_weight / total), squares + other_squares + between
    if slack or other_slack:
        from .gaussian_forgetting import combined_slack

        slack = combined_slack(slack, other_slack, total, mean, squares)
    return total, mean, squares, slack


def overall(classes: list[Moments | None]) -> Moments:
    total: Moments = (0.0, 0.0, 0.0, None)
    for each_class in filter(None, classes):
        total = combined(total, each_class) if total[0] else each_class
    return total


def curve(mean: float, squares: float, weight: float) -> Curve:
    """Mean, variance and deviation. The deviation is right even where the variance underflows."""
    variance = squares / weight
    return mean, variance, sqrt(variance) if variance > PRECISE else sqrt(squares) / sqrt(weight)


def curves(classes: list[Moments | None], smoothing: float | None = None) -> list[Curve]:
    """One column's bell curve in each class. The variance is squares / weight, where that is above 0."""
    column = total_weight, _, total_squares, _ = overall(classes)
    within = fsum([squares for _, _, squares, _ in filter(None, classes)])
    fitted = []
    for each_class in classes:
        weight, mean, squares, _ = each_class or column  # A class with no value here takes the column's.
        if smoothing is not None:
            fitted.append(curve(mean, squares + smoothing * weight, weight))
        elif squares:
            fitted.append(curve(mean, squares, weight))
        elif within:
            # No spread in this class: pretend it has one more row, of the typical variance P.
            # That is P / (weight + 1) with P = within / total_weight, in one division.
            fitted.append(curve(mean, within, total_weight * (weight + 1)))
        else:  # No spread in any class: the column tells them apart perfectly.
            fitted.append(curve(mean, 1e-9 * total_squares, total_weight))
    return fitted


class GaussianColumn:
    """One column's curves. A column with no value, or one value in all, gives no evidence."""

    def __init__(self, key: Key, classes: list[Moments | None], smoothing: float | None = None) -> None:
        self.key = key
        self.curves = curves(classes, smoothing) if any(classes) else []
        self.informative = any([deviation for _, _, deviation in self.curves])
        for _, _, deviation in self.curves:
            if smoothing is not None and not deviation:
                raise PynbError(f"column {shown(key)}: its variance stays 0; use var_smoothing=None")
        if not smoothing:
            check_spread(key, classes)

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        x = as_number(self.key, value)
        if x is None or not self.informative:
            return [(self.key, None)]
        if reference is not None:
            return [(self.key, [log_density_ratio(x, each, self.curves[reference]) for each in self.curves])]
        # In units of the deviation, every curve is the standard one.
        return [
            (self.key, [gaussian_log_pdf((x - mean) / sd, 0, 1) - log(sd) for mean, _, sd in self.curves])
        ]

    def parts(self) -> list[Part]:
        from ..tables import Curves

        means, deviations = [[each[part] for each in self.curves] for part in (0, 2)]
        return [Curves(self.key, means, deviations)] if self.informative else []


def check_spread(key: Key, classes: list[Moments | None]) -> None:
    spreads = [squares for _, _, squares, _ in filter(None, classes) if squares] or [overall(classes)[2]]
    if 0 < min(spreads) < PRECISE:
        raise PynbError(f"column {shown(key)}: its values differ by too little to square; scale it up")


class Gaussian(TableLikelihood):
    """The likelihood. Its shortcuts, in gaussian_loops.py, give the same moments sooner, or else nothing."""

    name, takes_arrays = "gaussian", True

    def __init__(self, var_smoothing: Any = None) -> None:
        self.var_smoothing = None if var_smoothing is None else amount("var_smoothing", var_smoothing)

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Moments | None:
        shortcut = not weights and long_column_moments(values)
        if shortcut:
            return shortcut
        values, weights = without_gaps(as_numbers(column, values), weights)
        if not values:
            return None
        largest = max(values, key=abs)
        if abs(largest) > LARGEST_VALUE:
            raise bad_cell(column, largest, f"is larger than {LARGEST_VALUE}; scale the column down")
        return moments(values, weights or [1.0] * len(values))

    combine = staticmethod(combined)

    def separate(self, column: Key, total: Moments, part: Moments, weight_left: float) -> Moments | None:
        from .gaussian_forgetting import separated

        return separated(column, total, part, unweighted=type(weight_left) is int)

    def weight_of(self, statistics: Moments) -> float:
        return statistics[0]

    def save_column(self, statistics: Moments) -> dict[str, Any]:
        weight, mean, squares, slack = statistics
        saved = {"weight": weight, "mean": mean, "squares": squares}
        return dict(saved, slack=list(slack)) if slack else saved

    def load_column(self, column: Key, data: Any, weight: float) -> Moments:
        slack = None
        if type(data) is dict and "slack" in data:
            data = dict(data)
            slack = tuple(read_list(data.pop("slack"), lambda number: read_number(number, -1e300)))
            require(len(slack) == 3 and min(slack[:2]) >= 0, "expected two bounds and an anchor", slack)
        own_weight, mean, squares = fields(data, "weight", "mean", "squares")
        read_number(own_weight, 1e-61, weight * LEEWAY)
        read_number(mean, -LARGEST_VALUE * LEEWAY, LARGEST_VALUE * LEEWAY)
        return float(own_weight), float(mean), float(read_number(squares)), slack

    def add_row(self, total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
        sums = with_row(total, columns.in_order(), cells, combined)
        return None if sums is None else [(total.update, sums)]

    def can_wait(self, cells: Sequence[Any]) -> bool:
        return isfinite(plain_sum(cells)) and hypot(*cells) <= LARGEST_VALUE

    def summarize_array(self, block: Any, keys: Sequence[Key]) -> Summary | None:
        from ..classifier.arrays import column_moments

        found = column_moments(block)
        return found and {
            key: (float(len(block)), mean, squares, None) for key, mean, squares in zip(keys, *found)
        }

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> CurveScorer:
        keys, smoothing = columns.in_order(), self.var_smoothing

        def classes(key: Key) -> list[Moments | None]:
            return [summary.get(key) for summary in summaries]

        if smoothing:  # scikit-learn's rule: a share of the largest variance of any column.
            totals = [overall(classes(key)) for key in keys]
            smoothing *= max([squares / weight for weight, _, squares, _ in totals if weight] or [0])
        unsmoothed = summaries if smoothing is None else None
        return CurveScorer(
            keys, lambda key: GaussianColumn(key, classes(key), smoothing), log_priors, unsmoothed
        )


class WithCurves(Classifier):
    """`theta_` and `var_`, by class and then by column; None for a column without a curve."""

    def _curve_part(self, part: int) -> list[list[float | None]]:
        estimates = zip(self._estimates().columns(), self._kinds().values())
        columns = [each.curves if kind == Gaussian.name else None for each, kind in estimates]
        return [[each[k][part] if each else None for each in columns] for k in range(len(self.classes_))]

    @property
    def theta_(self) -> list[list[Any]]:
        return self._curve_part(0)

    @property
    def var_(self) -> list[list[Any]]:
        return self._curve_part(1)


class GaussianNB(WithCurves):
    """Naive Bayes for measurements. None and NaN are missing cells.

    priors: your own priors, as a list in `classes_` order or a dict by label.
    var_smoothing: as in scikit-learn, add this share of the largest column variance to all. By
        default nothing is added, and only a class with no spread borrows some.

    >>> model = GaussianNB().fit([[160], [170], [180], [190]], ["short", "short", "tall", "tall"])
    >>> model.theta_, model.var_
    ([[165.0], [185.0]], [[25.0], [25.0]])
    >>> model.predict([[172]])
    ['short']
    """

    priors: GivenPriors
    var_smoothing: float | None

    def __init__(self, *, priors: GivenPriors = None, var_smoothing: float | None = None) -> None:
        self._configure(priors=priors, var_smoothing=var_smoothing)

    def _likelihood(self, settings: Settings) -> Gaussian:
        return Gaussian(settings["var_smoothing"])
