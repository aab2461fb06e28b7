"""The pieces of `CalibratedNB`, each against a slow way to the same answer."""

import random
from bisect import bisect_left
from math import exp
from statistics import pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import CalibratedNB
from pynb.models.calibrated import regression
from pynb.models.calibrated.bins import POINT_COUNT, Histogram
from tests.support import slow

SPREADS = {
    "normal": lambda rng: rng.gauss(0, 1),
    "timestamps": lambda rng: 1.7e9 + rng.random() * 1e5,
    "whole numbers": lambda rng: rng.randrange(-3000, 3000),
    "long tail": lambda rng: rng.lognormvariate(0, 3),
}


def learned(values, step):
    histogram, deviation = Histogram([], {}), pstdev(values[:: len(values) // 50])
    for start in range(0, len(values), step):
        some = values[start : start + step]
        histogram = histogram.with_values((some, ["a"] * len(some), None), deviation)
    return histogram


WAYS = {
    "at once": lambda values: learned(values, len(values)),
    "singly": lambda values: learned(values, 1),
    "sorted": lambda values: learned(sorted(values), 20),
    "merged": lambda values: learned(values[:300], 300).merged(learned(values[300:], 700), 1),
    "forgotten": lambda values: learned(values * 2, 500).without("a", values, None, len(values)),
}


@slow
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", SPREADS)
def test_a_histogram_gives_about_tenths_and_their_counts(name, way):
    rng = random.Random(0)
    values = [SPREADS[name](rng) for _ in range(1000)]
    histogram = WAYS[way](values)
    found = [bisect_left(histogram.edges, x) for x in values]
    counts = [count for (count,) in histogram.by_bin(["a"])]
    assert sum(counts) == 1000 and len(histogram.points) <= 3 * POINT_COUNT
    assert counts == pytest.approx([found.count(index) for index in range(10)], abs=30)
    assert all(50 <= count <= 150 for count in counts)


@given(
    st.lists(st.tuples(st.integers(0, 3), st.sampled_from("pq"), st.integers(0, 2)), max_size=20)
)
def test_leaving_a_row_out_equals_never_having_learned_it(more):
    examples = [(x, name, k) for x in range(4) for name in "pq" for k in range(3)] + more
    X, y = (
        [[x, name, [name, "pqr"[x % 3] * 2]] for x, name, _ in examples],
        [row[2] for row in examples],
    )
    trainings = [
        CalibratedNB(kinds={2: "text"}).fit(X[:end], y[:end])._fitted() for end in (None, -1)
    ]
    for key, value in enumerate(X[-1]):
        with_row, without = (training.terms(training.columns[key]) for training in trainings)
        without.scale = with_row.scale = 1
        if key == 0:  # The typical variance is not worked out again.
            without.padding = with_row.padding
            without.curves = [without.curve(*moments) for moments in without.moments]
        left_out, held_out = (
            with_row.bare([(y[-1], 1, [value])]),
            without.bare([(y[-1], 0, [value])]),
        )
        assert [row for (row,) in left_out] == [pytest.approx(row, abs=1e-9) for (row,) in held_out]


@slow
@pytest.mark.parametrize("classes", [2, 4])
def test_the_regression_finds_scipys_minimum(classes, monkeypatch):
    np, optimize = pytest.importorskip("numpy"), pytest.importorskip("scipy.optimize")
    monkeypatch.setattr(regression, "LEAST_GAIN", 1e-12)
    rng = np.random.default_rng(0)
    hits = np.eye(classes)[rng.integers(0, classes, 300)].T
    terms = rng.normal(size=(3, classes, 300)) + hits * np.array([1, 0.3, -1])[:, None, None]
    targets, start = hits * rng.uniform(0.5, 1.5, 300), np.array([0.6] * 3 + [0] * 3 * classes)

    def loss(point):
        tilts = point[3:].reshape(classes, 3)
        scores = 0.9 * np.einsum("kj,jki->ki", point[:3] + tilts - tilts.mean(0), terms)
        return (
            -(targets * (scores - np.log(np.exp(scores).sum(0)))).sum()
            + 3 * ((point - start) ** 2).sum() / 2
        )

    expected = optimize.minimize(
        loss, start, bounds=[(0, None)] * 3 + [(None, None)] * 3 * classes, tol=1e-14
    ).x
    start, truths = start.tolist(), hits.argmax(0).tolist()
    problem = regression.Regression(
        terms.swapaxes(1, 2).tolist(), truths, 0.9, [1 / classes] * classes, 0.6
    )
    totals = targets.sum(0).tolist() * classes
    found = problem.fit(
        targets.ravel().tolist(), totals, start, [3] * len(start), [True] * len(start)
    )
    assert found == pytest.approx(expected.tolist(), abs=1e-3)
    assert found[2] == 0


def test_drawing_a_few_of_many_classes_finds_the_weight_that_made_the_labels(monkeypatch):
    monkeypatch.setattr(regression, "USUAL_COST", 1)
    monkeypatch.setattr(regression, "LEAST_GAIN", 1e-7)
    rng, classes = random.Random(0), 20
    term = [[rng.gauss(0, 1) for _ in range(classes)] for _ in range(1500)]
    truths = [rng.choices(range(classes), [exp(2 * x) for x in row])[0] for row in term]
    for first in 0.5, 2, 4:
        start, free = [first] + [0] * classes, [True] + [False] * classes
        problem = regression.Regression([term], truths, 1, [1 / classes] * classes, first)
        assert len(problem.rows) < 0.75 * classes * len(term)
        found = problem.fit(problem.hits, [1] * len(problem.hits), start, [1e-3] * len(start), free)
        assert found[0] == pytest.approx(2, abs=0.15)
