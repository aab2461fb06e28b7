"""Rows that may also be dicts, so that their columns have names."""

from __future__ import annotations

from ....hints import Json, Key, Row
from .model import PARTS, Cells
from .positions import Positions
from .values import as_key, as_list, faded


class Names(Positions):
    def __init__(self, saved: Json) -> None:
        self.width = saved.get("width", 0)
        self.names = [as_key(name) for name in saved.get("names", ())]
        # The weight of the rows that had each name.
        self.mentions: dict[Key, float] = dict(zip(self.names, saved.get("mentions", ())))
        self.settled: int = saved.get("settled", 0)  # how many names are in a sure order
        self.fixed: bool = saved.get("fixed", False)  # whether pruning closed it to new names

    def __len__(self) -> int:
        return self.width or len(self.names)

    def __contains__(self, name: Key) -> bool:
        return name in self.mentions or (type(name) is int and 0 <= name < self.width)

    def batch(self, rows: list[Row], weights: list[float]) -> list[Row]:
        if not len(self) and len({hasattr(row, "keys") for row in rows}) > 1:
            raise ValueError("the first rows must be all lists, or all dicts")
        return rows

    def cells(self, row: Row, is_learning: bool) -> Cells:
        if hasattr(row, "keys"):
            cells = {as_key(name): cell for name, cell in dict(row).items()}
            if self.width and not all(name in self for name in cells):
                raise ValueError("the columns have no names; give a list")
            return cells
        if not self.names:
            return super().cells(row, is_learning)
        is_named_tuple = isinstance(row, tuple) and type(row) is not tuple
        if is_named_tuple or self.settled < len(self.names):
            raise ValueError("the order of the columns is in doubt; give a dict")
        row = as_list(row)
        if len(row) != len(self.names):
            raise ValueError("expected %d cells, not %d" % (len(self.names), len(row)))
        return dict(zip(self.names, row))

    def learn(self, cells: Cells, weight: float) -> None:
        for name in cells:
            if name in self.mentions:
                self.mentions[name] += weight
            elif not (self.width or self.fixed):
                self.names.append(name)
                self.mentions[name] = weight

    def fade(self, factor: float) -> None:
        for name in self.names:
            self.mentions[name] = faded(self.mentions[name], factor)

    def saved(self) -> Json:
        saved: Json = {"fixed": True} if self.fixed else {}
        if self.width:
            saved["width"] = self.width
        elif self.names:
            mentions = [self.mentions[name] for name in self.names]
            saved.update(names=self.names, mentions=mentions, settled=self.settled)
        return saved


class TableNames(Names):
    def cells(self, row: Row, is_learning: bool) -> Cells:
        """A query may have extra columns, or lack some. Both at once is probably a slip."""
        cells = super().cells(row, is_learning)
        if self.names and not is_learning:
            unknown = [name for name in cells if name not in self.mentions]
            if unknown and len(cells) - len(unknown) < len(self.names):
                raise ValueError("column %r is unknown, and another is absent" % (unknown[0],))
        return cells


PARTS["names"] = TableNames
