"""pynb's checker holds the C learner to exact arithmetic."""

from functools import partial

import pytest

import pynb
from pynb.oracle import check
from tests.export.c_learner.board import Board, learn, predict
from tests.support import slow

pytestmark = slow


class Adapter:
    """Ships only the rows that bring a new class or category. The C learner learns the rest."""

    def __init__(self, kind, folder, **settings):
        self.shipped = kind(**settings)
        self.folder = folder

    def is_category(self, cell):
        if isinstance(self.shipped, pynb.CategoricalNB):
            return cell is not None
        return isinstance(cell, str)

    def fit(self, X, y, sample_weight=None):
        shipped, later, known = [], [], set()
        for row, label, weight in zip(X, y, sample_weight or [1] * len(X)):
            # A column's first value gives it its kind.
            needs = {("class", label), *((j, None) for j, x in enumerate(row) if x is not None)}
            needs |= {(j, cell) for j, cell in enumerate(row) if self.is_category(cell)}
            if weight and not needs <= known:
                known |= needs
                shipped.append((row, label, weight))
            elif weight:
                later.append((row, label, weight))
        self.shipped.fit(*map(list, zip(*shipped)))
        self.classes = self.shipped.classes_
        self.lessons = [learn(row, self.classes.index(label), w) for row, label, w in later]
        self.board = Board(self.shipped, self.folder, flags=[])
        return self

    def answers(self, X):
        replies = self.board.run(*self.lessons, *map(predict, X))
        assert all(change.result == 0 for change in replies[: len(self.lessons)])
        answers = replies[len(self.lessons) :]
        if any(answer.best < 0 for answer in answers):
            raise ValueError("a row has no answer")
        return answers

    def predict(self, X):
        return [self.classes[answer.best] for answer in self.answers(X)]

    def predict_proba(self, X):
        return [answer.probabilities for answer in self.answers(X)]


@pytest.mark.parametrize(
    "name, kind, suites",
    [
        ("gaussian", pynb.GaussianNB, "all,weights,missing"),
        ("categorical", pynb.CategoricalNB, "all,weights,missing"),
        ("mixed", pynb.MixedNB, "all,weights,missing"),
        ("multinomial", pynb.MultinomialNB, "all,weights"),
        ("complement", pynb.ComplementNB, "all,weights"),
        ("bernoulli", pynb.BernoulliNB, "all,weights"),
    ],
)
def test_it_passes_the_check(name, kind, suites, tmp_path):
    check(partial(Adapter, kind, tmp_path), name, suites, precision=32)
