"""Counting, and the smoothed probabilities that counts give. Every discrete likelihood uses it."""

from __future__ import annotations

from math import fsum
from operator import mul

from ..cells import ordered
from ..probability import log_ratio
from ..scorer import flattened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Collection, Counts, Key, Logs, Sequence, Term, Weights


def quick_tally(values: Sequence[Key]) -> Counts | None:
    from collections import Counter  # Imported late, as it slows start-up.

    return dict(Counter(values))


def tally(values: Sequence[Key], weights: Weights = None) -> Counts:
    """The weight of each distinct value."""
    counts = not weights and len(values) > 50 and quick_tally(values)
    if counts:
        return counts
    counts = {}
    for value, weight in zip(values, weights or [1] * len(values)):
        counts[value] = counts.get(value, 0) + weight
    return counts


def tally_lists(lists: Sequence[Collection[Key]], weights: Weights) -> Counts:
    """The weight of each distinct value in several lists, where each list has a weight."""
    repeated = weights and [weight for values, weight in zip(lists, weights) for _ in values]
    return tally(flattened(lists), repeated)


def add_counts(total: Counts, part: Counts) -> Counts:
    for key, count in part.items():
        total[key] = total.get(key, 0) + count
    return total


def seen_in(classes: list[Counts]) -> set[Key]:
    keys: set[Key] = set()
    for counts in classes:
        keys.update(counts)
    return keys


def others(values: list[float]) -> list[float]:
    """For each value, the sum of the rest. Subtracting one that dwarfs them would leave nothing."""
    total = fsum(values)
    return [total - x if x <= total / 2 else fsum(values[:k] + values[k + 1 :]) for k, x in enumerate(values)]


def add_logs(logs: list[float], classes: int, counts: Sequence[float] | None = None) -> Logs:
    """Each class's sum, from features' logs laid end to end. Rounding piles up in a long plain sum."""
    total = sum if len(logs) < 200 * classes else fsum
    sums = []
    for k in range(classes):  # For few classes, this is quicker than a comprehension.
        sums.append(total(map(mul, counts, logs[k::classes]) if counts else logs[k::classes]))
    return sums


class Frequencies:
    """P(key | class) = (count + alpha) / (total + alpha · outcomes).

    Each key is worked out when first asked for, so estimating never visits the whole vocabulary.
    """

    def __init__(
        self, counts: list[Counts], totals: list[float], known: Collection[Key], alpha: float, outcomes: int
    ) -> None:
        self.counts, self.totals, self.known = counts, totals, known
        self.alpha, self.padding = alpha, alpha * outcomes
        self.classes = [(each, total + self.padding) for each, total in zip(counts, totals)]
        self.cache: dict[Key, Logs] = {}
        self.nothing: Logs = [0.0] * len(counts)

    def logs(self, key: Key) -> Logs:
        logs = []
        for counts, whole in self.classes:
            logs.append(log_ratio(counts.get(key, 0) + self.alpha, whole))
        return logs

    def smoothed(self, counts: Sequence[float], totals: Sequence[float]) -> list[float]:
        """The same for other counts: those of absences, or of classes pooled."""
        return [log_ratio(count + self.alpha, total + self.padding) for count, total in zip(counts, totals)]

    def look_up(self, key: Key) -> Logs:
        """What the key adds to each class's score. Unknown keys add nothing, and are not kept."""
        if key not in self.known:
            return self.nothing
        logs = self.cache[key] = self.logs(key)
        return logs

    def score(self, keys: Sequence[Key], counts: list[float] | None, start: Logs) -> Logs:
        """`start`, plus each key's logs times its count. Without counts, each key counts once."""
        if counts is None and len(keys) > 500:  # A long message repeats its words.
            distinct = tally(keys)
            keys, counts = list(distinct), list(distinct.values())
        cached, logs = self.cache.get, list(start)
        for key in keys:
            logs += cached(key) or self.look_up(key)
        return add_logs(logs, len(start), counts and [1] + counts)

    def terms_of(self, counts: Counts) -> list[Term]:
        return [
            (key, [count * log for log in self.logs(key)] if key in self.known else None)
            for key, count in counts.items()
        ]

    def table(self, keys: Sequence[Key]) -> list[list[float]]:
        by_key = [self.logs(key) for key in keys]
        return [[logs[k] for logs in by_key] for k in range(len(self.counts))]

    def ratios(self, index: int) -> list[tuple[Key, float]]:
        """For each key, log(P in one class / P in the other classes pooled), where that is defined."""
        totals = self.totals[index], others(self.totals)[index]
        found = []
        for key in ordered(self.known) if self.padding or all(totals) else ():
            counts = [counts.get(key, 0) for counts in self.counts]
            pair = counts[index], fsum(counts[:index] + counts[index + 1 :])
            if self.alpha or any(pair):
                inside, outside = self.smoothed(pair, totals)
                found.append((key, inside - outside))
        return found
