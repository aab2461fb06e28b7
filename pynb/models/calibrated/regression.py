"""A logistic regression whose features are the terms of Naive Bayes.

    score(class) = log prior + trust · Σ (weight(term) + tilt(term, class)) · term(class)

A *point* lists each term's weight, and then each class's tilts. No weight is negative, and a term's tilts
sum to 0.

Among many classes, most are no rivals for a given row, and teach nothing. So a row meets only some
*candidates*: its true class, and others drawn with a chance q that rises with their score. Taking log q off
each candidate's score makes up for the draw.
"""

from __future__ import annotations

from itertools import compress, islice, repeat
from math import ceil, exp, hypot, inf, log, sqrt
from operator import add, mul, sub

from ...cells import Matrix, flattened, tally
from ...hints import Any, ByClass, ByRow, Counts, Logs, Vector
from ...rows import by_class
from .bins import GOLDEN

MOST_STEPS = 30
LEAST_GAIN = 0.001  # of the loss, that a step of the usual cost must promise
OVERHEAD, USUAL_COST = 20, 25_000  # A step costs candidates × (terms + OVERHEAD).
SOFTNESS = (
    0.6  # The draw goes by this power of the odds, as the weights that gave them are yet to move.
)


def inner(first: Vector, second: Vector) -> float:
    return sum(map(mul, first, second))  # type: ignore[no-any-return]


def moved(point: Vector, distance: float, direction: Vector) -> list[float]:
    return [x + distance * step for x, step in zip(point, direction)]


