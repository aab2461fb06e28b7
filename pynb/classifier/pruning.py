"""Keeping only the words or count features that say most about the class."""

from __future__ import annotations

from math import log

from ..errors import PynbError
from ..rows.sieve import sieve_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Callable, Counts, Iterable, Key, Summary
    from .training import Training

COMMON = 3  # A dropped feature with a lower count may return, as it is much like a new one.


def log_likelihood(count: float, total: float) -> float:
    """Of a feature that came `count` times out of `total`, at just that rate."""
    rest = total - count
    return count * (log(count) - log(total)) + rest * log(rest / total) if count > 0 and rest > 0 else 0.0


def information_gains(bags: list[Summary]) -> dict[Key, tuple[float, float]]:
    """For each feature, how much better a rate for each class fits it than one for all; and its count."""
    apart: Counts = {}
    pooled: Counts = {}
    for bag in bags:
        for feature, count in bag["counts"].items():
            apart[feature] = apart.get(feature, 0) + log_likelihood(count, bag["total"])
            pooled[feature] = pooled.get(feature, 0) + count
    total = sum([bag["total"] for bag in bags])
    return {
        feature: (fit - log_likelihood(pooled[feature], total), pooled[feature])
        for feature, fit in apart.items()
    }


def prune(training: Training, n: int, hidden: Any) -> None:
    """`hidden(feature)` says whether the model's settings leave a feature out anyway."""
    bags: dict[Key, list[Summary]] = {}
    for label in training.classes:
        for column, bag in training.likelihood.bags_in(training.summaries[label]).items():
            bags.setdefault(column, []).append(bag)
    if not bags:
        raise PynbError("pruning keeps some words or count features, and this model has none")
    columns, sparse = training.columns, training.likelihood.reader.sparse
    counts: dict[tuple[Key, Key], float] = {
        (None, key): weight for key, weight in columns.mentions.items() if sparse
    }
    gains: dict[tuple[Key, Key], float] = {}
    for column in bags:
        for feature, (gain, count) in information_gains(bags[column]).items():
            gains[column, feature] = gain
            counts[column, feature] = max(count, counts.get((column, feature), 0))
    if n >= (len(columns.known) if sparse else len(gains)):
        return
    # Rounded, and then by spelling, so that the order of the rows does not break ties.
    kept = set(sorted(gains, key=lambda key: (hidden(key[1]), -float(f"{gains[key]:.9g}"), repr(key)))[:n])
    keep_only(training, lambda column, feature: (column, feature) in kept, [feature for _, feature in kept])
    columns.dropped.append(
        sieve_of([key for key, count in counts.items() if count >= COMMON and key not in kept])
    )


def keep_only(training: Training, keeps: Callable[[Key, Key], bool], positions: Iterable[Key]) -> None:
    """`positions` has all those that may be kept, as a model's own may be too many to pass over."""
    likelihood, columns = training.likelihood, training.columns
    bags = {column for summary in training.summaries.values() for column in likelihood.bags_in(summary)}
    training.summaries = {
        label: likelihood.restricted(each, keeps) for label, each in training.summaries.items()
    }
    if likelihood.reader.sparse:
        known = {key: key for key in positions if key in columns.known} if columns.width else columns.known
        columns.known = {key: rank for key, rank in known.items() if keeps(None, key)}
        columns.mentions = {key: weight for key, weight in columns.mentions.items() if key in columns.known}
    for column in bags if not likelihood.reader.sparse else ():
        columns.categories[column] = {
            word: word for word in columns.categories.get(column, ()) if keeps(column, word)
        }
    columns.reorder()
