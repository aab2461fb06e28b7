"""Where a column's numbers lie in each class, without the numbers.

A few dozen *points* are spread as the values are, and each value is counted at the nearest. The
*edges* group the points into ten bins of about equal weight.

A point starts as the mean of several values, or as a rounded step from another point, and later
values move it a little. So it depends on no unit, and it is no row's measurement.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate, compress
from math import frexp, ldexp

from ...hints import Counts, Label, Mapping, Sequence, Vector, Weights
from ...inputs.lists import grouped, ordered
from ...learning.counting import ROUNDING, tally
from ...store.checks import fields, read_list, read_mapping, read_number, require
from .candidates import GOLDEN_RATIO

BIN_COUNT = 10
POINT_COUNT = 50  # that a column aims at. It thins them out when it has twice as many.
LEAST_WEIGHT = 3  # of the values that a point is the mean of
# Just past the middle, where no round number falls, so that rounding picks no side.
MIDWAY = 0.5013

# Values bring points of their own if they would fill this many. So many of them are looked at.
POINTS_FILLED = 5
VALUES_POOLED = 500
# Fewer values are too few to average. So many of them may each ask for one new point.
VALUES_STEPPED = 10
CROWDED = 0.9  # A point is crowded once it has this share of its due weight.
NEAR = 0.26  # A value is near a point within this share of the way to the next point.
STEP_BITS = 6  # A step to a new point is rounded to so many binary digits.

# Bounds for a file, which are wider than any training can reach.
LARGEST_POINT = 1e120
LARGEST_COUNT = 1e80


class Values:
    """Some numbers, with the label and the weight of each."""

    def __init__(self, numbers: Vector, labels: Sequence[Label], weights: Weights) -> None:
        self.numbers = numbers
        self.labels = labels
        self.weights = weights

    def total_weight(self) -> float:
        return sum(self.weights) if self.weights else len(self.numbers)

    def each_weight(self) -> Vector:
        return self.weights or [1] * len(self.numbers)

    def plus(self, other: Values) -> Values:
        return Values(
            [*self.numbers, *other.numbers],
            [*self.labels, *other.labels],
            [*self.each_weight(), *other.each_weight()],
        )

    def some(self, most: int) -> Values:
        """So many of them at most, from places that no pattern in the rows keeps time with."""
        size = len(self.numbers)
        if size <= most:
            return self
        places = [int(n * GOLDEN_RATIO % 1 * size) for n in range(most)]
        weights = [self.weights[i] for i in places] if self.weights else None
        return Values([self.numbers[i] for i in places], [self.labels[i] for i in places], weights)


class Histogram:
    """Rising points, and each class's weight at each. Every change gives a new histogram.

    Points and classes that have no weight are dropped. Only a file gives `edges`.
    """

    def __init__(
        self, points: Vector, counts: Mapping[Label, Vector], edges: Vector | None = None
    ) -> None:
        labels = [label for label in ordered(counts) if any(counts[label])]
        totals: list[float] = list(map(sum, zip(*[counts[label] for label in labels])))
        self.points = list(compress(points, totals))
        self.totals = list(compress(totals, totals))
        self.counts = {label: list(compress(counts[label], totals)) for label in labels}
        self.boundaries = boundaries_of(self.points)
        if edges is None:
            edges = [self.boundaries[start - 1] for start in bin_starts(self.totals)]
        self.edges = list(edges)

    def counts_by_bin(self, classes: Sequence[Label]) -> list[tuple[float, ...]]:
        """Each bin's weight in each class."""
        cuts = [bisect_left(self.points, edge) for edge in self.edges]
        bins = list(map(slice, [0, *cuts], [*cuts, len(self.points)]))
        by_label = [self.counts.get(label, []) for label in classes]
        return list(zip(*[[sum(own[points]) for points in bins] for own in by_label]))

    def as_values(self) -> Values:
        """The points, as if they were the values that were counted."""
        numbers: list[float] = []
        labels: list[Label] = []
        weights: list[float] = []
        for label, counts in self.counts.items():
            numbers += compress(self.points, counts)
            weights += compress(counts, counts)
            labels += [label] * (len(numbers) - len(labels))
        return Values(numbers, labels, weights)

    def with_values(self, values: Values, deviation: float) -> Histogram:
        """With more values. `deviation` is the whole column's, these values included."""
        weight = sum(self.totals)
        if 0 < weight < LEAST_WEIGHT:  # So early a point may be a measurement, and must not stay.
            return EMPTY.with_values(self.as_values().plus(values), deviation)
        added = values.total_weight()
        due = due_weight(weight + added)
        if self.points and added < POINTS_FILLED * due:
            return self.with_few_values(values, due, deviation)
        some = values.some(VALUES_POOLED) if self.points else values
        enough = max(due * some.total_weight() / added, LEAST_WEIGHT)
        means = pooled(tally(some.numbers, some.weights), enough)
        return self.with_points(self.uncrowded(means, due), values)

    def nearest(self, x: float) -> int:
        """The index of the point at which x would be counted."""
        return bisect_left(self.boundaries, x)

    def is_crowded(self, index: int, due: float) -> bool:
        return self.totals[index] >= CROWDED * due

    def is_near(self, x: float, index: int, due: float) -> bool:
        """Whether x is near the point at this index, going by the distance to the next point.

        The more the point holds beyond its due, the nearer x must be. Otherwise, if the next point
        is an outlier, a whole class would be counted at this one.
        """
        point = self.points[index]
        around = self.points[max(index - 1, 0) : index + 2]
        spacing = min([abs(other - point) for other in around if other != point], default=0)
        crowding = max(self.totals[index] / due, 1)
        return abs(x - point) <= NEAR * spacing / crowding**2

    def with_few_values(self, values: Values, due: float, deviation: float) -> Histogram:
        """A value at a crowded point moves it a little, if it is near, or else brings a new point.

        Moving lets a point settle on a value that most rows share, such as 0. If it stayed to one
        side, that value would one day bring a point of its own, and leave its earlier rows behind.
        """
        points = list(self.points)
        new_points = []
        some = values.some(VALUES_STEPPED)
        for x, weight in zip(some.numbers, some.each_weight()):
            index = self.nearest(x)
            if not self.is_crowded(index, due):
                continue
            if self.is_near(x, index, due):
                points[index] += (x - points[index]) * weight / (due + weight)
            elif deviation:
                point = self.points[index]
                new_points.append(point + deviation * rounded((x - point) / deviation))
        moved = self if points == self.points else Histogram(points, self.counts)
        return moved.with_points(new_points, values)

    def uncrowded(self, new_points: Vector, due: float) -> Vector:
        """The new points, less those that are near a crowded one.

        Such a point would take the later rows of a value whose earlier rows stay at the old point.
        If the rows come sorted by class, the two points would then seem to tell the classes apart.
        """
        if not self.points:
            return new_points
        kept = []
        for x in new_points:
            index = self.nearest(x)
            if not (self.is_crowded(index, due) and self.is_near(x, index, due)):
                kept.append(x)
        return kept

    def with_points(self, new_points: Vector, values: Values) -> Histogram:
        """With more points, and with the values counted."""
        old = self.thinned() if len(self.points) > 2 * POINT_COUNT else self
        if not new_points:
            return Histogram(old.points, counted_at(old.points, values, old.counts))
        points = sorted({*old.points, *new_points})
        counts = {}
        for label, own in old.counts.items():
            count_at = dict(zip(old.points, own))
            counts[label] = [count_at.get(point, 0) for point in points]
        return Histogram(points, counted_at(points, values, counts))

    def thinned(self) -> Histogram:
        """With about POINT_COUNT points."""
        points = pooled(dict(zip(self.points, self.totals)), sum(self.totals) / POINT_COUNT)
        return Histogram(points, counted_at(points, self.as_values(), {}))

    def merged(self, other: Histogram, deviation: float) -> Histogram:
        """With the counts of both. `deviation` is that of both together."""
        heavier, lighter = sorted([self, other], key=lambda each: -sum(each.totals))
        if not lighter.points:
            return heavier
        if sum(lighter.totals) < LEAST_WEIGHT:
            return heavier.with_values(lighter.as_values(), deviation)
        due = due_weight(sum(self.totals) + sum(other.totals))
        return heavier.with_points(heavier.uncrowded(lighter.points, due), lighter.as_values())

    def without(self, label: Label, numbers: Vector, weights: Weights, left: float) -> Histogram:
        """Less some values of one class, which keeps the weight `left`.

        A value may have been counted at a point that is no longer its nearest. So what a point
        cannot give is taken from the points around it.
        """
        gone = counted_at(self.points, Values(numbers, [label] * len(numbers), weights), {})[label]
        counts = [held - taken for held, taken in zip(self.counts[label], gone)]
        for index, count in enumerate(counts):
            if count < 0:
                for other in sorted(range(len(counts)), key=lambda other: abs(other - index)):
                    taken = max(min(counts[other], -counts[index]), 0)
                    counts[other] -= taken
                    counts[index] += taken
        counts = [count if left and count > ROUNDING * left else 0 for count in counts]
        return Histogram(self.points, {**self.counts, label: counts})

    def scaled(self, label: Label, factor: float) -> Histogram:
        """With the counts of one class multiplied by the factor."""
        counts = [count * factor for count in self.counts[label]]
        return Histogram(self.points, {**self.counts, label: counts})

    def saved(self) -> dict[str, object]:
        return {"points": self.points, "counts": self.counts, "edges": self.edges}


