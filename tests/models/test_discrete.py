"""The count, categorical and mixed models against calculations by hand."""

from fractions import Fraction
from math import inf, log

import pytest

from pynb import BernoulliNB, CategoricalNB, ComplementNB, MixedNB, MultinomialNB, PynbError
from tests.support import close_to

X, Y = [[2, 1, 0], [1, 0, 0], [0, 3, 0]], ["a", "a", "b"]


def shares(*weights):
    return [float(weight / sum(weights)) for weight in weights]


@pytest.mark.parametrize("copies", [1, 30])
def test_multinomial(copies):
    model = MultinomialNB().fit(
        X, Y
    )  # The column of zeros counts: a has (4, 2, 1) / 7, b (1, 4, 1) / 6.
    expected = [log(2 / 3 * 4 / 7 * (2 / 7) ** 2), log(1 / 3 * 1 / 6 * (4 / 6) ** 2)]
    assert model.predict_joint_log_proba([[1, 2, 0]] * copies) == close_to(
        [expected] * copies, 1e-12
    )
    assert model.feature_log_prob_[1] == pytest.approx([log(1 / 6), log(4 / 6), log(1 / 6)])
    assert model.top_features("a", 1) == [(0, pytest.approx(log(4 / 7 * 6)))]


def test_complement_uses_no_prior():
    why = ComplementNB().fit(X, Y).explain([1, 0, 0])
    assert why.log_prior == {"a": 0, "b": 0}
    assert why.terms == {0: pytest.approx({"a": -log(1 / 6), "b": -log(4 / 7)})}
    weights = ComplementNB(norm=True).fit(X, Y).feature_log_prob_
    assert weights[0] == pytest.approx(shares(log(1 / 6), log(4 / 6), log(1 / 6)))


def test_complement_keeps_a_light_class_beside_a_heavy_one():
    model = ComplementNB().fit([[1, 1], [3, 0]], ["a", "b"], sample_weight=[1e50, 1])
    assert model.feature_log_prob_[0] == pytest.approx([-log(4 / 5), -log(1 / 5)])


def test_bernoulli_counts_absence():
    model = BernoulliNB().fit(X, Y)  # p is (3, 2, 1) / 4 in a, and (1, 2, 1) / 3 in b.
    why = model.explain([5, -1, 0])
    assert why.terms[0] == pytest.approx({"a": log(3 / 4), "b": log(1 / 3)})
    assert why.terms["(absent features)"] == pytest.approx(
        {"a": log(2 / 4 * 3 / 4), "b": log(1 / 3 * 2 / 3)}
    )
    assert model.predict_proba([{0: 5}]) == close_to([shares(2 * 3 / 4 * 3 / 8, 1 / 3 * 2 / 9)])


@pytest.mark.parametrize("step", [1, 3])
def test_bernoulli_keeps_a_light_absence_beside_a_heavy_presence(step):
    rows, labels, weights = [[1], [0], [1]], ["a", "a", "b"], [1e50, 3, 1e50]
    model = BernoulliNB()
    for i in range(0, 3, step):
        model.partial_fit(
            rows[i : i + step], labels[i : i + step], sample_weight=weights[i : i + step]
        )
    assert model.predict_proba([[0]]) == close_to([[0.8, 0.2]])


def test_bernoulli_without_smoothing_is_certain_whatever_the_weights_round_to():
    model = BernoulliNB(alpha=0).fit([[1]] * 10 + [[0]], ["a"] * 10 + ["b"], [0.1] * 11)
    assert model.predict_log_proba([[0], [1]]) == [[-inf, 0], [0, -inf]]


@pytest.mark.parametrize("copies", [1, 30])
def test_bernoulli_without_smoothing_rules_out_a_class_though_no_row_asked_has_what_it_needs(
    copies,
):
    model = BernoulliNB(alpha=0).fit(
        [{"x": 1}, {"x": 1}, {"x": 1, "y": 1}, {"y": 1}, {}], list("aaabb")
    )
    assert model.predict([{}] * copies) == ["b"] * copies


