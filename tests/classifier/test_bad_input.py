"""Each refusal names its cause, and the row, column and value where there are some."""

import re
from decimal import Decimal
from math import inf, nan

import pytest

from pynb import (
    BernoulliNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
    TextNB,
    dumps,
)

AB = ["a", "b"]
PAIR = [[1, 2], [3, 4]]


def refused(message):
    return pytest.raises(PynbError, match=re.escape(message))


@pytest.mark.parametrize(
    "model, X, y, message",
    [
        (
            GaussianNB,
            [[1, 2], [3, "4"]],
            AB,
            "row 1, column 1: '4' is not a finite number; convert it",
        ),
        (GaussianNB, [{"x": 1}, {"x": -inf}], AB, "row 1, column 'x': -inf is not a finite number"),
        (GaussianNB, [[1], [1e200]], AB, "row 1, column 0: 1e+200 is larger than"),
        (GaussianNB, [[1], [10**400]], AB, "row 1, column 0: 1000"),
        (GaussianNB, [[1], [1j]], AB, "row 1, column 0: 1j"),
        (GaussianNB, [[1, 2], [3]], AB, "row 1, of width 1: expected 2 columns"),
        (GaussianNB, [[], []], AB, "row 0, of width 0"),
        (GaussianNB, [1, 2], AB, "row 0, which is 1, is not a list or a dict"),
        (GaussianNB, [[1], {"x": 1}], AB, "row 1, which is {'x': 1}, is unlike the rows before it"),
        (
            GaussianNB,
            [[1]] * 2000 + [{"x": 1}],
            ["a"] * 2001,
            "row 2000, which is {'x': 1}, is unlike",
        ),
        (GaussianNB, [[1]] * 2500 + [["?"]], ["a"] * 2501, "row 2500, column 0: '?'"),
        (GaussianNB, {"x": [1, 2]}, AB, "X needs one entry for each row"),
        (GaussianNB, None, AB, "X needs one entry for each row"),
        (GaussianNB, [], [], "X has no rows"),
        (GaussianNB, PAIR, ["a"], "y is shorter than X"),
        (GaussianNB, PAIR, AB * 2, "y is longer than X, which has 2 rows"),
        (GaussianNB, PAIR, "ab", "y needs one entry for each row"),
        (GaussianNB, PAIR, ["a", None], "row 1, label None: it is missing"),
        (GaussianNB, PAIR, [1.0, nan], "row 1, label nan: it is missing"),
        (GaussianNB, PAIR, [["a"], ["b"]], "row 0, label ['a']: it is not hashable"),
        (GaussianNB, PAIR, [1, "1"], "row 1, labels [1, '1']: they cannot be sorted"),
        (MultinomialNB, [[5, 2], [-3, 4]], ["a", "a"], "row 1, column 0: -3 is negative"),
        (ComplementNB, [{"x": 1}, {"x": None}], AB, "row 1, column 'x': None is not a number"),
        (MultinomialNB, [[1], [""]], AB, "row 1, column 0: '' is not a number"),
        (BernoulliNB, [[1], [nan]], AB, "row 1, column 0: nan is not a number"),
        (lambda: BernoulliNB(binarize=None), PAIR, AB, "row 0, column 1: 2 is not 0 or 1"),
        (
            CategoricalNB,
            [["1"], [1]],
            AB,
            "row 1, column 0: 1 does not fit, as the categories are text",
        ),
        (CategoricalNB, [["x"], [["y"]]], AB, "row 1, column 0: ['y'] cannot be a category"),
        (TextNB, "one message", AB, "X needs one entry for each row, but is 'one message'"),
        (TextNB, ["hello", None], AB, "row 1, which is None, is not a message"),
        (TextNB, PAIR, AB, "row 0, which is [1, 2], is not a message"),
        (MixedNB, [[None], [1.5], ["tall"]], AB + ["a"], "row 2, column 0: 'tall' does not fit"),
        (MixedNB, [["tall"], [1.5]], AB, "row 1, column 0: 1.5 does not fit"),
        (MixedNB, [[1.5], [True]], AB, "row 1, column 0: True does not fit"),
        (
            MixedNB,
            [{"kg": None}, {"kg": "39.1"}],
            AB,
            "row 1, column 'kg': '39.1' is a number left as text",
        ),
        (lambda: MixedNB(kinds={0: "text"}), PAIR, AB, "row 0, column 0: 1 is not text"),
        (
            lambda: MixedNB(kinds={"ID": "ignore"}),
            [{"id": 1}],
            ["a"],
            "column 'ID': kinds names it",
        ),
        (lambda: MixedNB(kinds={"id": "ignore"}), PAIR, AB, "column 'id': kinds names it"),
    ],
)
def test_training(model, X, y, message):
    with refused(message):
        model().fit(X, y)


