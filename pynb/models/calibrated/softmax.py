"""The regression for any number of classes, each of which is a candidate in some of the rows."""

from __future__ import annotations

from itertools import repeat
from math import ceil, exp, hypot, inf, log, sqrt
from operator import add, mul, sub

from ...hints import ByClass, Sequence, Vector
from ...inputs.lists import flattened
from ...vectors import Matrix, moved
from .candidates import Candidates, drawn_candidates, every_candidate
from .regression import OVERHEAD, USUAL_COST, Regression, errors_of

RULED_OUT = -1e3  # stands for the log of a prior of 0, and keeps the arithmetic finite
TINY = 1e-300  # keeps the log finite for a row that has no candidates


def candidates_wanted(rows: int, terms: int, classes: int) -> int:
    """As many as twice the usual cost allows, but at least 1 + log(classes) for each row."""
    affordable = 2 * USUAL_COST // (terms + OVERHEAD)
    return max(affordable, ceil(rows * (1 + log(classes))))


class ClassFeatures:
    """One class's terms, in the rows where it is a candidate."""

    def __init__(self, terms: Sequence[Vector], candidates: Candidates, log_prior: float) -> None:
        if len(candidates.rows) < len(terms[0]):
            terms = [tuple(map(term.__getitem__, candidates.rows)) for term in terms]
        self.size = len(candidates.rows)
        self.by_term = Matrix(terms)
        self.by_row = Matrix(zip(*terms))
        self.base_scores = [log_prior - log_chance for log_chance in candidates.log_chances]


class SoftmaxRegression(Regression):
    """Each row's probabilities are the softmax of its candidates' scores.

    terms: `terms[j][k][i]` is term j, for class k, in row i.
    truths: the true class of each row.
    priors: the share of each class.
    starting_weight: candidates are drawn by the scores that they have if all terms weigh this.
    """

    def __init__(
        self,
        terms: Sequence[ByClass],
        truths: Sequence[int],
        priors: Vector,
        trust: float,
        starting_weight: float,
    ) -> None:
        self.row_count = len(truths)
        log_priors = [log(prior) if prior else RULED_OUT for prior in priors]
        terms_by_class = list(zip(*terms))

        wanted = candidates_wanted(len(truths), len(terms), len(priors))
        if wanted >= len(truths) * len(priors):
            candidates = every_candidate(len(priors), len(truths))
        else:
            weight = trust * starting_weight
            scores = []
            for log_prior, own in zip(log_priors, terms_by_class):
                scores.append([log_prior + weight * total for total in map(sum, zip(*own))])
            candidates = drawn_candidates(scores, truths, wanted)

        self.classes = list(map(ClassFeatures, terms_by_class, candidates, log_priors))
        rows = flattened([own.rows for own in candidates])
        is_true = [truths[i] == k for k, own in enumerate(candidates) for i in own.rows]
        sizes = zip(*[features.by_term.half_squares for features in self.classes])
        super().__init__(rows, is_true, list(map(sum, sizes)), len(priors), trust)

    def log_probabilities(self, point: Vector) -> list[float]:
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

    def gradient(self, logs: Vector, targets: Vector, totals: Vector) -> list[float]:
        errors = errors_of(logs, targets, totals)
        by_class = []
        start = 0
        for features in self.classes:
            by_class.append(features.by_term.times(errors[start : start + features.size]))
            start += features.size
        along_weights: list[float] = list(map(sum, zip(*by_class)))
        # Taking off their mean keeps the sum of each term's offsets at 0.
        along_offsets = [moved(own, -1 / len(by_class), along_weights) for own in by_class]
        return along_weights + flattened(along_offsets)

    def curvatures(self, point: Vector, counts: Vector) -> list[float]:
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
