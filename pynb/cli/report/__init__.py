"""One self-contained HTML page: how well the model does, what it learned, and where it is naive.

page.html has its prose and its style, and this file fills it in.
"""

import math
import pkgutil
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from operator import mul
from statistics import NormalDist, fmean
from string import Template
from typing import Any

from ..evaluation import CERTAIN, Evaluation
from ..table.reading import LEAST_COUNT
from ..wording import headline, summary, tables
from . import charts
from .charts import text

# What a page can show and stay legible. It says when it leaves something out.
MOST_TABULATED, MOST_COLOURS, MOST_COLUMNS, MOST_FEATURES, MOST_BARS = 30, 8, 48, 8, 12
ROWS_SAMPLED, ROWS_PLOTTED, ROWS_OF_A_CLASS = 5_000, 1_000, 500
LEAST_ROWS, LEAST_SHARE = 5, 0.02  # Of its class, for a feature to be more than an accident.


def report(result: Evaluation) -> str:
    pictures, tabulated = _Pictures(result), _largest(result, MOST_TABULATED)
    tiles = (
        f"<div class=card><h3>{a}</h3><b>{b}</b><p>{text(c)}</div>" for a, b, c in headline(result)
    )
    trust, *others = (_card(title, _table(rows)) for title, rows in tables(result, tabulated))
    effects = [
        (name, effect, f"{effect:.2f}") for name, effect in result.figures["importance"].items()
    ]
    drivers = _card("Mean effect on the log odds", _bars(7, effects[:MOST_BARS]))
    dots = _card("Confidence against accuracy", charts.reliability(result.confidences))
    page = Template((pkgutil.get_data(__name__, "page.html") or b"").decode()).substitute(
        title=text(
            f"Predicting {result.reading.target.name} in {result.reading.table.source.name}"
        ),
        tiles="".join(tiles),
        trust=drivers + dots + trust,
        tables="".join(others) + _card("Confusion matrix", _confusion(result, tabulated)),
        numbers="".join(pictures.numbers()),
        telling="".join(pictures.telling()),
        correlation=pictures.correlation(),
        legend="".join(
            f"<li class=c{k}>{text(label, 60)}" for k, label in enumerate(pictures.labels)
        ),
        fewer_drawn=_fewer(result, pictures.labels),
        fewer_tabulated=_fewer(result, tabulated),
        summary="".join(f"<dt>{name}<dd>{text(fact)}" for name, fact in summary(result)),
    )
    return re.sub(
        r"(?s)<section>.*?</section>", lambda part: part[0] if "<figure" in part[0] else "", page
    )


