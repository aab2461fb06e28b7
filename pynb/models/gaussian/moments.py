"""The statistics of one class's values in one numeric column.

With a weight w for each value x:

    weight = Σ w        mean = Σ w·x / weight        squares = Σ w·(x − mean)²

The variance is squares / weight. Keeping Σ w·x² instead would be simpler, but far from 0 it is so
large that rounding swallows the spread.
"""

from __future__ import annotations

from math import fsum, sqrt

from ...hints import Iterable, Sequence
from ...learning.counting import factor_for, faded
from ...learning.undo import UndoLog
from .fingerprint import Fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .error_bound import ErrorBound

TRACE = 5e-324  # The least float above 0. It marks values that differ by too little to square.
MANY_VALUES = 24  # From here on, a column shows whether it varies, and loops in C pay.
FIRST_VALUES = 10  # that are looked at, to see whether a column repeats itself
FEW_DISTINCT = 3  # values among those, if it does


class Moments:
    """The weight, mean and squares of some values.

    Each operation gives new moments, except `add_value`, which serves streams.
    Only `forget` reads `fingerprint` and `error_bound`, and either may be None.
    """

    __slots__ = ("error_bound", "fingerprint", "mean", "squares", "weight")

    def __init__(
        self,
        weight: float,
        mean: float,
        squares: float,
        fingerprint: Fingerprint | None = None,
        error_bound: ErrorBound | None = None,
    ) -> None:
        self.weight = weight
        self.mean = mean
        self.squares = squares
        self.fingerprint = fingerprint
        self.error_bound = error_bound

    def __repr__(self) -> str:
        return f"Moments(weight={self.weight}, mean={self.mean}, squares={self.squares})"

    def __add__(self, other: Moments) -> Moments:
        """The moments of two sets of rows together, by Chan's update. With gap = mean₂ − mean₁:

            mean = mean₁ + gap · weight₂ / weight
            squares = squares₁ + squares₂ + gap² · weight₁ · weight₂ / weight

        >>> moments_of([1, 2], [1, 1]) + moments_of([6], [1])
        Moments(weight=3.0, mean=3.0, squares=14.0)
        """
        if self.weight < other.weight:
            return other + self  # Moving the heavier mean, by the smaller step, rounds least.
        weight = self.weight + other.weight
        gap = self._gap_to(other)
        mean = self.mean + gap * (other.weight / weight)
        between = self.weight / weight * other.weight * gap * gap
        if gap and not between:
            between = TRACE
        squares = self.squares + other.squares + between

        fingerprint = None
        if self.fingerprint and other.fingerprint:
            fingerprint = self.fingerprint + other.fingerprint
        bound = self.error_bound or other.error_bound
        if self.error_bound and other.error_bound:
            bound = self.error_bound + other.error_bound
        if bound:
            bound = bound.after_one_step(weight, mean, squares)
        return Moments(weight, mean, squares, fingerprint, bound)

    def _gap_to(self, other: Moments) -> float:
        """The difference of the means. It is 0 for one value that forgetting has only blurred."""
        gap = other.mean - self.mean
        if self.squares or other.squares:
            return gap
        return gap if abs(gap) > self._mean_error() + other._mean_error() else 0.0

    def _mean_error(self) -> float:
        return self.error_bound.of_sum / self.weight if self.error_bound else 0.0

    def add_value(self, x: float, undo: UndoLog) -> None:
        """Learn one more value in place, by Welford's update. With gap = x − the old mean:

            mean = mean + gap / (weight + 1)
            squares = squares + gap² · weight / (weight + 1)

        >>> moments = Moments(2.0, 1.5, 0.5)
        >>> moments.add_value(6, UndoLog())
        >>> moments
        Moments(weight=3.0, mean=3.0, squares=14.0)
        """
        if self.fingerprint:
            fingerprint = None if self.shows_variation(x) else self.fingerprint.with_value(x)
            undo.assign(self, "fingerprint", fingerprint)
        weight = self.weight
        undo.note(self, "numbers", (weight, self.mean, self.squares))
        gap = x - self.mean
        step = gap / (weight + 1.0)
        self.weight = weight + 1.0
        self.mean += step
        self.squares += weight * gap * step

    @property
    def numbers(self) -> tuple[float, float, float]:
        """The three as one attribute, which takes only one entry in the undo log."""
        return self.weight, self.mean, self.squares

    @numbers.setter
    def numbers(self, numbers: tuple[float, float, float]) -> None:
        self.weight, self.mean, self.squares = numbers

    def deviation(self, ddof: int) -> float:
        """√(squares / (weight − ddof)). Each has its own root, as the variance may underflow."""
        return sqrt(self.squares) / sqrt(self.weight - ddof)

    def shows_variation(self, x: float) -> bool:
        """Whether the fingerprint can go, as the column will hardly ever be left with one value.

        A class's one repeated value is usually whole, or lies near the mean with a few outliers
        around it. So the sign of real variation is a value that is not whole, and lies between a
        half and one deviation from the mean of many. A wrong guess only makes a `forget` refuse.
        """
        if self.weight < MANY_VALUES or x % 1 == 0:
            return False
        gap = x - self.mean
        return self.squares / 4 < gap * gap * self.weight < self.squares

    def scaled(self, factor: float) -> Moments:
        """The same rows with their weights times the factor. The mean and the variance stay."""
        factor = factor_for(self.weight, factor)
        weight = self.weight * factor
        squares = faded(self.squares, factor)
        if self.error_bound:
            bound = self.error_bound.scaled(factor).after_one_step(weight, self.mean, squares)
            return Moments(weight, self.mean, squares, error_bound=bound)
        # A fingerprint counts whole copies, so it cannot fade. That of one value can be made anew.
        fingerprint = None if squares else Fingerprint.of([self.mean], [weight])
        return Moments(weight, self.mean, squares, fingerprint)


def moments_of(
    values: Sequence[float], weights: Sequence[float], fingerprint: Fingerprint | None = None
) -> Moments:
    """The moments of some values, by the corrected two-pass algorithm.

    >>> moments_of([1, 2, 6], [1, 1, 1])
    Moments(weight=3.0, mean=3.0, squares=14.0)
    """
    weight = fsum(weights)
    if are_equal(values):  # Arithmetic would give [0.1] * 3 a spread.
        return Moments(weight, float(values[0]), 0.0, fingerprint)
    mean = fsum([w * x for x, w in zip(values, weights)]) / weight
    mean += fsum([w * (x - mean) for x, w in zip(values, weights)]) / weight  # Undo the rounding.
    squares = fsum([w * (x - mean) * (x - mean) for x, w in zip(values, weights)])
    return Moments(weight, mean, squares or TRACE, fingerprint)


def are_equal(values: Sequence[float]) -> bool:
    first = values[0]
    return values[-1] == first and values.count(first) == len(values)  # Most fail at once.


def pooled(classes: Iterable[Moments]) -> Moments:
    """The moments of several classes together."""
    total, *others = classes
    for moments in others:
        total += moments
    return total


def mostly_repeats(values: Sequence[float]) -> bool:
    """Whether so few of the first values differ that forgetting some could leave only one."""
    if len(set(values[: FEW_DISTINCT + 1])) > FEW_DISTINCT:  # Most columns show it at once.
        return False
    return len(set(values[:FIRST_VALUES])) <= FEW_DISTINCT
