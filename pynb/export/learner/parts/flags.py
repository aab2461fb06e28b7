"""A column of two categories, whether or not both were seen: above 0, and not."""

from __future__ import annotations

from ....hints import Cell, Key
from .categories import Categories
from .model import PARTS
from .values import as_number


class Flags(Categories):
    kind = "bernoulli"
    least = 2

    def read(self, name: Key, cell: Cell) -> bool:
        return as_number(name, cell) > 0

    def add_logs(self, flag: bool, scores: list[float]) -> bool:
        return bool(self.statistics) and super().add_logs(flag, scores)


PARTS["bernoulli"] = Flags
