"""The moments of many values, with C doing the looping. They serve only speed."""

from __future__ import annotations

from math import dist, fsum, isfinite, sqrt

from ...errors import Declined
from ...hints import Array, Cells, Sequence, Weights
from ...inputs.values import LARGEST_VALUE, plain_sum
from .fingerprint import Fingerprint
from .moments import FIRST_VALUES, MANY_VALUES, Moments, are_equal, mostly_repeats

# The rounding of a plain sum grows with the mean. Against the spread, up to the first of these it
# does not show; up to the second, `fsum` cures it; and beyond, only the plain way is precise.
NEAR_ZERO = 100
FURTHEST_FROM_ZERO = 1e7
LEAST_DISTANCE = 1e-140  # whose square still has all its digits

FEW_DIFFERING = 16  # values that differ from the rest of their column, and so may all be forgotten


def list_moments(cells: Cells, weights: Weights) -> Moments:
    """The squared deviations are the squared distance from the values to (mean, mean, …).

    Any weights must be equal, as they are if they come from the rows' class.
    """
    if weights and not are_equal(weights):
        raise Declined
    values = cells
    total = plain_sum(values)
    if not isfinite(total):  # Perhaps for its gaps.
        values = [x for x in cells if x is not None and (type(x) is not float or x == x)]
        total = plain_sum(values)
    count = len(values)
    if not isfinite(total) or count < MANY_VALUES or mostly_repeats(values):
        raise Declined
    mean = total / count
    distance = dist(values, (mean,) * count)
    offset = abs(mean) * sqrt(count)  # the distance of (mean, mean, …) from 0
    if not LEAST_DISTANCE + offset / FURTHEST_FROM_ZERO < distance < LARGEST_VALUE - abs(mean):
        raise Declined
    if weights or offset > NEAR_ZERO * distance:  # `forget` expects little rounding of light rows.
        mean = fsum(values) / count
    squares = distance * distance
    if weights:
        if weights[0] * squares < LEAST_DISTANCE**2:
            raise Declined
        return Moments(weights[0] * count, mean, weights[0] * squares)
    if not are_whole(values):
        return Moments(float(count), mean, squares)
    return Moments(float(count), mean, squares, Fingerprint.of_whole_numbers(count, mean, squares))


def are_whole(values: Cells) -> bool:
    for x in values:  # noqa: SIM110  # Most columns fail at once, before `all` would have begun.
        if x % 1:
            return False
    return True


def array_moments(array: Array) -> list[Moments | None]:
    """The moments of each column of a NumPy array; or None where the plain way must do it.

    That is so for a column that has gaps, is nearly constant, or has too little spread to square.
    """
    rows = array.astype("f8", copy=False)
    count = float(len(rows))
    ones = rows[:, 0].copy()  # A product with ones sums the columns sooner than `sum` does.
    ones[:] = 1
    origin, may_repeat = common_values(rows)
    deviations = rows - origin  # A column of one value is now exactly 0.
    differing = dict(zip(may_repeat.tolist(), (ones @ (deviations[:, may_repeat] != 0)).tolist()))
    shift = ones @ deviations / count
    deviations -= shift
    deviations *= deviations
    means = (origin + shift).tolist()
    all_squares = (ones @ deviations).tolist()
    whole = whole_columns(rows)
    return [
        column_moments(count, mean, squares, differing.get(position, count), position in whole)
        for position, (mean, squares) in enumerate(zip(means, all_squares))
    ]


def common_values(rows: Array) -> tuple[Array, Array]:
    """Each column's commonest value in three of the rows, and the columns where two are equal."""
    first = rows[0]
    middle = rows[len(rows) // 2]
    last = rows[-1]
    common = first.copy()
    common[middle == last] = last[middle == last]
    [may_repeat] = ((first == middle) | (middle == last) | (first == last)).nonzero()
    return common, may_repeat


def whole_columns(rows: Array) -> set[int]:
    [likely] = (rows[0] == rows[0].round()).nonzero()
    cells = rows[:, likely]
    return set(likely[(cells == cells.round()).all(0)].tolist())


def column_moments(
    count: float, mean: float, squares: float, differing: float, is_whole: bool
) -> Moments | None:
    """`differing` is how many values differ from the column's commonest, or all if unknown."""
    if not isfinite(mean):
        return None
    if not differing:
        return Moments(count, mean, 0.0, Fingerprint.of([mean], [count]))
    if squares <= LEAST_DISTANCE**2:
        return None
    if is_whole:
        return Moments(count, mean, squares, Fingerprint.of_whole_numbers(count, mean, squares))
    return Moments(count, mean, squares) if differing > FEW_DIFFERING else None


def weighted_array_moments(array: Array, weights: Sequence[float]) -> list[Moments | None]:
    """As `array_moments`, but with the steps of `moments_of`, as weights may be very unequal."""
    columns = array.T.astype("f8", order="C")  # NumPy sums most precisely along a row.
    row_weights = columns[0].copy()
    row_weights[:] = weights
    weight = fsum(weights)

    def weighted_sums(terms: Array) -> Array:
        return (terms * row_weights).sum(1, keepdims=True)

    means = weighted_sums(columns) / weight
    means += weighted_sums(columns - means) / weight
    all_squares = weighted_sums((columns - means) ** 2)
    first_values = columns[:, :FIRST_VALUES].tolist()

    by_column: list[Moments | None] = []
    for [mean], [squares], first in zip(means.tolist(), all_squares.tolist(), first_values):
        needs_fingerprint = len(weights) < MANY_VALUES or mostly_repeats(first)
        is_precise = squares > LEAST_DISTANCE**2  # A gap makes it NaN, and so false.
        if is_precise and not needs_fingerprint:
            by_column.append(Moments(weight, mean, squares))
        else:
            by_column.append(None)
    return by_column
