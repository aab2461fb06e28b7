"""A row of counts is one cell of many features. What a dict lacks is 0."""

from .model import Model, part
from .names import Names
from .values import as_number


class CountModel(Model):
    def __init__(self, **params):
        super().__init__(**params)
        self.header = Names({})
        self.columns[None] = self.new_column("count")

    def amount(self, name, cell):
        return as_number(name, cell, 0)

    def read(self, row, is_learning):
        cells = self.header.cells(row, is_learning)
        if "table" in self.metadata_:
            cells = part("pynb train")(self, cells)
        amounts = [(name, self.amount(name, cell)) for name, cell in cells.items()]
        return cells, {None: {name: amount for name, amount in amounts if amount}}

    def estimate(self, classes):
        column = self.columns[None]
        if not column.fixed:  # A feature that has only been 0 has its share of the smoothing too.
            column.vocabulary = self.header
        return super().estimate(classes)
