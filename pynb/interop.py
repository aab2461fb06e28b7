"""Both ways between pynb and scikit-learn, which is imported only when one of them is called."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from functools import cache, wraps
from math import fsum, inf, isclose
from typing import Any, Generic, TypeVar

from .classifier import Classifier
from .errors import PynbError, shown
from .fitted import Fitted
from .inputs.values import plain
from .models.gaussian.moments import Moments, pooled
from .store.document import from_plain_data

__all__ = ["as_sklearn", "from_sklearn"]

Parts = tuple[
    dict[str, Any], list[Any]
]  # pynb's parameters, and what a model file holds of each column
Model = TypeVar("Model", bound=Classifier)
Array = Any  # NumPy's, which pynb does not depend on
TABLE_MODELS = ("GaussianNB", "CategoricalNB", "MixedNB", "CalibratedNB")


# From scikit-learn, by way of the model file's format and its checks


def from_sklearn(fitted: object) -> Classifier:
    """The pynb model with the same posteriors, ready to save, export or train further.

    `fitted` is one of scikit-learn's five Naive Bayes models, or a pipeline of a `CountVectorizer`
    and a model of counts, which gives a `TextNB`. Posteriors match to 1e-9, except where scikit-learn's own
    rounding is larger: on digits, the gap is 4e-6 for a Gaussian model fitted on float32, 2e-9 for
    `BernoulliNB` with alpha=1e-6, and 1e-8 for `ComplementNB` with alpha=1e-10.

    Variances come as `var_ - epsilon_`, with the `var_smoothing` that gives `epsilon_` again. Categories
    come as integer codes with `min_categories`, and 1.5 is not rounded down to one. Priors are scaled to
    sum to 1. `min_df`, `max_df`, `max_features`, `vocabulary` and `stop_words` come as the vocabulary that
    they left, and a later `partial_fit` learns every word that it meets.

    What would change a posterior is refused by name:

    - A subclass; a class with no rows; an alpha that differs by feature; estimates that no longer follow
      from the counts, as after `set_params`.
    - A variance of 0, or one that `partial_fit` left negative; no column that varies; a probability above 1.
    - In a pipeline: any other step; norm=True; a `binarize` that does not mean "occurs at all".
    - In the vectorizer: other ways of finding words than by `token_pattern` and `ngram_range`; binary=True,
      except before `BernoulliNB`; `stop_words` with n-grams or in a fixed vocabulary; a dtype under 32 bits.
    """
    vectorizer, source = steps_of(fitted)
    if not hasattr(source, "class_count_"):
        raise refusal(shown(source), "it is not fitted")
    if empty := source.classes_[source.class_count_ <= 0].tolist():
        raise refusal(
            f"class {shown(empty[0])}", "it has no rows, and pynb knows only classes that have"
        )
    names, width = list(getattr(source, "feature_names_in_", [])), source.n_features_in_
    header = {"names": names, "mentions": [fsum(source.class_count_)] * width, "settled": width}
    parts = TABLE_READERS.get(type(source).__name__, read_counts)(source, names or range(width))
    model = build(type(source).__name__, source, header if names else {"width": width}, *parts)
    check_estimates(model, source)
    return build("TextNB", source, {}, *read_text(vectorizer, source)) if vectorizer else model


def refusal(what: str, why: str) -> PynbError:
    return PynbError(f"cannot convert {what}: {why}")


def steps_of(fitted: Any) -> tuple[Any, Any]:
    """The vectorizer, or None, and the classifier. A subclass, such as TfidfVectorizer, will not do."""
    from sklearn import naive_bayes, pipeline
    from sklearn.feature_extraction.text import CountVectorizer

    steps = [step for _, step in fitted.steps] if type(fitted) is pipeline.Pipeline else []
    *earlier, last = [step for step in steps if step not in (None, "passthrough")] or [fitted]
    if type(last) not in [getattr(naive_bayes, each) for each in naive_bayes.__all__]:
        raise refusal(shown(type(last)), "it is not a model of sklearn.naive_bayes")
    if earlier and (
        list(map(type, earlier)) != [CountVectorizer] or type(last).__name__ in TABLE_READERS
    ):
        names = ", ".join(type(step).__name__ for step in [*earlier, last])
        raise refusal(
            f"a pipeline of {names}", "it must be a CountVectorizer and a model of counts"
        )
    return earlier[0] if earlier else None, last


def build(
    name: str, source: Any, header: Any, params: dict[str, Any], columns: list[Any]
) -> Classifier:
    weights = zip(source.classes_, source.class_count_.tolist())
    classes = [{"label": plain(label), "weight": weight} for label, weight in weights]
    data = {"header": header, "classes": classes, "columns": columns, "state": {}, "metadata": {}}
    return from_plain_data(name, params, data)


def check_estimates(model: Any, source: Any) -> None:
    """scikit-learn predicts from stored estimates, which `set_params` or an edit leaves out of step."""
    from numpy import allclose, exp

    priors = source.class_prior_ if hasattr(source, "theta_") else exp(source.class_log_prior_)
    pairs: Any = (
        [] if hasattr(source, "norm") else [("the priors", model.class_prior_, normalized(priors))]
    )
    logs = getattr(source, "feature_log_prob_", [])
    if hasattr(source, "category_count_"):  # pynb lists only the codes that occurred.
        logs = [table[:, codes] for table, codes in zip(logs, model.categories_)]
    pairs += [
        ("feature_log_prob_", *pair) for pair in zip(getattr(model, "feature_log_prob_", []), logs)
    ]
    for what, ours, theirs in pairs:
        if not allclose(ours, theirs, rtol=1e-6, atol=1e-12):
            raise refusal(
                what, "the counts give other values; something was set after fit, or alpha is tiny"
            )


def normalized(priors: Any) -> list[float] | None:
    """scikit-learn's `class_prior` need not sum to 1, and scaling it changes no posterior."""
    return None if priors is None else [float(share) / fsum(priors) for share in priors]


