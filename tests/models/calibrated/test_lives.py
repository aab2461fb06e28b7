"""Long lives of small calls: no order of ordinary operations may ruin a `CalibratedNB`."""

import json
import pickle
import random
from collections import Counter
from math import log

import pytest

import pynb
from pynb import CalibratedNB
from tests.models.calibrated.test_cells import in_calls
from tests.models.calibrated.test_model import bells, echoes, loss, messages, reloaded
from tests.support import close_to, slow


def mixed(size, seed=0):
    """A column that is mostly 0, one that repeats another, a category, and telling gaps."""
    rng = random.Random(seed)
    y = rng.choices(range(3), [6, 3, 1], k=size)
    X = []
    for k in y:
        x = rng.gauss(k, 1)
        sparse = rng.expovariate(1) if rng.random() < 0.1 + 0.2 * k else 0.0
        colour = rng.choice("pqrs"[k:])
        X.append([x, 2 * x + 1, sparse, colour, None if rng.random() < 0.2 * k else rng.random()])
    return X, y


class Life:
    """A model, and the rows that it should hold, each as [row, label, weight]."""

    def __init__(self, make, seed):
        self.rng = random.Random(seed)
        self.unseen = [[row, label, 1] for row, label in zip(*make(3000, seed))]
        self.held = self.take(self.rng.choice([1, 10, 100]))
        self.model = CalibratedNB().fit(*zip(*self.held))

    def take(self, count):
        return [self.unseen.pop() for _ in range(count)]

    def learn(self, rows):
        while rows:
            step = self.rng.choice([1, 1, 2, 10])
            X, y, weights = zip(*rows[:step])
            self.model.partial_fit(X, y, sample_weight=weights)
            self.held += rows[:step]
            rows = rows[step:]

    def learn_some(self):
        self.learn(self.take(30))

    def learn_sorted(self):
        self.learn(sorted(self.take(60), key=lambda entry: entry[1]))

    def learn_again(self):
        self.learn([[row, label, 1] for row, label, _ in self.held[-3:]])

    def forget_oldest(self):
        for _ in range(min(20, len(self.held) // 4)):
            self.model.forget(*zip(self.held.pop(0)))

    def take_back_wrong_labels(self):
        X = [row for row, _, _ in self.take(3)]
        y = self.rng.choices(range(3), k=3)
        self.model.partial_fit(X, y).forget(X, y, [1] * 3)

    def merge(self):
        rows = self.take(self.rng.choice([1, 5, 40]))
        self.model = self.model.merge(CalibratedNB().fit(*zip(*rows)))
        self.held += rows

    def fade(self):
        self.model.fade(0.875)
        for entry in self.held:
            entry[2] *= 0.875

    def reload(self):
        self.model = pickle.loads(pickle.dumps(reloaded(self.model)))

    def live(self, steps):
        operations = [self.learn_some, self.learn_sorted, self.learn_again, self.forget_oldest]
        operations += [self.take_back_wrong_labels, self.merge, self.fade, self.reload]
        for _ in range(steps):
            self.rng.choice(operations)()


def loss_of_shares(labels, truths):
    counts = Counter(labels)
    return -sum(log(counts[k] / len(labels)) for k in truths) / len(truths)


@pytest.mark.parametrize("seed", [0, *[pytest.param(seed, marks=slow) for seed in range(1, 6)]])
@pytest.mark.parametrize("make", [mixed, echoes, messages])
def test_a_long_random_life_stays_near_one_fit(make, seed):
    life = Life(make, seed)
    tests, truths = make(500, seed=99)
    life.learn_some()
    for _ in range(3):
        life.live(12)
        X, y, weights = zip(*life.held)
        found = loss(life.model, tests, truths)
        assert found < 1.05 * loss_of_shares(y, truths)
        assert found < 1.5 * loss(CalibratedNB().fit(X, y, weights), tests, truths)


@pytest.mark.parametrize("step", [1, 4])
@pytest.mark.parametrize("sizes", [(15, 40), (25, 25), (40, 200), (200, 40), (5, 50, 50)])
def test_the_first_rows_of_a_later_class_do_not_swing_the_odds(sizes, step):
    """The columns say nothing, so the class shares are the best answer."""
    rng = random.Random(1)
    y = [k for k, size in enumerate(sizes) for _ in range(size)]
    X, tests = ([rng.choices("pqr", k=4) for _ in range(size)] for size in (len(y), 100))
    chances = [answer[-1] for answer in in_calls(X, y, step).predict_proba(tests)]
    assert sum(chances) / len(chances) == pytest.approx(sizes[-1] / len(y), abs=0.05)


@pytest.mark.parametrize("singles", [150, 300])
def test_sorted_zeros_are_not_counted_at_two_points_that_tell_the_classes_apart(singles):
    rng = random.Random(0)
    X = [[0.7], *[[rng.expovariate(1) * (rng.random() < 0.2)] for _ in range(299)]]
    y = [0] * 150 + [1] * 150
    model = CalibratedNB()
    for row, k in zip(X[:singles], y):
        model.partial_fit([row], [k])
    if X[singles:]:
        model.partial_fit(X[singles:], y[singles:])
    assert model.predict_proba([[0.0]]) == close_to([[0.5, 0.5]], 0.1)


def test_forgetting_weakens_the_weights_and_takes_no_step():
    X, y = bells(100, width=2)

    def saved_weights(model):
        return dict(
            (tuple(k), v) for k, v in json.loads(pynb.dumps(model))["state"]["weights"]["terms"]
        )

    model = CalibratedNB().fit(X, y)
    value, precision, _ = saved_weights(model)[0, 1]
    after = saved_weights(model.forget(X[:25], y[:25]))[0, 1]
    assert after[:2] == pytest.approx([value + (0.5 - value) / 8, 0.75 * precision])


@pytest.mark.parametrize("share", [0.01, 0.05])
def test_a_window_slides_over_a_column_that_is_left_with_only_zeros(share):
    """Fractions that have gone leave only rounding, in one class or in both."""
    rng = random.Random(0)
    X = [[rng.random() if i < 20 or rng.random() < share else 0.0] for i in range(300)]
    X += [[0.0]] * 60
    y = [0, 1] * 180
    model = CalibratedNB().fit(X[:60], y[:60])
    for old, new in enumerate(range(60, 360)):
        model.partial_fit([X[new]], [y[new]]).forget([X[old]], [y[old]])
    assert (model.theta_, model.class_count_) == ([[0], [0]], [30, 30])
    assert reloaded(model).predict_proba([[0.0]]) == close_to([[0.5, 0.5]], 0.05)


def test_a_wild_row_can_be_forgotten_unless_it_has_swallowed_the_spread():
    X, y = bells(100, width=1)
    expected = CalibratedNB().fit(X, y).var_
    model = CalibratedNB().fit(X, y).partial_fit([[1e6]], [0]).forget([[1e6]], [0])
    assert model.var_ == close_to(expected, 1e-4)
    with pytest.raises(pynb.PynbError, match="only rounding"):
        model.partial_fit([[1e9]], [0]).forget([[1e9]], [0])


def test_recurring_payees_are_learned_for_sure():
    rng = random.Random(0)
    picks = rng.choices(range(25), k=1000)
    X, y = [f"card payment shop{k} town{k}" for k in picks], [k // 5 for k in picks]
    assert loss(CalibratedNB().fit(X, y), X, y) < 0.05


@slow
def test_fading_at_every_row_follows_classes_that_trade_places():
    (X, y), (tests, truths) = bells(900), bells(500, seed=1)
    model = CalibratedNB().fit(X[:300], [1 - k for k in y[:300]])
    for row, k in zip(X[300:], y[300:]):
        model.fade(0.99).partial_fit([row], [k])
    assert loss(model, tests, truths) < 1.15 * loss(
        CalibratedNB().fit(X[:100], y[:100]), tests, truths
    )


def test_a_model_that_has_faded_to_nothing_learns_again():
    (X, y), tests = mixed(300), mixed(300, seed=1)
    model = CalibratedNB().fit(*mixed(100, seed=2))
    for _ in range(20):
        model = reloaded(model.fade(1e-30))
    assert loss(model.partial_fit(X, y), *tests) < 1.05 * loss(CalibratedNB().fit(X, y), *tests)


@slow
def test_a_wide_table_of_many_classes_keeps_up_with_the_plain_model():
    rng = random.Random(0)
    centres = [[rng.gauss(0, 0.27) for _ in range(200)] for _ in range(30)]
    y = list(range(30)) * 40
    X = [[rng.gauss(centre, 1) for centre in centres[k]] for k in y]
    plain = pynb.MixedNB().fit(X[:900], y[:900]).score(X[900:], y[900:])
    assert CalibratedNB().fit(X[:900], y[:900]).score(X[900:], y[900:]) > plain - 0.05
