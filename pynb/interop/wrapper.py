"""A pynb model as a scikit-learn estimator. Rows go in untouched, and answers come out as arrays."""

from __future__ import annotations

from copy import deepcopy
from functools import cache, update_wrapper
from math import inf
from typing import Any, Protocol, TypeVar

from ..classifier import Classifier
from ..errors import PynbError, shown

Model = TypeVar("Model", bound=Classifier)
Array = Any  # NumPy's, which pynb does not depend on

COUNTS = {"sparse": True, "positive_only": True}
INPUT_TAGS = {
    "GaussianNB": {"sparse": True, "allow_nan": True},
    "MultinomialNB": COUNTS,
    "ComplementNB": COUNTS,
    "BernoulliNB": {"sparse": True},
    "CategoricalNB": {"sparse": True, "allow_nan": True, "string": True, "categorical": True},
    "MixedNB": {"sparse": True, "allow_nan": True, "string": True},
    "CalibratedNB": {"sparse": True, "allow_nan": True, "string": True},
    "TextNB": {"string": True, "two_d_array": False},
}


class SklearnEstimator(Protocol[Model]):
    """What `as_sklearn` gives, for type checkers."""

    model_: Model
    classes_: Array
    feature_names_in_: Array
    n_features_in_: int

    def fit(self, X: Array, y: Array, sample_weight: Array = None) -> SklearnEstimator[Model]: ...
    def partial_fit(
        self, X: Array, y: Array, classes: Array = None, sample_weight: Array = None
    ) -> SklearnEstimator[Model]: ...
    def predict(self, X: Array) -> Array: ...
    def predict_proba(self, X: Array) -> Array: ...
    def predict_log_proba(self, X: Array) -> Array: ...
    def predict_joint_log_proba(self, X: Array) -> Array: ...
    def score(self, X: Array, y: Array, sample_weight: Array = None) -> float: ...
    def get_params(self, deep: bool = True) -> dict[str, Any]: ...
    def set_params(self, **params: object) -> SklearnEstimator[Model]: ...


def as_sklearn(model: Model) -> SklearnEstimator[Model]:
    """An estimator with the model's parameters, and a copy of its training if it has any.

    Once fitted, its `model_` is an ordinary pynb model.
    """
    if not isinstance(model, Classifier):
        raise PynbError(f"as_sklearn takes a pynb model, such as pynb.GaussianNB(), not {shown(model)}")
    model_type: Any = type(model)
    estimator: SklearnEstimator[Model] = estimator_type(model_type)().set_params(**model.get_params())
    if hasattr(model, "classes_"):
        estimator.model_ = deepcopy(model)
    return estimator


as_sklearn.__module__ = __name__.rpartition(".")[0]  # Pickles call it, by its public name.


@cache
def estimator_type(model_type: Any) -> Any:
    """One class for each model, made on first use because its bases are scikit-learn's."""
    from numpy import array, full
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d

    def labels(y: Any) -> Any:
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        return y

    def trained(estimator: Any) -> Any:
        check_is_fitted(estimator)
        return estimator.model_

    def by_class(estimator: Any, method: str, X: Any, impossible: float) -> Any:
        """The model's answers, with a column too for each class that was announced and has no rows yet."""
        answers, learned = getattr(trained(estimator), method)(X), set(estimator.model_.classes_)
        classes = sorted(learned | estimator._announced)
        table = full((len(answers), len(classes)), impossible)
        table[:, [label in learned for label in classes]] = answers
        return table

    class Wrapper(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
        _announced: frozenset[Any] = frozenset()  # the classes that partial_fit was told to expect

        def __init__(self, **params: Any) -> None:
            self.__dict__.update(model_type(**params).get_params())

        update_wrapper(__init__, model_type.__init__)  # scikit-learn finds the parameters in its signature.

        def set_params(self, **params: Any) -> Any:
            self.__dict__.pop("model_", None)  # Otherwise partial_fit would go on with the old ones.
            self.__dict__.pop("_announced", None)
            return super().set_params(**params)

        def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
            self.model_ = model_type(**self.get_params()).fit(X, labels(y), sample_weight)
            self._announced = frozenset()
            return self

        def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Any:
            model = getattr(self, "model_", None) or model_type(**self.get_params())
            y, announced = labels(y), self._announced
            if classes is not None:
                announced = announced.union(labels(classes).tolist(), getattr(model, "classes_", ()))
            if announced and (strays := set(y.tolist()) - announced):
                raise PynbError(f"label {shown(strays.pop())}: it is not in classes; add it to them")
            self.model_, self._announced = model.partial_fit(X, y, sample_weight=sample_weight), announced
            return self

        def predict(self, X: Any) -> Any:
            return array(trained(self).predict(X), dtype=self.classes_.dtype)

        def predict_proba(self, X: Any) -> Any:
            return by_class(self, "predict_proba", X, 0.0)

        def predict_log_proba(self, X: Any) -> Any:
            return by_class(self, "predict_log_proba", X, -inf)

        def predict_joint_log_proba(self, X: Any) -> Any:
            return by_class(self, "predict_joint_log_proba", X, -inf)

        @property
        def classes_(self) -> Any:
            return array(sorted({*trained(self).classes_, *self._announced}))

        @property
        def feature_names_in_(self) -> Any:
            """As in scikit-learn, only columns that are all named by text have names."""
            names = list(trained(self)._kinds())
            if not names or not all(isinstance(name, str) for name in names):
                raise AttributeError("the model was not fitted on columns that are named by text")
            return array(names, dtype=object)

        @property
        def n_features_in_(self) -> Any:
            return trained(self).n_features_in_

        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            for tag, value in INPUT_TAGS.get(model_type.__name__, {}).items():
                setattr(tags.input_tags, tag, value)
            tags.classifier_tags.poor_score = model_type.__name__ != "GaussianNB"  # on Gaussian blobs
            return tags

        def _more_tags(self) -> dict[str, bool]:
            """What scikit-learn asked for until 1.5."""
            return {"allow_nan": INPUT_TAGS.get(model_type.__name__, {}).get("allow_nan", False)}

        def __reduce__(self) -> Any:
            """pickle cannot look up a class that was made in a function."""
            return as_sklearn, (model_type(),), self.__getstate__()

    Wrapper.__name__ = model_type.__name__  # make_pipeline names the step after it.
    return Wrapper
