"""A model's tables, arranged so that a predictor in any language has little left to do.

Columns go by position here. A model of messages has no columns, and its message is cell 0.
Logs are compact, as logs.py describes. None in their place means that there is no evidence.
"""

from __future__ import annotations

from math import fsum, isfinite, log, sqrt
from typing import NamedTuple

from ..classifier import Classifier
from ..errors import PynbError, shown
from ..fitted import Fitted
from ..hints import Key, Logs
from ..inputs.features.tokenizer import Tokenizer
from ..inputs.lists import ordered
from ..inputs.values import sort_of
from ..models.counted.bernoulli import Presences
from ..tables import Bins, ClippedCurves, Curves, Features, Formula, Gaps, Lookup, Table
from .logs import DECIMALS, compact, lowered, rounded
from .table_rules import table_rules
from .vocabulary import Vocabulary

SKLEARN_PATTERN = r"(?u)\b\w\w+\b"
COUNT_DECIMALS = 15  # of a log that is multiplied by a count, which may be large
MOSTLY_ASCII = 1.1  # bytes of UTF-8 a letter; past this, escapes would swell a vocabulary


class Curve(NamedTuple):
    """A number x adds peak − ((x − mean) · scale)²."""

    mean: float
    scale: float
    peak: float


class CurveColumn(NamedTuple):
    """A column of numbers in a plain model."""

    column: int
    curves: list[Curve]  # one for each class


class ClippedColumn(NamedTuple):
    """The curves of a CalibratedNB's column of numbers, with its weight worked in."""

    column: int
    lowest: float  # A number outside these two adds nothing.
    highest: float
    clip: float  # No class falls further behind the best than this.
    curves: list[Curve]


class BinColumn(NamedTuple):
    """The bins of a CalibratedNB's column of numbers."""

    column: int
    lowest: float  # A number outside these two adds nothing.
    highest: float
    edges: list[float]
    logs: list[Logs | None]  # A number above i of the edges adds logs[i].


class CategoryColumn(NamedTuple):
    column: int
    sort: str  # "text" or "numbers" if all the categories are, and a cell must then be so too
    logs: dict[Key, Logs]  # for each category, and each other spelling of one
    unseen: Logs | None


class GapColumn(NamedTuple):
    """A column in which a missing cell is evidence, and so is a cell that is there."""

    column: int
    blanks: list[str] | list[float]  # cells that stand for a gap
    if_missing: Logs
    if_present: Logs


class TextColumn(NamedTuple):
    column: int
    places: dict[str, int]  # each token's place in the vocabulary


class Requirement(NamedTuple):
    """Without smoothing, a feature that class k always had rules it out by being absent."""

    feature: Key  # a token, or the position of a column of counts
    k: int


