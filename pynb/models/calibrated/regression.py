"""A logistic regression whose features are the terms of Naive Bayes.

    score(class) = log prior + trust · Σ (weight(term) + tilt(term, class)) · term(class)

A *point* lists each term's weight, and then each class's tilts. No weight is negative, and a term's tilts
sum to 0. Everything works on a whole column of rows at a time.
"""

from __future__ import annotations

from itertools import repeat
from math import dist, exp, log
from operator import add, mul, sub

from ...cells import flattened
from ...hints import Any, ByClass, Iterable, Logs, Sequence, Vector

MOST_STEPS = 30
LEAST_GAIN = 0.001  # of the loss, that a step of the usual cost must promise
USUAL_COST = 50_000  # rows × terms × classes


def inner(first: Vector, second: Vector) -> float:
    return sum(map(mul, first, second))  # type: ignore[no-any-return]


def moved(point: Vector, distance: float, direction: Vector) -> list[float]:
    return [x + distance * step for x, step in zip(point, direction)]


class Matrix:
    """Multiplies by a · b = (|a|² + |b|² − |a − b|²) / 2, as `dist` is five times as quick as a sum."""

    def __init__(self, rows: Iterable[Vector]) -> None:
        self.rows = list(map(tuple, rows))
        self.origin = (0.0,) * len(self.rows[0])
        self.squares = [length * length for length in map(dist, self.rows, repeat(self.origin))]

    def times(self, vector: Vector, plus: float = 0.0) -> list[float]:
        plus += dist(vector, self.origin) ** 2 / 2
        gaps = map(dist, self.rows, repeat(tuple(vector)))
        return [(square - gap * gap) * 0.5 + plus for square, gap in zip(self.squares, gaps)]


class Regression:
    """`terms[j][k][i]` is term j of row i, for class k."""

    def __init__(self, terms: Sequence[ByClass], trust: float, log_priors: Logs) -> None:
        self.by_term = [Matrix(own) for own in zip(*terms)]
        self.by_row = [Matrix(zip(*own)) for own in zip(*terms)]
        self.trust, self.log_priors, self.width = trust, log_priors, len(terms)

    def log_probabilities(self, point: Vector) -> ByClass:
        point, width = [self.trust * x for x in point], self.width
        weights = [list(map(add, point, point[k : k + width])) for k in range(width, len(point), width)]
        scores = list(map(Matrix.times, self.by_row, weights, self.log_priors))
        tops = list(map(max, *scores))
        totals = map(sum, zip(*[map(exp, map(sub, own, tops)) for own in scores]))
        log_evidence = list(map(add, tops, map(log, totals)))
        return [list(map(sub, own, log_evidence)) for own in scores]

    def fit(self, targets: ByClass, start: Vector, stiffness: Vector, free: list[bool]) -> Vector:
        """The point with the least −Σ target · log probability + Σ stiffness · (point − start)² / 2.

        Only the `free` coordinates move.
        """
        classes, totals = len(targets), list(map(sum, zip(*targets)))

        def loss_and_slope(point: Vector) -> tuple[float, list[float]]:
            logs = self.log_probabilities(point)
            expected = [map(mul, map(exp, own), totals) for own in logs]
            errors = [list(map(sub, own, hits)) for own, hits in zip(expected, targets)]
            slopes = [terms.times(own) for terms, own in zip(self.by_term, errors)]
            shared = list(map(sum, zip(*slopes)))
            slope = shared + flattened([moved(own, -1 / classes, shared) for own in slopes])
            offsets = list(map(sub, point, start))
            pulls = list(map(mul, stiffness, offsets))
            return inner(pulls, offsets) / 2 - sum(map(inner, targets, logs)), moved(pulls, self.trust, slope)

        # The loss bends most along large terms, so steps along those are scaled down.
        unit = 0.1 * self.trust**2 * sum(totals) / len(totals) / classes
        bends = [unit * sum(squares) for squares in zip(*[terms.squares for terms in self.by_term])]
        bends += [bend / classes for bend in bends] * classes
        scales = [moves / (bend + pull) for moves, bend, pull in zip(free, bends, stiffness)]
        cost = min(max(len(totals) * self.width * classes / USUAL_COST, 1), 10)
        return minimized(loss_and_slope, start, scales, self.width, LEAST_GAIN * cost)

    def curvature(self, point: Vector, counts: Vector) -> list[float]:
        """How sharply the loss bends along each weight, going by each row's two likeliest classes."""
        gaps, doubts = [], []
        for row, logs in enumerate(zip(*self.log_probabilities(point))):
            (_, rival), (top, best) = sorted(zip(logs, range(len(logs))))[-2:]
            gaps.append(map(sub, self.by_row[best].rows[row], self.by_row[rival].rows[row]))
            doubts.append(counts[row] * exp(top) * abs(1 - exp(top)) * self.trust**2)
        return [inner(doubts, list(map(mul, own, own))) for own in zip(*gaps)]


def minimized(function: Any, point: Vector, scales: Vector, bounded: int, least_gain: float) -> Vector:
    """The lowest point of a convex loss, by L-BFGS. The first `bounded` coordinates stay 0 or more.

    `function` gives the loss and its slope. Steps start out as slope · scale, so a scale of 0 holds still.
    It stops when a step promises less than `least_gain` times the gain so far, or the loss that is left.

    >>> bowl = lambda p: (50 * (p[0] + 1) ** 2 + 50 * (p[1] - 3) ** 2, [100 * (p[0] + 1), 100 * (p[1] - 3)])
    >>> [round(x, 1) for x in minimized(bowl, [1.0, 1.0], [0.003, 0.003], 1, 0.001)]
    [0.0, 3.0]
    """
    loss, slope = function(point)
    history: list[tuple[Vector, Vector]] = []
    first_loss, distance = loss, 1.0
    for _ in range(MOST_STEPS):
        free = [x > 0 or rise < 0 for x, rise in zip(point[:bounded], slope)]
        free += [scale > 0 for scale in scales[bounded:]]
        step = newton_step(list(map(mul, slope, free)), history[-6:], scales, free)
        if -inner(step, slope) <= 1e-6 + least_gain * min(first_loss - loss, abs(loss)):
            break
        trial = moved(point, distance, step)
        trial[:bounded] = [max(x, 0.0) for x in trial[:bounded]]
        trial_loss, trial_slope = function(trial)
        history.append((list(map(sub, trial, point)), list(map(sub, trial_slope, slope))))
        if trial_loss < loss:
            point, loss, slope, distance = trial, trial_loss, trial_slope, 1.0
        else:
            distance /= 2
    return point


def newton_step(slope: Vector, history: list[Any], scales: Vector, free: Vector) -> Vector:
    """Downhill, allowing for the bends that showed in how each earlier step changed the slope."""
    undone, size = [], 0.0
    for step, change in reversed(history):
        step, change = list(map(mul, step, free)), list(map(mul, change, free))
        bend = inner(step, change)
        if bend > 1e-9:
            size = size or bend / inner(change, list(map(mul, change, scales)))
            share = inner(step, slope) / bend
            slope = moved(slope, -share, change)
            undone.append((step, change, bend, share))
    uphill = [(size or 1.0) * scale * rise for scale, rise in zip(scales, slope)]
    for step, change, bend, share in reversed(undone):
        uphill = moved(uphill, share - inner(change, uphill) / bend, step)
    return [-x for x in uphill]
