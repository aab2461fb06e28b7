"""A row of counts is one cell of many features. What a dict lacks is 0."""

from __future__ import annotations

from ....hints import Cell, Key, Label
from .features import Features
from .model import Cells, Model
from .names import Names
from .values import as_number


class CountModel(Model):
    header: Names  #: types
    columns: dict[Key, Features]  # type: ignore[assignment]  #: types

    def __init__(self, **params: object) -> None:
        super().__init__(**params)
        self.header = Names({})
        self.columns[None] = self.new_column("count")  # type: ignore[assignment]

    def amount(self, name: Key, cell: Cell) -> float:
        return as_number(name, cell, 0)

    def values_of(self, cells: Cells, is_learning: bool) -> Cells:
        amounts = [(name, self.amount(name, cell)) for name, cell in cells.items()]
        return {None: {name: amount for name, amount in amounts if amount}}

    def estimate(self, classes: list[Label]) -> list[float]:
        column = self.columns[None]
        if not column.fixed:  # A feature that has only been 0 has its share of the smoothing too.
            column.vocabulary = self.header
        return super().estimate(classes)
