"""Naive Bayes for measurements."""

from __future__ import annotations

from ....hints import Cell, GivenPriors, Key, Label
from .curves import Curves
from .model import PARTS, Model, part


class GaussianNB(Model):
    def __init__(
        self, *, priors: GivenPriors = None, var_smoothing: float | None = None, ddof: int = 0
    ) -> None:
        super().__init__(priors=priors, var_smoothing=var_smoothing, ddof=ddof)
        self.smooth = None if var_smoothing is None else part("var_smoothing")

    def add_column(self, name: Key, cell: Cell) -> None:
        self.columns[name] = Curves(self.params)

    def estimate(self, classes: list[Label]) -> list[float]:  #: var_smoothing
        if not self.smooth:
            return super().estimate(classes)
        self.smooth(list(self.columns.values()), classes, self.params["var_smoothing"])
        return self.log_priors(classes)


PARTS["GaussianNB"] = GaussianNB
