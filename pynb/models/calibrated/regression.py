"""A logistic regression whose features are the terms of Naive Bayes.

    score(class) = log prior + trust · Σ (weight(term) + tilt(term, class)) · term(class)

A *point* lists each term's weight, and then each class's tilts. No weight is negative, and a term's tilts sum to 0.
Everything works on a whole column of rows at a time.
"""

from __future__ import annotations

from itertools import repeat
from math import dist, exp, log
from operator import add, mul, sub

from ...cells import flattened
from .minimizing import inner, minimized, moved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Iterable, Logs, Sequence
    from .minimizing import Vector

    ByClass = Sequence[Vector]  # a number for each class, and then for each row

LEAST_GAIN = 0.001  # of the loss, that a step of the usual cost must promise
USUAL_COST = 50_000  # rows × terms × classes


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
        scores = [
            rows.times(list(map(add, point, point[width * k : width * (k + 1)])), prior)
            for k, (rows, prior) in enumerate(zip(self.by_row, self.log_priors), 1)
        ]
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
            errors = [
                list(map(sub, map(mul, map(exp, own), totals), hits)) for own, hits in zip(logs, targets)
            ]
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
