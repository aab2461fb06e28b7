"""Made-up rows that suit `GaussianNB` perfectly: a round cloud of points for each class."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..errors import PynbError
from ..inputs.values import whole_number
from .numpy_random import NumpyRandom

DEFAULT_CENTER_COUNT = 3  # as in scikit-learn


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
    """Return rows that are scattered normally round some centers, and each row's center, from 0.

    n_samples (int or list of int, default 100): the number of rows in all, or for each center.
    n_features (int, default 2): the number of columns, unless `centers` gives the points.
    centers (int or list of points, default None): how many centers to draw, or the centers
        themselves. None draws three, or one for each entry of `n_samples`.
    cluster_std (float or list of float, default 1.0): the standard deviation round every center,
        or round each.
    center_box (pair of floats, default (-10.0, 10.0)): the range in which centers are drawn.
    shuffle (bool, default True): whether to mix the rows. Otherwise they come center by center.
    random_state (int, default None): a seed, which gives the same rows on every call.

    >>> X, y = make_blobs(n_samples=100, centers=2, n_features=2, random_state=1)
    >>> [round(x, 8) for x in X[0]], y[0]
    ([-0.79415228, 2.10495117], 0)
    """
    generator = NumpyRandom(random_state)
    if centers is None:
        centers = len(n_samples) if isinstance(n_samples, Iterable) else DEFAULT_CENTER_COUNT
    if not isinstance(centers, Iterable):
        centers = random_centers(centers, n_features, center_box, generator)
    if len({len(center) for center in centers}) != 1:
        raise PynbError("centers must be one or more points of the same length")

    sizes = n_samples if isinstance(n_samples, Iterable) else even_sizes(n_samples, len(centers))
    deviations = cluster_std if isinstance(cluster_std, Iterable) else [cluster_std] * len(centers)
    if not len(sizes) == len(deviations) == len(centers) or min(*sizes, *deviations) < 0:
        expected = f"0 or more for each of {len(centers)} centers"
        raise PynbError(f"n_samples and cluster_std must be {expected}")

    normals = generator.normals()
    X = []
    y = []
    for label, (center, size, deviation) in enumerate(zip(centers, sizes, deviations)):
        for _ in range(size):
            X.append([mean + deviation * next(normals) for mean in center])
            y.append(label)
    if not shuffle:
        return X, y
    order = generator.permutation(range(len(y)))
    return [X[row] for row in order], [y[row] for row in order]


def random_centers(
    count: int, n_features: int, box: tuple[float, float], generator: NumpyRandom
) -> list[list[float]]:
    count = whole_number("centers", count)
    width = whole_number("n_features", n_features)
    return [[generator.uniform(*box) for _ in range(width)] for _ in range(count)]


def even_sizes(n_samples: int, center_count: int) -> list[int]:
    """The rows of each center. The first centers get those that are left over.

    >>> even_sizes(11, 3)
    [4, 4, 3]
    """
    size, left_over = divmod(whole_number("n_samples", n_samples), center_count)
    return [size + 1] * left_over + [size] * (center_count - left_over)
