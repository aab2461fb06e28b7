import random
import statistics
from decimal import Decimal
from fractions import Fraction
from math import exp, log, nan, sqrt

import pytest

from pynb import GaussianNB, PynbError
from pynb.datasets import load_iris, make_blobs, standardize, train_test_split
from tests.support import close_to, sweep

AABB = ["a", "a", "b", "b"]
ODDS = exp(-12)  # of a to b at x = 3, for means 0.5 and 3.5 with variance 0.25
AT_THREE = [ODDS / (1 + ODDS), 1 / (1 + ODDS)]


def held_out_accuracy(X, y, test_size, seed):
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=test_size, random_state=seed
    )
    return GaussianNB().fit(X_train, y_train).score(X_test, y_test)


def test_blob_figures():
    X, y = make_blobs(n_samples=100, centers=2, n_features=2, random_state=1)
    model = GaussianNB().fit(X, y)
    means = [[-1.5632888906409914, 4.426680361487157], [-9.681177100524485, -3.9713794295185845]]
    deviations = [[0.787444265443213, 0.958296071258367], [0.8943078901048118, 0.9308177595208521]]
    assert model.theta_ == close_to(means, 1e-12)
    assert [list(map(sqrt, row)) for row in model.var_] == close_to(deviations, 1e-12)
    assert model.predict_joint_log_proba(X[:1]) == close_to(
        [[-5.661386605193202, -73.029861629382]], 1e-12
    )


def test_accuracy_figures():
    assert held_out_accuracy(*make_blobs(10_000, 3, centers=4, random_state=123), 0.2, 111) == 1.0
    clean, noise = (
        make_blobs(n, 4, centers=5, random_state=seed) for n, seed in [(80, 123), (20, 1)]
    )
    assert held_out_accuracy(clean[0] + noise[0], clean[1] + noise[1], 0.2, 111) == 0.8
    assert held_out_accuracy(*load_iris(), 0.3, 42) == 44 / 45


def test_standardizing_changes_no_posterior():
    X, y = load_iris()
    scaled = standardize(X)
    assert GaussianNB().fit(scaled, y).predict_proba(scaled) == close_to(
        GaussianNB().fit(X, y).predict_proba(X)
    )


def test_variance_without_spread():
    # P = (3 · 2/3 + 2 · 0) / 5, and class b has n = 2.
    assert GaussianNB().fit([[0], [1], [2], [9], [9]], list("aaabb")).var_ == close_to(
        [[2 / 3], [0.4 / 3]], 1e-15
    )
    assert GaussianNB().fit([[0], [0], [4], [4]], AABB).var_ == close_to([[4e-9], [4e-9]], 1e-20)


@pytest.mark.parametrize("copies", [3, 30, 2500])
def test_a_constant_column_has_no_spread_and_is_left_out(copies):
    model = GaussianNB().fit([[0.1]] * 2 * copies, ["a", "b"] * copies)
    assert (model.theta_, model.var_) == ([[0.1], [0.1]], [[0], [0]])
    assert model.predict_joint_log_proba([[7]]) == close_to([[log(0.5)] * 2])
    assert model.explain([7]).skipped == [0]


def test_a_class_with_no_value_takes_the_columns():
    model = GaussianNB().fit([[0], [2], [7], [nan]], list("aabc"))
    assert (model.theta_[2], model.var_[2]) == ([3], [pytest.approx(26 / 3)])


def test_var_smoothing_adds_a_share_of_the_largest_variance():
    model = GaussianNB(var_smoothing=0.1).fit([[0, 1], [2, 1], [10, 1], [12, 1]], AABB)
    assert model.var_ == close_to([[3.6, 2.6], [3.6, 2.6]])
    with pytest.raises(PynbError, match="column 0: its variance stays 0"):
        GaussianNB(var_smoothing=0).fit([[0], [0], [1], [2]], AABB).predict([[0]])


@pytest.mark.parametrize("offset", [0, 300, 1e6, 1e12])
@pytest.mark.parametrize("rows", [5, 20, 100, 4500])
def test_moments_match_exact_arithmetic_at_any_length(rows, offset):
    rng = random.Random(rows)
    values = [offset + rng.choice([0.1, 0.7, rng.random()]) for _ in range(rows)]
    model = GaussianNB().fit(([value] for value in values), ["a"] * rows)
    assert model.theta_[0][0] == pytest.approx(statistics.mean(values), rel=1e-13)
    assert model.var_[0][0] == pytest.approx(
        statistics.pvariance(values), rel=max(1e-12, offset * 1e-15)
    )


