"""What the report shows of a model and its rows, as numbers."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from operator import mul
from statistics import NormalDist, fmean
from typing import Any

from ...classifier import Classifier

LEAST_ROWS, LEAST_SHARE = 5, 0.02  # Of its class, for a feature to be more than an accident.


def bell_of(values: Sequence[float]) -> NormalDist:
    mean = fmean(values or [0])
    return NormalDist(mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values) or 1))


def telling(model: Classifier, label: str, rows: Sequence[Any]) -> list[tuple[Any, float]]:
    """The class's top features, less those that few of its rows have."""
    counts: Counter[Any] = Counter()
    for row in rows:
        for key in model.explain(row).terms:
            cell = row[key] if isinstance(key, int) else ""  # Or else the key is a word.
            counts.update([key, (key, cell if isinstance(cell, str) else cell > 0)] if cell != 0 else [])
    least = max(min(LEAST_ROWS, len(rows) / 2), LEAST_SHARE * len(rows))
    return [(key, log) for key, log in model.top_features(label, 10**9) if counts[key] >= least and log > 0.1]


def most_correlated(rows: list[Any], bells: dict[int, list[NormalDist]]) -> tuple[float, int, int]:
    """The strongest correlation within classes, and its two columns.

    A row comes after its class's number, and `bells` are by column and class.
    """
    # In deviations from the mean of the row's own class. A missing value counts for nothing.
    residuals, squares, present = {}, {}, {}
    for j in bells:
        cells = [(bells[j][k], row[j]) for k, row in rows]
        present[j] = [x is not None and bell.stdev > 0 for bell, x in cells]
        residuals[j] = [has and (x - bell.mean) / bell.stdev for has, (bell, x) in zip(present[j], cells)]
        squares[j] = [z * z for z in residuals[j]]
    found = [(0.0, 0, 0)]
    for a, b in combinations(sorted(bells), 2):
        size = math.sqrt(sum(map(mul, squares[a], present[b])) * sum(map(mul, squares[b], present[a])))
        if size and sum(map(mul, present[a], present[b])) >= LEAST_ROWS:
            found.append((sum(map(mul, residuals[a], residuals[b])) / size, a, b))
    return max(found, key=lambda entry: abs(entry[0]))


def reliability(confidences: Sequence[tuple[float, bool]]) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that has rows: their mean confidence, their accuracy, and their number."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for chance, right in confidences:
        bins.setdefault(min(int(chance * 10), 9), []).append((chance, right))
    groups = (zip(*bins[tenth]) for tenth in sorted(bins))
    return [(fmean(chances), fmean(rights), len(rights)) for chances, rights in groups]
