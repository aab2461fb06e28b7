"""The fitted attributes, by hand. tests/peers holds them against scikit-learn's."""

from math import exp, inf, log

import pytest

from pynb import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, MultinomialNB
from tests.support import close_to

ROWS = [[2, 0], [1, 1], [0, 3]]
LABELS = ["a", "a", "b"]


def probabilities(logs):
    return [list(map(exp, own)) for own in logs]


def test_the_log_of_the_priors():
    model = MultinomialNB().fit(ROWS, LABELS)
    assert model.class_log_prior_ == pytest.approx([log(2 / 3), log(1 / 3)])
    assert model.with_params(class_prior=[0, 1]).class_log_prior_ == [-inf, 0]


def test_those_of_counts():
    model = MultinomialNB().fit(ROWS, LABELS)
    assert model.feature_count_ == [[3, 1], [0, 3]]
    assert probabilities(model.feature_log_prob_) == close_to([[4 / 6, 2 / 6], [1 / 5, 4 / 5]])


def test_those_of_a_bernoulli_model():
    model = BernoulliNB().fit(ROWS, LABELS)
    assert model.feature_count_ == [[2, 1], [0, 1]]
    assert probabilities(model.feature_log_prob_) == close_to([[3 / 4, 2 / 4], [1 / 3, 2 / 3]])


def test_those_of_a_complement_model():
    model = ComplementNB().fit(ROWS, LABELS)
    assert model.feature_all_ == [3, 4]
    assert probabilities(model.feature_log_prob_) == close_to([[5 / 1, 5 / 4], [6 / 4, 6 / 2]])


def test_those_of_categories():
    model = CategoricalNB(min_categories={1: 4}).fit([["y", 1], ["x", 1], ["y", 2]], LABELS)
    assert model.n_categories_ == [2, 4]
    assert model.category_count_ == [[[1, 1], [0, 1]], [[2, 0], [0, 1]]]
    first, second = map(probabilities, model.feature_log_prob_)
    assert first == close_to([[2 / 4, 2 / 4], [1 / 3, 2 / 3]])
    assert second == close_to([[3 / 6, 1 / 6], [1 / 5, 2 / 5]])


def test_a_column_of_another_kind_has_none():
    model = MixedNB().fit([[1, "x"], [3, "y"]], ["a", "a"])
    assert (model.theta_, model.var_, model.n_categories_) == ([[2, None]], [[1, None]], [None, 2])


@pytest.mark.parametrize("share, epsilon", [(None, 0), (0.5, 0.5 * 14 / 9)])
def test_epsilon_is_a_share_of_the_largest_variance(share, epsilon):
    assert GaussianNB(var_smoothing=share).fit(ROWS, LABELS).epsilon_ == pytest.approx(epsilon)
