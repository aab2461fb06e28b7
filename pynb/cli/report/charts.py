"""The report's three kinds of picture. The style sheet colours each class by its number."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import NormalDist, fmean, median
from typing import NamedTuple

from .axes import WIDTH, Axis, axis_names, bottom_axis, frame, left_labels, line, svg

N_BINS = 30
CURVE_STEPS = 150
# A class that always has one value, such as a rent, would flatten the others with its one bar. So
# the picture is at most this many times as high as a typical class's tallest bar.
MOST_HEADROOM = 3

Chances = Callable[[float], Sequence[float]]  # from a number to each class's probability


class Point(NamedTuple):
    colour: int
    x: float
    y: float


class Bins(NamedTuple):
    """A histogram's bins, which are all of one width."""

    left: float  # the left edge of bin 0
    width: float

    @classmethod
    def covering(cls, values: list[float]) -> Bins:
        span = max(values) - min(values)
        if all(value.is_integer() for value in values):
            # With any other width, some bins would catch more whole numbers than others.
            return cls(min(values) - 0.5, math.ceil((span + 1) / N_BINS))
        width = span / (N_BINS - 1)
        return cls(min(values) - width / 2, width)

    def edge_below(self, value: float) -> float:
        return self.left + (value - self.left) // self.width * self.width

    def densities(self, values: list[float]) -> dict[float, float]:
        """The height of each bin, by its left edge. The bins' areas sum to 1."""
        counts = Counter(map(self.edge_below, sorted(values)))
        return {edge: count / len(values) / self.width for edge, count in counts.items()}


def histogram(
    name: str, by_class: list[list[float]], gaussians: list[NormalDist], chances: Chances
) -> str:
    """Each class's Gaussian over the histogram of its values, and below them its probability."""
    values = [value for each in by_class for value in each]
    bins = Bins.covering(values)
    densities = list(map(bins.densities, by_class))
    x = Axis.around(bins.left, bins.edge_below(max(values)) + bins.width, start=40, end=WIDTH - 4)
    y = Axis(0, _top(densities, gaussians), start=120, end=6)
    strip = Axis(0, 1, start=182, end=130)
    steps = [x.low + (x.high - x.low) * i / CURVE_STEPS for i in range(CURVE_STEPS + 1)]

    shapes = [_bars(colour, each, bins, x, y) for colour, each in enumerate(densities)]
    for colour, gaussian in enumerate(gaussians):
        if gaussian.variance:
            at = sorted([gaussian.mean, *steps])  # A narrow peak might lie between two steps.
            heights = [min(gaussian.pdf(step), 2 * y.high) for step in at]
            shapes.append(line(f"curve c{colour}", map(x.pixel, at), map(y.pixel, heights)))
    for share in 0.5, 1:
        shapes.append(line("grid", [x.start, x.end], [strip.pixel(share)] * 2))
    for colour, shares in enumerate(zip(*map(chances, steps))):
        shapes.append(line(f"chance c{colour}", map(x.pixel, steps), map(strip.pixel, shares)))
    shapes.append(left_labels(x, strip.percent_ticks(2)))
    shapes.append(bottom_axis(x, strip.start, x.round_ticks()))
    return svg(f"{name}, by class", 204, shapes)


def _top(densities: list[dict[float, float]], gaussians: list[NormalDist]) -> float:
    tallest_bars = [max(each.values()) for each in densities if each]
    peaks = [gaussian.pdf(gaussian.mean) for gaussian in gaussians if gaussian.variance]
    return min(max(tallest_bars + peaks), MOST_HEADROOM * median(tallest_bars))


def _bars(colour: int, densities: dict[float, float], bins: Bins, x: Axis, y: Axis) -> str:
    width = x.length(bins.width)
    path = "".join(
        f"M{x.pixel(edge)} {y.start}V{y.pixel(min(height, y.high))}h{width}V{y.start}"
        for edge, height in densities.items()
    )
    return f'<path class="bars c{colour}" d="{path}"/>'


def reliability(confidences: list[float], is_right: list[bool]) -> str:
    """A dot for each tenth of confidence. On the diagonal, rows are as right as they are sure."""
    rows_by_tenth: dict[int, list[int]] = defaultdict(list)
    for row, confidence in enumerate(confidences):
        rows_by_tenth[min(int(confidence * 10), 9)].append(row)
    x = Axis(-0.03, 1.06, start=56, end=WIDTH - 8)
    y = Axis(-0.03, 1.04, start=200, end=2)
    largest = max(map(len, rows_by_tenth.values()))

    shapes = [line("grid", map(x.pixel, [0, 1]), map(y.pixel, [0, 1]))]
    for _, rows in sorted(rows_by_tenth.items()):
        sure = fmean(confidences[row] for row in rows)
        right = fmean(is_right[row] for row in rows)
        radius = 2 + 7 * math.sqrt(len(rows) / largest)
        place = f'cx="{x.pixel(sure)}" cy="{y.pixel(right)}" r="{radius:.1f}"'
        title = f"{sure:.1%} sure, {right:.1%} right, in {len(rows):,} rows"
        shapes.append(f'<circle class="c0" {place}><title>{title}</title></circle>')
    shapes.append(frame(x, y, x.percent_ticks(4), y.percent_ticks(4)))
    shapes.append(axis_names(x, y, "sure", "right"))
    return svg("Accuracy against confidence", 240, shapes)


def scatter(
    x_name: str, y_name: str, points: list[Point], gaussians: list[tuple[NormalDist, NormalDist]]
) -> str:
    """The points, under the upright ellipse that Naive Bayes expects each class to fill."""
    height = 264
    xs = [point.x for point in points]
    ys = [point.y for point in points]
    x = Axis.around(min(xs), max(xs), start=56, end=WIDTH - 8)
    y = Axis.around(min(ys), max(ys), start=224, end=6)

    shapes = []
    for point in points:
        centre = f'cx="{x.pixel(point.x)}" cy="{y.pixel(point.y)}"'
        shapes.append(f'<circle class="c{point.colour}" {centre} r="1.8"/>')
    for colour, (across, up) in enumerate(gaussians):
        centre = f'cx="{x.pixel(across.mean)}" cy="{y.pixel(up.mean)}"'
        radii = f'rx="{x.length(2 * across.stdev)}" ry="{y.length(2 * up.stdev)}"'
        shapes.append(f'<ellipse class="curve c{colour}" {centre} {radii}/>')
    # A blank margin hides the parts of the ellipses that lie beyond the axes.
    shapes.append(f'<path class="margin" d="M0 0H{x.start}V{y.start}H{WIDTH}V{height}H0z"/>')
    shapes.append(frame(x, y, x.round_ticks(), y.round_ticks()))
    shapes.append(axis_names(x, y, x_name, y_name))
    return svg(f"{y_name} against {x_name}", height, shapes)
