"""Each scikit-learn model's attributes, read as pynb's parameters and each column's statistics by class."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, isclose
from typing import Any

from ..errors import PynbError, shown
from ..models.gaussian import overall
from ..models.tallies import bag_of

Parts = tuple[dict[str, Any], dict[Any, list[Any]]]

LEAST_ALPHA = 1e-10  # what force_alpha=False raises a smaller alpha to
# The options of CountVectorizer for which TextNB has only one behaviour.
FIXED_OPTIONS = {
    "input": "content",
    "analyzer": "word",
    "lowercase": True,
    "strip_accents": None,
    "preprocessor": None,
    "tokenizer": None,
}


def refusal(what: str, why: str) -> PynbError:
    return PynbError(f"cannot convert {what}: {why}")


def normalized(priors: Any) -> list[float] | None:
    """scikit-learn's `class_prior` need not sum to 1, and scaling it changes no posterior."""
    return None if priors is None else [float(share) / fsum(priors) for share in priors]


def nonzero(keys: Sequence[Any], counts: Any) -> dict[Any, float]:
    return {key: count for key, count in zip(keys, counts.tolist()) if count}


def read_gaussian(fitted: Any, keys: Sequence[Any]) -> Parts:
    epsilon = float(fitted.var_.dtype.type(fitted.epsilon_))  # rounded as when it was added
    weights, columns, largest = fitted.class_count_.tolist(), {}, 0.0
    for key, means, variances in zip(keys, fitted.theta_.T.tolist(), fitted.var_.T.tolist()):
        if min(variances) < epsilon:
            raise refusal(f"column {shown(key)}", "partial_fit left it a negative variance; use fit")
        if not all(variances):
            raise refusal(f"column {shown(key)}", "its variance is 0, so every posterior is NaN")
        moments = [
            (n, mean, (var - epsilon) * n, None, None) for n, mean, var in zip(weights, means, variances)
        ]
        columns[key] = [dict(zip(("weight", "mean", "squares"), each)) for each in moments]
        largest = max(largest, overall(moments)[2] / sum(weights))
    # epsilon_ ignores weights and all batches but the last, so find the share that gives it here.
    if not largest:
        raise refusal("epsilon_", "no column varies, so no var_smoothing gives it")
    share = epsilon / largest
    smoothing = fitted.var_smoothing if isclose(share, fitted.var_smoothing, rel_tol=1e-13) else share
    params = {"priors": normalized(fitted.priors), "var_smoothing": smoothing}
    return params, columns


def discrete_params(fitted: Any) -> dict[str, Any]:
    from numpy import unique

    alpha, *others = unique(fitted.alpha).tolist()
    if others:
        raise refusal(f"alpha={shown(fitted.alpha)}", "pynb has one alpha for all features")
    alpha = alpha if fitted.force_alpha else max(alpha, LEAST_ALPHA)
    if hasattr(fitted, "norm"):  # The complement model accepts a prior, but does not use it.
        return {"alpha": alpha, "norm": fitted.norm}
    return {"alpha": alpha, "fit_prior": fitted.fit_prior, "class_prior": normalized(fitted.class_prior)}


def read_counts(fitted: Any, keys: Sequence[Any]) -> Parts:
    params, classes = discrete_params(fitted), [nonzero(keys, row) for row in fitted.feature_count_]
    if not hasattr(fitted, "binarize"):
        return params, {None: list(map(bag_of, classes))}
    if fitted.feature_log_prob_.max() > 1e-9:
        raise refusal("binarize=None", "it was fitted on values above 1, and has probabilities above 1")
    weights = fitted.class_count_.tolist()
    summaries = [
        {"total": weight, "counts": counts, "absent": {}} for weight, counts in zip(weights, classes)
    ]
    return dict(params, binarize=fitted.binarize), {None: summaries}


def read_categorical(fitted: Any, keys: Sequence[Any]) -> Parts:
    tables = fitted.category_count_
    sizes = [table.shape[1] for table in tables]  # n_categories_ describes only the last batch.
    columns = {
        key: [bag_of(nonzero(range(len(row)), row)) for row in table] for key, table in zip(keys, tables)
    }
    return dict(discrete_params(fitted), min_categories=sizes), columns


def read_text(vectorizer: Any, fitted: Any) -> Parts:
    if len(getattr(vectorizer, "vocabulary_", ())) != fitted.n_features_in_:
        raise refusal("the vocabulary", "it is not the one that the classifier was fitted on")
    words = list(map(str, vectorizer.get_feature_names_out()))
    kind = type(fitted).__name__.removesuffix("NB").lower()
    params, columns = read_counts(fitted, words)
    summaries = [bag or {"counts": {}, "total": 0} for bag in columns[None]]
    check_tokens(vectorizer, words)
    if params.pop("norm", False):
        raise refusal("norm=True", "TextNB has no such option")
    if kind == "bernoulli":
        threshold = params.pop("binarize")
        if not (vectorizer.binary if threshold is None else threshold < 1):
            raise refusal(f"binarize={threshold}", "to TextNB, a word that occurs at all is present")
    elif vectorizer.binary:
        raise refusal("binary=True", f"TextNB(kind={kind!r}) counts every occurrence")
    # A word of a fixed vocabulary takes its share of the smoothing even if it never occurred.
    summaries[0]["counts"] = {**dict.fromkeys(words, 0), **summaries[0]["counts"]}
    if kind == "bernoulli":
        summaries = [dict(summary, occurrences=summary["counts"]) for summary in summaries]
    tokens = {"token_pattern": vectorizer.token_pattern, "ngram_range": list(vectorizer.ngram_range)}
    return dict(tokens, kind=kind, **params), {None: summaries}


def check_tokens(vectorizer: Any, words: list[str]) -> None:
    """Options that only prune the vocabulary need no check, as an unknown word is left out."""
    from numpy import dtype

    if vectorizer.analyzer == "char":
        why = "TextNB reads accents, tabs and line breaks otherwise; fit TextNB(analyzer='char') itself"
        raise refusal("analyzer='char'", why)
    for option, usual in FIXED_OPTIONS.items():
        if getattr(vectorizer, option) != usual:
            raise refusal(f"{option}={shown(getattr(vectorizer, option))}", f"TextNB needs {usual!r}")
    stop_words = vectorizer.get_stop_words()
    if stop_words and (vectorizer.ngram_range[1] > 1 or not stop_words.isdisjoint(words)):
        raise refusal("stop_words", "TextNB would count them in n-grams, or where the vocabulary has them")
    if dtype(vectorizer.dtype).itemsize < 4:
        raise refusal(f"dtype={dtype(vectorizer.dtype)}", "it cannot hold every count")


READERS = {
    "GaussianNB": read_gaussian,
    "MultinomialNB": read_counts,
    "ComplementNB": read_counts,
    "BernoulliNB": read_counts,
    "CategoricalNB": read_categorical,
}
