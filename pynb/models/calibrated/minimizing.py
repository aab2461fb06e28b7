"""Going downhill in many dimensions, with a few lists for memory."""

from __future__ import annotations

from operator import mul, sub

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Callable, Sequence

    Vector = Sequence[float]
    Sloped = Callable[[Vector], tuple[float, list[float]]]

MOST_STEPS = 30


def inner(first: Vector, second: Vector) -> float:
    return sum(map(mul, first, second))  # type: ignore[no-any-return]


def moved(point: Vector, distance: float, direction: Vector) -> list[float]:
    return [x + distance * step for x, step in zip(point, direction)]


def minimized(function: Sloped, point: Vector, scales: Vector, bounded: int, least_gain: float) -> Vector:
    """The lowest point of a convex loss, by L-BFGS. The first `bounded` coordinates stay 0 or more.

    `function` gives the loss and its slope. Steps start out as slope · scale, so a scale of 0 holds still.
    It stops when a step promises less than `least_gain` times the gain so far, or the loss that is left.

    >>> bowl = lambda p: (50 * (p[0] + 1) ** 2 + 50 * (p[1] - 3) ** 2, [100 * (p[0] + 1), 100 * (p[1] - 3)])
    >>> [round(x, 1) for x in minimized(bowl, [1.0, 1.0], [0.003, 0.003], 1, 0.001)]
    [0.0, 3.0]
    """
    loss, slope = function(point)
    history: list[tuple[Vector, Vector]] = []
    first_loss, distance = loss, 1.0
    for _ in range(MOST_STEPS):
        free = [x > 0 or rise < 0 for x, rise in zip(point[:bounded], slope)]
        free += [scale > 0 for scale in scales[bounded:]]
        step = newton_step(list(map(mul, slope, free)), history[-6:], scales, free)
        if -inner(step, slope) <= 1e-6 + least_gain * min(first_loss - loss, abs(loss)):
            break
        trial = moved(point, distance, step)
        trial[:bounded] = [max(x, 0.0) for x in trial[:bounded]]
        trial_loss, trial_slope = function(trial)
        history.append((list(map(sub, trial, point)), list(map(sub, trial_slope, slope))))
        if trial_loss < loss:
            point, loss, slope, distance = trial, trial_loss, trial_slope, 1.0
        else:
            distance /= 2
    return point


def newton_step(slope: Vector, history: list[tuple[Vector, Vector]], scales: Vector, free: Vector) -> Vector:
    """Downhill, allowing for the bends that showed in how each earlier step changed the slope."""
    undone, size = [], 0.0
    for step, change in reversed(history):
        step, change = list(map(mul, step, free)), list(map(mul, change, free))
        bend = inner(step, change)
        if bend > 1e-9:
            size = size or bend / inner(change, list(map(mul, change, scales)))
            share = inner(step, slope) / bend
            slope = moved(slope, -share, change)
            undone.append((step, change, bend, share))
    uphill = [(size or 1.0) * scale * rise for scale, rise in zip(scales, slope)]
    for step, change, bend, share in reversed(undone):
        uphill = moved(uphill, share - inner(change, uphill) / bend, step)
    return [-x for x in uphill]
