"""What a column of numbers keeps."""

from collections import namedtuple

from .values import LIGHTEST, as_number, faded

# Of some values: their weight, their mean, and the sum of their squared deviations from it.
FIELDS = ("weight", "mean", "squares")
Moments = namedtuple("Moments", FIELDS)
NO_VALUES = Moments(0, 0.0, 0.0)


def combined(first, second):
    """The moments of two sets of values together, by Chan's formula."""
    if first.weight < second.weight:  # Moving the heavier mean rounds least.
        first, second = second, first
    weight = first.weight + second.weight
    gap = second.mean - first.mean
    step = gap * (second.weight / weight)
    squares = first.squares + second.squares + first.weight * gap * step
    return Moments(weight, first.mean + step, squares)


class Numbers:
    kind = "gaussian"

    def __init__(self, params):
        self.params = params
        self.statistics = {}  # each class's moments

    def read(self, name, cell):
        return float(as_number(name, cell))

    def learn(self, x, label, weight):
        before = self.statistics.get(label, NO_VALUES)
        self.statistics[label] = combined(before, Moments(weight, x, 0.0))

    def fade(self, label, factor):
        weight, mean, squares = self.statistics[label]
        left = faded(weight, factor, LIGHTEST)
        self.statistics[label] = Moments(left, mean, faded(squares, left / weight))

    def blank(self, model):
        return type(self)(self.params)

    def overall(self):
        total = NO_VALUES
        for moments in self.statistics.values():
            total = combined(total, moments)
        return total

    def saved(self, name, classes):
        moments = map(self.statistics.get, classes)
        by_class = [own and dict(zip(FIELDS, own)) for own in moments]
        return {"name": name, "kind": self.kind, "by_class": by_class}

    def load(self, data, classes):
        for label, own in zip(classes, data["by_class"]):
            if own:
                self.statistics[label] = Moments(*[own[field] for field in FIELDS])
