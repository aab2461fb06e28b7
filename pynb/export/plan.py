"""A model's tables, arranged so that a predictor in any language has little left to do.

A constant added to every class changes no probability. So each list of logs is lowered until its best
is 0, which makes it short to write and precise in 32 bits.
"""

from __future__ import annotations

from math import fsum, inf, isfinite, log, sqrt
from typing import NamedTuple

from ..cells import ordered
from ..errors import PynbError, shown
from ..hints import Key, Logs
from ..models.tokenizer import Tokenizer
from ..tables import Bins, Curves, Lookup, Tables, Weights, Words

DECIMALS = 9  # of a log, so that a thousand of them still give a probability to 1e-6
ROUNDING = 1e-12  # Curves that differ by less are equal, as in the models.
SATURATED = 1e12  # Further out than this many deviations, a clipped curve no longer changes.


class Curve(NamedTuple):
    """A number x adds peak − ((x − mean) · scale)²."""

    mean: float
    scale: float
    peak: float


class CurveColumn(NamedTuple):
    column: int
    curves: list[Curve]


class ClippedColumn(NamedTuple):
    """x is held between `low` and `high`, and no class falls further than `clip` behind the best."""

    column: int
    curves: list[Curve]
    clip: float
    low: float
    high: float


class BinColumn(NamedTuple):
    column: int
    edges: list[float]
    logs: list[Logs]


class CategoryColumn(NamedTuple):
    """`sort` is "text" or "numbers" if all the categories are. A cell of the other sort is an error."""

    column: int
    sort: str
    logs: dict[Key, Logs]
    unseen: Logs


class TextColumn(NamedTuple):
    column: int
    logs: dict[str, Logs]
    required: list[tuple[str, int]]  # a token, and a class that its absence rules out


