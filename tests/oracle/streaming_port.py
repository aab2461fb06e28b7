"""A right port of what the textbook lacks: weights, gaps, streams and text. Tests edit it."""

import re
from collections import Counter
from copy import deepcopy
from math import exp, log


class Streaming:
    def __init__(self):
        self.sizes, self.stats, self.cache = Counter(), {}, None

    def fit(self, X, y, sample_weight=None):
        self.sizes, self.stats = Counter(), {}
        return self.partial_fit(X, y, sample_weight)

    def partial_fit(self, X, y, sample_weight=None):
        for row, label, w in zip(X, y, sample_weight or [1] * len(y)):
            if w:
                self.sizes[label] += w
                self.learn(self.stats.setdefault(label, {}), row, w)
        self.cache = None  # learned
        return self

    def merge(self, other):
        both = deepcopy(self)
        both.sizes.update(other.sizes)
        for label, theirs in deepcopy(other.stats).items():
            if label in both.stats:
                self.join(both.stats[label], theirs)
            else:
                both.stats[label] = theirs
        both.cache = None  # merged
        return both

    def predict_proba(self, X):
        self.cache = self.cache or deepcopy((self.sizes, self.stats))
        sizes, stats = self.cache
        scores = [[log(sizes[c]) + self.score(stats, c, row) for c in sorted(stats)] for row in X]
        odds = [[exp(score - max(row)) for score in row] for row in scores]
        return [[share / sum(row) for share in row] for row in odds]


class GaussianNB(Streaming):
    def learn(self, columns, row, w):
        for j, x in enumerate(row):
            if x is None:
                continue
            n, mean, squares = columns.get(j, (0, 0, 0))
            moved = mean + (x - mean) * w / (n + w)
            columns[j] = n + w, moved, squares + w * (x - mean) * (x - moved)

    def join(self, ours, theirs):
        for j, (m, centre, more) in theirs.items():
            n, mean, squares = ours.get(j, (0, 0, 0))
            gap = centre - mean
            ours[j] = n + m, mean + gap * m / (n + m), squares + more + gap**2 * n * m / (n + m)

    def score(self, stats, c, row):
        cells = [(x, *stats[c][j]) for j, x in enumerate(row) if x is not None]
        return (
            -sum(log(squares / n) + (x - mean) ** 2 * n / squares for x, n, mean, squares in cells)
            / 2
        )


class TextNB(Streaming):
    def __init__(self, alpha=1.0):
        super().__init__()
        self.alpha = alpha

    def words(self, message):
        return re.findall(r"\w+", message.lower())

    def learn(self, counts, message, w):
        self.join(counts, {word: w * count for word, count in Counter(self.words(message)).items()})

    def join(self, ours, theirs):
        for word, count in theirs.items():
            ours[word] = ours.get(word, 0) + count

    def score(self, stats, c, message):
        known = set().union(*stats.values())
        length = sum(stats[c].values()) + self.alpha * len(known)
        asked = [word for word in self.words(message) if word in known]
        return sum(log((stats[c].get(word, 0) + self.alpha) / length) for word in asked)
