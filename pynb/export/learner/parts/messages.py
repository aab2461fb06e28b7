"""A row that is a message: the one cell of the column None."""

from .model import PARTS
from .values import as_list, faded


class Messages:
    width = 0

    def __init__(self, saved):
        self.token_lists = saved.get("token_lists", 0)  # the weight of those that came as tokens

    def rows(self, X, is_learning):
        """A list of one string is the message in it, unless the model learns longer lists."""
        rows = [self.message(row) for row in as_list(X)]
        has_longer = any(isinstance(row, list) and len(row) > 1 for row in rows)
        if self.token_lists or (is_learning and has_longer):
            return rows
        return [row[0] if isinstance(row, list) and len(row) == 1 else row for row in rows]

    def message(self, row):
        if isinstance(row, dict) and len(row) == 1:
            [row] = row.values()
        return list(row) if type(row) is tuple else row

    def cells(self, row, is_learning):
        if not isinstance(row, (str, list)):
            raise ValueError("%r is not a message: give a string, or a list of strings" % (row,))
        return {None: row}

    def learn(self, cells, weight):
        if isinstance(cells[None], list) and cells[None]:
            self.token_lists += weight

    def fade(self, factor):
        self.token_lists = faded(self.token_lists, factor)

    def saved(self):
        return {"token_lists": self.token_lists}


PARTS["messages"] = Messages
