"""Data to practise on, and ways to split and scale it.

For an integer `random_state` the rows are scikit-learn's own, so its tutorials can be followed without NumPy.
"""

from __future__ import annotations

import math
import pkgutil
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from numbers import Integral, Real
from typing import Any

from ..cells import as_number, whole_number
from ..classifier.training import as_label, by_class, sorted_labels
from ..errors import PynbError, in_row

IRIS_COLUMNS = ["sepal length", "sepal width", "petal length", "petal width"]
IRIS_SPECIES = ["setosa", "versicolor", "virginica"]


def load_iris() -> tuple[list[list[float]], list[int]]:
    """Fisher's 150 flowers: measurements in `IRIS_COLUMNS` order, and positions in `IRIS_SPECIES`.

    >>> X, y = load_iris()
    >>> X[0], IRIS_SPECIES[y[0]]
    ([5.1, 3.5, 1.4, 0.2], 'setosa')
    """
    _credit, _header, *lines = (pkgutil.get_data(__name__, "iris.csv") or b"").decode().splitlines()
    rows = [line.split(",") for line in lines]
    return [[float(cell) for cell in row[:-1]] for row in rows], [IRIS_SPECIES.index(row[-1]) for row in rows]


def make_blobs(
    n_samples: int | Sequence[int] = 100,
    n_features: int = 2,
    *,
    centers: int | Sequence[Sequence[float]] | None = None,
    cluster_std: float | Sequence[float] = 1.0,
    center_box: tuple[float, float] = (-10.0, 10.0),
    shuffle: bool = True,
    random_state: int | None = None,
) -> tuple[list[list[float]], list[int]]:
    """Rows scattered normally round some centers, and the number of each row's center.

    >>> X, y = make_blobs(n_samples=100, centers=2, n_features=2, random_state=1)
    >>> [round(x, 8) for x in X[0]], y[0]
    ([-0.79415228, 2.10495117], 0)
    """
    rng = _NumpyRandom(random_state)
    if centers is None:
        centers = len(n_samples) if isinstance(n_samples, Iterable) else 3
    if not isinstance(centers, Iterable):
        columns = range(whole_number("n_features", n_features))
        centers = [
            [rng.uniform(*center_box) for _ in columns] for _ in range(whole_number("centers", centers))
        ]
    if len({len(center) for center in centers}) != 1:
        raise PynbError("centers must be one or more points of the same length")
    if not isinstance(n_samples, Iterable):
        each, spare = divmod(whole_number("n_samples", n_samples), len(centers))
        n_samples = [each + (label < spare) for label in range(len(centers))]
    if not isinstance(cluster_std, Iterable):
        cluster_std = [cluster_std] * len(centers)
    if not len(n_samples) == len(cluster_std) == len(centers) or min(*n_samples, *cluster_std) < 0:
        raise PynbError(
            f"n_samples and cluster_std need a value of 0 or more for each of {len(centers)} centers"
        )

    normals = rng.normals()
    y = [label for label, size in enumerate(n_samples) for _ in range(size)]
    X = [[mean + cluster_std[label] * next(normals) for mean in centers[label]] for label in y]
    order = rng.permutation(range(len(y))) if shuffle else range(len(y))
    return [X[i] for i in order], [y[i] for i in order]


def train_test_split(
    *arrays: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: int | None = None,
    shuffle: bool = True,
    stratify: Iterable[Any] | None = None,
) -> list[Any]:
    """A training part and a test part of each array. A size is a share, or a number of rows.

    >>> train_test_split("abcde", range(5), test_size=2, random_state=0)
    [['b', 'd', 'e'], ['c', 'a'], [1, 3, 4], [2, 0]]
    """
    labels = [] if stratify is None else [list(stratify)]
    tables = [_indexable(array) for array in arrays]
    n_rows = _shared_length(*tables, *labels)
    n_train, n_test = _split_sizes(n_rows, train_size, test_size)
    rng = _NumpyRandom(random_state)
    if labels and not shuffle:
        raise PynbError("stratify needs shuffle=True")
    if labels:
        train, test = _stratified_split(labels[0], n_train, n_test, rng)
    elif shuffle:
        order = rng.permutation(range(n_rows))
        train, test = order[n_test : n_test + n_train], order[:n_test]
    else:
        train, test = list(range(n_train)), list(range(n_train, n_train + n_test))
    return [_take(table, part) for table in tables for part in (train, test)]


def stratified_folds(y: Iterable[Any], n_splits: int = 5, random_state: int | None = None) -> list[list[int]]:
    """The row numbers of each fold, with the classes spread evenly. Rows are shuffled only given a seed.

    >>> stratified_folds("aaaabb", 2)
    [[0, 1, 4], [2, 3, 5]]
    """
    members = _members(y)
    largest = max(map(len, members.values()), default=0)
    if not 2 <= whole_number("the number of folds", n_splits) <= largest:
        raise PynbError(f"the folds must number from 2 to the largest class's {largest} rows, not {n_splits}")
    rng = _NumpyRandom(random_state)
    folds: list[list[int]] = [[] for _ in range(n_splits)]
    dealt = 0
    for rows in members.values():
        places = sorted((dealt + i) % n_splits for i in range(len(rows)))
        for row, place in zip(rows, places if random_state is None else rng.permutation(places)):
            folds[place].append(row)
        dealt += len(rows)
    return [sorted(fold) for fold in folds]


