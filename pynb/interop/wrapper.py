"""A pynb model inside a scikit-learn estimator. Rows go in untouched, and answers become arrays."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from functools import cache, wraps
from math import inf
from typing import Any, Generic, TypeVar

from ..classifier import Classifier
from ..errors import PynbError, shown
from ..fitted import Fitted
from ..hints import Array, Label, Labels, Rows, SampleWeights, Settings
from ..inputs.values import one_of

Model = TypeVar("Model", bound=Classifier)

# What scikit-learn's tools may hand to each model.
TAKE_GAPS = ("CalibratedNB", "CategoricalNB", "GaussianNB", "MixedNB")
TAKE_STRINGS = ("CalibratedNB", "CategoricalNB", "MixedNB", "TextNB")
TAKE_NO_NEGATIVES = ("ComplementNB", "MultinomialNB")


def as_sklearn(model: Model) -> Wrapper[Model]:
    """Return a scikit-learn estimator with the model's parameters, and a copy of any training.

    model (a pynb model): fitted or not. It is not changed.

    Once the estimator is fitted, its `model_` is an ordinary pynb model, which has the fitted
    attributes and pynb's own methods. The estimator passes `check_estimator`, except for these
    checks, in which pynb refuses the input with a `PynbError`:

    - Those that expect a refusal in scikit-learn's words, or as a `TypeError`.
    - Two that pass an object with only `__array__`. Call `numpy.asarray` on such an object first.
    """
    if not isinstance(model, Classifier):
        expected = "a pynb model, such as pynb.GaussianNB()"
        given = f"{shown(model)} from {type(model).__module__}"
        raise PynbError(f"as_sklearn takes {expected}, not {given}")
    model_type: type = type(model)
    estimator: Wrapper[Model] = estimator_type(model_type)(**model.get_params())
    if is_fitted(model):
        estimator.model_ = deepcopy(model)
    return estimator


@cache
def estimator_type(model_type: type[Classifier]) -> type:
    """One class for each model. It is made on first use, because its bases are scikit-learn's."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    @wraps(model_type.__init__)  # scikit-learn finds the parameters in this signature.
    def __init__(self: object, **params: object) -> None:
        vars(self).update(model_type(**params).get_params())

    bases = (Wrapper, ClassifierMixin, BaseEstimator)
    summary = f"pynb's {model_type.__name__} for scikit-learn. Its `model_` is the pynb model."
    members = {"__init__": __init__, "__doc__": summary, "_model_type": model_type}
    return type(model_type.__name__, bases, members)


