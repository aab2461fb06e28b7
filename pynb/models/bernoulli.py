"""Bernoulli Naive Bayes: each feature is present or absent, and absence is evidence too.

A bag's "total" is the class's weight, and its "counts" are the weight of the rows that have each feature.
For a feature that most rows have, total − count would lose digits, so "absent" has the weight of those that
lack it. No other feature's count passes "bound". Words also have "occurrences", for `min_count`.
"""

from __future__ import annotations

from math import fsum, inf, isfinite

from ..cells import LARGEST_VALUE, amount, flattened, less, plain_sum, tally
from ..errors import bad_cell, never_learned
from ..fading import faded_counts
from ..header import Header
from ..hints import (
    Any,
    Bag,
    Collection,
    GivenPriors,
    Key,
    Label,
    Logs,
    Sequence,
    Settings,
    Term,
    Weights,
)
from ..journal import Journal
from ..saved import LEEWAY, fields, read_counts, read_number, require
from ..tables import Features, Table, Working
from ..training import Training
from .counts import Amounts, CountTraining, Multinomial, WithCounts, as_count
from .tallies import EMPTY_BAG, Smoothing, in_order, subtract_counts, within

ABSENT = "(absent features)"


class Presence(Amounts):
    """The source for a row whose values count once if they are above a threshold."""

    once = True

    def __init__(self, header: Header, binarize: Any) -> None:
        super().__init__(header)
        self.threshold = None if binarize is None else amount("binarize", binarize)

    def amounts(self, features: Any, values: Any) -> list[bool]:
        if not isfinite(plain_sum(values)):
            values = [
                as_count(feature, value, -LARGEST_VALUE) for feature, value in zip(features, values)
            ]
        for feature, value in zip(features, values) if self.threshold is None else ():
            if value not in (0, 1):
                raise bad_cell(feature, value, "is not 0 or 1; set binarize to a threshold")
        threshold = self.threshold or 0
        return [value > threshold for value in values]

    def array_amounts(self, array: Any) -> Any:
        return (
            array > self.threshold if self.threshold is not None and isfinite(array.min()) else None
        )


def absences(bag: Bag, feature: Key) -> Any:
    return bag["absent"].get(feature, max(bag["total"] - bag["counts"].get(feature, 0), 0))


class Bernoulli(Multinomial):
    """P(row | class) = Π p for the features present · Π (1 − p) for the rest."""

    def __init__(self, key: Key, settings: Settings, header: Header, source: Any = None) -> None:
        super().__init__(key, settings, header, source or Presence(header, settings["binarize"]))

    def summary(self, cells: Sequence[Any], weights: Weights) -> Bag:
        counts, total = self.source.count(cells, weights), fsum(weights) if weights else len(cells)
        absent = {feature: total - count for feature, count in counts.items() if count > total / 2}
        if weights and absent:
            rows = [
                (set(self.source.read(cell)[0]), weight) for cell, weight in zip(cells, weights)
            ]
            absent = {
                key: fsum([weight for row, weight in rows if key not in row]) for key in absent
            }
        bag = {"counts": counts, "total": total, "absent": absent, "bound": total / 2}
        if self.source.tokenizer:
            bag["occurrences"] = self.source.occurrences(cells, weights)
        return bag

    def restricted(self, bag: Bag, kept: Collection[Key]) -> Bag:
        return {
            name: within(part, kept) if type(part) is dict else part for name, part in bag.items()
        }

    def add_to(self, bag: Bag, part: Bag, journal: Journal) -> None:
        half, common = (
            (bag["total"] + part["total"]) / 2,
            list(bag["absent"]) + list(part["absent"]),
        )
        absent = {feature: absences(bag, feature) + absences(part, feature) for feature in common}
        journal.put(
            bag, "absent", {feature: count for feature, count in absent.items() if count < half}
        )
        journal.put(bag, "bound", max(bag["bound"] + part["bound"], half))
        journal.add(bag.get("occurrences", {}), part.get("occurrences", {}))
        super().add_to(bag, part, journal)

    def subtract_from(self, bag: Bag, part: Bag, what: str, left: float, journal: Journal) -> None:
        common, bound, half = list(bag["absent"]), bag["bound"], left / 2
        if bound > 1.5 * half:  # Seldom, as a third of the class must first have gone.
            common, bound = (
                common + [key for key, count in bag["counts"].items() if count > half],
                half,
            )
        before = {key: absences(bag, key) for key in common}
        subtract_counts(bag["counts"], part["counts"], what, journal)
        absent = {key: less(count, absences(part, key), what, key) for key, count in before.items()}
        journal.put(
            bag, "absent", {feature: count for feature, count in absent.items() if count < half}
        )
        journal.put(bag, "total", left)
        journal.put(bag, "bound", max(bound, half))
        subtract_counts(bag.get("occurrences", {}), part.get("occurrences", {}), what, journal)
        for word in part.get("occurrences", ()):  # A word's last message takes all its repeats.
            has, repeats = bag["counts"].get(word, 0), bag["occurrences"].get(word, 0)
            if repeats * LEEWAY < has or (repeats and not has):
                raise never_learned(what, word)

    def scale(self, statistics: Bag, factor: float) -> Bag:
        return {
            name: faded_counts(part, factor) if type(part) is dict else part * factor
            for name, part in statistics.items()
        }

    def outcomes(self, known: Collection[Key]) -> int:
        return 2

    def tables(self, classes: list[Label]) -> list[Table]:
        known, by_label = self.in_use()
        bags = [by_label.get(label) or dict(EMPTY_BAG, absent={}) for label in classes]
        return [Presences(self, known, bags)]

    def save(self, statistics: Bag) -> Bag:
        counts = {name: in_order(part) for name, part in statistics.items() if type(part) is dict}
        return dict(counts, total=statistics["total"])

    def load(self, data: Any, weight: float) -> Bag:
        words = ["occurrences"] if self.source.tokenizer else []
        counts, total, absent = fields(data, "counts", "total", "absent", *words)[:3]
        total = read_number(total, weight / LEEWAY, weight * LEEWAY)
        counts, absent = read_counts(counts, weight * LEEWAY), read_counts(absent)
        for feature, count in absent.items():
            require(feature in counts, "only a counted feature may be listed as absent", feature)
            read_number(count + counts[feature], weight / LEEWAY, weight * LEEWAY)
        bound = max(
            [total / 2] + [count for feature, count in counts.items() if feature not in absent]
        )
        bag = {"counts": counts, "total": total, "absent": absent, "bound": bound}
        for name in words:
            bag[name] = read_counts(data[name])
            require(set(bag[name]) == set(counts), "other words occur", bag[name])
        return bag


