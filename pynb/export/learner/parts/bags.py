"""What a column of categories, counts or words keeps."""

from .mappings import from_json, to_json
from .values import as_key, as_number, faded


def fade_counts(counts, factor):
    for key in counts:
        counts[key] = faded(counts[key], factor)


class Bag:
    """One class's count of each feature, and the total of which they are shares."""

    def __init__(self, counts):
        self.counts = counts
        self.total = sum(counts.values())


NO_COUNTS = Bag({})


class Bags:
    def __init__(self, params):
        self.alpha = as_number("alpha", params.get("alpha", 1), 0)
        self.statistics = {}  # each class's bag
        self.known = set()  # the features of all classes
        self.fixed = False  # whether pruning closed it to new features

    def learn(self, features, label, weight):
        """`features` says how often each occurs in a cell."""
        for feature, times in features.items():
            if feature in self.known or not self.fixed:
                self.known.add(feature)
                if label not in self.statistics:
                    self.statistics[label] = Bag({})
                bag = self.statistics[label]
                bag.counts[feature] = bag.counts.get(feature, 0) + times * weight
                bag.total += times * weight

    def fade(self, label, factor):
        bag = self.statistics[label]
        fade_counts(bag.counts, factor)
        bag.total = sum(bag.counts.values())

    def blank(self, model):
        blank = model.new_column(self.kind)
        if self.fixed:
            blank.known, blank.fixed = self.known, True
        return blank

    def bags_of(self, classes):
        return [self.statistics.get(label, NO_COUNTS) for label in classes]

    def saved(self, name, classes):
        by_class = [bag and self.saved_bag(bag) for bag in map(self.statistics.get, classes)]
        bags = self.statistics.values()
        uncounted = [each for each in self.known if not any(each in bag.counts for bag in bags)]
        saved = {"name": name, "kind": self.kind, "by_class": by_class}
        return dict(saved, fixed=self.fixed, uncounted=sorted(uncounted, key=repr))

    def saved_bag(self, bag):
        return {"counts": to_json(bag.counts), "total": sum(bag.counts.values())}

    def load(self, data, classes):
        self.fixed = data.get("fixed", False)
        self.known = {as_key(feature) for feature in data.get("uncounted", ())}
        for label, own in zip(classes, data["by_class"]):
            if own:
                self.statistics[label] = self.loaded_bag(own)
                self.known.update(self.statistics[label].counts)

    def loaded_bag(self, data):
        return Bag(from_json(data["counts"]))
