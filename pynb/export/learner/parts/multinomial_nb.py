"""Naive Bayes for counts."""

from ....hints import GivenPriors
from .count_model import CountModel
from .model import PARTS
from .multinomial import Multinomial


class MultinomialNB(CountModel):
    def __init__(
        self, *, alpha: float = 1.0, fit_prior: bool = True, class_prior: GivenPriors = None
    ) -> None:
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)

    def new_column(self, kind: str) -> Multinomial:
        return Multinomial(self.params)


PARTS["MultinomialNB"] = MultinomialNB
