"""The scores of some rows, and Bayes' rule, which turns them into probabilities:

P(class | row) = exp(score(class)) / Σ exp(score(each class))
"""

from __future__ import annotations

from math import exp, log

from ..hints import Logs

FAR = 1e5  # Past this size, the rounding in a score would show in the posterior.
CLOSE = 1e-8  # Within this gap, rounding could pick the label.
UNSURE = -1  # in place of a row's winner, until the row has been scored with care

# What a caller needs of the scores. The less that is, the quicker they can be found.
Need = str
JOINT = "the logs of P(class) · P(row | class)"
ODDS = "those logs, less any constant"
WINNERS = "only the position of the best"


class Scores:
    """For each row, the score of each class, and the position of the best."""

    def __init__(self, by_row: list[Logs], winners: list[int]) -> None:
        self.by_row = by_row
        self.winners = winners

    def replace(self, index: int, scores: list[float]) -> None:
        self.by_row[index] = scores
        self.winners[index] = scores.index(max(scores))

    def as_lists(self) -> list[list[float]]:
        return list(map(list, self.by_row))

    def posteriors(self) -> list[list[float]]:
        """P(class | row). Taking the best score out first gives it odds of 1, so not all are 0."""
        table = []
        for scores, winner in zip(self.by_row, self.winners):
            best = scores[winner]
            odds = []
            for score in scores:  # For a few classes, a loop is quicker than a comprehension.
                odds.append(exp(score - best))
            evidence = sum(odds, 0.0)
            shares = []
            for share in odds:
                shares.append(share / evidence)
            table.append(shares)
        return table

    def log_posteriors(self) -> list[list[float]]:
        table = []
        for scores in self.as_lists():
            best = max(scores)
            log_evidence = log(sum([exp(score - best) for score in scores]))
            table.append([score - best - log_evidence for score in scores])
        return table


def clear_winners(by_row: list[Logs], class_count: int) -> list[int]:
    """The position of each row's best score, or UNSURE where that is huge, NaN or nearly tied."""
    if class_count == 2:
        return clear_winners_of_two(by_row)
    winners = []
    for scores in by_row:
        ranked = sorted(scores)
        best = ranked[-1]
        if abs(best) < FAR and (class_count == 1 or best - ranked[-2] > CLOSE):
            winners.append(scores.index(best))
        else:
            winners.append(UNSURE)
    return winners


def clear_winners_of_two(by_row: list[Logs]) -> list[int]:
    """The commonest case needs no sort."""
    winners = []
    for first, second in by_row:
        if first - second > CLOSE and abs(first) < FAR:
            winners.append(0)
        elif second - first > CLOSE and abs(second) < FAR:
            winners.append(1)
        else:
            winners.append(UNSURE)
    return winners
