"""A model's tables, arranged so that a predictor in any language has little left to do.

A constant added to every class changes no probability. So each list of logs is lowered until its best
is 0, which makes it short to write and precise in 32 bits. A list that is then all zeros is left empty.
In place of a list, None means that there is no evidence.
"""

from __future__ import annotations

from math import fsum, inf, isfinite, log, sqrt
from typing import NamedTuple

from ..cells import ordered
from ..classifier import Classifier
from ..errors import PynbError, shown
from ..hints import Key, Logs
from ..models.bernoulli import Presences
from ..models.categorical import sort_of
from ..models.tokenizer import Tokenizer
from ..tables import Bins, ClippedCurves, Curves, Features, Formula, Lookup

DECIMALS = 9  # of a log, so that a thousand of them still give a probability to 1e-6
ROUNDING = 1e-11  # Logs that differ by less are equal.
SKLEARN_PATTERN = r"(?u)\b\w\w+\b"


class Curve(NamedTuple):
    """A number x adds peak − ((x − mean) · scale)²."""

    mean: float
    scale: float
    peak: float


class BinColumn(NamedTuple):
    column: int
    edges: list[float]
    logs: list[Logs | None]


class CategoryColumn(NamedTuple):
    """`sort` is "text" or "numbers" if all the categories are. A cell of the other sort is an error."""

    column: int
    sort: str
    logs: dict[Key, Logs]
    unseen: Logs | None


class Tables:
    """A whole model, for code that writes it out.

    `kinds` has every column, in the order of a row's cells, even one that no table reads. A kind is one
    of `MixedNB`'s, or "count". A model of messages has no columns.
    """

    def __init__(self, model: Classifier) -> None:
        training, scorer = model._fitted(), model._scorer()
        self.classes, self.start, self.kinds = model.classes_, list(scorer.start), model._kinds()
        self.parts = [table for _, table in scorer.placed(training.keys())]
        self.named, self.token_lists = not training.header.width, training.header.token_lists > 0


