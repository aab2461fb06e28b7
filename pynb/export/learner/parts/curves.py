"""A bell curve for each class."""

from __future__ import annotations

from math import log, sqrt

from ....hints import Label
from .model import PARTS, Column, Model
from .moments import Moments, Numbers
from .values import FAINTEST


class Curves(Numbers):
    def blank(self, model: Model) -> Column:
        return model.new_column(self.kind)

    def variance(self, own: Moments, whole: Moments) -> float:
        if own is whole:  # for a class that has had no value
            return whole.squares / whole.weight
        if own.squares and own.weight > self.ddof:
            return own.squares / (own.weight - self.ddof)
        # A class with no spread borrows some, as if it had one more row of the typical variance.
        within = sum([each.squares for each in self.statistics.values()])
        if within:
            return within / whole.weight / (own.weight + 1)
        return 1e-9 * whole.squares / whole.weight  # The column tells classes apart perfectly.

    def estimate(self, classes: list[Label]) -> None:
        whole = self.overall()
        self.curves = []
        if whole.squares:  # One value in all is no evidence.
            for label in classes:
                own = self.statistics.get(label, whole)
                self.curves.append((own.mean, sqrt(self.variance(own, whole) or FAINTEST)))

    def add_logs(self, x: float, scores: list[float]) -> bool:
        """Each z squared is taken less the smallest, so that a far outlier keeps its digits."""
        if not self.curves:
            return False
        distances = [abs(x - mean) / deviation for mean, deviation in self.curves]
        near_mean, near_deviation = self.curves[distances.index(min(distances))]
        near_z = (x - near_mean) / near_deviation
        for k, (mean, deviation) in enumerate(self.curves):
            z = (x - mean) / deviation
            gap = (near_mean - mean) / deviation if deviation == near_deviation else z - near_z
            scores[k] -= log(deviation) + gap * (z + near_z) / 2
        return True


PARTS["gaussian"] = Curves
