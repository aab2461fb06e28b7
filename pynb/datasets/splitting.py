"""Setting rows aside to test on. A split is *stratified* if each part has the classes' shares.

Random numbers are drawn in the order in which scikit-learn draws them, so a seed gives its split.
"""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, floor
from typing import NamedTuple

from ..errors import PynbError, shown
from ..hints import Container, Label, Labels, Rows
from ..inputs.lists import grouped, length
from ..inputs.values import plain, to_float, whole_number
from .containers import classes_of, in_step, listed, take
from .numpy_random import NumpyRandom

DEFAULT_TEST_SHARE = 0.25  # as in scikit-learn


class Split(NamedTuple):
    """The row numbers of the two parts."""

    train: list[int]
    test: list[int]


def train_test_split(
    *arrays: Rows,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: int | None = None,
    shuffle: bool = True,
    stratify: Labels | None = None,
) -> list[Container]:
    """Return a training part and a test part of each array, all split at the same rows.

    arrays (lists, arrays or data frames): usually X and y. The parts of an array or a frame keep
        its type, and those of any other iterable are lists.
    test_size (float or int, default None): a share of the rows, or a number of them. None takes
        what `train_size` leaves, or else a quarter.
    train_size (float or int, default None): likewise. None takes all that are not tested.
    random_state (int, default None): a seed, which gives the same split on every call.
    shuffle (bool, default True): whether to draw rows at random. Otherwise the first ones train.
    stratify (labels, default None): each row's label, to give both parts the same mix of classes.

    >>> train_test_split("abcde", range(5), test_size=2, random_state=0)
    [['b', 'd', 'e'], ['c', 'a'], [1, 3, 4], [2, 0]]
    """
    if stratify is None:
        tables = in_step(*arrays)
    else:
        *tables, labels = in_step(*arrays, listed(stratify))
    if not tables:
        raise PynbError("there is nothing to split; pass the rows, as in train_test_split(X, y)")
    n_rows = length(tables[0])
    generator = NumpyRandom(random_state)
    n_train, n_test = part_sizes(n_rows, train_size, test_size)

    if stratify is not None:
        if not shuffle:
            raise PynbError("stratify needs shuffle=True")
        split = stratified_split(labels, n_train, n_test, generator)
    elif shuffle:
        order = generator.permutation(range(n_rows))
        split = Split(train=order[n_test : n_test + n_train], test=order[:n_test])
    else:
        split = Split(train=list(range(n_train)), test=list(range(n_train, n_train + n_test)))
    return [take(table, rows) for table in tables for rows in (split.train, split.test)]


def part_sizes(n_rows: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    """The number of rows to train on, and to test on."""
    n_train = None if train_size is None else in_rows(train_size, n_rows, floor)
    if test_size is not None:
        n_test = in_rows(test_size, n_rows, ceil)
    elif n_train is not None:
        n_test = n_rows - n_train
    else:
        n_test = ceil(DEFAULT_TEST_SHARE * n_rows)
    if n_train is None:
        n_train = n_rows - n_test
    if n_train < 1 or n_test < 1 or n_train + n_test > n_rows:
        sizes = f"{train_size=} and {test_size=}"
        raise PynbError(f"{sizes} do not split {n_rows} rows into two parts with rows")
    return n_train, n_test


def in_rows(size: float, n_rows: int, to_whole: Callable[[float], int]) -> int:
    if isinstance(plain(size), int):
        return int(size)
    if not 0 < to_float(size) < 1:
        expected = "a whole number of rows, or a share between 0 and 1"
        raise PynbError(f"a size is {expected}, not {shown(size)}")
    return to_whole(size * n_rows)


def stratified_split(y: list[Label], n_train: int, n_test: int, generator: NumpyRandom) -> Split:
    by_class = dict(sorted(rows_by_class(y).items()))
    for label, rows in by_class.items():
        if len(rows) < 2:
            problem = f"{shown(label)} has 1; drop it, or do not stratify"
            raise PynbError(f"stratify needs 2 rows of every class: {problem}")
    if min(n_train, n_test) < len(by_class):
        needed = f"a row for each of {len(by_class)} classes in both parts"
        raise PynbError(f"stratify needs {needed}; resize them")

    sizes = [len(rows) for rows in by_class.values()]
    train_sizes = apportion(n_train, sizes, generator)
    sizes_left = [size - taken for size, taken in zip(sizes, train_sizes)]
    test_sizes = apportion(n_test, sizes_left, generator)
    train = []
    test = []
    for rows, train_size, test_size in zip(by_class.values(), train_sizes, test_sizes):
        shuffled = generator.permutation(rows)
        train += shuffled[:train_size]
        test += shuffled[train_size : train_size + test_size]
    return Split(generator.permutation(train), generator.permutation(test))


def apportion(n_rows: int, sizes: list[int], generator: NumpyRandom) -> list[int]:
    """Share out rows in proportion to the sizes, by the largest remainder method.

    Each size gets its quota, rounded down. The rows that are left go to those that lost most by
    that rounding, and lots are drawn between equals.

    >>> apportion(3, [6, 3, 1], NumpyRandom(0))  # The quotas are 1.8, 0.9 and 0.3.
    [2, 1, 0]
    """
    total = sum(sizes)
    quotas = [size / total * n_rows for size in sizes]
    shares = [floor(quota) for quota in quotas]
    by_remainder = grouped([quota % 1 for quota in quotas], range(len(sizes)))
    for remainder in sorted(by_remainder, reverse=True):
        left = n_rows - sum(shares)
        if not left:
            break
        for winner in generator.permutation(by_remainder[remainder])[:left]:
            shares[winner] += 1
    return shares


def stratified_folds(
    y: Labels, n_splits: int = 5, random_state: int | None = None
) -> list[list[int]]:
    """Return the row numbers of each fold, with every class spread evenly over the folds.

    y (labels): each row's label.
    n_splits (int, default 5): the number of folds.
    random_state (int, default None): a seed, to shuffle the rows. Without one, the first rows of
        each class go to the first fold.

    >>> stratified_folds("aaaabb", 2)
    [[0, 1, 4], [2, 3, 5]]
    """
    by_class = rows_by_class(listed(y))
    generator = NumpyRandom(random_state)
    largest = max(map(len, by_class.values()), default=0)
    if largest < 2:
        advice = "check that y holds the labels"
        raise PynbError(f"no class has 2 rows, so there can be no folds; {advice}")
    if not 2 <= whole_number("the number of folds", n_splits) <= largest:
        expected = f"from 2 to the largest class's {largest} rows"
        raise PynbError(f"the folds must number {expected}, not {n_splits}")

    # Places are dealt round the folds like cards, and each class goes on where the last stopped.
    folds: list[list[int]] = [[] for _ in range(n_splits)]
    dealt = 0
    for rows in by_class.values():
        places = sorted(turn % n_splits for turn in range(dealt, dealt + len(rows)))
        dealt += len(rows)
        if random_state is not None:
            places = generator.permutation(places)
        for row, place in zip(rows, places):
            folds[place].append(row)
    return [sorted(fold) for fold in folds]


def rows_by_class(y: list[Label]) -> dict[Label, list[int]]:
    """The row numbers of each class. The classes are in the order of their first rows."""
    classes_of(y)  # This refuses what cannot be a label.
    return grouped(y, range(len(y)))
