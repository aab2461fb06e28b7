"""Splitting rows into a training part and a test part, or into folds."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from numbers import Integral, Real
from typing import Any

from ..cells import whole_number
from ..errors import PynbError, shown
from ..hints import Rows
from ..rows import by_class
from .containers import classes_of, indexable, listed, shared_length, take
from .numpy_random import NumpyRandom


def train_test_split(
    *arrays: Rows,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: int | None = None,
    shuffle: bool = True,
    stratify: Iterable[Hashable] | None = None,
) -> list[Any]:
    """A training part and a test part of each array. A size is a share, or a number of rows.

    >>> train_test_split("abcde", range(5), test_size=2, random_state=0)
    [['b', 'd', 'e'], ['c', 'a'], [1, 3, 4], [2, 0]]
    """
    labels = [] if stratify is None else [listed(stratify)]
    tables = [indexable(array) for array in arrays]
    n_rows = shared_length(*tables, *labels)
    n_train, n_test = _split_sizes(n_rows, train_size, test_size)
    rng = NumpyRandom(random_state)
    if labels and not shuffle:
        raise PynbError("stratify needs shuffle=True")
    if labels:
        train, test = _stratified_split(labels[0], n_train, n_test, rng)
    elif shuffle:
        order = rng.permutation(range(n_rows))
        train, test = order[n_test : n_test + n_train], order[:n_test]
    else:
        train, test = list(range(n_train)), list(range(n_train, n_train + n_test))
    return [take(table, part) for table in tables for part in (train, test)]


def stratified_folds(
    y: Iterable[Hashable], n_splits: int = 5, random_state: int | None = None
) -> list[list[int]]:
    """The row numbers of each fold, with the classes spread evenly. Rows are shuffled only given a seed.

    >>> stratified_folds("aaaabb", 2)
    [[0, 1, 4], [2, 3, 5]]
    """
    labels = listed(y)
    classes_of(labels)  # Refuses a missing label, and a list.
    members = _members(labels)
    largest = max(map(len, members.values()), default=0)
    if largest < 2:
        raise PynbError("no class has 2 rows, so there can be no folds; check that y holds the labels")
    if not 2 <= whole_number("the number of folds", n_splits) <= largest:
        raise PynbError(f"the folds must number from 2 to the largest class's {largest} rows, not {n_splits}")
    rng = NumpyRandom(random_state)
    folds: list[list[int]] = [[] for _ in range(n_splits)]
    dealt = 0
    for rows in members.values():
        places = sorted((dealt + i) % n_splits for i in range(len(rows)))
        for row, place in zip(rows, places if random_state is None else rng.permutation(places)):
            folds[place].append(row)
        dealt += len(rows)
    return [sorted(fold) for fold in folds]


def _members(y: list[Any]) -> dict[Any, list[int]]:
    """The row numbers of each class, in order of first appearance."""
    return by_class(y, list(range(len(y))))


def _split_sizes(n_rows: int, train_size: Any, test_size: Any) -> tuple[int, int]:
    asked = f"train_size={train_size!r} and test_size={test_size!r}"
    for size in (train_size, test_size):
        if not (
            size is None or isinstance(size, Integral) or (isinstance(size, Real) and 0 < float(size) < 1)
        ):
            raise PynbError(f"{asked}: a size is a whole number of rows, or a share between 0 and 1")
    if train_size is None and test_size is None:
        test_size = 0.25
    if test_size is not None and 0 < test_size < 1:
        test_size = math.ceil(test_size * n_rows)
    if train_size is not None and 0 < train_size < 1:
        train_size = math.floor(train_size * n_rows)
    n_train = n_rows - test_size if train_size is None else train_size
    n_test = n_rows - train_size if test_size is None else test_size
    if min(n_train, n_test) < 1 or n_train + n_test > n_rows:
        raise PynbError(f"{asked} do not split {n_rows} rows into two parts that each hold a row")
    return n_train, n_test


def _stratified_split(
    y: list[Any], n_train: int, n_test: int, rng: NumpyRandom
) -> tuple[list[int], list[int]]:
    labels, members = classes_of(y), _members(y)
    classes = [members[label] for label in labels]
    sizes = [len(rows) for rows in classes]
    if min(sizes) < 2:
        lone = shown(labels[sizes.index(1)])
        raise PynbError(f"stratify needs 2 rows of every class: {lone} has 1; drop it, or do not stratify")
    if min(n_train, n_test) < len(classes):
        raise PynbError(f"stratify needs a row for each of {len(classes)} classes in both parts; resize them")
    train_sizes = _apportion(sizes, n_train, rng)
    test_sizes = _apportion([size - taken for size, taken in zip(sizes, train_sizes)], n_test, rng)
    train, test = [], []
    for rows, for_train, for_test in zip(classes, train_sizes, test_sizes):
        shuffled = rng.permutation(rows)
        train += shuffled[:for_train]
        test += shuffled[for_train : for_train + for_test]
    return rng.permutation(train), rng.permutation(test)


def _apportion(sizes: list[int], seats: int, rng: NumpyRandom) -> list[int]:
    """Share out seats in proportion to sizes, by largest remainder, drawing lots between equals."""
    total = sum(sizes)
    quotas = [size / total * seats for size in sizes]
    shares = [math.floor(quota) for quota in quotas]
    for _, tied in sorted(_members([quota % 1 for quota in quotas]).items(), reverse=True):
        spare = seats - sum(shares)
        if not spare:
            break
        for winner in rng.permutation(tied)[:spare]:
            shares[winner] += 1
    return shares
