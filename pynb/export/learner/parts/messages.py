"""A row that is a message: the one cell of the column None."""

from __future__ import annotations

from ....hints import Json, Row
from .model import PARTS, Cells
from .values import faded


def message_in(row: Row) -> Row:
    if isinstance(row, dict) and len(row) == 1:
        [row] = row.values()
    return list(row) if type(row) is tuple else row


class Messages:
    width = 0

    def __init__(self, saved: Json) -> None:
        # The weight of the messages that came as lists of tokens.
        self.token_lists: float = saved.get("token_lists", 0)

    def batch(self, rows: list[Row], is_learning: bool) -> list[Row]:
        """A list of one string is the message in it, unless the model learns longer lists."""
        rows = [message_in(row) for row in rows]
        has_longer = any(isinstance(row, list) and len(row) > 1 for row in rows)
        if self.token_lists or (is_learning and has_longer):
            return rows
        return [row[0] if isinstance(row, list) and len(row) == 1 else row for row in rows]

    def cells(self, row: Row, is_learning: bool) -> Cells:
        if not isinstance(row, (str, list)):
            raise ValueError("%r is not a message: give a string, or a list of strings" % (row,))
        return {None: row}

    def learn(self, cells: Cells, weight: float) -> None:
        if isinstance(cells[None], list) and cells[None]:
            self.token_lists += weight

    def fade(self, factor: float) -> None:
        self.token_lists = faded(self.token_lists, factor)

    def saved(self) -> Json:
        return {"token_lists": self.token_lists}


PARTS["messages"] = Messages
