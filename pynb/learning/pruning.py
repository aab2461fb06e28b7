"""Keeping only the words, count features and categories that say most about the class."""

from __future__ import annotations

from math import log
from typing import NamedTuple

from ..errors import PynbError
from ..hints import Counts, Key
from ..models.counted.bag import Bag
from ..models.counted.tally import Tally
from ..tables import Counted
from .counting import summed_counts
from .spellings import drop_unused_spellings
from .state import ModelState
from .undo import NoUndo

GAIN_DIGITS = 9  # that are compared, so that the order of the rows cannot break a tie


class Rank(NamedTuple):
    """Where a feature stands. Ranks sort from the most telling feature to the least."""

    is_too_rare: bool  # for `min_count`
    negative_gain: float
    spelling: str  # breaks a tie


def log_likelihood(count: float, total: float) -> float:
    """That of a feature that came `count` times out of `total`, if it comes at just that rate."""
    rest = total - count
    if count <= 0 or rest <= 0:
        return 0.0
    return count * (log(count) - log(total)) + rest * log(rest / total)


def information_gains(bags: list[Bag]) -> Counts:
    """For each feature, how much better a rate for each class fits it than one rate for all.

    That is its mutual information with the class, times the total count.
    """
    by_class = [
        {feature: log_likelihood(count, bag.total) for feature, count in bag.counts.items()}
        for bag in bags
    ]
    counts = summed_counts([bag.counts for bag in bags])
    total = sum([bag.total for bag in bags])
    return {
        feature: apart - log_likelihood(counts[feature], total)
        for feature, apart in summed_counts(by_class).items()
    }


def prune(state: ModelState, n: int) -> None:
    """In a copy of a state, keep n words or count features, and n categories in each column."""
    columns = [column for column in state.ordered_columns() if isinstance(column, Tally)]
    bags_of_features = [column for column in columns if column.kind in ("count", "text")]
    categorical = [column for column in columns if column.kind == "categorical"]
    if all(column.is_empty() for column in [*bags_of_features, *categorical]):
        what = "some words, count features or categories"
        raise PynbError(f"pruning keeps {what}, and this model has none")
    keep_best(state, bags_of_features, n)
    for column in categorical:
        keep_best(state, [column], n)
    drop_unused_spellings(state, NoUndo())
    for counts in bags_of_features:
        if counts.is_fixed and counts.kind == "count":  # Its features are the rows' own names.
            state.schema.names.fix(counts.known, NoUndo())
    state.after_pruning()


def keep_best(state: ModelState, columns: list[Tally], n: int) -> None:
    """Fix the vocabularies of these columns at n features in all, unless they have no more."""
    if sum([len(column.vocabulary()) for column in columns]) <= n:
        return
    best = ranked_features(columns)[:n]
    for column in columns:
        column.fix(dict.fromkeys(feature for key, feature in best if key == column.key))
        if column.features_in_use():
            require_defined(column, state)


def ranked_features(columns: list[Tally]) -> list[tuple[Key, Key]]:
    """Each feature after its column's key, from the most telling to the least."""
    ranks = {}
    for column in columns:
        in_use = column.features_in_use()
        for feature, gain in information_gains(list(column.statistics.values())).items():
            name = column.key, feature
            rounded_gain = float(f"{gain:.{GAIN_DIGITS}g}")
            ranks[name] = Rank(feature not in in_use, -rounded_gain, repr(name))
    return sorted(ranks, key=ranks.__getitem__)


def require_defined(column: Tally, state: ModelState) -> None:
    """With alpha=0, a class that is left with no feature has probabilities of 0 / 0.

    The smoothing refuses those, so it is tried now and not at the first prediction.
    """
    for table in column.tables(state.classes):
        if isinstance(table, Counted):
            table.weigh([0] * len(state.classes))
