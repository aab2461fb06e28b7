"""What every column that counts has in common: categories, flags, rows of counts and words.

    P(feature | class) = (count + alpha) / (total + alpha · outcomes)

A class's statistics are a *bag*: {"counts": {feature: count}, "total": what they are shares of}.
"""

from __future__ import annotations

from math import fsum, log

from ..cells import amount, less, one_of, ordered, tally_counts
from ..column import Column
from ..errors import PynbError, never_learned, only_rounding, shown
from ..fading import faded_counts
from ..header import Header
from ..hints import Any, Bag, Collection, Counts, Iterable, Key, Label, Logs, Sequence, Settings
from ..journal import Journal
from ..probability import log_ratio
from ..saved import LEEWAY, fields, read_counts, read_key, read_list, read_number

EMPTY_BAG: Bag = {"counts": {}, "total": 0}


def bag_of(counts: Counts) -> Bag | None:
    return {"counts": counts, "total": sum(counts.values())} if counts else None


def within(counts: Counts, kept: Collection[Key]) -> Counts:
    return {key: count for key, count in counts.items() if key in kept}


def in_order(counts: Counts) -> Counts:
    """For a file, where the order in which features came would spell out the rows."""
    return {key: counts[key] for key in ordered(counts)}


def subtract_counts(total: Counts, part: Counts, what: str, journal: Journal) -> None:
    for key, count in part.items():
        left = less(total.get(key, 0), count, what, key)
        if type(left) is float and count > max(
            left, 1e9
        ):  # So large a sum has rounded its fractions away.
            raise only_rounding(what, key)
        journal.put(total, key, left or None)


class Smoothing:
    """Called with a feature's count in each class, it gives the log probability in each."""

    def __init__(self, totals: Iterable[float], alpha: float, outcomes: int) -> None:
        self.totals, self.alpha, self.padding = list(totals), alpha, alpha * outcomes

    def __call__(self, counts: Logs) -> Logs:
        logs = []
        for count, total in zip(counts, self.totals):
            part, whole = count + self.alpha, total + self.padding
            logs.append(log(part / whole) if part > 1e-100 else log_ratio(part, whole))
        return logs

    def written(self, counts: Logs, power: float = 1) -> list[str]:
        form = "({:.10g} + {:.10g}) / ({:.10g} + {:.10g})"
        form = form if power == 1 else f"({form})^{power:.10g}"
        return [
            form.format(n, self.alpha, total, self.padding) for n, total in zip(counts, self.totals)
        ]


