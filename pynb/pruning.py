"""Keeping only the words or count features that say most about the class."""

from __future__ import annotations

from math import log

from .cells import tally_counts
from .errors import PynbError
from .hints import Bag, Counts, Key
from .journal import Journal
from .training import Training


def log_likelihood(count: float, total: float) -> float:
    """Of a feature that came `count` times out of `total`, at just that rate."""
    rest = total - count
    return (
        count * (log(count) - log(total)) + rest * log(rest / total)
        if count > 0 and rest > 0
        else 0.0
    )


def information_gains(bags: list[Bag]) -> Counts:
    """For each feature, how much better a rate for each class fits it than one for all."""
    fits = [
        {key: log_likelihood(n, bag["total"]) for key, n in bag["counts"].items()} for bag in bags
    ]
    pooled, total = (
        tally_counts([bag["counts"] for bag in bags]),
        sum([bag["total"] for bag in bags]),
    )
    return {
        key: fit - log_likelihood(pooled[key], total) for key, fit in tally_counts(fits).items()
    }


def prune(training: Training, n: int) -> None:
    """Fix the vocabularies of a copy, at n features in all."""
    columns = [
        column for column in map(training.column, training.keys()) if hasattr(column, "source")
    ]
    if all(column.is_empty() for column in columns):
        raise PynbError("pruning keeps some words or count features, and this model has none")
    if n >= sum([len(column.vocabulary()) for column in columns]):
        return
    ranks: dict[tuple[Key, Key], tuple[bool, float, str]] = {}
    for column in columns:
        in_use, _ = column.in_use()
        for feature, gain in information_gains(list(column.statistics.values())).items():
            # Rounded, and then by spelling, so that the order of the rows does not break ties.
            rounded = float(f"{gain:.9g}")
            ranks[column.key, feature] = (
                feature not in in_use,
                -rounded,
                repr((column.key, feature)),
            )
    best = sorted(ranks, key=ranks.__getitem__)[:n]
    for column in columns:
        column.fix({feature for key, feature in best if key == column.key})
        training.columns[column.key] = column
        for table in column.tables(training.classes) if column.known else ():
            table.weigh([0] * len(training.classes))  # What is left must still define a model.
    if training.reader.sparse:
        header, kept = training.header, columns[0].known
        header.drop([name for name in header.ranks if name not in kept], Journal(needed=False))
        header.fixed = True