class Wrapper(Generic[Model]):
    """All that is pynb's own in an estimator. `estimator_type` adds scikit-learn's bases."""

    model_: Model
    _model_type: type[Model]
    _announced: frozenset[Label] = frozenset()  # the classes that `partial_fit` was told to expect

    # These come from scikit-learn's bases.
    score: Callable[..., float]
    get_params: Callable[..., Settings]

    def set_params(self, **params: object) -> Wrapper[Model]:
        """Change settings, discard the training, and return the estimator.

        params (keywords): new values for any of the model's parameters.
        """
        for name in params:  # A misspelled name must not cost the training.
            one_of("each parameter", name, list(self.get_params()))
        vars(self).pop("model_", None)  # Otherwise `partial_fit` would go on with the old ones.
        self._announced = frozenset()
        super().set_params(**params)  # type: ignore[misc]
        return self

    # Training

    def fit(self, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Wrapper[Model]:
        """Learn from these rows alone, and return the estimator.

        X (rows), y (labels), sample_weight (numbers, default None): as for the model's `fit`.
        """
        self.model_ = self._new_model().fit(X, label_array(y), sample_weight)
        self._announced = frozenset()
        return self

    def partial_fit(
        self, X: Rows, y: Labels, classes: Labels | None = None, sample_weight: SampleWeights = None
    ) -> Wrapper[Model]:
        """Learn from more rows, and return the estimator.

        X (rows), y (labels), sample_weight (numbers, default None): as for the model's `fit`.
        classes (labels, default None): the labels to expect. Each has a probability of 0 until its
            rows arrive. From then on any other label is refused, until it is announced too.
        """
        model = self.model_ if hasattr(self, "model_") else self._new_model()
        labels = label_array(y)
        announced = self._announced
        if classes is not None:
            learned = model.classes_ if is_fitted(model) else []
            announced = announced.union(learned, label_array(classes).tolist())
        unexpected = set(labels.tolist()) - announced
        if announced and unexpected:
            raise PynbError(f"label {shown(min(unexpected))}: it is not in classes; add it to them")
        self.model_ = model.partial_fit(X, labels, sample_weight=sample_weight)
        self._announced = announced
        return self

    def _new_model(self) -> Model:
        return self._model_type(**self.get_params())

    # Prediction

    def predict(self, X: Rows) -> Array:
        """Return an array of the most probable label for each row.

        X (rows): in any form that the model takes.
        """
        return as_array(self._fitted_model().predict(X), self.classes_.dtype)

    def predict_proba(self, X: Rows) -> Array:
        """Return an array of P(class | row), with a column for each of `classes_`.

        X (rows): in any form that the model takes.
        """
        return self._by_class(self._fitted_model().predict_proba(X), impossible=0.0)

    def predict_log_proba(self, X: Rows) -> Array:
        """Return an array of log P(class | row), with a column for each of `classes_`.

        X (rows): in any form that the model takes.
        """
        return self._by_class(self._fitted_model().predict_log_proba(X), impossible=-inf)

    def predict_joint_log_proba(self, X: Rows) -> Array:
        """Return an array of log(P(class) · P(row | class)), with a column for each of `classes_`.

        X (rows): in any form that the model takes.
        """
        return self._by_class(self._fitted_model().predict_joint_log_proba(X), impossible=-inf)

    def _fitted_model(self) -> Model:
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(self)
        return self.model_

    def _labels(self) -> list[Label]:
        return sorted(self._announced.union(self._fitted_model().classes_))

    def _by_class(self, answers: list[list[float]], impossible: float) -> Array:
        """The model's answers, with a column too for each announced class that has no rows yet."""
        learned = set(self.model_.classes_)
        labels = self._labels()
        for position, label in enumerate(labels):
            if label not in learned:
                for row in answers:
                    row.insert(position, impossible)
        return as_array(answers).reshape(len(answers), len(labels))  # There may be no rows.

    # What scikit-learn's tools ask of an estimator

    @property
    def classes_(self) -> Array:
        """The labels that were learned or announced, sorted."""
        return as_array(self._labels())

    @property
    def n_features_in_(self) -> int:
        """The number of columns, or of words."""
        return self._fitted_model().n_features_in_

    @property
    def feature_names_in_(self) -> Array:
        """The names of the columns. As in scikit-learn, there are none unless all are strings."""
        names = list(Fitted(self._fitted_model()).kinds)
        if not names or not all(isinstance(name, str) for name in names):
            raise AttributeError("the model was not fitted on columns that are named by text")
        return as_array(names, object)

    def __sklearn_is_fitted__(self) -> bool:
        """After only an empty batch there is a `model_`, but it has learned nothing."""
        return hasattr(self, "model_") and is_fitted(self.model_)

    def __sklearn_tags__(self) -> Any:
        name = self._model_type.__name__
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.two_d_array = name != "TextNB"
        tags.input_tags.sparse = name != "TextNB"
        tags.input_tags.allow_nan = name in TAKE_GAPS
        tags.input_tags.string = name in TAKE_STRINGS
        tags.input_tags.positive_only = name in TAKE_NO_NEGATIVES
        tags.input_tags.categorical = name == "CategoricalNB"
        tags.classifier_tags.poor_score = name != "GaussianNB"  # on the checks' Gaussian blobs
        return tags

    def _more_tags(self) -> dict[str, bool]:
        """What scikit-learn asked for until 1.5."""
        return {"allow_nan": self._model_type.__name__ in TAKE_GAPS}

    def __reduce__(self) -> tuple[object, ...]:
        """pickle cannot look up a class that was made in a function, so it makes the class anew."""
        return as_sklearn, (self._model_type(),), vars(self)


def is_fitted(model: Classifier) -> bool:
    return hasattr(model, "classes_")


def label_array(y: Labels) -> Array:
    """The labels as scikit-learn's own classifiers would accept them."""
    from sklearn.utils import column_or_1d
    from sklearn.utils.multiclass import check_classification_targets

    labels = column_or_1d(y, warn=True)
    check_classification_targets(labels)
    return labels


def as_array(values: object, dtype: Any = None) -> Array:
    from numpy import array

    return array(values, dtype)