def bag_of(counts: dict[Any, float]) -> dict[str, Any] | None:
    return {"counts": counts, "total": sum(counts.values())} if counts else None


def nonzero(keys: Any, counts: Any) -> dict[Any, float]:
    return {key: count for key, count in zip(keys, counts.tolist()) if count}


def read_gaussian(source: Any, keys: Any) -> Parts:
    epsilon = float(source.var_.dtype.type(source.epsilon_))  # rounded as when it was added
    weights, columns, largest = source.class_count_.tolist(), [], 0.0
    for key, means, variances in zip(keys, source.theta_.T.tolist(), source.var_.T.tolist()):
        if min(variances) < epsilon:
            raise refusal(
                f"column {shown(key)}", "partial_fit left it a negative variance; use fit"
            )
        if not all(variances):
            raise refusal(f"column {shown(key)}", "its variance is 0, so every posterior is NaN")
        by_class = [
            {"weight": weight, "mean": mean, "squares": (variance - epsilon) * weight}
            for weight, mean, variance in zip(weights, means, variances)
        ]
        moments = [Moments(own["weight"], own["mean"], own["squares"]) for own in by_class]
        columns.append({"name": key, "kind": "gaussian", "by_class": by_class})
        largest = max(largest, pooled(moments).squares / sum(weights))
    if not largest:
        raise refusal("epsilon_", "no column varies, so no var_smoothing gives it")
    share = (
        epsilon / largest
    )  # epsilon_ ignores weights and all batches but the last, so it may differ.
    smoothing = (
        source.var_smoothing if isclose(share, source.var_smoothing, rel_tol=1e-13) else share
    )
    return {"priors": normalized(source.priors), "var_smoothing": smoothing}, columns


def discrete_params(source: Any) -> dict[str, Any]:
    alpha, *others = set(as_array(source.alpha).ravel().tolist())
    if others:
        raise refusal(f"alpha={shown(source.alpha)}", "pynb has one alpha for all features")
    alpha = alpha if source.force_alpha else max(alpha, 1e-10)
    if hasattr(source, "norm"):  # The complement model accepts a prior, but does not use it.
        return {"alpha": alpha, "norm": source.norm}
    return {
        "alpha": alpha,
        "fit_prior": source.fit_prior,
        "class_prior": normalized(source.class_prior),
    }


def read_categorical(source: Any, keys: Any) -> Parts:
    sizes = [
        table.shape[1] for table in source.category_count_
    ]  # n_categories_ is of the last batch.
    bags = [
        [bag_of(nonzero(range(len(row)), row)) for row in table] for table in source.category_count_
    ]
    columns = [
        {"name": key, "kind": "categorical", "by_class": each} for key, each in zip(keys, bags)
    ]
    return dict(discrete_params(source), min_categories=sizes), columns


