"""Numbers that follow a bell curve in each class."""

from math import log, sqrt

from .model import PARTS
from .moments import Numbers
from .values import FAINTEST


class Curves(Numbers):
    def variance(self, own, whole):
        weight = own.weight - self.params.get("ddof", 0)
        if own.squares and weight > 0:
            return own.squares / weight
        # A class with no spread borrows some, as if it had one more row of the typical variance.
        within = sum([each.squares for each in self.statistics.values()])
        if within:
            return within / whole.weight / (own.weight + 1)
        return 1e-9 * whole.squares / whole.weight  # The column tells classes apart perfectly.

    def estimate(self, classes):
        whole, self.curves = self.overall(), []
        for label in classes if whole.squares else ():  # One value in all is no evidence.
            own = self.statistics.get(label, whole)
            variance = whole.squares / whole.weight if own is whole else self.variance(own, whole)
            self.curves.append((own.mean, sqrt(variance or FAINTEST)))

    def add_logs(self, x, scores):
        """Each z squared is taken less the smallest, so that a far outlier keeps its digits."""
        if not self.curves:
            return False
        near_mean, near_deviation = min(self.curves, key=lambda curve: abs(x - curve[0]) / curve[1])
        near_z = (x - near_mean) / near_deviation
        for k, (mean, deviation) in enumerate(self.curves):
            z = (x - mean) / deviation
            gap = (near_mean - mean) / deviation if deviation == near_deviation else z - near_z
            scores[k] -= log(deviation) + gap * (z + near_z) / 2
        return True


PARTS["gaussian"] = Curves
