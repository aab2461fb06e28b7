"""Each feature is present or absent, and absence is evidence too."""

from __future__ import annotations

from ....hints import Counts, Json, Label, Settings
from .bags import Bag, fade_counts
from .features import Features, Splitter
from .mappings import to_json
from .model import PARTS
from .smoothing import log_of_whole, log_shares
from .values import INFINITY


class Bernoulli(Features):
    """A bag counts the rows that had each feature, and its total is of all the class's rows."""

    def __init__(self, params: Settings, tokenizer: Splitter | None = None) -> None:
        super().__init__(params, tokenizer)
        self.occurrences: dict[Label, Counts] = {}  # by class, all uses of each word
        self.all_absent: list[float] = []  # each class's score for a row with no feature
        self.required: list[int] = []  # how many features each always had, if alpha is 0

    def learn(self, features: Counts, label: Label, weight: float) -> None:
        if label not in self.statistics:
            self.statistics[label] = Bag({})
            self.occurrences[label] = {}
        bag = self.statistics[label]
        occurrences = self.occurrences[label]
        bag.total += weight
        for feature, times in features.items():
            if feature in self.known or not self.fixed:
                self.known.add(feature)
                bag.counts[feature] = bag.counts.get(feature, 0) + weight
                if self.tokenizer:
                    occurrences[feature] = occurrences.get(feature, 0) + times * weight

    def fade(self, label: Label, factor: float) -> None:
        self.statistics[label].total *= factor
        fade_counts(self.statistics[label].counts, factor)
        fade_counts(self.occurrences[label], factor)

    def uses(self, word: str) -> float:  #: min_count
        return sum([own.get(word, 0) for own in self.occurrences.values()])

    def logs_of_presence(self, bag: Bag, counts: list[float]) -> list[float]:
        whole = log_of_whole(bag.total, self.alpha, 2)
        return log_shares(counts, self.alpha, [whole] * len(counts))

    def logs_of_absence(self, bag: Bag, counts: list[float]) -> list[float]:
        total = bag.total
        return self.logs_of_presence(bag, [total - n if n < total else 0 for n in counts])

    def estimate(self, classes: list[Label]) -> None:
        super().estimate(classes)
        self.all_absent = []
        self.required = []
        for bag in self.bags:
            counts = [count for feature, count in bag.counts.items() if feature in self.in_use]
            logs = self.logs_of_absence(bag, counts)
            [if_never_had] = self.logs_of_absence(bag, [0])
            logs.append((len(self.in_use) - len(counts)) * if_never_had)
            self.all_absent.append(sum([term for term in logs if term > -INFINITY]))
            self.required.append(logs.count(-INFINITY))

    def add_logs(self, features: Counts, scores: list[float]) -> bool:
        """Each feature that is present swaps the log of its absence for that of its presence."""
        used = self.those_in_use(features)
        for k, bag in enumerate(self.bags):
            counts = [bag.counts.get(feature, 0) for feature in used]
            absences = self.logs_of_absence(bag, counts)
            if absences.count(-INFINITY) < self.required[k]:
                scores[k] = -INFINITY
            scores[k] += self.all_absent[k] - sum([term for term in absences if term > -INFINITY])
            scores[k] += sum(self.logs_of_presence(bag, counts))
        # A row of noes is evidence, but an empty message is not.
        return bool(used) or not (features or self.tokenizer)

    def saved_bag(self, label: Label) -> Json:
        bag = self.statistics[label]
        saved = {"counts": to_json(bag.counts), "total": bag.total, "absent": {}}
        if self.tokenizer:
            saved["occurrences"] = to_json(self.occurrences[label])
        return saved

    def load_bag(self, label: Label, saved: Json) -> None:
        super().load_bag(label, saved)
        self.statistics[label].total = saved["total"]
        self.occurrences[label] = saved.get("occurrences", {})


PARTS["bernoulli words"] = Bernoulli
