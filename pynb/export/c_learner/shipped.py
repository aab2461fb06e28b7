"""What a model has learned, read from its saved document and sorted by the kind of column."""

from __future__ import annotations

from typing import NamedTuple

from ...classifier import Classifier
from ...errors import PynbError, shown
from ...fitted import Fitted
from ...hints import Json, Key
from ...inputs.lists import ordered
from ...store.checks import read_counts, read_key
from ...store.document import to_document
from ..c_syntax import SHORT_INTEGER
from ..saved_counts import counts_by_class, vocabulary_of
from ..table_rules import table_rules

PLAIN_KINDS = ("gaussian", "categorical", "bernoulli", "count", "ignore")
OTHER_WAYS = "export a predictor to C, or the learner to Python"


class Moments(NamedTuple):
    weight: float
    mean: float
    variance: float


class Flag(NamedTuple):
    """The weight of a class's rows that had a flag, and of those that lacked it."""

    present: float
    absent: float


class NumberColumn(NamedTuple):
    position: int
    by_class: list[Moments]


class CategoryColumn(NamedTuple):
    position: int
    categories: list[Key]
    by_class: list[list[float]]  # a count for each of the categories
    outcomes: int  # how many categories share the smoothing
    is_pruned: bool


class FlagColumn(NamedTuple):
    position: int
    by_class: list[Flag]


class CountColumn(NamedTuple):
    position: int
    by_class: list[float]


class Shipped:
    """A plain model's settings and statistics. A column in none of the lists is not used."""

    def __init__(self, model: Classifier) -> None:
        document = to_document(model)
        fitted = Fitted(model)
        check_is_plain(document["model"], fitted.kinds)
        fitted.tables()  # A model that cannot predict says why here.

        self.model_name: str = document["model"]
        self.settings: dict[str, Json] = document["params"]
        self.classes = fitted.classes
        self.weights: list[float] = [each["weight"] for each in document["classes"]]
        self.log_priors = None if self.learns_priors() else fitted.start()
        self.keys = list(fitted.kinds)
        self.has_names = fitted.has_names
        self.rules = table_rules(model)
        self.takes_missing_cells = "count" not in fitted.kinds.values()
        # A flag is present above this. With None, it must be 0 or 1.
        self.threshold: float | None = self.settings.get("binarize", 0)

        self.numbers: list[NumberColumn] = []
        self.categories: list[CategoryColumn] = []
        self.flags: list[FlagColumn] = []
        self.counts: list[CountColumn] = []
        saved = {name_of(column): column for column in document["columns"]}
        # The document leaves out a column that has had no value.
        no_values = {"by_class": [None] * len(self.classes)}
        if "count" in fitted.kinds.values():
            self.add_features(saved.get(None, no_values))
        for position, (key, kind) in enumerate(fitted.kinds.items()):
            if kind == "gaussian":
                self.add_numbers(position, saved.get(key, no_values))
            elif kind == "categorical":
                self.add_categories(position, saved.get(key, no_values))
            elif kind == "bernoulli":
                self.add_flags(position, saved.get(key, no_values))
        if not (self.numbers or self.categories or self.flags or self.counts):
            raise PynbError("the model uses no column; train it on rows that have values")

    def gaps(self) -> list[float]:
        """The numbers that `pynb train` read as missing, among numbers or among categories."""
        codes = [float(word) for word in self.rules.missing_words if SHORT_INTEGER.fullmatch(word)]
        return sorted({*self.rules.missing_numbers, *codes})

    def has_only_numbers(self) -> bool:
        return len(self.numbers) == len(self.keys)

    def learns_priors(self) -> bool:
        is_given = self.settings.get("priors") or self.settings.get("class_prior")
        is_fitted = self.settings.get("fit_prior", True)
        return is_fitted and not is_given and self.model_name != "ComplementNB"

    def add_numbers(self, position: int, column: Json) -> None:
        by_class = [moments_in(saved) for saved in column["by_class"]]
        self.numbers.append(NumberColumn(position, by_class))

    def add_categories(self, position: int, column: Json) -> None:
        categories = ordered(vocabulary_of(column))
        if not categories:
            return
        by_class = []
        for counts in counts_by_class(column):
            by_class.append([counts.get(category, 0) for category in categories])
        outcomes = max(len(categories), self.min_categories(position))
        is_pruned = column.get("fixed", False)
        self.categories.append(CategoryColumn(position, categories, by_class, outcomes, is_pruned))

    def min_categories(self, position: int) -> int:
        """The setting is one number for all columns, a list of numbers, or a mapping by column."""
        setting = self.settings.get("min_categories") or 0
        if isinstance(setting, (int, float)):
            return int(setting)
        if isinstance(setting, list) and not isinstance(setting[0], list):
            return int(setting[position])
        return int(read_counts(setting).get(self.keys[position], 0))

    def add_flags(self, position: int, column: Json) -> None:
        by_class = [Flag(each.get(True, 0), each.get(False, 0)) for each in counts_by_class(column)]
        self.flags.append(FlagColumn(position, by_class))

    def add_features(self, column: Json) -> None:
        """A row of counts is saved as one column, with a feature for each cell."""
        used = vocabulary_of(column) if column.get("fixed") else set(self.keys)
        positions = {key: position for position, key in enumerate(self.keys) if key in used}
        if self.model_name == "BernoulliNB":
            flags = [flags_in(bag, list(positions)) for bag in column["by_class"]]
            for key, position in positions.items():
                self.flags.append(FlagColumn(position, [each[key] for each in flags]))
        else:
            counts = counts_by_class(column)
            for key, position in positions.items():
                self.counts.append(CountColumn(position, [each.get(key, 0) for each in counts]))


def check_is_plain(model_name: str, kinds: dict[Key, str]) -> None:
    if model_name == "CalibratedNB":
        raise PynbError(
            "the learner in C takes no CalibratedNB; train a MixedNB (--model mixed), "
            f"or {OTHER_WAYS}"
        )
    if model_name == "TextNB":
        raise PynbError(f"the learner in C takes no messages; {OTHER_WAYS}")
    for key, kind in kinds.items():
        if kind not in PLAIN_KINDS:
            raise PynbError(
                f"column {shown(key)}: the learner in C takes no column of the kind {shown(kind)}; "
                "train without it"
            )


def name_of(column: Json) -> Key:
    """A row of counts is one column, which has no name."""
    return None if column["name"] is None else read_key(column["name"])


def moments_in(saved: Json) -> Moments:
    if saved is None:
        return Moments(0.0, 0.0, 0.0)
    return Moments(saved["weight"], saved["mean"], saved["squares"] / saved["weight"])


def flags_in(bag: Json, features: list[Key]) -> dict[Key, Flag]:
    """A Bernoulli model saves how often a feature was absent only if it is common."""
    counts = read_counts(bag["counts"])
    absences = read_counts(bag["absent"])
    flags = {}
    for feature in features:
        present = counts.get(feature, 0)
        absent = absences.get(feature, max(bag["total"] - present, 0))
        flags[feature] = Flag(present, absent)
    return flags
