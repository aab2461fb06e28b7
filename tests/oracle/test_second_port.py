"""A port written from the manual alone, with twenty bugs that were not written with the checker."""

import pytest

from . import second_port
from .helpers import ALL_MODELS, causes, every_suite, examine, sampled, unwrapped

# The bug, its model, and words of its cause.
NAMED = [
    ("sd-squared-twice", "gaussian", "uses the variance for the deviation"),
    ("times-variance", "gaussian", "multiplies the exponent by the variance"),
    ("normaliser-sign", "gaussian", "multiplies by sqrt(2 pi variance)"),
    ("given-prior-times-counts", "gaussian", "the parameter priors"),
    ("mean-of-terms", "mixed", "averages the log likelihoods"),
    ("alpha-truncated-to-int", "multinomial", "the parameter alpha"),
    ("categories-plus-one", "categorical", "one word or value too many"),
    ("threshold-only-in-query", "bernoulli", "the parameter binarize"),
    ("one-minus-log", "bernoulli", "1 - log(p) for log(1 - p)"),
    ("min-count-exclusive", "text", "the parameter min_count"),
    ("pairs-replace-words", "text", "the parameter ngram_range"),
    # The checker's list of mistakes has these from this port, so they are no test of its reach.
    ("prior-from-words", "multinomial", "the prior from each class's total of counts"),
    ("rows-for-total", "multinomial", "divides counts by the class's rows"),
    ("complement-adds-prior", "complement", "adds a log prior"),
    ("bernoulli-smoothed-by-columns", "bernoulli", "smooths over the number of columns"),
    # The log of a count is the same in every class, so the count has no effect.
    ("count-times-probability", "multinomial", "counts a repeated word once, in queries only"),
]
# The bug, its model, and the fitted value that it spoils.
LOCATED = [
    ("variance-about-grand-mean", "gaussian", "['variance']"),
    ("mean-absolute-deviation", "gaussian", "['variance']"),
    ("mean-over-all-rows", "gaussian", "['mean']"),
    ("smooths-only-zeros", "categorical", "['probabilities']"),
]


def report_with(bug, model, suite="core"):
    return examine(lambda case: second_port.answer(case.request, bug), model, suite)


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1))
def test_without_a_bug_it_passes(model):
    report = report_with(None, model, every_suite(model).replace("all", "core"))
    assert report.ok and not report.unsupported, str(report)


@pytest.mark.usefixtures("unshrunk")
@pytest.mark.parametrize(("bug", "model", "words"), sampled(NAMED, 11, 12))
def test_a_bug_is_named(bug, model, words):
    (cause,) = causes(report_with(bug, model))
    assert words in cause


@pytest.mark.parametrize(("bug", "model", "value"), sampled(LOCATED, 2))
def test_a_bug_that_is_not_named_is_located_by_fitted_values(bug, model, value):
    report = report_with(bug, model)
    assert not causes(report)
    assert value in unwrapped(report).split("first fitted value that differs: ")[1].split()[0]
