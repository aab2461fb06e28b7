"""Each feature is evidence as often as it occurs."""

from __future__ import annotations

from ....hints import Counts, Label
from .features import Features
from .min_count import FrequentWords  #: min_count
from .model import PARTS
from .smoothing import log_of_whole, log_shares


class Multinomial(Features):
    def totals(self, classes: list[Label]) -> list[float]:
        if isinstance(self.vocabulary, FrequentWords):  #: min_count
            return [self.vocabulary.totals.get(label, 0) for label in classes]
        return [bag.total for bag in self.bags]

    def estimate(self, classes: list[Label]) -> None:
        super().estimate(classes)
        outcomes = len(self.in_use)
        totals = self.totals(classes) if outcomes else []
        self.log_wholes = [log_of_whole(total, self.alpha, outcomes) for total in totals]

    def logs(self, counts: list[float]) -> list[float]:
        return log_shares(counts, self.alpha, self.log_wholes)

    def add_logs(self, features: Counts, scores: list[float]) -> bool:
        used = self.those_in_use(features)
        for feature in used:
            times = features[feature]
            for k, term in enumerate(self.logs(self.counts_of(feature))):
                scores[k] += times * term
        return bool(used)


PARTS["multinomial words"] = Multinomial
