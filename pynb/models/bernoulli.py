"""Bernoulli Naive Bayes: each feature is present or absent, and absence is evidence too.

A class's summary is {"total": its weight, "counts": {feature: weight of rows that have it},
"absent": {feature: weight of rows that lack it}, "bound": a count that no other feature passes}.
"absent" lists only features that most rows have, as total − count would lose digits there.
"""

from __future__ import annotations

from itertools import compress, repeat
from math import fsum, inf, isfinite
from operator import gt

from ..cells import LARGEST_VALUE, amount, less, plain_sum
from ..errors import bad_cell
from ..probability import log_ratio
from ..rows.lists import LONG, columns_of, flattened, in_rows, tally, tally_lists
from ..saved import LEEWAY, fields, read_counts, read_number, require
from .frequencies import Frequencies
from .multinomial import Multinomial, WithFrequencies, as_count, cells_of
from .tallies import adding_bag, subtracting_counts, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from ..hints import Any, Counts, Edits, GivenPriors, Key, Logs, Row, Settings, Summary, Term, Weights
    from ..likelihood import Likelihood

ABSENT = "(absent features)"


def absences(summary: Summary, feature: Key) -> float:
    implied: float = max(summary["total"] - summary["counts"].get(feature, 0), 0)
    return summary["absent"].get(feature, implied)  # type: ignore[no-any-return]


def presences(counts: Counts, total: float) -> Summary:
    absent = {feature: total - count for feature, count in counts.items() if count > total / 2}
    return {"total": total, "counts": counts, "absent": absent, "bound": total / 2}


def presence_summary(rows: Sequence[Collection[Key]], weights: Weights) -> Summary:
    """Summarize rows that each list their distinct features."""
    summary = presences(tally_lists(rows, weights), fsum(weights) if weights else len(rows))
    if weights:
        sets = list(map(set, rows))
        for key in list(summary["absent"]):
            summary["absent"][key] = fsum([weight for row, weight in zip(sets, weights) if key not in row])
    return summary


class Bernoulli(Multinomial):
    """P(row | class) = Π p for the features present · Π (1 − p) for the rest."""

    def __init__(self, alpha: Any, binarize: Any = 0.0) -> None:
        super().__init__(alpha)
        self.binarize = None if binarize is None else amount("binarize", binarize)

    def read(self, row: Row, keys: Sequence[Key] | None = None) -> tuple[list[Key], None]:
        features, values = cells_of(row, keys)
        return list(compress(features, self.flags(features, values))), None

    def flags(self, features: Any, values: Any) -> list[bool]:
        if not isfinite(plain_sum(values)):
            values = [as_count(feature, value, -LARGEST_VALUE) for feature, value in zip(features, values)]
        for feature, value in zip(features, values) if self.binarize is None else ():
            if value not in (0, 1):
                raise bad_cell(feature, value, "is not 0 or 1; set binarize to a threshold")
        return list(map(gt, values, repeat(self.binarize or 0)))

    def as_counts(self, rows: list[Any]) -> list[Any]:
        if len(set(map(len, rows))) > 1 or not rows[0]:
            return [self.flags(repeat(None), row) for row in rows]
        return list(in_rows(bytes(self.flags(repeat(None), flattened(rows))), len(rows[0])))

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        if type(rows[0]) is dict or weights or len(rows) < LONG:
            return presence_summary([self.read(row, keys)[0] for row in rows], weights)
        counts = [self.flags(repeat(key), values).count(True) for key, values in zip(keys, columns_of(rows))]
        return presences({key: count for key, count in zip(keys, counts) if count}, len(rows))

    def summarize_array(self, block: Any, keys: Sequence[Key]) -> Summary | None:
        if self.binarize is None:
            return None
        counts = (block > self.binarize).sum(0).tolist()
        return presences({key: count for key, count in zip(keys, counts) if count}, len(block))

    def add(self, total: Summary, part: Summary) -> Edits:
        half, common = (total["total"] + part["total"]) / 2, list(total["absent"]) + list(part["absent"])
        absent = {feature: absences(total, feature) + absences(part, feature) for feature in common}
        absent = {feature: count for feature, count in absent.items() if count < half}
        bound = max(total["bound"] + part["bound"], half)
        return adding_bag(total, part) + [(total.update, {"absent": absent, "bound": bound})]

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        edits = subtracting_counts(total["counts"], part["counts"], "feature", not weight_left)
        common, bound, half = list(total["absent"]), total["bound"], weight_left / 2
        if bound > 1.5 * half:  # Seldom, as a third of the class must first have gone.
            common, bound = common + [key for key, count in total["counts"].items() if count > half], half
        absent = {key: less(absences(total, key), absences(part, key), "feature", key) for key in common}
        absent = {feature: count for feature, count in absent.items() if count < half}
        return edits + [(total.update, {"total": weight_left, "absent": absent, "bound": max(bound, half)})]

    def to_saved(self, summary: Summary) -> Any:
        return {name: part for name, part in summary.items() if name != "bound"}

    def from_saved(self, data: Any, weight: float) -> Summary:
        total, counts, absent = fields(data, "total", "counts", "absent")
        total = read_number(total, weight / LEEWAY, weight * LEEWAY)
        counts, absent = read_counts(counts, weight * LEEWAY), read_counts(absent)
        for feature, count in absent.items():
            require(feature in counts, "only a counted feature may be listed as absent", feature)
            read_number(count + counts[feature], weight / LEEWAY, weight * LEEWAY)
        bound = max([total / 2] + [count for feature, count in counts.items() if feature not in absent])
        return {"total": total, "counts": counts, "absent": absent, "bound": bound}

    def keeping(self, summary: Summary, kept: Any) -> Summary:
        features = kept.get(None, ())
        return {
            name: within(part, features) if type(part) is dict else part for name, part in summary.items()
        }

    def frequencies(self, summaries: list[Summary], known: Collection[Key]) -> Frequencies:
        return Presences(summaries, known, self.alpha)


