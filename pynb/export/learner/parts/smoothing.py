"""P(feature | class) = (count + alpha) / (total + alpha * outcomes)."""

from math import log

from .values import INFINITY


def smoothed_log(count, total, alpha, outcomes):
    if not total + alpha:
        raise ValueError("a class with no counts has probabilities of 0 / 0; use alpha above 0")
    if not count + alpha:
        return -INFINITY
    return log(count + alpha) - log(total + alpha * outcomes)
