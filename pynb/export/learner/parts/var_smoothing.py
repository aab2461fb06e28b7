"""scikit-learn's rule: each variance gains a share of the largest variance of any column."""

from __future__ import annotations

from math import sqrt

from ....hints import Label
from .model import PARTS
from .moments import Numbers
from .values import as_number


def smooth_curves(columns: list[Numbers], classes: list[Label], share: float) -> None:
    columns = [column for column in columns if column.statistics]
    wholes = [column.overall() for column in columns]
    largest = max([0.0] + [whole.squares / whole.weight for whole in wholes])
    added = as_number("var_smoothing", share, 0) * largest
    for column, whole in zip(columns, wholes):
        column.curves = []
        for label in classes:
            own = column.statistics.get(label, whole)
            weight = own.weight if own is whole else own.weight - column.ddof
            variance = added + (own.squares / weight if weight > 0 else 0)
            if not variance:
                raise ValueError("a variance stays 0; use var_smoothing=None")
            column.curves.append((own.mean, sqrt(variance)))


PARTS["var_smoothing"] = smooth_curves
