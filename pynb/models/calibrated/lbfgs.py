"""The lowest point of a convex loss, by L-BFGS (Nocedal and Wright, Numerical Optimization, 7.2).

Newton's method steps by −H⁻¹ · gradient, where H holds the loss's second derivatives. L-BFGS never
computes H. It estimates that product from how its last few steps changed the gradient.
"""

from __future__ import annotations

from itertools import compress
from operator import mul, sub

from ...hints import Callable, Sequence, Vector
from ...vectors import dot, moved

MOST_STEPS = 30
STEPS_REMEMBERED = 4
NEGLIGIBLE_GAIN = 1e-6  # It ends the search where the start was already the lowest point.
LEAST_CURVATURE = 1e-9  # A step that shows less is too short to learn from.


class Secant:
    """A step that was tried, and the change that it made in the gradient."""

    def __init__(self, step: Vector, change: Vector) -> None:
        self.step = step
        self.change = change
        self.curvature = dot(step, change)

    def restricted(self, is_free: Sequence[bool]) -> Secant:
        if all(is_free):
            return self
        return Secant(list(compress(self.step, is_free)), list(compress(self.change, is_free)))


def minimize(
    loss_and_gradient: Callable[[Vector], tuple[float, Vector]],
    start: Vector,
    scales: Vector,
    nonnegative: int,
    tolerance: float,
) -> Vector:
    """The point with the least loss, among those whose first `nonnegative` coordinates are ≥ 0.

    scales: a first guess at the diagonal of H⁻¹. A coordinate whose scale is 0 does not move.
    tolerance: the search ends when a step promises less than this share of the gain so far, or of
        the loss that is left.

    >>> def bowl(point):
    ...     x, y = point
    ...     return 50 * (x + 1) ** 2 + 50 * (y - 3) ** 2, [100 * (x + 1), 100 * (y - 3)]
    >>> [round(x, 1) for x in minimize(bowl, [1.0, 1.0], [0.003, 0.003], 1, 0.001)]
    [0.0, 3.0]
    """
    point = start
    loss, gradient = loss_and_gradient(point)
    first_loss = loss
    secants: list[Secant] = []
    step_length = 1.0
    for _ in range(MOST_STEPS):
        is_free = [scale > 0 for scale in scales]
        for j in range(nonnegative):
            if point[j] <= 0 and gradient[j] >= 0:  # Downhill leads out of bounds.
                is_free[j] = False
        direction = downhill(gradient, secants[-STEPS_REMEMBERED:], scales, is_free)
        promised_gain = -dot(direction, gradient)
        if promised_gain <= NEGLIGIBLE_GAIN + tolerance * min(first_loss - loss, abs(loss)):
            break
        if not secants:
            # Terms that repeat each other make a first step far too long, so it promises too much.
            step_length = min(abs(loss) / promised_gain / 2, 1)

        trial = moved(point, step_length, direction)
        trial[:nonnegative] = [max(x, 0.0) for x in trial[:nonnegative]]
        trial_loss, trial_gradient = loss_and_gradient(trial)
        step = list(map(sub, trial, point))
        change = list(map(sub, trial_gradient, gradient))
        secants.append(Secant(step, change))
        if trial_loss < loss:
            point = trial
            loss = trial_loss
            gradient = trial_gradient
            step_length = 1.0
        else:
            step_length /= 2
    return point


def downhill(
    gradient: Vector, secants: list[Secant], scales: Vector, is_free: Sequence[bool]
) -> list[float]:
    """The estimate of Newton's step, along the free coordinates only."""
    uphill = inverse_hessian_times(
        list(compress(gradient, is_free)),
        [secant.restricted(is_free) for secant in secants],
        list(compress(scales, is_free)),
    )
    rises = iter(uphill)
    return [-next(rises) if moves else 0.0 for moves in is_free]


def inverse_hessian_times(vector: Vector, secants: list[Secant], scales: Vector) -> Vector:
    """H⁻¹ · vector, by the two-loop recursion. The secants run from the oldest to the newest."""
    secants = [secant for secant in secants if secant.curvature > LEAST_CURVATURE]
    alphas = []
    for secant in reversed(secants):
        alpha = dot(secant.step, vector) / secant.curvature
        vector = moved(vector, -alpha, secant.change)
        alphas.append(alpha)

    gamma = 1.0  # It stretches the first guess at H⁻¹ to suit the newest secant.
    if secants:
        newest = secants[-1]
        gamma = newest.curvature / dot(newest.change, list(map(mul, newest.change, scales)))
    vector = [gamma * scale * x for scale, x in zip(scales, vector)]

    for secant, alpha in zip(secants, reversed(alphas)):
        beta = dot(secant.change, vector) / secant.curvature
        vector = moved(vector, alpha - beta, secant.step)
    return vector