def due_weight(total: float) -> float:
    """What one point should hold, in a histogram of this weight."""
    return max(total / POINT_COUNT, LEAST_WEIGHT)


def boundaries_of(points: Vector) -> list[float]:
    """Where one point stops being the nearest, and the next begins."""
    return [low + (high - low) * MIDWAY for low, high in zip(points, points[1:])]


def bin_starts(weights: Vector) -> list[int]:
    """The points that start a bin: the middle of their weight lies in a new tenth of the whole.

    >>> bin_starts([90, 2, 2])
    [1]
    """
    bins_per_weight = BIN_COUNT / (sum(weights) or 1)
    ends = zip(accumulate(weights), weights)
    tenths = [int((end - weight / 2) * bins_per_weight + ROUNDING) for end, weight in ends]
    return [index for index in range(1, len(tenths)) if tenths[index - 1] < tenths[index]]


def rounded(step: float) -> float:
    """To STEP_BITS binary digits."""
    fraction, exponent = frexp(step)
    return ldexp(round(fraction * 2**STEP_BITS), exponent - STEP_BITS)


def pooled(weights: Counts, enough: float) -> list[float]:
    """The means of neighbouring values, which are pooled until they weigh enough.

    `weights` has the weight of each value. One that weighs enough by itself, as 0 often does, is a
    point as it stands. Otherwise its rows of different calls would be counted at different points.

    >>> pooled({0.0: 9, 1.0: 1, 2.0: 1, 6.0: 1}, enough=3)
    [0.0, 3.0]
    """
    points = []
    point = 0.0  # of the pool that is being filled
    pool = 0.0  # its weight
    is_fixed = False  # whether the point is one heavy value, and not a mean
    ahead = float(sum(weights.values()))
    for x in sorted(weights):
        weight = float(weights[x])  # Arithmetic is quicker among floats alone.
        if (pool >= enough or weight >= enough) and pool >= LEAST_WEIGHT and ahead >= LEAST_WEIGHT:
            points.append(point)
            point = 0.0
            pool = 0.0
            is_fixed = False
        pool += weight
        ahead -= weight
        if weight >= enough:
            point = float(x)
            is_fixed = True
        elif not is_fixed:
            point += (x - point) * (weight / pool)
    return [*points, point]


