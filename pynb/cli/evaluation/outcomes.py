"""What the models answered for the rows that were held back from them."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from operator import eq

from ...classifier import Classifier
from ...fitted import Fitted
from ...hints import Key, Row
from ..models import errors_by_line
from .trials import Trial

# Explaining a row is slow, so only a sample is explained. It takes a term for each column and
# class, so wide tables get a smaller sample: the least, and as many more as the terms allow.
MOST_ROWS_EXPLAINED = 200
LEAST_ROWS_EXPLAINED = 50
FURTHER_TERMS_EXPLAINED = 10_000


class Outcomes:
    """Lists with an entry for each tested row. Posteriors are in the order of `classes`."""

    def __init__(self, classes: list[str], n_columns: int, n_trials: int) -> None:
        self.classes = classes
        self._n_columns = n_columns
        self._n_trials = n_trials
        self.rows: list[Row] = []
        self.lines: list[int] = []
        self.truths: list[str] = []
        self.predictions: list[str] = []
        self.posteriors: list[list[float]] = []
        self.confidences: list[float] = []  # the probability of the prediction
        self.is_right: list[bool] = []
        self.is_copy: list[bool] = []
        self.is_new_class: list[bool] = []  # whether the model had never seen the row's class

        self.accuracy_by_trial: list[float] = []
        # For a sample of the rows, what each column added to the log odds.
        self.effects: list[dict[int, float]] = []

    def add(self, trial: Trial) -> None:
        model, test, is_copy = trial
        with errors_by_line(model, test.rows, test.lines):
            posteriors = self._posteriors(model, test.rows)
        confidences = list(map(max, posteriors))
        winners = map(list.index, posteriors, confidences)
        predictions = [self.classes[k] for k in winners]
        is_right = list(map(eq, test.labels, predictions))
        self.rows += test.rows
        self.lines += test.lines
        self.truths += test.labels
        self.predictions += predictions
        self.posteriors += posteriors
        self.confidences += confidences
        self.is_right += is_right
        self.is_copy += is_copy
        learned = set(model.classes_)
        self.is_new_class += [label not in learned for label in test.labels]

        self.accuracy_by_trial.append(sum(is_right) / len(is_right))
        fitted = Fitted(model)
        self.effects += [self._effects(fitted, row) for row in self._sample(test.rows)]

    def chances_of_truths(self) -> list[float]:
        """The probability that each row's own class was given."""
        place = {label: k for k, label in enumerate(self.classes)}
        return [posterior[place[truth]] for posterior, truth in zip(self.posteriors, self.truths)]

    def _posteriors(self, model: Classifier, rows: list[Row]) -> list[list[float]]:
        """A class that the model never saw has the probability 0."""
        posteriors = model.predict_proba(rows)
        learned = set(model.classes_)
        for k, label in enumerate(self.classes):
            if label not in learned:
                for posterior in posteriors:
                    posterior.insert(k, 0.0)
        return posteriors

    def _sample(self, rows: list[Row]) -> list[Row]:
        """One trial's share of the rows to explain."""
        terms_per_row = self._n_columns * len(self.classes)
        affordable = LEAST_ROWS_EXPLAINED + FURTHER_TERMS_EXPLAINED / terms_per_row
        size = math.ceil(min(affordable, MOST_ROWS_EXPLAINED) / self._n_trials)
        return random.Random(0).sample(rows, min(size, len(rows)))

    def _effects(self, fitted: Fitted, row: Row) -> dict[int, float]:
        """What each column adds to the log odds of the prediction against the runner-up."""
        by_column: dict[int, float] = defaultdict(float)
        for feature, log_odds in fitted.log_odds(row).by_feature.items():
            by_column[_column_of(feature)] += log_odds
        return by_column


def _column_of(feature: Key) -> int:
    """A feature is a column, a pair of a column and a word, or a word of the only column."""
    if isinstance(feature, tuple):
        feature, _ = feature
    return feature if isinstance(feature, int) else 0
