"""Each feature is evidence as often as it occurs."""

from .features import Features
from .model import PARTS
from .smoothing import smoothed_log


class Multinomial(Features):
    def estimate(self, classes):
        super().estimate(classes)
        self.totals = [bag.total for bag in self.bags]
        if self.tokenizer and self.vocabulary is not None:  # `min_count` leaves some words out.
            self.totals = [
                sum([bag.counts[word] for word in self.known_of(bag.counts)]) for bag in self.bags
            ]

    def counts_of(self, feature):
        return [bag.counts.get(feature, 0) for bag in self.bags]

    def logs(self, counts):
        outcomes = len(self.in_use)
        pairs = zip(counts, self.totals)
        return [smoothed_log(count, total, self.alpha, outcomes) for count, total in pairs]

    def add_logs(self, features, scores):
        known = self.known_of(features)
        for feature in known:
            for k, term in enumerate(self.logs(self.counts_of(feature))):
                scores[k] += features[feature] * term
        return bool(known)


PARTS["multinomial words"] = Multinomial
