"""How good predictions are, under scikit-learn's names and with its values.

Labels are judged first, then probabilities, and last a model, on rows that it has not seen.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from copy import deepcopy
from itertools import chain, permutations
from typing import Any, Literal, Protocol, get_args, overload

from .cells import one_of, plain_sum, tally, to_float
from .datasets import stratified_folds
from .datasets.containers import classes_of, copied_rows, in_step, listed, take
from .errors import PynbError, shown
from .explanation import printable
from .hints import Label, Labels, Rows
from .rows import by_class

__all__ = ["accuracy_score", "precision_score", "recall_score", "f1_score"]
__all__ += ["classification_report", "confusion_matrix", "log_loss", "roc_auc_score"]
__all__ += ["cross_val_predict", "cross_val_score"]

Average = Literal["binary", "macro", "weighted", "micro"]
Method = Literal["predict", "predict_proba", "predict_log_proba"]
Scoring = Literal[
    "accuracy", "neg_log_loss", "roc_auc",
    "precision", "precision_macro", "precision_micro", "precision_weighted",
    "recall", "recall_macro", "recall_micro", "recall_weighted",
    "f1", "f1_macro", "f1_micro", "f1_weighted",
]  # fmt: skip
MEASURES = ("precision", "recall", "f1-score")


# Labels


def accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """The share of predictions that are right.

    >>> accuracy_score("aabb", "abbb")
    0.75
    """
    pairs, classes = _pairs(y_true, y_pred)
    return sum(pairs[label, label] for label in classes) / sum(pairs.values())


def confusion_matrix(
    y_true: Labels, y_pred: Labels, *, labels: Labels | None = None
) -> list[list[int]]:
    """Counts of rows: one line for each true class, and one column for each predicted class.

    >>> confusion_matrix("aabb", "abbb")
    [[1, 1], [0, 2]]
    """
    pairs, classes = _pairs(y_true, y_pred)
    order = classes if labels is None else listed(labels)
    if set(order).isdisjoint(classes):
        raise PynbError(f"none of the labels {shown(order)} occurs; the rows hold {shown(classes)}")
    return [[pairs[true, predicted] for predicted in order] for true in order]


class Ratio(Protocol):
    """The type of precision, recall and F1: a number, or a list if there is no average."""

    @overload
    def __call__(
        self, y_true: Labels, y_pred: Labels, *, average: None, **options: Any
    ) -> list[float]: ...
    @overload
    def __call__(
        self,
        y_true: Labels,
        y_pred: Labels,
        *,
        average: Average = ...,
        pos_label: Any = 1,
        **options: Any,
    ) -> float: ...


def _typed_as_ratio(function: Any) -> Ratio:
    return function  # type: ignore[no-any-return]


@_typed_as_ratio
def precision_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Any = 1,
    average: Any = "binary",
    zero_division: float = 0,
) -> Any:
    """Of the rows predicted to be in a class, the share that are. A ratio of 0 to 0 is `zero_division`.

    `average` is "binary" (the class `pos_label` alone), "macro" (the mean over classes), "weighted" (by
    each class's rows), "micro" (all rows pooled) or None (a list, in label order).

    >>> precision_score([0, 0, 1, 1], [1, 1, 1, 0])
    0.3333333333333333
    """
    return _average(
        "precision", _ratios(y_true, y_pred, zero_division), average, pos_label, zero_division
    )


@_typed_as_ratio
def recall_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Any = 1,
    average: Any = "binary",
    zero_division: float = 0,
) -> Any:
    """Of the rows in a class, the share predicted to be. The options are those of `precision_score`.

    >>> recall_score("aabb", "abbb", average=None)
    [0.5, 1.0]
    """
    return _average(
        "recall", _ratios(y_true, y_pred, zero_division), average, pos_label, zero_division
    )


@_typed_as_ratio
def f1_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Any = 1,
    average: Any = "binary",
    zero_division: float = 0,
) -> Any:
    """The harmonic mean of precision and recall. The options are those of `precision_score`.

    >>> f1_score("aabb", "abbb", pos_label="b")
    0.8
    """
    return _average(
        "f1-score", _ratios(y_true, y_pred, zero_division), average, pos_label, zero_division
    )


@overload
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Any = None,
    digits: int = 2,
    zero_division: float = 0,
) -> str: ...
@overload
def classification_report(
    y_true: Labels, y_pred: Labels, *, output_dict: bool, **options: Any
) -> Any: ...
def classification_report(  # type: ignore[misc]
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: float = 0,
) -> Any:
    """Precision, recall and F1 for each class and on average, as a table or a dict.

    >>> classification_report("aabb", "abbb", output_dict=True)["a"]
    {'precision': 1.0, 'recall': 0.5, 'f1-score': 0.6666666666666666, 'support': 2}
    """
    ratios = _ratios(y_true, y_pred, zero_division)
    names = list(
        map(str if output_dict else printable, ratios if target_names is None else target_names)
    )
    if len(names) != len(ratios):
        raise PynbError(
            f"target_names has {len(names)} names for the {len(ratios)} in {shown(list(ratios))}"
        )
    accuracy = _average("recall", ratios, "micro")
    support = {"support": sum(each["support"] for each in ratios.values())}
    lines = [*zip(names, ratios.values()), ("accuracy", {"f1-score": accuracy} | support)]
    for way in "macro", "weighted":
        lines.append(
            (f"{way} avg", {name: _average(name, ratios, way) for name in MEASURES} | support)
        )
    if output_dict:
        return dict(lines, accuracy=accuracy)
    form = f"{{:>{max(len(name) for name, _ in lines)}}} " + " {:>9}" * 4 + "\n"
    text = []
    for name, figures in lines:
        cells = [
            f"{figures[measure]:.{digits}f}" if measure in figures else "" for measure in MEASURES
        ]
        text.append(form.format(name, *cells, figures["support"]))
    return "\n".join(
        [form.format("", *MEASURES, "support"), "".join(text[:-3]), "".join(text[-3:])]
    )


def _pairs(y_true: Labels, y_pred: Labels) -> tuple[Counter[tuple[Label, Label]], list[Label]]:
    """How often each (true, predicted) pair occurs, and the classes in them."""
    truths, predictions = in_step(listed(y_true), listed(y_pred))
    classes = classes_of(truths + predictions)
    return Counter(zip(truths, predictions)), classes


def _ratios(y_true: Labels, y_pred: Labels, zero_division: float) -> dict[Label, dict[str, float]]:
    """Each class's measures, and its number of rows."""
    undefined = float(one_of("zero_division", zero_division, (0, 1)))
    pairs, classes = _pairs(y_true, y_pred)
    actual, predicted = (Counter(tally(side, list(pairs.values()))) for side in zip(*pairs))
    return {
        label: {
            "precision": pairs[label, label] / predicted[label] if predicted[label] else undefined,
            "recall": pairs[label, label] / actual[label] if actual[label] else undefined,
            "f1-score": 2 * pairs[label, label] / (actual[label] + predicted[label]),
            "support": actual[label],
        }
        for label in classes
    }


def _average(
    measure: str, ratios: Any, average: Any, pos_label: Label = 1, undefined: float = 0
) -> Any:
    if average is None:
        return [each[measure] for each in ratios.values()]
    if one_of("average", average, get_args(Average)) != "binary":
        measure = (
            "recall" if average == "micro" else measure
        )  # Pooled, all three are the weighted recall.
        weights = [1 if average == "macro" else each["support"] for each in ratios.values()]
        return math.fsum(each[measure] * n for each, n in zip(ratios.values(), weights)) / sum(
            weights
        )
    if len(ratios) > 2:
        raise PynbError(
            f"average='binary' is for two classes, not {len(ratios)}; pass average='macro'"
        )
    if len({pos_label, *ratios}) > 2:
        raise PynbError(
            f"pos_label={shown(pos_label)} is not a class; pass one of {shown(list(ratios))}"
        )
    return ratios[pos_label][measure] if pos_label in ratios else float(undefined)


# Probabilities


def log_loss(y_true: Labels, y_proba: Rows, *, labels: Labels | None = None) -> float:
    """The mean of -log(probability given to the true class). Give `labels` if `y_true` lacks a class.

    A row has a probability for each class, as `predict_proba` gives, or that of the second of two alone.
    It counts as at least the float epsilon, so one row costs at most 36.

    >>> round(log_loss("ab", [[0.5, 0.5], [0.5, 0.5]]), 4)
    0.6931
    """
    truths, rows = in_step(listed(y_true), _table(y_proba))
    classes = classes_of(truths if labels is None else listed(labels))
    column = {label: k for k, label in enumerate(classes)}
    if strays := [label for label in classes_of(truths) if label not in column]:
        raise PynbError(f"y_true holds {shown(strays[0])}, which labels lacks; leave out its rows")
    if len(column) != len(rows[0]):
        raise PynbError(
            f"rows hold {len(rows[0])} numbers for {shown(classes)}; pass labels=model.classes_"
        )
    for number, row in enumerate(rows):
        if not (min(row) >= 0 and abs(sum(row) - 1) < 1e-3):
            raise PynbError(f"row {number}: {shown(row)} are not probabilities that sum to 1")
    chances = [max(row[column[label]], sys.float_info.epsilon) for label, row in zip(truths, rows)]
    return math.fsum(-math.log(chance) for chance in chances) / len(chances)


def roc_auc_score(
    y_true: Labels, y_score: Rows, *, multi_class: Literal["raise", "ovr", "ovo"] = "raise"
) -> float:
    """The area under the ROC curve: how often a row of a class scores higher for it than another row does.

    Rows are as for `log_loss`. A tie counts half, so guessing gives 0.5. With more than two classes,
    `multi_class` asks for the mean over each against the rest ("ovr"), or each against each other ("ovo").

    >>> roc_auc_score("aabb", [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    truths, rows = in_step(listed(y_true), _table(y_score))
    classes, members = classes_of(truths), by_class(truths, rows)
    if not 2 <= len(classes) == len(rows[0]):
        raise PynbError(
            f"expected 2 or more classes, and a score for each; y_true holds {shown(classes)}"
        )
    if one_of("multi_class", multi_class, ("raise", "ovr", "ovo")) == "raise" and len(classes) > 2:
        raise PynbError(f"there are {len(classes)} classes; pass multi_class='ovr' or 'ovo'")

    def area(label: Label, *rivals: Label) -> float:
        """A rival's score that is lower is counted by both bisections, and an equal one by one."""
        k = classes.index(label)
        own = sorted(row[k] for row in members[label])
        rest = sorted(row[k] for rival in rivals if rival != label for row in members[rival])
        return sum(bisect_left(rest, x) + bisect_right(rest, x) for x in own) / (
            2 * len(own) * len(rest)
        )

    contests = (
        permutations(classes, 2)
        if multi_class == "ovo"
        else [(label, *classes) for label in classes]
    )
    areas = (
        [area(classes[1], classes[0])] if len(classes) == 2 else [area(*each) for each in contests]
    )
    return math.fsum(areas) / len(areas)


def _table(scores: Any) -> list[list[float]]:
    """Rows of numbers, all of one length."""
    if hasattr(scores, "columns"):
        scores = [row.values() if isinstance(row, dict) else row for row in copied_rows(scores)]
    rows = [[1 - row, row] if type(row) is float else row for row in listed(scores)]
    is_plain = set(map(type, rows)) == {list} and len(set(map(len, rows))) == 1
    if is_plain and math.isfinite(
        plain_sum(chain.from_iterable(rows))
    ):  # This halves the time of a score.
        return rows
    for number, row in enumerate(rows):
        single = isinstance(row, (str, dict)) or not hasattr(row, "__len__")
        rows[number] = [1 - to_float(row), to_float(row)] if single else list(map(to_float, row))
        if any(map(math.isnan, rows[number])) or len(rows[number]) != len(rows[0]):
            raise PynbError(f"row {number}: expected a number for each class, not {shown(row)}")
    return rows


# Models


class Model(Protocol):
    """A model of pynb's, or of any other library."""

    def fit(self, X: Any, y: Any, /) -> object: ...


def cross_val_predict(
    estimator: Model, X: Rows, y: Labels, *, cv: int = 5, method: Method = "predict"
) -> list[Any]:
    """Each row's answer from a copy of the model that did not see its fold, one of `cv` stratified folds.

    `method` is "predict", "predict_proba" or "predict_log_proba". Columns are in sorted label order.

    >>> from pynb import GaussianNB
    >>> cross_val_predict(GaussianNB(), [[1], [2], [3], [7], [8], [9]], "aaabbb", cv=3)
    ['a', 'a', 'a', 'b', 'b', 'b']
    """
    if not hasattr(estimator, one_of("method", method, get_args(Method))) or isinstance(
        estimator, type
    ):
        raise PynbError(
            f"expected a model with {method}, such as GaussianNB(), not {shown(estimator)}"
        )
    table, labels = in_step(X, listed(y))
    classes, by_row = classes_of(labels), dict.fromkeys(range(len(labels)))
    unseen = (
        0.0 if method == "predict_proba" else -sys.float_info.max
    )  # for a class that is all in one fold
    for fold in stratified_folds(labels, cv):
        rest, model = sorted(by_row.keys() - fold), deepcopy(estimator)
        model.fit(take(table, rest), take(labels, rest))
        answers = listed(getattr(model, method)(take(table, fold)))
        if method != "predict":
            column = {label: k for k, label in enumerate(listed(model.classes_))}  # type: ignore[attr-defined]
            answers = [
                [row[column[c]] if c in column else unseen for c in classes] for row in answers
            ]
        by_row.update(zip(fold, answers))
    return list(by_row.values())


def cross_val_score(
    estimator: Model,
    X: Rows,
    y: Labels,
    *,
    cv: int = 5,
    scoring: Scoring = "accuracy",
    pos_label: Any = 1,
) -> list[float]:
    """The score on each of `cv` stratified folds of a copy of the model, fitted on the other folds.

    `scoring` is "accuracy", "neg_log_loss" or "roc_auc"; or "precision", "recall" or "f1", which are of
    the class `pos_label` unless they name an average, as in "f1_macro".

    >>> from pynb import GaussianNB
    >>> cross_val_score(GaussianNB(), [[1], [2], [3], [7], [8], [9]], "aaabbb", cv=3)
    [1.0, 1.0, 1.0]
    """
    labels = listed(y)
    classes = classes_of(labels)
    name, _, average = one_of("scoring", scoring, get_args(Scoring)).partition("_")
    ratios = {"precision": precision_score, "recall": recall_score, "f1": f1_score}
    if len(classes) > 2 and scoring in ("roc_auc", *ratios):
        other = "neg_log_loss" if scoring == "roc_auc" else f"{scoring}_macro"
        raise PynbError(
            f"scoring={scoring!r} is for two classes, not {len(classes)}; pass scoring={other!r}"
        )

    def score(truths: list[Label], answers: list[Any]) -> float:
        if scoring == "neg_log_loss":
            return -log_loss(truths, answers, labels=classes)
        if name in ratios:
            return ratios[name](truths, answers, average=average or "binary", pos_label=pos_label)
        return (
            roc_auc_score(truths, answers)
            if scoring == "roc_auc"
            else accuracy_score(truths, answers)
        )

    method: Method = "predict_proba" if scoring in ("neg_log_loss", "roc_auc") else "predict"
    answers = cross_val_predict(estimator, X, labels, cv=cv, method=method)
    return [score(take(labels, fold), take(answers, fold)) for fold in stratified_folds(labels, cv)]
