"""How good predictions are, under scikit-learn's names and with its values.

The first part judges predicted labels, and the second predicted probabilities. The third judges a
model, by cross-validation.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from itertools import chain, permutations
from typing import Any, Literal, NamedTuple, Protocol, cast, get_args, overload

from .datasets import stratified_folds
from .datasets.containers import classes_of, copied_rows, in_step, listed, take
from .errors import PynbError, shown
from .hints import Label, Labels, Rows
from .inputs.lists import grouped
from .inputs.values import one_of, plain_sum, to_float
from .terminal import printable

__all__ = [
    "accuracy_score",
    "classification_report",
    "confusion_matrix",
    "cross_val_predict",
    "cross_val_score",
    "f1_score",
    "log_loss",
    "precision_score",
    "recall_score",
    "roc_auc_score",
]

Average = Literal["binary", "macro", "weighted", "micro"]
Method = Literal["predict", "predict_proba", "predict_log_proba"]
Scoring = Literal[
    "accuracy", "neg_log_loss", "roc_auc",
    "precision", "precision_macro", "precision_micro", "precision_weighted",
    "recall", "recall_macro", "recall_micro", "recall_weighted",
    "f1", "f1_macro", "f1_micro", "f1_weighted",
]  # fmt: skip

MEASURES = ("precision", "recall", "f1-score")  # as scikit-learn's report spells them
SUM_TOLERANCE = 1e-3  # Probabilities that were rounded for a file still sum to 1 within this.


# Predicted labels


def accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """The share of predictions that are right.

    y_true (labels): each row's true label.
    y_pred (labels): each row's predicted label.

    >>> accuracy_score("aabb", "abbb")
    0.75
    """
    pairs, classes = _count_pairs(y_true, y_pred)
    n_right = sum(pairs[label, label] for label in classes)
    return n_right / sum(pairs.values())


def confusion_matrix(
    y_true: Labels, y_pred: Labels, *, labels: Labels | None = None
) -> list[list[int]]:
    """Counts of rows, with a line for each true class and a column for each predicted class.

    y_true (labels): each row's true label.
    y_pred (labels): each row's predicted label.
    labels (labels, default None): the classes to show, in order. None shows all of them, sorted.

    >>> confusion_matrix("aabb", "abbb")
    [[1, 1], [0, 2]]
    """
    pairs, classes = _count_pairs(y_true, y_pred)
    order = classes if labels is None else listed(labels)
    if set(order).isdisjoint(classes):
        raise PynbError(f"none of the labels {shown(order)} occurs; the rows hold {shown(classes)}")
    return [[pairs[true, predicted] for predicted in order] for true in order]


class _AveragedScore(Protocol):
    """Tells a type checker that precision, recall and F1 give a list only if `average` is None."""

    @overload
    def __call__(
        self,
        y_true: Labels,
        y_pred: Labels,
        *,
        pos_label: Label = 1,
        average: None,
        zero_division: float = 0,
    ) -> list[float]: ...

    @overload
    def __call__(
        self,
        y_true: Labels,
        y_pred: Labels,
        *,
        pos_label: Label = 1,
        average: Average = "binary",
        zero_division: float = 0,
    ) -> float: ...


def _averaged_score(function: Callable[..., float | list[float]]) -> _AveragedScore:
    return cast(_AveragedScore, function)


@_averaged_score
def precision_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Label = 1,
    average: Average | None = "binary",
    zero_division: float = 0,
) -> float | list[float]:
    """Of the rows that were predicted to be in a class, the share that are in it.

    y_true (labels): each row's true label.
    y_pred (labels): each row's predicted label.
    pos_label (label, default 1): the class to score, if `average` is "binary".
    average (str or None, default "binary"): "binary" scores one of two classes. "macro" is the
        mean over all classes, and "weighted" weighs each by its rows. "micro" pools all rows.
        None gives a list with a score for each class, in sorted order.
    zero_division (0 or 1, default 0): the score of a class that was never predicted.

    >>> precision_score([0, 0, 1, 1], [1, 1, 1, 0])
    0.3333333333333333
    """
    return _score("precision", y_true, y_pred, pos_label, average, zero_division)


@_averaged_score
def recall_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Label = 1,
    average: Average | None = "binary",
    zero_division: float = 0,
) -> float | list[float]:
    """Of the rows that are in a class, the share that were predicted to be in it.

    y_true (labels): each row's true label.
    y_pred (labels): each row's predicted label.
    pos_label (label, default 1): the class to score, if `average` is "binary".
    average (str or None, default "binary"): "binary", "macro", "weighted", "micro" or None, as
        for `precision_score`.
    zero_division (0 or 1, default 0): the score of a class that has no rows.

    >>> recall_score("aabb", "abbb", average=None)
    [0.5, 1.0]
    """
    return _score("recall", y_true, y_pred, pos_label, average, zero_division)


@_averaged_score
def f1_score(
    y_true: Labels,
    y_pred: Labels,
    *,
    pos_label: Label = 1,
    average: Average | None = "binary",
    zero_division: float = 0,
) -> float | list[float]:
    """The harmonic mean of precision and recall: 2 · precision · recall / (precision + recall).

    y_true (labels): each row's true label.
    y_pred (labels): each row's predicted label.
    pos_label (label, default 1): the class to score, if `average` is "binary".
    average (str or None, default "binary"): "binary", "macro", "weighted", "micro" or None, as
        for `precision_score`.
    zero_division (0 or 1, default 0): the score of a class that has no rows and no predictions.

    >>> f1_score("aabb", "abbb", pos_label="b")
    0.8
    """
    return _score("f1-score", y_true, y_pred, pos_label, average, zero_division)


@overload
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Iterable[object] | None = None,
    digits: int = 2,
    zero_division: float = 0,
) -> str: ...
@overload
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Iterable[object] | None = None,
    digits: int = 2,
    output_dict: bool,
    zero_division: float = 0,
) -> Any: ...
def classification_report(
    y_true: Labels,
    y_pred: Labels,
    *,
    target_names: Iterable[object] | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: float = 0,
) -> str | dict[str, float | dict[str, float]]:
    """Precision, recall and F1 for each class and on average. "Support" is the number of rows.

    y_true (labels): each row's true label.
    y_pred (labels): each row's predicted label.
    target_names (list of str, default None): a name to show for each class, in sorted order.
    digits (int, default 2): the decimals in the table.
    output_dict (bool, default False): return a dict of the figures in place of a table.
    zero_division (0 or 1, default 0): the score where a share would be 0 of 0 rows.

    >>> classification_report("aabb", "abbb", output_dict=True)["a"]
    {'precision': 1.0, 'recall': 0.5, 'f1-score': 0.6666666666666666, 'support': 2}
    """
    one_of("zero_division", zero_division, (0, 1))
    counts = _count_by_class(y_true, y_pred)
    names = list(map(str, counts if target_names is None else target_names))
    if len(names) != len(counts):
        classes = f"the {len(counts)} in {shown(list(counts))}"
        raise PynbError(f"target_names has {len(names)} names for {classes}")

    def figures(of: list[_Counts], average: str) -> dict[str, float]:
        scores = {measure: _mean(measure, of, average, zero_division) for measure in MEASURES}
        return scores | {"support": sum(each.actual for each in of)}

    every = list(counts.values())
    class_lines = [(name, figures([each], "macro")) for name, each in zip(names, every)]
    mean_lines = [(f"{average} avg", figures(every, average)) for average in ("macro", "weighted")]
    pooled = figures(every, "micro")
    accuracy = pooled["recall"]
    if output_dict:
        return {**dict(class_lines), "accuracy": accuracy, **dict(mean_lines)}
    accuracy_line = "accuracy", {"f1-score": accuracy, "support": pooled["support"]}
    return _report_as_text([class_lines, [accuracy_line, *mean_lines]], digits)


def _report_as_text(parts: list[list[tuple[str, dict[str, float]]]], digits: int) -> str:
    """The layout is scikit-learn's, with an empty line above each part."""
    width = max(len(printable(name)) for part in parts for name, _ in part)

    def line(name: str, cells: Iterable[str]) -> str:
        return f"{printable(name):>{width}} " + "".join(f" {cell:>9}" for cell in cells) + "\n"

    text = line("", [*MEASURES, "support"])
    for part in parts:
        text += "\n"
        for name, figures in part:
            cells = [f"{figures[key]:.{digits}f}" if key in figures else "" for key in MEASURES]
            text += line(name, [*cells, str(figures["support"])])
    return text


