"""How good predicted labels are. A ratio of 0 to 0 is `zero_division`."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, Literal, overload

from ..cells import one_of
from ..classifier.explanation import printable
from ..datasets.containers import classes_of, listed, shared_length
from ..errors import PynbError, shown

Labels = Iterable[Hashable]
Average = Literal["binary", "macro", "weighted", "micro"]
_MEASURES = ("precision", "recall", "f1-score")


def accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """The share of predictions that are right.

    >>> accuracy_score("aabb", "abbb")
    0.75
    """
    pairs, labels = _pairs(y_true, y_pred)
    return sum(pairs[label, label] for label in labels) / sum(pairs.values())


@overload
def precision_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Hashable = 1,
    average: Average = "binary",
    zero_division: float = 0,
) -> float: ...
@overload
def precision_score(
    y_true: Labels, y_pred: Labels, *, pos_label: Hashable = 1, average: None, zero_division: float = 0
) -> list[float]: ...
def precision_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Hashable = 1,
    average: Average | None = "binary",
    zero_division: float = 0,
) -> float | list[float]:
    """Of the rows predicted to be in a class, the share that are.

    `average` is "binary" (the class `pos_label` alone), "macro" (the mean over classes), "weighted" (by
    each class's rows), "micro" (all rows pooled) or None (a list, in label order).

    >>> precision_score([0, 0, 1, 1], [1, 1, 1, 0])
    0.3333333333333333
    """
    return _average("precision", _by_class(y_true, y_pred, zero_division), average, pos_label, zero_division)


@overload
def recall_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Hashable = 1,
    average: Average = "binary",
    zero_division: float = 0,
) -> float: ...
@overload
def recall_score(
    y_true: Labels, y_pred: Labels, *, pos_label: Hashable = 1, average: None, zero_division: float = 0
) -> list[float]: ...
def recall_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Hashable = 1,
    average: Average | None = "binary",
    zero_division: float = 0,
) -> float | list[float]:
    """Of the rows in a class, the share predicted to be. The options are those of `precision_score`.

    >>> recall_score("aabb", "abbb", average=None)
    [0.5, 1.0]
    """
    return _average("recall", _by_class(y_true, y_pred, zero_division), average, pos_label, zero_division)


@overload
def f1_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Hashable = 1,
    average: Average = "binary",
    zero_division: float = 0,
) -> float: ...
@overload
def f1_score(
    y_true: Labels, y_pred: Labels, *, pos_label: Hashable = 1, average: None, zero_division: float = 0
) -> list[float]: ...
def f1_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Hashable = 1,
    average: Average | None = "binary",
    zero_division: float = 0,
) -> float | list[float]:
    """The harmonic mean of precision and recall. The options are those of `precision_score`.

    >>> f1_score("aabb", "abbb", pos_label="b")
    0.8
    """
    return _average("f1-score", _by_class(y_true, y_pred, zero_division), average, pos_label, zero_division)


def confusion_matrix(y_true: Labels, y_pred: Labels, *, labels: Labels | None = None) -> list[list[int]]:
    """Counts of rows: one line for each true class, and one column for each predicted class.

    >>> confusion_matrix("aabb", "abbb")
    [[1, 1], [0, 2]]
    """
    pairs, seen = _pairs(y_true, y_pred)
    order = seen if labels is None else listed(labels)
    if set(order).isdisjoint(seen):
        raise PynbError(f"none of the labels {shown(order)} occurs; the rows hold {shown(seen)}")
    return [[pairs[true, predicted] for predicted in order] for true in order]


@overload
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Iterable[object] | None = None,
    digits: int = 2,
    output_dict: Literal[False] = False,
    zero_division: float = 0,
) -> str: ...
@overload
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Iterable[object] | None = None,
    digits: int = 2,
    output_dict: Literal[True],
    zero_division: float = 0,
) -> dict[str, Any]: ...
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Iterable[object] | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: float = 0,
) -> str | dict[str, Any]:
    """Precision, recall and F1 for each class and on average, as a table or a dict.

    >>> classification_report("aabb", "abbb", output_dict=True)["a"]
    {'precision': 1.0, 'recall': 0.5, 'f1-score': 0.6666666666666666, 'support': 2}
    """
    scores = _by_class(y_true, y_pred, zero_division)
    names = [str(name) for name in (scores if target_names is None else target_names)]
    if len(names) != len(scores):
        raise PynbError(f"target_names has {len(names)} names for the {len(scores)} in {shown(list(scores))}")
    accuracy = _average("recall", scores, "micro")
    support = {"support": sum(score["support"] for score in scores.values())}
    classes = list(zip(names, scores.values()))
    averages = [
        (f"{average} avg", {measure: _average(measure, scores, average) for measure in _MEASURES} | support)
        for average in ("macro", "weighted")
    ]
    if output_dict:
        return {**dict(classes), "accuracy": accuracy, **dict(averages)}
    classes = [(printable(name), score) for name, score in classes]
    width = max(len(name) for name, _ in classes + averages)

    def line(name: str, score: dict[str, Any]) -> str:
        cells = [f"{score[measure]:.{digits}f}" if measure in score else "" for measure in _MEASURES]
        return name.rjust(width) + " " + "".join(f" {cell:>9}" for cell in [*cells, score["support"]]) + "\n"

    heading = " " * (width + 1) + "".join(f" {title:>9}" for title in (*_MEASURES, "support")) + "\n"
    overall = [("accuracy", {"f1-score": accuracy, **support}), *averages]
    return "\n".join([heading, *("".join(line(*row) for row in block) for block in (classes, overall))])


def _pairs(y_true: Labels, y_pred: Labels) -> tuple[Counter[tuple[Any, Any]], list[Any]]:
    """How often each (true, predicted) pair occurs, and the labels in them."""
    truths, predictions = listed(y_true), listed(y_pred)
    shared_length(truths, predictions)
    labels = classes_of(truths + predictions)
    return Counter(zip(truths, predictions)), labels


def _by_class(y_true: Labels, y_pred: Labels, zero_division: float) -> dict[Any, dict[str, float]]:
    undefined = float(one_of("zero_division", zero_division, (0, 1)))
    pairs, labels = _pairs(y_true, y_pred)
    actual, predicted = dict.fromkeys(labels, 0), dict.fromkeys(labels, 0)
    for (truth, prediction), count in pairs.items():
        actual[truth] += count
        predicted[prediction] += count
    return {
        label: {
            "precision": pairs[label, label] / predicted[label] if predicted[label] else undefined,
            "recall": pairs[label, label] / actual[label] if actual[label] else undefined,
            "f1-score": 2 * pairs[label, label] / (actual[label] + predicted[label]),
            "support": actual[label],
        }
        for label in labels
    }


def _average(
    measure: str, scores: dict[Any, dict[str, float]], average: Any, pos_label: Any = 1, undefined: float = 0
) -> float | list[float]:
    if average == "micro":  # Pooled, all three measures are the accuracy.
        measure, average = "recall", "weighted"
    values = [score[measure] for score in scores.values()]
    if average is None:
        return values
    if average in ("macro", "weighted"):
        weights = [score["support"] if average == "weighted" else 1 for score in scores.values()]
        return math.fsum(value * weight for value, weight in zip(values, weights)) / sum(weights)
    if average != "binary":
        raise PynbError(f"average is 'binary', 'macro', 'weighted', 'micro' or None, not {average!r}")
    if len(scores) > 2:
        raise PynbError(f"average='binary' is for two classes, not {len(scores)}; pass average='macro'")
    if len({pos_label, *scores}) > 2:
        raise PynbError(f"pos_label={shown(pos_label)} is not a class; pass one of {shown(list(scores))}")
    return scores[pos_label][measure] if pos_label in scores else float(undefined)
