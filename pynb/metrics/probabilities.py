"""How good predicted probabilities are.

Each row has a number for each label in sorted order, as `predict_proba` gives. For two classes, it may be
the second one's number alone.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, permutations
from typing import Any, Literal

from ..cells import one_of, plain_sum, to_float
from ..datasets.containers import classes_of, copied_rows, listed, shared_length
from ..errors import PynbError, shown
from ..hints import Rows
from ..rows import by_class


def log_loss(y_true: Iterable[Hashable], y_proba: Rows, *, labels: Iterable[Hashable] | None = None) -> float:
    """The mean of -log(probability given to the true class). Give `labels` if `y_true` lacks a class.

    A probability counts as at least the float epsilon, so one row costs at most 36.

    >>> round(log_loss("ab", [[0.5, 0.5], [0.5, 0.5]]), 4)
    0.6931
    """
    truths, rows = listed(y_true), _table(y_proba)
    n_rows = shared_length(truths, rows)
    present = classes_of(truths)
    classes = present if labels is None else classes_of(listed(labels))
    column = {label: k for k, label in enumerate(classes)}
    for label in present:
        if label not in column:
            raise PynbError(f"y_true holds {shown(label)}, which labels lacks; leave out its rows")
    if len(classes) != len(rows[0]):
        advice = "; pass labels=model.classes_" if labels is None else ""
        raise PynbError(f"rows hold {len(rows[0])} probabilities, for the labels {shown(classes)}{advice}")
    for number, row in enumerate(rows):
        if not (min(row) >= 0 and abs(sum(row) - 1) < 1e-3):
            raise PynbError(f"row {number}: {shown(row)} are not probabilities that sum to 1")
    chances = [max(row[column[label]], sys.float_info.epsilon) for label, row in zip(truths, rows)]
    return math.fsum(-math.log(chance) for chance in chances) / n_rows


def roc_auc_score(
    y_true: Iterable[Hashable], y_score: Rows, *, multi_class: Literal["raise", "ovr", "ovo"] = "raise"
) -> float:
    """The area under the ROC curve: how often a row of a class scores higher for it than another row does.

    A tie counts half, so guessing gives 0.5. With more than two classes, `multi_class` asks for the mean
    over each class against the rest ("ovr"), or over each against each other ("ovo").

    >>> roc_auc_score("aabb", [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    one_of("multi_class", multi_class, ("raise", "ovr", "ovo"))
    truths, rows = listed(y_true), _table(y_score)
    shared_length(truths, rows)
    classes, members = classes_of(truths), by_class(truths, rows)
    if len(classes) == 1 or len(classes) != len(rows[0]):
        raise PynbError(
            f"the area needs rows of 2 or more classes, and a score for each of those: y_true holds "
            f"{shown(classes)}, and y_score is for {len(rows[0])}"
        )
    if len(classes) > 2 and multi_class == "raise":
        raise PynbError(f"there are {len(classes)} classes; pass multi_class='ovr' or 'ovo'")

    def area(k: int, rivals: Iterable[int]) -> float:
        own = [row[k] for row in members[classes[k]]]
        return _share_above(own, [row[k] for rival in rivals for row in members[classes[rival]]])

    if len(classes) == 2:
        return area(1, [0])
    if multi_class == "ovo":
        areas = [area(k, [rival]) for k, rival in permutations(range(len(classes)), 2)]
    else:
        areas = [area(k, set(range(len(classes))) - {k}) for k in range(len(classes))]
    return math.fsum(areas) / len(areas)


def _share_above(own: Sequence[float], others: Sequence[float]) -> float:
    """Of all pairs, the share in which the first is the larger. An equal is counted by one bisection."""
    own, others = sorted(own), sorted(others)  # In order, each search finds the last one's path cached.
    return sum(bisect_left(others, x) + bisect_right(others, x) for x in own) / (2 * len(own) * len(others))


def _table(scores: Any) -> list[list[float]]:
    """Rows of numbers, all of one length."""
    if hasattr(scores, "columns"):
        scores = [row.values() if isinstance(row, dict) else row for row in copied_rows(scores)]
    rows = [[1 - row, row] if type(row) is float else row for row in listed(scores)]
    is_plain = set(map(type, rows)) == {list} and len(set(map(len, rows))) == 1
    if is_plain and math.isfinite(plain_sum(chain.from_iterable(rows))):
        return rows
    for number, row in enumerate(rows):
        single = isinstance(row, (str, dict)) or not hasattr(row, "__len__")
        rows[number] = [1 - to_float(row), to_float(row)] if single else list(map(to_float, row))
        if any(map(math.isnan, rows[number])) or len(rows[number]) != len(rows[0]):
            raise PynbError(f"row {number}: expected a number for each class, not {shown(row)}")
    return rows
