"""Whether one answer is valid, and whether it is right."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, isfinite
from typing import Any, NamedTuple

from ..errors import PynbError
from ..hints import Label
from .cases.case import Case, Json
from .exact.arithmetic import posterior
from .exact.model import Reply

Answer = Json  # as the port gave it, so any part of it may be malformed
Ask = Callable[[Case], Answer]  # a port, whether it is a class or a program

RESULT_KEYS = ("proba", "joint_log", "predict")
TOLERANCES = {64: 1e-6, 32: 1e-3}  # on a posterior, by the bits in the port's floats
LOOSEST_SUM = 0.01  # No tolerance excuses probabilities that plainly do not sum to 1.
FLOOR_FACTOR = 1000  # Rounding never makes a number so many times too large, but a floor does.

FLOORED = "a tiny posterior is far too large, as if it were raised to a floor"


class Fault(NamedTuple):
    """A case that a port failed, and what it answered."""

    case: Case
    got: Answer


class Claim(NamedTuple):
    """What a port says of one query row."""

    distributions: list[list[float]]  # from "proba", from "joint_log", from both or from neither
    label: Label  # None if it gives no labels


def objection(case: Case, answer: Answer, tolerance: float) -> str | None:
    """Say what is wrong with an answer, or return None if it passes."""
    if flaw := invalidity(case, answer, tolerance):
        return flaw
    rows = list(zip(case.replies or [], claims(case, answer)))
    if not all(posteriors_agree(reply, claim, tolerance) for reply, claim in rows):
        return "a posterior is wrong"
    if not all(label_agrees(reply, claim, tolerance) for reply, claim in rows):
        if gives_posteriors(answer):
            return "a label is wrong, though the posteriors are right"
        return "a label is wrong"
    if any(is_floored(reply, claim, tolerance) for reply, claim in rows):
        return FLOORED
    return None


def agrees(reply: Reply, claim: Claim, tolerance: float) -> bool:
    return posteriors_agree(reply, claim, tolerance) and label_agrees(reply, claim, tolerance)


def posteriors_agree(reply: Reply, claim: Claim, tolerance: float) -> bool:
    return all(are_close(reply.proba, stated, tolerance) for stated in claim.distributions)


def are_close(first: list[float], second: list[float], tolerance: float) -> bool:
    return all(abs(p - q) <= tolerance for p, q in zip(first, second))


def label_agrees(reply: Reply, claim: Claim, tolerance: float) -> bool:
    """Two posteriors that are each within the tolerance may swap places, so then either passes."""
    if claim.label is None:
        return True
    return reply.by_label.get(claim.label, -inf) >= max(reply.by_label.values()) - 2 * tolerance


def is_floored(reply: Reply, claim: Claim, tolerance: float) -> bool:
    """A tiny posterior may be rounded down to 0, but not be raised far above what it is.

    Below the square of the tolerance anything passes, as 1 - p leaves rounding of about that size.
    """
    return any(
        stated > tolerance**2 and stated > FLOOR_FACTOR * exact
        for distribution in claim.distributions
        for stated, exact in zip(distribution, reply.proba)
    )


def gives_posteriors(answer: Answer) -> bool:
    return "proba" in answer or "joint_log" in answer


def claims(case: Case, answer: Answer) -> list[Claim]:
    """What a well-shaped answer says of each row. Joint logs imply posteriors."""
    if not any(key in answer for key in RESULT_KEYS):
        return []
    found = []
    for i in range(len(case.query)):
        distributions = []
        if "proba" in answer:
            distributions.append(answer["proba"][i])
        if "joint_log" in answer:
            distributions.append(posterior([float(score) for score in answer["joint_log"][i]]))
        label = label_meant(case.labels, answer["predict"][i]) if "predict" in answer else None
        found.append(Claim(distributions, label))
    return found


def label_meant(labels: list[Label], given: object) -> Label:
    """The label that a port gave, or None if it is none. JSON turns a tuple into a list."""
    for label in labels:
        if given == (list(label) if isinstance(label, tuple) else label):
            return label
    return None


def invalidity(case: Case, answer: Answer, tolerance: float) -> str | None:
    """Say why an answer is wrong under any convention, if it is."""
    if "error" in answer and case.replies is not None:
        return "an error, where the textbook defines an answer"
    for key in RESULT_KEYS:
        if key in answer and (flaw := malformation(case, key, answer[key])):
            return flaw
    try:
        stated = [each for claim in claims(case, answer) for each in claim.distributions]
    except PynbError:
        return "joint_log gives NaN: the best classes all score an infinity"
    slack = min(len(case.labels) * tolerance, LOOSEST_SUM)
    if any(min(each) < 0 or abs(sum(each) - 1) > slack for each in stated):
        return "probabilities do not sum to 1, or one is negative"
    return None


def malformation(case: Case, key: str, rows: Any) -> str | None:
    """Say what is wrong with the shape or the types of one part of an answer."""
    labels = case.labels
    if not is_list(rows, len(case.query)):
        return f"wrong shape: {key} must be a list with one entry for each query row"
    if key == "predict":
        if any(label_meant(labels, given) is None for given in rows):
            return "predict holds something that is not a training label"
        return None
    if not all(is_list(row, len(labels)) for row in rows):
        return f"wrong shape: each row of {key} must be a list with one number for each class"
    values = [x for row in rows for x in row]
    if not all(map(is_number, values)) or (key == "proba" and not all(map(isfinite, values))):
        return f"{key} holds NaN, infinity or something else that is not a number"
    return None


def is_list(value: object, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def is_number(value: object) -> bool:
    """A bool is none, and neither is NaN."""
    return type(value) in (int, float) and value == value
