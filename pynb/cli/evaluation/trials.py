"""Three ways to hold rows back for a test: shuffled folds, later rows, and a second table."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...classifier import Classifier
from ...datasets import stratified_folds
from ...errors import PynbError
from ...hints import Row
from ..table.dates import TimeOrder
from ..table.reading import Examples

NewModel = Callable[[], Classifier]

DEFAULT_FOLDS = 5
# Folds or stretches this large are learned once each, to save time. On smaller ones, the weights
# that `CalibratedNB` finds part by part would be worse than those of one fit to all the parts.
LARGE_PART = 800  # rows


class Trial(NamedTuple):
    """A model, and rows that were held back from it."""

    model: Classifier
    test: Examples
    is_copy: list[bool]  # for each tested row, whether the model has learned one with equal cells


# Shuffled folds


def shuffled_folds(examples: Examples, n_folds: int | None, seed: int) -> list[Examples]:
    """The folds of scikit-learn's shuffled `StratifiedKFold`. A tiny table gets as many as fit."""
    largest_class = max(Counter(examples.labels).values())
    if largest_class < 2:
        raise PynbError("every class has only one row, so no row is left to test it on")
    if n_folds is None:
        n_folds = min(DEFAULT_FOLDS, largest_class)
    if not 2 <= n_folds <= largest_class:
        raise PynbError(
            f"--folds must be from 2 to the largest class's {largest_class:,} rows, not {n_folds}"
        )
    return [_some(examples, fold) for fold in stratified_folds(examples.labels, n_folds, seed)]


def on_folds(new_model: NewModel, folds: list[Examples]) -> Iterator[Trial]:
    """Each fold, with a model of all the others."""
    if _are_large(folds):
        models = _merged_from_others([new_model().fit(fold.rows, fold.labels) for fold in folds])
    else:
        models = _fitted_on_others(new_model, folds)
    copied = _rows_in_several(folds)
    for fold, model in zip(folds, models):
        yield Trial(model, fold, _are_among(fold.rows, copied))


def _rows_in_several(folds: list[Examples]) -> set[Row]:
    in_any: set[Row] = set()
    in_several: set[Row] = set()
    for fold in folds:
        distinct = set(fold.rows)
        in_several |= distinct & in_any
        in_any |= distinct
    return in_several


def _fitted_on_others(new_model: NewModel, folds: list[Examples]) -> Iterator[Classifier]:
    for held_back in folds:
        yield _fitted_on(new_model, [fold for fold in folds if fold is not held_back])


def _merged_from_others(models: list[Classifier]) -> Iterator[Classifier]:
    """For each model, all the others merged. Running totals from both ends save most merges."""
    up_to = list(accumulate(models[:-1], _merge))  # up_to[k] is of the models 0 to k
    after = list(accumulate(reversed(models[1:]), _merge))
    after.reverse()  # after[k] is of the models from k + 1 on
    yield after[0]
    for k in range(1, len(models) - 1):
        yield up_to[k - 1].merge(after[k])
    yield up_to[-1]


def _merge(first: Classifier, second: Classifier) -> Classifier:
    return first.merge(second)


# Later rows


def stretches_of_time(examples: Examples, order: TimeOrder, n_folds: int | None) -> list[Examples]:
    """The rows from early to late, in `n_folds` + 1 stretches of about equal size.

    Rows of one day have much in common, so a day stays in one stretch. If the table has too few
    days for that, only rows of the very same time stay together. Few times give fewer stretches.
    """
    if n_folds is None:
        n_folds = DEFAULT_FOLDS
    elif not 2 <= n_folds < len(examples.rows):
        raise PynbError(f"--folds must be from 2 to {len(examples.rows) - 1:,}, not {n_folds}")
    by_time = sorted(range(len(order.times)), key=order.times.__getitem__)
    times = [order.times[row] for row in by_time]
    possible_cuts = _changes([time.date() for time in times])
    if len(possible_cuts) < n_folds:
        possible_cuts = _changes(times)
    even_cuts = [len(times) * k / (n_folds + 1) for k in range(1, n_folds + 1)]
    cuts = sorted({_nearest(possible_cuts, cut) for cut in even_cuts})
    return [_some(examples, by_time[start:end]) for start, end in zip([0, *cuts], [*cuts, None])]


def on_later_rows(new_model: NewModel, stretches: list[Examples]) -> Iterator[Trial]:
    """Each stretch but the first, with a model of all the earlier ones."""
    models: Iterator[Classifier]
    if _are_large(stretches):
        each_alone = (new_model().fit(stretch.rows, stretch.labels) for stretch in stretches[:-1])
        models = accumulate(each_alone, _merge)
    else:
        models = (_fitted_on(new_model, stretches[:k]) for k in range(1, len(stretches)))
    learned: set[Row] = set()
    for model, previous, stretch in zip(models, stretches, stretches[1:]):
        learned.update(previous.rows)
        yield Trial(model, stretch, _are_among(stretch.rows, learned))


def _changes(values: Sequence[object]) -> list[int]:
    """Where a new value starts.

    >>> _changes("aaabcc")
    [3, 4]
    """
    return [i for i in range(1, len(values)) if values[i] != values[i - 1]]


def _nearest(rising: list[int], target: float) -> int:
    above = bisect_left(rising, target)
    neighbours = rising[max(0, above - 1) : above + 1]
    return min(neighbours, key=lambda value: abs(value - target))


# A second table


def on_table(model: Classifier, training: Examples, test: Examples) -> Trial:
    return Trial(model, test, _are_among(test.rows, set(training.rows)))


# What they share


def _are_large(parts: list[Examples]) -> bool:
    return sum(len(part.rows) for part in parts) >= LARGE_PART * len(parts)


def _fitted_on(new_model: NewModel, parts: list[Examples]) -> Classifier:
    """A model that meets these rows in the order of the file, as `pynb train` would."""
    in_order = sorted(each for part in parts for each in zip(part.lines, part.rows, part.labels))
    _, rows, labels = zip(*in_order)
    return new_model().fit(rows, labels)


def _are_among(rows: list[Row], others: set[Row]) -> list[bool]:
    if not others:  # Then no row need be hashed.
        return [False] * len(rows)
    return [row in others for row in rows]


def _some(examples: Examples, chosen: list[int]) -> Examples:
    return Examples(
        rows=[examples.rows[i] for i in chosen],
        labels=[examples.labels[i] for i in chosen],
        lines=[examples.lines[i] for i in chosen],
        time_order=None,
    )
