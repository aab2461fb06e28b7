"""The reader for models whose rows are messages: strings, or lists of tokens."""

from __future__ import annotations

from ..cells import as_list
from ..errors import PynbError, in_row, shown
from .examples import has_token_lists
from .readers import RowReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Row, Sequence
    from .columns import Columns
    from .containers import Container


class MessageReader(RowReader):
    """A row of one cell is the message in it, unless that is a known token or has no word."""

    has_columns = False

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def plain_rows(self, rows: list[Row], columns: Columns) -> list[Row] | None:
        is_plain = type(rows[0]) is str if len(rows) == 1 else set(map(type, rows)) == {str}
        return rows if is_plain else None

    def check(self, X: Container, columns: Columns) -> None:
        if X.is_table:
            raise PynbError(
                "X is a table; pass its one column of messages, or use MixedNB(kinds={column: 'text'})"
            )

    def match_each(self, start: int, rows: list[Row], names: Any, columns: Columns) -> list[Row]:
        return [
            self.unwrapped(row, columns) for row in map(as_message, range(start, start + len(rows)), rows)
        ]

    def training_rows(
        self, numbers: Sequence[int], rows: list[Row], keys: Any, named: bool | None, columns: Columns
    ) -> tuple[list[Row], Any]:
        if not self.plain_rows(rows, columns):
            rows = list(map(as_message, numbers, rows))
            if (
                not (columns.token_lists or named or has_token_lists(rows))
                or self.tokenizer.analyzer == "char"
            ):
                rows = [self.unwrapped(row, columns) for row in rows]
        return rows, ()

    def unwrapped(self, row: Row, columns: Columns) -> Row:
        if type(row) is not list or len(row) != 1:
            return row
        if self.tokenizer.analyzer == "char":
            return row[0]
        is_token = any([row[0] in words for words in columns.categories.values()])
        try:
            is_message = not is_token and self.tokenizer.tokens(row[0])
        except PynbError:  # MicroPython cannot split all text, and then asks for tokens.
            is_message = len(row[0].split()) > 1
        return row[0] if is_message else row


def as_message(number: int, row: Any) -> Row:
    """A string, or a list of plain strings."""
    if isinstance(row, str) or (type(row) is list and set(map(type, row)) <= {str}):
        return row
    from .records import fields_of

    if type(row) is dict:
        names, cells = list(row), list(row.values())
    else:
        names, cells = (None, as_list(row)) if hasattr(row, "items") else fields_of(row)  # type: ignore[assignment]
    is_text = isinstance(cells, (list, tuple)) and all(isinstance(cell, str) for cell in cells)
    if not is_text or (names and len(names) > 1):
        raise in_row(number, f"{shown(row)}, is not a message: give a string, or a list of strings")
    return cells[0] if names else list(map(str, cells))
