"""A number's second term: the log of its Gaussian density in each class, less the best class's.

Each class's variance is padded with a few rows of the typical variance:

    variance = (sum of squared deviations + PADDING_ROWS · typical) / (weight + PADDING_ROWS)
"""

from __future__ import annotations

from itertools import accumulate, count, repeat
from math import fsum, inf, log, sqrt
from operator import sub

from ...hints import ByClass, Cells, Sequence, Vector
from ...inputs.lists import flattened
from ...vectors import maxima
from ..gaussian.moments import Moments
from .terms import Group, Terms, gathered, remainder

PADDING_ROWS = 8
CLIP = 8.0  # No class falls further than this below the best, so an outlier cannot decide alone.
LEAST_VARIANCE = 1e-300  # Below this, floats lose digits.
# A number is left out if it is this many deviations beyond every class's mean. On public tables
# with heavy tails, 10 raised the log loss by up to 9%, and 20 by no more than 1%.
REACH = 20


def deviation_of(moments: Moments) -> float:
    return sqrt(moments.squares / moments.weight)


class CurveTerm(Terms):
    """The Gaussian curves of one column, and the range in which its numbers count.

    by_class: each class's moments, or None for a class without a value.
    whole: the moments of all classes together.

    The range runs from `lowest` to `highest`. It holds for the column's bins too.
    """

    has_offsets = False

    def __init__(self, by_class: Sequence[Moments | None], whole: Moments, scale: float) -> None:
        self.scale = scale
        self.overall_mean = whole.mean
        self.moments = []
        for own in by_class:
            own = own or Moments(0.0, whole.mean, 0.0)
            self.moments.append(Moments(own.weight * scale, own.mean, own.squares * scale))

        # The typical variance is that within the classes, with one more row of the whole column's.
        deviation = deviation_of(whole)
        within = fsum([own.squares for own in self.moments])
        degrees_of_freedom = fsum([max(own.weight - 1, 0) for own in self.moments])
        typical = (within + deviation * deviation) / (degrees_of_freedom + 1)
        self.padding = max(PADDING_ROWS * typical, LEAST_VARIANCE * (whole.weight + 1))

        self.means = [own.mean for own in self.moments]
        self.variances = [
            (own.squares + self.padding) / (own.weight + PADDING_ROWS) for own in self.moments
        ]
        self.deviations = list(map(sqrt, self.variances))
        self.varies = deviation > 0  # A column with one value says nothing.
        reach = REACH * max(deviation, *self.deviations) if self.varies else inf
        self.lowest = min(self.means) - reach
        self.highest = max(self.means) + reach

    def leave_one_out(self, groups: Sequence[Group]) -> list[ByClass]:
        """Each group's distinct numbers are worked out once, and all groups in one list."""
        distinct = [distinct_numbers(group.cells) if self.varies else [] for group in groups]
        numbers = flattened(distinct)
        by_class = list(map(log_densities, self.means, self.variances, repeat(numbers)))
        starts = [0, *accumulate(map(len, distinct))]
        for group, own, start in zip(groups, distinct, starts):
            if group.left_out:
                logs = self.log_densities_without(group, own)
                by_class[group.truth][start : start + len(own)] = logs
        terms = clipped(by_class)
        if len(numbers) == sum([len(group.cells) for group in groups]):  # Each row has its own.
            return [terms]

        missing = len(numbers)  # the position of the zeros, which follow the numbers
        positions: list[int] = []
        for group, own, start in zip(groups, distinct, starts):
            position_of = dict(zip(own, count(start)))
            positions += map(position_of.get, group.cells, repeat(missing))
        return [gathered([[*own, 0.0] for own in terms], positions)]

    def log_densities_without(self, group: Group, numbers: Vector) -> list[float]:
        """Each number's log density in its own class, had the class never had that number.

        This is Welford's update, run backwards. Without x, of weight w, in a class of weight n:

            x − new mean = (x − mean) · n / (n − w)
            new squares = squares − (x − new mean)² · w · (n − w) / n
        """
        moments = self.moments[group.truth]
        left_out = group.left_out * self.scale
        weight = remainder(moments.weight, left_out)
        if not weight:
            return log_densities(self.overall_mean, self.padding / PADDING_ROWS, numbers)
        mean = moments.mean
        stretch = moments.weight / weight
        own_share = left_out / stretch
        rows = weight + PADDING_ROWS
        logs = []
        for x in numbers:
            distance = (x - mean) * stretch
            squares = moments.squares - own_share * distance * distance
            variance = (squares + self.padding if squares > 0.0 else self.padding) / rows
            logs.append(-0.5 * (log(variance) + distance * distance / variance))
        return logs


def distinct_numbers(cells: Cells) -> list[float]:
    """In the order in which they first come."""
    distinct = dict.fromkeys(cells)
    distinct.pop(None, None)
    return list(distinct)


def log_densities(mean: float, variance: float, numbers: Vector) -> list[float]:
    """log N(x; mean, variance) for each number, but for the constant that all classes share."""
    peak = -0.5 * log(variance)
    steepness = 0.5 / variance
    return [peak - (x - mean) * (x - mean) * steepness for x in numbers]


def clipped(by_class: ByClass) -> ByClass:
    """Each log less the best class's, and no lower than −CLIP."""
    best = maxima(by_class)
    floor = -CLIP
    return [[x if x > floor else floor for x in map(sub, own, best)] for own in by_class]
