"""A number gives two terms: a category's, for its bin, and a bell curve's."""

from __future__ import annotations

from math import log, sqrt

from ....hints import Json, Key, Label, Settings
from .calibrated_nb import Weighted, add_weighted, category_term
from .mappings import from_json, to_json
from .model import PARTS, Model
from .moments import Moments, Numbers
from .values import FAINTEST, INFINITY, faded

MIDWAY = 0.5013  # between two points: just past the middle, where no round number falls
PADDING_ROWS = 8  # of the typical variance, that each class's curve pretends to have
CLIP = 8.0  # No curve falls further below the best, so an outlier cannot decide alone.
REACH = 20  # deviations, past which a number is like an unseen category


def how_many_below(numbers: list[float], x: float) -> int:
    return len([number for number in numbers if number < x])


class WeightedNumbers(Numbers, Weighted):
    """Each value is also counted at the nearest of some fixed points. Edges group them in bins."""

    term_count = 2
    lowest = -INFINITY
    highest = INFINITY

    def __init__(self, params: Settings) -> None:
        super().__init__(params)
        self.points: list[float] = []
        self.edges: list[float] = []
        self.counts: dict[Label, list[float]] = {}  # by class, and then by point

    def learn(self, x: float, label: Label, weight: float) -> None:
        super().learn(x, label, weight)
        nearest = 0
        for low, high in zip(self.points, self.points[1:]):
            if x > low + (high - low) * MIDWAY:
                nearest += 1
        self.counts.setdefault(label, [0] * len(self.points))[nearest] += weight

    def fade(self, label: Label, factor: float) -> None:
        super().fade(label, factor)
        self.counts[label] = [faded(count, factor) for count in self.counts[label]]

    def blank(self, model: Model) -> WeightedNumbers:
        blank = WeightedNumbers(model.params)
        blank.points = self.points
        blank.edges = self.edges
        return blank

    def estimate(self, classes: list[Label]) -> None:
        self.histograms = [self.counts.get(label, []) for label in classes]
        self.totals = [sum(counts) for counts in self.histograms]
        self.cuts = [0] + [how_many_below(self.points, edge) for edge in self.edges]
        self.cuts.append(len(self.points))
        whole = self.overall()
        if whole.squares:
            self.estimate_curves(classes, whole)

    def estimate_curves(self, classes: list[Label], whole: Moments) -> None:
        scale = self.scale
        variance = whole.squares / whole.weight
        by_class = [self.statistics.get(label, Moments(0, whole.mean)) for label in classes]
        within = sum([own.squares * scale for own in by_class])
        spare_rows = sum([max(own.weight * scale - 1, 0) for own in by_class])
        padding = max(PADDING_ROWS * (within + variance) / (spare_rows + 1), FAINTEST)
        self.curves = []
        for own in by_class:
            padded = (own.squares * scale + padding) / (own.weight * scale + PADDING_ROWS)
            self.curves.append((own.mean, sqrt(padded)))
        means, deviations = zip(*self.curves)
        reach = REACH * max(sqrt(variance), max(deviations))
        self.lowest = min(means) - reach
        self.highest = max(means) + reach

    def add_logs(self, x: float, scores: list[float]) -> bool:
        if not self.lowest <= x <= self.highest:
            return False
        bin_weights, curve_weights = self.term_weights
        if self.edges:
            index = how_many_below(self.edges, x)
            start, end = self.cuts[index : index + 2]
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

    def saved(self, name: Key, classes: list[Label]) -> Json:
        histogram = {"points": self.points, "counts": to_json(self.counts), "edges": self.edges}
        return dict(super().saved(name, classes), histogram=histogram)

    def load(self, saved: Json, classes: list[Label]) -> None:
        super().load(saved, classes)
        self.points = saved["histogram"]["points"]
        self.edges = saved["histogram"]["edges"]
        self.counts = from_json(saved["histogram"]["counts"])


PARTS["weighted gaussian"] = WeightedNumbers
