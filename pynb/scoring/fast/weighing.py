"""The logs of all of a table's features at once. Many have equal counts, and so share the work."""

from __future__ import annotations

from functools import cache
from itertools import repeat, zip_longest

from ...errors import Declined
from ...hints import Key, Logs, Sequence
from ...inputs.features.counts import Amounts
from ...tables import Counted, Features


def logs_by_position(table: Features) -> list[list[float]]:
    """What a count of 1 adds, by class and then by position in a row."""
    assert isinstance(table.source, Amounts)
    if not table.known:  # Then the smoothing is undefined.
        raise Declined
    features = table.source.features_in_order()
    by_class = weighed(table, features)
    exceptions = table.exceptions()
    for position, feature in enumerate(features):
        if feature in exceptions or feature not in table.known:
            logs = table.look_up(feature) or repeat(0.0)
            for own, log in zip(by_class, logs):
                own[position] = log
    return by_class


def weighed(table: Counted, features: Sequence[Key]) -> list[list[float]]:
    """What `table.weigh` makes of each feature's counts, by class and then by feature."""
    counts = [map(own.get, features, repeat(0)) for own in table.counts]
    if table.is_separable():
        log_of = logs_by_count(table)
        return [list(map(log_of[k].__getitem__, own)) for k, own in enumerate(counts)]
    by_feature: list[Logs] = list(map(cache(table.weigh), zip(*counts)))
    return [[logs[k] for logs in by_feature] for k in range(len(counts))]


def logs_by_count(table: Counted) -> list[dict[float, float]]:
    """For each class of a separable table, the log of every count that it has, and that of 0.

    No class's log depends on another's count. So one call weighs the first count of each class,
    the next call the second of each, and so on.
    """
    distinct = [list({0, *own.values()}) for own in table.counts]
    by_call = map(table.weigh, zip_longest(*distinct, fillvalue=0))
    by_class = zip(*by_call)
    return [dict(zip(counts, logs)) for counts, logs in zip(distinct, by_class)]