def drawn(scores: ByClass, truths: list[int], wanted: int) -> list[Counts]:
    """For each class, the rows in which it is a candidate, each with the log of its chance to be drawn.

    The scores may be sure and wrong, as where columns repeat each other. So every class keeps some chance,
    and more than `wanted` are drawn until, in nine rows of ten, the true class would have been among them.
    """
    tops, size, low = list(map(max, *scores)), len(truths), -log(len(scores)) / SOFTNESS
    logs = [
        [SOFTNESS * (gap if gap > low else low) for gap in map(sub, own, tops)] for own in scores
    ]
    lots = [x - log(n * n * GOLDEN % 1.0 + 1e-9) for n, x in enumerate(flattened(logs), 1)]
    true_lots, classes = (
        sorted([lots[k * size + i] for i, k in enumerate(truths)]),
        range(len(scores)),
    )
    bar = min(sorted(lots)[-wanted], true_lots[size // 10]) if wanted < len(lots) else -inf
    members = [
        [i for i in range(size) if lots[k * size + i] >= bar or truths[i] == k] for k in classes
    ]
    rivals = tally(flattened(members))  # A row whose true class has no rival is left out.
    return [
        {i: min(own[i] - bar, 0) for i in rows if rivals[i] > 1} for own, rows in zip(logs, members)
    ]


class Regression:
    """`terms[j][i][k]` is term j of row i, for class k. The candidates are listed class by class."""

    def __init__(
        self, terms: list[ByRow], truths: list[int], trust: float, priors: Logs, weight: float
    ):
        """The draw goes by the scores that the terms would give if all had this weight."""
        self.trust, self.width, self.size = trust, len(terms), len(truths)
        log_priors = [log(share) if share else -1e3 for share in priors]
        every, self.by_row, self.by_term = list(zip(*terms)), [], []  # by row, term and class
        sums = zip(*[map(sum, zip(*row)) for row in every])
        scores = [[x + trust * weight * total for total in own] for x, own in zip(log_priors, sums)]
        wanted = max(
            2 * USUAL_COST // (self.width + OVERHEAD), ceil(self.size * (1 + log(len(priors))))
        )
        chances = drawn(scores, truths, wanted)
        self.rows = flattened(chances)  # each candidate's row, and whether it is the true class
        self.hits = [truths[i] == k for k, rows in enumerate(chances) for i in rows]
        for k, rows in enumerate(chances):
            own = [tuple([term[k] for term in every[i]]) for i in rows]
            self.by_row.append(Matrix(own, [log_priors[k] - chance for chance in rows.values()]))
            self.by_term.append(Matrix(zip(*own) if own else [()] * self.width, repeat(0.0)))

    def log_probabilities(self, point: Vector) -> list[float]:
        """Of each candidate, among those of its row."""
        point, width = [self.trust * x for x in point], self.width
        weights = [
            list(map(add, point, point[k : k + width])) for k in range(width, len(point), width)
        ]
        scores = flattened(map(Matrix.times, self.by_row, weights))
        tops, evidence = [-inf] * self.size, [1e-300] * self.size
        for i, score in zip(self.rows, scores):
            if score > tops[i]:
                tops[i] = score
        for i, score in zip(self.rows, scores):
            evidence[i] += exp(score - tops[i])
        log_evidence = list(map(add, tops, map(log, evidence)))
        return [score - log_evidence[i] for i, score in zip(self.rows, scores)]

    def fit(
        self, targets: Vector, totals: Vector, start: Vector, stiffness: Vector, free: Vector
    ) -> Vector:
        """The point with the least −Σ target · log probability + Σ stiffness · (point − start)² / 2.

        Each candidate has a target, and the total of those of its row. Only the `free` coordinates move.
        """
        classes = len(self.by_row)

        def loss_and_slope(point: Vector) -> tuple[float, list[float]]:
            logs = self.log_probabilities(point)
            errors = map(sub, map(mul, map(exp, logs), totals), targets)
            slopes = [
                terms.times(tuple(islice(errors, len(terms.rows[0])))) for terms in self.by_term
            ]
            shared = list(map(sum, zip(*slopes)))
            slope = shared + flattened([moved(own, -1 / classes, shared) for own in slopes])
            offsets = list(map(sub, point, start))
            pulls = list(map(mul, stiffness, offsets))
            return inner(pulls, offsets) / 2 - inner(targets, logs), moved(pulls, self.trust, slope)

        # The loss bends most along large terms, so steps along those are scaled down.
        unit = 0.2 * self.trust**2 * sum(targets) / len(targets)
        bends = [
            unit * sum(squares) for squares in zip(*[terms.constants for terms in self.by_term])
        ]
        bends += [bend / classes for bend in bends] * classes
        scales = [moves / (bend + pull) for moves, bend, pull in zip(free, bends, stiffness)]
        cost = min(max(len(targets) * (self.width + OVERHEAD) / USUAL_COST, 1), 20)
        return minimized(loss_and_slope, start, scales, self.width, LEAST_GAIN * cost)

    def curvature(self, point: Vector, counts: Vector) -> list[float]:
        """How sharply the loss bends along each weight, going by each row's two likeliest candidates."""
        terms, gaps = flattened([own.rows for own in self.by_row]), []
        for i, candidates in by_class(self.rows, zip(self.log_probabilities(point), terms)).items():
            (_, rival), (top, best) = sorted(candidates)[-2:]
            doubt = self.trust * sqrt(counts[i] * exp(top) * abs(1 - exp(top)))
            gaps.append([doubt * (a - b) for a, b in zip(best, rival)])
        return [hypot(*own) ** 2 for own in zip(*gaps)]


def minimized(
    function: Any, point: Vector, scales: Vector, bounded: int, least_gain: float
) -> Vector:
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
        free = [x > 0 or rise < 0 for x, rise in zip(point[:bounded], slope)] + list(
            scales[bounded:]
        )
        step = newton_step(slope, history[-4:], scales, free)
        promise = -inner(step, slope)
        if promise <= 1e-6 + least_gain * min(first_loss - loss, abs(loss)):
            break
        # Terms that repeat each other make a first step far too long. It shows by promising too much.
        trial = moved(point, distance if history else min(abs(loss) / promise / 2, 1), step)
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
    undone, size, slope, scales = [], 0.0, list(compress(slope, free)), list(compress(scales, free))
    for step, change in reversed(history):
        step, change = list(compress(step, free)), list(compress(change, free))
        bend = inner(step, change)
        if bend > 1e-9:
            size = size or bend / inner(change, list(map(mul, change, scales)))
            share = inner(step, slope) / bend
            slope = moved(slope, -share, change)
            undone.append((step, change, bend, share))
    uphill = [(size or 1.0) * scale * rise for scale, rise in zip(scales, slope)]
    for step, change, bend, share in reversed(undone):
        uphill = moved(uphill, share - inner(change, uphill) / bend, step)
    return [-uphill.pop() if moves else 0.0 for moves in free[::-1]][::-1]
