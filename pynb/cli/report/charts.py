"""The report's pictures, as inline SVG. Colours come from the style sheet, by each class's number."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import groupby
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from ...explanation import printable
from ..output import shorten

WIDTH, BINS, CURVE_STEPS = 340, 30, 150
Table = Sequence[Sequence[float]]  # By class.
Chances = Callable[[Sequence[float]], Table]


class Axis(NamedTuple):
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def pixel(self, value: float) -> float:
        return round(
            self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1
        )

    def length(self, distance: float) -> float:
        return round(abs(self.pixel(self.low + distance) - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """A few round values, as pixels and labels."""
        rough = (self.high - self.low) / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        values = [
            i * step for i in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        digits = next(
            n for n in range(6, 18) if len({f"{x:.{n}g}" for x in values}) == len(set(values))
        )
        return [(self.pixel(value), f"{value:.{digits}g}") for value in values]


def text(value: object, length: int = 400) -> str:
    """A user's text, as text."""
    return escape(printable(shorten(str(value), length)))


def column(name: str, values: Table, bells: list[NormalDist], chances: Chances) -> str:
    """Each class's bell over the histogram of its values, and below them its chances."""
    every = [value for each in values for value in each]
    low, span = min(every), max(every) - min(every)
    # Whole numbers get bins of whole width, or some bins would catch more values than others.
    whole = all(value.is_integer() for value in every)
    width = math.ceil((span + 1) / BINS) if whole else span / (BINS - 1)
    left = low - (0.5 if whole else width / 2)
    x = _padded(left, left + ((max(every) - left) // width + 1) * width, 40, WIDTH - 4)
    bins = [Counter((value - left) // width for value in each) for each in values]
    histograms = [
        {i: n / len(each) / width for i, n in own.items()} for own, each in zip(bins, values)
    ]
    tallest = max(height for histogram in histograms for height in histogram.values())
    peak = max((bell.pdf(bell.mean) for bell in bells if bell.variance), default=0)
    y, strip = Axis(0, max(tallest, min(peak, 3 * tallest)), 120, 6), Axis(0, 1, 182, 130)
    steps = [x.low + (x.high - x.low) * i / CURVE_STEPS for i in range(CURVE_STEPS + 1)]
    shapes = []
    for colour, histogram in enumerate(histograms):
        boxes = [(x.pixel(left + i * width), y.pixel(height)) for i, height in histogram.items()]
        path = "".join(
            f"M{start} {y.start}V{top}h{x.length(width)}V{y.start}" for start, top in boxes
        )
        shapes.append(f'<path class="bars c{colour}" d="{path}"/>')
    for colour, bell in enumerate(bells):
        at = sorted([bell.mean, *steps]) if bell.variance else []
        heights = [min(bell.pdf(step), 2 * y.high) for step in at]
        shapes.append(_line(f"curve c{colour}", map(x.pixel, at), map(y.pixel, heights)))
    shapes += [_line("grid", [x.start, x.end], [strip.pixel(share)] * 2) for share in (0.5, 1)]
    for colour, shares in enumerate(chances(steps)):
        shapes.append(_line(f"chance c{colour}", map(x.pixel, steps), map(strip.pixel, shares)))
    shapes += [_left_label(x, strip.pixel(share), f"{share:.0%}") for share in (0, 0.5, 1)]
    return _svg(f"{name}, by class", 204, [*shapes, _bottom_axis(x, strip.start, x.ticks())])


def reliability(confidences: list[tuple[float, bool]]) -> str:
    """A dot for each tenth of the scale, beside the diagonal on which rows are as right as they are sure."""
    tenths = groupby(sorted(confidences), key=lambda pair: min(int(pair[0] * 10), 9))
    groups = [
        (fmean(sure), fmean(right), len(right))
        for _, rows in tenths
        for sure, right in [zip(*rows)]
    ]
    x, y = Axis(-0.03, 1.06, 56, WIDTH - 8), Axis(-0.03, 1.04, 200, 2)
    largest = max(size for _, _, size in groups)
    shares = [(share / 4, f"{share / 4:.0%}") for share in range(5)]
    shapes = [_line("grid", map(x.pixel, [0, 1]), map(y.pixel, [0, 1]))]
    for a, b, n in groups:
        dot = f'class="c0" cx="{x.pixel(a)}" cy="{y.pixel(b)}" r="{2 + 7 * math.sqrt(n / largest):.1f}"'
        shapes.append(
            f"<circle {dot}><title>{a:.1%} sure, {b:.1%} right, in {n:,} rows</title></circle>"
        )
    ticks = [[(axis.pixel(share), label) for share, label in shares] for axis in (x, y)]
    return _svg(
        "Accuracy against confidence", 240, [*shapes, _frame(x, y, ticks, ["sure", "right"])]
    )


def scatter(names: list[str], points: list[Any], bells: list[list[NormalDist]]) -> str:
    """Points as (class, x, y), under the upright ellipse that the model draws round each class."""
    _, xs, ys = zip(*points)
    x, y = _padded(min(xs), max(xs), 56, WIDTH - 8), _padded(min(ys), max(ys), 224, 6)
    shapes = [
        f'<circle class="c{k}" cx="{x.pixel(a)}" cy="{y.pixel(b)}" r="1.8"/>' for k, a, b in points
    ]
    for k, (across, up) in enumerate(zip(*bells)):
        centre = f'cx="{x.pixel(across.mean)}" cy="{y.pixel(up.mean)}"'
        radii = f'rx="{x.length(2 * across.stdev)}" ry="{y.length(2 * up.stdev)}"'
        shapes.append(f'<ellipse class="curve c{k}" {centre} {radii}/>')
    margin = (
        f'<path class="margin" d="M0 0H{x.start}V{y.start}H{WIDTH}V264H0z"/>'  # Trims the ellipses.
    )
    frame = _frame(x, y, [x.ticks(), y.ticks()], names)
    return _svg(f"{names[1]} against {names[0]}", 264, [*shapes, margin, frame])


def _frame(x: Axis, y: Axis, ticks: Sequence[list[tuple[float, str]]], names: Sequence[str]) -> str:
    across = f'<text x="{(x.start + x.end) / 2}" y="{y.start + 34}">{text(names[0], 36)}</text>'
    up = f'<text transform="translate(11 {(y.start + y.end) / 2}) rotate(-90)">{text(names[1], 36)}</text>'
    left_axis = _line("axis", [x.start] * 2, [y.start, y.end]) + "".join(
        _left_label(x, *t) for t in ticks[1]
    )
    return _bottom_axis(x, y.start, ticks[0]) + left_axis + across + up


def _left_label(x: Axis, at: float, label: str) -> str:
    return f'<text class="left" x="{x.start - 5}" y="{at + 4:g}">{label}</text>'


def _line(style: str, xs: Iterable[float], ys: Iterable[float]) -> str:
    points = " ".join(f"{x},{y}" for x, y in zip(xs, ys))
    return f'<polyline class="{style}" points="{points}"/>'


def _padded(low: float, high: float, start: float, end: float) -> Axis:
    margin = max((high - low) / 20, abs(low) * 1e-14) or 1.0
    return Axis(low - margin, high + margin, start, end)


def _bottom_axis(x: Axis, level: float, ticks: list[tuple[float, str]]) -> str:
    marks = "".join(f"M{at} {level}v4" for at, _ in ticks)
    stride = 1 + max(len(label) for _, label in ticks) // 9  # Long labels would collide.
    whole = [(at, label) for at, label in ticks[::stride] if min(at, WIDTH - at) > 3.5 * len(label)]
    labels = "".join(f'<text x="{at}" y="{level + 17}">{label}</text>' for at, label in whole)
    return f'<path class="axis" d="M{x.start} {level}H{x.end}{marks}"/>{labels}'


def _svg(description: str, height: int, shapes: Sequence[str]) -> str:
    attributes = f'viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{text(description)}"'
    return f"<svg {attributes}>{''.join(shapes)}</svg>"
