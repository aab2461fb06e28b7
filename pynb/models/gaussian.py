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
from ..fading import factor_for, faded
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
)
from ..journal import Journal
from ..saved import LEEWAY, fields, read_list, read_number, require
from ..tables import Bins, Curves, Table
from ..training import Training

TRACE = 5e-324  # The least float above 0. It marks values that differ by too little to square.
PRECISE = 1e-300  # Below this, floats lose digits.
BITS, PARTS = (
    2**53,
    1024,
)  # where a fingerprint's codes for bits begin, and its parts in a weight of 1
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


def repeats(values: Sequence[float]) -> bool:
    """Whether so few of them differ that forgetting some could leave one value."""
    return len(set(values[:4])) <= 3 and len(set(values[:10])) <= 3


def long_moments(values: Sequence[Any]) -> Moments | None:
    """The same for many unweighted values, with C doing the looping; or None where they need more care."""
    total = plain_sum(values)
    if not isfinite(total):
        values = [x for x in values if x is not None and (type(x) is not float or x == x)]
        total = plain_sum(values)
    if not isfinite(total) or len(values) < FEW or repeats(values):
        return None
    count, mean = len(values), total / len(values)
    distance = dist(values, (mean,) * count)
    offset = abs(mean) * sqrt(count)  # Against the distance, it magnifies the sum's rounding.
    if not 1e-140 + 1e-7 * offset < distance < LARGEST_VALUE - abs(mean):
        return None
    mean, squares = fsum(values) / count if offset > 100 * distance else mean, distance * distance
    is_whole = not (values[0] % 1 or values[1] % 1 or values[2] % 1) and not any(
        x % 1 for x in values
    )
    return (
        float(count),
        mean,
        squares,
        None,
        whole_fingerprint(count, mean, squares) if is_whole else None,
    )


def combined(first: Moments, second: Moments) -> Moments:
    """The moments of two sets of rows together, from those of each.

    >>> combined((2.0, 1.5, 0.5, None, None), (1.0, 6.0, 0.0, None, None))[:3]
    (3.0, 3.0, 14.0)
    """
    if first[0] < second[0]:  # Moving the heavier mean, by the smaller step, rounds least.
        first, second = second, first
    weight, mean, squares, slack, own = first
    other_weight, other_mean, other_squares, other_slack, other = second
    total, gap = weight + other_weight, other_mean - mean
    if (slack or other_slack) and not squares + other_squares:
        blur = (slack[0] / weight if slack else 0) + (
            other_slack[0] / other_weight if other_slack else 0
        )
        gap = gap if abs(gap) > blur else 0.0  # It is one value, which forgetting has blurred.
    between = weight / total * other_weight * gap * gap or (
        TRACE if gap else 0.0
    )  # The gap is spread too.
    mean, squares = mean + gap * (other_weight / total), squares + other_squares + between
    if slack or other_slack:
        from .gaussian_forgetting import combined_slack

        slack = combined_slack(slack, other_slack, total, mean, squares)
    fingerprint = own and other and (own[0] + other[0], own[1] + other[1], own[2] + other[2])
    return total, mean, squares, slack, fingerprint


def overall(classes: Iterable[Moments]) -> Moments:
    total: Moments = (0.0, 0.0, 0.0, None, None)
    for each_class in classes:
        total = combined(total, each_class) if total[0] else each_class
    return total


def fingerprint_of(weighted: Iterable[tuple[float, float]]) -> Fingerprint:
    """The exact sums of 1, b and b². A whole number's b is itself, and any other's comes from its bits."""
    count = total = squares = 0
    for x, weight in weighted:
        b = (
            int(x)
            if abs(x) < BITS and not x % 1
            else BITS + int.from_bytes(pack("<d", x), "little")
        )
        copies = ceil(PARTS * weight)
        count, total, squares = count + copies, total + copies * b, squares + copies * b * b
    return count, total, squares


def whole_fingerprint(count: float, mean: float, squares: float) -> Fingerprint | None:
    """That of whole numbers shows in their moments, unless those are too large."""
    total, second = count * mean, squares + count * mean * mean
    return (
        (PARTS * round(count), PARTS * round(total), PARTS * round(second))
        if second < 1e13
        else None
    )


