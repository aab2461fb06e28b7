"""R. A. Fisher's irises: fifty flowers of each of three species, measured in centimetres."""

from __future__ import annotations

import pkgutil

IRIS_COLUMNS = ["sepal length", "sepal width", "petal length", "petal width"]
IRIS_SPECIES = ["setosa", "versicolor", "virginica"]


def load_iris() -> tuple[list[list[float]], list[int]]:
    """Return the measurements of 150 flowers, and the species of each.

    A row is in the order of `IRIS_COLUMNS`, and a species is a position in `IRIS_SPECIES`.

    >>> X, y = load_iris()
    >>> X[0], IRIS_SPECIES[y[0]]
    ([5.1, 3.5, 1.4, 0.2], 'setosa')
    """
    data = pkgutil.get_data(__name__, "iris.csv")  # This reads from a zipped package too.
    assert data is not None
    _credit, _header, *lines = data.decode().splitlines()
    X = []
    y = []
    for line in lines:
        *measurements, species = line.split(",")
        X.append([float(cell) for cell in measurements])
        y.append(IRIS_SPECIES.index(species))
    return X, y