class Plan:
    """Columns go by position here. A model of messages has no columns, and its message is cell 0."""

    def __init__(self, model: Classifier) -> None:
        tables = Tables(model)
        self.start: Logs = tables.start
        self.classes, self.named = tables.classes, tables.named
        self.columns, self.kinds = list(tables.kinds), list(tables.kinds.values())
        self.curves: dict[int, list[Curve]] = {}
        # (low, high, clip): x is held between two ends, and no class falls further behind the best.
        self.clips: dict[int, tuple[float, float, float]] = {}
        self.bins: list[BinColumn] = []
        self.categories: list[CategoryColumn] = []
        self.texts: dict[
            int, dict[str, int]
        ] = {}  # each token's place in `own`, as most count alike
        self.shared: list[Logs] = []  # what words give the classes that lack them
        # A word's logs: the index of a shared list, and the classes that differ from it, with theirs.
        self.own: dict[tuple[int, tuple[tuple[int, float], ...]], int] = {}
        self.counts: list[Logs | None] = []  # one for each column
        self.required: list[
            tuple[Key, int]
        ] = []  # a token or a column of counts, and a class that needs it
        self.threshold = 0.0
        self.learned: dict[
            int, list[Key]
        ] = {}  # a column's categories, without their other spellings
        self.tokenizer = Tokenizer()
        self.rules: set[str] = set()
        # What `pynb export` knows of the table that the model was trained on:
        self.gaps: list[float] = []  # numbers that stand for a missing cell
        self.blanks: list[str] = []  # words that do, in lower case
        self.units: dict[int, str] = {}  # of the numbers in a column

        position = {column: index for index, column in enumerate(self.columns)}
        for part in tables.parts:
            column = position.get(part.column, 0)
            if isinstance(part, Formula):
                raise PynbError(
                    f"column {shown(part.column)}: the code of its kind cannot be exported"
                )
            if isinstance(part, Curves):
                self.add_curves(column, part)
            elif isinstance(part, Bins):
                self.add_bins(column, part)
            elif isinstance(part, Lookup):
                self.add_lookup(column, part)
            elif isinstance(part, Features) and part.source.tokenizer:
                self.add_words(column, part, tables.token_lists)
            elif isinstance(part, Features):
                self.add_counts(position, part)
        self.start = short(self.start)

    def add_curves(self, column: int, part: Curves) -> None:
        if not part.weight:
            return
        means, deviations = part.means, part.deviations
        peaks = rounded(lowered([-part.weight * log(deviation) for deviation in deviations]))
        scales = [sqrt(part.weight / 2) / deviation for deviation in deviations]
        self.curves[column] = list(map(Curve, map(shortened, means, deviations), scales, peaks))
        if isinstance(part, ClippedCurves):
            low, high = float(f"{part.lowest:.12g}"), float(f"{part.highest:.12g}")
            self.clips[column] = low, high, round(part.weight * part.clip, DECIMALS)

    def add_bins(self, column: int, part: Bins) -> None:
        logs: list[Logs | None] = list(map(short, part.by_bin)) or [None]
        edges, logs = (part.edges, logs) if any(logs) else ([], logs[:1])
        self.bins.append(BinColumn(column, list(edges), logs))

    def add_lookup(self, column: int, part: Lookup) -> None:
        sorts = {sort_of(category) for category in part.known}
        logs = {category: short(part.look_up(category) or []) for category in ordered(part.known)}
        self.learned[column] = list(logs)
        unseen = part.unseen and short(part.unseen)
        self.categories.append(
            CategoryColumn(column, sorts.pop() if len(sorts) == 1 else "", logs, unseen)
        )

    def add_counts(self, position: dict[Key, int], part: Features) -> None:
        logs = self.against_absence(part)
        self.required = [(position[feature], k) for feature, k in self.required]
        # A count may be large, and multiplies any rounding.
        self.counts = [
            short(logs[column], 15) if column in logs else None for column in self.columns
        ]
        if isinstance(part, Presences):
            self.threshold = part.source.threshold or 0.0
            self.rules |= (
                {"presence", "zero_or_one"} if part.source.threshold is None else {"presence"}
            )
        else:
            self.rules.add("amounts")

    def add_words(self, column: int, part: Features, token_lists: bool) -> None:
        tokenizer = self.tokenizer = part.source.tokenizer
        if tokenizer.pattern not in (None, SKLEARN_PATTERN):
            raise PynbError(
                "a predictor can run no token_pattern but scikit-learn's default; use to_source"
            )
        logs = self.against_absence(part)
        self.texts[column] = self.sparse(logs, {token: part.counts_of(token) for token in logs})
        letters = "".join(logs)
        rules = {
            "once": part.source.once,
            "damped": part.damped,
            "words" if tokenizer.analyzer == "word" else "characters": True,
            "ngrams": tokenizer.longest > 1,
            "pattern" if tokenizer.pattern else "composing": True,
            "sigma": tokenizer.pattern and ("σ" in letters or "ς" in letters),
            "one_cell": not self.columns and not (token_lists and tokenizer.analyzer == "word"),
            # Escapes would triple the size of such a vocabulary.
            "readable": len(letters.encode("utf-8", "replace")) > 1.1 * len(letters),
        }
        self.rules |= {rule for rule, holds in rules.items() if holds}

    def against_absence(self, part: Features) -> dict[Key, Logs]:
        """Start from a row that has nothing, so that only what a row has need be visited."""
        logs = {feature: part.own_logs(feature) or [] for feature in part.known}
        if not (logs and isinstance(part, Presences)):
            return logs
        absent = {feature: part.smoothed(part.absences(feature)) for feature in logs}
        self.required = [
            (key, k) for key in ordered(absent) for k, x in enumerate(absent[key]) if x == -inf
        ]
        finite = {key: [x if isfinite(x) else 0.0 for x in lacks] for key, lacks in absent.items()}
        self.start = [first + fsum(rest) for first, rest in zip(self.start, zip(*finite.values()))]
        return {key: [a - b for a, b in zip(logs[key], finite[key])] for key in logs}

    def sparse(self, logs: dict[str, Logs], counts: dict[str, Logs]) -> dict[str, int]:
        """Words that are equally common give the same to the classes that lack them, but for a constant.

        So each word, from the rarest on, joins the last shared list if it can, and otherwise starts one.
        """
        groups: list[tuple[dict[int, float], dict[str, Logs]]] = [({}, {})]
        for token in sorted(logs, key=lambda token: (fsum(counts[token]), token)):
            shared, own = groups[-1][0], lowered(logs[token])
            lacking = [k for k, count in enumerate(counts[token]) if not count]
            both = [k for k in lacking if k in shared]
            shift = next(filter(isfinite, (shared[k] - own[k] for k in [*both, *shared])), 0.0)
            if any(differ(shared[k], own[k] + shift) for k in both):
                groups.append(({}, {}))
                shared, shift = groups[-1][0], 0.0
            own = groups[-1][1][token] = [x + shift for x in own]
            shared.update({k: own[k] for k in lacking if k not in shared})
        found = {}
        for shared, words in groups:
            first = next(iter(words.values()), [])
            usual = [shared.get(k, x) for k, x in enumerate(first)]
            for token, own in words.items():
                pairs = [(k, round(x, DECIMALS)) for k, x in enumerate(own) if differ(x, usual[k])]
                found[token] = self.own.setdefault((len(self.shared), tuple(pairs)), len(self.own))
            self.shared.append(rounded(usual))
        return found

    def ngram_range(self) -> tuple[int, int]:
        """No n-gram is known that has more units than the longest token has characters and spaces."""
        most = max(
            [len(token) + 1 for places in self.texts.values() for token in places], default=1
        )
        return min(self.tokenizer.shortest, most + 1), min(self.tokenizer.longest, most)

    def needs(self) -> set[str]:
        """The tags of the lines that a template must keep for this model."""
        present = {
            "curves": self.curves,
            "clipped" if self.clips else "unclipped": self.curves,
            "bins": self.bins,
            "gaps": self.gaps,
            "categories": self.categories,
            "counts": self.counts,
            "texts": self.texts,
            "required_words" if self.texts else "required_counts": self.required,
            "messages": not self.columns,
            "lone_text": self.kinds == ["text"],
            "tables": self.columns and not self.counts,
            "text_columns": self.texts and self.columns,
            "named_counts": self.named and self.counts,
            "positions": not self.named,
            "names": self.named and self.columns and not self.counts,
        }
        return self.rules | {tag for tag, found in present.items() if found}


def lowered(logs: Logs) -> Logs:
    """The logs less their best. One class at +∞ rules the others out, and two rule all out."""
    best = max(logs)
    if not isfinite(best):
        return [0.0 if x == inf and list(logs).count(inf) == 1 else -inf for x in logs]
    return [x - best for x in logs]


def rounded(logs: Logs, decimals: int = DECIMALS) -> Logs:
    return [round(x, decimals) + 0.0 for x in logs]  # Adding 0.0 drops the sign of −0.0.


def short(logs: Logs, decimals: int = DECIMALS) -> Logs:
    logs = rounded(lowered(logs), decimals)
    return logs if any(logs) else []


def differ(a: float, b: float) -> bool:
    return a != b and abs(a - b) > ROUNDING


def shortened(mean: float, deviation: float) -> float:
    """5.006 for 5.005999999999999, where that changes nothing."""
    fewer_digits = float(f"{mean:.12g}")
    return fewer_digits if abs(fewer_digits - mean) < 1e-14 * deviation else mean


def unwritable(value: object, language: str) -> PynbError:
    return PynbError(f"{shown(value)} cannot be written in {language}; use plain text in its place")