class _Counts(NamedTuple):
    """The rows of one class."""

    actual: int  # those that are in the class
    predicted: int  # those that were predicted to be
    right: int  # those that are both

    def score(self, measure: str, zero_division: float) -> float:
        if measure == "precision":
            whole: float = self.predicted
        elif measure == "recall":
            whole = self.actual
        else:  # The harmonic mean of the two comes to this.
            whole = (self.predicted + self.actual) / 2
        return self.right / whole if whole else float(zero_division)


def _count_pairs(
    y_true: Labels, y_pred: Labels
) -> tuple[Counter[tuple[Label, Label]], list[Label]]:
    """How often each pair of a true and a predicted label occurs, and the classes, sorted."""
    truths, predictions = in_step(listed(y_true), listed(y_pred))
    classes = classes_of(truths + predictions)
    return Counter(zip(truths, predictions)), classes


def _count_by_class(y_true: Labels, y_pred: Labels) -> dict[Label, _Counts]:
    pairs, classes = _count_pairs(y_true, y_pred)
    actual: Counter[Label] = Counter()
    predicted: Counter[Label] = Counter()
    for (truth, prediction), n_rows in pairs.items():
        actual[truth] += n_rows
        predicted[prediction] += n_rows
    return {
        label: _Counts(actual[label], predicted[label], pairs[label, label]) for label in classes
    }


