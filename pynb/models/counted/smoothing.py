"""Additive smoothing: Laplace's for alpha = 1, and Lidstone's for any other.

P(feature | class) = (count + alpha) / (total + alpha · outcomes)
"""

from __future__ import annotations

from math import log

from ...hints import Logs, Sequence
from ...probability import log_ratio

SAFE_PART = 1e-100  # Above this, dividing by a total cannot underflow.


class Smoothing:
    """Turns a feature's count in each class into its log probability in each.

    >>> smoothing = Smoothing(totals=[3, 8], alpha=1, outcomes=2)
    >>> [round(x, 3) for x in smoothing.logs([3, 0])]  # 4/5 and 1/10
    [-0.223, -2.303]
    """

    is_separable = True  # whether a class's log depends on that class's count alone

    def __init__(self, totals: list[float], alpha: float, outcomes: int) -> None:
        self.totals = totals
        self.alpha = alpha
        self.padding = alpha * outcomes

    def logs(self, counts: Sequence[float]) -> Logs:
        logs = []
        for count, total in zip(counts, self.totals):
            part = count + self.alpha
            whole = total + self.padding
            logs.append(log(part / whole) if part > SAFE_PART else log_ratio(part, whole))
        return logs

    def written(self, counts: Sequence[float], power: float = 1) -> list[str]:
        """The same as fractions, for a calculation by hand."""
        fractions = [
            f"({count:.10g} + {self.alpha:.10g}) / ({total:.10g} + {self.padding:.10g})"
            for count, total in zip(counts, self.totals)
        ]
        if power == 1:
            return fractions
        return [f"({fraction})^{power:.10g}" for fraction in fractions]
