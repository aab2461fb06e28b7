"""What `forget` knows of its own rounding, held against exact arithmetic."""

import random
from fractions import Fraction
from math import pi

import pytest

from pynb import GaussianNB, PynbError, dumps, loads
from pynb.models.gaussian.error_bound import ErrorBound
from pynb.models.gaussian.fingerprint import Fingerprint
from pynb.models.gaussian.forgetting import separated
from pynb.models.gaussian.moments import Moments, moments_of
from tests.support import sweep


def left_alone(value, seed, others=()):
    """A model in which class a has one row left, of so many that it kept no fingerprint."""
    rng = random.Random(seed)
    rows = [[value + rng.gauss(0, 1)] for _ in range(30)]
    model = GaussianNB().fit([[value], *rows, *others], ["a"] * 31 + ["b"] * len(others))
    return model.forget(rows, ["a"] * 30)


@pytest.mark.parametrize("seed", range(5))
def test_the_last_row_of_a_class_gets_back_a_value_that_was_typed(seed):
    assert left_alone(12.345, seed).theta_ == [[12.345]]
    assert left_alone(0.0, seed, others=[[1], [2]]).theta_ == [[0], [1.5]]


@pytest.mark.parametrize("seed", range(5))
def test_the_last_row_of_a_class_may_equal_the_only_value_of_another(seed):
    assert left_alone(pi, seed, others=[[pi], [pi]]).explain([3]).skipped == [0]


def test_the_last_row_is_refused_if_its_rounding_would_show_beside_a_narrow_class():
    assert left_alone(pi, 0, others=[[pi], [pi + 1e-3]]).theta_[0] == [pytest.approx(pi)]
    with pytest.raises(PynbError, match="only rounding"):
        left_alone(pi, 0, others=[[pi], [pi + 1e-12]])


def test_one_value_that_two_models_have_blurred_gains_no_spread_when_they_merge():
    models = [left_alone(pi, seed) for seed in range(6)]
    assert len({model.theta_[0][0] for model in models}) > 1
    for first in models:
        for second in models:
            assert loads(dumps(first)).merge(second).var_ == [[0]]


@pytest.mark.parametrize("gap, is_blur", [(0.0029, True), (0.0031, False)])
def test_two_means_may_differ_by_the_sum_of_their_error_bounds(gap, is_blur):
    first = Moments(2.0, 1.0, 0.0, error_bound=ErrorBound(2 * 0.001, 0.0, 1.0))
    second = Moments(4.0, 1.0 + gap, 0.0, error_bound=ErrorBound(4 * 0.002, 0.0, 1.0))
    expected = 0 if is_blur else gap**2 * 2 * 4 / 6
    assert (first + second).squares == (second + first).squares == pytest.approx(expected)


def test_error_bounds_by_hand():
    """An error of 0.5 in the sum, moved by 3, adds 2 · 0.5 · 3 to that of the squares."""
    both = ErrorBound(0.25, 1, anchor=10) + ErrorBound(0.5, 2, anchor=7)
    assert (both.of_sum, both.of_squares, both.anchor) == (0.75, 1 + 2 + 3, 10)
    assert both.of_squares_at(mean=12, mean_error=1) == 6 + (2 * 2 + 1) * 0.75
    half = both.scaled(0.5)
    assert (half.of_sum, half.of_squares, half.anchor) == (0.375, 3, 10)


def one_row(x, weight):
    return moments_of([x], [weight])


@pytest.mark.parametrize("seed", range(sweep(200, quick=20)))
def test_the_error_bound_holds_the_exact_moments_through_a_life(seed):
    rng = random.Random(seed)
    offset = rng.choice([0, 1, 1e4])
    rows = [(offset + rng.gauss(0, 1), rng.choice([1, 2, 8])) for _ in range(12)]
    moments = moments_of(*zip(*rows))
    for _ in range(20):
        new = offset + rng.gauss(0, rng.choice([1, 30])), rng.choice([1, 2, 8])
        rows.append(new)
        moments += one_row(*new)
        old = rows.pop(rng.randrange(len(rows)))
        moments = separated("x", moments, one_row(*old), False, [])
        if rng.random() < 0.2:
            moments = moments.scaled(0.5)
            rows = [(x, weight / 2) for x, weight in rows]

        exact = [(Fraction(x), Fraction(weight)) for x, weight in rows]
        mean = sum(weight * x for x, weight in exact) / sum(weight for _, weight in exact)
        squares = sum(weight * (x - mean) ** 2 for x, weight in exact)
        mean_error = moments.error_bound.of_sum / moments.weight
        squares_error = moments.error_bound.of_squares_at(moments.mean, mean_error)
        assert abs(Fraction(moments.mean) - mean) <= mean_error < 1e-12 * (offset + 30)
        assert abs(Fraction(moments.squares) - squares) <= squares_error


def test_a_fingerprint_of_whole_numbers_can_be_read_from_their_moments():
    """1, 2 and 6 have a mean of 3, and squared deviations of 14."""
    fingerprint = Fingerprint.of_whole_numbers(3, 3.0, 14.0) - Fingerprint.of([1, 6], [1, 1])
    assert fingerprint.only_value() == 2
    assert Fingerprint.of_whole_numbers(3, 1e8, 14.0) is None  # Their squares would be rounded.


@pytest.mark.parametrize("value", [0.0, -3.0, 0.1, -0.1, 2.0**53, -1e100, 5e-324])
def test_a_fingerprint_gives_back_any_value(value):
    assert Fingerprint.of([value, value], [1e-9, 2.5]).only_value() == value


def in_form(form, rows):
    return pytest.importorskip("numpy").array(rows) if form == "array" else rows


WEIGHTS = {
    "equal and light": lambda rng: 1e-50,
    "equal and heavy": lambda rng: 1e50 / 3,
    "random": lambda rng: rng.random(),
    "of every size": lambda rng: 10 ** rng.uniform(-60, 60),
    "some of them 0": lambda rng: rng.randrange(3),
}


@pytest.mark.parametrize("form", ["lists", "array"])
@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("weight_of", WEIGHTS.values(), ids=WEIGHTS)
def test_a_long_weighted_column_has_its_exact_moments(form, offset, weight_of):
    rng = random.Random(0)
    values = sorted(rng.gauss(offset, 1) for _ in range(400))
    weights = [weight_of(rng) for _ in values]
    model = GaussianNB().fit(in_form(form, [[x] for x in values]), ["a"] * 400, weights)
    pairs = [(Fraction(x), Fraction(w)) for x, w in zip(values, weights)]
    total = sum(w for _, w in pairs)
    mean = sum(w * x for x, w in pairs) / total
    variance = sum(w * (x - mean) ** 2 for x, w in pairs) / total
    assert model.theta_ == [[pytest.approx(float(mean), rel=3e-16, abs=3e-16)]]
    assert model.var_ == [[pytest.approx(float(variance), rel=1e-13, abs=0)]]


@pytest.mark.parametrize("form", ["lists", "array"])
@pytest.mark.parametrize("weights", [None, [0.5] * 400, [0.5, 2] * 200])
def test_a_class_gets_back_its_one_value_when_a_long_batch_is_forgotten(form, weights):
    rng = random.Random(0)
    batch = in_form(form, [[rng.gauss(0, 1)] for _ in range(400)])
    model = GaussianNB().fit([[pi]] * 3, ["a"] * 3)
    model.partial_fit(batch, ["a"] * 400, sample_weight=weights).forget(batch, ["a"] * 400, weights)
    assert (model.theta_, model.var_) == ([[pi]], [[0]])
