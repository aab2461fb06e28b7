"""A row that is a message: the one cell of the column None."""

from __future__ import annotations

from ....hints import Json, Row, Settings
from .model import PARTS, Cells
from .tokenizer import Tokenizer
from .values import faded


def message_in(row: Row) -> Row:
    if isinstance(row, dict) and len(row) == 1:
        [row] = row.values()
    return list(row) if type(row) is tuple else row


def is_split_list(row: Row, params: Settings) -> bool:
    """Whether it is a list of one string that is not just one word, such as ["c++"]."""
    if not isinstance(row, list) or len(row) != 1:
        return False
    tokenizer = Tokenizer({"token_pattern": params.get("token_pattern")})
    try:
        return " " in row[0] or tokenizer.units(row[0]) != row
    except ValueError:  # It has a character that this file does not know.
        return True


class Messages:
    width = 0

    def __init__(self, saved: Json) -> None:
        # The weight of the lists that were learned as tokens, and of those split as messages.
        self.token_lists: float = saved.get("token_lists", 0)
        self.split_lists: float = saved.get("split_lists", 0)

    def batch(self, rows: list[Row], weights: list[float]) -> list[Row]:
        """A list of one string is the message in it, unless the model learns longer lists."""
        rows = [message_in(row) for row in rows]
        learned = [row for row, weight in zip(rows, weights) if weight != 0]
        has_longer = any(isinstance(row, list) and len(row) > 1 for row in learned)
        if has_longer and self.split_lists:
            raise ValueError(
                "a row is a list of tokens, but earlier lists of one string were read as messages; "
                "give strings, or fit again with a list of several tokens first"
            )
        if has_longer or self.token_lists:
            return rows
        return [row[0] if isinstance(row, list) and len(row) == 1 else row for row in rows]

    def cells(self, row: Row, is_learning: bool) -> Cells:
        if not isinstance(row, (str, list)):
            raise ValueError("%r is not a message: give a string, or a list of strings" % (row,))
        return {None: row}

    def learn(self, cells: Cells, weight: float) -> None:
        if isinstance(cells[None], list) and cells[None]:
            self.token_lists += weight

    def count_split_lists(self, rows: list[Row], weights: list[float], params: Settings) -> None:
        if not self.token_lists:
            for row, weight in zip(rows, weights):
                if weight != 0 and is_split_list(message_in(row), params):
                    self.split_lists += float(weight)

    def fade(self, factor: float) -> None:
        self.token_lists = faded(self.token_lists, factor)
        self.split_lists = faded(self.split_lists, factor)

    def saved(self) -> Json:
        weights = {"token_lists": self.token_lists, "split_lists": self.split_lists}
        return {name: weight for name, weight in weights.items() if weight}


PARTS["messages"] = Messages
