"""Scaling columns to a mean of 0 and a deviation of 1."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..cells import as_number
from ..errors import PynbError, in_row
from .containers import Rows, copied_rows


def standardize(X: Rows, like: Rows | None = None) -> list[Any]:
    """Each column less its mean, over its deviation; both are taken from `like` if it is given.

    Rows are lists or dicts. Missing cells stay missing, and a column without spread is only shifted.

    >>> standardize([[1, 5], [3, 5], [None, 5]])
    [[-1.0, 0.0], [1.0, 0.0], [None, 0.0]]
    """
    rows = copied_rows(X)
    columns: dict[Any, list[float]] = {}
    for number, row in enumerate(rows if like is None else copied_rows(like)):
        for key, value in _numbers(number, row):
            columns.setdefault(key, []).append(value)
    scales = {key: _mean_and_deviation(values) for key, values in columns.items()}
    for number, row in enumerate(rows):
        for key, value in _numbers(number, row):
            if key not in scales:
                raise PynbError(f"row {number}, column {key!r}: `like` has no values to scale {value!r} by")
            mean, deviation = scales[key]
            row[key] = (value - mean) / deviation
    return rows


def _numbers(number: int, row: Any) -> Iterator[tuple[Any, float]]:
    for key, value in row.items() if isinstance(row, dict) else enumerate(row):
        try:
            if as_number(key, value) is not None:
                yield key, float(value)
        except PynbError as error:
            raise in_row(number, error) from None


def _mean_and_deviation(values: list[float]) -> tuple[float, float]:
    if min(values) == max(values):  # Arithmetic would give [0.1] * 3 a spread above zero.
        return values[0], 1.0
    mean = math.fsum(values) / len(values)
    return mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values))
