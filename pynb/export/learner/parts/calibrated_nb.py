"""Naive Bayes in which each term has a weight. The counts learn, and the weights stay fixed."""

from __future__ import annotations

import gc
from math import log, sqrt
from typing import Protocol

from ....hints import Cell, Json, Key, Label
from .mappings import from_json, to_json
from .model import PARTS, Cells, Column, Model, part
from .names import Names  #: types
from .values import faded

ByClass = list[float]  #: types


class WeightedColumn(Column, Protocol):  #: types
    """It is told the weights of its terms, and what a count is worth, before each estimate."""

    term_count: int
    known: set[Key]  # only in a column of text

    def weigh(self, term_weights: list[ByClass], scale: float) -> None: ...


INTERCEPT = ()  # the name of a term that is always 1
DOUBTED_ROWS = 3  # So few rows agree by luck, so the weights are trusted as more come.
LEAST_TRUST = 1e-9
HAS_SMALL_HEAP = hasattr(gc, "mem_free") and gc.mem_free() < 100_000  # bytes, on MicroPython


def category_term(counts: ByClass, totals: ByClass, scale: float) -> ByClass:
    """log(P(category | class) / P(category)), padded toward 0 where there are few rows."""
    all_counts = sum(counts)
    all_totals = sum(totals)
    logs = []
    for count, total in zip(counts, totals):
        padding = (total + all_counts) / 2 / scale
        ratio = (count * all_totals + padding) / (all_counts * total + padding) if total else 1
        logs.append(log(ratio))
    return logs


def add_weighted(term: ByClass, weights: ByClass, scores: ByClass) -> None:
    for k, weight in enumerate(weights):
        scores[k] += weight * term[k]


class Weighted:
    term_count = 1

    def weigh(self, term_weights: list[ByClass], scale: float) -> None:
        self.term_weights = term_weights  # for each of the column's terms, and then each class
        self.scale = scale  # what a count is worth: 1, or less if rows had copies


class CalibratedNB(Model):
    header: Names  #: types
    columns: dict[Key, WeightedColumn]  # type: ignore[assignment]  #: types

    def __init__(self, **params: object) -> None:
        super().__init__(**params)
        self.gaps: dict[Key, dict[Label, float]] = {}  # the weight of each column's missing cells
        self.gap_terms: dict[Key, tuple[ByClass, ByClass, ByClass]] = {}

    def add_column(self, name: Key, cell: Cell) -> None:
        """A column that had no value in training has no weight, so it is passed over."""
        if not self.header.width and name not in self.header:
            raise ValueError("%r: the model has no weight for a new column" % (name,))

    def new_column(self, kind: str) -> Column:
        return super().new_column("weighted " + kind)

    def untrained(self) -> Model:
        return self.blank()

    def blank(self) -> Model:
        """Its weights have no rows behind them, so `merge` at home counts them only once."""
        blank: CalibratedNB = super().blank()  # type: ignore[assignment]
        terms = {name: [weight, 0, offsets] for name, (weight, _, offsets) in self.terms().items()}
        blank.state = {"messages": self.state["messages"], "scale": self.state.get("scale", 1)}
        blank.state["weights"] = {"terms": to_json(terms), "rows": 0, "recent": {}}
        blank.gaps = {name: {} for name in self.columns}
        return blank

    def terms(self) -> Json:
        """By name, each term's weight, the evidence behind it, and its offset in each class."""
        return from_json(self.state["weights"]["terms"])

    def learn(self, cells: Cells, values: Cells, label: Label, weight: float) -> None:
        super().learn(cells, values, label, weight)
        for name, gaps in self.gaps.items():
            if name not in values:
                gaps[label] = gaps.get(label, 0) + weight

    def fade_class(self, label: Label, factor: float) -> None:
        super().fade_class(label, factor)
        for gaps in self.gaps.values():
            if label in gaps:
                gaps[label] = faded(gaps[label], factor)

    def trust(self, term_count: int, scale: float) -> float:
        """What all weights are multiplied by. It is near 1, unless rows are few."""
        for column in self.columns.values():  #: weighted_words
            if column.kind == "text":  # Each word counts as a term.
                term_count += len(column.known)
        doubt = DOUBTED_ROWS / (sum(self.weights.values()) * scale + DOUBTED_ROWS)
        return max(1 - doubt, LEAST_TRUST) / float(max(term_count, 1) ** doubt)

    def estimate(self, classes: list[Label]) -> ByClass:
        scale = self.state.get("scale", 1)
        terms = self.terms()
        columns = {name: column for name, column in self.columns.items() if column.statistics}
        gapped = [name for name in columns if self.gaps[name]]
        term_count = len(gapped) + sum([column.term_count for column in columns.values()])
        trust = self.trust(term_count, scale)

        def weights_of(name: Key) -> ByClass:
            weight, _, offsets = terms.get(name) or (1 / sqrt(term_count or 1), 0, {})
            shared = 0 if name == INTERCEPT else weight
            offsets = from_json(offsets)
            return [trust * (shared + offsets.get(label, 0)) for label in classes]

        for name, column in columns.items():
            key = "message" if name is None else name
            column.weigh([weights_of((key, j)) for j in range(column.term_count)], scale)
            if HAS_SMALL_HEAP:  # Estimates made amid garbage would leave it in small pieces.
                gc.collect()
            column.estimate(classes)

        totals = [self.weights[label] for label in classes]
        for name in gapped:
            missing = [self.gaps[name].get(label, 0) for label in classes]
            present = [max(total - count, 0) for total, count in zip(totals, missing)]
            if_missing = category_term(missing, totals, scale)
            if_present = category_term(present, totals, scale)
            self.gap_terms[name] = (if_missing, if_present, weights_of((name, "gap")))
        return [sum(pair) for pair in zip(self.log_priors(classes), weights_of(INTERCEPT))]

    def add_logs(self, values: Cells, scores: ByClass) -> bool:
        """In a column that has had gaps, it is evidence too whether a cell is missing."""
        counted = {name: x for name, x in values.items() if self.columns[name].statistics}
        has_evidence = super().add_logs(counted, scores)
        for name, (if_missing, if_present, weights) in self.gap_terms.items():
            add_weighted(if_present if name in values else if_missing, weights, scores)
        return has_evidence or bool(self.gap_terms)

    def saved(self) -> Json:
        """pynb takes no column without values, so a blank model keeps those in its metadata."""
        saved = super().saved()
        empty = [entry for entry in saved["columns"] if not any(entry["by_class"])]
        saved["columns"] = [entry for entry in saved["columns"] if any(entry["by_class"])]
        if empty:
            saved["metadata"] = dict(self.metadata_, empty_columns=empty)
        names = [entry["name"] for entry in saved["columns"]]
        gaps = {name: to_json(self.gaps[name]) for name in names if self.gaps[name]}
        if gaps:
            saved["state"] = dict(self.state, gaps=to_json(gaps))
        return saved

    def load(self, saved: Json) -> None:
        if saved["state"]["messages"]:
            self.header = part("messages")({})
        saved["columns"] = saved["metadata"].pop("empty_columns", []) + saved["columns"]
        super().load(saved)
        gaps = from_json(self.state.pop("gaps", {}))
        for name, column in self.columns.items():
            if column.statistics or name is None:
                self.gaps[name] = from_json(gaps.get(name, {}))
            else:  # Every row so far has lacked it.
                self.gaps[name] = dict(self.weights)


PARTS["CalibratedNB"] = CalibratedNB
