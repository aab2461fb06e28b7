"""Naive Bayes for counts, where classes are of very unequal size."""

from ....hints import Label
from .complement import Complement
from .count_model import CountModel
from .model import PARTS


class ComplementNB(CountModel):
    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        super().__init__(alpha=alpha, norm=norm)

    def new_column(self, kind: str) -> Complement:
        column = Complement(self.params)
        column.is_normed = self.params["norm"]
        return column

    def log_priors(self, classes: list[Label]) -> list[float]:
        return [0.0] * len(classes)


PARTS["ComplementNB"] = ComplementNB
