"""Gaussian Naive Bayes: in each class, each column follows a bell curve.

Training keeps three numbers for each class and column, its *moments*: the weight of its rows, their mean,
and their sum of squared deviations from that mean ("squares"). Two more entries serve only `forget`:
the slack and the fingerprint, which gaussian_forgetting.py explains.
"""

from __future__ import annotations

from math import ceil, dist, fsum, isfinite, sqrt
from struct import pack

from ..cells import LARGEST_VALUE, amount, as_numbers, plain_sum, tally, without_gaps
from ..classifier import Classifier
from ..column import Column
from ..errors import PynbError, bad_cell, shown
from ..saved import LEEWAY, fields, read_list, read_number, require
from ..tables import Bins, Curves
from ..training import Training

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import (
        Any,
        Curve,
        Fingerprint,
        GivenPriors,
        Iterable,
        Label,
        Moments,
        Sequence,
        Settings,
        Slack,
        Weights,
    )
    from ..journal import Journal
    from ..tables import Table

TRACE = 5e-324  # The least float above 0. It marks values that differ by too little to square.
PRECISE = 1e-300  # Below this, floats lose digits.
FEW = 24  # values, which are quick to go through one by one


def moments(values: Sequence[float], weights: Sequence[float]) -> tuple[float, float, float]:
    """The weight, mean and squares of one class's values in one column.

    >>> moments([1, 2, 6], [1, 1, 1])
    (3.0, 3.0, 14.0)
    """
    weight = fsum(weights)
    if values.count(values[0]) == len(values):  # Arithmetic would give [0.1] * 3 a spread.
        return weight, float(values[0]), 0.0
    mean = fsum([w * x for x, w in zip(values, weights)]) / weight
    mean += fsum([w * (x - mean) for x, w in zip(values, weights)]) / weight  # Undo the rounding.
    squares = fsum([w * (x - mean) * (x - mean) for x, w in zip(values, weights)])
    return weight, mean, squares or TRACE


def long_moments(values: Sequence[Any]) -> Moments | None:
    """The same for many unweighted values, with C doing the looping; or None where they need more care."""
    total = plain_sum(values)
    if not isfinite(total):
        values = [x for x in values if x is not None and (type(x) is not float or x == x)]
        total = plain_sum(values)
    count = len(values)
    if count < FEW or not isfinite(total):
        return None
    mean = total / count
    distance = dist(values, (mean,) * count)
    offset = abs(mean) * sqrt(count)  # Against the distance, it magnifies the sum's rounding.
    if not 1e-140 + 1e-7 * offset < distance < LARGEST_VALUE - abs(mean):
        return None
    return (
        float(count),
        fsum(values) / count if offset > 100 * distance else mean,
        distance * distance,
        None,
        None,
    )


def combined(first: Moments, second: Moments) -> Moments:
    """The moments of two sets of rows together, from those of each.

    >>> combined((2.0, 1.5, 0.5, None, None), (1.0, 6.0, 0.0, None, None))[:3]
    (3.0, 3.0, 14.0)
    """
    if first[0] < second[0]:  # Moving the heavier mean, by the smaller step, rounds least.
        first, second = second, first
    (weight, mean, squares, slack, own), (other_weight, other_mean, other_squares, other_slack, other) = (
        first,
        second,
    )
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
    return (
        total,
        mean,
        squares,
        slack,
        own and other and (own[0] + other[0], own[1] + other[1], own[2] + other[2]),
    )


def overall(classes: Iterable[Moments]) -> Moments:
    total: Moments = (0.0, 0.0, 0.0, None, None)
    for each_class in classes:
        total = combined(total, each_class) if total[0] else each_class
    return total


def fingerprint_of(weighted: Iterable[tuple[float, float]]) -> Fingerprint:
    """The exact sums of 1, b and b², where b is a value's 64 bits read as a whole number."""
    count = total = squares = 0
    for value, weight in weighted:
        bits, copies = int.from_bytes(pack("<d", value + 0.0), "little"), ceil(1024 * weight)
        count, total, squares = count + copies, total + copies * bits, squares + copies * bits * bits
    return count, total, squares


