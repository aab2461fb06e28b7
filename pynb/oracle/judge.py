"""Whether one answer is valid, and whether it is right."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import inf, isclose, sqrt
from typing import Any

from ..errors import PynbError
from .cases.case import Case, Rows
from .exact.arithmetic import posterior
from .exact.model import Reply

Answer = dict[str, Any]
Claim = tuple[
    Rows, Any
]  # about one query row: each distribution that a port states, and its label or None
RESULT_KEYS = ("proba", "joint_log", "predict")
FITTED_KEYS = ("priors", "parameters")
LOOSEST_SUM = 0.01  # no tolerance excuses probabilities that plainly do not sum to 1


def objection(case: Case, answer: Answer, tolerance: float) -> str | None:
    """Say what is wrong with an answer, or return None if it passes."""
    if flaw := invalidity(case, answer, tolerance):
        return flaw
    rows = list(zip(case.replies or (), claims(case, answer)))
    if not all(agrees(reply, (stated, None), tolerance) for reply, (stated, _) in rows):
        return "a posterior is wrong"
    if not all(agrees(reply, claim, tolerance) for reply, claim in rows):
        return "a label is wrong" + ", though the posteriors are right" * bool(rows[0][1][0])
    return None


def agrees(reply: Reply, claim: Claim, tolerance: float) -> bool:
    stated, label = claim
    if not all(abs(p - q) <= tolerance for proba in stated for p, q in zip(proba, reply.proba)):
        return False
    # Two posteriors that are each within the tolerance may swap places, so near a tie either label passes.
    return (
        label is None
        or reply.by_label.get(label, -inf) >= max(reply.by_label.values()) - 2 * tolerance
    )


def position(case: Case, label: object) -> int | None:
    """Of a predicted class. Where the labels are not numbers, a port may give the position itself."""
    labels: list[object] = [list(each) if isinstance(each, tuple) else each for each in case.labels]
    if label not in labels and not any(map(is_number, labels)):
        labels = list(range(len(labels)))
    return labels.index(label) if label in labels else None


def claims(case: Case, answer: Answer) -> list[Claim]:
    """What a well-shaped answer says of each query row. Joint logs state the posteriors that they imply."""
    tables = [
        answer.get("proba"),
        [posterior(list(map(float, row))) for row in answer.get("joint_log", ())],
    ]
    rows = range(max(len(answer.get(key, ())) for key in RESULT_KEYS))
    labels = [position(case, x) for x in answer.get("predict", ())] or [None for _ in rows]
    return [([table[i] for table in tables if table], labels[i]) for i in rows]


def invalidity(case: Case, answer: Answer, tolerance: float) -> str | None:
    """Say why an answer is wrong under any convention, if it is."""
    if "error" in answer and case.replies is not None:
        return "an error, where the textbook defines an answer"
    labels = range(len(case.labels))
    for key in (key for key in RESULT_KEYS if key in answer):
        rows = answer[key]
        if not is_list(rows, len(case.query)):
            return f"wrong shape: {key} must be a list with one entry for each query row"
        if key == "predict":
            if any(position(case, label) is None for label in rows):
                return "predict holds something that is not a training label"
        elif not all(is_list(row, len(labels)) for row in rows):
            return f"wrong shape: each row of {key} must be a list with one number for each class"
        elif not all(
            is_number(x) and (key == "joint_log" or abs(x) != inf) for row in rows for x in row
        ):
            return f"{key} holds NaN, infinity or something else that is not a number"
    slack = min(len(labels) * tolerance, LOOSEST_SUM)
    try:
        for row in (row for stated, _ in claims(case, answer) for row in stated):
            if not all(0 <= p <= 1 + slack for p in row) or abs(sum(row) - 1) > slack:
                return "probabilities do not sum to 1, or one is negative"
    except PynbError:
        return "joint_log gives NaN: the best classes all score an infinity"
    return None


def fitted(case: Case) -> dict[str, Any]:
    """The exact priors, and the parameters by class and then by column, or for text by word."""
    columns = case.exact.columns
    by_class: Rows = [{j: each[c]._asdict() for j, each in columns.items()} for c in case.labels]
    if case.model != "text":
        by_class = [[of_class[j] for j in sorted(of_class)] for of_class in by_class]
    return {"priors": case.exact.priors, "parameters": by_class}


def verdict_on_fitted(case: Case, answer: Answer, tolerance: float) -> list[str]:
    """Whether a fault lies in training or in prediction, if the answer has fitted values to tell it by."""
    compared = list(differences(fitted(case), answer, tolerance)) if case.X and case.replies else []
    if first := next(filter(None, compared), None):
        return [f"in the example, the first fitted value that differs: {first}"]
    return [f"in the example, the {len(compared)} fitted values that it gave are right"] * bool(
        compared
    )


def differences(
    exact: Any, got: Any, tolerance: float, path: str = "", unit: float = 0
) -> Iterator[str | None]:
    """For each number that both hold, in order: None, or how they differ. A mean's unit is its deviation."""
    if not isinstance(exact, (list, Mapping)):
        if exact == exact and type(got) in (int, float):
            close = isclose(exact, got, rel_tol=tolerance, abs_tol=tolerance * unit)
            yield None if close else f"{path} is {got:.7g}, and should be {float(exact):.7g}"
    elif isinstance(got, (list, Mapping)):
        ours, named = keyed(exact), {str(key): value for key, value in keyed(got).items()}
        for key, value in ours.items():
            unit = sqrt(ours["variance"]) if key == "mean" and not isinstance(value, Mapping) else 0
            yield from differences(
                value,
                named.get(str(key)),
                tolerance,
                f"{path}[{key!r}]" if path else str(key),
                unit,
            )


def keyed(items: Mapping[Any, Any] | list[Any]) -> Mapping[Any, Any]:
    return items if isinstance(items, Mapping) else dict(enumerate(items))


def is_list(value: Any, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and value == value
