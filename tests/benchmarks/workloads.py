"""Seeded data for the benchmarks, in plain lists."""

import random

from tests.support import DATA


def measurements(rows, columns, classes=2, seed=0):
    rng = random.Random(seed)
    centres = [[rng.uniform(-3, 3) for _ in range(columns)] for _ in range(classes)]
    y = [rng.randrange(classes) for _ in range(rows)]
    return [[rng.gauss(centre, 2) for centre in centres[label]] for label in y], y


def categories(rows, columns, classes=2):
    X, y = measurements(rows, columns, classes)
    return [[f"level {round(x / 2)}" for x in row] for row in X], y


def counts(rows, columns, classes=2):
    X, y = measurements(rows, columns, classes)
    return [[max(0, round(x)) for x in row] for row in X], y


def mixed(rows, columns):
    """The first half of the columns are numbers, and the rest categories."""
    (numbers, y), (names, _) = measurements(rows, columns), categories(rows, columns)
    return [
        first[: columns // 2] + second[columns // 2 :] for first, second in zip(numbers, names)
    ], y


def messages(rows, vocabulary=20_000, classes=2, words=16):
    """A word's frequency falls with its rank, as in real text."""
    rng = random.Random(0)
    y = [rng.randrange(classes) for _ in range(rows)]
    return [
        " ".join(f"w{int(vocabulary ** rng.random()) + label}" for _ in range(words)) for label in y
    ], y


def word_counts(rows, vocabulary=20_000):
    X, y = messages(rows, vocabulary)
    return [{word: words.count(word) for word in words} for words in map(str.split, X)], y


def sms():
    """The SMS Spam Collection, or None if it is absent."""
    path = DATA / "SMSSpamCollection"
    if not path.exists():
        return None
    pairs = [line.split("\t", 1) for line in path.read_text("utf-8").rstrip("\n").split("\n")]
    return [text for _, text in pairs], [label for label, _ in pairs]


def named(X):
    return [{f"x{j}": value for j, value in enumerate(row)} for row in X]
