"""Naive Bayes for a table of unlike columns. `kinds` names a column's kind, or its first value decides."""

from __future__ import annotations

from math import isfinite

from ..cells import is_missing, is_numpy_time, one_of, plain, to_float
from ..column import Column
from ..errors import PynbError, bad_cell, shown
from ..hints import (
    Any,
    Callable,
    GivenPriors,
    Iterable,
    Key,
    Label,
    Mapping,
    Sequence,
    Settings,
    Weights,
)
from ..journal import Journal
from ..rows import Block
from ..saved import require
from ..tables import Table
from ..training import Training, both_kinds
from .categorical import Categories, Flags, WithCategories
from .gaussian import Gaussian, WithCurves
from .text import text_column

# What files have in place of a value. It is a category, but says nothing of the cells after it.
PLACEHOLDERS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", "unknown", "\\n")
ADVICE = "convert it, or name the column in kinds"


class Ignored(Column):
    """A column that is passed over, or whose kind no value has decided yet."""

    kind = "ignore"

    def summary(self, cells: Sequence[Any], weights: Weights) -> None:
        """No cell is even checked."""

    def learn_cell(self, label: Label, cell: Any, journal: Journal) -> None:
        if self.key not in (self.settings["kinds"] or ()):
            raise ValueError("the cell may decide the column's kind")

    def tables(self, classes: list[Label]) -> list[Table]:
        return [Table(self.key)]

    def load(self, data: Any, weight: float) -> None:
        require(False, "an ignored column has no statistics", self.key)


KINDS: dict[str, Callable[..., Column]] = {
    "gaussian": Gaussian,
    "categorical": Categories,
    "bernoulli": Flags,
    "text": text_column,
    "ignore": Ignored,
}
OWN_KINDS = tuple(KINDS)


def register_kind(name: str, kind: type[Column]) -> None:
    """Let `MixedNB` have columns of your own kind. Do so before you load a model that has one, too."""
    if not (isinstance(name, str) and isinstance(kind, type) and issubclass(kind, Column)):
        raise PynbError(
            f"register_kind takes a name and a subclass of Column, not {shown((name, kind))}"
        )
    if name in OWN_KINDS:
        raise PynbError(f"the kind {shown(name)} is pynb's own; choose another name")
    KINDS[name] = kind


def kind_of(value: Any) -> str:
    is_number = type(value) is float or not (
        type(plain(value)) is bool or is_missing(to_float(value))
    )
    return "gaussian" if is_number else "categorical"


def spells_number(value: str) -> bool:
    try:
        return isfinite(float(value))
    except ValueError:
        return False


def measures_time(value: Any) -> bool:
    """A duration, or a moment within a day. As a category it would hardly ever come again. A date may."""
    if is_numpy_time(value):
        return bool(value.dtype.kind == "m" or value != value.astype("M8[D]"))
    clock = [getattr(value, unit, 0) for unit in ("hour", "minute", "second", "microsecond")]
    return hasattr(value, "total_seconds") or any(clock)


def deciding_value(values: Iterable[Any]) -> tuple[Any, bool]:
    """The first real value, or else a placeholder, or else None; and whether it is real."""
    placeholder = None
    for value in values:
        if isinstance(value, str) and value.lower().strip(" \t\r\n-–—?.*_") in PLACEHOLDERS:
            placeholder = value
        elif not is_missing(value):
            return value, True
    return placeholder, False


