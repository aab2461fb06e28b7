"""Rows that are lists."""

from __future__ import annotations

from ....hints import Cell, Json, Key, Row
from .values import as_list


class Positions:
    def __init__(self, saved: Json) -> None:
        self.width: int = saved["width"] if saved else 0

    def cells(self, row: Row, is_learning: bool) -> dict[Key, Cell]:
        row = as_list(row)
        self.width = self.width or len(row)
        if not row or len(row) != self.width:
            raise ValueError("expected %d cells, not %d" % (self.width or 1, len(row)))
        return dict(enumerate(row))

    def saved(self) -> Json:
        return {"width": self.width}
