"""Rows that are lists."""

from .values import as_list


class Positions:
    def __init__(self, saved):
        self.width = saved["width"] if saved else 0

    def rows(self, X, is_learning):
        return as_list(X)

    def cells(self, row, is_learning):
        row = as_list(row)
        self.width = self.width or len(row)
        if not row or len(row) != self.width:
            raise ValueError("expected %d cells, not %d" % (self.width or 1, len(row)))
        return dict(enumerate(row))

    def saved(self):
        return {"width": self.width}
