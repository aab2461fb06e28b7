"""Keeping only the words or count features that say most about the class."""

from __future__ import annotations

from math import log

from ..errors import PynbError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Counts, Key, Summary
    from .training import Training


def log_likelihood(count: float, total: float) -> float:
    """Of a feature that came `count` times out of `total`, at just that rate."""
    rest = total - count
    return count * (log(count) - log(total)) + rest * log(rest / total) if count > 0 and rest > 0 else 0.0


def information_gains(bags: list[Summary]) -> Counts:
    """How much better a rate for each class fits each feature than one rate for all."""
    apart: Counts = {}
    pooled: Counts = {}
    for bag in bags:
        for feature, count in bag["counts"].items():
            apart[feature] = apart.get(feature, 0) + log_likelihood(count, bag["total"])
            pooled[feature] = pooled.get(feature, 0) + count
    total = sum([bag["total"] for bag in bags])
    return {feature: fit - log_likelihood(pooled[feature], total) for feature, fit in apart.items()}


def prune(training: Training, n: int, hidden: Any) -> None:
    """`hidden(feature)` says whether the model's settings leave a feature out anyway."""
    bags: dict[Key, list[Summary]] = {}
    for label in training.classes:
        for column, bag in training.likelihood.bags_in(training.summaries[label]).items():
            bags.setdefault(column, []).append(bag)
    if not bags:
        raise PynbError("pruning keeps some words or count features, and this model has none")
    features: list[tuple[Key, Key]] = []
    ranking = []
    for column in bags:
        for feature, gain in information_gains(bags[column]).items():
            # Rounded, and then by spelling, so that the order of the rows does not break ties.
            ranking.append((hidden(feature), -float(f"{gain:.9g}"), repr((column, feature)), len(features)))
            features.append((column, feature))
    columns = training.columns
    if n >= (len(columns.known) if training.likelihood.reader.sparse else len(features)):
        return
    kept: dict[Key, set[Key]] = {column: set() for column in bags}
    for entry in sorted(ranking)[:n]:
        column, feature = features[entry[-1]]
        kept[column].add(feature)
    # In a full table of counts, a dropped column would come back with the next row, and drown the rest.
    is_table = columns.width or min(columns.mentions.values() or [0]) >= sum(training.weights.values()) * (
        1 - 1e-9
    )
    keep_only(training, kept, "closed" if training.likelihood.reader.sparse and is_table else "open")


def keep_only(training: Training, kept: dict[Key, Any], how: str) -> None:
    likelihood, columns = training.likelihood, training.columns
    training.summaries = {label: likelihood.keeping(each, kept) for label, each in training.summaries.items()}
    if likelihood.reader.sparse:
        known = columns.known
        columns.known = {key: key if columns.width else known[key] for key in kept[None] if key in known}
        columns.mentions = {key: weight for key, weight in columns.mentions.items() if key in columns.known}
    else:
        columns.categories.update({column: {word: word for word in words} for column, words in kept.items()})
    columns.pruned = "closed" if columns.pruned == "closed" else how
    columns.reorder()
