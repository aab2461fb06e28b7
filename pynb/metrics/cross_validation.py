"""Testing a model on rows that it has not seen: each fold is predicted by a copy fitted on the others."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from typing import Any, Literal, Protocol, get_args, overload

from ..cells import one_of
from ..datasets import stratified_folds
from ..datasets.containers import Rows, classes_of, indexable, listed, shared_length, take
from ..errors import PynbError, shown
from .labels import accuracy_score, f1_score, precision_score, recall_score
from .probabilities import log_loss, roc_auc_score

# What each method gives a class that the copy never saw, because all its rows are in the fold.
UNSEEN = {"predict_proba": 0.0, "predict_log_proba": -sys.float_info.max}
RATIOS: dict[str, Callable[..., Any]] = {"precision": precision_score, "recall": recall_score, "f1": f1_score}
Scoring = Literal[
    "accuracy", "neg_log_loss", "roc_auc",
    "precision", "precision_macro", "precision_micro", "precision_weighted",
    "recall", "recall_macro", "recall_micro", "recall_weighted",
    "f1", "f1_macro", "f1_micro", "f1_weighted",
]  # fmt: skip


class Estimator(Protocol):
    """A model of pynb's, or of any other library."""

    def fit(self, X: Any, y: Any, /) -> object: ...
    def predict(self, X: Any, /) -> object: ...


@overload
def cross_val_predict(
    estimator: Estimator, X: Rows, y: Iterable[Hashable], *, cv: int = 5, method: Literal["predict"] = ...
) -> list[Any]: ...
@overload
def cross_val_predict(
    estimator: Estimator,
    X: Rows,
    y: Iterable[Hashable],
    *,
    cv: int = 5,
    method: Literal["predict_proba", "predict_log_proba"],
) -> list[list[float]]: ...
def cross_val_predict(
    estimator: Estimator, X: Rows, y: Iterable[Hashable], *, cv: int = 5, method: str = "predict"
) -> list[Any]:
    """Each row's answer from a copy of the model that did not see its fold, one of `cv` stratified folds.

    `method` is "predict", "predict_proba" or "predict_log_proba". Columns are in sorted label order.

    >>> from pynb import GaussianNB
    >>> cross_val_predict(GaussianNB(), [[1], [2], [3], [7], [8], [9]], "aaabbb", cv=3)
    ['a', 'a', 'a', 'b', 'b', 'b']
    """
    one_of("method", method, ("predict", *UNSEEN))
    by_row: dict[int, Any] = {}
    for fold, answers in _tested_folds(estimator, X, listed(y), cv, method):
        by_row.update(zip(fold, answers))
    return [by_row[number] for number in range(len(by_row))]


def cross_val_score(
    estimator: Estimator,
    X: Rows,
    y: Iterable[Hashable],
    *,
    cv: int = 5,
    scoring: Scoring = "accuracy",
    pos_label: Hashable = 1,
) -> list[float]:
    """The score on each of `cv` stratified folds of a copy of the model, fitted on the other folds.

    `scoring` is "accuracy", "neg_log_loss" or "roc_auc"; or "precision", "recall" or "f1", which are of
    the class `pos_label` unless they name an average, as in "f1_macro".

    >>> from pynb import GaussianNB
    >>> cross_val_score(GaussianNB(), [[1], [2], [3], [7], [8], [9]], "aaabbb", cv=3)
    [1.0, 1.0, 1.0]
    """
    labels = listed(y)
    method, measure = _measure(scoring, classes_of(labels), pos_label)
    folds = _tested_folds(estimator, X, labels, cv, method)
    return [measure(take(labels, fold), answers) for fold, answers in folds]


def _measure(scoring: str, classes: list[Any], pos_label: Hashable) -> tuple[str, Callable[..., float]]:
    """The method to call on each fold, and the function that scores its answers."""
    name, _, average = one_of("scoring", scoring, get_args(Scoring)).partition("_")
    if scoring == "accuracy":
        return "predict", accuracy_score
    if scoring == "neg_log_loss":
        return "predict_proba", lambda truths, rows: -log_loss(truths, rows, labels=classes)
    if len(classes) > 2 and scoring in ("roc_auc", *RATIOS):
        other = "neg_log_loss" if scoring == "roc_auc" else f"{scoring}_macro"
        raise PynbError(f"scoring={scoring!r} is for two classes, not {len(classes)}; pass scoring={other!r}")
    if scoring == "roc_auc":
        return "predict_proba", roc_auc_score
    if not average and pos_label not in classes:
        raise PynbError(f"pos_label={shown(pos_label)} is not a class; pass one of {shown(classes)}")
    return "predict", partial(RATIOS[name], average=average or "binary", pos_label=pos_label)


def _tested_folds(
    estimator: Any, X: Rows, labels: list[Any], cv: int, method: str
) -> Iterator[tuple[list[int], list[Any]]]:
    """The row numbers of each fold, and their answers."""
    if isinstance(estimator, type) or not hasattr(estimator, method):
        raise PynbError(f"expected a model with {method}, such as GaussianNB(), not {shown(estimator)}")
    table, classes = indexable(X), classes_of(labels)
    every_row = set(range(shared_length(table, labels)))
    for fold in stratified_folds(labels, cv):
        rest, model = sorted(every_row.difference(fold)), deepcopy(estimator)
        model.fit(take(table, rest), take(labels, rest))
        answers = listed(getattr(model, method)(take(table, fold)))
        if method in UNSEEN:
            known = listed(model.classes_)
            shares = [dict(zip(known, row)) for row in answers]
            answers = [[row.get(label, UNSEEN[method]) for label in classes] for row in shares]
        yield fold, answers
