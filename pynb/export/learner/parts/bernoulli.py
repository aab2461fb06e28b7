"""Each feature is present or absent, and absence is evidence too."""

from .bags import Bag, fade_counts
from .features import Features
from .mappings import from_json, to_json
from .model import PARTS
from .smoothing import smoothed_log
from .values import INFINITY


class Presences(Bag):
    """The weight of a class's rows that had each feature, and of all its rows."""

    def __init__(self, counts, total, occurrences):
        self.counts, self.total = counts, total
        self.occurrences = occurrences  # all uses of each word, for `min_count`


class Bernoulli(Features):
    def learn(self, features, label, weight):
        if label not in self.statistics:
            self.statistics[label] = Presences({}, 0, {})
        bag = self.statistics[label]
        bag.total += weight
        for feature, times in features.items():
            if feature in self.known or not self.fixed:
                self.known.add(feature)
                bag.counts[feature] = bag.counts.get(feature, 0) + weight
                if self.tokenizer:
                    bag.occurrences[feature] = bag.occurrences.get(feature, 0) + times * weight

    def fade(self, label, factor):
        bag = self.statistics[label]
        bag.total *= factor
        fade_counts(bag.counts, factor)
        fade_counts(bag.occurrences, factor)

    def log_share(self, bag, count):
        return smoothed_log(max(count, 0), bag.total, self.alpha, 2)

    def estimate(self, classes):
        """The score of a row with no feature. With alpha=0, a class may require some features."""
        super().estimate(classes)
        self.all_absent, self.required = [], []
        for bag in self.bags:
            counted = self.known_of(bag.counts)
            logs = [self.log_share(bag, bag.total - bag.counts[each]) for each in counted]
            logs.append((len(self.in_use) - len(counted)) * self.log_share(bag, bag.total))
            self.all_absent.append(sum([term for term in logs if term > -INFINITY]))
            self.required.append(logs.count(-INFINITY))

    def add_logs(self, features, scores):
        """Each feature that is present swaps the log of its absence for that of its presence."""
        known = self.known_of(features)
        for k, bag in enumerate(self.bags):
            score, lacking = self.all_absent[k], self.required[k]
            for feature in known:
                count = bag.counts.get(feature, 0)
                score += self.log_share(bag, count)
                absent = self.log_share(bag, bag.total - count)
                if absent == -INFINITY:
                    lacking -= 1
                else:
                    score -= absent
            scores[k] += -INFINITY if lacking else score
        return bool(known) or not (features or self.tokenizer)

    def saved_bag(self, bag):
        data = {"counts": to_json(bag.counts), "total": bag.total, "absent": {}}
        if self.tokenizer:
            data["occurrences"] = to_json(bag.occurrences)
        return data

    def loaded_bag(self, data):
        return Presences(from_json(data["counts"]), data["total"], data.get("occurrences", {}))


PARTS["bernoulli words"] = Bernoulli
