"""P(feature | class) = (count + alpha) / (total + alpha * outcomes)."""

from math import log

from .values import INFINITY


def log_of_whole(total: float, alpha: float, outcomes: float) -> float:
    if not total + alpha:
        raise ValueError("a class with no counts has probabilities of 0 / 0; use alpha above 0")
    return log(total + alpha * outcomes)


def log_share(count: float, total: float, alpha: float, outcomes: float) -> float:  #: categories
    whole = log_of_whole(total, alpha, outcomes)
    return log(count + alpha) - whole if count + alpha else -INFINITY


# Many at once, for speed. Each count goes with the log of its own whole.
def log_shares(counts: list[float], alpha: float, log_wholes: list[float]) -> list[float]:
    pairs = zip(counts, log_wholes)
    return [log(count + alpha) - whole if count + alpha else -INFINITY for count, whole in pairs]
