"""Axes, lines and labels, as inline SVG. Lengths are in pixels, and y runs downwards."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from .markup import text

WIDTH = 340  # of every picture
CHARACTER_WIDTH = 7  # of a digit in a label, roughly
N_TICKS = 5  # roughly
ROOM_FOR_LABEL = 8  # characters between two ticks


class Tick(NamedTuple):
    pixel: float
    label: str


class Axis(NamedTuple):
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, low: float, high: float, start: float, end: float) -> Axis:
        """An axis with a margin on both sides of these values, however close they are."""
        least_visible = abs(low) * 1e-14  # A smaller margin would be lost in rounding.
        margin = max((high - low) / 20, least_visible) or 1.0
        return cls(low - margin, high + margin, start, end)

    def pixel(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def length(self, distance: float) -> float:
        return round(abs(self.pixel(self.low + distance) - self.start), 1)

    def round_ticks(self) -> list[Tick]:
        """Ticks at the multiples of 1, 2 or 5 times a power of ten."""
        rough_step = (self.high - self.low) / N_TICKS
        unit = 10.0 ** math.floor(math.log10(rough_step))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough_step)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        values = [i * step for i in multiples]
        digits = 6
        while len({f"{x:.{digits}g}" for x in values}) < len(set(values)):
            digits += 1
        return [Tick(self.pixel(x), f"{x:.{digits}g}") for x in values]

    def percent_ticks(self, n_steps: int) -> list[Tick]:
        shares = [i / n_steps for i in range(n_steps + 1)]
        return [Tick(self.pixel(share), f"{share:.0%}") for share in shares]


def svg(description: str, height: int, shapes: Iterable[str]) -> str:
    attributes = f'viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{text(description)}"'
    return f"<svg {attributes}>{''.join(shapes)}</svg>"


def line(style: str, xs: Iterable[float], ys: Iterable[float]) -> str:
    points = " ".join(f"{x},{y}" for x, y in zip(xs, ys))
    return f'<polyline class="{style}" points="{points}"/>'


def bottom_axis(x: Axis, level: float, ticks: list[Tick]) -> str:
    marks = "".join(f"M{tick.pixel} {level}v4" for tick in ticks)
    shapes = [f'<path class="axis" d="M{x.start} {level}H{x.end}{marks}"/>']
    longest = max(len(tick.label) for tick in ticks)
    stride = math.ceil(longest / ROOM_FOR_LABEL)  # Long labels would collide.
    for pixel, label in ticks[::stride]:
        half_width = CHARACTER_WIDTH * len(label) / 2
        if half_width < pixel < WIDTH - half_width:  # Otherwise the edge would cut it off.
            shapes.append(f'<text x="{pixel}" y="{level + 17}">{label}</text>')
    return "".join(shapes)


def left_labels(x: Axis, ticks: list[Tick]) -> str:
    return "".join(
        f'<text class="left" x="{x.start - 5}" y="{pixel + 4:g}">{label}</text>'
        for pixel, label in ticks
    )


def frame(x: Axis, y: Axis, x_ticks: list[Tick], y_ticks: list[Tick]) -> str:
    left_axis = line("axis", [x.start, x.start], [y.start, y.end]) + left_labels(x, y_ticks)
    return bottom_axis(x, y.start, x_ticks) + left_axis


def axis_names(x: Axis, y: Axis, x_name: str, y_name: str) -> str:
    below = f'x="{(x.start + x.end) / 2}" y="{y.start + 34}"'
    beside = f'transform="translate(11 {(y.start + y.end) / 2}) rotate(-90)"'
    return f"<text {below}>{text(x_name, 36)}</text><text {beside}>{text(y_name, 36)}</text>"
