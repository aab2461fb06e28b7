"""One self-contained HTML page: how well the model does, what it learned, and where it is naive."""

from __future__ import annotations

import math
import pkgutil
import random
from collections.abc import Iterable, Sequence
from functools import partial

from ...tables import Bins, Curves, Lookup
from ..evaluation import Evaluation
from ..output import shorten
from ..table.columns import Numbers, YesNo
from . import charts
from .charts import text
from .findings import Bell, Telling, bell_of, most_correlated, reliability, telling

# What a page can show and stay legible. It says when it leaves something out.
MOST_TABULATED, MOST_COLOURS, MOST_COLUMNS, MOST_FEATURES = 30, 8, 48, 8
ROWS_SAMPLED, ROWS_PLOTTED = 5_000, 1_000


def report(result: Evaluation) -> str:
    page = _Page(result)
    title = text(f"Predicting {page.target} in {result.reading.table.source.name}")
    sections = page.figures, page.trust, page.numbers, page.telling, page.correlation, page.reading
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{(pkgutil.get_data(__name__, "report.css") or b"").decode()}</style>
<main>
<h1>{title}</h1>
{"".join(section() for section in sections)}</main>
</html>
"""


class _Page:
    """A class is known by its position in the model, and its colour is its position in `drawn`."""

    def __init__(self, result: Evaluation) -> None:
        self.result, self.features, self.tables = result, result.reading.features, result.model._tables()
        self.target = result.reading.target.name if result.reading.target else ""
        positions = {label: k for k, label in enumerate(self.tables.classes)}
        self.labels = [label for label in self._largest(MOST_COLOURS) if label in positions]
        self.drawn = [positions[label] for label in self.labels]
        rows = [(positions[label], row) for row, label in zip(result.rows, result.labels)]
        self.sample = random.Random(0).sample(rows, min(len(rows), ROWS_SAMPLED))  # No class is drawn on top.
        by_class = [[row for its, row in rows if its == k] for k in self.drawn]
        self.values: dict[int, list[list[float]]] = {}
        for j, column in enumerate(self.features):
            if type(column) is Numbers and result.reading.least_count is None:
                values = [[row[j] for row in each if row[j] is not None] for each in by_class]
                if len(set().union(*values)) > 1:
                    self.values[j] = values
        self.bells = {j: dict(zip(self.drawn, map(bell_of, values))) for j, values in self.values.items()}
        self.numeric = sorted(self.values, key=lambda j: -_separation(self.values[j], self.bells[j].values()))

    def figures(self) -> str:
        result, labels = self.result, self._largest(MOST_TABULATED)
        tiles = "".join(
            f"<div class=card><h3>{name}</h3><b>{figure}</b><p>{text(meaning)}</div>"
            for name, figure, meaning in result.headline()
        )
        places, confusion = list(map(result.classes.index, labels)), result.figures["confusion_matrix"]
        shaded = [
            (label, [_shaded(confusion[i][j], sum(confusion[i]), i == j) for j in places])
            for label, i in zip(labels, places)
        ]
        cards = _card("By class", _plain_table(result.class_table(labels))) + _card(
            "Confusion matrix", _table(["true \\ predicted", *labels], shaded)
        )
        return f"<div class=tiles>{tiles}</div><div class=tables>{cards}</div>{self._limited(labels)}\n"

    def trust(self) -> str:
        cards = [
            _card("Confidence against accuracy", charts.reliability(reliability(self.result.confidences))),
            _card("If you act only when it is sure", _plain_table(self.result.trust_table())),
        ]
        note = (
            "Unseen rows, grouped by how sure the model was; a larger dot holds more rows. "
            "On the diagonal its probabilities mean what they say, and below it the model is too sure."
        )
        if weights := self.result.weights():
            heaviest = sorted(weights.items(), key=lambda entry: -entry[1])[: 2 * MOST_FEATURES]
            some = f", the {len(heaviest)} largest of {len(weights):,}" * (len(heaviest) < len(weights))
            cards.append(_card(f"Weights{some}", _bars(7, [(name, w, f"{w:.2f}") for name, w in heaviest])))
            note += " A weight is how much a column's evidence counts: less where it repeats another's."
        return _section("How far to trust it", note, cards, "")

    def numbers(self) -> str:
        cards = []
        for j in self.numeric[:MOST_COLUMNS]:
            name = self.features[j].name
            parts = [p for p in self.tables.parts if isinstance(p, (Curves, Bins)) and p.column == j]
            curves = [part for part in parts if isinstance(part, Curves) and part.weight]
            bells = [Bell(part.means[k], part.deviations[k]) for part in curves for k in self.drawn]
            edges = [edge for part in parts if isinstance(part, Bins) for edge in part.edges]
            picture = charts.column(name, self.values[j], bells, edges, partial(self._chances, j))
            cards.append(_card(name, picture))
        which = f"The {MOST_COLUMNS} columns" if len(self.numeric) > MOST_COLUMNS else "The columns"
        note = (
            "Above, each class's values (bars) and its bell curve, if the model uses one. Below, the model's "
            f"probabilities for a row with only this number. "
            f"{which} that best separate the classes come first."
        )
        return _section("Numbers", note, cards, self._legend())

    def telling(self) -> str:
        cards: dict[str, list[str]] = {"categories": [], "words": [], "counts": []}
        flags = [
            Lookup(part.column, dict(zip((False, True), part.logs)))
            for part in self.tables.parts
            if isinstance(part, Bins) and isinstance(self.features[part.column], YesNo)
        ]
        for colour, found in enumerate(telling([*self.tables.parts, *flags], self.sample, self.drawn)):
            for sort in cards:
                bars = [
                    (self._name(each), math.log(each.ratio), f"{each.ratio:,.{int(each.ratio < 10)}f}×")
                    for each in found
                    if each.sort == sort
                ]
                if bars:
                    title = f"{self.target}: {self.labels[colour]}"
                    cards[sort].append(_card(title, _bars(colour, bars[:MOST_FEATURES])))
        note = "How many times likelier each is in this class than in the others. Rare ones are left out."
        limited = self._limited(self.labels)
        return "".join(_section(f"Telling {sort}", note, cards[sort], limited) for sort in cards)

    def correlation(self) -> str:
        rows = [(k, row) for k, row in self.sample if k in self.drawn]
        correlation, a, b = most_correlated(rows, {j: self.bells[j] for j in self.numeric[:MOST_COLUMNS]})
        if not correlation:
            return ""
        points = [(self.drawn.index(k), row[a], row[b]) for k, row in rows if None not in (row[a], row[b])]
        sample = f" The dots are a sample of {ROWS_PLOTTED:,} rows." if len(points) > ROWS_PLOTTED else ""
        cure = ", which lower weights make up for" if self.result.weights() else " and is too sure"
        note = (
            "The model takes columns to be independent within a class, so it expects each cloud to fill an "
            "upright ellipse (drawn at two deviations). The more the clouds slant, the more it counts the "
            f"same evidence twice{cure}. This is the most correlated pair.{sample}"
        )
        names, bells = [self.features[j].name for j in (a, b)], [[*self.bells[j].values()] for j in (a, b)]
        picture = charts.scatter(names, points[:ROWS_PLOTTED], bells)
        card = _card(f"Correlation within classes: {correlation:.2f}", picture)
        return _section("Where the naive assumption is weakest", note, [card], self._legend(), "single")

    def reading(self) -> str:
        entries = "".join(f"<dt>{name}<dd>{text(fact)}" for name, fact in self.result.summary())
        return f"<h2>How the table was read</h2><dl class=card>{entries}</dl>\n"

    def _chances(self, column: int, values: Sequence[float]) -> list[Sequence[float]]:
        """Each drawn class's probabilities, for rows that have only one of these numbers."""
        by_class = list(zip(*self.result.model.predict_proba([{column: x} for x in values])))
        return [by_class[k] for k in self.drawn]

    def _name(self, feature: Telling) -> str:
        if feature.sort == "counts":
            return str(self.features[feature.value].name)
        value = {True: "yes", False: "no"}.get(feature.value, feature.value)
        is_alone = feature.sort == "words" and len(self.features) == 1
        return str(value) if is_alone else f"{self.features[feature.column].name}: {value}"

    def _largest(self, count: int) -> list[str]:
        return sorted(sorted(self.result.classes, key=lambda label: -self.result.sizes[label])[:count])

    def _limited(self, labels: list[str]) -> str:
        total = len(self.result.classes)
        note = f"<p>Only the {len(labels)} largest of the {total:,} classes are shown.</p>"
        return note if len(labels) < total else ""

    def _legend(self) -> str:
        keys = "".join(
            f"<li class=c{colour}>{text(shorten(label))}" for colour, label in enumerate(self.labels)
        )
        return f"<ul class=legend>{keys}</ul>{self._limited(self.labels)}"


