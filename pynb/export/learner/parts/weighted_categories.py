"""A category, or a flag, gives one term."""

from __future__ import annotations

from ....hints import Cell, Key
from .calibrated_nb import Weighted, add_weighted, category_term
from .categories import Categories
from .model import PARTS
from .values import as_number


class WeightedCategories(Categories, Weighted):
    def is_known(self, category: Key) -> bool:
        return category in self.known

    def add_logs(self, category: Key, scores: list[float]) -> bool:
        if not self.is_known(category):
            return False
        totals = [bag.total for bag in self.bags]
        term = category_term(self.counts_of(category), totals, self.scale)
        add_weighted(term, self.term_weights[0], scores)
        return True


class WeightedFlags(WeightedCategories):
    kind = "bernoulli"

    def read(self, name: Key, cell: Cell) -> bool:
        return as_number(name, cell) > 0

    def is_known(self, flag: bool) -> bool:
        return True


PARTS["weighted categorical"] = WeightedCategories
PARTS["weighted bernoulli"] = WeightedFlags
