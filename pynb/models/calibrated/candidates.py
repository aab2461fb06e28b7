"""Which classes each row is compared with in the regression: a sampled softmax.

Among many classes, most are no rivals for a given row, and teach nothing. So a row meets only some
*candidates*: its true class, and others that are drawn with a chance q that rises with their score.
Taking log q off each candidate's score makes up for the draw.
"""

from __future__ import annotations

from math import log
from operator import sub

from ...hints import ByClass, Sequence
from ...inputs.lists import flattened
from ...learning.counting import tally
from ...vectors import maxima

# The chances go by this power of the odds, as the weights that gave the odds are yet to move.
SOFTNESS = 0.6
# The scores may be sure and wrong, as where columns repeat each other. So the draw is widened
# until it would have missed the true class in no more than this share of the rows.
MISSED_SHARE = 0.1
GOLDEN_RATIO = 0.6180339887  # The fractions of its multiples are spread evenly from 0 to 1.
ABOVE_ZERO = 1e-9  # keeps the log of such a fraction finite


class Candidates:
    """The rows in which one class is a candidate, and the log of its chance to be drawn in each."""

    def __init__(self, rows: Sequence[int], log_chances: Sequence[float]) -> None:
        self.rows = rows
        self.log_chances = log_chances


def every_candidate(classes: int, rows: int) -> list[Candidates]:
    return [Candidates(range(rows), [0.0] * rows)] * classes


def drawn_candidates(scores: ByClass, truths: Sequence[int], wanted: int) -> list[Candidates]:
    """For each class, its candidates. There are about `wanted` in all, or more.

    `scores[k][i]` is the score of class k in row i, and `truths[i]` is the row's true class.
    """
    log_odds = softened_log_odds(scores)
    priorities = priorities_for(log_odds)
    true_priorities = sorted([priorities[k][i] for i, k in enumerate(truths)])
    threshold = min(
        sorted(flattened(priorities))[-wanted], true_priorities[int(MISSED_SHARE * len(truths))]
    )
    drawn = []
    for k, own in enumerate(priorities):
        drawn.append(
            [i for i, priority in enumerate(own) if priority >= threshold or truths[i] == k]
        )

    classes_met = tally(flattened(drawn))
    candidates = []
    for rows, own in zip(drawn, log_odds):
        rows = [i for i in rows if classes_met[i] > 1]  # A row without a rival teaches nothing.
        candidates.append(Candidates(rows, [min(own[i] - threshold, 0) for i in rows]))
    return candidates


def softened_log_odds(scores: ByClass) -> ByClass:
    """Of each class against the row's best. Every class keeps odds of 1 / classes at least."""
    best = maxima(scores)
    floor = -log(len(scores)) / SOFTNESS
    return [[SOFTNESS * (x if x > floor else floor) for x in map(sub, own, best)] for own in scores]


def priorities_for(log_odds: ByClass) -> ByClass:
    """log(odds / u), where u looks uniform from 0 to 1 but is the same in every run.

    The chance that it exceeds a threshold t is min(odds / exp(t), 1).
    """
    priorities = []
    for k, own in enumerate(log_odds):
        numbered = enumerate(own, 1 + k * len(own))
        priorities.append([x - log(n * n * GOLDEN_RATIO % 1.0 + ABOVE_ZERO) for n, x in numbered])
    return priorities
