"""The regression for two classes, where only the intercept has offsets.

Then only the difference of the two scores matters, which more than halves the work:

    z = score(second) − score(first)
    P(second | row) = 1 / (1 + exp(−z))
"""

from __future__ import annotations

from math import exp, hypot, log, log1p, sqrt
from operator import add, mul, sub

from ...hints import ByClass, Sequence, Vector
from ...vectors import Matrix
from .regression import Regression, errors_of


class TwoClassRegression(Regression):
    """Both classes are candidates in every row. `terms[j][k][i]` is term j, class k, row i."""

    def __init__(
        self, terms: Sequence[ByClass], truths: Sequence[int], priors: Vector, trust: float
    ) -> None:
        self.prior_log_odds = log(priors[1]) - log(priors[0])
        self.differences = [tuple(map(sub, second, first)) for first, second in terms]
        self.by_term = Matrix(self.differences)
        self.by_row = Matrix(zip(*self.differences))
        rows = list(range(len(truths))) * 2
        is_true = [truth == k for k in (0, 1) for truth in truths]
        intercept_size = len(truths)
        super().__init__(rows, is_true, [intercept_size, *self.by_term.half_squares[1:]], 2, trust)

    def log_probabilities(self, point: Vector) -> list[float]:
        width = self.term_count
        weights = [self.trust * weight for weight in point[:width]]
        first_intercept = point[width]
        second_intercept = point[2 * width]
        intercept = self.trust * (second_intercept - first_intercept)
        log_odds = self.by_row.times(weights, plus=self.prior_log_odds + intercept)
        # −log(1 + exp(z)), in a form that cannot overflow.
        of_first = [-z - log1p(exp(-z)) if z > 0.0 else -log1p(exp(z)) for z in log_odds]
        return of_first + list(map(add, of_first, log_odds))

    def gradient(self, logs: Vector, targets: Vector, totals: Vector) -> list[float]:
        """In each row, the first class's error is the negative of the second's."""
        half = len(logs) // 2
        of_second = errors_of(logs[half:], targets[half:], totals[half:])
        intercept = sum(of_second)
        fixed = [0.0] * (self.term_count - 1)  # for the other terms' offsets, which stay at 0
        return [*self.by_term.times(of_second), -intercept, *fixed, intercept, *fixed]

    def curvatures(self, point: Vector, counts: Vector) -> list[float]:
        of_first = map(exp, self.log_probabilities(point))
        scales = [self.trust * sqrt(n * p * (1 - p)) for n, p in zip(counts, of_first)]
        along_weights = [hypot(*map(mul, scales, own)) ** 2 for own in self.differences[1:]]
        return [hypot(*scales) ** 2, *along_weights]
