"""The categories and words that are most typical of each class."""

from __future__ import annotations

import math
import random
import sys
from collections import Counter
from collections.abc import Iterator

from ...classifier import Classifier
from ...hints import Key, Row
from ..evaluation import Experiment
from ..evaluation.figures import CERTAIN_LOG_ODDS
from ..table.columns import Column
from .markup import Bar, bars, card

MOST_FEATURES = 8
ROWS_SAMPLED = 500  # of each class, to see which features are common in it
# A feature must be in this many of a class's rows, and this share, to be more than an accident.
LEAST_ROWS = 5
LEAST_SHARE = 0.02
LEAST_LOG_RATIO = 0.1  # Below this, a feature is about as likely in the other classes.


def telling_features(experiment: Experiment, drawn: list[str]) -> str:
    examples = experiment.examples
    reading = experiment.reading
    cards = []
    for colour, label in enumerate(drawn):
        rows = [row for row, own in zip(examples.rows, examples.labels) if own == label]
        sample = random.Random(0).sample(rows, min(len(rows), ROWS_SAMPLED))
        common = _common_features(experiment.model, sample)
        entries = [
            _bar(_name(feature, reading.features), log_ratio)
            for feature, log_ratio in experiment.model.top_features(label, sys.maxsize)
            if feature in common and log_ratio > LEAST_LOG_RATIO
        ]
        if entries:
            title = f"{reading.target.name}: {label}"
            cards.append(card(title, bars(entries[:MOST_FEATURES], colour)))
    return "".join(cards)


def _common_features(model: Classifier, rows: list[Row]) -> set[Key]:
    n_rows_with: Counter[Key] = Counter()
    for row in rows:
        n_rows_with.update(_features_in(model, row))
    least_rows = min(LEAST_ROWS, len(rows) / 2)  # A tiny class has no five rows to show.
    least = max(least_rows, LEAST_SHARE * len(rows))
    return {feature for feature, n_rows in n_rows_with.items() if n_rows >= least}


def _features_in(model: Classifier, row: Row) -> Iterator[Key]:
    """A row's features, under every name that `top_features` may give them."""
    for key in model.explain(row).terms:
        if not isinstance(key, int):
            yield key  # a word, alone or paired with its column
        elif isinstance(row[key], str):
            yield key, row[key]  # a category
        elif row[key]:
            yield key  # a count
            yield key, row[key] > 0  # a yes


def _name(feature: Key, columns: list[Column]) -> str:
    if isinstance(feature, str):
        return feature
    if isinstance(feature, int):
        return columns[feature].name
    place, value = feature
    return f"{columns[place].name}: {'yes' if value is True else value}"


def _bar(name: str, log_ratio: float) -> Bar:
    length = min(log_ratio, CERTAIN_LOG_ODDS)
    ratio = math.exp(length)
    return Bar(name, length, f"{ratio:.1f}×" if ratio < 10 else f"{ratio:,.0f}×")
