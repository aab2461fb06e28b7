"""How much of the training data's own text an exported file gives away.

Anyone who has the file can read its words and categories, which may be names or account numbers.
"""

from __future__ import annotations

from typing import NamedTuple

from ..classifier import Classifier
from ..fitted import Fitted
from ..store.document import to_document
from ..tables import Features, Lookup
from .saved_counts import vocabulary_of


class Revealed(NamedTuple):
    """The names of a model's counts are words too, as in a row such as {"goal": 3}."""

    words: int
    categories: int


def revealed_by_predictor(model: Classifier) -> Revealed:
    """A predictor holds only the features that are in use."""
    fitted = Fitted(model)
    words = 0
    categories = 0
    for table in fitted.tables():
        if isinstance(table, Lookup):
            categories += len(table.known)
        elif isinstance(table, Features) and table.source.tokenizer:
            words += len(table.known)
    return Revealed(words + named_counts(fitted), categories)


def revealed_by_learner(model: Classifier) -> Revealed:
    """A learner holds all that was counted, even the words that are below `min_count`."""
    words = 0
    categories = 0
    for column in to_document(model)["columns"]:
        if column["kind"] == "text":
            words += len(vocabulary_of(column))
        elif column["kind"] == "categorical":
            categories += len(vocabulary_of(column))
    return Revealed(words + named_counts(Fitted(model)), categories)


def named_counts(fitted: Fitted) -> int:
    return list(fitted.kinds.values()).count("count") if fitted.has_names else 0