def test_a_light_row_keeps_its_spread_beside_a_heavy_one():
    model = GaussianNB().fit([[0.1], [0.3]], ["a", "a"], sample_weight=[3e50, 1e-50])
    assert model.var_[0][0] == pytest.approx(0.04 / 3e100, rel=1e-12, abs=0)


def test_a_variance_too_small_for_a_float_still_scores():
    # P = 2e-250 / 1e50 and n + 1 = 1e50, so a's deviation is √2 · 1e-175 and b's is 1e-100.
    model = GaussianNB(priors=[0.5, 0.5]).fit(
        [[0], [-1e-100], [1e-100]], list("abb"), [1e50, 1e-50, 1e-50]
    )
    assert model.predict_proba([[0]])[0][1] == pytest.approx(sqrt(2) * 1e-75, rel=1e-9, abs=0)


def test_far_out_the_classes_that_can_win_are_compared_with_each_other():
    # Class c is nearest in the first column, but the second rules it out.
    X = [[0, 0], [1, 1], [3, 0], [4, 1], [-1e6, 1e30], [1e6, 1e30 + 1e15]]
    model = GaussianNB(priors=[0.5, 0.5, 0]).fit(X, list("aabbcc"))
    assert model.predict_proba([[1e18, 0], [-1e18, 0]]) == [[0, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("copies", [1, 30])
def test_a_tie_goes_to_the_first_class_in_any_batch(copies):
    for shift in range(40):
        model = GaussianNB().fit([[shift + x] for x in (0, 1, 2, 5, 6, 7)], list("aaabbb"))
        assert model.predict([[shift + 3.5]] * copies) == ["a"] * copies


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize("number", [Decimal, Fraction])
def test_other_kinds_of_number(number, copies):
    model = GaussianNB().fit([[number(x)] for x in (0, 1, 3, 4)] * copies, AABB * copies)
    assert model.predict_proba([[number(3)]] * copies) == close_to([AT_THREE] * copies)


@pytest.mark.parametrize("copies", [4, 40])
@pytest.mark.parametrize("step", [1, 1000])
def test_a_column_alike_in_every_class_cancels_however_it_was_rounded(copies, step):
    X, y = [[0.1], [0.7], [3]] + [[3], [0.7], [0.1]] * copies, ["a"] * 3 + ["b"] * 3 * copies
    model = GaussianNB()
    for start in range(0, len(X), step):
        model.partial_fit(X[start : start + step], y[start : start + step])
    assert model.predict_proba([[1e9], [-1e60]]) == close_to(
        [[1 / (1 + copies), copies / (1 + copies)]] * 2
    )


def test_far_out_equal_smoothed_variances_leave_the_means_to_decide():
    model = GaussianNB(var_smoothing=1e-9).fit([[9e-96], [0.0], [3.99e-95]], [0, 1, 2], [8.5, 9, 4])
    assert model.predict_proba([[4]]) == [[0, 0, 1]]


def test_values_too_close_to_square_are_refused_not_taken_as_equal():
    X = [[0], [1e-200], [3e-200], [4e-200]]
    streamed = GaussianNB()
    for row, label in zip(X, AABB):
        streamed.partial_fit([row], [label])
    for model in (streamed, GaussianNB().fit(X, AABB)):
        with pytest.raises(PynbError, match="differ by too little"):
            model.predict([[0]])


def test_a_few_cells_of_a_wide_table():
    X = [
        {"x": x, **{f"extra {label}{j}": j for j in range(200)}}
        for x, label in zip((0, 1, 3, 4), AABB)
    ]
    assert GaussianNB().fit(X, AABB).predict_proba([{"x": 3}] * 30) == close_to([AT_THREE] * 30)


def test_integers_that_round_to_one_float_have_no_spread():
    start = 17 * 10**17
    model = GaussianNB().fit([[start], [start + 1], [start + 2**30], [start + 2**31]], AABB)
    assert model.var_[0] == [pytest.approx(2**58 / 2 / 3)]


@pytest.mark.parametrize("gap", [[], [None]])
def test_a_very_wide_row_keeps_its_tie(gap):
    half = sweep(10_000, quick=400)
    X = [[x] * (2 * half + len(gap)) for x in (-1, 1, 0, 2)]
    row = [-0.7] * half + [1.7] * half + gap
    assert GaussianNB().fit(X, AABB).predict_proba([row]) == [[0.5, 0.5]]
