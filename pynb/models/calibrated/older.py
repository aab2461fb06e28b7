"""A calibrated model of format 2, rewritten so that it answers as it did until it learns more."""

from __future__ import annotations

from math import sqrt

from ...hints import Counts, Json, Key
from ...store.checks import fields, read_key, read_list, read_mapping, read_number
from ...store.older import upgraded, words_in
from ...store.plain import restore
from .older_histogram import histogram_from_format_2
from .state import CalibratedState
from .weights import INTERCEPT, UNFITTED, TermWeight, TermWeights, trust_in

Document = dict[str, Json]  # parsed JSON, which is checked as it is read

# Text has since gained a third term.
OLD_TERM_COUNTS = {"gaussian": 2, "text": 2, "categorical": 1, "bernoulli": 1, "ignore": 0}
NEW_TERM = 2
# No file says how many rows its weights were fitted to. They may have been only the first few.
ASSUMED_ROWS = 500
ASSUMED_PRECISION = 0.1  # for each row
LARGEST_WEIGHT = 1e6


def from_format_2(data: Document, blank: CalibratedState) -> Document:
    """The same model in today's format."""
    state, has_messages, saved_weights = fields(data.get("state"), "kinds", "messages", "weights")
    old_weights = read_mapping(
        saved_weights, lambda weight: read_number(weight, -LARGEST_WEIGHT, LARGEST_WEIGHT)
    )
    # A class's summary maps each column to [its kind, its statistics].
    classes = read_list(data.get("classes"), lambda own: fields(own, "label", "weight", "summary"))
    labels = [read_key(label) for label, _, _ in classes]
    summaries = [read_mapping(summary, lambda entry: entry) for _, _, summary in classes]
    if has_messages:  # They were a table of one column, and are now like `TextNB`'s.
        blank.take_messages()
        bags = [summary.get("message", ["text", None]) for summary in summaries]
        entries = [dict(entry, summary=bag) for entry, bag in zip(data["classes"], bags)]
        data = dict(data, classes=entries)

    new = upgraded(dict(data, state=state), blank)
    for column in new["columns"]:
        if column["kind"] == "gaussian":
            separate_histogram(column, labels)
    new["state"].update(messages=has_messages, weights=UNFITTED.saved())

    # The weights depend on the counts, so a model is first made without them.
    model = type(blank)(blank.settings)
    restore(model, new)
    kinds = {column.key: column.kind for column in model.counted()}
    kinds = {"message": "text"} if has_messages else {**kinds, **model.given_kinds}
    term_count = sum([OLD_TERM_COUNTS[kind] for kind in kinds.values()]) or 1
    old_trust = trust_in(model.total_weight(), term_count + word_count(summaries, kinds))
    weights = converted_weights(old_weights, model, old_trust, 1 / sqrt(term_count))
    new["state"]["weights"] = weights.saved()
    return new


def separate_histogram(column: Document, labels: list[Key]) -> None:
    """Each class had a histogram of its own beside its moments. Now the column has one."""
    histograms = {}
    for k, statistics in enumerate(column["by_class"]):
        if statistics:
            moments, *histogram = fields(statistics, "moments", "shift", "cells", "counts")
            column["by_class"][k] = moments
            histograms[labels[k]] = histogram
    column["histogram"] = histogram_from_format_2(histograms).saved()


def word_count(summaries: list[dict[Key, Json]], kinds: dict[Key, str]) -> int:
    """The size of the vocabularies, in the spelling that the words then had."""
    words = set()
    for summary in summaries:
        for key, entry in summary.items():
            if kinds.get(key) == "text":
                words.update([(key, word) for word in words_in(entry[1])])
    return len(words)


def converted_weights(
    old: Counts, model: CalibratedState, old_trust: float, old_starting_weight: float
) -> TermWeights:
    """They make up for the change in trust, which the intercepts were then free of."""
    trust = model.terms().trust
    gain = old_trust / trust
    rows = min(model.total_weight(), ASSUMED_ROWS)
    precision = ASSUMED_PRECISION * rows
    intercepts = {label: old.get(("intercept", label), 0) / trust for label in model.classes}
    by_name = {INTERCEPT: TermWeight(0.0, precision, intercepts)}
    for name in model.terms().names:
        _, number = name
        value = 0 if number == NEW_TERM else old.get(("weight", *name), old_starting_weight)
        offsets = {label: gain * old.get(("tilt", *name, label), 0) for label in model.classes}
        by_name[name] = TermWeight(gain * value, precision, offsets)
    return TermWeights(by_name, rows, {})
