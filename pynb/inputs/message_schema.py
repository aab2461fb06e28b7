"""Rows that are messages."""

from __future__ import annotations

from ..errors import PynbError, bad_row, in_row
from ..hints import Callable, Iterable, Iterator, Json, Key, Row, Rows
from ..learning.counting import faded, less
from ..learning.undo import UndoLog
from .blocks import ONE_ROW, WHOLE_ROW_KEYS, Batch, Block, WholeRowBlock
from .features.tokenizer import Tokenizer
from .schema import Schema


class MessageSchema(Schema):
    """A row is a string, or a list of tokens.

    A list of one string is the message in it, as in a table of one column, unless the model learns
    longer lists. If those come only after ["c++"] was learned as the word "c", they are refused.

    token_lists: the weight of the messages that came as lists of tokens.
    split_lists: the weight of the lists of one string that, as messages, gave other tokens.
    """

    def __init__(self, token_pattern: str | None = None) -> None:
        super().__init__()
        self._tokenizer = Tokenizer(token_pattern)
        self.token_lists: float = 0
        self.split_lists: float = 0

    def batches(self, X: Rows, is_query: bool, keep_arrays: bool = False) -> Iterable[Batch]:
        if type(X) is not list:
            from .containers import is_table

            if is_table(X):
                advice = "pass its column of messages, or use MixedNB(kinds={column: 'text'})"
                advice += ", or for counts of words, MultinomialNB"
                raise PynbError(f"X is a table; {advice}")
        return super().batches(X, is_query)

    def single_row(self, row: Row) -> Block | None:
        return WholeRowBlock(ONE_ROW, WHOLE_ROW_KEYS, [row]) if type(row) is str else None

    def examples(self, batches: Iterable[Batch]) -> Iterator[Block]:
        for batch in map(as_messages, batches):
            rows = batch.rows if self._has_token_lists(batch) else unwrapped(batch).rows
            yield WholeRowBlock(batch, WHOLE_ROW_KEYS, rows)

    def _has_token_lists(self, batch: Batch) -> bool:
        """Whether the lists in a batch of examples hold tokens, and not each a message."""
        return self.token_lists > 0 or max(list_sizes(batch), default=0) > 1

    def _is_split_list(self, row: Row) -> bool:
        """Whether it is a list of one string that is not just one word, such as ["c++"]."""
        if type(row) is not list or len(row) != 1:
            return False
        return " " in row[0] or self._tokenizer.tokens(row[0]) != row

    def query_blocks(self, batch: Batch) -> Iterable[Block]:
        batch = as_messages(batch)
        if not self.token_lists:
            batch = unwrapped(batch)
        return [WholeRowBlock(batch, WHOLE_ROW_KEYS, batch.rows)]

    def register(
        self, batch: Batch, earlier_weight: float, was_settled: bool, undo: UndoLog
    ) -> None:
        if not self._has_token_lists(batch):
            split = weight_of(batch, self._is_split_list)
            undo.assign(self, "split_lists", self.split_lists + split)
        elif self.split_lists:
            raise late_token_list(batch)
        else:
            undo.assign(self, "token_lists", self.token_lists + weight_of(batch, is_token_list))

    def release(self, batch: Batch, undo: UndoLog) -> Iterable[Key]:
        if self.token_lists:
            undo.assign(self, "token_lists", left(self.token_lists, batch, is_token_list))
        else:
            undo.assign(self, "split_lists", left(self.split_lists, batch, self._is_split_list))
        return ()

    def fade(self, factor: float, undo: UndoLog) -> None:
        undo.assign(self, "token_lists", faded(self.token_lists, factor))
        undo.assign(self, "split_lists", faded(self.split_lists, factor))

    def merge(self, other: Schema, weight: float, other_weight: float, undo: UndoLog) -> None:
        assert isinstance(other, MessageSchema)
        undo.assign(self, "token_lists", self.token_lists + other.token_lists)
        undo.assign(self, "split_lists", self.split_lists + other.split_lists)
        if self.token_lists and self.split_lists:
            problem = "one model read lists of one string as messages, and the other as tokens"
            raise PynbError(f"cannot merge: {problem}; fit one model on the rows of both")

    def saved(self) -> dict[str, Json]:
        weights = {"token_lists": self.token_lists, "split_lists": self.split_lists}
        return {name: weight for name, weight in weights.items() if weight}

    def restore(self, data: dict[str, Json]) -> None:
        from ..store import checks

        self.token_lists = checks.read_number(data.pop("token_lists", 0))
        self.split_lists = checks.read_number(data.pop("split_lists", 0))
        checks.require(not (self.token_lists and self.split_lists), "two kinds of list", data)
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


def is_token_list(row: Row) -> bool:
    return type(row) is list and len(row) > 0


def weight_of(batch: Batch, is_wanted: Callable[[Row], bool]) -> float:
    """The weight of the batch's lists of some sort."""
    if list not in map(type, batch.rows):
        return 0
    weights = batch.weights or [1] * len(batch.rows)
    return sum([weight for row, weight in zip(batch.rows, weights) if is_wanted(row)])


def left(total: float, batch: Batch, is_wanted: Callable[[Row], bool]) -> float:
    """What remains of the weight of some sort of list, once the batch is forgotten."""
    return less(total, min(weight_of(batch, is_wanted), total), "column", None)


def late_token_list(batch: Batch) -> PynbError:
    """Earlier rows were taken for messages, which they now seem not to be."""
    index = next(i for i, row in enumerate(batch.rows) if type(row) is list and len(row) > 1)
    problem = "is a list of tokens, but the lists of one string before it were read as messages"
    advice = "pass messages as strings, or fit again with a list of several tokens first"
    return in_row(batch.numbers[index], bad_row(batch.rows[index], f"{problem}; {advice}"))