def counted_at(
    points: Vector, values: Values, before: Mapping[Label, Vector]
) -> dict[Label, list[float]]:
    """Each class's weight at each point, once every value is added to the nearest."""
    between = boundaries_of(points)
    counts = {label: list(own) for label, own in before.items()}
    weights = grouped(values.labels, values.weights) if values.weights else {}
    for label, numbers in grouped(values.labels, values.numbers).items():
        own = counts.setdefault(label, [0] * len(points))
        if weights or len(numbers) < 2 * len(points):
            for x, weight in zip(numbers, weights.get(label) or [1] * len(numbers)):
                own[bisect_left(between, x)] += weight
        else:  # Finding the boundaries among many values is quicker than the other way round.
            numbers.sort()
            cuts = [0, *[bisect_left(numbers, boundary) for boundary in between], len(numbers)]
            for index in range(len(points)):
                own[index] += cuts[index + 1] - cuts[index]
    return counts


def read_histogram(data: object) -> Histogram:
    """The inverse of `Histogram.saved`, for data that may come from a file."""

    def read_point(x: object) -> float:
        return float(read_number(x, -LARGEST_POINT, LARGEST_POINT))

    def read_counts(counts: object) -> list[float]:
        return read_list(counts, lambda count: read_number(count, 0, LARGEST_COUNT))

    points, counts, edges = fields(data, "points", "counts", "edges")
    points = read_list(points, read_point)
    edges = read_list(edges, read_point)
    counts = read_mapping(counts, read_counts)
    require(points == sorted(set(points)), "expected rising numbers", points)
    require(edges == sorted(edges), "expected rising numbers", edges)
    lengths = set(map(len, counts.values()))
    require(lengths == {len(points)}, "expected a count for each point", counts)
    return Histogram(points, counts, edges)


EMPTY = Histogram([], {})
