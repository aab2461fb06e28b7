"""Finds the weights: a logistic regression whose features are the terms of Naive Bayes.

    score(class) = log prior + intercept(class) + Σ (weight(term) + tilt(term, class)) · term(class)

It minimizes the log loss, plus a ridge that holds weights near their start, and the rest near 0.
No weight is negative, and a term's tilts sum to 0. Everything works on a whole column at a time.
"""

from __future__ import annotations

from itertools import repeat
from math import dist, exp, log
from operator import add, mul, sub

from ...rows.lists import flattened
from .minimizing import inner, minimized, moved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Iterable, Logs
    from .minimizing import Vector

RIDGE, CROWDED_RIDGE, INTERCEPT_RIDGE = 3.0, 100.0, 1.0
LEAST_GAIN = 0.001  # of the loss, for a step of the usual cost
USUAL_COST = 33_000  # rows × terms × classes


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
    """`terms[k][j][i]` is term j of row i, for class k. Row i has class `truths[i]` and weight `counts[i]`.

    A point holds each term's weight, and then for each class its tilts and its intercept.
    """

    def __init__(
        self, terms: list[list[Vector]], log_priors: Logs, truths: list[int], counts: Vector
    ) -> None:
        self.by_term = [Matrix(each + [[1.0] * len(truths)]) for each in terms]
        self.by_row = [Matrix(zip(*each)) for each in terms]
        self.log_priors, self.truths, self.counts, self.width = log_priors, truths, counts, len(terms[0])
        self.targets = [
            [count * (truth == k) for truth, count in zip(truths, counts)] for k in range(len(terms))
        ]

    def errors(self, scores: list[list[float]]) -> tuple[float, list[list[float]]]:
        """The log loss, and its slope in each score: the probability, less the truth."""
        tops = list(map(max, *scores))
        odds = [list(map(exp, map(sub, each, tops))) for each in scores]
        totals = list(map(sum, zip(*odds)))
        losses = [log(totals[i]) + tops[i] - scores[k][i] for i, k in enumerate(self.truths)]
        scales = [count / total for count, total in zip(self.counts, totals)]
        slopes = [list(map(sub, map(mul, each, scales), hits)) for each, hits in zip(odds, self.targets)]
        return inner(losses, self.counts), slopes

    def split(self, point: Vector) -> tuple[Vector, list[Vector]]:
        width = self.width
        own = [point[start : start + width + 1] for start in range(width, len(point), width + 1)]
        return point[:width], own

    def fit(
        self, start: float, stiffness: float, tilted: list[bool], intercepts: bool
    ) -> tuple[Vector, list[Vector]]:
        """The weights, and each class's tilts and intercept. Those that are not asked for stay 0.

        `stiffness` multiplies the ridge of weights and tilts.
        """
        width, classes = self.width, len(self.by_row)
        origin = [start] * width + [0.0] * (width + 1) * classes
        # With few rows for each term, many look good by luck, so the weights may differ less.
        crowding = stiffness * CROWDED_RIDGE * width / max(sum(self.counts), width)
        ridge = stiffness * RIDGE + crowding
        ridges = [ridge] * width + ([ridge + stiffness * RIDGE] * width + [INTERCEPT_RIDGE]) * classes

        def loss_and_slope(point: Vector) -> tuple[float, list[float]]:
            weights, own = self.split(point)
            scores = [
                rows.times(list(map(add, weights, each)), prior + each[-1])
                for rows, each, prior in zip(self.by_row, own, self.log_priors)
            ]
            loss, errors = self.errors(scores)
            slopes = [terms.times(each) for terms, each in zip(self.by_term, errors)]
            shared = list(map(sum, zip(*slopes)))[:width]
            own_slopes = [moved(each, -1 / classes, shared + [0.0]) for each in slopes]
            offsets = list(map(sub, point, origin))
            pulls = list(map(mul, ridges, offsets))
            drift = crowding * sum(offsets[:width]) / width  # But they may all move together.
            pulls[:width] = [pull - drift for pull in pulls[:width]]
            return loss + inner(pulls, offsets) / 2, list(map(add, shared + flattened(own_slopes), pulls))

        # The loss bends most along large terms, so steps along those are scaled down.
        unit = 0.1 * sum(self.counts) / len(self.counts) / classes
        bends = [unit * sum(squares) for squares in zip(*[terms.squares for terms in self.by_term])]
        own_bends = [bend / classes for bend in bends]
        free = [True] * width + (tilted + [intercepts]) * classes
        scales = [
            on / (bend + pull) for on, bend, pull in zip(free, bends[:width] + own_bends * classes, ridges)
        ]
        unaided, _ = self.errors([[prior] * len(self.truths) for prior in self.log_priors])

        def least_gain(loss: float) -> float:
            """A step must be worth its cost, unless the columns have gained little so far."""
            cost = min(len(self.truths) * width * classes / USUAL_COST, 10)
            return LEAST_GAIN * max(loss, cost * min(loss, unaided - loss))

        return self.split(minimized(loss_and_slope, origin, scales, width, least_gain))


class TwoClassRegression(Regression):
    """Two classes need one score, the log odds of the first."""

    def errors(self, scores: list[list[float]]) -> tuple[float, list[list[float]]]:
        against = [log(1 + exp(score)) if score < 40 else score for score in scores[0]]  # −log P(second)
        slopes = [count * (1 - exp(-x)) - hit for x, count, hit in zip(against, self.counts, self.targets[0])]
        return inner(against, self.counts) - inner(scores[0], self.targets[0]), [slopes]