class Plan:
    """All that a predictor holds. Its score for a class is `start`, plus what each part adds."""

    def __init__(self, model: Classifier) -> None:
        fitted = Fitted(model)
        self.classes = fitted.classes
        self.columns = list(fitted.kinds)
        self.kinds = list(fitted.kinds.values())
        self.has_names = fitted.has_names
        self.takes_token_lists = fitted.takes_token_lists
        self.is_from_table = "table" in model.metadata_  # as after `pynb train`
        self.rules = table_rules(model)
        self.start: Logs = fitted.start()

        self.curves: list[CurveColumn] = []
        self.clipped: list[ClippedColumn] = []
        self.bins: list[BinColumn] = []
        self.categories: list[CategoryColumn] = []
        self.gaps: list[GapColumn] = []
        self.required: list[Requirement] = []

        self.counts: list[Logs | None] = []  # for each column, what a count of 1 adds
        self.is_presence = False  # whether a count is only present or absent
        self.threshold: float | None = None  # of presence; with None, a count must be 0 or 1

        self.texts: list[TextColumn] = []
        self.vocabulary = Vocabulary()
        self.tokenizer = Tokenizer()
        self.counts_once = False  # whether a token that is repeated counts once
        self.is_damped = False  # whether a sum of n tokens is divided by √n

        self.positions = {column: position for position, column in enumerate(self.columns)}
        for table in fitted.tables():
            self.add(table)
        self.start = rounded(lowered(self.start))

    def add(self, table: Table) -> None:
        """Turn one of the model's tables into a part of the plan."""
        column = self.positions.get(table.column, 0)
        if isinstance(table, Formula):
            raise PynbError(
                f"column {shown(table.column)}: the code of its kind cannot be exported"
            )
        if isinstance(table, ClippedCurves):
            self.add_clipped(column, table)
        elif isinstance(table, Curves):
            self.curves.append(CurveColumn(column, curves_of(table, weight=1.0)))
        elif isinstance(table, Bins):
            self.add_bins(column, table)
        elif isinstance(table, Lookup):
            self.add_categories(column, table)
        elif isinstance(table, Gaps):
            self.add_gaps(column, table)
        elif isinstance(table, Features) and table.source.tokenizer:
            self.add_text(column, table)
        elif isinstance(table, Features):
            self.add_counts(table)

    def add_clipped(self, column: int, table: ClippedCurves) -> None:
        if table.weight:
            clip = round(table.weight * table.clip, DECIMALS)
            curves = curves_of(table, table.weight)
            self.clipped.append(ClippedColumn(column, table.lowest, table.highest, clip, curves))

    def add_bins(self, column: int, table: Bins) -> None:
        edges = list(table.edges)
        logs: list[Logs | None] = [compact(each) for each in table.by_bin]
        if not any(logs):  # One bin will do, and the cell is still checked.
            edges = []
            logs = logs[:1] or [None]
        self.bins.append(BinColumn(column, table.lowest, table.highest, edges, logs))

    def add_categories(self, column: int, table: Lookup) -> None:
        sorts = {sort_of(category) for category in table.known}
        sort = sorts.pop() if len(sorts) == 1 else ""
        logs: dict[Key, Logs] = {
            category: compact(table.look_up(category) or []) for category in ordered(table.known)
        }
        for spelling, category in self.rules.spellings.get(column, {}).items():
            logs[spelling] = logs[category]
        unseen = compact(table.unseen) if table.unseen else None
        self.categories.append(CategoryColumn(column, sort, logs, unseen))

    def add_gaps(self, column: int, table: Gaps) -> None:
        blanks: list[str] | list[float] = self.rules.missing_numbers
        if self.kinds[column] == "categorical":
            blanks = self.rules.blanks.get(column, [])
        elif self.kinds[column] == "text":
            blanks = [""] if self.is_from_table else []
        if_missing = compact(table.if_missing)
        if_present = compact(table.if_present)
        self.gaps.append(GapColumn(column, blanks, if_missing, if_present))

    def add_counts(self, table: Features) -> None:
        logs = self.feature_logs(table)
        self.counts = [
            compact(logs[column], COUNT_DECIMALS) if column in logs else None
            for column in self.columns
        ]
        if isinstance(table, Presences):
            self.is_presence = True
            self.threshold = table.threshold

    def add_text(self, column: int, table: Features) -> None:
        assert table.source.tokenizer
        self.tokenizer = table.source.tokenizer
        if self.tokenizer.pattern not in (None, SKLEARN_PATTERN):
            raise PynbError(
                "a predictor can run no token_pattern but scikit-learn's default; "
                "split the messages yourself, and fit the model on lists of tokens"
            )
        self.counts_once = table.source.once
        self.is_damped = table.damped
        logs = self.feature_logs(table)
        counts = {token: table.counts_of(token) for token in logs}
        self.texts.append(TextColumn(column, self.vocabulary.add(logs, counts)))

    def feature_logs(self, table: Features) -> dict[Key, Logs]:
        """What each feature adds by being in a row.

        Where absence is evidence too, `start` becomes the score of a row that has nothing, and a
        feature swaps its log of absence for that of presence. So only what a row has is visited.
        """
        logs = {feature: table.own_logs(feature) or [] for feature in ordered(table.known)}
        if not isinstance(table, Presences):
            return logs
        absences = []
        for feature, if_present in logs.items():
            if_absent = list(table.absent_logs(feature))
            for k, each in enumerate(if_absent):
                if not isfinite(each):
                    self.required.append(Requirement(self.positions.get(feature, feature), k))
                    if_absent[k] = 0.0
            logs[feature] = [present - absent for present, absent in zip(if_present, if_absent)]
            absences.append(if_absent)
        self.start = [fsum(terms) for terms in zip(self.start, *absences)]
        return logs

    def learned_categories(self, part: CategoryColumn) -> list[Key]:
        """A column's categories, without their other spellings."""
        spellings = self.rules.spellings.get(part.column, {})
        return [category for category in part.logs if category not in spellings]

    def tokens(self) -> list[str]:
        return [token for text in self.texts for token in text.places]

    def ngram_range(self) -> tuple[int, int]:
        """The tokenizer's, but no wider than any known token could need."""
        most_units = max(map(len, self.tokens()), default=0) + 1
        shortest = min(self.tokenizer.shortest, most_units + 1)
        longest = min(self.tokenizer.longest, most_units)
        return shortest, longest

    def tags(self) -> set[str]:
        """The tags of the lines that a template must keep for this model."""
        is_table = bool(self.columns and not self.counts)
        holds = {
            # What a row is.
            "messages": not self.columns,
            "counts": self.counts,
            "tables": is_table,
            "lone_text": self.kinds == ["text"],  # A bare message will then do for a row.
            "names": is_table and self.has_names,
            "named_counts": self.counts and self.has_names,
            "positions": not self.has_names,
            "from_table": self.is_from_table,
            "missing_numbers": self.rules.missing_numbers,
            # The parts of the model.
            "curves": self.curves or self.clipped,
            "unclipped": self.curves,
            "clipped": self.clipped,
            "bins": self.bins,
            "categories": self.categories,
            "gaps": self.gaps,
            "texts": self.texts,
            "text_columns": self.texts and self.columns,
            "required_words": self.required and self.texts,
            "required_counts": self.required and self.counts,
            # How a count is read.
            "amounts": self.counts and not self.is_presence,
            "presence": self.is_presence,
            "zero_or_one": self.is_presence and self.threshold is None,
        }
        tags = {tag for tag, is_held in holds.items() if is_held}
        return tags | self.text_tags() if self.texts else tags

    def text_tags(self) -> set[str]:
        """Those of the lines that split and score messages."""
        letters = "".join(self.tokens())
        by_words = self.tokenizer.analyzer == "word"
        by_pattern = self.tokenizer.pattern is not None
        holds = {
            "words": by_words,
            "characters": not by_words,
            "ngrams": self.tokenizer.longest > 1,
            "once": self.counts_once,
            "damped": self.is_damped,
            "composing": not by_pattern,  # pynb's rules, which compose accents
            "pattern": by_pattern,  # scikit-learn's rules
            "sigma": by_pattern and ("σ" in letters or "ς" in letters),
            # A list of one string is a row with a message in it, and no list of tokens.
            "one_cell": not self.columns and not (by_words and self.takes_token_lists),
            # The file is UTF-8, where others are ASCII.
            "unescaped": len(letters.encode("utf-8", "replace")) > MOSTLY_ASCII * len(letters),
        }
        return {tag for tag, is_held in holds.items() if is_held}


def curves_of(table: Curves, weight: float) -> list[Curve]:
    """weight · log N(x; mean, deviation²), but for a constant."""
    peaks = rounded(lowered([-weight * log(deviation) for deviation in table.deviations]))
    return [
        Curve(tidy_mean(mean, deviation), sqrt(weight / 2) / deviation, peak)
        for mean, deviation, peak in zip(table.means, table.deviations, peaks)
    ]


def tidy_mean(mean: float, deviation: float) -> float:
    """Fewer digits, where the rest are only rounding.

    >>> tidy_mean(5.005999999999999, 0.35), tidy_mean(1700000000.1234, 0.35)
    (5.006, 1700000000.1234)
    """
    fewer_digits = float(f"{mean:.12g}")
    return fewer_digits if abs(fewer_digits - mean) < 1e-14 * deviation else mean


def unwritable(value: object, language: str) -> PynbError:
    return PynbError(f"{shown(value)} cannot be written in {language}; use plain text in its place")
