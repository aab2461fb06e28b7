"""The moments of what is left when rows are taken out: Chan's update, backwards.

    weight = weight₀ − weight₂                                   gap = mean₂ − mean₀
    mean = mean₀ − gap · weight₂ / weight
    squares = squares₀ − squares₂ − gap² · weight₂ · weight₀ / weight

Here 0 marks all the rows, and 2 those that go. The arithmetic is easy. The rest of this file
decides whether to believe it: the squares of [1, 2, 3, 1e9] hold no trace of the spread of the
first three values.
"""

from __future__ import annotations

from math import sqrt

from ...errors import never_learned, only_rounding
from ...hints import Key
from ...learning.counting import less
from .error_bound import EPSILON, ErrorBound
from .moments import Moments, pooled

TOLERANCE = 1e-6  # the relative error that a variance may have
PADDED_TOLERANCE = 0.01  # likewise, in a model that pads its variances, and so is not exact anyway

# Rows are called never learned only if they miss by so many times the error bound.
MARGIN = 4
MEAN_MARGIN = 100

LAST_VALUE_TOLERANCE = 1e-10  # of its own size, where no class has a spread to compare it with
TYPED_DIGITS = 9  # People seldom type more, so a value this short is likely the true one.


def separated(
    column: Key,
    total: Moments,
    part: Moments,
    is_unweighted: bool,
    other_classes: list[Moments],
    is_padded: bool = False,
) -> Moments | None:
    """The moments of the total less the part, or None if no row is left.

    `is_padded` says that the model pads each class's squares with the column's typical variance.

    >>> separated("x", Moments(3.0, 3.0, 14.0), Moments(1.0, 6.0, 0.0), True, [])
    Moments(weight=2.0, mean=1.5, squares=0.5)
    """
    weight = less(total.weight, part.weight, "column", column)
    if not weight:
        if not are_the_same_rows(total, part):
            raise never_learned("column", column)
        return None
    gap = part.mean - total.mean
    mean = total.mean - gap * (part.weight / weight)
    squares = total.squares - part.squares - gap * gap * part.weight * (total.weight / weight)

    fingerprint = None
    if total.fingerprint and part.fingerprint:
        fingerprint = total.fingerprint - part.fingerprint
    bound = bound_after(total, part, weight, mean)
    mean_error = bound.of_sum / weight
    squares_error = bound.of_squares_at(mean, mean_error)

    # Squares cannot be negative, and one row has none.
    is_one_row = is_unweighted and weight == 1
    has_spread = squares > MARGIN * squares_error
    if squares < -MARGIN * squares_error or (is_one_row and has_spread):
        raise never_learned("column", column)

    # The usual case: the spread that is left is far above the rounding.
    if squares * TOLERANCE >= squares_error > 0:
        return Moments(weight, mean, squares, fingerprint, bound)

    # Otherwise it is certain only if one value is left: by the fingerprint, or as one row is.
    value = fingerprint.only_value() if fingerprint else None
    if value is not None and not has_spread and abs(value - mean) <= MARGIN * mean_error:
        return Moments(weight, value, 0.0, fingerprint)
    if is_one_row and mean_error <= tolerable_error(mean, other_classes):
        value = likeliest_value(mean, mean_error, other_classes)
        bound = ErrorBound(bound.of_sum + abs(value - mean), 0.0, value)
        return Moments(weight, value, 0.0, error_bound=bound)

    # A padded variance needs less: the rounding need only be small beside the padding.
    if is_padded:
        if not has_spread:
            value = likeliest_value(mean, mean_error, other_classes)
            bound += ErrorBound(abs(value - mean) * weight, abs(squares), value)
            mean = value
            squares = 0.0
        left = Moments(weight, mean, squares, fingerprint, bound)
        if padding_hides(squares_error, left, other_classes):
            return left
    raise only_rounding("column", column)


def padding_hides(squares_error: float, left: Moments, other_classes: list[Moments]) -> bool:
    """Whether the error is small beside the padded squares, or all classes now have one value."""
    classes = [left, *other_classes]
    whole = pooled(classes)
    if other_classes and not whole.squares:  # The column says nothing.
        return True
    typical_variance = sum([each.squares for each in classes]) / whole.weight
    return squares_error <= PADDED_TOLERANCE * (left.squares + typical_variance)


def bound_of(moments: Moments) -> ErrorBound:
    if moments.error_bound:
        return moments.error_bound
    return ErrorBound.after_learning(moments.weight, moments.mean, moments.squares)


def bound_after(total: Moments, part: Moments, weight: float, mean: float) -> ErrorBound:
    """The error bound of what is left, which has this weight and mean.

    It is the total's bound, plus the roundings in the formulas at the top of this file. The step of
    the mean takes three: the gap, a quotient and a product. The squares take five, and no term in
    them is larger than the total's squares.
    """
    bound = bound_of(total)
    if not total.error_bound:  # Anchor it where the mean is now, and is likely to stay.
        bound = ErrorBound(0.0, 0.0, mean) + bound
    if part.squares:  # The part's own mean was rounded.
        bound += ErrorBound(EPSILON * abs(part.mean) * part.weight, 0.0, part.mean)
    rounding = EPSILON
    if total.weight % 1 or part.weight % 1:  # Fractions blur the weight that is left, too.
        rounding *= total.weight / weight
    gap = abs(part.mean - total.mean)
    of_sum = EPSILON * abs(mean) * weight + 3 * rounding * gap * part.weight
    return bound + ErrorBound(of_sum, 5 * rounding * total.squares, mean)


def are_the_same_rows(total: Moments, part: Moments) -> bool:
    """Whether two sets of rows of equal weight have the same moments, but for rounding."""
    bound = bound_of(total)
    mean_error = MEAN_MARGIN * bound.of_sum / total.weight
    drift = (2 * abs(total.mean - bound.anchor) + mean_error) * mean_error * total.weight
    squares_error = TOLERANCE * total.squares + MARGIN * bound.of_squares + drift
    means_agree = abs(part.mean - total.mean) <= mean_error
    return means_agree and abs(part.squares - total.squares) <= squares_error


def tolerable_error(mean: float, other_classes: list[Moments]) -> float:
    """How far the value of a class's last row may be off, without changing an answer."""
    deviations = [sqrt(each.squares / each.weight) for each in other_classes if each.squares]
    if deviations:
        return TOLERANCE * min(deviations)
    return LAST_VALUE_TOLERANCE * abs(mean)


def likeliest_value(mean: float, mean_error: float, other_classes: list[Moments]) -> float:
    """The one value that is left. It matters whether that is exactly another class's only value."""
    only_values = [each.mean for each in other_classes if not each.squares]
    for value in [*only_values, 0.0, float(f"{mean:.{TYPED_DIGITS}g}")]:
        if abs(value - mean) <= mean_error:
            return value
    return mean
