"""A category, or a flag, gives one term."""

from .calibrated_nb import add_weighted, category_term
from .categories import Categories
from .model import PARTS
from .values import as_number


class WeightedCategories(Categories):
    term_count = 1

    def is_known(self, category):
        return category in self.known

    def add_logs(self, category, scores):
        if not self.is_known(category):
            return False
        counts = [bag.counts.get(category, 0) for bag in self.bags]
        totals = [bag.total for bag in self.bags]
        add_weighted(category_term(counts, totals, self.scale), self.term_weights[0], scores)
        return True


class WeightedFlags(WeightedCategories):
    kind = "bernoulli"

    def read(self, name, cell):
        return as_number(name, cell) > 0

    def is_known(self, flag):
        return True


PARTS["weighted categorical"] = WeightedCategories
PARTS["weighted bernoulli"] = WeightedFlags
