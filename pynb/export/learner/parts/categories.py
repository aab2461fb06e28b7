"""A column of categories."""

from __future__ import annotations

from ....hints import Cell, Json, Key, Label
from .bags import Bags
from .model import PARTS, Model
from .smoothing import log_share
from .values import as_key


def sort_of(category: Key) -> str | None:
    """2 and "2" never match, so a column must not hold both. A tuple goes with either."""
    if isinstance(category, tuple):
        return None
    return "text" if isinstance(category, str) else "numbers"


class Categories(Bags):
    kind = "categorical"
    sort: str | None = None
    least: float = 0  # outcomes, from `min_categories`

    def read(self, name: Key, cell: Cell) -> Key:
        if isinstance(cell, list):
            raise ValueError("%r: a list cannot be a category" % (name,))
        category = as_key(cell)
        if self.sort and sort_of(category) not in (self.sort, None):
            raise ValueError("%r: its categories are %s, unlike %r" % (name, self.sort, cell))
        return category

    def settle_sort(self, category: Key) -> None:
        self.sort = self.sort or sort_of(category)

    def learn(self, category: Key, label: Label, weight: float) -> None:
        self.settle_sort(category)
        super().learn({category: 1}, label, weight)

    def blank(self, model: Model) -> Categories:
        blank = super().blank(model)
        blank.sort = self.sort
        if "table" in model.metadata_:  # Other spellings must still find their category.
            blank.known = set(self.known)
        return blank

    def add_logs(self, category: Key, scores: list[float]) -> bool:
        """An unseen category is left out, unless `min_categories` keeps a share for it."""
        outcomes = max(len(self.known), self.least)
        if category not in self.known and outcomes == len(self.known):
            return False
        for k, bag in enumerate(self.bags):
            scores[k] += log_share(bag.counts.get(category, 0), bag.total, self.alpha, outcomes)
        return True

    def load(self, saved: Json, classes: list[Label]) -> None:
        super().load(saved, classes)
        for category in self.known:
            self.settle_sort(category)


PARTS["categorical"] = Categories
