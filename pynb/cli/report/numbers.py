"""The columns of numbers: each one's histogram, and the two that are most correlated."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from operator import mul
from statistics import NormalDist, fmean
from typing import NamedTuple

from ...fitted import Fitted
from ...probability import log_sum_exp
from ...tables import Table
from ..evaluation import Experiment
from ..output import plural, some_of
from ..table.columns import Numbers
from ..table.reading import LEAST_COUNT
from . import charts
from .markup import card

MOST_COLUMNS = 48
ROWS_CORRELATED = 5_000  # These give a correlation to about 0.01.
ROWS_PLOTTED = 1_000
TAIL = 0.02  # the share at each end of a class's values that may be outliers


class NumberColumn(NamedTuple):
    """A column's cells in the rows of the drawn classes. A class is known by its colour."""

    place: int  # among the model's columns
    name: str
    colours: list[int]  # of each row
    cells: list[float | None]  # of each row; None for a gap or an outlier
    by_class: list[list[float]]  # the same numbers
    gaussians: list[NormalDist]  # for each class, fitted to those
    outliers: list[float]


def number_columns(
    experiment: Experiment, drawn: list[str], importance: dict[str, float]
) -> list[NumberColumn]:
    """The columns to draw, the most important first. Counts and constant columns are not drawn."""
    if type(experiment.model).__name__ in LEAST_COUNT:
        return []
    colour_of = {label: k for k, label in enumerate(drawn)}
    examples = experiment.examples
    chosen = [i for i, label in enumerate(examples.labels) if label in colour_of]
    random.Random(0).shuffle(chosen)  # Any part is then a fair sample, and no class lies on top.
    colours = [colour_of[examples.labels[i]] for i in chosen]
    rows = [examples.rows[i] for i in chosen]
    features = experiment.reading.features
    columns: list[NumberColumn] = []
    for place in sorted(range(len(features)), key=lambda j: -importance[features[j].name]):
        if features[place].kind == Numbers.kind and len(columns) < MOST_COLUMNS:
            cells = [row[place] for row in rows]
            if len(set(cells) - {None}) > 1:
                name = features[place].name
                columns.append(_number_column(place, name, colours, cells, len(drawn)))
    return columns


def _number_column(
    place: int, name: str, colours: list[int], cells: list[float | None], n_classes: int
) -> NumberColumn:
    low, high = range_to_draw(_by_class(colours, cells, n_classes))
    outliers = sorted(x for x in cells if x is not None and not low <= x <= high)
    kept = [x if x is not None and low <= x <= high else None for x in cells]
    by_class = _by_class(colours, kept, n_classes)
    return NumberColumn(
        place, name, colours, kept, by_class, list(map(_gaussian, by_class)), outliers
    )


def _by_class(colours: list[int], cells: list[float | None], n_classes: int) -> list[list[float]]:
    by_class: list[list[float]] = [[] for _ in range(n_classes)]
    for colour, x in zip(colours, cells):
        if x is not None:
            by_class[colour].append(x)
    return by_class


def range_to_draw(by_class: list[list[float]]) -> tuple[float, float]:
    """The span of every class without its tails, and as much again on either side.

    Anything further out would squeeze all the other values into a corner of the picture. A whole
    class that lies far from the others is still drawn.

    >>> range_to_draw([[1, 2, 3, 4], [4, 5, 6, 9999]])
    (-2, 10)
    """
    ends: list[float] = []
    for values in filter(None, by_class):
        in_order = sorted(values)
        n_in_tail = math.ceil(TAIL * len(values)) if len(values) > 2 else 0
        ends += [in_order[n_in_tail], in_order[-1 - n_in_tail]]
    span = max(ends) - min(ends)
    if span == 0:  # Nearly all values are equal, so the others are what there is to see.
        return -math.inf, math.inf
    return min(ends) - span, max(ends) + span


def _gaussian(values: Sequence[float]) -> NormalDist:
    if not values:
        return NormalDist(0, 0)
    mean = fmean(values)
    deviation = math.dist(values, [mean] * len(values)) / math.sqrt(len(values))
    return NormalDist(mean, deviation)


# Histograms


def histograms(experiment: Experiment, drawn: list[str], columns: list[NumberColumn]) -> str:
    fitted = Fitted(experiment.model)
    start = fitted.start()
    tables = fitted.tables()
    drawn_places = [fitted.classes.index(label) for label in drawn]
    cards = []
    for column in columns:
        own_tables = [table for table in tables if table.column == column.place]
        chances = partial(_chances, start, own_tables, drawn_places)
        picture = charts.histogram(column.name, column.by_class, column.gaussians, chances)
        cards.append(card(column.name, picture + _note_on_outliers(column.outliers)))
    return "".join(cards)


def _chances(start: list[float], tables: list[Table], classes: list[int], x: float) -> list[float]:
    """These classes' probabilities, if one column's number is all the evidence.

    `predict_proba` cannot tell, as the gaps in the other columns may be evidence too.
    """
    scores = list(start)
    for table in tables:
        table.add(scores, x)
    log_evidence = log_sum_exp(scores)
    return [math.exp(scores[k] - log_evidence) for k in classes]


def _note_on_outliers(outliers: list[float]) -> str:
    if not outliers:
        return ""
    furthest = sorted(set(outliers), key=abs, reverse=True)
    values = some_of([f"{x:.10g}" for x in furthest], 3)
    return f"<p class=note>{plural(len(outliers), 'far-out value')} not drawn: {values}</p>"


# Correlation


def most_correlated_pair(columns: list[NumberColumn]) -> str:
    """A scatter plot of the two columns that are most correlated within classes."""
    in_file_order = sorted(columns, key=lambda column: column.place)
    residuals = list(map(_residuals, in_file_order))
    correlations = {
        (a, b): sum(map(mul, residuals[a], residuals[b]))
        for a, b in combinations(range(len(columns)), 2)
    }
    if not any(correlations.values()):
        return ""
    a, b = max(correlations, key=lambda pair: abs(correlations[pair]))
    across, up = in_file_order[a], in_file_order[b]
    points = [
        charts.Point(colour, x, y)
        for colour, x, y in zip(across.colours, across.cells, up.cells)
        if x is not None and y is not None
    ]
    gaussians = list(zip(across.gaussians, up.gaussians))
    picture = charts.scatter(across.name, up.name, points[:ROWS_PLOTTED], gaussians)
    return card(f"Correlation within classes: {correlations[a, b]:.2f}", picture)


def _residuals(column: NumberColumn) -> list[float]:
    """Each cell's distance from its class's mean, in deviations. A gap counts as 0.

    They are scaled to a length of 1, so the dot product of two columns' is their correlation.
    """
    scores = []
    for colour, x in zip(column.colours[:ROWS_CORRELATED], column.cells):
        gaussian = column.gaussians[colour]
        scores.append(gaussian.zscore(x) if x is not None and gaussian.stdev else 0.0)
    length = math.hypot(*scores) or 1
    return [z / length for z in scores]