def _score(
    measure: str,
    y_true: Labels,
    y_pred: Labels,
    pos_label: Label,
    average: str | None,
    zero_division: float,
) -> float | list[float]:
    one_of("zero_division", zero_division, (0, 1))
    counts = _count_by_class(y_true, y_pred)
    if average is None:
        return [each.score(measure, zero_division) for each in counts.values()]
    one_of("average", average, get_args(Average))
    if average != "binary":
        return _mean(measure, list(counts.values()), average, zero_division)
    if len(counts) > 2:
        raise PynbError(
            f"average='binary' is for two classes, not {len(counts)}; pass average='macro'"
        )
    if len(counts) == 2 and pos_label not in counts:
        raise PynbError(
            f"pos_label={shown(pos_label)} is not a class; pass one of {shown(list(counts))}"
        )
    return counts.get(pos_label, _Counts(0, 0, 0)).score(measure, zero_division)


def _mean(measure: str, classes: list[_Counts], average: str, zero_division: float) -> float:
    if average == "micro":
        pooled = _Counts(*map(sum, zip(*classes)))
        return pooled.score(measure, zero_division)
    scores = [each.score(measure, zero_division) for each in classes]
    weights = [each.actual if average == "weighted" else 1 for each in classes]
    return math.fsum(score * weight for score, weight in zip(scores, weights)) / sum(weights)


# Predicted probabilities


def log_loss(y_true: Labels, y_proba: Rows, *, labels: Labels | None = None) -> float:
    """The mean of −log(the probability given to the true class). Lower is better.

    A probability counts as at least the float epsilon, so one row costs at most 36.

    y_true (labels): each row's true label.
    y_proba (rows of numbers): each row's probabilities, as `predict_proba` gives them. With two
        classes, a row may be the probability of the second alone.
    labels (labels, default None): all the classes, in case `y_true` lacks one.

    >>> round(log_loss("ab", [[0.5, 0.5], [0.5, 0.5]]), 4)
    0.6931
    """
    truths, rows = in_step(listed(y_true), _rows_of_scores(y_proba))
    classes = classes_of(truths if labels is None else listed(labels))
    position = {label: k for k, label in enumerate(classes)}
    for label in classes_of(truths):
        if label not in position:
            raise PynbError(f"y_true holds {shown(label)}, which labels lacks; leave out its rows")
    if len(classes) != len(rows[0]):
        raise PynbError(
            f"rows hold {len(rows[0])} numbers for {shown(classes)}; pass labels=model.classes_"
        )
    for number, row in enumerate(rows):
        if min(row) < 0 or not abs(sum(row) - 1) < SUM_TOLERANCE:
            raise PynbError(f"row {number}: {shown(row)} are not probabilities that sum to 1")
    return loss_of_chances([row[position[label]] for label, row in zip(truths, rows)])


