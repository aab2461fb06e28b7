"""What a column of categories, counts or words keeps."""

from __future__ import annotations

from typing import TypeVar

from ....hints import Counts, Json, Key, Label, Settings
from .mappings import from_json, to_json
from .model import Model
from .values import as_key, as_number, faded

Self = TypeVar("Self", bound="Bags")  #: types


def fade_counts(counts: Counts, factor: float) -> None:
    for key in counts:
        counts[key] = faded(counts[key], factor)


class Bag:
    """One class's count of each feature, and the total of which they are shares."""

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.total: float = sum(counts.values())


NO_COUNTS = Bag({})


class Bags:
    kind: str  #: types

    def __init__(self, params: Settings) -> None:
        self.alpha = as_number("alpha", params.get("alpha", 1), 0)
        self.statistics: dict[Label, Bag] = {}  # by class
        self.known: set[Key] = set()  # the features of all classes
        self.fixed = False  # whether pruning closed it to new features
        self.bags: list[Bag] = []  # in the order of the classes, once estimated

    def learn(self, features: Counts, label: Label, weight: float) -> None:
        """`features` says how often each occurs in a cell."""
        for feature, times in features.items():
            if feature in self.known or not self.fixed:
                self.known.add(feature)
                if label not in self.statistics:
                    self.statistics[label] = Bag({})
                bag = self.statistics[label]
                bag.counts[feature] = bag.counts.get(feature, 0) + times * weight
                bag.total += times * weight

    def fade(self, label: Label, factor: float) -> None:
        bag = self.statistics[label]
        fade_counts(bag.counts, factor)
        bag.total = sum(bag.counts.values())

    def blank(self: Self, model: Model) -> Self:
        blank: Self = model.new_column(self.kind)  # type: ignore[assignment]
        if self.fixed:
            blank.known = self.known
            blank.fixed = True
        return blank

    def estimate(self, classes: list[Label]) -> None:
        self.bags = [self.statistics.get(label, NO_COUNTS) for label in classes]

    def counts_of(self, feature: Key) -> list[float]:
        return [bag.counts.get(feature, 0) for bag in self.bags]

    def saved(self, name: Key, classes: list[Label]) -> Json:
        by_class = [self.saved_bag(k) if k in self.statistics else None for k in classes]
        bags = self.statistics.values()
        uncounted = [each for each in self.known if not any(each in bag.counts for bag in bags)]
        saved = {"name": name, "kind": self.kind, "by_class": by_class}
        return dict(saved, fixed=self.fixed, uncounted=sorted(uncounted, key=repr))

    def saved_bag(self, label: Label) -> Json:
        counts = self.statistics[label].counts
        return {"counts": to_json(counts), "total": sum(counts.values())}

    def load(self, saved: Json, classes: list[Label]) -> None:
        self.fixed = saved.get("fixed", False)
        self.known = {as_key(feature) for feature in saved.get("uncounted", ())}
        for label, own in zip(classes, saved["by_class"]):
            if own:
                self.load_bag(label, own)

    def load_bag(self, label: Label, saved: Json) -> None:
        self.statistics[label] = Bag(from_json(saved["counts"]))
        self.known.update(self.statistics[label].counts)
