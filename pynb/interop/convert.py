"""From a fitted scikit-learn model to a pynb one, by way of the model file's format and its checks."""

from __future__ import annotations

from typing import Any

from ..cells import plain
from ..classifier import Classifier
from ..copying import model_with, restore
from ..errors import shown
from ..store.document import MODELS
from .readers import READERS, Parts, normalized, read_counts, read_text, refusal


def from_sklearn(fitted: object) -> Classifier:
    """The pynb model with the same posteriors, ready to save, export or train further.

    `fitted` is one of scikit-learn's five Naive Bayes models, or a pipeline of a `CountVectorizer`
    and a model of counts, which gives a `TextNB`. What cannot be carried over is refused.
    """
    vectorizer, classifier = steps_of(fitted)
    if not hasattr(classifier, "class_count_"):
        raise refusal(shown(classifier), "it is not fitted")
    for label, weight in zip(classifier.classes_.tolist(), classifier.class_count_):
        if weight <= 0:
            raise refusal(f"class {shown(label)}", "it has no rows, and pynb knows only classes that have")
    name, width = type(classifier).__name__, classifier.n_features_in_
    names = list(getattr(classifier, "feature_names_in_", []))
    model = build(name, READERS[name](classifier, names or range(width)), names or width, classifier)
    check_estimates(model, classifier)
    return build("TextNB", read_text(vectorizer, classifier), [], classifier) if vectorizer else model


def steps_of(fitted: Any) -> tuple[Any, Any]:
    """The vectorizer, or None, and the classifier. A subclass, such as TfidfVectorizer, will not do."""
    from sklearn import naive_bayes
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import Pipeline

    steps = [step for _, step in fitted.steps] if type(fitted) is Pipeline else []
    *earlier, last = [step for step in steps if step not in (None, "passthrough")] or [fitted]
    name = type(last).__name__
    if name not in READERS or type(last) is not getattr(naive_bayes, name):
        raise refusal(f"a {type(last).__module__}.{name}", "it is not a model of sklearn.naive_bayes")
    if earlier and (list(map(type, earlier)) != [CountVectorizer] or READERS[name] is not read_counts):
        names = ", ".join(type(step).__name__ for step in [*earlier, last])
        raise refusal(f"a pipeline of {names}", "it must be a CountVectorizer and a model of counts")
    return earlier[0] if earlier else None, last


def build(name: str, parts: Parts, names: int | list[str], fitted: Any) -> Classifier:
    params, columns = parts
    model: Classifier = model_with(MODELS[name], params)
    training, weights = model._blank(), fitted.class_count_.tolist()
    header: dict[str, Any] = {"width": names}
    if isinstance(names, list):
        header = {"names": names, "mentions": [sum(weights)] * len(names), "settled": len(names)}
    data = {
        "header": header,
        "classes": [{"label": plain(label), "weight": n} for label, n in zip(fitted.classes_, weights)],
        "columns": [
            {"name": key, "kind": training.column(key).kind, "by_class": each, **training.column(key).state()}
            for key, each in columns.items()
        ],
    }
    model._training = restore(training, dict(data, state={}, metadata={}))
    return model


def check_estimates(model: Any, fitted: Any) -> None:
    """scikit-learn predicts from stored estimates, which `set_params` or an edit leaves out of step."""
    from numpy import allclose, exp

    def compare(what: str, ours: Any, theirs: Any) -> None:
        if not allclose(ours, theirs, rtol=1e-6, atol=1e-12):
            raise refusal(what, "the counts give other values; something was set after fit, or alpha is tiny")

    name = type(fitted).__name__
    if name != "ComplementNB":
        priors = fitted.class_prior_ if name == "GaussianNB" else exp(fitted.class_log_prior_)
        compare("the priors", model.class_prior_, normalized(priors))
    if name == "CategoricalNB":
        for ours, theirs, codes in zip(model.feature_log_prob_, fitted.feature_log_prob_, model.categories_):
            compare("feature_log_prob_", ours, theirs[:, codes])
    elif name != "GaussianNB":
        compare("feature_log_prob_", model.feature_log_prob_, fitted.feature_log_prob_)
