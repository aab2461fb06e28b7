"""Queries near the decision boundary, where even a small mistake changes the label."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from math import floor, log10
from random import Random
from struct import pack, unpack

from ...hints import Row
from ..exact.arithmetic import Number
from ..quirks import Theory
from .case import Case, Rows

Scores = Callable[[Row], Sequence[Number]]  # a row's joint log in each class

TYPICAL_ROWS = 6  # A query starts with so many rows that are not aimed.
WALKS, HALVINGS = 3, 10  # With numbers, each walk closes in on a boundary by halving.
CLOSE_CALLS = WALKS * HALVINGS
TRIES = 100  # Without numbers, the close calls are the best of so many random rows.
TRIES_AGAIN = 300  # A second query must do better than the first, to show anything new.
TIE = 1e-5  # A row with a narrower margin may get either label, and so shows nothing.
MARGIN_DIGITS = 9  # so that every machine sorts the rows alike
CELL_DIGITS = 4  # of the distance between two rows: enough for ten halvings


def aimed(case: Case, rows: Rows, theory: Theory = (), seed: str = "") -> Case:
    """The case with queries that resemble `rows`, for a model with the theory's quirks.

    A case that is aimed again needs a `seed`, so that it gets other rows.
    """
    model = case.sketch(theory)
    columns = range(len(rows[0]))
    measured = [j for j in columns if model.kinds.get(j, case.model) == "gaussian"]
    tries = TRIES_AGAIN if seed else TRIES
    calls = close_calls(model.joint_log, rows, measured, Random(case.name + seed), tries)
    return replace(case, query=rows[:TYPICAL_ROWS] + calls)


def close_calls(
    scores: Scores, rows: Rows, measured: Collection[int], random: Random, tries: int = TRIES
) -> Rows:
    """Rows near a tie. Only the `measured` columns can be bisected; the rest are left to chance."""
    mixtures = mixtures_of(rows, tries, random)
    if measured:
        starts = rows + mixtures
        found: Rows = []
        for start, end in zip(starts, starts[1:]):
            if len(found) < CLOSE_CALLS:
                found += bisection(scores, start, end, measured)
        if found:
            return found
    distinct = {repr(row): row for row in mixtures}
    margins = {key: margin(scores(row)) for key, row in distinct.items()}
    untied = [key for key in distinct if margins[key] > TIE]  # nor NaN, as for an impossible row
    return [distinct[key] for key in sorted(untied, key=margins.__getitem__)[:CLOSE_CALLS]]


def mixtures_of(rows: Rows, count: int, random: Random) -> Rows:
    """New rows, each made of the cells or words of several."""
    if isinstance(rows[0], str):
        words = " ".join(rows).split(" ")
        return [" ".join(random.choices(words, k=random.randint(2, 7))) for _ in range(count)]
    columns = list(zip(*rows))
    return [[random.choice(column) for column in columns] for _ in range(count)]


def margin(scores: Sequence[Number]) -> float:
    """The lead of the best class over the next."""
    two_best = sorted(scores)[-2:]
    return round(float(two_best[-1] - two_best[0]), MARGIN_DIGITS)


def bisection(scores: Scores, start: Row, end: Row, measured: Collection[int]) -> Rows:
    """Rows ever closer to the boundary between two rows, if one lies between them."""

    def best_class(row: Row) -> int:
        logs = scores(row)
        return logs.index(max(logs))

    moving = [j for j in measured if None not in (start[j], end[j]) and start[j] != end[j]]
    digits = {j: CELL_DIGITS - floor(log10(abs(start[j] - end[j]))) for j in moving}
    near = start
    far = [end[j] if j in digits else x for j, x in enumerate(start)]
    side = best_class(near)
    if best_class(far) == side:
        return []
    rows = []
    for _ in range(HALVINGS):
        middle = list(near)
        for j in moving:
            middle[j] = round((near[j] + far[j]) / 2, digits[j])
        rows.append(middle)
        if best_class(middle) == side:
            near = middle
        else:
            far = middle
    return rows


def to_32_bits(x: float) -> float:
    """The nearest 32-bit float."""
    return float(unpack("f", pack("f", x))[0])