class MixedTraining(Training):
    kinds = KINDS

    def __init__(self, settings: Settings) -> None:
        given = settings["kinds"]
        if given is not None and not isinstance(given, dict):
            raise PynbError(f"kinds must be a dict of column: kind, not {shown(given)}")
        self.given: dict[Key, str] = given or {}
        for key, kind in self.given.items():
            one_of(f"the kind of column {shown(key)}", kind, sorted(self.kinds))
        super().__init__(settings, self.kinds["categorical"])
        self.kind(None, settings, self.header)

    def new_column(self, key: Key, guess: str = "ignore") -> Any:
        kind = self.given.get(key, guess)
        column = self.kinds[kind](key, self.settings, self.header)
        column.kind = kind
        return column

    def column_of_kind(self, key: Key, kind: Any) -> Any:
        choices = [self.given[key]] if key in self.given else ["categorical", "gaussian"]
        return self.new_column(key, one_of(f"the kind of column {shown(key)}", kind, choices))

    def columns_for(self, block: Block, journal: Journal) -> list[Any]:
        if type(block.keys) is range:
            self.check()
        for key, column, cells in zip(
            block.keys, super().columns_for(block, journal), block.columns()
        ):
            if key not in self.given:
                self.guess(column, cells, key in block.declared, journal)
        return [self.columns[key] for key in block.keys]

    def guess(self, column: Any, cells: Sequence[Any], declared: bool, journal: Journal) -> None:
        """Give a column that has no kind yet that of its first value. The rest must be like that value."""
        key, earlier = (
            column.key,
            [0.0] if column.kind == "gaussian" else getattr(column, "known", ()),
        )
        first, is_real = deciding_value(earlier)
        if not is_real:
            first, is_real = deciding_value(cells)
            if isinstance(first, str) and not declared and spells_number(first):
                raise bad_cell(key, first, f"is a number left as text; {ADVICE}")
        if first is not None and column.kind == "ignore":
            column = self.new_column(key, "categorical" if declared else kind_of(first))
            journal.put(self.columns, key, column)
        if declared and column.kind == "gaussian":
            raise both_kinds(key, "gaussian", "categorical")
        like = kind_of(first)
        usual = {int, float, type(None)} if like == "gaussian" else {str, bool, type(None)}
        for value in cells if is_real and not set(map(type, cells)) <= usual else ():
            if not is_missing(value) and kind_of(value) != like:
                raise bad_cell(
                    key, value, f"does not fit, as the column began as {column.kind}; {ADVICE}"
                )
            if not (is_missing(value) or declared) and measures_time(value):
                raise bad_cell(key, value, f"is a time, and no number; {ADVICE}")

    def check(self) -> None:
        names = self.header.known
        lacking = [key for key in self.given if key not in names]
        if lacking and (type(names) is range or any(name not in self.given for name in names)):
            problem = f"column {shown(lacking[0])}: kinds names it, but the columns are {shown(list(names))}"
            raise PynbError(
                f"{problem}; correct the name, or train on a row that has it, if only as None"
            )


class WithKinds(WithCurves, WithCategories):
    @property
    def kinds_(self) -> dict[Key, str]:
        """The kind of each column that has one."""
        given = self._fitted().settings["kinds"] or ()
        return {
            key: kind for key, kind in self._kinds().items() if kind != "ignore" or key in given
        }


class MixedNB(WithKinds):
    """Naive Bayes for a table as it comes: numbers are Gaussian, strings and booleans categorical.

    kinds: overrides that by column, with "gaussian", "categorical", "bernoulli", "text" or "ignore".
        While it names a column that no row has had, and lacks one that some row has, it counts as misspelt.
    alpha: added to every count, so that nothing unseen is impossible.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> rows = [{"kg": 4, "says": "meow"}, {"kg": 5}, {"kg": 20, "says": "woof"}, {"kg": 30}]
    >>> model = MixedNB().fit(rows, ["cat", "cat", "dog", "dog"])
    >>> model.kinds_
    {'kg': 'gaussian', 'says': 'categorical'}
    >>> model.predict([{"kg": None, "says": "woof"}])
    ['dog']
    """

    def __init__(
        self,
        *,
        kinds: Mapping[Any, str] | None = None,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.kinds, self.alpha, self.fit_prior, self.class_prior = (
            kinds,
            alpha,
            fit_prior,
            class_prior,
        )
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        return MixedTraining(settings)
