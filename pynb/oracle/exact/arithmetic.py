"""Logs and exponentials of fractions, carried so far that only the last rounding shows.

Given floats, they work in floats.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import Union

from ...errors import PynbError

DIGITS = 40  # A float has 17, which leaves 23 for the digits that cancel between two scores.
LOWEST_EXPONENT = -800  # e to this power is far below the smallest float.
PI = Fraction("3.1415926535897932384626433832795028841971")

Number = Union[Fraction, float]  # among fractions, a float only where it is infinite or 0/0


@lru_cache(maxsize=4096)
def _ln(numerator: int, denominator: int, digits: int) -> Fraction:
    context = Context(prec=digits, traps=[])
    return Fraction(context.ln(context.divide(numerator, denominator)))


def log(base: Number, power: Number = 1) -> Number:
    """Return log(base ** power). A base of NaN stands for 0/0; any base to the power 0 is 1."""
    if power == 0 or base == 1:
        return 0
    if base != base:  # NaN
        raise PynbError("the query needs a probability that is 0/0: use an alpha above 0")
    if base == 0:
        return -inf if power > 0 else inf
    if isinstance(base, float):
        return power * math.log(base)
    # The power multiplies the error of the log, so each of its digits costs one more.
    digits = DIGITS + len(str(int(power)))
    return power * _ln(base.numerator, base.denominator, digits)


def total(logs: Sequence[Number]) -> Number:
    """Add logs. Among fractions a float is infinite, and so decides the sum alone."""
    floats = [term for term in logs if type(term) is float]
    return sum(floats) if floats else sum(logs)


def posterior(scores: Sequence[Number]) -> list[float]:
    """Bayes' rule, from the log of each class's joint probability.

    >>> posterior([log(Fraction(1, 10)), log(Fraction(3, 10)), log(Fraction(0))])
    [0.25, 0.75, 0.0]
    """
    best = max(scores)
    if best == -inf:
        raise PynbError("the query is impossible in every class: use an alpha above 0")
    if best == inf:
        if scores.count(inf) > 1:
            raise PynbError("several classes score infinity: use an alpha above 0")
        return [float(score == inf) for score in scores]
    odds = [0 if score == -inf else _exp(score - best) for score in scores]
    evidence = sum(odds)
    return [float(share / evidence) for share in odds]


def _exp(x: Number) -> Number:
    if isinstance(x, float):
        return math.exp(x)
    if x < LOWEST_EXPONENT:
        return 0
    context = Context(prec=DIGITS, traps=[])
    return Fraction(context.exp(context.divide(x.numerator, x.denominator)))
