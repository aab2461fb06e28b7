"""Naive Bayes for counts."""

from .count_model import CountModel
from .model import PARTS
from .multinomial import Multinomial


class MultinomialNB(CountModel):
    def __init__(self, *, alpha=1.0, fit_prior=True, class_prior=None):
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)

    def new_column(self, kind):
        return Multinomial(self.params)


PARTS["MultinomialNB"] = MultinomialNB