class Presences(Features):
    """A row starts from the score of having nothing, and each feature swaps its 1 − p for p."""

    def __init__(self, column: Bernoulli, known: Collection[Key], bags: list[Bag]) -> None:
        super().__init__(column.key, known, [bag["counts"] for bag in bags], self.swap)
        self.source, self.bags, self.totals = column.source, bags, [bag["total"] for bag in bags]
        self.smoothed = Smoothing(self.totals, column.alpha, 2)
        self.irregular = set(flattened(bag["absent"] for bag in bags))
        self.all_absent, self.required = [], []
        for bag in bags:
            # Features that are absent equally often share a log, and there are few such groups.
            total, rare = bag["total"], dict(bag["counts"])
            groups: list[tuple[float, float]] = [(count, 1) for count in bag["absent"].values()]
            groups.append((total, len(known) - len(rare)))
            for feature in bag["absent"]:
                del rare[feature]
            groups += [
                (max(total - count, 0), size) for count, size in tally(list(rare.values())).items()
            ]
            logs = Smoothing([total] * len(groups), column.alpha, 2)([count for count, _ in groups])
            # With alpha=0, a feature that a class always had is required of it: 1 − p is 0.
            self.required.append(sum([size for x, (_, size) in zip(logs, groups) if x == -inf]))
            self.all_absent.append(
                fsum([size * x for x, (_, size) in zip(logs, groups) if x > -inf])
            )
        self.blank = [
            -inf if required else x for x, required in zip(self.all_absent, self.required)
        ]

    def swap(self, counts: Logs, absent: Logs = ()) -> Logs:
        absent = absent or [max(total - count, 0) for total, count in zip(self.totals, counts)]
        return [has - lacks for has, lacks in zip(self.smoothed(counts), self.smoothed(absent))]

    def look_up(self, feature: Key) -> Logs | None:
        if feature in self.known:
            self.cache[feature] = self.swap(self.counts_of(feature), self.absences(feature))
        return self.cache.get(feature)

    def absences(self, feature: Key) -> Logs:
        return [absences(bag, feature) for bag in self.bags]

    def own_logs(self, feature: Key) -> Logs | None:
        return self.smoothed(self.counts_of(feature)) if feature in self.known else None

    def add(self, scores: list[float], cell: Any) -> None:
        if any(self.required):
            raise ArithmeticError("only the terms can say which classes are ruled out")
        super().add(scores, cell)
        for k, blank in enumerate(self.blank):
            scores[k] += blank

    def terms(self, cell: Any, reference: int | None = None) -> list[Term]:
        terms, name, rest = super().terms(cell), ABSENT, []
        present = [feature for feature, logs in terms if logs]
        vectors = [self.smoothed(self.absences(feature)) for feature in present]
        for k, (blank, required) in enumerate(zip(self.all_absent, self.required)):
            finite = [vector[k] for vector in vectors if vector[k] > -inf]
            rest.append(blank - fsum(finite) if len(vectors) - len(finite) == required else -inf)
        while name in present:
            name += "*"
        return terms + [(name, rest)]

    def working(self, cell: Any) -> list[Working]:
        present = tally(self.source.read(cell)[0])
        lacking = [key for key in self.known if key not in present] if len(self.known) <= 20 else []
        factors = [self.smoothed.written(self.absences(key)) for key in lacking]
        lines: list[Working] = [
            (None, self.smoothed.written(self.counts_of(key))) for key in present
        ]
        return lines + [(None, list(map(" × ".join, zip(*factors))))]

    def is_evidence(self, cell: Any) -> bool:
        """Having nothing is evidence, except in a message. Having only what is unknown is not."""
        return super().is_evidence(cell) or not (self.source.tokenizer or self.source.read(cell)[0])


class BernoulliNB(WithCounts):
    """Naive Bayes for yes-or-no features.

    alpha: added to the counts of rows with and without each feature.
    binarize: a value above this is present. With None, every value must be 0 or 1.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = BernoulliNB().fit([{"fever": 1, "rash": 1}, {"fever": 1}], ["measles", "flu"])
    >>> model.predict([{"fever": 1}])
    ['flu']
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.alpha, self.binarize, self.fit_prior, self.class_prior = (
            alpha,
            binarize,
            fit_prior,
            class_prior,
        )
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        return CountTraining(settings, Bernoulli)