def standardize(X: Iterable[Any], like: Iterable[Any] | None = None) -> list[Any]:
    """Each column less its mean, over its deviation; both are taken from `like` if it is given.

    Rows are lists or dicts. Missing cells stay missing, and a column without spread is only shifted.

    >>> standardize([[1, 5], [3, 5], [None, 5]])
    [[-1.0, 0.0], [1.0, 0.0], [None, 0.0]]
    """
    rows = _rows(X)
    columns: dict[Any, list[float]] = {}
    for number, row in enumerate(rows if like is None else _rows(like)):
        for key, value in _numbers(number, row):
            columns.setdefault(key, []).append(value)
    scales = {key: _mean_and_deviation(values) for key, values in columns.items()}
    for number, row in enumerate(rows):
        for key, value in _numbers(number, row):
            if key not in scales:
                raise PynbError(f"row {number}, column {key!r}: `like` has no values to scale {value!r} by")
            mean, deviation = scales[key]
            row[key] = (value - mean) / deviation
    return rows


def _rows(X: Any) -> list[Any]:
    """A copy of each row, as a dict or a list."""
    try:
        rows = X.to_dict("records") if hasattr(X, "iloc") else X
        copies = [dict(row) if isinstance(row, Mapping) else list(row) for row in rows]
    except TypeError:
        raise PynbError("expected rows, each a list or a dict; for one row, pass [row]") from None
    if len({len(row) for row in copies if isinstance(row, list)}) > 1:
        raise PynbError("the rows differ in length")
    return copies


def _numbers(number: int, row: Any) -> Iterator[tuple[Any, float]]:
    for key, value in row.items() if isinstance(row, dict) else enumerate(row):
        try:
            if as_number(key, value) is not None:
                yield key, float(value)
        except PynbError as error:
            raise in_row(number, error) from None


def _mean_and_deviation(values: list[float]) -> tuple[float, float]:
    if min(values) == max(values):  # Arithmetic would give [0.1] * 3 a spread above zero.
        return values[0], 1.0
    mean = math.fsum(values) / len(values)
    return mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values))


def _indexable(array: Any) -> Any:
    if hasattr(array, "tocsr"):
        return array.tocsr()
    return array if hasattr(array, "shape") else list(array)


def _take(table: Any, rows: list[int]) -> Any:
    """Some rows of a list, array, sparse matrix or frame, as the same type."""
    return [table[i] for i in rows] if isinstance(table, list) else getattr(table, "iloc", table)[rows]


def _shared_length(*tables: Any) -> int:
    lengths = [len(table) if isinstance(table, list) else int(table.shape[0]) for table in tables]
    if len(set(lengths)) != 1 or not lengths[0]:
        raise PynbError(f"the inputs must hold the same number of rows, above 0, but hold {lengths}")
    return lengths[0]


def _sorted_labels(labels: Iterable[Any]) -> list[Any]:
    return sorted_labels([as_label(label, {}) for label in dict.fromkeys(labels)])


def _members(y: Iterable[Any]) -> dict[Any, list[int]]:
    """The row numbers of each class, in order of first appearance."""
    return by_class(y, count())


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
    y: list[Any], n_train: int, n_test: int, rng: _NumpyRandom
) -> tuple[list[int], list[int]]:
    members = _members(y)
    classes = [members[label] for label in _sorted_labels(members)]
    sizes = [len(rows) for rows in classes]
    if min(sizes) < 2 or min(n_train, n_test) < len(classes):
        raise PynbError(f"stratify needs 2 rows of every class, and {len(classes)} rows in each part")
    train_sizes = _apportion(sizes, n_train, rng)
    test_sizes = _apportion([size - taken for size, taken in zip(sizes, train_sizes)], n_test, rng)
    train, test = [], []
    for rows, for_train, for_test in zip(classes, train_sizes, test_sizes):
        shuffled = rng.permutation(rows)
        train += shuffled[:for_train]
        test += shuffled[for_train : for_train + for_test]
    return rng.permutation(train), rng.permutation(test)


def _apportion(sizes: list[int], seats: int, rng: _NumpyRandom) -> list[int]:
    """Share out seats in proportion to sizes, by largest remainder, drawing lots between equals."""
    total = sum(sizes)
    quotas = [size / total * seats for size in sizes]
    shares = [math.floor(quota) for quota in quotas]
    for _, tied in sorted(_members(quota % 1 for quota in quotas).items(), reverse=True):
        spare = seats - sum(shares)
        if not spare:
            break
        for winner in rng.permutation(tied)[:spare]:
            shares[winner] += 1
    return shares


class _NumpyRandom:
    """The draws of NumPy's `RandomState`. Python has the same Mersenne Twister, but seeds it differently."""

    def __init__(self, seed: Any) -> None:
        self.twister = random.Random()
        self.uniform = self.twister.uniform
        if seed is None:
            return
        if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**32:
            raise PynbError(f"a seed is a whole number from 0 to 2**32 - 1, not {seed!r}")
        state = [int(seed)]
        for i in range(1, 624):
            state.append((1812433253 * (state[-1] ^ (state[-1] >> 30)) + i) % 2**32)
        self.twister.setstate((3, (*state, len(state)), None))

    def normals(self) -> Iterator[float]:
        """Marsaglia's polar method: each point in the unit circle gives two values."""
        while True:
            x, y = self.uniform(-1, 1), self.uniform(-1, 1)
            square = x * x + y * y
            if 0 < square < 1:
                scale = math.sqrt(-2 * math.log(square) / square)
                yield scale * y
                yield scale * x

    def permutation(self, values: Iterable[int]) -> list[int]:
        """A Fisher-Yates shuffle that takes a draw's low bits, where Python's takes the high ones."""
        shuffled = list(values)
        for i in range(len(shuffled) - 1, 0, -1):
            j, mask = i + 1, (1 << i.bit_length()) - 1
            while j > i:
                j = self.twister.getrandbits(32) & mask
            shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
        return shuffled
