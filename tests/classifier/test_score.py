"""`score` is the weighted share of the rows that get their own label."""

import pytest

from pynb import GaussianNB, PynbError

ROWS = [[0], [1], [8], [9]]
LABELS = ["low", "high", "high", "new"]  # The model gets the first and the third right.


def model(classes=("low", "high")):
    return GaussianNB().fit(ROWS, [classes[0]] * 2 + [classes[1]] * 2)


@pytest.mark.parametrize(
    "weights, share",
    [(None, 2 / 4), ([3, 1, 0.5, 0.5], 3.5 / 5), ([0, 1, 0, 1], 0), ([2, 0, 1, 0], 1)],
)
def test_each_row_counts_as_often_as_its_weight(weights, share):
    assert model().score(ROWS, LABELS, sample_weight=weights) == pytest.approx(share)


def test_all_three_may_be_streams():
    assert model().score(iter(ROWS), iter(LABELS), iter([3, 1, 0, 0])) == 0.75


def test_it_is_scikit_learns_accuracy():
    accuracy_score = pytest.importorskip("sklearn.metrics").accuracy_score
    weights = pytest.importorskip("numpy").array([0.3, 7, 2, 1e-3])
    expected = accuracy_score(LABELS, ["low", "low", "high", "high"], sample_weight=weights)
    assert model().score(ROWS, LABELS, weights) == pytest.approx(expected)


@pytest.mark.parametrize(
    "X, y, weights, message",
    [
        (ROWS, LABELS[:3], None, "4 rows, but y has 3 labels"),
        (ROWS, LABELS, [1, 1], "4 rows, but sample_weight has 2 weights"),
        (ROWS, LABELS, [1, 1, 1, -1], "weight -1"),
        (ROWS, LABELS, [0, 0, 0, 0], "nothing to score"),
        (ROWS, [*LABELS[:3], None], None, "label None: it is missing"),
        ([], [], None, "nothing to score"),
    ],
)
def test_refusals(X, y, weights, message):
    with pytest.raises(PynbError, match=message):
        model().score(X, y, weights)


@pytest.mark.parametrize("classes, labels", [(("0", "1"), (0, 1)), ((0, 1), ("0", "1"))])
def test_labels_of_another_type_are_refused_and_do_not_score_zero(classes, labels):
    with pytest.raises(PynbError, match="another type than the model's classes"):
        model(classes).score([[0], [9]], labels)


def test_equal_numbers_of_another_type_are_the_same_labels():
    assert model((0, 1)).score([[0], [9], [9]], [0.0, True, 2.5]) == 2 / 3
