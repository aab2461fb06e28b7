"""Naive Bayes in which each term has a weight. The counts learn, and the weights stay fixed."""

import gc
from math import log, sqrt

from .mappings import from_json, to_json
from .model import PARTS, Model, part
from .values import faded

INTERCEPT = ()  # the name of a term that is always 1
DOUBTED_ROWS = 3  # So few rows agree by luck, so the weights are trusted as more come.
HAS_SMALL_HEAP = hasattr(gc, "mem_free") and gc.mem_free() < 100_000  # bytes, on MicroPython


def category_term(counts, totals, scale):
    """log(P(category | class) / P(category)), padded toward 0 where there are few rows."""
    all_counts, all_totals, logs = sum(counts), sum(totals), []
    for count, total in zip(counts, totals):
        padding = (total + all_counts) / 2 / scale
        logs.append(total and log((count * all_totals + padding) / (all_counts * total + padding)))
    return logs


def add_weighted(term, weights, scores):
    for k, weight in enumerate(weights):
        scores[k] += weight * term[k]


class CalibratedNB(Model):
    def add_column(self, name, cell):
        """A column that had no value in training has no weight, so it is passed over."""
        if not self.header.width and name not in self.header:
            raise ValueError("%r: the model has no weight for a new column" % (name,))

    def new_column(self, kind):
        return part("weighted " + kind)(self.params)

    def untrained(self):
        return self.blank()

    def blank(self):
        """Its weights have no rows behind them, so `merge` at home counts them only once."""
        blank = super().blank()
        terms = self.terms_by_name().items()
        terms = {name: [weight, 0, offsets] for name, (weight, _, offsets) in terms}
        blank.state = {"messages": self.state["messages"], "scale": self.state.get("scale", 1)}
        blank.state["weights"] = {"terms": to_json(terms), "rows": 0, "recent": {}}
        blank.gaps = {name: {} for name in self.columns}
        return blank

    def terms_by_name(self):
        return from_json(self.state["weights"]["terms"])

    def learn(self, cells, values, label, weight):
        super().learn(cells, values, label, weight)
        for name, gaps in self.gaps.items():
            if name not in values:
                gaps[label] = gaps.get(label, 0) + weight

    def fade_class(self, label, factor):
        super().fade_class(label, factor)
        for gaps in self.gaps.values():
            if label in gaps:
                gaps[label] = faded(gaps[label], factor)

    def estimate(self, classes):
        scale, terms = self.state.get("scale", 1), self.terms_by_name()
        columns = {name: column for name, column in self.columns.items() if column.statistics}
        gapped = [name for name in columns if self.gaps[name]]
        term_count = len(gapped) + sum([column.term_count for column in columns.values()])
        words = sum([len(each.known) for each in self.columns.values() if each.kind == "text"])
        doubt = DOUBTED_ROWS / (sum(self.weights.values()) * scale + DOUBTED_ROWS)
        trust = max(1 - doubt, 1e-9) / max(term_count + words, 1) ** doubt

        def weights_of(name):
            weight, _, offsets = terms.get(name) or (1 / sqrt(term_count or 1), 0, {})
            shared, offsets = 0 if name == INTERCEPT else weight, from_json(offsets)
            return [trust * (shared + offsets.get(label, 0)) for label in classes]

        for name, column in columns.items():
            key = "message" if name is None else name
            column.term_weights = [weights_of((key, j)) for j in range(column.term_count)]
            column.scale = scale
            if HAS_SMALL_HEAP:  # Estimates made amid garbage would leave it in small pieces.
                gc.collect()
            column.estimate(classes)
        self.gap_terms, totals = {}, [self.weights[label] for label in classes]
        for name in gapped:
            missing = [self.gaps[name].get(label, 0) for label in classes]
            present = [max(total - count, 0) for total, count in zip(totals, missing)]
            logs = [category_term(counts, totals, scale) for counts in (missing, present)]
            self.gap_terms[name] = logs + [weights_of((name, "gap"))]
        return [sum(pair) for pair in zip(self.log_priors(classes), weights_of(INTERCEPT))]

    def add_logs(self, values, scores):
        """In a column that has had gaps, it is evidence too whether a cell is missing."""
        counted = {name: x for name, x in values.items() if self.columns[name].statistics}
        has_evidence = super().add_logs(counted, scores)
        for name, (if_missing, if_present, weights) in self.gap_terms.items():
            add_weighted(if_present if name in values else if_missing, weights, scores)
        return has_evidence or bool(self.gap_terms)

    def saved(self):
        """pynb takes no column without values, so a blank model keeps those in its metadata."""
        data = super().saved()
        empty = [entry for entry in data["columns"] if not any(entry["by_class"])]
        data["columns"] = [entry for entry in data["columns"] if any(entry["by_class"])]
        if empty:
            data["metadata"] = dict(self.metadata_, empty_columns=empty)
        names = [entry["name"] for entry in data["columns"]]
        gaps = {name: to_json(self.gaps[name]) for name in names if self.gaps[name]}
        if gaps:
            data["state"] = dict(self.state, gaps=to_json(gaps))
        return data

    def load(self, data):
        if data["state"]["messages"]:
            self.header = part("messages")({})
        data["columns"] = data["metadata"].pop("empty_columns", []) + data["columns"]
        super().load(data)
        saved, self.gaps = from_json(self.state.pop("gaps", {})), {}
        for name, column in self.columns.items():
            all_rows = {} if name is None else dict(self.weights)
            self.gaps[name] = from_json(saved.get(name, {})) if column.statistics else all_rows


PARTS["CalibratedNB"] = CalibratedNB
