"""Rows that are messages."""

from __future__ import annotations

from ..errors import PynbError, in_row, shown
from ..hints import Iterable, Iterator, Json, Key, Row, Rows
from ..learning.counting import faded, less
from ..learning.undo import UndoLog
from .blocks import ONE_ROW, WHOLE_ROW_KEYS, Batch, Block, WholeRowBlock
from .schema import Schema


class MessageSchema(Schema):
    """A row is a string, or a list of tokens.

    A list of one string is the message in it, as in a table of one column, unless the model has
    been trained on longer lists.
    """

    def __init__(self) -> None:
        super().__init__()
        self.token_lists: float = 0  # the weight of the messages that came as lists of tokens

    def batches(self, X: Rows, is_query: bool, keep_arrays: bool = False) -> Iterable[Batch]:
        if type(X) is not list:
            from .containers import is_table

            if is_table(X):
                advice = "pass its column of messages, or use MixedNB(kinds={column: 'text'})"
                raise PynbError(f"X is a table; {advice}")
        return super().batches(X, is_query)

    def single_row(self, row: Row) -> Block | None:
        return WholeRowBlock(ONE_ROW, WHOLE_ROW_KEYS, [row]) if type(row) is str else None

    def examples(self, batches: Iterable[Batch]) -> Iterator[Block]:
        has_unwrapped = False
        for batch in map(as_messages, batches):
            sizes = list_sizes(batch)
            if not self.token_lists and max(sizes, default=0) <= 1:
                has_unwrapped = has_unwrapped or 1 in sizes
                batch = unwrapped(batch)
            elif has_unwrapped:
                raise late_token_list(batch)
            yield WholeRowBlock(batch, WHOLE_ROW_KEYS, batch.rows)

    def query_blocks(self, batch: Batch) -> Iterable[Block]:
        batch = as_messages(batch)
        if not self.token_lists:
            batch = unwrapped(batch)
        return [WholeRowBlock(batch, WHOLE_ROW_KEYS, batch.rows)]

    def register(
        self, batch: Batch, earlier_weight: float, was_settled: bool, undo: UndoLog
    ) -> None:
        undo.assign(self, "token_lists", self.token_lists + weight_of_token_lists(batch))

    def release(self, batch: Batch, undo: UndoLog) -> Iterable[Key]:
        weight = min(weight_of_token_lists(batch), self.token_lists)
        undo.assign(self, "token_lists", less(self.token_lists, weight, "column", None))
        return ()

    def fade(self, factor: float, undo: UndoLog) -> None:
        undo.assign(self, "token_lists", faded(self.token_lists, factor))

    def merge(self, other: Schema, weight: float, other_weight: float, undo: UndoLog) -> None:
        assert isinstance(other, MessageSchema)
        undo.assign(self, "token_lists", self.token_lists + other.token_lists)

    def saved(self) -> dict[str, Json]:
        return {"token_lists": self.token_lists} if self.token_lists else {}

    def restore(self, data: dict[str, Json]) -> None:
        from ..store import checks

        self.token_lists = checks.read_number(data.pop("token_lists", 0))
        checks.require(not data, "messages have no columns", data)


def as_messages(batch: Batch) -> Batch:
    """The batch with each row a string or a list of strings."""
    if set(map(type, batch.rows)) == {str}:
        return batch
    from .records import as_message

    return batch.with_rows(batch.convert(as_message, batch.rows))


def list_sizes(batch: Batch) -> set[int]:
    return {len(row) for row in batch.rows if type(row) is list}


def unwrapped(batch: Batch) -> Batch:
    """The batch with each list of one string as that string."""
    if list not in map(type, batch.rows):
        return batch
    rows = [row[0] if type(row) is list and len(row) == 1 else row for row in batch.rows]
    return batch.with_rows(rows)


def weight_of_token_lists(batch: Batch) -> float:
    if list not in map(type, batch.rows):
        return 0
    weights = batch.weights or [1] * len(batch.rows)
    return sum([weight for row, weight in zip(batch.rows, weights) if type(row) is list and row])


def late_token_list(batch: Batch) -> PynbError:
    """Earlier rows of the call were taken for messages, which they now seem not to be."""
    index = next(i for i, row in enumerate(batch.rows) if type(row) is list and len(row) > 1)
    problem = "is a list of tokens, but the lists of one string before it were read as messages"
    advice = "pass messages as strings, or put a list of several tokens first"
    return in_row(batch.numbers[index], f"{shown(batch.rows[index])}, {problem}; {advice}")
