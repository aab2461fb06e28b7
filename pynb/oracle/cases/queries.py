"""Queries near the decision boundary, where even a small mistake changes the label."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice
from math import floor, log10
from random import Random
from struct import pack, unpack
from typing import Any

from ..sketch import Theory
from .case import Case, Rows

Scores = Callable[[Any], Sequence[Any]]  # a row -> its joint log in each class


def aimed(case: Case, rows: Rows, theory: Theory = (), seed: str = "") -> Case:
    """The case with queries that resemble `rows`, for a model with the theory's quirks."""
    model, random = case.sketch(theory), Random(case.name + seed)
    measured = [j for j in range(len(rows[0])) if model.kinds.get(j, case.model) == "gaussian"]
    calls = close_calls(model.joint_log, rows, measured, random, 300 if seed else 100)
    return replace(case, query=rows[:6] + calls, proves=False)


def close_calls(
    scores: Scores, rows: Rows, measured: Collection[int], random: Random, tries: int = 100
) -> Rows:
    """Thirty rows near a tie. Only the `measured` columns can be bisected; the rest are left to chance."""
    if isinstance(rows[0], str):
        words = " ".join(rows).split(" ")
        mixtures: Rows = [
            " ".join(random.choices(words, k=random.randint(2, 7))) for _ in range(tries)
        ]
    else:
        mixtures = [[random.choice(column) for column in zip(*rows)] for _ in range(tries)]
    starts = rows + mixtures
    walks = (bisection(scores, a, b, measured) for a, b in zip(starts, starts[1:]) if measured)
    if found := sum(islice(filter(None, walks), 3), []):
        return found

    def margin(row: Any) -> float:
        ranked = sorted(scores(row))
        return round(
            float(ranked[-1] - ranked[-2:][0]), 9
        )  # so that every machine sorts them alike

    distinct = {repr(row): (margin(row), row) for row in mixtures}.values()
    untied = [pair for pair in distinct if pair[0] > 1e-5]  # nor NaN, if no class can have the row
    return [row for _, row in sorted(untied, key=lambda pair: pair[0])[:30]]


def bisection(scores: Scores, near: list[Any], other: list[Any], measured: Collection[int]) -> Rows:
    """Ten rows ever closer to the boundary between two rows, if one lies between them."""

    def label(row: list[Any]) -> int:
        logs = scores(row)
        return logs.index(max(logs))

    moving = [j for j in measured if None not in (near[j], other[j]) and near[j] != other[j]]
    digits = {j: 4 - floor(log10(abs(near[j] - other[j]))) for j in moving}
    far, side = [other[j] if j in digits else x for j, x in enumerate(near)], label(near)
    rows = []
    for _ in range(10 * (label(far) != side)):
        rows.append(
            [round((x + far[j]) / 2, digits[j]) if j in digits else x for j, x in enumerate(near)]
        )
        near, far = (rows[-1], far) if label(rows[-1]) == side else (near, rows[-1])
    return rows


def single(x: float) -> float:
    """The nearest 32-bit float."""
    return float(unpack("f", pack("f", x))[0])
