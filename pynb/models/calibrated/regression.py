"""A logistic regression whose features are the terms of Naive Bayes.

    score(class) = log prior + trust · Σ (weight(term) + offset(term, class)) · term(class)
    P(class | row) = exp(score(class)) / Σ exp(score(each candidate))

No weight is negative, and a term's offsets sum to 0. A *point* holds them all in one vector: each
term's weight, then the first class's offsets, then the second's, and so on. Term 0 is the
intercept, which is always 1.

This file has the loss. softmax.py works out the probabilities, and two_classes.py does so more
quickly for the commonest case.
"""

from __future__ import annotations

from math import exp
from operator import add

from ...hints import Sequence, Vector
from ...vectors import dot, moved
from . import lbfgs
from .prior import Prior

# A step of the search costs about candidates × (terms + OVERHEAD) multiplications.
OVERHEAD = 20
USUAL_COST = 25_000
TOLERANCE = 0.001  # of the search, at the usual cost
MOST_HASTE = 20  # A dearer search ends sooner, with up to this many times the tolerance.
TYPICAL_VARIANCE = 0.2  # of a label, p · (1 − p), for the first guess at the curvature


def errors_of(logs: Vector, targets: Vector, totals: Vector) -> Vector:
    """Each candidate's expected count less its target.

    logs: each candidate's log probability.
    totals: for each candidate, the sum of the targets of its row.
    """
    return [exp(x) * total - target for x, target, total in zip(logs, targets, totals)]


class Regression:
    """The loss of some rows, and the search for its lowest point.

    A *candidate* is a class that a row might have. All candidates stand in one list, class after
    class. `rows` has the row of each, and `is_true` says whether it is that row's true class.
    """

    def __init__(
        self, rows: list[int], is_true: list[bool], term_sizes: Vector, classes: int, trust: float
    ) -> None:
        """`term_sizes` has Σ term² / 2 over all candidates, for each term."""
        self.rows = rows
        self.is_true = is_true
        self.term_sizes = term_sizes
        self.term_count = len(term_sizes)
        self.class_count = classes
        self.trust = trust

    def log_probabilities(self, point: Vector) -> list[float]:
        """Of each candidate, among those of its row."""
        raise NotImplementedError

    def gradient(self, logs: Vector, targets: Vector, totals: Vector) -> list[float]:
        """Σ error · term, along each coordinate of a point. It lacks the factor `trust`.

        The arguments are those of `errors_of`, for all candidates.
        """
        raise NotImplementedError

    def curvatures(self, point: Vector, counts: Vector) -> list[float]:
        """The loss's second derivative along each weight, where row i counts `counts[i]` times.

        It goes by each row's two likeliest candidates. If the likeliest has the probability p, it
        is Σ count · p · (1 − p) · (trust · the difference of their terms)².

        The intercept's weight makes no difference. Its place has the curvature along its offsets,
        for which the difference of the terms is 1.
        """
        raise NotImplementedError

    def fit(self, targets: Vector, totals: Vector, prior: Prior, is_free: Sequence[bool]) -> Vector:
        """The point with the least loss. Only the coordinates that are free move.

            loss = −Σ target · log P(candidate) + the prior's penalty

        Each candidate has a target, and in `totals` the sum of the targets of its row.
        """

        def loss_and_gradient(point: Vector) -> tuple[float, Vector]:
            logs = self.log_probabilities(point)
            gradient = self.gradient(logs, targets, totals)
            penalty, penalty_gradient = prior.penalty_and_gradient(point)
            loss = penalty - dot(targets, logs)
            return loss, moved(penalty_gradient, self.trust, gradient)

        curvatures = map(add, self.rough_curvatures(sum(targets) / len(targets)), prior.precisions)
        scales = [1 / curvature if free else 0.0 for curvature, free in zip(curvatures, is_free)]
        cost = len(targets) * (self.term_count + OVERHEAD)
        haste = min(max(cost / USUAL_COST, 1), MOST_HASTE)
        return lbfgs.minimize(
            loss_and_gradient, prior.centre, scales, self.term_count, TOLERANCE * haste
        )

    def rough_curvatures(self, mean_target: float) -> list[float]:
        """A guess at the second derivative along each coordinate: it grows with Σ term²."""
        unit = TYPICAL_VARIANCE * self.trust**2 * mean_target
        of_weights = [unit * size for size in self.term_sizes]
        of_offsets = [curvature / self.class_count for curvature in of_weights]
        return of_weights + of_offsets * self.class_count
