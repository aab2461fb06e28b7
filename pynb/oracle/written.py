"""A case as `--write` saves it: with every step of its answer, to find the first that differs."""

from __future__ import annotations

from .cases.case import Case
from .exact.arithmetic import Number
from .fitted_values import fitted_values
from .printing import strict_json

LARGE_SCORE = 1e6  # Beyond it, a float's rounding passes 1e-10, and could show in a posterior.


def worked_example(case: Case) -> str:
    """`joint_log` and `proba` are by query row and then class. Log 0 is the string "-Infinity".

    On a tie, `predict` has the first label. Where the textbook has no answer, `defined` is false
    and there are no answers.
    """
    record = {"name": case.name, "suite": case.suite, "catches": case.catches, **case.request}
    record["defined"] = case.expected is not None
    if case.X and case.expected:
        record |= fitted_values(case)
        record["joint_log"] = [fit_for_floats(case.exact.joint_log(row)) for row in case.query]
    return strict_json(record | (case.expected or {}))


def fit_for_floats(scores: list[Number]) -> list[Number]:
    """Huge scores would round to one float. Less the best of them, they keep their differences."""
    best = max(scores)
    if not -LARGE_SCORE < best < LARGE_SCORE:
        return [score - best for score in scores]
    return scores
