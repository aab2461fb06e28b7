"""From a fitted scikit-learn model to the pynb model that gives the same probabilities.

The counts are rewritten as the data of a model file, and loaded as any file is. So a converted
model has passed the same checks.
"""

from __future__ import annotations

from math import fsum

from ..classifier import Classifier
from ..errors import shown
from ..hints import Array, Json, Key, Sequence
from ..inputs.values import plain
from ..models.counted.categorical import CategoricalNB
from ..models.counted.complement import ComplementNB
from ..models.counted.multinomial import CountAttributes
from ..models.gaussian import GaussianNB
from ..store.document import from_plain_data
from .readers import READERS, Contents, Estimator, normalized, refusal
from .vectorizer import TEXT_KINDS, read_text

# How far scikit-learn's estimates may lie from pynb's by rounding alone, even in float32.
RELATIVE_ROUNDING = 1e-6
ABSOLUTE_ROUNDING = 1e-12


def from_sklearn(fitted: object) -> Classifier:
    """Return the pynb model with the same probabilities, ready to save, export or train further.

    fitted (estimator): one of scikit-learn's five Naive Bayes models; or a pipeline of a
        `CountVectorizer` and a model of counts, which gives a `TextNB`.

    Probabilities match to 1e-9, except where scikit-learn's own rounding is larger. On its digits
    data, the gap is 4e-6 for a Gaussian model that was fitted on float32, 2e-9 for `BernoulliNB`
    with alpha=1e-6, and 1e-8 for `ComplementNB` with alpha=1e-10.

    Some things are carried over in another form:

    - `var_smoothing` becomes whatever share gives the same `epsilon_` and `var_`.
    - Categories are integer codes, with `min_categories` set. 1.5 is not rounded down to a code.
    - Priors are scaled to sum to 1.
    - Of `min_df`, `max_df`, `max_features`, `vocabulary` and `stop_words`, only the vocabulary
      that they left remains. A later `partial_fit` learns every word that it meets.

    Whatever would change a probability is refused, with a `PynbError` that names it:

    - A subclass, a class with no rows, or an alpha that differs by feature.
    - Estimates that no longer follow from the counts, as after `set_params`.
    - A variance of 0 or below, a model in which no column varies, or a probability above 1.
    - In a pipeline: any other step, norm=True, or a `binarize` that does not mean "occurs at all".
    - In the vectorizer: finding words otherwise than by `token_pattern` and `ngram_range`;
      binary=True, except before `BernoulliNB`; `stop_words` with n-grams or in a fixed
      vocabulary; or a dtype of fewer than 32 bits.
    """
    *earlier_steps, source = steps_of(fitted)
    require_supported(earlier_steps, source)
    require_rows_in_every_class(source)

    name = type(source).__name__
    contents = READERS[name](source, column_keys(source))
    model = built(name, source, header_of(source), contents)
    check_estimates(model, source)
    if not earlier_steps:
        return model
    [vectorizer] = earlier_steps
    return built("TextNB", source, {}, read_text(vectorizer, source))


# What can be converted


def steps_of(fitted: Estimator) -> list[Estimator]:
    """The steps of a pipeline that do something. Anything else is its own only step."""
    from sklearn.pipeline import Pipeline

    if type(fitted) is not Pipeline:
        return [fitted]
    steps = [step for _, step in fitted.steps if step not in (None, "passthrough")]
    return steps or [fitted]


def require_supported(earlier_steps: list[Estimator], source: Estimator) -> None:
    """Types must match exactly. A subclass, such as TfidfVectorizer, may compute anything."""
    from sklearn import naive_bayes
    from sklearn.feature_extraction.text import CountVectorizer

    if type(source) not in [getattr(naive_bayes, name) for name in READERS]:
        raise refusal(shown(type(source)), "it is not a model of sklearn.naive_bayes")
    if not earlier_steps:
        return
    has_only_vectorizer = [type(step) for step in earlier_steps] == [CountVectorizer]
    if not has_only_vectorizer or type(source).__name__ not in TEXT_KINDS:
        names = ", ".join(type(step).__name__ for step in [*earlier_steps, source])
        reason = "it must be a CountVectorizer and a model of counts"
        raise refusal(f"a pipeline of {names}", reason)


def require_rows_in_every_class(source: Estimator) -> None:
    if not hasattr(source, "class_count_"):
        raise refusal(shown(source), "it is not fitted")
    for label, weight in zip(source.classes_, source.class_count_):
        if weight <= 0:
            reason = "it has no rows, and a pynb model has only the classes that it has seen"
            raise refusal(f"class {shown(plain(label))}", reason)


# The model


def column_keys(source: Estimator) -> Sequence[Key]:
    """The names of the columns if it was fitted on a data frame, and otherwise their positions."""
    if hasattr(source, "feature_names_in_"):
        return list(source.feature_names_in_)
    return range(source.n_features_in_)


def header_of(source: Estimator) -> Json:
    """In scikit-learn, every row has had every column, and always in the same order."""
    width = source.n_features_in_
    if not hasattr(source, "feature_names_in_"):
        return {"width": width}
    all_rows = fsum(source.class_count_)
    return {"names": column_keys(source), "mentions": [all_rows] * width, "settled": width}


def built(name: str, source: Estimator, header: Json, contents: Contents) -> Classifier:
    classes = [
        {"label": plain(label), "weight": weight}
        for label, weight in zip(source.classes_, source.class_count_.tolist())
    ]
    data = {
        "header": header,
        "classes": classes,
        "columns": contents.columns,
        "state": {},
        "metadata": {},
    }
    return from_plain_data(name, contents.params, data)


# The check of the result


def check_estimates(model: Classifier, source: Estimator) -> None:
    """pynb predicts from the counts, but scikit-learn from estimates that it stored in `fit`.

    `set_params`, or an edit, leaves those out of step with the counts.
    """
    from numpy import exp

    if isinstance(model, GaussianNB):
        require_close("the priors", model.class_prior_, normalized(source.class_prior_))
    elif not isinstance(model, ComplementNB):  # That uses no prior.
        require_close("the priors", model.class_prior_, normalized(exp(source.class_log_prior_)))

    if isinstance(model, CountAttributes):
        require_close("feature_log_prob_", model.feature_log_prob_, source.feature_log_prob_)
    if isinstance(model, CategoricalNB):
        by_column = zip(model.feature_log_prob_, source.feature_log_prob_, model.categories_)
        for ours, theirs, codes in by_column:  # pynb lists only the codes that occurred.
            require_close("feature_log_prob_", ours, theirs[:, codes])


def require_close(what: str, ours: Array, theirs: Array) -> None:
    from numpy import allclose

    if not allclose(ours, theirs, rtol=RELATIVE_ROUNDING, atol=ABSOLUTE_ROUNDING):
        reason = "the counts give other values; something was set after fit, or alpha is tiny"
        raise refusal(what, reason)
