"""A column of categories."""

from .bags import Bags
from .model import PARTS
from .smoothing import smoothed_log
from .values import as_key


def sort_of(category):
    """2 and "2" never match, so a column must not hold both. A tuple goes with either."""
    if isinstance(category, tuple):
        return None
    return "text" if isinstance(category, str) else "numbers"


class Categories(Bags):
    kind = "categorical"
    sort = None
    least = 0  # outcomes, from `min_categories`

    def read(self, name, cell):
        if isinstance(cell, list):
            raise ValueError("%r: a list cannot be a category" % (name,))
        category = as_key(cell)
        if self.sort and sort_of(category) not in (self.sort, None):
            raise ValueError("%r: its categories are %s, unlike %r" % (name, self.sort, cell))
        return category

    def meet(self, category):
        self.sort = self.sort or sort_of(category)

    def learn(self, category, label, weight):
        self.meet(category)
        super().learn({category: 1}, label, weight)

    def blank(self, model):
        blank = super().blank(model)
        blank.sort = self.sort
        if "table" in model.metadata_:  # Other spellings must still find their category.
            blank.known = set(self.known)
        return blank

    def estimate(self, classes):
        self.bags = self.bags_of(classes)

    def add_logs(self, category, scores):
        """An unseen category is left out, unless `min_categories` keeps a share for it."""
        outcomes = max(len(self.known), self.least)
        if category not in self.known and outcomes == len(self.known):
            return False
        for k, bag in enumerate(self.bags):
            scores[k] += smoothed_log(bag.counts.get(category, 0), bag.total, self.alpha, outcomes)
        return True

    def load(self, data, classes):
        super().load(data, classes)
        for category in self.known:
            self.meet(category)


PARTS["categorical"] = Categories