class _Pictures:
    """A drawn class is known by its position in `labels`, which is also its colour."""

    def __init__(self, result: Evaluation) -> None:
        self.features, self.model, self.target = (
            result.reading.features,
            result.model,
            result.reading.target,
        )
        self.labels = [label for label in _largest(result, MOST_COLOURS) if label in result.sizes]
        self.drawn = list(map(self.model.classes_.index, self.labels))
        colours = {label: k for k, label in enumerate(self.labels)}
        self.rows = [
            (colours[y], row) for row, y in zip(result.rows, result.labels) if y in colours
        ]
        random.Random(0).shuffle(
            self.rows
        )  # Any part is then a sample, and no class is drawn on top.
        self.by_class = [
            [row for its, row in self.rows if its == k] for k in range(len(self.labels))
        ]
        self.values: dict[
            int, list[list[float]]
        ] = {}  # Of the numeric columns, the most important first.
        importance, has_counts = (
            result.figures["importance"],
            type(self.model).__name__ in LEAST_COUNT,
        )
        for j, column in sorted(
            enumerate(self.features), key=lambda pair: -importance[pair[1].name]
        ):
            if column.kind == "gaussian" and not has_counts and len(self.values) < MOST_COLUMNS:
                values = [[row[j] for row in each if row[j] is not None] for each in self.by_class]
                if len(set().union(*values)) > 1:
                    self.values[j] = values
        self.bells = {j: list(map(_bell_of, values)) for j, values in self.values.items()}

    def numbers(self) -> Iterator[str]:
        for j, values in self.values.items():
            name = self.features[j].name
            yield _card(name, charts.column(name, values, self.bells[j], partial(self._chances, j)))

    def telling(self) -> Iterator[str]:
        for colour, (label, rows) in enumerate(zip(self.labels, self.by_class)):
            found = self._common_top_features(label, rows[:ROWS_OF_A_CLASS])[:MOST_FEATURES]
            ratios = [(self._name(feature), math.exp(min(log, CERTAIN))) for feature, log in found]
            if bars := [
                (name, math.log(ratio), f"{ratio:,.{int(ratio < 10)}f}×") for name, ratio in ratios
            ]:
                yield _card(f"{self.target.name}: {label}", _bars(colour, bars))

    def correlation(self) -> str:
        """Of the two columns that are most correlated within classes."""
        residuals = {j: self._residuals(j) for j in sorted(self.values)}
        pairs = [
            (sum(map(mul, residuals[a], residuals[b])), a, b) for a, b in combinations(residuals, 2)
        ]
        correlation, a, b = max(pairs, key=lambda pair: abs(pair[0]), default=(0, 0, 0))
        if not correlation:
            return ""
        points = [(k, row[a], row[b]) for k, row in self.rows if None not in (row[a], row[b])][
            :ROWS_PLOTTED
        ]
        picture = charts.scatter(
            [self._name(a), self._name(b)], points, [self.bells[a], self.bells[b]]
        )
        return _card(f"Correlation within classes: {correlation:.2f}", picture)

    def _residuals(self, j: int) -> list[float]:
        """In deviations from the class's mean, scaled to a length of 1. A gap counts for nothing."""
        cells = [(self.bells[j][k], row[j]) for k, row in self.rows[:ROWS_SAMPLED]]
        scores = [bell.zscore(x) if x is not None and bell.stdev else 0.0 for bell, x in cells]
        length = math.hypot(*scores) or 1
        return [z / length for z in scores]

    def _common_top_features(self, label: str, rows: list[Any]) -> list[tuple[Any, float]]:
        counts, least = Counter[Any](), max(min(LEAST_ROWS, len(rows) / 2), LEAST_SHARE * len(rows))
        for row in rows:
            for key in self.model.explain(row).terms:
                cell = row[key] if isinstance(key, int) else ""  # Or else the key is a word.
                counts.update(
                    [key, (key, cell if isinstance(cell, str) else cell > 0)] if cell != 0 else []
                )
        return [
            (f, x)
            for f, x in self.model.top_features(label, 10**9)
            if counts[f] >= least and x > 0.1
        ]

    def _chances(self, column: int, values: Sequence[float]) -> list[Sequence[float]]:
        """Each drawn class's probabilities, for rows that have only one of these numbers."""
        by_class = list(zip(*self.model.predict_proba([{column: x} for x in values])))
        return [by_class[k] for k in self.drawn]

    def _name(self, feature: Any) -> str:
        """A feature is a word, a column of counts, or a column with its category or word."""
        if not isinstance(feature, tuple):
            return feature if isinstance(feature, str) else str(self.features[feature].name)
        return f"{self.features[feature[0]].name}: {'yes' if feature[1] is True else feature[1]}"


def _bell_of(values: Sequence[float]) -> NormalDist:
    mean = fmean(values or [0])
    return NormalDist(mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values) or 1))


def _largest(result: Evaluation, count: int) -> list[str]:
    return sorted(sorted(result.classes, key=lambda label: -result.sizes[label])[:count])


def _fewer(result: Evaluation, labels: list[str]) -> str:
    note = (
        f"<p>Only the {len(labels)} largest of the {len(result.classes):,} classes are shown.</p>"
    )
    return note if len(labels) < len(result.classes) else ""


def _card(title: str, content: str) -> str:
    return f"<figure class=card><h3>{text(title, 60)}</h3>{content}</figure>\n"


def _table(rows: list[list[str]], cell: str = "<td>") -> str:
    """The heading and each row's name are text. The other cells are HTML, each after the tag `cell`."""
    head = "".join(f"<th scope=col>{text(name, 24)}" for name in rows[0])
    body = "".join(
        f"<tr><th scope=row>{cell.join([text(name, 24), *cells])}" for name, *cells in rows[1:]
    )
    return f"<div class=scroll><table><tr>{head}{body}</table></div>"


def _confusion(result: Evaluation, labels: list[str]) -> str:
    """Each cell is shaded by the root of its share of the class, which keeps small shares visible."""
    rows, places = [["true \\ predicted", *labels]], list(map(result.classes.index, labels))
    for i, label in zip(places, labels):
        counts, cell = (
            result.figures["confusion_matrix"][i],
            '<td class={} style="--share:{:.2f}">{:,}',
        )
        shades = {j: math.sqrt(counts[j] / (sum(counts) or 1)) for j in places}
        rows.append(
            [
                label,
                *(cell.format(["wrong", "right"][i == j], shades[j], counts[j]) for j in places),
            ]
        )
    return _table(rows, cell="")


def _bars(colour: int, bars: list[tuple[str, float, str]]) -> str:
    """Each bar has a name, a length and a figure."""
    longest = max(length for _, length, _ in bars) or 1
    item = '<li style="--share:{:.2f}"><span>{}</span><span>{}</span>'
    items = "".join(
        item.format(length / longest, text(name, 60), figure) for name, length, figure in bars
    )
    return f'<ol class="strengths c{colour}">{items}</ol>'