class Tally(Column):
    feature = "feature"  # what a message calls one
    fixed = False  # whether pruning has closed its vocabulary

    def __init__(self, key: Key, settings: Settings, header: Header) -> None:
        super().__init__(key, settings, header)
        self.alpha = amount("alpha", settings.get("alpha", 1))
        self.known: dict[Key, Any] = {}  # the vocabulary
        self.offered = self.passed_over = 0.0  # counts, since the vocabulary was fixed or loaded

    def is_empty(self) -> bool:
        return not (self.statistics or self.known or self.fixed)

    def restricted(self, bag: Bag, kept: Collection[Key]) -> Bag | None:
        return bag_of(within(bag["counts"], kept))

    def add(self, label: Label, part: Bag, journal: Journal) -> None:
        counts = part["counts"]
        new = [feature for feature in counts if feature not in self.known]
        if self.fixed:
            journal.assign(self, "offered", self.offered + sum(counts.values()))
            journal.assign(
                self, "passed_over", self.passed_over + sum([counts[each] for each in new])
            )
            part = self.restricted(part, self.known) or EMPTY_BAG
        elif new:
            self.meet(new, journal)
        if label in self.statistics:
            self.add_to(self.statistics[label], part, journal)
        elif part["total"]:
            journal.put(self.statistics, label, part)

    def meet(self, features: list[Key], journal: Journal) -> None:
        journal.add(self.known, dict.fromkeys(features, True))

    def add_to(self, bag: Bag, part: Bag, journal: Journal) -> None:
        journal.add(bag["counts"], part["counts"])
        journal.put(bag, "total", bag["total"] + part["total"])

    def forget(self, label: Label, cells: Any, weights: Any, left: float, journal: Journal) -> None:
        part = self.summary(cells, weights)
        part = self.restricted(part, self.known) if part and self.fixed else part
        if not part:
            return
        bag = self.learned(label)
        what = self.feature if self.key is None else f"column {shown(self.key)}, {self.feature}"
        self.subtract_from(bag, part, what, left, journal)
        for feature, count in bag["counts"].items() if not (left and bag["total"]) else ():
            if count:
                raise never_learned(what, feature)
        if not bag["total"]:
            journal.put(self.statistics, label, None)
        holders = [bag] + list(self.statistics.values())
        for feature in part["counts"] if not self.fixed else ():
            if not any(feature in each["counts"] for each in holders):
                journal.put(self.known, feature, None)

    def subtract_from(self, bag: Bag, part: Bag, what: str, left: float, journal: Journal) -> None:
        subtract_counts(bag["counts"], part["counts"], what, journal)
        journal.put(bag, "total", less(bag["total"], part["total"], "the total of every", what))

    def scale(self, statistics: Bag, factor: float) -> Bag:
        counts = faded_counts(statistics["counts"], factor)
        return {"counts": counts, "total": fsum(counts.values())}

    def fix(self, kept: Collection[Key]) -> None:
        """Keep only these features, from now on. It is for a copy, and so needs no journal."""
        bags = {label: self.restricted(bag, kept) for label, bag in self.statistics.items()}
        self.statistics = {label: bag for label, bag in bags.items() if bag}
        self.known, self.fixed = dict.fromkeys(kept, True), True

    def merge(self, other: Tally, journal: Journal) -> None:
        # A word's counts from one model alone would pass for strong evidence.
        if other.fixed:
            shared = within(other.known, self.known) if self.fixed else other.known
            if self.fixed and len(shared) < min(len(self.known), len(other.known)):
                raise PynbError(
                    "cannot merge models pruned to other features; merge, and then prune"
                )
            self.fix(shared)
        elif not self.fixed:
            self.meet(list(other.known), journal)
        super().merge(other, journal)

    # Estimating

    def in_use(self) -> tuple[Collection[Key], dict[Label, Bag]]:
        """The features and the bags that estimating reads."""
        return self.known, self.statistics

    def outcomes(self, known: Collection[Key]) -> int:
        return len(known)

    def estimated(self, classes: list[Label]) -> tuple[Collection[Key], list[Counts], Smoothing]:
        """The features, each class's counts, and their smoothing."""
        known, by_label = self.in_use()
        bags = [by_label.get(label, EMPTY_BAG) for label in classes]
        smoothing = Smoothing([bag["total"] for bag in bags], self.alpha, self.outcomes(known))
        return known, [bag["counts"] for bag in bags], smoothing

    def counts_by_class(self, classes: list[Label], features: Sequence[Key]) -> list[list[float]]:
        return [
            [float(counts.get(each, 0)) for each in features]
            for counts in self.estimated(classes)[1]
        ]

    def strengths(self, label: Label) -> list[tuple[Key, float]]:
        known, bags = self.in_use()
        own, others = (
            bags.get(label, EMPTY_BAG),
            [bags[other] for other in sorted(bags) if other != label],
        )
        rest = tally_counts([bag["counts"] for bag in others])
        totals, found = (own["total"], fsum([bag["total"] for bag in others])), []
        smoothed = Smoothing(totals, self.alpha, self.outcomes(known))
        for feature in ordered(known) if self.alpha or all(totals) else ():
            counts = own["counts"].get(feature, 0), rest.get(feature, 0)
            if self.alpha or any(counts):
                inside, outside = smoothed(counts)
                found.append(
                    (feature if self.key is None else (self.key, feature), inside - outside)
                )
        return found

    # The saved form

    def save(self, statistics: Bag) -> Bag:
        return {"counts": in_order(statistics["counts"]), "total": statistics["total"]}

    def load(self, data: Any, weight: float) -> Bag:
        counts, total = fields(data, "counts", "total")
        counts = read_counts(counts)
        expected = fsum(counts.values())
        return {"counts": counts, "total": read_number(total, expected / LEEWAY, expected * LEEWAY)}

    def state(self) -> dict[str, Any]:
        uncounted = set(self.known).difference(*[bag["counts"] for bag in self.statistics.values()])
        state: dict[str, Any] = {"uncounted": ordered(uncounted)} if uncounted else {}
        return dict(state, fixed=True) if self.fixed else state

    def restore(self, state: dict[str, Any]) -> None:
        self.known.update(dict.fromkeys(read_list(state.pop("uncounted", []), read_key), True))
        self.fixed = bool(one_of("fixed", state.pop("fixed", False), (False, True)))