TABLE_READERS = {"GaussianNB": read_gaussian, "CategoricalNB": read_categorical}


def read_counts(source: Any, keys: Any) -> Parts:
    params, classes = discrete_params(source), [nonzero(keys, row) for row in source.feature_count_]
    bags, weights = list(map(bag_of, classes)), source.class_count_.tolist()
    if hasattr(source, "binarize"):
        if source.feature_log_prob_.max() > 1e-9:
            raise refusal(
                "binarize=None", "it was fitted on values above 1, and has probabilities above 1"
            )
        params["binarize"] = source.binarize
        bags = [{"counts": each, "total": n, "absent": {}} for each, n in zip(classes, weights)]
    return params, [{"name": None, "kind": "count", "by_class": bags}]


def read_text(vectorizer: Any, source: Any) -> Parts:
    if len(getattr(vectorizer, "vocabulary_", ())) != source.n_features_in_:
        raise refusal("the vocabulary", "it is not the one that the classifier was fitted on")
    words = list(map(str, vectorizer.get_feature_names_out()))
    check_tokens(vectorizer, words)
    params, [column] = read_counts(source, words)
    params["kind"] = kind = type(source).__name__.removesuffix("NB").lower()
    if params.pop("norm", False):
        raise refusal("norm=True", "TextNB has no such option")
    if kind == "bernoulli":
        threshold = params.pop("binarize")
        if not (vectorizer.binary if threshold is None else threshold < 1):
            raise refusal(
                f"binarize={threshold}", "to TextNB, a word that occurs at all is present"
            )
        column["by_class"] = [dict(bag, occurrences=bag["counts"]) for bag in column["by_class"]]
    elif vectorizer.binary:
        raise refusal("binary=True", f"TextNB(kind={kind!r}) counts every occurrence")
    params.update(token_pattern=vectorizer.token_pattern, ngram_range=vectorizer.ngram_range)
    # A word of a fixed vocabulary takes its share of the smoothing even if it never occurred.
    return params, [dict(column, kind="text", word_rules=2, uncounted=words)]


def check_tokens(vectorizer: Any, words: list[str]) -> None:
    """Options that only prune the vocabulary need no check, as an unknown word is left out."""
    for option in "input", "analyzer", "lowercase", "strip_accents", "preprocessor", "tokenizer":
        given, usual = getattr(vectorizer, option), getattr(type(vectorizer)(), option)
        if given != usual:
            raise refusal(
                f"{option}={shown(given)}", f"TextNB finds the same tokens only with {usual!r}"
            )
    stop_words = vectorizer.get_stop_words()
    if stop_words and (vectorizer.ngram_range[1] > 1 or not stop_words.isdisjoint(words)):
        raise refusal(
            "stop_words", "TextNB would count them in n-grams, or where the vocabulary has them"
        )
    if as_array([], vectorizer.dtype).itemsize < 4:
        raise refusal(f"dtype={shown(vectorizer.dtype)}", "it cannot hold every count")


# Into scikit-learn. Rows go in untouched, and answers come out as arrays.


def as_sklearn(model: Model) -> Wrapper[Model]:
    """An estimator with the model's parameters, and a copy of its training if it has any.

    Once fitted, its `model_` is an ordinary pynb model. It passes `check_estimator` but for these checks,
    where pynb refuses the input with a `PynbError`:

    - Those that expect the refusal in scikit-learn's words, or as a `TypeError`.
    - Two that pass an object with only `__array__`. Call `numpy.asarray` on such an object first.
    """
    if not isinstance(model, Classifier):
        raise PynbError(
            f"as_sklearn takes a pynb model, such as pynb.GaussianNB(), not {shown(model)}"
        )
    estimator: Wrapper[Model] = estimator_type(type(model))(**model.get_params())  # type: ignore[arg-type]
    if hasattr(model, "classes_"):
        estimator.model_ = deepcopy(model)
    return estimator


