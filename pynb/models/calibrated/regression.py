"""A multinomial logistic regression whose features are the terms of Naive Bayes.

    score(class) = log prior + trust · Σ (weight(term) + offset(term, class)) · term(class)
    P(class | row) = exp(score(class)) / Σ exp(score(each candidate))

No weight is negative, and a term's offsets sum to 0. A *point* holds them all in one vector: each
term's weight, then the first class's offsets, then the second's, and so on.
"""

from __future__ import annotations

from itertools import repeat
from math import ceil, exp, hypot, inf, log, sqrt
from operator import add, mul, sub

from ...cells import flattened
from ...hints import ByClass, Sequence, Vector
from . import lbfgs
from .candidates import Candidates, drawn_candidates, every_candidate
from .prior import Prior
from .vectors import Matrix, dot, moved

# A step of the search costs about candidates × (terms + OVERHEAD) multiplications.
OVERHEAD = 20
USUAL_COST = 25_000
TOLERANCE = 0.001  # of the search, at the usual cost. A dearer search ends sooner,
MOST_HASTE = 20  # but with no more than this many times the tolerance.
TYPICAL_VARIANCE = 0.2  # of a label, p · (1 − p), for the first guess at the curvature
RULED_OUT = -1e3  # stands for the log of a prior of 0, and keeps the arithmetic finite
TINY = 1e-300  # keeps the log finite for a row that has no candidates


class ClassFeatures:
    """One class's terms, in the rows where it is a candidate."""

    def __init__(self, terms: Sequence[Vector], candidates: Candidates, log_prior: float) -> None:
        if len(candidates.rows) < len(terms[0]):
            terms = [tuple(map(term.__getitem__, candidates.rows)) for term in terms]
        self.size = len(candidates.rows)
        self.by_term = Matrix(terms)
        self.by_row = Matrix(zip(*terms))
        self.base_scores = [log_prior - log_chance for log_chance in candidates.log_chances]


class Regression:
    """The loss and its derivatives, for some rows.

    terms: `terms[j][k][i]` is term j, for class k, in row i. Term 0 is the intercept.
    truths: the true class of each row.
    starting_weight: candidates are drawn by the scores that they have if all terms weigh this.

    The candidates stand in one list, class after class. `rows` has the row of each, and `is_true`
    says whether it is that row's true class.
    """

    def __init__(
        self,
        terms: Sequence[ByClass],
        truths: Sequence[int],
        priors: Vector,
        trust: float,
        starting_weight: float,
    ) -> None:
        self.trust = trust
        self.term_count = len(terms)
        self.row_count = len(truths)
        log_priors = [log(prior) if prior else RULED_OUT for prior in priors]
        terms_by_class = list(zip(*terms))

        affordable = 2 * USUAL_COST // (self.term_count + OVERHEAD)
        wanted = max(affordable, ceil(self.row_count * (1 + log(len(priors)))))
        if wanted >= self.row_count * len(priors):
            candidates = every_candidate(len(priors), self.row_count)
        else:
            weight = trust * starting_weight
            scores = []
            for log_prior, own in zip(log_priors, terms_by_class):
                scores.append([log_prior + weight * total for total in map(sum, zip(*own))])
            candidates = drawn_candidates(scores, truths, wanted)

        self.classes = list(map(ClassFeatures, terms_by_class, candidates, log_priors))
        self.rows: list[int] = flattened([own.rows for own in candidates])
        self.is_true = [truths[i] == k for k, own in enumerate(candidates) for i in own.rows]

    def log_probabilities(self, point: Vector) -> list[float]:
        """Of each candidate, among those of its row."""
        width = self.term_count
        point = [self.trust * x for x in point]
        scores: list[float] = []
        for k, features in enumerate(self.classes, 1):
            offsets = point[k * width : (k + 1) * width]
            weights = list(map(add, point, offsets))
            scores += map(add, features.base_scores, features.by_row.times(weights))

        # The log of each row's sum of exp(score). Taking out the best score prevents overflow.
        best = [-inf] * self.row_count
        for i, score in zip(self.rows, scores):
            if score > best[i]:
                best[i] = score
        sums = [TINY] * self.row_count
        for i, score in zip(self.rows, scores):
            sums[i] += exp(score - best[i])
        log_sums = list(map(add, best, map(log, sums)))
        return [score - log_sums[i] for i, score in zip(self.rows, scores)]

    def gradient(self, errors: Vector) -> list[float]:
        """Σ error · term, along each coordinate of a point. It lacks the factor `trust`.

        A candidate's error is its expected count less its target.
        """
        by_class = []
        start = 0
        for features in self.classes:
            by_class.append(features.by_term.times(errors[start : start + features.size]))
            start += features.size
        along_weights: list[float] = list(map(sum, zip(*by_class)))
        # Taking off their mean keeps the sum of each term's offsets at 0.
        along_offsets = [moved(own, -1 / len(by_class), along_weights) for own in by_class]
        return along_weights + flattened(along_offsets)

    def fit(
        self,
        targets: Vector,
        totals: Vector,
        prior: Prior,
        is_free: Sequence[bool],
    ) -> Vector:
        """The point with the least loss. Only the coordinates that are free move.

            loss = −Σ target · log P(candidate) + the prior's penalty

        Each candidate has a target, and in `totals` the sum of the targets of its row.
        """

        def loss_and_gradient(point: Vector) -> tuple[float, Vector]:
            logs = self.log_probabilities(point)
            expected = map(mul, map(exp, logs), totals)
            errors = tuple(map(sub, expected, targets))
            penalty, penalty_gradient = prior.penalty_and_gradient(point)
            loss = penalty - dot(targets, logs)
            return loss, moved(penalty_gradient, self.trust, self.gradient(errors))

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
        half_squares = [features.by_term.half_squares for features in self.classes]
        of_weights = [unit * sum(own) for own in zip(*half_squares)]
        of_offsets = [curvature / len(self.classes) for curvature in of_weights]
        return of_weights + of_offsets * len(self.classes)

    def curvatures(self, point: Vector, counts: Vector) -> list[float]:
        """The loss's second derivative along each weight, where row i counts `counts[i]` times.

        It goes by each row's two likeliest candidates. If the likeliest has the probability p, it
        is Σ count · p · (1 − p) · (trust · the difference of their terms)².

        The intercept's weight makes no difference. Its place has the curvature along its offsets,
        for which the difference of the terms is 1.
        """
        terms = flattened([features.by_row.rows for features in self.classes])
        logs = self.log_probabilities(point)
        by_row: dict[int, list[int]] = {}
        for candidate in sorted(range(len(logs)), key=logs.__getitem__, reverse=True):
            by_row.setdefault(self.rows[candidate], []).append(candidate)
        differences = []
        scales = []
        for i, (best, rival, *_) in by_row.items():
            p = exp(logs[best])
            scale = self.trust * sqrt(counts[i] * p * abs(1 - p))
            scales.append(scale)
            differences.append(map(mul, map(sub, terms[best], terms[rival]), repeat(scale)))
        along_weights = [hypot(*own) ** 2 for own in zip(*differences)]
        return [hypot(*scales) ** 2, *along_weights[1:]]
