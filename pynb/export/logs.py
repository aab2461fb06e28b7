"""Logs in the form in which a predictor holds them.

A constant added to every class changes no probability. So each list of logs is lowered until its
best is 0, which makes it short to write, and precise in 32 bits.
"""

from __future__ import annotations

from math import inf

from ..hints import Logs

DECIMALS = 9  # of a log, so that a thousand of them still give a probability to 1e-6


def lowered(logs: Logs) -> list[float]:
    """The logs less their best. One class at +∞ rules the others out, and two rule all out.

    >>> lowered([-3.0, -1.0]), lowered([inf, 5.0]), lowered([inf, inf])
    ([-2.0, 0.0], [0.0, -inf], [-inf, -inf])
    """
    best = max(logs)
    if best == inf and list(logs).count(inf) == 1:
        return [0.0 if log == inf else -inf for log in logs]
    if best in (inf, -inf):
        return [-inf] * len(logs)
    return [log - best for log in logs]


def rounded(logs: Logs, decimals: int = DECIMALS) -> list[float]:
    return [round(log, decimals) or 0 for log in logs]  # 0 is shorter to write than 0.0 or −0.0.


def compact(logs: Logs, decimals: int = DECIMALS) -> list[float]:
    """The logs lowered and rounded. If that leaves only zeros, the list is empty."""
    logs = rounded(lowered(logs), decimals)
    return logs if any(logs) else []
