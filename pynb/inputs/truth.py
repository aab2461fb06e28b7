"""The true labels and the weights that `score` compares a model's answers with."""

from __future__ import annotations

from ..errors import PynbError, shown
from ..hints import Label, Labels, SampleWeights
from .lists import each
from .values import as_label, as_weight


def true_labels(y: Labels, row_count: int, classes: list[Label]) -> list[Label]:
    labels = list(map(as_label, each("y", y)))
    if len(labels) != row_count:
        raise PynbError(f"X has {row_count} rows, but y has {len(labels)} labels")
    for label in set(labels).difference(classes):
        require_comparable(label, classes[0])
    return labels


def require_comparable(label: Label, known: Label) -> None:
    """The labels 0 and "0" never match, which would look like a model that is always wrong."""
    try:
        sorted([known, label])
    except TypeError:
        problem = f"it is of another type than the model's classes, such as {shown(known)}"
        raise PynbError(f"label {shown(label)}: {problem}; convert y") from None


def row_weights(sample_weight: SampleWeights, row_count: int) -> list[float]:
    weights = [1.0] * row_count
    if sample_weight is not None:
        weights = list(map(as_weight, each("sample_weight", sample_weight)))
    if len(weights) != row_count:
        raise PynbError(f"X has {row_count} rows, but sample_weight has {len(weights)} weights")
    if not any(weights):
        raise PynbError("X has no rows, or every weight is 0, so there is nothing to score")
    return weights