class Presences(Frequencies):
    """A row starts from the score of having nothing, and each feature swaps its 1 − p for p."""

    def __init__(self, summaries: list[Summary], known: Collection[Key], alpha: float) -> None:
        super().__init__(summaries, known, alpha, 2)
        self.all_absent, self.required = [], []
        for summary in summaries:
            # Features that are absent equally often share a log, and there are few such groups.
            total, rare = summary["total"], dict(summary["counts"])
            groups: list[tuple[float, float]] = [(count, 1) for count in summary["absent"].values()]
            groups.append((total, len(known) - len(rare)))
            for feature in summary["absent"]:
                del rare[feature]
            groups += [(max(total - count, 0), size) for count, size in tally(list(rare.values())).items()]
            logs = [(log_ratio(count + alpha, total + 2 * alpha), size) for count, size in groups]
            # With alpha=0, a feature that a class always had is required of it: 1 − p is 0.
            self.required.append(sum([size for log, size in logs if log == -inf]))
            self.all_absent.append(fsum([size * log for log, size in logs if log > -inf]))

    def absent_logs(self, key: Key) -> Logs:
        return self.smoothed([absences(summary, key) for summary in self.bags], self.totals())

    def look_up(self, key: Key) -> Logs:
        if key not in self.known:
            return self.nothing
        logs = self.cache[key] = [has - lacks for has, lacks in zip(self.logs(key), self.absent_logs(key))]
        return logs

    def absent_except(self, present: list[Key]) -> Logs:
        vectors, logs = list(map(self.absent_logs, present)), []
        for k, (all_absent, required) in enumerate(zip(self.all_absent, self.required)):
            finite = [vector[k] for vector in vectors if vector[k] > -inf]
            logs.append(all_absent - fsum(finite) if len(vectors) - len(finite) == required else -inf)
        return logs

    def terms_of(self, counts: Counts) -> list[Term]:
        terms, name = super().terms_of(counts), ABSENT
        present = [feature for feature, logs in terms if logs]
        while name in present:
            name += "*"
        return terms + [(name, self.absent_except(present))]

    def start(self, log_priors: Logs) -> Logs:
        return [] if any(self.required) else self.blank_scores(log_priors)

    def blank_scores(self, log_priors: Logs) -> Logs:
        return [prior + absent for prior, absent in zip(log_priors, self.absent_except([]))]

    def is_evidence(self, features: list[Key]) -> bool:
        """Having nothing is evidence, but having only what is unknown is not."""
        return not features or super().is_evidence(features)

    def absent_by_key(self) -> dict[Key, Logs] | None:
        return {key: self.absent_logs(key) for key in self.known}

    def adds(self, count: float, k: int) -> float:
        total = self.bags[k]["total"]
        has, lacks = self.smoothed((count, max(total - count, 0)), (total, total))
        return has - lacks

    def irregular(self) -> Collection[Key]:
        return set(flattened(summary["absent"] for summary in self.bags))


class BernoulliNB(WithFrequencies):
    """Naive Bayes for yes-or-no features.

    alpha: added to the counts of rows with and without each feature.
    binarize: a value above this is present. With None, every value must be 0 or 1.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = BernoulliNB().fit([{"fever": 1, "rash": 1}, {"fever": 1}], ["measles", "flu"])
    >>> model.predict([{"fever": 1}])
    ['flu']
    """

    alpha: float
    binarize: float | None
    fit_prior: bool
    class_prior: GivenPriors

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self._configure(alpha=alpha, binarize=binarize, fit_prior=fit_prior, class_prior=class_prior)

    def _likelihood(self, settings: Settings) -> Likelihood:
        return Bernoulli(settings["alpha"], settings["binarize"])