def loss_of_chances(chances: Sequence[float]) -> float:
    """The log loss, from the probability that each row's true class was given."""
    least = sys.float_info.epsilon
    costs = [-math.log(chance if chance > least else least) for chance in chances]
    return math.fsum(costs) / len(costs)


def roc_auc_score(
    y_true: Labels, y_score: Rows, *, multi_class: Literal["raise", "ovr", "ovo"] = "raise"
) -> float:
    """The area under the ROC curve: how often a class's row outscores a row of another class.

    A tie counts half, so guessing gives 0.5, and a perfect ranking gives 1.

    y_true (labels): each row's true label.
    y_score (rows of numbers): each row's score for each class, as `predict_proba` gives them.
        With two classes, a row may be the score of the second alone.
    multi_class (str, default "raise"): what to do with more than two classes. "ovr" takes the
        mean over each class against the rest, and "ovo" over each class against each other.

    >>> roc_auc_score("aabb", [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    truths, rows = in_step(listed(y_true), _rows_of_scores(y_score))
    classes = classes_of(truths)
    if not 2 <= len(classes) == len(rows[0]):
        raise PynbError(
            f"expected 2 or more classes, and a score for each; y_true holds {shown(classes)}"
        )
    one_of("multi_class", multi_class, ("raise", "ovr", "ovo"))
    if multi_class == "raise" and len(classes) > 2:
        raise PynbError(f"there are {len(classes)} classes; pass multi_class='ovr' or 'ovo'")
    rows_of = grouped(truths, rows)

    def area(label: Label, rivals: list[Label]) -> float:
        k = classes.index(label)
        own_scores = [row[k] for row in rows_of[label]]
        rival_scores = [row[k] for rival in rivals for row in rows_of[rival]]
        return _share_outscored(own_scores, rival_scores)

    if len(classes) == 2:
        return area(classes[1], [classes[0]])
    if multi_class == "ovo":
        areas = [area(label, [rival]) for label, rival in permutations(classes, 2)]
    else:
        areas = [area(label, [rival for rival in classes if rival != label]) for label in classes]
    return math.fsum(areas) / len(areas)


def _share_outscored(own_scores: list[float], rival_scores: list[float]) -> float:
    """Of all pairs of an own and a rival score, the share in which the own one is higher."""
    rivals = sorted(rival_scores)
    in_order = sorted(own_scores)  # Searches in rising order are quicker, as memory is cached.
    n_lower = sum(bisect_left(rivals, score) for score in in_order)
    n_lower_or_equal = sum(bisect_right(rivals, score) for score in in_order)
    n_pairs = len(own_scores) * len(rivals)
    return (n_lower + n_lower_or_equal) / (2 * n_pairs)  # So a tie counts half.


def _rows_of_scores(scores: Rows) -> list[list[float]]:
    """Lists of numbers, all of one length. A lone number p becomes [1 − p, p]."""
    if hasattr(scores, "columns"):
        scores = [row.values() if isinstance(row, dict) else row for row in copied_rows(scores)]
    rows = [[1 - row, row] if type(row) is float else row for row in listed(scores)]
    # What `predict_proba` gives needs no converting. Seeing that at once halves a score's time.
    are_even_lists = set(map(type, rows)) == {list} and len(set(map(len, rows))) == 1
    if are_even_lists and math.isfinite(plain_sum(chain.from_iterable(rows))):
        return rows
    converted = list(map(_as_scores, rows))
    for number, row in enumerate(converted):
        if any(map(math.isnan, row)) or len(row) != len(converted[0]):
            raise PynbError(
                f"row {number}: expected a number for each class, not {shown(rows[number])}"
            )
    return converted


def _as_scores(row: Any) -> list[float]:
    """One row's scores, with NaN for whatever is no number."""
    if isinstance(row, (str, dict)) or not hasattr(row, "__len__"):
        return [1 - to_float(row), to_float(row)]
    return list(map(to_float, row))


# Models


class Model(Protocol):
    """A model of pynb's, or of any other library."""

    def fit(self, X: Any, y: Any, /) -> object: ...


