"""The settings and statistics of scikit-learn's five models, as a pynb model file has them.

Each reader takes the fitted `source`, and the names or positions of its columns.
docs/model-format.md describes what it gives.
"""

from __future__ import annotations

from math import fsum, isclose
from typing import Any, NamedTuple

from ..errors import PynbError, shown
from ..hints import Array, Counts, Iterable, Json, Key, Sequence, Settings
from ..inputs.blocks import WHOLE_ROW
from ..models.gaussian.moments import Moments, pooled
from ..models.gaussian.saved import saved_moments

Estimator = Any  # one of scikit-learn's, which has no type annotations

LEAST_ALPHA = 1e-10  # scikit-learn raises alpha to this, unless `force_alpha` is set.
SHARE_ROUNDING = 1e-13  # A `var_smoothing` that is worked out again differs by less than this.
LOG_ROUNDING = 1e-9  # The log of a probability of 1 is less than this, even after rounding.


class Contents(NamedTuple):
    """The fields of a model file that differ from one model to another."""

    params: Settings
    columns: list[Json]


def refusal(what: str, reason: str) -> PynbError:
    return PynbError(f"cannot convert {what}: {reason}")


def normalized(priors: Array) -> list[float] | None:
    """scikit-learn's `class_prior` need not sum to 1, and scaling it changes no probability."""
    if priors is None:
        return None
    total = fsum(priors)
    return [float(prior) / total for prior in priors]


def saved_column(key: Key, kind: str, by_class: Iterable[Json]) -> Json:
    return {"name": key, "kind": kind, "by_class": list(by_class)}


# Measurements


def read_gaussian(source: Estimator, keys: Sequence[Key]) -> Contents:
    """scikit-learn has added `epsilon_` to every variance. pynb keeps the two apart."""
    epsilon = float(source.var_.dtype.type(source.epsilon_))  # rounded as when it was added
    columns = []
    largest_variance = 0.0
    for position, key in enumerate(keys):
        by_class = column_moments(source, position, key, epsilon)
        columns.append(saved_column(key, "gaussian", map(saved_moments, by_class)))
        all_classes = pooled(by_class)
        largest_variance = max(largest_variance, all_classes.squares / all_classes.weight)
    params = {
        "priors": normalized(source.priors),
        "var_smoothing": var_smoothing_for(epsilon, largest_variance, source.var_smoothing),
    }
    return Contents(params, columns)


def column_moments(source: Estimator, position: int, key: Key, epsilon: float) -> list[Moments]:
    """Each class's moments in one column, with squares = (variance − epsilon) · weight."""
    weights = source.class_count_.tolist()
    means = source.theta_[:, position].tolist()
    variances = source.var_[:, position].tolist()
    if min(variances) < epsilon:
        raise refusal(f"column {shown(key)}", "partial_fit left it a negative variance; use fit")
    if 0 in variances:
        raise refusal(f"column {shown(key)}", "its variance is 0, so every posterior is NaN")
    return [
        Moments(weight, mean, (variance - epsilon) * weight)
        for weight, mean, variance in zip(weights, means, variances)
    ]


def var_smoothing_for(epsilon: float, largest_variance: float, original: float) -> float:
    """The setting for which epsilon = var_smoothing · the largest variance of any column.

    It may differ from the original, as scikit-learn took that variance from the last batch alone,
    and without weights.
    """
    if not largest_variance:
        raise refusal("epsilon_", "no column varies, so no var_smoothing gives it")
    share = epsilon / largest_variance
    return original if isclose(share, original, rel_tol=SHARE_ROUNDING) else share


# Counts


def read_categorical(source: Estimator, keys: Sequence[Key]) -> Contents:
    columns = []
    sizes = []  # `n_categories_` will not do, as it describes only the last batch.
    for key, counts_by_class in zip(keys, source.category_count_):
        codes = range(counts_by_class.shape[1])
        bags = [saved_bag(codes, counts) for counts in counts_by_class]
        columns.append(saved_column(key, "categorical", bags))
        sizes.append(len(codes))
    params = {"alpha": alpha_of(source), "min_categories": sizes, **prior_settings(source)}
    return Contents(params, columns)


def read_multinomial(source: Estimator, keys: Sequence[Key]) -> Contents:
    params = {"alpha": alpha_of(source), **prior_settings(source)}
    return Contents(params, [count_column(source, keys)])


def read_complement(source: Estimator, keys: Sequence[Key]) -> Contents:
    """scikit-learn's complement model accepts a prior, but does not use it."""
    params = {"alpha": alpha_of(source), "norm": source.norm}
    return Contents(params, [count_column(source, keys)])


def read_bernoulli(source: Estimator, keys: Sequence[Key]) -> Contents:
    """Here a bag counts rows, so its total is the weight of the class."""
    params = {"alpha": alpha_of(source), "binarize": source.binarize, **prior_settings(source)}
    if source.feature_log_prob_.max() > LOG_ROUNDING:
        reason = "it was fitted on values above 1, and has probabilities above 1"
        raise refusal("binarize=None", reason)
    bags = [
        {"counts": nonzero(keys, counts), "total": weight, "absent": {}}
        for counts, weight in zip(source.feature_count_, source.class_count_.tolist())
    ]
    return Contents(params, [saved_column(WHOLE_ROW, "count", bags)])


def alpha_of(source: Estimator) -> float:
    from numpy import unique

    alphas: list[float] = unique(source.alpha).tolist()
    if len(alphas) > 1:
        raise refusal(f"alpha={shown(source.alpha)}", "pynb has one alpha for all features")
    [alpha] = alphas
    return alpha if source.force_alpha else max(alpha, LEAST_ALPHA)


def prior_settings(source: Estimator) -> Settings:
    return {"fit_prior": source.fit_prior, "class_prior": normalized(source.class_prior)}


def count_column(source: Estimator, keys: Sequence[Key]) -> Json:
    bags = [saved_bag(keys, counts) for counts in source.feature_count_]
    return saved_column(WHOLE_ROW, "count", bags)


def saved_bag(features: Sequence[Key], counts: Array) -> Json:
    """One class's counts and their total, or None if it has counted nothing."""
    counted = nonzero(features, counts)
    if not counted:
        return None
    return {"counts": counted, "total": sum(counted.values())}


def nonzero(features: Sequence[Key], counts: Array) -> Counts:
    return {feature: count for feature, count in zip(features, counts.tolist()) if count}


READERS = {
    "BernoulliNB": read_bernoulli,
    "CategoricalNB": read_categorical,
    "ComplementNB": read_complement,
    "GaussianNB": read_gaussian,
    "MultinomialNB": read_multinomial,
}
