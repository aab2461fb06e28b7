"""A schema says what a row is, and matches rows to a model's columns. There are three.

    TableSchema     a cell for each column; what a dict lacks is missing
    CountSchema     a count for each feature; what a dict lacks is 0 (count_schema.py)
    MessageSchema   a string, or a list of tokens (message_schema.py)

To the model, a row of counts or a message is the one cell of the column `WHOLE_ROW`.
"""

from __future__ import annotations

from ..hints import Counts, Iterable, Iterator, Json, Key, Row, Rows, Sequence
from ..learning.counting import tally_lists
from ..learning.undo import UndoLog
from .blocks import ONE_ROW, WHOLE_ROW, WHOLE_ROW_KEYS, WIDEST_TABLE, Batch, Block
from .lists import flattened
from .names import ColumnNames
from .reading import batches_of_list, uniform_examples, uniform_query

MOST_CELLS_PER_VALUE = 10  # in a block of unlike dicts, where the rest are gaps


class Schema:
    """What the three share: rows whose cells have names or positions."""

    takes_sparse_rows = False  # whether a sparse matrix's rows can stay sparse
    widest = WIDEST_TABLE  # the most positions that a file may claim

    def __init__(self, takes_arrays: bool = False) -> None:
        """With `takes_arrays`, the model has fast paths for rows that stay in a NumPy array."""
        self.names = ColumnNames()
        self.takes_arrays = takes_arrays

    def column_keys(self) -> Sequence[Key]:
        """The keys of the model's columns, in order."""
        return WHOLE_ROW_KEYS

    def has_column(self, key: Key) -> bool:
        return key is WHOLE_ROW

    def column_of(self, name: Key) -> Key:
        """The key of the column that learns the cells of this name."""
        return WHOLE_ROW

    # Reading

    def batches(self, X: Rows, is_query: bool, keep_arrays: bool = False) -> Iterable[Batch]:
        """X a batch at a time. With `keep_arrays`, the caller can take rows in an array."""
        if type(X) is list:
            return batches_of_list(X)
        from .containers import Opener

        keep_arrays = keep_arrays and self.takes_arrays
        return Opener(self.names, is_query, keep_arrays, self.takes_sparse_rows).batches(X)

    def examples(self, batches: Iterable[Batch]) -> Iterator[Block]:
        """The blocks of rows to learn or forget."""
        raise NotImplementedError

    def queries(self, X: Rows) -> Iterable[Block]:
        """The blocks of rows to predict."""
        if type(X) is list and len(X) == 1:
            block = self.single_row(X[0])
            if block:
                return (block,)
        batches = self.batches(X, is_query=True, keep_arrays=True)
        return (block for batch in batches for block in self.query_blocks(batch))

    def query_blocks(self, batch: Batch) -> Iterable[Block]:
        """One batch of a query, checked and matched to the model's columns."""
        raise NotImplementedError

    def single_row(self, row: Row) -> Block | None:
        """The block of one row, if the row is already in the model's own form. Most are."""
        raise NotImplementedError

    # Keeping track of the names that rows had

    def register(
        self, batch: Batch, earlier_weight: float, was_settled: bool, undo: UndoLog
    ) -> None:
        """Note the names of rows that are being learned, and their order.

        earlier_weight: that of all the rows that were learned before these.
        was_settled: whether the order of the names was settled when this call began.
        """
        if type(batch.titles) is range and not self.names.ranks:
            self.names.register_positions(len(batch.titles), undo)
            return
        self.names.register(mentions_in(batch), earlier_weight, undo)
        self.names.register_order([batch.titles] if batch.titles else batch.rows, was_settled, undo)

    def register_single_row(self, row: Row, undo: UndoLog) -> None:
        """The same for a row that `single_row` has accepted."""
        self.names.register_whole_row(undo)

    def release(self, batch: Batch, undo: UndoLog) -> Iterable[Key]:
        """The inverse of `register`. Return the names that may have gone out of use."""
        mentions = {} if self.names.width else mentions_in(batch)
        self.names.release(mentions, undo)
        return mentions

    def fade(self, factor: float, undo: UndoLog) -> None:
        self.names.fade(factor, undo)

    def merge(self, other: Schema, weight: float, other_weight: float, undo: UndoLog) -> None:
        self.names.merge(other.names, weight, other_weight, undo)

    def saved(self) -> dict[str, Json]:
        return self.names.saved()

    def restore(self, data: dict[str, Json]) -> None:
        self.names.restore(data, self.widest)


def mentions_in(batch: Batch) -> Counts:
    """The weight of the rows that have each name."""
    if not batch.titles:
        return tally_lists(list(batch.rows), batch.weights)
    weight = sum(batch.weights) if batch.weights else len(batch.rows)
    return dict.fromkeys(batch.titles, weight)


class TableSchema(Schema):
    """A row has a cell for each column. What a dict lacks is missing."""

    def column_keys(self) -> Sequence[Key]:
        return self.names.order().keys

    def has_column(self, key: Key) -> bool:
        return self.names.has(key)

    def column_of(self, name: Key) -> Key:
        return name

    def single_row(self, row: Row) -> Block | None:
        order = self.names.order()
        if type(row) is list or type(row) is tuple:
            if 0 < len(row) == order.list_width:
                return Block(ONE_ROW, order.keys, [row])
        elif type(row) is dict and row and tuple(row) == order.keys:
            return Block(ONE_ROW, order.keys, [list(row.values())])
        return None

    def examples(self, batches: Iterable[Batch]) -> Iterator[Block]:
        for batch in map(with_shared_titles, uniform_examples(batches, self.names)):
            batch.convert(self.names.check_names, names_to_check(batch))
            yield from table_blocks(batch)

    def query_blocks(self, batch: Batch) -> Iterable[Block]:
        batch = with_shared_titles(uniform_query(batch, self.names))
        batch.convert(self.names.check_spelling, names_to_check(batch))
        return table_blocks(batch)


def with_shared_titles(batch: Batch) -> Batch:
    """Dicts that all have the same keys in the same order, as lists, which are quicker to read."""
    if batch.titles or not batch.rows[0] or len(set(map(tuple, batch.rows))) > 1:
        return batch
    rows = list(map(list, map(dict.values, batch.rows)))
    return batch.with_rows(rows, titles=tuple(batch.rows[0]))


def names_to_check(batch: Batch) -> Iterable[Row]:
    """The names that each row gave its cells, or once for all. Lists gave none."""
    if type(batch.titles) is range:
        return []
    return [batch.titles] if batch.titles else batch.rows


def table_blocks(batch: Batch) -> Iterator[Block]:
    """Unlike dicts become lists with gaps. Rows that share few keys are kept apart to save room."""
    if batch.titles:
        yield Block(batch, batch.titles, batch.rows)
        return
    names = flattened(batch.rows)
    keys = tuple(dict.fromkeys(names))
    size = len(batch.rows)
    if len(keys) * size <= MOST_CELLS_PER_VALUE * len(names):
        yield Block(batch, keys, [list(map(row.get, keys)) for row in batch.rows])
    else:
        yield from table_blocks(batch.only(range(size // 2)))
        yield from table_blocks(batch.only(range(size // 2, size)))
