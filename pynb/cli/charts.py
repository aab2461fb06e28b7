"""The report's pictures, as inline SVG. Colours come from the style sheet, by each class's number."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from ..classifier.explanation import printable
from ..probability import gaussian_pdf
from .output import shorten

WIDTH, BINS, CURVE_STEPS = 340, 30, 100


class Bell(NamedTuple):
    """What the model believes of one column in one class."""

    mean: float
    var: float

    @property
    def deviation(self) -> float:
        return math.sqrt(self.var)


class Axis(NamedTuple):
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def pixel(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def length(self, distance: float) -> float:
        return round(abs(self.pixel(self.low + distance) - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """A few round values, as pixels and labels."""
        rough = (self.high - self.low) / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        values = [i * step for i in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        digits = next(
            (n for n in range(6, 17) if len({f"{value:.{n}g}" for value in values}) == len(values)), 17
        )
        return [(self.pixel(value), f"{value:.{digits}g}") for value in values]


def text(value: object) -> str:
    """A user's text, as text."""
    return escape(printable(shorten(str(value), 400)))


def curves(name: str, values: Sequence[Sequence[float]], bells: Sequence[Bell]) -> str:
    """Each class's fitted density over the histogram of its values."""
    every = [value for each in values for value in each]
    low, span = min(every), max(every) - min(every)
    # Whole numbers get bins of whole width, or some bins would catch more values than others.
    whole = all(value.is_integer() for value in every)
    width = math.ceil((span + 1) / BINS) if whole else span / (BINS - 1)
    left = low - (0.5 if whole else width / 2)
    x = _padded(left, left + ((max(every) - left) // width + 1) * width, 8, WIDTH - 8)
    histograms = [
        {
            place: n / len(each) / width
            for place, n in Counter((value - left) // width for value in each).items()
        }
        for each in values
    ]
    tallest = max(height for histogram in histograms for height in histogram.values())
    peak = max(gaussian_pdf(bell.mean, *bell) for bell in bells)
    y = Axis(0, max(tallest, min(peak, 3 * tallest)), 150, 6)
    bars, lines = [], []
    for colour, (histogram, bell) in enumerate(zip(histograms, bells)):
        path = "".join(
            f"M{x.pixel(left + place * width)} {y.start}V{y.pixel(height)}"
            f"H{x.pixel(left + (place + 1) * width)}V{y.start}"
            for place, height in histogram.items()
        )
        bars.append(f'<path class="bars c{colour}" d="{path}"/>')
        steps = [x.low + (x.high - x.low) * i / CURVE_STEPS for i in range(CURVE_STEPS + 1)]
        points = " ".join(
            f"{x.pixel(step)},{y.pixel(min(gaussian_pdf(step, *bell), 2 * y.high))}"
            for step in sorted([bell.mean, *steps])
        )
        lines.append(f'<polyline class="curve c{colour}" points="{points}"/>')
    return _svg(f"{name}, by class", 172, [*bars, *lines, _bottom_axis(x, y.start)])


def scatter(
    names: Sequence[str], points: Sequence[tuple[int, float, float]], bells: Sequence[Sequence[Bell]]
) -> str:
    """Points as (class, x, y), under the upright ellipse that the model draws round each class."""
    _, xs, ys = zip(*points)
    x, y = _padded(min(xs), max(xs), 56, WIDTH - 8), _padded(min(ys), max(ys), 224, 6)
    dots = [
        f'<circle class="c{colour}" cx="{x.pixel(a)}" cy="{y.pixel(b)}" r="1.8"/>' for colour, a, b in points
    ]
    ellipses = [
        f'<ellipse class="curve c{colour}" cx="{x.pixel(across.mean)}" cy="{y.pixel(up.mean)}" '
        f'rx="{x.length(2 * across.deviation)}" ry="{y.length(2 * up.deviation)}"/>'
        for colour, (across, up) in enumerate(zip(*bells))
    ]
    frame = [
        f'<path class="margin" d="M0 0H{x.start}V{y.start}H{WIDTH}V264H0z"/>',  # Trims the ellipses.
        _bottom_axis(x, y.start),
        f'<path class="axis" d="M{x.start} {y.start}V{y.end}"/>',
        *(f'<text class="left" x="{x.start - 5}" y="{at + 4:g}">{label}</text>' for at, label in y.ticks()),
        f'<text x="{(x.start + x.end) / 2}" y="258">{text(shorten(names[0], 36))}</text>',
        f'<text transform="translate(11 115) rotate(-90)">{text(shorten(names[1], 36))}</text>',
    ]
    return _svg(f"{names[1]} against {names[0]}", 264, [*dots, *ellipses, *frame])


def _padded(low: float, high: float, start: float, end: float) -> Axis:
    margin = max((high - low) / 20, abs(low) * 1e-14) or 1.0
    return Axis(low - margin, high + margin, start, end)


def _bottom_axis(x: Axis, level: float) -> str:
    ticks = x.ticks()
    marks = "".join(f"M{at} {level}v4" for at, _ in ticks)
    stride = 1 + max(len(label) for _, label in ticks) // 9  # Long labels would collide.
    whole = [(at, label) for at, label in ticks[::stride] if min(at, WIDTH - at) > 3.5 * len(label)]
    labels = "".join(f'<text x="{at}" y="{level + 17}">{label}</text>' for at, label in whole)
    return f'<path class="axis" d="M{x.start} {level}H{x.end}{marks}"/>{labels}'


def _svg(description: str, height: int, shapes: Sequence[str]) -> str:
    attributes = f'viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{text(description)}"'
    return f"<svg {attributes}>{''.join(shapes)}</svg>"
