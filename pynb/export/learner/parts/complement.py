"""A class scores well where all the other classes fit badly."""

from __future__ import annotations

from ....hints import Label
from .model import PARTS
from .multinomial import Multinomial
from .values import INFINITY


def others(values: list[float]) -> list[float]:
    """For each value, the sum of the rest. Subtracting one that dwarfs them would lose them."""
    total = sum(values)
    return [
        total - value if value <= total / 2 else sum(values[:k] + values[k + 1 :])
        for k, value in enumerate(values)
    ]


class Complement(Multinomial):
    is_normed = False

    def totals(self, classes: list[Label]) -> list[float]:
        return others(super().totals(classes))

    def estimate(self, classes: list[Label]) -> None:
        super().estimate(classes)
        self.norms = [1.0] * len(classes)
        if self.is_normed and len(self.in_use):
            self.norms = self.sums_of_weights()

    def sums_of_weights(self) -> list[float]:
        sums = [0.0] * len(self.bags)
        for feature in self.known:
            self.add_logs({feature: 1}, sums)
        never_counted = len(self.in_use) - len(self.known)
        if never_counted:
            for k, term in enumerate(self.logs([0] * len(sums))):
                sums[k] += never_counted * term
        if not all(0 < each < INFINITY for each in sums):
            raise ValueError("norm=True needs two features, and alpha above 0")
        return sums

    def logs(self, counts: list[float]) -> list[float]:
        return [-term / norm for term, norm in zip(super().logs(others(counts)), self.norms)]


PARTS["complement words"] = Complement
