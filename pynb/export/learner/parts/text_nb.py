"""Naive Bayes for messages."""

from __future__ import annotations

from ....hints import GivenPriors, Key, Label
from .features import Features
from .messages import Messages
from .min_count import FrequentWords  #: min_count
from .model import PARTS, Cells, Column, Model, part
from .tokenizer import Tokenizer


class TextNB(Model):
    columns: dict[Key, Features]  # type: ignore[assignment]  #: types

    def __init__(
        self,
        *,
        kind: str = "multinomial",
        alpha: float = 1.0,
        analyzer: str = "word",
        token_pattern: str | None = None,
        ngram_range: tuple[int, int] = (1, 1),
        min_count: int = 1,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        super().__init__(
            alpha=alpha, min_count=min_count, fit_prior=fit_prior, class_prior=class_prior
        )
        self.params["kind"] = kind
        self.params.update(analyzer=analyzer, token_pattern=token_pattern, ngram_range=ngram_range)
        if min_count > 1:
            part("min_count")  # A file without that code refuses the model at once.
        self.header = Messages({})
        self.columns[None] = self.new_column("text")  # type: ignore[assignment]

    def new_column(self, kind: str) -> Column:
        new = part("%s words" % self.params["kind"])
        return new(self.params, Tokenizer(self.params))  # type: ignore[no-any-return]

    def log_priors(self, classes: list[Label]) -> list[float]:
        if self.params["kind"] == "complement":
            return [0.0] * len(classes)
        return super().log_priors(classes)

    def estimate(self, classes: list[Label]) -> list[float]:  #: min_count
        column = self.columns[None]
        if self.params["min_count"] > 1 and column.vocabulary is None:
            column.vocabulary = FrequentWords(column, self.params["min_count"])
        return super().estimate(classes)

    def learn(self, cells: Cells, values: Cells, label: Label, weight: float) -> None:  #: min_count
        super().learn(cells, values, label, weight)
        vocabulary = self.columns[None].vocabulary
        if isinstance(vocabulary, FrequentWords):
            vocabulary.learn(values[None], label, weight)

    def fade_class(self, label: Label, factor: float) -> None:  #: min_count
        super().fade_class(label, factor)
        self.columns[None].vocabulary = None  # Any word may have become too rare.


PARTS["TextNB"] = TextNB
