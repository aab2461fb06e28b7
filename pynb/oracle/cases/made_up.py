"""Make up rows for a saved model, from its own tables."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, inf, isfinite
from random import Random
from typing import Any, NamedTuple

from ...hints import Key, Row
from ...models.counted.bernoulli import Presences
from ...tables import Bins, ClippedCurves, Counted, Curves, Features, Gaps, Lookup, Table
from .edge import PAST_THE_END, UNDERFLOW
from .saved_model import SavedModel

FAR_DEVIATIONS = 30  # where a density is about 1e-196, so that two of them underflow
SHARE_CHANGED = 0.3  # of the cells, where some are to be missing, unseen or out of range
MOST_WORDS = 8
UNSEEN_WORD = "zqxj"
UNSEEN_CATEGORY: dict[type, object] = {str: "unseen", int: 9999}
WORD_STYLES = ["{word}", "{title}", "{capitals}", "{word},", "({word})", "{word}\n", "{word} "]
RANGE_STEP = 0.01  # of a range: more than 32 bits would blur


class Twist(NamedTuple):
    """A way to make up rows. The model must have a column of one of the `kinds`."""

    name: str
    catches: str
    kinds: tuple[str, ...]
    suite: str = "core"
    fix: str = ""


DISCRETE = ("categorical", "bernoulli", "count", "text")
TYPICAL = Twist("typical rows", "a wrong formula or table", ("gaussian", *DISCRETE))
EVERY = Twist("every category and word", "one wrong entry in a table, or a bad look-up", DISCRETE)
STYLED = Twist("capitals and punctuation", "another rule for words", ("text",))
NEW_WORDS = Twist("unseen words", "unseen words scored, or not passed over", ("text",))
RANGE_ENDS = Twist("ends of the range", "a number outside its range that is scored", ("gaussian",))
FAR = Twist("far rows", UNDERFLOW.mistake, ("gaussian",), "edge", UNDERFLOW.fix)
NEW_CATEGORIES = Twist(
    "unseen categories", PAST_THE_END.mistake, ("categorical",), "edge", PAST_THE_END.fix
)
GAPS = Twist(
    "missing cells",
    "a missing cell that is scored unlike in the model",
    ("gaussian", "categorical", "bernoulli", "gaps"),
    "missing",
)


def twists_for(saved: SavedModel) -> list[Twist]:
    """Those that can show something in this model, besides the typical rows."""
    twists = [EVERY, STYLED, NEW_WORDS, FAR, NEW_CATEGORIES, GAPS]
    if any(map(range_of, saved.tables)):
        twists.append(RANGE_ENDS)
    kinds = set(saved.kinds.values()) or {"text"}
    if any(isinstance(table, Gaps) for table in saved.tables):
        kinds.add("gaps")  # A gap is then evidence, even in a column of text.
    return [twist for twist in twists if kinds.intersection(twist.kinds)]


def range_of(table: Table) -> tuple[float, float] | None:
    """Its lowest and highest number, if it leaves out those beyond."""
    if isinstance(table, (Bins, ClippedCurves)) and isfinite(table.highest - table.lowest):
        return table.lowest, table.highest
    return None


class RowMaker:
    """Makes row i of `count` rows with one twist. The classes take turns to be drawn from."""

    def __init__(self, saved: SavedModel, twist: Twist, count: int, random: Random) -> None:
        self.saved = saved
        self.twist = twist
        self.count = count
        self.random = random

    def row(self, i: int) -> Row:
        blanks = {"ignore": None, "categorical": None, "text": ""}
        cells = {column: blanks.get(kind, 0) for column, kind in self.saved.kinds.items()}
        for table in self.saved.tables:
            self.fill(cells, table, i)
        if not self.saved.kinds:
            return cells.get(None, "")
        return [None if self.changes(GAPS) else cell for cell in cells.values()]

    def changes(self, twist: Twist) -> bool:
        return self.twist is twist and self.random.random() < SHARE_CHANGED

    def fill(self, cells: dict[Key, Any], table: Table, i: int) -> None:
        """Make up those of row i's cells that this table scores."""
        if (ends := range_of(table)) and self.changes(RANGE_ENDS):
            cells[table.column] = self.near_an_end(*ends)
        elif isinstance(table, Curves):
            cells[table.column] = self.measurement(table, i)
        elif isinstance(table, Bins) and table.edges:
            if i % 2 == 1 or not cells[table.column]:  # It takes turns with the column's curves.
                cells[table.column] = self.near_an_edge(table.edges)
        elif isinstance(table, Lookup) and table.known:
            cells[table.column] = self.category(table, i)
        elif isinstance(table, Features) and table.known and table.source.tokenizer:
            cells[table.column] = self.message(table, i)
        elif isinstance(table, Features) and table.known:
            self.add_counts(cells, table, i)

    def measurement(self, table: Curves, i: int) -> float:
        c = self.class_of(i)
        stretch = FAR_DEVIATIONS if self.twist is FAR else 1
        return self.random.gauss(table.means[c], table.deviations[c] * stretch)

    def near_an_edge(self, edges: Sequence[float]) -> float:
        bin_width = (max(edges) - min(edges)) / len(edges) or 1
        return self.random.gauss(self.random.choice(edges), bin_width)

    def category(self, table: Lookup, i: int) -> Key:
        (value,) = self.features(table, i, most=1)
        return UNSEEN_CATEGORY.get(type(value), value) if self.changes(NEW_CATEGORIES) else value

    def near_an_end(self, lowest: float, highest: float) -> float:
        """Just inside the range, or just outside it."""
        step = self.random.choice([-RANGE_STEP, RANGE_STEP]) * (highest - lowest)
        return self.random.choice([lowest, highest]) + step

    def add_counts(self, cells: dict[Key, Any], table: Features, i: int) -> None:
        if isinstance(table, Presences):  # Up to half of the features are present.
            threshold = table.threshold or 0
            for key in self.features(table, i, most=len(table.known) // 2 + 1):
                cells[key] = threshold + 1
        else:
            for key in self.features(table, i, MOST_WORDS):
                cells[key] += 1

    def message(self, table: Features, i: int) -> str:
        words = self.features(table, i, MOST_WORDS)
        if self.twist is NEW_WORDS:
            words = [UNSEEN_WORD, *words]
        if self.twist is STYLED:
            words = [self.styled(word) for word in words]
        return " ".join(words)

    def styled(self, word: str) -> str:
        style = self.random.choice(WORD_STYLES)
        return style.format(word=word, title=word.title(), capitals=word.upper())

    def features(self, table: Counted, i: int, most: int) -> list[Key]:
        """Categories or words, as likely as in the row's class; or else this row's share of all."""
        by_feature = self.saved.logs[table]
        features = list(by_feature)
        if self.twist is EVERY:
            return features[i % len(features) :: self.count][:most]
        c = self.class_of(i)
        logs = [each[c] for each in by_feature.values()]
        top = max(logs)
        chances = [exp(log - top) for log in logs] if -inf < top < inf else None
        return self.random.choices(features, chances, k=self.random.randint(1, most))

    def class_of(self, i: int) -> int:
        return i % len(self.saved.classes)
