"""Rows that have a count for each feature."""

from __future__ import annotations

from ..hints import Iterable, Iterator, Row
from ..learning.undo import UndoLog
from .blocks import ONE_ROW, WHOLE_ROW_KEYS, Batch, Block, WholeRowBlock
from .reading import uniform_examples, uniform_query
from .schema import Schema


class CountSchema(Schema):
    """A row is a dict of counts, or a list of them in the order of the names."""

    takes_sparse_rows = True
    widest = 2**32  # as hashed features need

    def single_row(self, row: Row) -> Block | None:
        if type(row) is dict:
            fits = bool(self.names.ranks)
        else:
            fits = type(row) is list and 0 < len(row) == self.names.order().list_width
        return WholeRowBlock(ONE_ROW, WHOLE_ROW_KEYS, [row]) if fits else None

    def examples(self, batches: Iterable[Batch]) -> Iterator[Block]:
        return map(self._block, uniform_examples(batches, self.names))

    def query_blocks(self, batch: Batch) -> Iterable[Block]:
        batch = uniform_query(batch, self.names)
        if self._has_other_titles(batch):  # A frame lists its zeros, so it should lack no name.
            batch.convert(self.names.check_spelling, [batch.titles])
        elif not self.names.known and type(batch.rows[0]) is not dict:
            # Training had only empty dicts, so no feature is known, whatever its position.
            batch = batch.with_rows(named_rows(batch))
        return [self._block(batch)]

    def _block(self, batch: Batch) -> Block:
        rows = batch.rows
        if self._has_other_titles(batch):
            rows = named_rows(batch)
        elif self.names.width and not batch.titles:
            batch.convert(self.names.check_names, rows)
        return WholeRowBlock(batch, WHOLE_ROW_KEYS, rows)

    def _has_other_titles(self, batch: Batch) -> bool:
        """Whether the rows are lists in another order than the model's."""
        if not batch.titles or not self.names.known:
            return False
        return batch.titles != self.names.order().keys

    def register_single_row(self, row: Row, undo: UndoLog) -> None:
        if type(row) is not dict:
            self.names.register_whole_row(undo)
            return
        was_settled = self.names.is_settled()
        self.names.register(dict.fromkeys(row, 1), earlier_weight=0, undo=undo)
        self.names.register_order([row], was_settled, undo)


def named_rows(batch: Batch) -> list[Row]:
    """Lists as dicts, by the titles of their batch."""
    return [dict(zip(batch.titles, row)) for row in batch.rows]
