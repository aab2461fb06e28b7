"""The statistics of one class in a Bernoulli model, where a feature is present or absent."""

from __future__ import annotations

from ...errors import never_learned
from ...hints import Collection, Counts, Json, Key
from ...learning.counting import faded_counts, less, within
from ...learning.undo import UndoLog
from .bag import Bag, in_order, subtract_counts

REPEATS_LEEWAY = 1 + 1e-6  # Sums that should be equal may have been rounded differently.
RECOUNT_BOUND = 0.75  # of a class's weight. Past it, `subtract` looks for common features again.


class PresenceBag(Bag):
    """A bag that also knows how often each feature was absent.

    counts: the weight of the rows that have each feature.
    total: the weight of all the class's rows.
    absent: the weight of the rows that lack each *common* feature, one that most rows have. For
        those, total − count would lose digits.
    bound: at least the largest count of any feature that is not in `absent`. While it is well
        below the total, none of those can have become common, so the vocabulary need not be read.
    repeats: for words, how often each occurred, which `min_count` goes by. Otherwise None.
    """

    def __init__(
        self, counts: Counts, total: float, absent: Counts, bound: float, repeats: Counts | None
    ) -> None:
        super().__init__(counts, total)
        self.absent = absent
        self.bound = bound
        self.repeats = repeats

    def occurrences(self) -> Counts:
        return self.counts if self.repeats is None else self.repeats

    def absences(self, feature: Key) -> float:
        """The weight of the rows that lack the feature."""
        if feature in self.absent:
            return self.absent[feature]
        return max(self.total - self.counts.get(feature, 0), 0)

    def add(self, part: Bag, undo: UndoLog) -> None:
        assert isinstance(part, PresenceBag)
        common = [*self.absent, *part.absent]
        absent = {feature: self.absences(feature) + part.absences(feature) for feature in common}
        super().add(part, undo)
        self._set_absent(absent, self.bound + part.bound, undo)
        if self.repeats is not None:
            undo.add(self.repeats, part.occurrences())

    def subtract(self, part: Bag, class_left: float, what: str, undo: UndoLog) -> None:
        assert isinstance(part, PresenceBag)
        common = list(self.absent)
        bound = self.bound
        # As rows go, other features may become common. A search leaves the bound at half of the
        # class, so the next is not due until ½ ÷ ¾ = ⅔ of the class is left.
        if bound > RECOUNT_BOUND * class_left:
            bound = class_left / 2
            common += [feature for feature, count in self.counts.items() if count > bound]
        before = {feature: self.absences(feature) for feature in common}
        subtract_counts(self.counts, part.counts, what, undo)
        absent = {key: less(count, part.absences(key), what, key) for key, count in before.items()}
        undo.assign(self, "total", class_left)
        self._set_absent(absent, bound, undo)
        if self.repeats is not None:
            subtract_counts(self.repeats, part.occurrences(), what, undo)
            self._check_repeats(part.occurrences(), what)

    def _set_absent(self, absent: Counts, bound: float, undo: UndoLog) -> None:
        half = self.total / 2
        undo.assign(self, "absent", {key: count for key, count in absent.items() if count < half})
        undo.assign(self, "bound", max(bound, half))

    def _check_repeats(self, words: Collection[Key], what: str) -> None:
        """A word occurs at least once in each message that has it, and in no other."""
        for word in words:
            messages = self.counts.get(word, 0)
            repeats = self.occurrences().get(word, 0)
            if repeats * REPEATS_LEEWAY < messages or (repeats and not messages):
                raise never_learned(what, word)

    def scaled(self, factor: float) -> PresenceBag:
        counts = faded_counts(self.counts, factor)
        absent = faded_counts(self.absent, factor)
        repeats = None if self.repeats is None else faded_counts(self.repeats, factor)
        return PresenceBag(counts, self.total * factor, absent, self.bound * factor, repeats)

    def restricted(self, kept: Collection[object]) -> PresenceBag:
        counts = within(self.counts, kept)
        repeats = None if self.repeats is None else within(self.repeats, kept)
        return PresenceBag(counts, self.total, within(self.absent, kept), self.bound, repeats)

    def saved(self) -> dict[str, Json]:
        data: dict[str, Json] = {"counts": in_order(self.counts), "absent": in_order(self.absent)}
        if self.repeats is not None:
            data["occurrences"] = in_order(self.repeats)
        data["total"] = self.total
        return data


def read_presence_bag(data: object, class_weight: float, has_words: bool) -> PresenceBag:
    """The inverse of `PresenceBag.saved`."""
    from ...store import checks

    entries = checks.read_object(data)
    repeats = checks.read_counts(entries.pop("occurrences", None)) if has_words else None
    saved_counts, saved_total, saved_absent = checks.fields(entries, "counts", "total", "absent")
    total = checks.read_about(saved_total, class_weight)
    counts = checks.read_counts(saved_counts, class_weight * checks.LEEWAY)
    absent = checks.read_counts(saved_absent)
    for feature, count in absent.items():
        checks.require(feature in counts, "only a counted feature may be listed as absent", feature)
        checks.read_about(count + counts[feature], class_weight)
    checks.require(repeats is None or set(repeats) == set(counts), "other words occur", repeats)
    bound = max([total / 2] + [count for feature, count in counts.items() if feature not in absent])
    return PresenceBag(counts, total, absent, bound, repeats)
