"""Where a column's numbers lie in each class, without the numbers.

A few dozen *points* are spread as the values are, and each value is counted at the nearest. A point is the
mean of several values, or a round step from another point, so it depends on no unit and is no row's
measurement. The *edges* group the points into tenths.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import compress, repeat
from math import log

from ...cells import ordered, tally
from ...hints import Any, Cells, Counts, Label, Logs, Sequence, Weights
from ...rows import by_class
from ...saved import fields, read_list, read_mapping, read_number, require

Values = Cells  # some numbers, the label of each, and their `Weights`

BIN_COUNT = 10
POINT_COUNT = 50  # that a column aims at. It thins them out when it has twice as many.
LEAST_WEIGHT = 3  # of the values that a point is the mean of
MIDWAY = (
    0.5013  # Just past the middle, where no round number falls, so that rounding picks no side.
)
GOLDEN = 0.6180339887


def boundaries(points: list[float]) -> list[float]:
    return [low + (high - low) * MIDWAY for low, high in zip(points, points[1:])]


def decile_starts(weights: Sequence[float]) -> list[int]:
    """Where a weight's middle falls in another tenth of the whole than the last one's.

    >>> decile_starts([90, 2, 2])
    [1]
    """
    tenths, below, total = [], 0.0, sum(weights)
    for weight in weights:
        tenths.append(int(BIN_COUNT * (below + weight / 2) / total + 1e-9))
        below += weight
    return [index for index in range(1, len(tenths)) if tenths[index - 1] < tenths[index]]


def pooled(weights: Counts, enough: float) -> list[float]:
    """The means of neighbouring values, joined until they weigh enough. One that already does stays apart.

    >>> pooled({0.0: 9, 1.0: 1, 2.0: 1, 6.0: 1}, enough=3)
    [0.0, 3.0]
    """
    means: list[float] = []
    pool, ahead = 0.0, sum(weights.values())
    for x, weight in sorted(weights.items()):
        if not means or ((pool >= enough or weight >= enough) and min(pool, ahead) >= LEAST_WEIGHT):
            means.append(x + 0.0)
            pool = 0.0
        pool, ahead = pool + weight, ahead - weight
        means[-1] += (x - means[-1]) * (weight / pool)
    return means


def scattered(size: int, most: int) -> Sequence[int]:
    """So many of a block's rows, at steps that no pattern in the rows keeps time with."""
    return range(size) if size <= most else [int(i * GOLDEN % 1 * size) for i in range(most)]


def counted_at(points: list[float], values: Values, before: dict[Label, Any]) -> dict[Label, Any]:
    """Each class's weight at each point, once every value is added to the nearest."""
    numbers, labels, weights = values
    between, counts = boundaries(points), {label: list(own) for label, own in before.items()}
    for label, own in by_class(labels, list(zip(numbers, weights) if weights else numbers)).items():
        totals = counts.setdefault(label, [0] * len(points))
        if weights or len(own) < 2 * len(points):
            for x, weight in own if weights else zip(own, repeat(1)):
                totals[bisect_left(between, x)] += weight
        else:  # It is quicker to find the boundaries among many values, than each value among them.
            ends = list(map(bisect_left, repeat(sorted(own)), between)) + [len(own)]
            counts[label] = [
                total + end - start for total, start, end in zip(totals, [0] + ends, ends)
            ]
    return counts


