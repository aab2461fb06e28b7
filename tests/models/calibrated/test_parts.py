"""The pieces of `CalibratedNB`, each against a slow way to the same answer."""

import random
from bisect import bisect_left
from collections import Counter
from math import exp, log
from statistics import NormalDist, fmean, pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb.models.calibrated import regression, softmax
from pynb.models.calibrated.curve_term import PADDING_ROWS, CurveTerm
from pynb.models.calibrated.histogram import EMPTY, POINT_COUNT, Values
from pynb.models.calibrated.prior import Prior
from pynb.models.calibrated.terms import CategoryTerm, GapTerm, Group
from pynb.models.calibrated.two_classes import TwoClassRegression
from pynb.models.calibrated.word_terms import WordTerms
from pynb.models.gaussian.moments import Moments
from tests.support import slow

SPREADS = {
    "normal": lambda rng: rng.gauss(0, 1),
    "timestamps": lambda rng: 1.7e9 + rng.random() * 1e5,
    "whole numbers": lambda rng: rng.randrange(-3000, 3000),
    "long tail": lambda rng: rng.lognormvariate(0, 3),
}


def learned(values, step):
    histogram, deviation = EMPTY, pstdev(values[:: len(values) // 50])
    for start in range(0, len(values), step):
        some = values[start : start + step]
        histogram = histogram.with_values(Values(some, ["a"] * len(some), None), deviation)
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
    counts = [count for (count,) in histogram.counts_by_bin(["a"])]
    assert sum(counts) == 1000 and len(histogram.points) <= 3 * POINT_COUNT
    assert counts == pytest.approx([found.count(index) for index in range(10)], abs=30)
    assert all(50 <= count <= 150 for count in counts)


def category_term(rows):
    counts = [Counter(cell for cell, truth in rows if truth == k) for k in range(3)]
    return CategoryTerm(counts, [sum(own.values()) for own in counts], 1)


def gap_term(rows):
    totals = [sum(truth == k for _, truth in rows) for k in range(3)]
    return GapTerm([rows.count((None, k)) for k in range(3)], totals, 1)


def word_terms(rows):
    counts = [Counter(w for cell, truth in rows if truth == k for w in cell) for k in range(3)]
    return WordTerms(counts, [sum(own.values()) for own in counts], 3, 1)


CELLS = {
    category_term: ["p", "q", "r"],
    gap_term: [None, 1.0, 2.0],
    word_terms: [["p", "q"], ["q", "r"], ["p", "r"]],
}


@pytest.mark.parametrize("make", CELLS)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1), st.integers(1, 3))
def test_leaving_a_row_out_equals_never_having_learned_it(make, more, repeats):
    picks = [(i, k) for i in range(3) for k in range(3)] + more
    *rows, (cell, k) = [(CELLS[make][i], k) for i, k in picks]
    left_out = make(rows + [(cell, k)] * repeats).leave_one_out([Group(k, repeats, [cell])])
    never_learned = make(rows).leave_one_out([Group(k, 0, [cell])])
    for found, expected in zip(left_out, never_learned):
        assert [x for (x,) in found] == pytest.approx([x for (x,) in expected], abs=1e-9)


def moments_of(numbers):
    return Moments(len(numbers), fmean(numbers), len(numbers) * pstdev(numbers) ** 2)


def test_a_number_is_judged_by_the_curve_of_the_others():
    first, second = [1.0, 2.0, 4.0, 3.5], [3.0, 5.0, 6.5]
    term = CurveTerm([moments_of(first), moments_of(second)], moments_of(first + second), 1)
    logs = []
    for spread in moments_of(first[:-1]), moments_of(second):
        variance = (spread.squares + term.padding) / (spread.weight + PADDING_ROWS)
        logs.append(log(NormalDist(spread.mean, variance**0.5).pdf(3.5)))
    [by_class] = term.leave_one_out([Group(0, 1, [3.5])])
    assert [x for (x,) in by_class] == pytest.approx([x - max(logs) for x in logs])


@slow
@pytest.mark.parametrize("classes", [2, 4])
def test_the_regression_finds_scipys_minimum(classes, monkeypatch):
    np, optimize = pytest.importorskip("numpy"), pytest.importorskip("scipy.optimize")
    monkeypatch.setattr(regression, "TOLERANCE", 1e-12)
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
            - 3 * 2 * (point - start)[:3].mean() ** 2 / 2
        )

    expected = optimize.minimize(
        loss, start, bounds=[(0, None)] * 3 + [(None, None)] * 3 * classes, tol=1e-14
    ).x
    start, truths = start.tolist(), hits.argmax(0).tolist()
    problem = softmax.SoftmaxRegression(terms.tolist(), truths, [1 / classes] * classes, 0.9, 0.6)
    totals = targets.sum(0).tolist() * classes
    found = problem.fit(
        targets.ravel().tolist(),
        totals,
        Prior(start, [3] * len(start), [[0, 1, 2]], 3),
        [True] * len(start),
    )
    assert found == pytest.approx(expected.tolist(), abs=1e-3)
    assert found[2] == 0


def test_drawing_a_few_of_many_classes_finds_the_weight_that_made_the_labels(monkeypatch):
    monkeypatch.setattr(regression, "USUAL_COST", 1)
    monkeypatch.setattr(softmax, "USUAL_COST", 1)
    monkeypatch.setattr(regression, "TOLERANCE", 1e-7)
    rng, classes = random.Random(0), 20
    term = [[rng.gauss(0, 1) for _ in range(classes)] for _ in range(1500)]
    truths = [rng.choices(range(classes), [exp(2 * x) for x in row])[0] for row in term]
    for first in 0.5, 2, 4:
        start, free = [first] + [0] * classes, [True] + [False] * classes
        problem = softmax.SoftmaxRegression(
            [list(zip(*term))], truths, [1 / classes] * classes, 1, first
        )
        assert len(problem.rows) < 0.75 * classes * len(term)
        prior = Prior(start, [1e-3] * len(start), [], 0)
        found = problem.fit(problem.is_true, [1] * len(problem.is_true), prior, free)
        assert found[0] == pytest.approx(2, abs=0.15)


def test_the_short_way_for_two_classes_agrees_with_the_softmax():
    rng = random.Random(0)
    truths = [rng.randrange(2) for _ in range(50)]
    terms = [[[1.0] * 50] * 2]
    terms += [[[rng.gauss(k == truth, 9) for truth in truths] for k in (0, 1)] for _ in range(3)]
    short = TwoClassRegression(terms, truths, [0.3, 0.7], 0.9)
    general = softmax.SoftmaxRegression(terms, truths, [0.3, 0.7], 0.9, 0.5)
    point = [0.5, 0.1, 0.2, 0.3] + [0.4, 0, 0, 0] + [-0.4, 0, 0, 0]
    counts = [rng.random() for _ in truths]
    totals = counts * 2
    targets = [total * is_true for total, is_true in zip(totals, short.is_true)]
    logs = general.log_probabilities(point)
    assert (short.rows, short.is_true) == (general.rows, general.is_true)
    assert short.log_probabilities(point) == pytest.approx(logs)
    assert short.curvatures(point, counts) == pytest.approx(general.curvatures(point, counts))
    for free in 1, 2, 3, 4, 8:
        expected = general.gradient(logs, targets, totals)[free]
        assert short.gradient(logs, targets, totals)[free] == pytest.approx(expected)
