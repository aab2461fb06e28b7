"""What the report shows of a model and its rows, as numbers. A row comes with its class's position."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import mul
from statistics import fmean
from typing import Any, NamedTuple

from ...tables import Lookup, Part, Weights, Words

Rows = Sequence[tuple[int, Any]]
LEAST_ROWS, LEAST_SHARE = 5, 0.02  # Of its class, for a feature to be more than an accident.


class Bell(NamedTuple):
    mean: float
    deviation: float

    def log_density(self, x: float) -> float:
        z = min(abs(x - self.mean) / self.deviation, 1e100)
        return -z * z / 2 - math.log(self.deviation * math.sqrt(math.tau))


def bell_of(values: Sequence[float]) -> Bell:
    mean = fmean(values or [0])
    return Bell(mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values) or 1))


class Telling(NamedTuple):
    sort: str
    column: Any
    value: Any
    ratio: float  # The share of the class's rows that have it, over that of the other rows.


def telling(parts: Sequence[Part], rows: Rows, classes: Sequence[int]) -> Iterator[list[Telling]]:
    """For each class, the common features that the model counts in its favour, the weightiest first."""
    sizes = Counter(k for k, _ in rows)
    found: list[list[tuple[float, Telling]]] = [[] for _ in classes]
    for sort, column, logs, features in _features(parts, [row for _, row in rows]):
        by_class = Counter((k, feature) for (k, _), each in zip(rows, features) for feature in each)
        overall = Counter(feature for each in features for feature in each)
        for (k, feature), count in by_class.items():
            is_common = count >= max(min(LEAST_ROWS, sizes[k] / 2), LEAST_SHARE * sizes[k])
            if k in classes and is_common and feature in logs:
                margin = logs[feature][k] - sum(logs[feature]) / len(logs[feature])
                elsewhere = (overall[feature] - count + 1) / (len(rows) - sizes[k] + 2)
                ratio = (count + 1) / (sizes[k] + 2) / elsewhere
                if margin > 0 and ratio > 1.15:
                    weight = min(margin, math.log(ratio)) * math.sqrt(count)
                    found[classes.index(k)].append((weight, Telling(sort, column, feature, ratio)))
    for each in found:
        yield [entry for _, entry in sorted(each, key=lambda pair: (-pair[0], str(pair[1])))]


def _features(parts: Sequence[Part], rows: Sequence[Any]) -> Iterator[tuple[str, Any, Any, list[Any]]]:
    """For each part that has features: their sort, column and logs, and those that each row has."""
    for part in parts:
        if isinstance(part, Lookup):
            is_yes_no = part.logs.keys() <= {True, False}
            cells = [row[part.column] for row in rows]
            present = [[] if cell is None else [cell > 0 if is_yes_no else cell] for cell in cells]
            yield "categories", part.column, part.logs, present
        elif isinstance(part, Words):
            messages = rows if part.column is None else [row[part.column] or "" for row in rows]
            yield "words", part.column, part.logs, [set(part.tokenizer.tokens(text)) for text in messages]
        elif isinstance(part, Weights):
            yield "counts", None, part.logs, [[j for j, n in enumerate(row) if n > 0] for row in rows]


def most_correlated(rows: Rows, bells: dict[int, dict[int, Bell]]) -> tuple[float, int, int]:
    """The strongest correlation within classes, and its two columns. `bells` are by column and class."""
    columns = {j: _Residuals([(bells[j][k], row[j]) for k, row in rows]) for j in bells}
    pairs = [(columns[a].correlation(columns[b]), a, b) for a, b in combinations(sorted(columns), 2)]
    return max(pairs, key=lambda entry: abs(entry[0]), default=(0.0, 0, 0))


class _Residuals:
    """A column's values in deviations from their own class's mean. A missing one counts for nothing."""

    def __init__(self, cells: list[tuple[Bell, float | None]]) -> None:
        self.present = [float(x is not None and bell.deviation > 0) for bell, x in cells]
        self.values = [
            (x - bell.mean) / bell.deviation if x is not None and bell.deviation else 0.0 for bell, x in cells
        ]
        self.squares = [value * value for value in self.values]

    def correlation(self, other: _Residuals) -> float:
        """Over the rows that have both values. It is 0 where they are too few to mean anything."""
        size = math.sqrt(_dot(self.squares, other.present) * _dot(other.squares, self.present))
        is_enough = size and _dot(self.present, other.present) >= LEAST_ROWS
        return _dot(self.values, other.values) / size if is_enough else 0.0


def _dot(first: list[float], second: list[float]) -> float:
    return float(sum(map(mul, first, second)))


def reliability(confidences: Sequence[tuple[float, bool]]) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that has rows: their mean confidence, their accuracy, and their number."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for chance, right in confidences:
        bins.setdefault(min(int(chance * 10), 9), []).append((chance, right))
    groups = (zip(*bins[tenth]) for tenth in sorted(bins))
    return [(fmean(chances), fmean(rights), len(rights)) for chances, rights in groups]