class Gaussian(Column):
    """A column with no value, or one value in all, gives no evidence."""

    kind = "gaussian"
    smoothing: float | None = None  # what `var_smoothing` adds to every variance
    combine = staticmethod(combined)

    def summary(self, cells: Any, weights: Any, fingerprinted: object = False) -> Moments | None:
        """A fingerprint takes time, so many values get one only if they are whole or repeat, or if asked."""
        if hasattr(cells, "squares"):  # An array has done its own arithmetic.
            found = cells.weight, cells.mean, cells.squares
            fingerprint = None if cells.squares else fingerprint_of([(cells.mean, cells.weight)])
            return found + (
                None,
                fingerprint or (whole_fingerprint(*found) if cells.is_whole else None),
            )
        quick = not (weights or fingerprinted or len(cells) < FEW) and long_moments(cells)
        if quick:
            return quick
        if not isfinite(plain_sum(cells)):
            cells, weights = without_gaps(as_numbers(self.key, cells), weights)
        fingerprinted = fingerprinted or len(cells) < FEW or repeats(cells)
        if not weights and len(cells) >= FEW:
            counts = tally(cells)
            cells, weights = list(counts), list(counts.values())
        cells, weights = list(map(float, cells)), weights or [1] * len(cells)
        largest = max(cells, key=abs, default=0)
        if abs(largest) > LARGEST_VALUE:
            raise bad_cell(
                self.key, largest, f"is larger than {LARGEST_VALUE}; scale the column down"
            )
        fingerprint = fingerprint_of(zip(cells, weights)) if fingerprinted else None
        return moments(cells, weights) + (None, fingerprint) if cells else None

    def learn(self, label: Label, cells: Sequence[Any], weights: Any, journal: Journal) -> None:
        total = self.statistics.get(label)
        part = self.summary(cells, weights, fingerprinted=total and not total[2])
        if part:
            self.add(label, part, journal)

    def learn_cell(self, label: Label, cell: Any, journal: Journal) -> None:
        total = self.statistics.get(label)
        if not (
            total and (type(cell) is float or type(cell) is int) and abs(cell) <= LARGEST_VALUE
        ):
            raise ValueError("not one more plain number")
        weight, mean, squares, slack, fingerprint = total
        gap = cell - mean
        if (
            squares and weight >= 1.0 and not (slack or fingerprint)
        ):  # `combined`, for a part of one row
            step = gap / (weight + 1.0)
            total = weight + 1.0, mean + step, squares + weight * gap * step, None, None
        else:  # A fraction about a deviation from the mean of many shows that the column really varies.
            varies = weight >= FEW and cell % 1 and squares / 4 < gap * gap * weight < squares
            fingerprint = None if varies else fingerprint_of([(cell, 1)])
            total = combined(total, (1.0, cell + 0.0, 0.0, None, fingerprint))
        journal.put(self.statistics, label, total)

    def forget(self, label: Label, cells: Any, weights: Any, left: float, journal: Journal) -> None:
        from .gaussian_forgetting import separated

        total = self.statistics.get(label)
        part = self.summary(cells, weights, fingerprinted=total and total[4])
        if part:
            others = [each for other, each in self.statistics.items() if other != label]
            remaining = separated(self.key, self.learned(label), part, type(left) is int, others)
            journal.put(self.statistics, label, remaining)

    def scale(self, statistics: Moments, factor: float) -> Moments:
        """The mean and the variance stay. A fingerprint counts whole copies, so it cannot fade."""
        weight, mean, squares, slack, _ = statistics
        factor = factor_for(weight, factor)
        weight *= factor
        squares = faded(squares, factor)
        if slack:
            from .gaussian_forgetting import combined_slack

            sum_slack, squares_slack, anchor = slack
            slack = sum_slack * factor, squares_slack * factor, anchor
            slack = combined_slack(slack, None, weight, mean, squares)  # Multiplying rounds too.
        has_one_value = not squares and not slack
        fingerprint = fingerprint_of([(mean, weight)]) if has_one_value else None
        return weight, mean, squares, slack, fingerprint

    def weight_of(self, statistics: Moments) -> float:
        return statistics[0]

    def curves(self, classes: list[Label]) -> list[Curve]:
        """Each class's mean, variance and deviation. The variance is squares / weight, if that is above 0."""
        by_class: list[Any] = list(map(self.statistics.get, classes))
        spreads, curves = [each[2] for each in by_class if each and each[2]], []
        # Whether each class's curve depends on its own moments alone.
        self.is_plain = self.smoothing is None and len(spreads) == len(classes)
        if len(spreads) < len(classes):
            column = total_weight, _, total_squares, _, _ = overall(filter(None, by_class))
            # A class with no value here takes the column's moments.
            by_class = [each or column for each in by_class if total_weight]
            within = fsum(spreads)
        if not self.smoothing and 0 < min(spreads or [total_squares]) < PRECISE:
            raise PynbError(
                f"column {shown(self.key)}: its values differ by too little; scale it up"
            )
        for weight, mean, squares, _, _ in by_class:
            squares += (self.smoothing or 0) * weight
            if not squares and self.smoothing is not None:
                raise PynbError(
                    f"column {shown(self.key)}: its variance stays 0; use var_smoothing=None"
                )
            if not squares and within:
                # No spread in this class: pretend it has one more row, of the typical variance P.
                # That is P / (weight + 1) with P = within / total_weight, in one division.
                squares, weight = within, total_weight * (weight + 1)
            elif not squares:  # No spread in any class: the column tells them apart perfectly.
                squares, weight = 1e-9 * total_squares, total_weight
            # Root by root, the deviation is right even where the variance underflows.
            curves.append((mean, squares / weight, sqrt(squares) / sqrt(weight)))
        return curves

    def tables(self, classes: list[Label]) -> list[Table]:
        curves = self.curves(classes)
        means, _, deviations = zip(*curves) if curves else ((), (), ())
        return [Curves(self.key, means, deviations) if any(deviations) else Bins(self.key)]

    def renew(self, table: Curves, k: int, label: Label) -> bool:
        if self.is_plain:
            weight, mean, squares, _, _ = self.statistics[label]
            table.place(k, mean, sqrt(squares) / sqrt(weight))
        return self.is_plain

    def save(self, statistics: Moments) -> dict[str, Any]:
        entries = zip(("weight", "mean", "squares", "slack", "fingerprint"), statistics)
        return {name: list(x) if type(x) is tuple else x for name, x in entries if x is not None}

    def load(self, data: Any, weight: float) -> Moments:
        optional = [
            name for name in ("slack", "fingerprint") if type(data) is dict and name in data
        ]
        own, mean, squares = fields(data, "weight", "mean", "squares", *optional)[:3]
        own, squares = float(read_number(own, 1e-61, weight * LEEWAY)), float(read_number(squares))
        mean = float(read_number(mean, -LARGEST_VALUE * LEEWAY, LARGEST_VALUE * LEEWAY))
        slack: Any = tuple(read_list(data.get("slack", []), lambda x: read_number(x, -1e300)))
        sums: Any = tuple(read_list(data.get("fingerprint", []), lambda x: read_number(x, -1e300)))
        require(not slack or (len(slack) == 3 and min(slack[:2]) >= 0), "expected a slack", slack)
        require(not sums or list(map(type, sums)) == [int] * 3, "expected a fingerprint", sums)
        sums = sums or (None if squares or slack else fingerprint_of([(mean, own)]))
        return own, mean, squares, slack or None, sums


class GaussianTraining(Training):
    takes_arrays = True

    def check(self) -> None:
        share = self.settings["var_smoothing"]
        if share is not None:  # scikit-learn's rule: a share of the largest variance of any column.
            columns = self.columns.values()
            totals = [
                overall(filter(None, map(column.statistics.get, self.classes)))
                for column in columns
            ]
            largest = max(
                [squares / weight for weight, _, squares, _, _ in totals if weight] or [0]
            )
            for column in columns:
                column.smoothing = share * largest


class WithCurves(Classifier):
    """`theta_` and `var_`, by class and then by column; None for a column without a curve."""

    def _curves(self, column: Any) -> Any:
        return column.curves(self.classes_)

    def _curve_part(self, part: int) -> list[list[float | None]]:
        classes, columns = self.classes_, self._columns() if self._kinds() else []
        curves = [
            self._curves(column) if column.kind == Gaussian.kind else None for column in columns
        ]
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

    def __init__(self, *, priors: GivenPriors = None, var_smoothing: float | None = None) -> None:
        self.priors, self.var_smoothing = priors, var_smoothing
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        if settings["var_smoothing"] is not None:
            amount("var_smoothing", settings["var_smoothing"])
        return GaussianTraining(settings, Gaussian)
