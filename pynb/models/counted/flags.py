"""A table's column of yes or no. It has these two categories, whether or not both were seen."""

from __future__ import annotations

from ...hints import Cell, Cells, Collection, Json, Key, Label, Settings, Weights
from ...inputs.values import as_number, as_numbers, without_gaps
from ...learning.counting import tally
from ...learning.undo import UndoLog
from ...tables import Bins, Table, Working
from .bag import Bag
from .smoothing import Smoothing
from .tally import OneEach


class Flags(OneEach):
    """A number above 0 is yes, and so is True."""

    def __init__(self, key: Key, kind: str, settings: Settings) -> None:
        super().__init__(key, kind, settings, noun="category")

    def summarize_cells(self, cells: Cells, weights: Weights) -> Bag | None:
        numbers, weights = without_gaps(as_numbers(self.key, cells), weights)
        if not numbers:
            return None
        return Bag.of(tally([number > 0 for number in numbers], weights))

    def learn_cell(self, label: Label, cell: Cell, undo: UndoLog) -> None:
        self.learn(label, [cell], None, undo)

    def features_in_use(self) -> Collection[Key]:
        """`top_features` lists only the yes."""
        return [True] if self.known else []

    def outcomes(self) -> int:
        return 2

    def tables(self, classes: list[Label]) -> list[Table]:
        if not self.known:
            return [Bins(self.key)]
        bags = self.bags_in_use(classes)
        counts = [[bag.counts.get(flag, 0) for bag in bags] for flag in (False, True)]
        return [FlagBins(self.key, counts, self.smoothing(bags))]

    def load(self, data: Json, weight: float) -> Bag:
        from ...store import checks

        bag = super().load(data, weight)
        checks.require(set(map(type, bag.counts)) <= {bool}, "not counts of true and false", data)
        return bag


class FlagBins(Bins):
    """Two bins, with an edge at 0. `counts` has those of each class for no, and then for yes."""

    def __init__(self, column: Key, counts: list[list[float]], smoothing: Smoothing) -> None:
        super().__init__(column, edges=[0.0], by_bin=list(map(smoothing.logs, counts)))
        self._counts = counts
        self._smoothing = smoothing

    def working(self, cell: Cell) -> dict[Key, Working]:
        x = as_number(self.column, cell)
        formulas = () if x is None else self._smoothing.written(self._counts[self.bin_of(x)])
        return {self.column: Working(cell, formulas)}