def cross_val_predict(
    estimator: Model, X: Rows, y: Labels, *, cv: int = 5, method: Method = "predict"
) -> list[Any]:
    """Each row's answer from a model that did not see that row.

    The rows are split into stratified folds, without shuffling. Each fold is predicted by a copy
    of the model that was fitted on the other folds.

    estimator (model): the model to copy. It is not changed.
    X (rows): the rows, in any form that the model takes.
    y (labels): each row's label.
    cv (int, default 5): the number of folds.
    method (str, default "predict"): "predict", "predict_proba" or "predict_log_proba". The last
        two give a number for each class, in sorted order.

    >>> from pynb import GaussianNB
    >>> cross_val_predict(GaussianNB(), [[1], [2], [3], [7], [8], [9]], "aaabbb", cv=3)
    ['a', 'a', 'a', 'b', 'b', 'b']
    """
    one_of("method", method, get_args(Method))
    if isinstance(estimator, type) or not hasattr(estimator, method):
        raise PynbError(
            f"expected a model with {method}, such as GaussianNB(), not {shown(estimator)}"
        )
    table, labels = in_step(X, listed(y))
    classes = classes_of(labels)
    all_rows = range(len(labels))
    answer_of_row: dict[int, Any] = {}
    for fold in stratified_folds(labels, cv):
        training = sorted(set(all_rows).difference(fold))
        model = deepcopy(estimator)
        model.fit(take(table, training), take(labels, training))
        answer_of_row.update(zip(fold, _answers(model, method, take(table, fold), classes)))
    return [answer_of_row[row] for row in all_rows]


def _answers(model: Any, method: Method, X: Rows, classes: Sequence[Label]) -> list[Any]:
    """A model's answers. A class that it never saw gets the probability 0, or the lowest log."""
    answers = listed(getattr(model, method)(X))
    if method == "predict":
        return answers
    impossible = 0.0 if method == "predict_proba" else -sys.float_info.max
    known = listed(model.classes_)
    by_label = (dict(zip(known, row)) for row in answers)
    return [[row.get(label, impossible) for label in classes] for row in by_label]


def cross_val_score(
    estimator: Model,
    X: Rows,
    y: Labels,
    *,
    cv: int = 5,
    scoring: Scoring = "accuracy",
    pos_label: Label = 1,
) -> list[float]:
    """A score for each fold, from a copy of the model that was fitted on the other folds.

    estimator (model): the model to copy. It is not changed.
    X (rows): the rows, in any form that the model takes.
    y (labels): each row's label.
    cv (int, default 5): the number of stratified folds.
    scoring (str, default "accuracy"): "accuracy", "neg_log_loss", "roc_auc", "precision", "recall"
        or "f1". With more than two classes, the last three need an average, as in "f1_macro",
        "f1_micro" or "f1_weighted".
    pos_label (label, default 1): the class that "precision", "recall" and "f1" score.

    >>> from pynb import GaussianNB
    >>> cross_val_score(GaussianNB(), [[1], [2], [3], [7], [8], [9]], "aaabbb", cv=3)
    [1.0, 1.0, 1.0]
    """
    labels = listed(y)
    classes = classes_of(labels)
    one_of("scoring", scoring, get_args(Scoring))
    if len(classes) > 2 and scoring in ("roc_auc", "precision", "recall", "f1"):
        other = "neg_log_loss" if scoring == "roc_auc" else f"{scoring}_macro"
        raise PynbError(
            f"scoring={scoring!r} is for two classes, not {len(classes)}; pass scoring={other!r}"
        )

    def score(truths: list[Label], answers: list[Any]) -> float:
        if scoring == "accuracy":
            return accuracy_score(truths, answers)
        if scoring == "neg_log_loss":
            return -log_loss(truths, answers, labels=classes)
        if scoring == "roc_auc":
            return roc_auc_score(truths, answers)
        name, _, average = scoring.partition("_")
        measure = {"precision": precision_score, "recall": recall_score, "f1": f1_score}[name]
        average = cast(Average, average or "binary")
        return measure(truths, answers, average=average, pos_label=pos_label)

    method: Method = "predict_proba" if scoring in ("neg_log_loss", "roc_auc") else "predict"
    answers = cross_val_predict(estimator, X, labels, cv=cv, method=method)
    folds = stratified_folds(labels, cv)
    return [score(take(labels, fold), take(answers, fold)) for fold in folds]
