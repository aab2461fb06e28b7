"""A number gives two terms: a category's, for its bin, and a bell curve's."""

from math import log, sqrt

from .calibrated_nb import add_weighted, category_term
from .mappings import from_json, to_json
from .model import PARTS
from .moments import Moments, Numbers
from .values import FAINTEST, faded

MIDWAY = 0.5013  # between two points: just past the middle, where no round number falls
PADDING_ROWS = 8  # of the typical variance, that each class's curve pretends to have
CLIP = 8.0  # No curve falls further below the best, so an outlier cannot decide alone.
REACH = 20  # deviations, past which a number is like an unseen category


def how_many_below(numbers, x):
    return len([number for number in numbers if number < x])


class WeightedNumbers(Numbers):
    """Each value is also counted at the nearest of some fixed points. Edges group them in bins."""

    term_count = 2

    def learn(self, x, label, weight):
        super().learn(x, label, weight)
        points, nearest = self.points, 0
        for low, high in zip(points, points[1:]):
            if x > low + (high - low) * MIDWAY:
                nearest += 1
        self.counts.setdefault(label, [0] * len(points))[nearest] += weight

    def fade(self, label, factor):
        super().fade(label, factor)
        self.counts[label] = [faded(count, factor) for count in self.counts[label]]

    def blank(self, model):
        blank = super().blank(model)
        blank.points, blank.edges, blank.counts = self.points, self.edges, {}
        return blank

    def estimate(self, classes):
        self.histograms = [self.counts.get(label, []) for label in classes]
        self.totals = [sum(counts) for counts in self.histograms]
        self.cuts = [0] + [how_many_below(self.points, edge) for edge in self.edges]
        self.cuts.append(len(self.points))

        whole, scale = self.overall(), self.scale
        variance = whole.squares / whole.weight
        by_class = [self.statistics.get(label, Moments(0, whole.mean, 0)) for label in classes]
        within = sum([own.squares * scale for own in by_class])
        spare_rows = sum([max(own.weight * scale - 1, 0) for own in by_class])
        padding = max(PADDING_ROWS * (within + variance) / (spare_rows + 1), FAINTEST)
        self.curves = []
        for own in by_class if variance else ():
            padded = (own.squares * scale + padding) / (own.weight * scale + PADDING_ROWS)
            self.curves.append((own.mean, sqrt(padded)))
        if self.curves:
            means, deviations = zip(*self.curves)
            reach = REACH * max(sqrt(variance), max(deviations))
            self.lowest, self.highest = min(means) - reach, max(means) + reach

    def add_logs(self, x, scores):
        if self.curves and not self.lowest <= x <= self.highest:
            return False
        bin_weights, curve_weights = self.term_weights
        if self.edges:
            index = how_many_below(self.edges, x)
            start, end = self.cuts[index], self.cuts[index + 1]
            counts = [sum(own[start:end]) for own in self.histograms]
            add_weighted(category_term(counts, self.totals, self.scale), bin_weights, scores)
        if self.curves:
            logs = []
            for mean, deviation in self.curves:
                z = (x - mean) / deviation
                logs.append(-log(deviation) - z * z / 2)
            best = max(logs)
            add_weighted([max(each - best, -CLIP) for each in logs], curve_weights, scores)
        return bool(self.edges or self.curves)

    def saved(self, name, classes):
        histogram = {"points": self.points, "counts": to_json(self.counts), "edges": self.edges}
        return dict(super().saved(name, classes), histogram=histogram)

    def load(self, data, classes):
        super().load(data, classes)
        histogram = data["histogram"]
        self.points, self.edges = histogram["points"], histogram["edges"]
        self.counts = from_json(histogram["counts"])


PARTS["weighted gaussian"] = WeightedNumbers
