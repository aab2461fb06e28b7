"""Naive Bayes for a table of unlike columns."""

from .categories import Categories
from .curves import Curves
from .mappings import from_json, to_json
from .model import PARTS, Model
from .values import as_number


def spells_number(text):
    try:
        return float(text) * 0 == 0  # NaN and infinity are words.
    except ValueError:
        return False


def guessed_kind(cell):
    if isinstance(cell, str) and spells_number(cell):
        raise ValueError("%r is a number left as text; convert it, or name it in kinds" % cell)
    return Categories.kind if isinstance(cell, (str, bool, tuple)) else Curves.kind


class MixedNB(Model):
    def __init__(self, *, kinds=None, alpha=1.0, fit_prior=True, class_prior=None, ddof=0):
        super().__init__(alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)
        self.params["kinds"] = to_json(kinds)
        self.kinds = from_json(kinds) or {}
        if ddof:
            self.params["ddof"] = as_number("ddof", ddof, 0)

    def add_column(self, name, cell):
        """`kinds` names a column's kind, or else its first value decides."""
        kind = self.kinds.get(name) or guessed_kind(cell)
        if kind != "ignore":
            self.columns[name] = self.new_column(kind)
        if kind == Categories.kind:
            self.columns[name].meet(cell)

    def estimate(self, classes):
        lacking = [name for name in self.kinds if name not in self.header]
        if lacking and len(self.kinds) - len(lacking) < len(self.header):
            raise ValueError("kinds names column %r, which no row has had" % (lacking[0],))
        return super().estimate(classes)


PARTS["MixedNB"] = MixedNB
