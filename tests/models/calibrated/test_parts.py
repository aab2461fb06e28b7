"""The pieces of `CalibratedNB`, each against a slow way to the same answer."""

import random
from bisect import bisect_left
from functools import reduce
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pynb.models.calibrated.histograms import KEPT_CELLS, Measured, deciles

from pynb import CalibratedNB
from pynb.models.calibrated import regression

SPREADS = {
    "normal": lambda rng: rng.gauss(0, 1),
    "timestamps": lambda rng: 1.7e9 + rng.random() * 1e5,
    "whole numbers": lambda rng: rng.randrange(-3000, 3000),
    "every size": lambda rng: 10 ** rng.uniform(-100, 100),
}


@pytest.mark.parametrize("name", SPREADS)
def test_histograms_add_in_any_order_and_give_tenths(name):
    rng, kind = random.Random(0), Measured()
    values = [SPREADS[name](rng) for _ in range(5000)]
    whole = kind.summarize_column(0, values, None)[1]
    rng.shuffle(values)
    parts = [kind.summarize_column(0, values[start : start + 70], None) for start in range(0, 5000, 70)]
    assert reduce(kind.combine, parts)[1] == whole and len(whole[1]) <= KEPT_CELLS
    edges, bins = deciles([whole])
    found = [bisect_left(edges, x) for x in values]
    assert [[found.count(index)] for index in range(10)] == [pytest.approx(each, abs=2) for each in bins]
    assert all(100 < count < 1000 for (count,) in bins)


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("pq"), st.integers(0, 2)), max_size=20))
def test_leaving_a_row_out_equals_never_having_learned_it(more):
    examples = [(x, name, k) for x in range(4) for name in "pq" for k in range(3)] + more
    X, y = [row[:2] for row in examples], [row[2] for row in examples]
    with_row, without = (CalibratedNB().partial_fit(X[:end], y[:end])._scorer() for end in (None, -1))
    without.column(0).padding = with_row.column(0).padding  # The typical variance is not worked out again.
    without.column(0).shapes = [without.column(0).shape(*each) for each in without.column(0).moments]
    for key, value in enumerate(X[-1]):
        left_out = with_row.column(key).bare([value], [(y[-1], 1, 0, 1)])
        held_out = without.column(key).bare([value], [(y[-1], 0, 0, 1)])
        assert [[x for (x,) in term] for term in left_out] == [
            pytest.approx([x for (x,) in term], abs=1e-9) for term in held_out
        ]


@pytest.mark.parametrize("classes", [2, 4])
def test_the_regression_finds_scipys_minimum(classes, monkeypatch):
    np, optimize = pytest.importorskip("numpy"), pytest.importorskip("scipy.optimize")
    monkeypatch.setattr(regression, "LEAST_GAIN", 1e-12)
    rng, lanes = np.random.default_rng(0), classes if classes > 2 else 1
    truths, counts = rng.integers(0, classes, 300), rng.uniform(0.5, 1.5, 300)
    hits = np.eye(classes)[truths].T
    terms = rng.normal(size=(classes, 3, 300)) + hits[:, None] * np.array([1, 0.3, -1])[:, None]
    terms[lanes:] = 0

    def loss(point):
        weights, own = point[:3], point[3:].reshape(lanes, 4)
        tilts, scores = own[:, :3] - own[:, :3].mean(0), np.zeros((classes, 300))
        scores[:lanes] = np.einsum("kj,kji->ki", weights + tilts, terms[:lanes]) + own[:, 3:] + log(0.5)
        crowding, spread = 100 * 3 / counts.sum(), ((weights - weights.mean()) ** 2).sum()
        ridges = (
            3 * ((weights - 0.6) ** 2).sum() + crowding * spread + (6 + crowding) * (own[:, :3] ** 2).sum()
        )
        losses = np.log(np.exp(scores).sum(0)) - (scores * hits).sum(0)
        return losses @ counts + (ridges + (own[:, 3] ** 2).sum()) / 2

    bounds = [(0, None)] * 3 + [(None, None)] * 4 * lanes
    expected = optimize.minimize(loss, np.zeros(len(bounds)), bounds=bounds, tol=1e-14).x
    kind = regression.Regression if classes > 2 else regression.TwoClassRegression
    problem = kind(terms[:lanes].tolist(), [log(0.5)] * lanes, truths.tolist(), counts.tolist())
    weights, own = problem.fit(0.6, 1, [classes > 2] * 3, True)
    assert weights + sum(own, []) == pytest.approx(expected.tolist(), abs=1e-3)
    assert weights[2] == 0