@cache
def estimator_type(model_type: Any) -> Any:
    """One class for each model, made on first use because its bases are scikit-learn's."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    @wraps(model_type.__init__)  # scikit-learn finds the parameters in its signature.
    def __init__(self: Any, **params: Any) -> None:
        self.__dict__.update(model_type(**params).get_params())

    members = {"__init__": __init__, "_model_type": model_type}
    return type(model_type.__name__, (Wrapper, ClassifierMixin, BaseEstimator), members)


class Wrapper(Generic[Model]):
    """All that is pynb's own in an estimator. `estimator_type` adds scikit-learn's bases."""

    model_: Model
    score: Callable[..., float]
    get_params: Callable[..., dict[str, Any]]
    _model_type: Any
    _announced: frozenset[Any] = frozenset()  # the classes that partial_fit was told to expect

    def set_params(self, **params: object) -> Wrapper[Model]:
        self.__dict__.pop("model_", None)  # Otherwise partial_fit would go on with the old ones.
        self.__dict__.pop("_announced", None)
        return super().set_params(**params)  # type: ignore[misc, no-any-return]

    def fit(self, X: Array, y: Array, sample_weight: Array = None) -> Wrapper[Model]:
        self.model_ = self._model_type(**self.get_params()).fit(X, as_labels(y), sample_weight)
        self._announced = frozenset()
        return self

    def partial_fit(
        self, X: Array, y: Array, classes: Array = None, sample_weight: Array = None
    ) -> Wrapper[Model]:
        """`classes` announces labels before their rows. From then on others are refused, until announced."""
        model = getattr(self, "model_", None) or self._model_type(**self.get_params())
        y, announced = as_labels(y), self._announced
        if classes is not None:
            announced = announced.union(as_labels(classes).tolist(), getattr(model, "classes_", ()))
        if announced and (strays := set(y.tolist()) - announced):
            raise PynbError(f"label {shown(strays.pop())}: it is not in classes; add it to them")
        self.model_, self._announced = (
            model.partial_fit(X, y, sample_weight=sample_weight),
            announced,
        )
        return self

    def predict(self, X: Array) -> Array:
        return as_array(self._trained().predict(X), self.classes_.dtype)

    def predict_proba(self, X: Array) -> Array:
        return self._by_class(self._trained().predict_proba(X), 0.0)

    def predict_log_proba(self, X: Array) -> Array:
        return self._by_class(self._trained().predict_log_proba(X), -inf)

    def predict_joint_log_proba(self, X: Array) -> Array:
        return self._by_class(self._trained().predict_joint_log_proba(X), -inf)

    @property
    def classes_(self) -> Array:
        return as_array(sorted({*self._trained().classes_, *self._announced}))

    @property
    def feature_names_in_(self) -> Array:
        """As in scikit-learn, only columns that are all named by text have names."""
        names = list(Fitted(self._trained()).kinds)
        if not names or not all(isinstance(name, str) for name in names):
            raise AttributeError("the model was not fitted on columns that are named by text")
        return as_array(names, object)

    @property
    def n_features_in_(self) -> int:
        return self._trained().n_features_in_

    def _trained(self) -> Model:
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(self)
        return self.model_

    def _by_class(self, answers: list[list[float]], impossible: float) -> Array:
        """The model's answers, with a column too for each class that was announced and has no rows yet."""
        learned = set(self.model_.classes_)
        for k, label in enumerate(sorted(learned | self._announced)):
            for row in answers if label not in learned else ():
                row.insert(k, impossible)
        return as_array(answers)

    def __sklearn_tags__(self) -> Any:
        tags, name = super().__sklearn_tags__(), type(self).__name__  # type: ignore[misc]
        tags.input_tags.sparse = tags.input_tags.two_d_array = name != "TextNB"
        tags.input_tags.allow_nan = name in TABLE_MODELS
        tags.input_tags.string = name in ("CategoricalNB", "MixedNB", "CalibratedNB", "TextNB")
        tags.input_tags.positive_only = name in ("MultinomialNB", "ComplementNB")
        tags.input_tags.categorical = name == "CategoricalNB"
        tags.classifier_tags.poor_score = name != "GaussianNB"  # on Gaussian blobs
        return tags

    def _more_tags(self) -> dict[str, bool]:
        """What scikit-learn asked for until 1.5."""
        return {"allow_nan": type(self).__name__ in TABLE_MODELS}

    def __reduce__(self) -> Any:
        """pickle cannot look up a class that was made in a function."""
        return as_sklearn, (self._model_type(),), self.__dict__


def as_labels(y: Any) -> Array:
    from sklearn.utils import column_or_1d, multiclass

    y = column_or_1d(y, warn=True)
    multiclass.check_classification_targets(y)
    return y


def as_array(values: Any, dtype: Any = None) -> Array:
    from numpy import array

    return array(values, dtype)
