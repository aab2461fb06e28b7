"""Adds up the columns' weighted terms."""

from __future__ import annotations

from math import fsum

from ...classifier.training import Training
from ...probability import log_ratio
from ...rows.lists import LONG, columns_of
from ...scorer import TableScorer
from ..kinds import UnusedColumn
from .counting import MESSAGE
from .evidence import EVIDENCE, Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Key, Label, Logs, Row, Term
    from ...tables import Part
    from .counting import Calibrated


class CalibratedTraining(Training):
    likelihood: Calibrated

    def set_classes(self, classes: list[Label]) -> None:
        """A class that is forgotten takes its intercept and tilts with it."""
        gone, fitted = set(self.classes) - set(classes), self.likelihood.fitted
        if gone:
            kept = {key: x for key, x in fitted.items() if key[0] == "weight" or key[-1] not in gone}
            self.likelihood = self.likelihood.with_fitted(kept)
        self.classes = classes

    def estimate(self, log_priors: Logs | None = None) -> WeightedScorer:
        self.likelihood.check_columns(self.columns)
        return WeightedMessageScorer(self) if self.likelihood.messages else WeightedScorer(self)


class WeightedScorer(TableScorer):
    """Its `log_priors` include the intercepts."""

    def __init__(self, training: CalibratedTraining) -> None:
        likelihood, columns, classes = training.likelihood, training.columns, training.classes
        self.bare_priors = [log_ratio(prior, 1) for prior in training.class_priors()]
        self.likelihood, self.classes, self.table = likelihood, classes, columns
        self.summaries = [training.summaries[label] for label in classes]
        super().__init__([MESSAGE] if likelihood.messages else columns.in_order(), self.evidence, [])
        # A few rows can agree on any number of things by luck. Trust in them nears 1 as rows come.
        doubt = 3 / (fsum(training.weights.values()) + 3)
        texts = [key for key in self.keys if likelihood.kind(key) == "text"]
        words = sum([len(columns.categories.get(key, ())) for key in texts])
        self.trust = max(1 - doubt, 1e-9) / (likelihood.term_count() + words) ** doubt
        self.reweigh(likelihood.fitted)

    def reweigh(self, fitted: dict[Key, float]) -> None:
        self.fitted, self.start = fitted, self.likelihood.starting_weight()
        intercepts = [fitted.get(("intercept", label), 0.0) for label in self.classes]
        self.log_priors = [prior + intercept for prior, intercept in zip(self.bare_priors, intercepts)]
        self.used: list[tuple[int, Evidence]] = []
        for column in self.made.values():  # Fitting has made them, and used none of their weights.
            self.weigh(column)

    def weigh(self, column: Any) -> None:
        get, column.weights = self.fitted.get, []
        for term, tilted in enumerate(column.tilted):
            weight = get(("weight", column.key, term), self.start)
            tilts = [get(("tilt", column.key, term, label), 0.0) * tilted for label in self.classes]
            column.weights.append([self.trust * (weight + tilt) for tilt in tilts])

    def evidence(self, key: Key) -> Any:
        kind = self.likelihood.kind(key)
        if kind not in EVIDENCE:
            return UnusedColumn(key)
        part: Any = self.likelihood.parts[kind]
        plain = kind != "gaussian" and part.estimate(self.summaries, self.table, self.bare_priors).column(key)
        column = EVIDENCE[kind](key, self.summaries, plain)
        self.weigh(column)
        return column

    def quick(self, rows: list[Row]) -> list[Logs]:
        used = self.used = self.used or [
            each for each in enumerate(self.columns()) if isinstance(each[1], Evidence)
        ]
        if len(rows) < LONG:
            terms: Any = [[column.logs(row[position]) for position, column in used] for row in rows]
        else:
            cells = list(columns_of(rows))
            terms = zip(*[column.logs_of_each(cells[position]) for position, column in used])
        return [list(map(sum, zip(self.log_priors, *each))) for each in terms]


class WeightedMessageScorer(WeightedScorer):
    """A feature is a word, with no column before it."""

    def quick(self, rows: list[Row]) -> list[Logs]:
        return super().quick(list(zip(rows)))

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        return [(feature[1], logs) for feature, logs in super().terms([row]) if feature != MESSAGE]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [(feature[1], strength) for feature, strength in super().strengths(index)]

    def parts(self) -> list[Part]:
        words: Any = super().parts()[0]
        words.column = None
        return [words]
