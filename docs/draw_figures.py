"""Draws the tour's pictures from the iris data. Run: python -m docs.draw_figures"""

from math import log10
from pathlib import Path

from pynb import GaussianNB
from pynb.datasets import IRIS_SPECIES, load_iris
from pynb.probability import gaussian_pdf

COLOURS = ["#1565c0", "#d95f02", "#0b8a5c"]
WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 640, 300, 64, 34, 48


class Chart:
    def __init__(self, x_name, x_ticks, y_name, y_ticks):
        self.x_ticks, self.y_ticks = x_ticks, y_ticks
        self.parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
        for tick in y_ticks:
            self.line([(x_ticks[0], tick), (x_ticks[-1], tick)], "#ddd", 1)
            self.text(LEFT - 8, self.at(0, tick)[1] + 4, tick, "end")
        for tick in x_ticks:
            self.text(self.at(tick, 0)[0], HEIGHT - BOTTOM + 18, tick)
        self.text(WIDTH / 2, HEIGHT - 8, x_name)
        self.text(12, 18, y_name, "start")

    def at(self, x, y):
        across = (x - self.x_ticks[0]) / (self.x_ticks[-1] - self.x_ticks[0])
        up = (y - self.y_ticks[0]) / (self.y_ticks[-1] - self.y_ticks[0])
        return round(LEFT + across * (WIDTH - LEFT - 20), 1), round(
            HEIGHT - BOTTOM - up * (HEIGHT - BOTTOM - TOP), 1
        )

    def text(self, x, y, words, anchor="middle", colour="#222"):
        self.parts.append(
            f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'
        )

    def line(self, points, colour, width=2):
        path = " ".join("{},{}".format(*self.at(*point)) for point in points)
        self.parts.append(
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        )

    def dots(self, points, colour):
        for x, y in (self.at(*point) for point in points):
            self.parts.append(f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}" opacity="0.5"/>')

    def save(self, name):
        size = f'width="{WIDTH}" viewBox="0 0 {WIDTH} {HEIGHT}"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" {size}'
        lines = [f'{head} font-family="sans-serif" font-size="13">', *self.parts, "</svg>\n"]
        (Path(__file__).parent / name).write_text("\n".join(lines), "utf-8")


X, y = load_iris()
model = GaussianNB().fit(X, y)
members = [[row for row, label in zip(X, y) if label == k] for k in range(3)]

bells = Chart("petal length, cm", range(8), "density", [0, 0.5, 1, 1.5, 2, 2.5])
for k, colour in enumerate(COLOURS):
    mean, variance = model.theta_[k][2], model.var_[k][2]
    bells.line([(x / 40, gaussian_pdf(x / 40, mean, variance)) for x in range(281)], colour)
    bells.dots([(row[2], 0) for row in members[k]], colour)
    bells.text(
        *bells.at(mean, gaussian_pdf(mean, mean, variance) + 0.08), IRIS_SPECIES[k], colour=colour
    )
bells.line([(4.8, 0), (4.8, 1.3)], "#222", 1)
bells.text(*bells.at(4.8, 1.36), "our flower")
bells.save("bells.svg")

logs = Chart("factors of 0.01", range(0, 301, 50), "log₁₀ of the product", range(-600, 1, 150))
logs.line([(n, n * log10(0.01)) for n in (0, 300)], COLOURS[0])
logs.line([(n, log10(0.01**n)) for n in range(301) if 0.01**n] + [(162, -600)], COLOURS[1], 4)
logs.text(*logs.at(158, -480), "multiplied, it becomes 0 here", "end", COLOURS[1])
logs.text(*logs.at(215, -390), "added as logs, it goes on", "start", COLOURS[0])
logs.save("logs.svg")

pairs = Chart("sepal length, cm", range(4, 10), "petal length, cm", range(3, 9))
pairs.dots([(row[0], row[2]) for row in members[2]], COLOURS[2])
(across, _, up, _), (across_variance, _, up_variance, _) = model.theta_[2], model.var_[2]
circle = [1j ** (step / 16) for step in range(65)]
ring = [
    (across + 2 * across_variance**0.5 * z.real, up + 2 * up_variance**0.5 * z.imag) for z in circle
]
pairs.line(ring, "#222", 1)
pairs.text(*pairs.at(5.4, 6.7), "where the model expects virginica")
pairs.save("independence.svg")
