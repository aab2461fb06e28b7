"""Naive Bayes for categories."""

from .categories import Categories
from .mappings import from_json, to_json
from .model import PARTS, Model
from .values import as_number


class CategoricalNB(Model):
    def __init__(self, *, alpha=1.0, min_categories=None, fit_prior=True, class_prior=None):
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)
        self.params["min_categories"] = to_json(min_categories)

    def add_column(self, name, cell):
        self.columns[name] = Categories(self.params)
        self.columns[name].meet(cell)

    def estimate(self, classes):
        least = from_json(self.params["min_categories"])
        names = self.header.names or range(self.header.width)
        if isinstance(least, (list, tuple)):
            if len(least) != len(names):
                raise ValueError("min_categories does not match the columns")
            least = dict(zip(names, least))
        for name, column in self.columns.items():
            own = least.get(name) if isinstance(least, dict) else least
            column.least = as_number("min_categories", own or 0, 0)
        return super().estimate(classes)


PARTS["CategoricalNB"] = CategoricalNB