class Plan:
    """Columns go by position here. A model of messages has no columns, and its message is cell 0."""

    def __init__(self, tables: Tables) -> None:
        self.classes, self.named = tables.classes, tables.named
        self.columns, self.kinds = list(tables.kinds), list(tables.kinds.values())
        self.start = tables.start
        self.nothing: Logs = [0.0] * len(self.classes)
        self.curves: list[CurveColumn] = []
        self.twins: list[CurveColumn] = []  # Two classes are equally wide, so far out their z² cancel.
        self.clipped: list[ClippedColumn] = []
        self.bins: list[BinColumn] = []
        self.categories: list[CategoryColumn] = []
        self.texts: list[TextColumn] = []
        self.counts: list[Logs] = []  # one for each column
        self.required: list[tuple[int, int]] = []  # a column of counts, and a class that needs it
        self.threshold = 0.0
        self.gaps: list[float] = []  # numbers that stand for a missing cell
        self.units: dict[int, str] = {}  # of the numbers in a column
        self.learned: dict[int, list[Key]] = {}  # a column's categories, without their other spellings
        self.tokenizer = Tokenizer()
        self.rules: set[str] = set()

        position = {column: index for index, column in enumerate(self.columns)}
        for part in tables.parts:
            if isinstance(part, Curves):
                self.add_curves(position[part.column], part)
            elif isinstance(part, Bins):
                logs = list(map(lowered, part.logs))
                self.bins.append(BinColumn(position[part.column], list(part.edges), logs))
            elif isinstance(part, Lookup):
                self.add_lookup(position[part.column], part)
            elif isinstance(part, Weights):
                self.add_weights(position, part)
            elif isinstance(part, Words):
                self.add_words(position[part.column] if position else 0, part)
        self.start = lowered(self.start)
        self.check_idle_columns()

    def add_curves(self, column: int, part: Curves) -> None:
        if not part.weight:
            return
        means, deviations = snapped(part.means, part.deviations)
        peaks = lowered([-part.weight * log(deviation) for deviation in deviations])
        scales = [sqrt(part.weight / 2) / deviation for deviation in deviations]
        curves = list(map(Curve, map(shortened, means, deviations), scales, peaks))
        if part.clip < inf:
            reach = SATURATED * max(deviations)
            low, high = float(f"{min(means) - reach:.12g}"), float(f"{max(means) + reach:.12g}")
            clip = round(part.weight * part.clip, DECIMALS)
            self.clipped.append(ClippedColumn(column, curves, clip, low, high))
        elif len(set(scales)) < len(scales):
            self.twins.append(CurveColumn(column, curves))
        else:
            self.curves.append(CurveColumn(column, curves))

    def add_lookup(self, column: int, part: Lookup) -> None:
        sorts = {sort_of(category) for category in part.logs}
        logs = {category: lowered(part.logs[category]) for category in ordered(part.logs)}
        self.learned[column] = list(logs)
        unseen = lowered(part.unseen or self.nothing)
        self.categories.append(CategoryColumn(column, sorts.pop() if len(sorts) == 1 else "", logs, unseen))

    def add_weights(self, position: dict[Key, int], part: Weights) -> None:
        logs, required = self.against_absence(part.logs, part.absent)
        self.required = [(position[feature], k) for feature, k in required]
        # A count may be large, and multiplies any rounding.
        self.counts = [lowered(logs.get(column, self.nothing), 15) for column in self.columns]
        self.threshold = part.threshold or 0.0
        if part.absent is None:
            self.rules.add("amounts")
        else:
            self.rules |= {"presence"} if part.threshold is not None else {"presence", "zero_or_one"}

    def add_words(self, column: int, part: Words) -> None:
        tokenizer = self.tokenizer = part.tokenizer
        if tokenizer.findall:
            raise PynbError(
                "token_pattern is a Python regular expression, which a predictor cannot run; "
                "train without it, or use to_source"
            )
        logs, required = self.against_absence(part.logs, part.absent)
        self.texts.append(
            TextColumn(column, {token: lowered(logs[token]) for token in sorted(logs)}, required)
        )
        rules = {
            "once": part.once or part.absent is not None,
            "damped": part.damped,
            "undamped": not part.damped,
            "words": tokenizer.analyzer == "word",
            "characters": tokenizer.analyzer == "char",
            "ngrams": tokenizer.longest > 1,
        }
        self.rules |= {rule for rule, holds in rules.items() if holds}

    def against_absence(
        self, logs: dict[Key, Logs], absent: dict[Key, Logs] | None
    ) -> tuple[dict[Key, Logs], list[tuple[Key, int]]]:
        """Start from a row that has nothing, so that only what a row has need be visited."""
        if not absent:
            return logs, []
        required = [(key, k) for key in ordered(absent) for k, x in enumerate(absent[key]) if x == -inf]
        finite = {key: [x if isfinite(x) else 0.0 for x in lacks] for key, lacks in absent.items()}
        self.start = [first + fsum(rest) for first, rest in zip(self.start, zip(*finite.values()))]
        return {key: [a - b for a, b in zip(logs[key], finite[key])] for key in logs}, required

    def all_curves(self) -> dict[int, list[Curve]]:
        return {
            part.column: part.curves for parts in (self.curves, self.twins, self.clipped) for part in parts
        }

    def check_idle_columns(self) -> None:
        """A numeric column that tells nothing gets one bin, so that text in it is still an error."""
        read = {*self.all_curves(), *(part.column for part in self.bins)}
        for column, kind in enumerate(self.kinds):
            if kind in ("gaussian", "bernoulli") and column not in read:
                self.bins.append(BinColumn(column, [], [self.nothing]))

    def ngram_range(self) -> tuple[int, int]:
        """No n-gram is known that has more units than the longest token has characters and spaces."""
        most = max([len(token) + 1 for text in self.texts for token in text.logs], default=1)
        return min(self.tokenizer.shortest, most + 1), min(self.tokenizer.longest, most)

    def needs(self) -> set[str]:
        """The tags of the lines that a template must keep for this model."""
        present = {
            "curves": self.curves,
            "twins": self.twins,
            "clipped": self.clipped,
            "bins": self.bins,
            "gaps": self.gaps,
            "categories": self.categories,
            "counts": self.counts,
            "texts": self.texts,
            "required_counts": self.required,
            "required_words": any(text.required for text in self.texts),
            "messages": not self.columns,
            "lone_text": self.kinds == ["text"],
            "tables": self.columns and not self.counts,
            "text_columns": self.texts and self.columns,
            "named_counts": self.named and self.counts,
            "positions": not self.named,
            "names": self.named and self.columns and not self.counts,
        }
        return self.rules | {tag for tag, found in present.items() if found}


def lowered(logs: Logs, decimals: int = DECIMALS) -> Logs:
    """The logs less their best. One class at +∞ rules the others out, and two rule all out."""
    best = max(logs)
    if not isfinite(best):
        return [0.0 if x == inf and list(logs).count(inf) == 1 else -inf for x in logs]
    return [round(x - best, decimals) + 0.0 for x in logs]  # Adding 0.0 drops the sign of −0.0.


def snapped(means: Logs, deviations: Logs) -> tuple[Logs, Logs]:
    """What only rounding parts is made equal, as far out even the last digit would decide."""
    means, deviations = list(means), list(deviations)
    order = sorted(range(len(means)), key=deviations.__getitem__)
    for before, k in zip(order, order[1:]):
        if deviations[k] - deviations[before] <= ROUNDING * deviations[k]:
            deviations[k] = deviations[before]
    order.sort(key=lambda k: (deviations[k], means[k]))
    for before, k in zip(order, order[1:]):
        if deviations[k] == deviations[before] and means[k] - means[before] <= ROUNDING * deviations[k]:
            means[k] = means[before]
    return means, deviations


def shortened(mean: float, deviation: float) -> float:
    """5.006 for 5.005999999999999, where that changes nothing."""
    short = float(f"{mean:.12g}")
    return short if abs(short - mean) < 1e-14 * deviation else mean


def sort_of(category: Key) -> str:
    return "text" if isinstance(category, str) else "numbers" if isinstance(category, (int, float)) else ""


def unwritable(value: object, language: str) -> PynbError:
    return PynbError(
        f"{shown(value)} cannot be written in {language}; use plain text for that label, category or name"
    )