def test_huge_counts_keep_the_prior():
    model = MultinomialNB(class_prior=[0.75, 0.25]).fit([[2, 1], [1, 2]], ["a", "b"])
    assert model.predict_proba([[1e17, 1e17]] * 30) == close_to([[0.75, 0.25]] * 30)


@pytest.mark.parametrize("model", [MultinomialNB, BernoulliNB, ComplementNB])
def test_sparse_rows_equal_dense_ones(model):
    sparse = [{"p": 2, "q": 1, "r": 0}, {"p": 1}, {"q": 3}]
    expected = model().fit(X, Y).predict_proba([[1, 2, 0]])
    assert model().fit(sparse, Y).predict_proba([{"q": 2, "unseen": 9, "p": 1}]) == close_to(
        expected
    )
    assert model().fit(sparse, Y).predict_proba([[1, 2, 0]]) == close_to(expected)
    backwards = [{2: 0, 1: 1, 0: 2}, {0: 1}, {1: 3}]
    assert model().fit(backwards, Y).predict_proba([[1, 2, 0]]) == close_to(expected)


def test_categorical():
    model = CategoricalNB().fit([["x"], [None], ["y"], ["y"]], ["a", "a", "b", "b"])
    assert model.categories_ == [["x", "y"]]
    assert model.predict_proba([["x"], ["z"], [None]]) == close_to(
        [shares(2 / 3, 1 / 4), [0.5] * 2, [0.5] * 2]
    )
    assert model.top_features("b", 1) == [((0, "y"), pytest.approx(log(3 / 4 * 3)))]


@pytest.mark.parametrize("least", [3, [3], {0: 3}])
def test_min_categories_gives_an_unseen_category_a_share(least):
    model = CategoricalNB(min_categories=least).fit([["x"], ["y"], ["y"]], ["a", "b", "b"])
    assert model.predict_proba([["z"]]) == close_to([shares(Fraction(1, 4), Fraction(2, 5))])


def test_mixed_counts_the_prior_once():
    rows = [
        [0, "x", 2, "hi hi", 1],
        [2, "x", 0, "yo", 2],
        [5, "y", 0, "yo", 3],
        [7, "x", 0, None, 4],
        [None] * 5,
    ]
    model = MixedNB(kinds={2: "bernoulli", 3: "text", 4: "ignore"}).fit(rows, list("aabbb"))
    assert list(model.kinds_.values()) == ["gaussian", "categorical", "bernoulli", "text", "ignore"]
    assert model.theta_[1] == [6, None, None, None, None]
    expected = shares(2 * 3 / 4 * 2 / 4 * 3 / 5, 3 * 2 / 4 * 1 / 4 * 1 / 3)  # 3.5 is midway.
    assert model.predict_proba([[3.5, "x", 1, "Hi there", "?"]]) == close_to([expected])
    assert model.explain([None, "z", 1, "Hi there", 0]).skipped == [0, 1, (3, "there"), 4]


def test_mixed_takes_booleans_as_categories_and_named_text_as_it_is():
    model = MixedNB(kinds={"zip": "categorical"}).fit([{"ok": True, "zip": "0150"}], ["a"])
    assert model.categories_ == [[True], ["0150"]]


def test_mixed_models_that_inferred_other_kinds_do_not_merge():
    with pytest.raises(PynbError, match="column 0: it is both gaussian and categorical"):
        MixedNB().fit([[1]], ["a"]).merge(MixedNB().fit([["x"]], ["b"]))


def test_a_stream_does_not_hide_a_misspelt_kind():
    model = MixedNB(kinds={"notes": "text"}).partial_fit([{"note": "win cash"}], ["a"])
    with pytest.raises(PynbError, match="column 'notes': kinds names it"):
        model.predict([{"note": "win"}])


def test_many_classes_and_categories():
    rows = [[label] * 30 for label in range(40)]
    expected = shares(*[2**30 if label == 7 else 1 for label in range(40)])
    assert CategoricalNB().fit(rows, range(40)).predict_proba([rows[7]] * 2) == close_to(
        [expected] * 2
    )


def test_a_column_that_has_had_no_category_gives_no_evidence():
    model = CategoricalNB().fit([[None], [None]], ["a", "b"])
    assert (model.n_categories_, model.explain(["new"]).skipped) == ([0], [0])
