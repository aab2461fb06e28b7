"""Rows that may also be dicts, so that their columns have names."""

from .model import PARTS
from .positions import Positions
from .values import as_key, as_list, faded


class Names(Positions):
    def __init__(self, saved):
        self.width = saved.get("width", 0)
        self.names = [as_key(name) for name in saved.get("names", ())]
        self.mentions = dict(zip(self.names, saved.get("mentions", ())))  # the weight of their rows
        self.settled = saved.get("settled", 0)  # how many names are in a sure order
        self.fixed = saved.get("fixed", False)  # whether pruning closed it to new names

    def __len__(self):
        return self.width or len(self.names)

    def __contains__(self, name):
        return name in self.mentions or (type(name) is int and 0 <= name < self.width)

    def rows(self, X, is_learning):
        rows = as_list(X)
        if not len(self) and len({hasattr(row, "keys") for row in rows}) > 1:
            raise ValueError("the first rows must be all lists, or all dicts")
        return rows

    def cells(self, row, is_learning):
        if hasattr(row, "keys"):
            cells = {as_key(name): cell for name, cell in dict(row).items()}
            if self.width and not all(name in self for name in cells):
                raise ValueError("the columns have no names; give a list")
            return cells
        if not self.names:
            return super().cells(row, is_learning)
        is_record = isinstance(row, tuple) and type(row) is not tuple
        if is_record or self.settled < len(self.names):
            raise ValueError("the order of the columns is in doubt; give a dict")
        row = as_list(row)
        if len(row) != len(self.names):
            raise ValueError("expected %d cells, not %d" % (len(self.names), len(row)))
        return dict(zip(self.names, row))

    def learn(self, cells, weight):
        for name in cells:
            if name in self.mentions:
                self.mentions[name] += weight
            elif not (self.width or self.fixed):
                self.names.append(name)
                self.mentions[name] = weight

    def fade(self, factor):
        for name in self.names:
            self.mentions[name] = faded(self.mentions[name], factor)

    def saved(self):
        saved = {"fixed": True} if self.fixed else {}
        if self.width:
            saved["width"] = self.width
        elif self.names:
            mentions = [self.mentions[name] for name in self.names]
            saved.update(names=self.names, mentions=mentions, settled=self.settled)
        return saved


class TableNames(Names):
    def cells(self, row, is_learning):
        """A query may have extra columns, or lack some. Both at once is probably a slip."""
        cells = super().cells(row, is_learning)
        unknown = [name for name in cells if name not in self]
        if unknown and not is_learning and len(cells) - len(unknown) < len(self):
            raise ValueError("column %r is unknown, and another is absent" % (unknown[0],))
        return cells


PARTS["names"] = TableNames
