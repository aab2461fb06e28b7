"""Gaussian scores of many rows, with C doing the looping. Tests tie them to gaussian.py."""

from __future__ import annotations

from itertools import cycle, repeat
from math import dist, fsum, isfinite, sqrt
from operator import itemgetter, mul

from ..cells import plain_sum
from ..rows.lists import flattened, in_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Iterable, Logs, Row
    from .gaussian_loops import Shape

    Curves = tuple[float, list[Shape]]  # a class's log prior, and its shape in each column


def score_cells(cells: list[float], log_prior: float, shapes: list[Shape]) -> list[float]:
    """Σ z² is the squared distance from the scaled row to the scaled means, which C can measure."""
    means, scales, peaks = zip(*shapes)
    top, centre = log_prior + fsum(peaks), tuple(map(mul, means, scales))
    scaled = in_rows(map(mul, cells, cycle(scales)), len(shapes))
    return [top - distance * distance for distance in map(dist, scaled, repeat(centre))]


def two_class_odds(rows: list[Row], first: Curves, second: Curves) -> Iterable[Logs] | None:
    """Two classes need half the work: in each column, the difference of their two squares is one square.

    It counts against the class whose curve is narrower. None where it would be too large to be precise.
    """
    lead = second[0] - first[0]
    sides: list[dict[int, Shape]] = [{}, {}]
    for j, (mean, scale, peak), (other_mean, other_scale, other_peak) in zip(
        range(len(first[1])), first[1], second[1]
    ):
        gap, steep = other_mean - mean, other_scale * other_scale
        bend, pull = steep - scale * scale, steep * gap
        if steep and not abs(bend) > 1e-9 * steep:
            return None
        shift, size = pull / bend if steep else 0.0, sqrt(abs(bend))
        if not (abs(shift) * size < 200 and abs(mean) * size < 1e4):
            return None
        lead += other_peak - peak + pull * (shift - gap)
        sides[int(bend > 0)][j] = mean + shift, size, 0.0
    scores = []
    for start, side in zip((0.0, lead), sides):
        cells = (
            flattened(map(itemgetter(*side), rows))
            if len(side) > 1
            else [row[j] for j in side for row in rows]
        )
        if not isfinite(plain_sum(cells)):
            return None
        scores.append(score_cells(cells, start, list(side.values())) if side else [start] * len(rows))
    return zip(*scores)
