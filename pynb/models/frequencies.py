"""The smoothed probabilities that counts give. Every discrete likelihood uses them."""

from __future__ import annotations

from math import fsum
from operator import mul

from ..cells import ordered
from ..probability import log_ratio
from ..rows.lists import tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Collection, Counts, Iterable, Key, Logs, Sequence, Summary, Term
    from .packed import Lanes


def others(values: list[float]) -> list[float]:
    """For each value, the sum of the rest. Subtracting one that dwarfs them would leave nothing."""
    total = fsum(values)
    return [total - x if x <= total / 2 else fsum(values[:k] + values[k + 1 :]) for k, x in enumerate(values)]


def add_logs(vectors: list[Logs], counts: Sequence[float] | None = None) -> Logs:
    """Each class's sum. Rounding would pile up in a long plain one."""
    total = sum if len(vectors) < 200 else fsum
    if counts:
        return [total(map(mul, counts, logs)) for logs in zip(*vectors)]
    return list(map(total, zip(*vectors)))


class Frequencies:
    """P(key | class) = (count + alpha) / (total + alpha · outcomes).

    Each key is worked out when first asked for, so estimating never visits the whole vocabulary.
    """

    def __init__(self, bags: list[Summary], known: Collection[Key], alpha: float, outcomes: int) -> None:
        self.bags, self.known, self.alpha, self.padding = bags, known, alpha, alpha * outcomes
        self.classes = [(bag["counts"], bag["total"] + self.padding) for bag in bags]
        self.cache: dict[Key, Logs] = {}
        self.nothing: Logs = [0.0] * len(bags)
        self.lookups = 0
        self.packs: dict[Lanes, dict[Key, int]] = {}
        self.pooled: Counts | None = None

    def logs(self, key: Key) -> Logs:
        logs = []
        for counts, whole in self.classes:
            logs.append(log_ratio(counts.get(key, 0) + self.alpha, whole))
        return logs

    def smoothed(self, counts: Iterable[float], totals: Iterable[float]) -> list[float]:
        """The same for other counts: those of absences, or of classes pooled."""
        return [log_ratio(count + self.alpha, total + self.padding) for count, total in zip(counts, totals)]

    def totals(self) -> list[float]:
        return [bag["total"] for bag in self.bags]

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
        cached, vectors = self.cache.get, [start]
        for key in keys:
            vectors.append(cached(key) or self.look_up(key))
        return add_logs(vectors, counts and [1] + counts)

    def terms_of(self, counts: Counts) -> list[Term]:
        return [
            (key, [count * log for log in self.logs(key)] if key in self.known else None)
            for key, count in counts.items()
        ]

    def by_key(self) -> dict[Key, Logs]:
        return {key: self.logs(key) for key in ordered(self.known)}

    def counts_by_key(self) -> dict[Key, Logs]:
        return {key: [counts.get(key, 0) for counts, _ in self.classes] for key in self.known}

    def table(self, keys: Sequence[Key]) -> list[list[float]]:
        by_key = [self.logs(key) if key in self.known else self.nothing for key in keys]
        return [[logs[k] for logs in by_key] for k in range(len(self.bags))]

    def weights(self, width: int) -> list[list[float]]:
        """By class and then by position, what a count of 1 adds."""
        vectors = [self.cache.get(position) or self.look_up(position) for position in range(width)]
        return list(map(list, zip(*vectors)))

    # What the complement and Bernoulli models do otherwise

    def log_priors(self, given: Logs) -> Logs:
        return given

    def blank_scores(self, log_priors: Logs) -> Logs:
        """The scores of a row that has no known key."""
        return log_priors

    def start(self, log_priors: Logs) -> Logs:
        """The same, or nothing if keys cannot simply be added to them."""
        return log_priors

    def is_evidence(self, keys: list[Key]) -> bool:
        return any([key in self.known for key in keys])

    def absent_by_key(self) -> dict[Key, Logs] | None:
        return None

    # What tells the classes apart

    def ratios(self, index: int) -> list[tuple[Key, float]]:
        """For each key, log(P in one class / P in the other classes pooled), where that is defined."""
        totals = self.totals()[index], others(self.totals())[index]
        own, pooled, found = self.bags[index]["counts"], self.pooled_counts(), []
        for key in ordered(self.known) if self.padding or all(totals) else ():
            count, everywhere = own.get(key, 0), pooled.get(key, 0)
            rest = everywhere - count
            if rest < 1e-3 * count and (count % 1 or count > 1e12):  # The subtraction has lost digits.
                rest = others([counts.get(key, 0) for counts, _ in self.classes])[index]
            if self.alpha or everywhere:
                inside, outside = self.smoothed((count, rest), totals)
                found.append((key, inside - outside))
        return found

    def pooled_counts(self) -> Counts:
        if self.pooled is None:
            pooled: Counts = {}
            for counts, _ in self.classes:
                for key, count in counts.items():
                    pooled[key] = pooled.get(key, 0) + count
            self.pooled = pooled
        return self.pooled

    # Packing

    def packs_for(self, lanes: Lanes, lookups: int) -> dict[Key, int] | None:
        """Every known key's `look_up`, packed; empty if that cannot be done, and None until it would pay."""
        self.lookups += lookups
        if lanes not in self.packs and 3 * self.lookups >= len(self.known):
            self.packs[lanes] = pack_all(self, lanes)
        return self.packs.get(lanes)

    def adds(self, count: float, k: int) -> float:
        """What `look_up` gives class k, for a key that is not `irregular` and has this count there."""
        return log_ratio(count + self.alpha, self.classes[k][1])

    def irregular(self) -> Collection[Key]:
        return ()


def pack_all(frequencies: Frequencies, lanes: Lanes) -> dict[Key, int]:
    """Most keys have a count of 0 in most classes, so each starts from the pack of a key that has none."""
    adds, known, irregular = frequencies.adds, frequencies.known, frequencies.irregular()
    try:
        zeros = [lanes.in_lane(adds(0, k), k) for k in range(len(frequencies.bags))]
        packs = dict.fromkeys(known, sum(zeros))
        for k, (counts, _) in enumerate(frequencies.classes if irregular is not known else ()):
            steps = {count: lanes.in_lane(adds(count, k), k) - zeros[k] for count in set(counts.values())}
            for key, count in counts.items():
                packs[key] += steps[count]
        for key in irregular:
            packs[key] = lanes.packed(frequencies.look_up(key))
    except (OverflowError, ValueError):  # With alpha=0, a log may be −∞ or undefined.
        return {}
    return packs