@pytest.mark.parametrize(
    "weights, message",
    [
        ([1, -1], "row 1, weight -1"),
        ([nan, 1], "row 0, weight nan"),
        ([1, "2"], "row 1, weight '2'"),
        ([1, 1e200], "row 1, weight 1e+200"),
        ([1], "sample_weight is shorter"),
        ([1, 1, 1], "sample_weight is longer"),
        (2, "sample_weight needs one entry for each row"),
        ([0, 0], "every weight is 0"),
    ],
)
def test_weights(weights, message):
    with refused(message):
        GaussianNB().fit(PAIR, AB, weights)


def test_rows_keep_their_numbers_after_those_of_no_weight():
    with refused("row 2, column 0: 'x'"):
        GaussianNB().fit([[1], [2], ["x"]], AB + ["a"], [0, 1, 1])


@pytest.mark.parametrize(
    "model, message",
    [
        (GaussianNB(priors=[0.5, 0.6]), "priors must sum to 1"),
        (GaussianNB(priors=[-1, 2]), "each of priors must be a number"),
        (GaussianNB(priors=0.5), "priors must be a list or a dict"),
        (GaussianNB(var_smoothing=nan), "var_smoothing must be a number"),
        (MultinomialNB(alpha=-1), "alpha must be a number"),
        (MultinomialNB(fit_prior="no"), "fit_prior must be one of True, False"),
        (BernoulliNB(binarize=-1), "binarize must be a number"),
        (CategoricalNB(min_categories=[2]), "min_categories [2] do not match the columns"),
        (CategoricalNB(min_categories=1.5), "min_categories must be a whole number"),
        (TextNB(kind="gaussian"), "kind must be one of"),
        (TextNB(kind="complement", class_prior=[1]), "uses no prior"),
        (TextNB(ngram_range=(2, 1)), "ngram_range must be (shortest, longest)"),
        (TextNB(token_pattern="("), "is not a regular expression"),
        (TextNB(token_pattern="(a)(b)"), "has several groups"),
        (TextNB(min_count=0), "min_count must be a whole number"),
        (MixedNB(kinds={0: "normal"}), "the kind of column 0 must be one of"),
        (MixedNB(kinds=["text"]), "kinds must be a dict"),
    ],
    ids=str,
)
def test_settings(model, message):
    with refused(message):
        model.fit(PAIR, AB)


@pytest.mark.parametrize("good_rows", [0, 40, 2100])
@pytest.mark.parametrize(
    "model, row, message",
    [
        (GaussianNB, 1, "which is 1, is not a list or a dict; for one row write predict([row])"),
        (GaussianNB, [1], "of width 1: expected 2 columns"),
        (GaussianNB, [1, "2"], "column 1: '2'"),
        (GaussianNB, [inf, 2], "column 0: inf"),
        (GaussianNB, {0: 1, "one": 2}, "column 'one': it is unknown, and 1 is absent"),
        (MultinomialNB, [1, -2], "column 1: -2 is negative"),
        (MultinomialNB, [None, 2], "column 0: None"),
        (ComplementNB, [nan, 2], "column 0: nan"),
        (MultinomialNB, {"word": 1}, "column 'word': the model's columns have no names"),
        (BernoulliNB, [1, inf], "column 1: inf"),
        (CategoricalNB, [1, "2"], "column 1: '2' does not fit, as the categories are numbers"),
        (MixedNB, [1, "2"], "column 1: '2'"),
    ],
)
def test_queries(model, row, message, good_rows):
    fitted = model().fit(PAIR, AB)
    for ask in (fitted.predict, fitted.predict_joint_log_proba):
        with refused(f"row {good_rows}, {message}"):
            ask([[1, 2]] * good_rows + [row])


def test_a_column_that_is_left_out_is_still_checked():
    with refused("row 0, column 0: inf"):
        GaussianNB().fit([[1], [1]], AB).predict([[inf]])


def test_unlike_models_do_not_merge():
    model = MultinomialNB().fit(PAIR, AB)
    for other, message in [
        (ComplementNB().fit(PAIR, AB), "type and settings must match"),
        (MultinomialNB(alpha=2).fit(PAIR, AB), "type and settings must match"),
        (MultinomialNB(), "not fitted"),
        (MultinomialNB().fit([[1]], ["a"]), "2 columns with one of 1"),
        (MultinomialNB().fit([{"x": 1}], ["a"]), "columns have no names"),
        (MultinomialNB().fit(PAIR, [1, 2]), "cannot be sorted"),
    ]:
        with refused(message):
            model.merge(other)


def test_a_setting_may_be_any_type_of_number():
    model = GaussianNB(var_smoothing=Decimal("0.5")).fit([[0], [4]], AB)
    assert model.var_ == [[2.0], [2.0]]  # half of the column's variance, which is 4


def test_metadata_must_be_a_dict():
    with refused("metadata must be a dict, not [1]"):
        dumps(GaussianNB().fit(PAIR, AB), [1])
