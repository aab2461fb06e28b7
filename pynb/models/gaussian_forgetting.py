"""The moments of what is left when rows are taken out.

Subtraction can leave only rounding: the squares of [1, 2, 3, 1e9] hold no trace of the first three
values' spread. So the moments carry their *slack*, an estimate of the rounding in their sum and in
their squares, and a result that it could spoil is refused.
"""

from __future__ import annotations

from math import hypot, sqrt

from ..cells import less
from ..errors import PynbError, never_learned, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Key, Moments

EPSILON = 2.3e-16 if 1 + 2.3e-16 > 1 else 1.2e-7  # Some boards have 32-bit floats.
TOLERANCE = 1e-6


def separated(column: Key, total: Moments, part: Moments, unweighted: bool) -> Moments | None:
    """The inverse of `combined`.

    >>> separated("x", (3.0, 3.0, 14.0, None), (1.0, 6.0, 0.0, None), True)[:3]
    (2.0, 1.5, 0.5)
    """
    (weight, mean, squares, slack), (part_weight, part_mean, part_squares, _) = total, part
    left, gap = less(weight, part_weight, "column", column), part_mean - mean
    rounding = EPSILON * (2 if slack else 2 + sqrt(min(weight, 1e4)))  # At first, that of all the learning.
    if weight % 1 or part_weight % 1:
        rounding *= sqrt(weight / (left or weight))  # Fractions make `left` itself inexact.
    sum_slack, squares_slack = slack or (
        0.0,
        rounding * abs(mean) * sqrt(squares) * sqrt(min(weight, part_weight)),
    )
    size = abs(mean) + sqrt(squares / weight)
    sum_slack = hypot(sum_slack, rounding * size * weight, rounding * part_mean * part_weight)
    if not left:
        same_spread = (
            abs(squares - part_squares)
            <= TOLERANCE * squares + 4 * squares_slack + (sum_slack / weight) ** 2 * weight
        )
        if abs(gap) * weight > 100 * sum_slack or not same_spread:
            raise never_learned("column", column)
        return None

    left_mean, mean_slack = mean - gap * (part_weight / left), sum_slack / left
    left_squares = squares - part_squares - gap * gap * part_weight * (weight / left)
    squares_slack = hypot(
        squares_slack, 2 * rounding * squares, (2 * abs(gap) + mean_slack) * part_weight * mean_slack
    )
    one_row = unweighted and left == 1
    if left_squares < -4 * squares_slack or (one_row and left_squares > 4 * squares_slack):
        raise never_learned("column", column)
    if left_squares * TOLERANCE >= squares_slack > 0:
        return left, left_mean, left_squares, (sum_slack, squares_slack)

    # Either no spread is left, or rounding hides it. It counts as none only if it would be negligible.
    tidy_mean = 0.0 if abs(left_mean) <= mean_slack else float(f"{left_mean:.9g}")
    left_mean = tidy_mean if abs(tidy_mean - left_mean) <= mean_slack else left_mean
    negligible = (1e-4 * left_mean) ** 2 if left_mean else TOLERANCE
    no_spread = one_row or (left_squares <= squares_slack and squares_slack / left <= negligible)
    if no_spread and mean_slack <= TOLERANCE * (abs(left_mean) or 1):
        return left, left_mean, 0.0, (sum_slack, 0.0)
    raise PynbError(f"column {shown(column)}: forgetting would leave only rounding; fit the model again")