def _separation(values: Sequence[Sequence[float]], bells: Iterable[Bell]) -> float:
    means, deviations = zip(*(bell for bell, each in zip(bells, values) if each))
    return float(max(means) - min(means)) / sum(deviations) if any(deviations) else math.inf


def _section(title: str, note: str, cards: list[str], preface: str, layout: str = "cards") -> str:
    return f"<h2>{title}</h2><p>{note}</p>{preface}<div class={layout}>{''.join(cards)}</div>\n" * bool(cards)


def _card(title: str, content: str) -> str:
    return f"<figure class=card><h3>{text(shorten(title))}</h3>{content}</figure>\n"


def _table(heading: Sequence[str], rows: Iterable[tuple[str, list[str]]]) -> str:
    head = "".join(f"<th scope=col>{text(shorten(name, 24))}" for name in heading)
    body = "".join(f"<tr><th scope=row>{text(shorten(name, 24))}{''.join(cells)}" for name, cells in rows)
    return f"<div class=scroll><table><tr>{head}{body}</table></div>"


def _plain_table(rows: list[list[str]]) -> str:
    return _table(rows[0], [(name, [f"<td>{cell}" for cell in cells]) for name, *cells in rows[1:]])


def _shaded(count: int, class_size: int, right: bool) -> str:
    shade = math.sqrt(count / (class_size or 1))  # The root keeps small shares visible.
    return f'<td class={"right" if right else "wrong"} style="--share:{shade:.2f}">{count:,}'


def _bars(colour: int, bars: list[tuple[str, float, str]]) -> str:
    """Each bar has a name, a length and a figure."""
    longest = max(length for _, length, _ in bars) or 1
    items = "".join(
        f'<li style="--share:{length / longest:.2f}"><span>{text(shorten(name))}</span><span>{figure}</span>'
        for name, length, figure in bars
    )
    return f'<ol class="strengths c{colour}">{items}</ol>'
