"""Naive Bayes for categories."""

from __future__ import annotations

from ....hints import Cell, GivenPriors, Json, Key, Label
from .categories import Categories
from .mappings import from_json, to_json
from .model import PARTS, Model
from .names import Names
from .values import as_number


class CategoricalNB(Model):
    header: Names  #: types
    columns: dict[Key, Categories]  # type: ignore[assignment]  #: types

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        min_categories: Json = None,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)
        self.params["min_categories"] = to_json(min_categories)

    def add_column(self, name: Key, cell: Cell) -> None:
        self.columns[name] = Categories(self.params)
        self.columns[name].settle_sort(cell)

    def estimate(self, classes: list[Label]) -> list[float]:
        """`min_categories` is one number for all columns, a list of numbers, or a dict."""
        least = from_json(self.params["min_categories"])
        if isinstance(least, (list, tuple)):
            if len(least) != len(self.header):
                raise ValueError("min_categories does not match the columns")
            least = dict(zip(self.header.names or range(self.header.width), least))
        for name, column in self.columns.items():
            own = least.get(name) if isinstance(least, dict) else least
            column.least = as_number("min_categories", own or 0, 0)
        return super().estimate(classes)


PARTS["CategoricalNB"] = CategoricalNB
