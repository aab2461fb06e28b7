"""With `ddof=1` a variance is divided by n − 1, as many books have it."""

import statistics
from math import prod

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pynb import GaussianNB, MixedNB, PynbError, dumps, loads
from tests.support import close_to

both_models = pytest.mark.parametrize("make", [GaussianNB, MixedNB])

# Class a has a mean of 3 and squared deviations of 4 + 1 + 9; class b has 12, and 4 + 4.
ROWS = [[1], [2], [6], [10], [14]]
LABELS = list("aaabb")


@both_models
@pytest.mark.parametrize("ddof, variances", [(0, [[14 / 3], [8 / 2]]), (1, [[14 / 2], [8 / 1]])])
def test_the_variances_by_hand(make, ddof, variances):
    model = make(ddof=ddof).fit(ROWS, LABELS)
    assert model.theta_ == [[3], [12]]
    assert model.var_ == close_to(variances)


@both_models
def test_the_working_shows_the_books_variance(make):
    working = make(ddof=1).fit(ROWS, LABELS).explain([7]).working()
    assert "N(7; mean 3, variance 7)" in working
    assert "N(7; mean 12, variance 8)" in working


NUMBER = st.integers(-50, 50).map(lambda n: n / 10)
CLASS = st.lists(st.tuples(NUMBER, NUMBER), min_size=3, max_size=30)


@both_models
@given(classes=st.tuples(CLASS, CLASS), copies=st.sampled_from([1, 30]))
def test_the_posterior_is_that_of_the_standard_librarys_sample_normals(make, classes, copies):
    normals = [list(map(statistics.NormalDist.from_samples, zip(*rows))) for rows in classes]
    assume(all(normal.stdev > 0.5 for own in normals for normal in own))
    joints = [len(rows) * prod(n.pdf(0.3) for n in own) for rows, own in zip(classes, normals)]
    model = make(ddof=1).fit(sum(classes, []), [0] * len(classes[0]) + [1] * len(classes[1]))
    expected = [joint / sum(joints) for joint in joints]
    assert model.predict_proba([[0.3, 0.3]] * copies) == close_to([expected] * copies)


def streamed(make):
    model = make(ddof=1).fit(ROWS[1:], LABELS[1:])
    model.predict(ROWS)
    return model.partial_fit(ROWS[:1], LABELS[:1])


LIVES = {
    "streamed": streamed,
    "saved": lambda make: loads(dumps(make(ddof=1).fit(ROWS, LABELS))),
    "reset": lambda make: make().fit(ROWS, LABELS).with_params(ddof=1),
    "forgot": lambda make: make(ddof=1).fit([*ROWS, [4]], [*LABELS, "a"]).forget([[4]], ["a"]),
    "merged": lambda make: (
        make(ddof=1).fit(ROWS[::2], LABELS[::2]).merge(make(ddof=1).fit(ROWS[1::2], LABELS[1::2]))
    ),
    "faded": lambda make: make(ddof=1).fit(ROWS, LABELS, [4] * 5).fade(0.25),
}


@both_models
@pytest.mark.parametrize("life", LIVES)
def test_it_holds_however_the_rows_were_learned(make, life):
    a = 3 * statistics.NormalDist(3, 7**0.5).pdf(7)
    b = 2 * statistics.NormalDist(12, 8**0.5).pdf(7)
    assert LIVES[life](make).predict_proba([[7]]) == close_to([[a / (a + b), b / (a + b)]])


@both_models
def test_n_is_the_weight_of_the_rows_that_have_a_value(make):
    model = make(ddof=1).fit([[1], [4], [None]], ["a"] * 3, sample_weight=[2, 1, 5])
    assert model.var_ == close_to([[statistics.variance([1, 1, 4])]])


@both_models
@pytest.mark.parametrize("weights", [[0.5, 0.5], [0.1, 0.2]])
def test_a_class_of_no_more_than_ddof_rows_borrows_its_spread(make, weights):
    """It gets the typical variance within classes, over its weight + 1."""
    light = sum(weights)
    within = 14 + 16 * prod(weights) / light
    model = make(ddof=1).fit(ROWS, LABELS, [1, 1, 1, *weights])
    assert model.var_ == close_to([[7], [within / (3 + light) / (light + 1)]])


def test_var_smoothing_is_added_after_the_division():
    epsilon = 0.1 * statistics.pvariance([1, 2, 6, 10, 14])
    model = GaussianNB(ddof=1, var_smoothing=0.1).fit(ROWS, LABELS)
    assert model.epsilon_ == pytest.approx(epsilon)
    assert model.var_ == close_to([[7 + epsilon], [8 + epsilon]])


@both_models
@pytest.mark.parametrize("ddof", [-1, 0.5, "1", None, True])
def test_it_is_a_whole_number(make, ddof):
    with pytest.raises(PynbError, match="ddof must be a whole number, 0 or more"):
        make(ddof=ddof).fit(ROWS, LABELS)
