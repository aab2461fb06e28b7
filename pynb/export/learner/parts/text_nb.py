"""Naive Bayes for messages."""

from .messages import Messages
from .model import PARTS, Model, part
from .tokenizer import Tokenizer
from .values import as_number


class TextNB(Model):
    def __init__(
        self,
        *,
        kind="multinomial",
        alpha=1.0,
        analyzer="word",
        token_pattern=None,
        ngram_range=(1, 1),
        min_count=1,
        fit_prior=True,
        class_prior=None,
    ):
        super().__init__(kind=kind, alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)
        self.params.update(analyzer=analyzer, token_pattern=token_pattern, ngram_range=ngram_range)
        self.params["min_count"] = as_number("min_count", min_count, 1)
        self.header = Messages({})
        self.columns[None] = self.new_column("text")

    def new_column(self, kind):
        return part("%s words" % self.params["kind"])(self.params, Tokenizer(self.params))

    def log_priors(self, classes):
        if self.params["kind"] == "complement":
            return [0.0] * len(classes)
        return super().log_priors(classes)

    def estimate(self, classes):
        column = self.columns[None]
        enough = self.params["min_count"] * (1 - 1e-9)  # Twenty weights of 0.1 make 2.
        if enough > 1:
            uses = [getattr(bag, "occurrences", bag.counts) for bag in column.statistics.values()]
            column.vocabulary = {
                word for word in column.known if sum([own.get(word, 0) for own in uses]) >= enough
            }
        return super().estimate(classes)


PARTS["TextNB"] = TextNB
