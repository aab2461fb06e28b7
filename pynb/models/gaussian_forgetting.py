"""The moments of what is left when rows are taken out.

Subtraction can leave only rounding: the squares of [1, 2, 3, 1e9] hold no trace of the first three
values' spread. So from then on the moments carry their *slack*, and a result that it could spoil is
refused. The slack is a bound on the error of their sum, and a bound on the error of their squares
that holds while the mean is at an anchor. Wherever the mean moves, an error e in the sum adds 2·e·distance.

Nor can rounded squares tell a spread too small to see from none at all. The *fingerprint* can: it holds
exact sums n, Σb and Σb² of an integer b for each value, and n·Σb² = (Σb)² only if all values are equal.
"""

from __future__ import annotations

from math import sqrt
from struct import unpack

from ..cells import less
from ..errors import PynbError, never_learned, only_rounding, shown
from ..hints import Any, Fingerprint, Key, Moments, Slack

EPSILON = 1.2e-16  # one rounding
TOLERANCE = 1e-6


def blurred(slack: Slack, error: float, at: float, squares_error: float) -> Slack:
    """The slack after one more error in the sum, made where the mean was `at`."""
    sum_slack, squares_slack, anchor = slack
    return sum_slack + error, squares_slack + 2 * error * abs(at - anchor) + squares_error, anchor


def combined_slack(first: Any, second: Any, weight: float, mean: float, squares: float) -> Slack:
    """The slack of two sets of rows together, whose moments are these."""
    slack = first or second or (0.0, 0.0, mean)
    if first and second:
        slack = blurred(first, second[0], second[2], second[1])
    error = EPSILON * (abs(mean) * weight + 2 * sqrt(squares) * sqrt(weight))
    return blurred(slack, error, mean, 3 * EPSILON * squares)


def first_slack(weight: float, mean: float, squares: float) -> Slack:
    """The rounding that learning has left, more or less at random."""
    rounding, spread = EPSILON * (1 + sqrt(min(weight, 1e4))), sqrt(squares) * sqrt(weight)
    return (
        rounding * (abs(mean) * weight + spread),
        rounding * (2 * squares + abs(mean) * spread),
        mean,
    )


def are_same(total: Moments, part: Moments, slack: Slack) -> bool:
    weight, mean, squares, _, _ = total
    mean_slack = 100 * slack[0] / weight
    squares_slack = 4 * slack[1] + (2 * abs(mean - slack[2]) + mean_slack) * mean_slack * weight
    return (
        abs(part[1] - mean) <= mean_slack
        and abs(part[2] - squares) <= TOLERANCE * squares + squares_slack
    )


def separated(
    column: Key, total: Moments, part: Moments, unweighted: bool, others: Any
) -> Moments | None:
    """The inverse of `combined`. `others` are the moments of the other classes.

    >>> separated("x", (3.0, 3.0, 14.0, None, None), (1.0, 6.0, 0.0, None, None), True, [])[:3]
    (2.0, 1.5, 0.5)
    """
    if 1 + EPSILON == 1:
        raise PynbError(
            f"column {shown(column)}: 32-bit floats cannot forget numbers; fit the model again"
        )
    (weight, mean, squares, old_slack, whole), (part_weight, part_mean, part_squares, _, gone) = (
        total,
        part,
    )
    fingerprint = whole and gone and (whole[0] - gone[0], whole[1] - gone[1], whole[2] - gone[2])
    slack = old_slack or first_slack(weight, mean, squares)
    left, gap = less(weight, part_weight, "column", column), part_mean - mean
    if not left:
        if not are_same(total, part, slack):
            raise never_learned("column", column)
        return None
    left_mean = mean - gap * (part_weight / left)
    left_squares = squares - part_squares - gap * gap * part_weight * (weight / left)

    if not old_slack:  # Anchor it where the mean is now, and is likely to stay.
        slack = blurred((0.0, slack[1], left_mean), slack[0], mean, 0.0)
    if part_squares:  # The part's own mean was rounded.
        slack = blurred(slack, EPSILON * abs(part_mean) * part_weight, part_mean, 0.0)
    rounding = EPSILON * (
        weight / left if weight % 1 or part_weight % 1 else 1
    )  # Fractions blur `left` too.
    error = EPSILON * abs(left_mean) * left + 3 * rounding * abs(gap) * part_weight
    slack = blurred(slack, error, left_mean, 5 * rounding * squares)
    mean_slack = slack[0] / left
    squares_slack = slack[1] + (2 * abs(left_mean - slack[2]) + mean_slack) * slack[0]

    one_row = unweighted and left == 1
    if left_squares < -4 * squares_slack or (one_row and left_squares > 4 * squares_slack):
        raise never_learned("column", column)
    if left_squares * TOLERANCE >= squares_slack > 0:
        return left, left_mean, left_squares, slack, fingerprint
    value = only_value(fingerprint)
    if (
        value is not None
        and left_squares <= 4 * squares_slack
        and abs(value - left_mean) <= 4 * mean_slack
    ):
        return left, value, 0.0, None, fingerprint
    deviations = [sqrt(each[2] / each[0]) for each in others if each[2]]
    if one_row and mean_slack <= (
        TOLERANCE * min(deviations) if deviations else 1e-10 * abs(left_mean)
    ):
        guesses = [each[1] for each in others if not each[2]] + [
            0.0,
            float(f"{left_mean:.9g}"),
            left_mean,
        ]
        value = next(guess for guess in guesses if abs(guess - left_mean) <= mean_slack)
        return left, value, 0.0, (slack[0] + abs(value - left_mean), 0.0, value), None
    raise only_rounding("column", column)


def only_value(fingerprint: Fingerprint | None) -> float | None:
    """The value that all rows have, if the fingerprint proves that there is one."""
    count, total, squares = fingerprint or (0, 0, 0)
    if not (count > 0 and count * squares == total * total and total // count < 2**53 + 2**64):
        return None
    b = total // count
    return float(b) if b < 2**53 else unpack("<d", (b - 2**53).to_bytes(8, "little"))[0]
