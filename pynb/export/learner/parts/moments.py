"""What a column of numbers keeps."""

from __future__ import annotations

from ....hints import Cell, Json, Key, Label, Settings
from .values import LIGHTEST, as_number, faded


class Moments:
    """Some values' weight and mean, and the sum of their squared deviations."""

    def __init__(self, weight: float = 0, mean: float = 0, squares: float = 0) -> None:
        self.weight = weight
        self.mean = mean
        self.squares = squares

    def add(self, weight: float, mean: float, squares: float) -> None:
        """Add values, by Chan's formula."""
        total = self.weight + weight
        gap = mean - self.mean
        if weight > self.weight:  # Moving the heavier mean rounds least.
            self.mean = mean - gap * (self.weight / total)
        else:
            self.mean += gap * (weight / total)
        self.squares += squares + self.weight / total * weight * gap * gap
        self.weight = total


class Numbers:
    kind = "gaussian"

    def __init__(self, params: Settings) -> None:
        self.ddof: int = params.get("ddof", 0)
        self.statistics: dict[Label, Moments] = {}  # by class
        self.curves: list[tuple[float, float]] = []  # each class's mean and deviation

    def read(self, name: Key, cell: Cell) -> float:
        return float(as_number(name, cell))

    def learn(self, x: float, label: Label, weight: float) -> None:
        if label not in self.statistics:
            self.statistics[label] = Moments()
        self.statistics[label].add(weight, x, 0)

    def fade(self, label: Label, factor: float) -> None:
        own = self.statistics[label]
        left = faded(own.weight, factor, LIGHTEST)
        own.squares = faded(own.squares, left / own.weight)
        own.weight = left

    def overall(self) -> Moments:
        whole = Moments()
        for own in self.statistics.values():
            whole.add(own.weight, own.mean, own.squares)
        return whole

    def saved(self, name: Key, classes: list[Label]) -> Json:
        by_class = [own and own.__dict__ for own in map(self.statistics.get, classes)]
        return {"name": name, "kind": self.kind, "by_class": by_class}

    def load(self, saved: Json, classes: list[Label]) -> None:
        for label, own in zip(classes, saved["by_class"]):
            if own:
                self.statistics[label] = Moments(own["weight"], own["mean"], own["squares"])
