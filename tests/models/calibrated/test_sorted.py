"""Rows that are sorted by class: the stand-ins that they are set against, and their histograms."""

import random
from statistics import fmean

import pytest

from pynb import CalibratedNB, PynbError
from pynb.models.calibrated import stand_ins
from pynb.models.calibrated.calibration_set import Example
from pynb.models.calibrated.sample import SampledRow
from tests.models.calibrated.test_cells import in_calls
from tests.models.calibrated.test_lives import mixed
from tests.models.calibrated.test_model import echoes, loss, messages, reloaded, unweighted
from tests.support import close_to, slow


def few_tell(size, seed=0):
    """Two categories tell the classes apart, and 18 say nothing."""
    rng = random.Random(seed)
    y = rng.choices(range(3), [2, 1, 1], k=size)
    telling = [[k if rng.random() < 0.85 else rng.randrange(3) for _ in range(2)] for k in y]
    return [["pqr"[i] for i in own] + rng.choices("pqr", k=18) for own in telling], y


def with_noise(size, seed=0):
    """A message, and numbers that say nothing."""
    rng = random.Random(seed)
    y = [i % 2 for i in range(size)]
    words = [[f"word{rng.randrange(20) + 8 * k}" for _ in range(6)] for k in y]
    return [[" ".join(own)] + [rng.random() for _ in range(6)] for own in words], y


def by_class(X, y):
    return list(zip(*sorted(zip(X, y), key=lambda pair: pair[1])))


@pytest.mark.parametrize("step", [*[pytest.param(n, marks=slow) for n in (1, 3, 10, 150)], 37])
@pytest.mark.parametrize("make", [mixed, echoes, messages, few_tell, with_noise])
def test_sorted_rows_end_near_one_fit_in_calls_of_any_size(make, step):
    (X, y), tests = make(400), make(500, seed=1)
    expected = loss(CalibratedNB().fit(X, y), *tests)
    assert loss(in_calls(*by_class(X, y), step), *tests) < 1.25 * expected


@pytest.mark.parametrize("make", [few_tell, with_noise])
def test_one_call_for_each_class_beats_the_starting_weights(make):
    (X, y), tests = make(400), make(500, seed=1)
    model = CalibratedNB()
    for k in sorted(set(y)):
        model.partial_fit([row for row, label in zip(X, y) if label == k], [k] * y.count(k))
    assert loss(model, *tests) < 0.7 * loss(unweighted(X, y), *tests)


def stand_ins_for(model, cells, count=2000):
    """The cells of stand-ins of class "b", for one real row of class "a"."""
    row = SampledRow("a", 0.5, dict(enumerate(cells)))
    maker = stand_ins.StandIns(model._calibrated().terms(), {}, seed=0)
    return [maker.stand_in(Example(row, 1, 1, 1), "b", 1).row.cells for _ in range(count)]


def test_a_stand_ins_number_has_the_rank_of_the_real_one():
    X = [[i] for i in range(400)] + [[1000 + 10 * i] for i in range(400)]
    model = CalibratedNB().fit(X, ["a"] * 400 + ["b"] * 400)
    assert fmean(cells[0] for cells in stand_ins_for(model, [100])) == pytest.approx(2000, abs=100)


def test_stand_ins_have_their_classs_categories_and_gaps_and_copies_stay_copies():
    X = [["p", "p", 1.0]] * 20 + [["q", "q", None]] * 5 + [["r", "r", 1.0]] * 15
    drawn = stand_ins_for(CalibratedNB().fit(X, ["a"] * 20 + ["b"] * 20), X[0])
    assert {(cells[0], cells[1]) for cells in drawn} == {("q", "q"), ("r", "r")}
    assert fmean(cells[0] == "q" for cells in drawn) == pytest.approx(0.25, abs=0.03)
    assert fmean(cells[2] is None for cells in drawn) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    "options", [{}, {"ngram_range": (1, 2)}, {"analyzer": "char", "ngram_range": (2, 3)}]
)
def test_a_saved_model_draws_the_stand_ins_that_it_would_have_drawn(options):
    """A loaded model has no urns, so this also shows that none outlasts its counts."""
    rng = random.Random(0)
    (X, y), texts = mixed(150), messages(150)[0]
    X, y = by_class([[*row, text, rng.random() < 0.5] for row, text in zip(X, texts)], y)

    def answers(between):
        model = CalibratedNB(kinds={5: "text", 6: "bernoulli"}, **options)
        for call, start in enumerate(range(0, 150, 6)):
            model = between(model.partial_fit(X[start : start + 6], y[start : start + 6]))
            if call == 18:
                model.forget(X[:30], y[:30])
            if call == 20:
                model.fade(0.75)
            if call == 21:
                model.partial_fit(X[:12], y[:12])
        return model.predict_proba(X)

    assert answers(reloaded) == close_to(answers(lambda model: model), 1e-6)


def test_a_refused_call_leaves_the_stand_ins_as_they_were():
    X, y = by_class(*mixed(150))
    model, untouched = in_calls(X[:120], y[:120], 10), in_calls(X[:120], y[:120], 10)
    with pytest.raises(PynbError, match="column 0"):
        model.partial_fit([*X[:20], ["text", *X[0][1:]]], [0] * 21)
    for each in model, untouched:
        each.partial_fit(X[120:130], y[120:130])
    assert model.predict_proba(X) == untouched.predict_proba(X)


def test_a_run_of_one_class_sorts_the_other_classs_words_once(monkeypatch):
    X, y = by_class(*messages(90))
    model = in_calls(X[:45], y[:45], 5)
    sizes = []
    monkeypatch.setattr(stand_ins, "ordered", lambda keys: sizes.append(len(keys)) or sorted(keys))
    for row in X[45:60]:
        model.partial_fit([row], [1])
    assert sizes == [1] * 15  # Only the urn of the one rival class is made anew.


MOSTLY_ZERO = {
    "some above": lambda rng: rng.expovariate(1) * (rng.random() < 0.6),
    "a long tail": lambda rng: rng.lognormvariate(0, 2) * (rng.random() < 0.3),
    "outliers": lambda rng: 4000 if rng.random() < 0.03 else round(rng.gauss(0, 0.7)),
    "on both sides": lambda rng: rng.gauss(0, 1) * (rng.random() < 0.5),
}


@pytest.mark.parametrize("name", MOSTLY_ZERO)
@pytest.mark.parametrize("seed", [0, *[pytest.param(seed, marks=slow) for seed in range(1, 10)]])
def test_a_value_that_many_rows_share_says_nothing_for_the_class_that_came_last(name, seed):
    rng = random.Random(seed)
    X = [[MOSTLY_ZERO[name](rng)] for _ in range(600)]
    model = in_calls(X, [0] * 200 + [1] * 200 + [2] * 200, 5)
    assert model.predict_proba([[0.0]]) == close_to([[1 / 3] * 3], 0.1)