def curve(mean: float, squares: float, weight: float) -> Curve:
    """Mean, variance and deviation. The deviation is right even where the variance underflows."""
    variance = squares / weight
    return mean, variance, sqrt(variance) if variance > PRECISE else sqrt(squares) / sqrt(weight)


class Gaussian(Column):
    """A column with no value, or one value in all, gives no evidence."""

    kind = "gaussian"
    smoothing: float | None = None  # what `var_smoothing` adds to every variance

    def summary(self, cells: Any, weights: Weights, fingerprinted: bool = False) -> Moments | None:
        """A fingerprint takes time, so many values get one only if they repeat, or if it is asked for."""
        if hasattr(cells, "squares"):  # An array has done its own arithmetic.
            weight, mean, squares = cells.weight, cells.mean, cells.squares
            return weight, mean, squares, None, None if squares else fingerprint_of([(mean, weight)])
        try:
            fingerprinted = fingerprinted or len(cells) < FEW or len(set(cells[:FEW]) - {None}) <= 4
        except TypeError:  # Some cell is no number.
            fingerprinted = True
        quick = not (weights or fingerprinted) and long_moments(cells)
        if quick:
            return quick
        if not (isfinite(plain_sum(cells)) and len(cells) > FEW):
            cells, weights = without_gaps(as_numbers(self.key, cells), weights)
        if not weights:
            counts = tally(cells)
            cells, weights = list(counts), list(counts.values())
        if not cells:
            return None
        cells = list(map(float, cells))
        if max(map(abs, cells)) > LARGEST_VALUE:
            raise bad_cell(
                self.key, max(cells, key=abs), f"is larger than {LARGEST_VALUE}; scale the column down"
            )
        return moments(cells, weights) + (
            None,
            fingerprint_of(zip(cells, weights)) if fingerprinted else None,
        )

    def learn(self, label: Label, cells: Sequence[Any], weights: Weights, journal: Journal) -> None:
        total = self.statistics.get(label)
        part = self.summary(cells, weights, fingerprinted=bool(total and total[4] and not total[2]))
        if part:
            journal.put(self.statistics, label, combined(total, part) if total else part)

    def learn_cell(self, label: Label, cell: Any, journal: Journal) -> bool:
        total = self.statistics.get(label)
        if not (
            total and (type(cell) is float or type(cell) is int) and -LARGEST_VALUE <= cell <= LARGEST_VALUE
        ):
            return False
        weight, mean, squares, slack, fingerprint = total
        gap = cell - mean
        if squares and weight >= 1 and not (slack or fingerprint):  # `combined`, for a part of one row
            step = gap / (weight + 1)
            total = weight + 1, mean + step, squares + weight * gap * step, None, None
        else:  # A fraction one deviation from the mean of many shows a column that will not be constant again.
            is_varied = weight >= FEW and cell % 1 and 0.5 * squares < gap * gap * weight < 2 * squares
            total = combined(
                total, (1.0, cell + 0.0, 0.0, None, None if is_varied else fingerprint_of([(cell, 1)]))
            )
        journal.put(self.statistics, label, total)
        return True

    def combine(self, first: Moments, second: Moments) -> Moments:
        return combined(first, second)

    def forget(
        self, label: Label, cells: Sequence[Any], weights: Weights, left: float, journal: Journal
    ) -> None:
        from .gaussian_forgetting import separated

        total = self.statistics.get(label)
        part = self.summary(cells, weights, fingerprinted=bool(total and total[4]))
        if part:
            others = [each for other, each in self.statistics.items() if other != label]
            journal.put(
                self.statistics,
                label,
                separated(self.key, self.learned(label), part, type(left) is int, others),
            )

    def weight_of(self, statistics: Moments) -> float:
        return statistics[0]

    def curves(self, classes: list[Label]) -> list[Curve]:
        """The bell curve of each class. Its variance is squares / weight, where that is above 0."""
        present = [self.statistics[label] for label in classes if label in self.statistics]
        column = total_weight, _, total_squares, _, _ = overall([each[:3] + (None, None) for each in present])
        spreads, curves = [each[2] for each in present if each[2]], []
        if not self.smoothing and 0 < min(spreads or [total_squares]) < PRECISE:
            raise PynbError(
                f"column {shown(self.key)}: its values differ by too little to square; scale it up"
            )
        within = fsum(spreads)
        for label in classes if present else ():
            weight, mean, squares, _, _ = self.statistics.get(
                label, column
            )  # With no value, it takes the column's.
            if self.smoothing is not None:
                squares += self.smoothing * weight
                if not squares:
                    raise PynbError(f"column {shown(self.key)}: its variance stays 0; use var_smoothing=None")
            if squares:
                curves.append(curve(mean, squares, weight))
            elif within:
                # No spread in this class: pretend it has one more row, of the typical variance P.
                # That is P / (weight + 1) with P = within / total_weight, in one division.
                curves.append(curve(mean, within, total_weight * (weight + 1)))
            else:  # No spread in any class: the column tells them apart perfectly.
                curves.append(curve(mean, 1e-9 * total_squares, total_weight))
        return curves

    def tables(self, classes: list[Label]) -> list[Table]:
        means, deviations = [], []
        for label in classes:
            each = self.statistics.get(label)
            if not (each and each[2] > 1e-200 and self.smoothing is None):
                break
            means.append(each[1])
            deviations.append(sqrt(each[2] / each[0]))
        else:  # Every class has its own spread, as is usual.
            return [Curves(self.key, means, deviations)]
        curves = self.curves(classes)
        means, deviations = [mean for mean, _, _ in curves], [deviation for _, _, deviation in curves]
        return [Curves(self.key, means, deviations) if any(deviations) else Bins(self.key)]

    def save(self, statistics: Moments) -> dict[str, Any]:
        weight, mean, squares, slack, fingerprint = statistics
        saved: dict[str, Any] = {"weight": weight, "mean": mean, "squares": squares}
        if slack:
            saved["slack"] = list(slack)
        if fingerprint:
            saved["fingerprint"] = " ".join([f"{number:x}" for number in fingerprint])
        return saved

    def load(self, data: Any, weight: float) -> Moments:
        optional = [name for name in ("slack", "fingerprint") if type(data) is dict and name in data]
        own_weight, mean, squares = fields(data, "weight", "mean", "squares", *optional)[:3]
        own_weight = float(read_number(own_weight, 1e-61, weight * LEEWAY))
        mean = float(read_number(mean, -LARGEST_VALUE * LEEWAY, LARGEST_VALUE * LEEWAY))
        slack = read_slack(data["slack"]) if "slack" in data else None
        fingerprint = None if squares or slack else fingerprint_of([(mean, own_weight)])
        if "fingerprint" in data:
            fingerprint = read_fingerprint(data["fingerprint"])
        return own_weight, mean, float(read_number(squares)), slack, fingerprint


