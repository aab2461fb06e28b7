"""Naive Bayes for a table of unlike columns."""

from __future__ import annotations

from ....hints import Cell, GivenPriors, Key, Label
from .categories import Categories
from .curves import Curves
from .mappings import from_json, to_json
from .model import PARTS, Model
from .names import Names
from .values import INFINITY


def spells_number(text: str) -> bool:
    try:
        return abs(float(text)) < INFINITY  # "nan" and "infinity" are words.
    except ValueError:
        return False


def guessed_kind(cell: Cell) -> str:
    if isinstance(cell, str) and spells_number(cell):
        raise ValueError("%r is a number left as text; convert it, or name it in kinds" % cell)
    return Categories.kind if isinstance(cell, (str, bool, tuple)) else Curves.kind


class MixedNB(Model):
    header: Names  #: types

    def __init__(
        self,
        *,
        kinds: dict[Key, str] | None = None,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
        ddof: int = 0,
    ) -> None:
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior, ddof=ddof)
        self.params["kinds"] = to_json(kinds)
        self.kinds: dict[Key, str] = from_json(kinds) or {}

    def add_column(self, name: Key, cell: Cell) -> None:
        """`kinds` names a column's kind, or else its first value decides."""
        kind = self.kinds.get(name) or guessed_kind(cell)
        if kind == Categories.kind:
            column = Categories(self.params)
            column.settle_sort(cell)
            self.columns[name] = column
        elif kind != "ignore":
            self.columns[name] = self.new_column(kind)

    def estimate(self, classes: list[Label]) -> list[float]:
        """A name in `kinds` that no row has had, beside a column that it lacks, is a slip."""
        unknown = [name for name in self.kinds if name not in self.header]
        if unknown and len(self.kinds) - len(unknown) < len(self.header):
            raise ValueError("kinds names column %r, which no row has had" % (unknown[0],))
        return super().estimate(classes)


PARTS["MixedNB"] = MixedNB
