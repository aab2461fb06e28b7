"""Naive Bayes for yes-or-no features."""

from __future__ import annotations

from ....hints import Cell, GivenPriors, Key
from .bernoulli import Bernoulli
from .count_model import CountModel
from .model import PARTS
from .values import as_number


class BernoulliNB(CountModel):
    def __init__(
        self,
        *,
        alpha: float = 1.0,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)
        self.params["binarize"] = binarize
        self.threshold = 0 if binarize is None else as_number("binarize", binarize, 0)

    def new_column(self, kind: str) -> Bernoulli:
        return Bernoulli(self.params)

    def amount(self, name: Key, cell: Cell) -> bool:
        number = as_number(name, cell)
        if self.params["binarize"] is None and number not in (0, 1):
            raise ValueError("%r: %r is not 0 or 1; set binarize to a threshold" % (name, cell))
        return number > self.threshold


PARTS["BernoulliNB"] = BernoulliNB
