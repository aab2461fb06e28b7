"""The scorer's sums for many rows at once, with C doing the looping.

Without this folder only speed is lost, so a first reading can skip it. Each path raises `Declined`
for what it cannot do precisely, and those tables are then summed plainly.

    arrays.py      a NumPy array or a sparse matrix does its own arithmetic
    distances.py   Gaussians and rows of counts, by `math.dist`
    packing.py     categories, bins and words, with all classes in one integer
    weighing.py    the logs of a whole vocabulary
    cache.py       what is kept from one block to the next
"""

from __future__ import annotations

from contextlib import suppress
from math import inf, isfinite
from operator import add

from ...errors import Declined
from ...hints import Cells, Iterable, Logs, Sequence
from ...inputs.blocks import ArrayRows, Block
from ...inputs.values import as_numbers, plain_sum
from ...tables import Bins, ClippedCurves, Curves, Features, Gaps, Lookup, Nothing, Table
from ..scores import JOINT, WINNERS, Need, Scores, clear_winners
from . import distances, packing
from .arrays import array_scores
from .cache import Cache

Addends = Sequence[Iterable[float]]  # for each class, what is added to each row. It is read once.

CELLS_SAMPLED = 500  # to see whether a column repeats its values
MANY_REPEATS = 10  # cells for each distinct value


def fast_scores(
    start: list[float],
    placed: list[tuple[int, Table]],
    block: Block,
    need: Need,
    cache: Cache,
) -> Scores:
    rows = block.rows
    if isinstance(rows, ArrayRows):
        with suppress(Declined):
            return array_scores(start, placed, rows, cache)
        rows = list(rows)
    columns = list(block.cells_by_column(rows))
    sums = BlockSums(start, len(rows), need, cache)
    for position, table in placed:
        sums.take(table, columns[position])
    return sums.scores()


class OnlyWinners(Scores):
    """For a caller that needs no scores, so that they were never unpacked."""

    def __init__(self, winners: list[int]) -> None:
        super().__init__([], winners)

    def replace(self, index: int, scores: list[float]) -> None:
        self.winners[index] = scores.index(max(scores))


class BlockSums:
    """Sorts a block's tables by the way that sums them soonest, and then adds up those sums.

    base: the start, by class and then by row. `unclipped` adds its corrections to it.
    done: the sums of the tables that are summed one at a time.
    gaussians, packable, plain: the tables that wait to be summed together, each with its cells.
    """

    def __init__(self, start: list[float], size: int, need: Need, cache: Cache) -> None:
        self.start = start
        self.size = size
        self.need = need
        self.cache = cache
        self.base = [[score] * size for score in start]
        self.done: list[Addends] = []
        self.gaussians: list[tuple[Curves, Cells]] = []
        self.packable: list[tuple[Table, Cells]] = []
        self.plain: list[tuple[Table, Cells]] = []

    def take(self, table: Table, cells: Cells) -> None:
        """Choose the way for one table and its column's cells."""
        try:
            if isinstance(table, ClippedCurves):
                self._take_clipped(table, numbers_in_range(table, cells))
            elif isinstance(table, Curves):
                self._take_curves(table, cells)
            elif isinstance(table, Bins):
                self.packable.append((table, numbers_in_range(table, cells)))
            elif isinstance(table, (Gaps, Lookup)):
                self.packable.append((table, cells))
            elif isinstance(table, Features):
                self._take_features(table, cells)
            elif not isinstance(table, Nothing):
                raise Declined
        except Declined:
            self.plain.append((table, cells))

    def _take_curves(self, table: Curves, cells: Cells) -> None:
        if not isfinite(plain_sum(cells)):
            cells = as_numbers(table.column, cells)
            if None in cells:
                raise Declined
        distances.require_centred(table)
        self.gaussians.append((table, cells))

    def _take_clipped(self, table: ClippedCurves, numbers: Cells) -> None:
        sample = numbers[:CELLS_SAMPLED]
        if MANY_REPEATS * len(set(sample)) < len(sample):
            self.packable.append((table, numbers))  # Each distinct value is worked out once.
            return
        if self.need != JOINT:
            with suppress(Declined):
                self.gaussians.append((table, distances.unclipped(table, numbers, self.base)))
                return
        self.done.append(distances.clipped_heights(table, numbers))

    def _take_features(self, table: Features, cells: Cells) -> None:
        if table.damped:
            raise Declined
        if table.source.has_words or type(cells[0]) is dict:
            self.packable.append((table, cells))
        else:
            self.done.append(distances.dot_products(table, cells, self.cache))

    def scores(self) -> Scores:
        if self.packable:
            try:
                if self.need == WINNERS and not (self.done or self.gaussians or self.plain):
                    winners = packing.winners(self.packable, self.start, self.cache)
                    return OnlyWinners(winners)
                self.done.append(packing.sums(self.packable, len(self.start), self.cache))
            except Declined:
                self.plain += self.packable
        if self.gaussians:
            self.done.append(distances.gaussian_scores(self.gaussians, self.base))
        else:
            self.done.append(self.base)
        by_class = map(added, *self.done)
        by_row = self._with_plain_tables(zip(*by_class))
        return Scores(by_row, clear_winners(by_row, len(self.start)))

    def _with_plain_tables(self, sums: Iterable[Logs]) -> list[Logs]:
        if not self.plain:
            return list(sums)
        by_row = list(map(list, sums))
        for table, cells in self.plain:
            for scores, cell in zip(by_row, cells):
                table.add(scores, cell)
        return list(by_row)


def added(*parts: Iterable[float]) -> Iterable[float]:
    """The sum for each row, of several parts that each have a number for each row."""
    if len(parts) == 1:
        return parts[0]
    if len(parts) == 2:
        return map(add, *parts)
    return map(sum, zip(*parts))


def numbers_in_range(table: Bins | ClippedCurves, cells: Cells) -> Cells:
    """The cells as numbers, with None for each that the table leaves out."""
    lowest = table.lowest
    highest = table.highest
    if not isfinite(plain_sum(cells)):
        cells = as_numbers(table.column, cells)
    elif (lowest, highest) == (-inf, inf) or (lowest <= min(cells) and max(cells) <= highest):
        return cells
    return [x if x is not None and lowest <= x <= highest else None for x in cells]
