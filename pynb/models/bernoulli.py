"""Bernoulli Naive Bayes: each feature is present or absent, and absence is evidence too.

A class's summary is {"total": its weight, "counts": {feature: weight of rows that have it},
"absent": {feature: weight of rows that lack it}}. "absent" lists only features that most rows
have, as total − count would lose digits there; they are at most twice an average row's.
"""

from __future__ import annotations

from math import fsum, inf, isfinite

from ..cells import LARGEST_VALUE, amount, plain_sum
from ..errors import bad_cell
from ..likelihood import Likelihood
from ..probability import log_ratio
from .frequencies import Frequencies, add_counts, tally, tally_lists
from .multinomial import CountScorer, WithFrequencies, as_count, cells_of, counts_and_totals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Iterable, Key, Logs, Row, Sequence, Summary, Term, Weights
    from ..rows.columns import Columns
    from ..scorer import Scorer
    from .multinomial import Reader

ABSENT = "(absent features)"


def absences(summary: Summary, feature: Key) -> float:
    implied: float = max(summary["total"] - summary["counts"].get(feature, 0), 0)
    return summary["absent"].get(feature, implied)  # type: ignore[no-any-return]


def presence_summary(rows: Sequence[Collection[Key]], weights: Weights) -> Summary:
    """Summarize rows that each list their distinct features."""
    counts, total = tally_lists(rows, weights), fsum(weights) if weights else len(rows)
    absent = {feature: total - count for feature, count in counts.items() if count > total / 2}
    if weights:
        sets = list(map(set, rows))
        absent = {key: fsum([w for row, w in zip(sets, weights) if key not in row]) for key in absent}
    return {"total": total, "counts": counts, "absent": absent}


class Bernoulli(Likelihood):
    """P(row | class) = Π p for the features present · Π (1 − p) for the rest."""

    form = "counts"

    def __init__(self, alpha: Any, binarize: Any = 0.0) -> None:
        self.alpha = amount("alpha", alpha)
        self.binarize = None if binarize is None else amount("binarize", binarize)

    def read(self, row: Row, keys: Sequence[Key] | None = None) -> tuple[list[Key], None]:
        features, values = cells_of(row, keys)
        if not isfinite(plain_sum(values)):
            values = [as_count(feature, value, -LARGEST_VALUE) for feature, value in zip(features, values)]
        for feature, value in zip(features, values) if self.binarize is None else ():
            if value not in (0, 1):
                raise bad_cell(feature, value, "is not 0 or 1; set binarize to a threshold")
        threshold = self.binarize or 0
        return [feature for feature, value in zip(features, values) if value > threshold], None

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        return presence_summary([self.read(row, keys)[0] for row in rows], weights)

    def add(self, total: Summary, part: Summary) -> None:
        common = list(total["absent"]) + list(part["absent"])
        absent = {feature: absences(total, feature) + absences(part, feature) for feature in common}
        add_counts(total["counts"], part["counts"])
        total["total"] += part["total"]
        total["absent"] = {feature: count for feature, count in absent.items() if count < total["total"] / 2}

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        return self.scorer(summaries, columns.known, log_priors, self.read)

    def scorer(
        self, summaries: list[Summary], known: Collection[Key], log_priors: Logs, read: Reader
    ) -> Scorer:
        return PresenceScorer(Presences(summaries, known, self.alpha), log_priors, read)


class Presences(Frequencies):
    """A row starts from the score of having nothing, and each feature swaps its 1 − p for p."""

    def __init__(self, summaries: list[Summary], known: Collection[Key], alpha: float) -> None:
        super().__init__(*counts_and_totals(summaries), known, alpha, 2)
        self.summaries = summaries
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
        return self.smoothed([absences(summary, key) for summary in self.summaries], self.totals)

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


class PresenceScorer(CountScorer):
    def __init__(self, presences: Presences, log_priors: Logs, read: Reader) -> None:
        super().__init__(presences, log_priors, read)
        self.presences = presences
        self.start = [prior + absent for prior, absent in zip(log_priors, presences.all_absent)]

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        terms, name = super().terms(row), ABSENT
        present = [feature for feature, logs in terms if logs]
        while name in present:
            name += "*"
        return terms + [(name, self.presences.absent_except(present))]

    def quick(self, rows: list[Row]) -> Iterable[Logs]:
        return [] if any(self.presences.required) else super().quick(rows)


class BernoulliNB(WithFrequencies):
    """Naive Bayes for yes-or-no features. A value above `binarize` is present.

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
        class_prior: Any = None,
    ) -> None:
        self._configure(alpha=alpha, binarize=binarize, fit_prior=fit_prior, class_prior=class_prior)

    def _likelihood(self, settings: dict[str, Any]) -> Likelihood:
        return Bernoulli(settings["alpha"], settings["binarize"])