class Histogram:
    """It never changes. Learning, forgetting and merging each give a new one."""

    def __init__(self, points: list[float], counts: dict[Label, Any], edges: Any = None) -> None:
        labels = [label for label in ordered(counts) if any(counts[label])]
        weights = list(map(sum, zip(*map(counts.__getitem__, labels))))
        self.points, self.weights = (
            [x for x, n in zip(points, weights) if n],
            list(filter(None, weights)),
        )
        self.counts = {label: list(compress(counts[label], weights)) for label in labels}
        between = boundaries(self.points)
        self.edges = (
            [between[start - 1] for start in decile_starts(self.weights)]
            if edges is None
            else edges
        )

    def by_bin(self, classes: list[Label]) -> list[Logs]:
        """Each bin's weight in each class."""
        cuts = [0] + [bisect_left(self.points, edge) for edge in self.edges] + [len(self.points)]
        counts = [self.counts.get(label, ()) for label in classes]
        return [[sum(own[start:end]) for own in counts] for start, end in zip(cuts, cuts[1:])]

    def values(self) -> Any:
        """The points, as if they were values."""
        found = [
            (x, label, n)
            for label, own in self.counts.items()
            for x, n in zip(self.points, own)
            if n
        ]
        return [[each[part] for each in found] for part in range(3)]

    def with_points(self, new: list[float], values: Values) -> Histogram:
        points = self.points
        if len(points) > 2 * POINT_COUNT:
            points = pooled(dict(zip(points, self.weights)), sum(self.weights) / POINT_COUNT)
        points = sorted(set(points + new))
        counts = self.counts if points == self.points else counted_at(points, self.values(), {})
        return Histogram(points, counted_at(points, values, counts))

    def merged(self, other: Histogram, deviation: float) -> Histogram:
        lighter, heavier = (
            (self, other) if sum(self.weights) < sum(other.weights) else (other, self)
        )
        if sum(lighter.weights) < LEAST_WEIGHT:
            return heavier.with_values(lighter.values(), deviation)
        return heavier.with_points(lighter.points, lighter.values())

    def with_values(self, values: Values, deviation: float) -> Histogram:
        """`deviation` is that of the whole column, these values included."""
        numbers, labels, weights = values
        if (
            0 < sum(self.weights) < LEAST_WEIGHT
        ):  # So early a point may be a measurement, and must not stay.
            more = zip(self.values(), (numbers, labels, weights or [1] * len(numbers)))
            return Histogram([], {}).with_values([own + list(new) for own, new in more], deviation)
        added = sum(weights) if weights else len(numbers)
        enough = max((sum(self.weights) + added) / POINT_COUNT, LEAST_WEIGHT)
        if self.points and added < 5 * enough:
            some = [numbers[i] for i in scattered(len(numbers), 10)]
            return self.with_points(self.steps_toward(some, enough, deviation), values)
        rows = scattered(len(numbers), 10 * POINT_COUNT if self.points else len(numbers))
        counts = tally([numbers[i] for i in rows], weights and [weights[i] for i in rows])
        enough = max(enough * sum(counts.values()) / added, LEAST_WEIGHT)
        return self.with_points(pooled(counts, enough), values)

    def steps_toward(self, numbers: list[float], enough: float, deviation: float) -> list[float]:
        """New points, for values that are too few to average, and lie well away from a point that is full."""
        new, between = [], boundaries(self.points)
        for x in numbers if deviation else ():
            index = bisect_left(between, x)
            near, around = self.points[index], self.points[max(index - 1, 0) : index + 2]
            gap = min([abs(other - near) for other in around if other != near] or [0])
            if self.weights[index] >= 1.5 * enough and abs(x - near) > 0.26 * gap:
                step = deviation * 2.0 ** round((log(abs(x - near)) - log(deviation)) / log(2))
                new.append(near + step if x > near else near - step)
        return new

    def without(
        self, label: Label, numbers: Sequence[float], weights: Weights, left: float
    ) -> Histogram:
        """Less some values of a class, which keeps a weight of `left`.

        A value may have been counted at a point that is no longer its nearest, so a debt passes along.
        """
        owed = counted_at(self.points, (numbers, [label] * len(numbers), weights), {})[label]
        own = [held - due for held, due in zip(self.counts.get(label, ()), owed)]
        for index in [index for index, held in enumerate(own) if held < 0]:
            for _, other in sorted([(abs(other - index), other) for other in range(len(own))]):
                paid = max(min(own[other], -own[index]), 0)
                own[index], own[other] = own[index] + paid, own[other] - paid
        counts = dict(self.counts)
        counts[label] = [held if left and held > 1e-9 * left else 0 for held in own]
        return Histogram(self.points, counts)

    def saved(self) -> dict[str, Any]:
        return {"points": self.points, "counts": self.counts, "edges": self.edges}


def read_histogram(data: Any) -> Histogram:
    points, counts, edges = fields(data, "points", "counts", "edges")
    points, edges = [
        read_list(own, lambda x: read_number(x, -1e120, 1e120) + 0.0) for own in (points, edges)
    ]
    require(
        points == sorted(set(points)) and edges == sorted(edges), "expected rising numbers", data
    )
    counts = read_mapping(
        counts, lambda own: read_list(own, lambda count: read_number(count, 0, 1e80))
    )
    require(
        set(map(len, counts.values())) == {len(points)}, "expected a count for each point", counts
    )
    return Histogram(points, counts, edges)
