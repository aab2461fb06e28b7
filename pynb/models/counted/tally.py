"""What every column that counts has in common: a bag for each class, and one vocabulary for all."""

from __future__ import annotations

from math import fsum

from ...column import Column
from ...errors import PynbError, never_learned, shown
from ...hints import Cells, Collection, Counts, Json, Key, Label, Sequence, Settings, Weights
from ...inputs.blocks import WHOLE_ROW
from ...inputs.lists import ordered
from ...inputs.values import amount
from ...learning.counting import summed_counts
from ...learning.undo import UndoLog
from .bag import Bag
from .smoothing import Smoothing

EMPTY_BAG = Bag({}, 0)  # for a class that has had no value; it is only ever read


class Tally(Column[Bag]):
    """A column that counts *features*: categories, words, or the entries of a row of counts.

    noun: what an error message calls one feature.
    known: the vocabulary. It has each feature's type, as True and 1 are the same key of a dict.
    is_fixed: whether pruning has closed the vocabulary.
    offered, passed_over: the counts that a fixed vocabulary has been given since it was pruned or
        loaded, and those of them that it did not know.
    """

    def __init__(self, key: Key, kind: str, settings: Settings, noun: str) -> None:
        super().__init__(key, kind, settings)
        self.noun = noun
        self.alpha = amount("alpha", settings.get("alpha", 1))
        self.known: dict[Key, type] = {}
        self.is_fixed = False
        self.offered = 0.0
        self.passed_over = 0.0

    def is_empty(self) -> bool:
        return not (self.statistics or self.known or self.is_fixed)

    # Learning

    def add(self, label: Label, part: Bag, undo: UndoLog) -> None:
        new = [feature for feature in part.counts if feature not in self.known]
        if self.is_fixed:
            passed_over = sum([part.counts[feature] for feature in new])
            undo.assign(self, "offered", self.offered + sum(part.counts.values()))
            undo.assign(self, "passed_over", self.passed_over + passed_over)
            part = part.restricted(self.known)
        elif new:
            self.register(new, undo)
        if label in self.statistics:
            self.statistics[label].add(part, undo)
        elif part.total:
            undo.put(self.statistics, label, part)

    def register(self, features: Collection[Key], undo: UndoLog) -> None:
        """Add features to the vocabulary."""
        undo.update(self.known, typed(features))

    def forget(
        self, label: Label, cells: Cells, weights: Weights, class_left: float, undo: UndoLog
    ) -> None:
        part = self.summarize_cells(cells, weights)
        if part and self.is_fixed:
            part = part.restricted(self.known)
        if part and part.total:
            self.subtract(label, part, class_left, undo)

    def subtract(self, label: Label, part: Bag, class_left: float, undo: UndoLog) -> None:
        """Take a bag out of its class's. Features that no class has any longer are dropped."""
        bag = self.learned(label)
        what = self.noun if self.key is WHOLE_ROW else f"column {shown(self.key)}, {self.noun}"
        bag.subtract(part, class_left, what, undo)
        if not class_left or not bag.total:  # Then no count can be left either.
            for feature, count in bag.counts.items():
                if count:
                    raise never_learned(what, feature)
        if not bag.total:
            undo.put(self.statistics, label, None)
        if not self.is_fixed:
            self._drop_uncounted(part.counts, [bag, *self.statistics.values()], undo)

    def _drop_uncounted(self, features: Collection[Key], bags: list[Bag], undo: UndoLog) -> None:
        for feature in features:
            if not any(feature in bag.counts for bag in bags):
                undo.put(self.known, feature, None)

    def scale(self, statistics: Bag, factor: float) -> Bag:
        return statistics.scaled(factor)

    def fix(self, kept: Collection[Key]) -> None:
        """Keep only these features, from now on. It is done to a copy, and so needs no undo log."""
        bags = {label: bag.restricted(kept) for label, bag in self.statistics.items()}
        self.statistics = {label: bag for label, bag in bags.items() if bag.total}
        self.known = typed(kept)
        self.is_fixed = True

    def merge(self, other: Column[Bag], undo: UndoLog) -> None:
        """If either vocabulary is fixed, keep only the features that both models have counted.

        A feature that one of them has passed over would look like strong evidence.
        """
        assert isinstance(other, Tally)
        if self.is_fixed and other.is_fixed:
            shared = [feature for feature in other.known if feature in self.known]
            if len(shared) < min(len(self.known), len(other.known)):
                raise PynbError(
                    "cannot merge models pruned to other features; merge, and then prune"
                )
            self.fix(typed(shared))
        elif other.is_fixed:
            self.fix(other.known)
        elif not self.is_fixed:
            self.register(other.known, undo)
        super().merge(other, undo)

    # Estimating

    def vocabulary(self) -> Collection[Key]:
        """All the features that it has, before `min_count` leaves any out."""
        return self.known

    def features_in_use(self) -> Collection[Key]:
        """The features that give evidence."""
        return self.vocabulary()

    def bags_in_use(self, classes: list[Label]) -> list[Bag]:
        """Each class's bag, whose total is that of the features in use."""
        return [self.statistics.get(label, EMPTY_BAG) for label in classes]

    def outcomes(self) -> int:
        """How many features share the smoothing."""
        return len(self.features_in_use())

    def smoothing(self, bags: list[Bag]) -> Smoothing:
        return Smoothing([bag.total for bag in bags], self.alpha, self.outcomes())

    def counts_by_class(self, classes: list[Label], features: Sequence[Key]) -> list[list[float]]:
        bags = self.bags_in_use(classes)
        return [[float(bag.counts.get(feature, 0)) for feature in features] for bag in bags]

    def strengths(self, label: Label) -> list[tuple[Key, float]]:
        other_labels = [other for other in sorted(self.statistics) if other != label]
        own, *others = self.bags_in_use([label, *other_labels])
        other_counts = summed_counts([bag.counts for bag in others])
        rest = Bag(other_counts, fsum([bag.total for bag in others]))
        if not self.alpha and not (own.total and rest.total):
            return []  # Each probability would be 0 / 0.
        smoothing = self.smoothing([own, rest])
        strengths = []
        for feature in ordered(self.features_in_use()):
            counts = [own.counts.get(feature, 0), rest.counts.get(feature, 0)]
            if self.alpha or any(counts):
                inside, outside = smoothing.logs(counts)
                name = feature if self.key is WHOLE_ROW else (self.key, feature)
                strengths.append((name, inside - outside))
        return strengths

    # The saved form

    def save(self, statistics: Bag) -> Json:
        return statistics.saved()

    def load(self, data: Json, weight: float) -> Bag:
        from ...store import checks

        saved_counts, total = checks.fields(data, "counts", "total")
        counts: Counts = checks.read_counts(saved_counts)
        return Bag(counts, checks.read_about(total, fsum(counts.values())))

    def saved_fields(self) -> dict[str, Json]:
        fields: dict[str, Json] = {}
        counted = set().union(*[bag.counts for bag in self.statistics.values()])
        if len(counted) < len(self.known):
            fields["uncounted"] = ordered(set(self.known) - counted)
        if self.is_fixed:
            fields["fixed"] = True
        return fields

    def restore(self, fields: dict[str, Json]) -> None:
        from ...store import checks

        self.known.update(typed(checks.read_list(fields.pop("uncounted", []), checks.read_key)))
        self.is_fixed = checks.take_flag(fields, "fixed")


class OneEach(Tally):
    """A column in which a row adds to one feature at most, so that a bag's total is its rows."""

    def weight_of(self, statistics: Bag) -> float:
        return statistics.total

    def load(self, data: Json, weight: float) -> Bag:
        from ...store import checks

        bag = super().load(data, weight)
        checks.read_number(bag.total, 0, weight * checks.LEEWAY)
        return bag


def typed(features: Collection[Key]) -> dict[Key, type]:
    return dict(zip(features, map(type, features)))
