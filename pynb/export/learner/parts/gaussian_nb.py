"""Naive Bayes for measurements."""

from .curves import Curves
from .model import PARTS, Model, part
from .values import as_number


class GaussianNB(Model):
    def __init__(self, *, priors=None, var_smoothing=None, ddof=0):
        super().__init__(priors=priors, var_smoothing=var_smoothing)
        if ddof:
            self.params["ddof"] = as_number("ddof", ddof, 0)
        self.smooth = var_smoothing is not None and part("var_smoothing")

    def add_column(self, name, cell):
        self.columns[name] = Curves(self.params)

    def estimate(self, classes):  #: var_smoothing
        return self.smooth(self, classes) if self.smooth else super().estimate(classes)


PARTS["GaussianNB"] = GaussianNB