def read_slack(data: Any) -> Slack:
    slack = read_list(data, lambda number: read_number(number, -1e300))
    require(len(slack) == 3 and min(slack[:2]) >= 0, "expected two bounds and an anchor", slack)
    return slack[0], slack[1], slack[2]


def read_fingerprint(text: Any) -> Fingerprint:
    try:
        count, total, squares = [int(number, 16) for number in text.split(" ")]
    except (AttributeError, ValueError):
        require(False, "expected three hexadecimal numbers", text)
    return count, total, squares


class GaussianTraining(Training):
    takes_arrays = True

    def check(self) -> None:
        share = self.settings["var_smoothing"]
        if share is not None:  # scikit-learn's rule: a share of the largest variance of any column.
            columns, largest = self.columns.values(), 0.0
            for column in columns:
                own = [column.statistics[label] for label in self.classes if label in column.statistics]
                weight, _, squares, _, _ = overall(own)
                largest = max(largest, squares / (weight or 1))
            for column in columns:
                column.smoothing = share * largest


class WithCurves(Classifier):
    """`theta_` and `var_`, by class and then by column; None for a column without a curve."""

    def _curve_part(self, part: int) -> list[list[float | None]]:
        classes, columns = self.classes_, self._columns() if self._kinds() else []
        curves = [column.curves(classes) if column.kind == Gaussian.kind else None for column in columns]
        return [[each[k][part] if each else None for each in curves] for k in range(len(classes))]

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

    def _new_training(self, settings: Settings) -> Training:
        if settings["var_smoothing"] is not None:
            amount("var_smoothing", settings["var_smoothing"])
        return GaussianTraining(settings, Gaussian)
