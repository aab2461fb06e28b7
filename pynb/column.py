"""One column of a model: its statistics in each class, and the tables that they give.

Statistics hold nothing smoothed, and they add. So fitting, learning more, merging and loading are
one operation, and forgetting is its inverse.
"""

from __future__ import annotations

from math import isnan

from .errors import Declined, PynbError, bad_cell, never_learned, shown
from .hints import (
    Any,
    Callable,
    Cell,
    Cells,
    Generic,
    Json,
    Key,
    Label,
    Logs,
    Result,
    Sequence,
    Settings,
    Statistics,
    Weights,
)
from .inputs.lists import copied, nested
from .inputs.values import is_missing, plain, without_gaps
from .learning.undo import UndoLog
from .tables import Formula, Table


class Column(Generic[Statistics]):
    """A kind of column. One of your own needs only `summarize`, `combine` and `log_likelihood`.

    key: the column's name or position.
    kind (str): the name of its kind, as in `kinds` and in a file.
    settings (dict): the model's parameters.
    statistics (dict): the statistics of each label. A class that has had no value has none.
    """

    def __init__(self, key: Key, kind: str, settings: Settings) -> None:
        self.key = key
        self.kind = kind
        self.settings = settings
        self.statistics: dict[Label, Statistics] = {}

    # What a kind of your own must define

    def summarize(self, values: Cells, weights: Sequence[float]) -> Statistics:
        """The statistics of some of one class's values, each with its weight.

        values (list): one or more cells of the column. Missing ones have been left out.
        weights (list of float): how often each value counts.

        Raise ValueError for a value that the kind cannot take, and pynb names its row and column.
        """
        raise NotImplementedError

    def combine(self, first: Statistics, second: Statistics) -> Statistics:
        """New statistics, for the rows of both. Change neither, so that a call can be undone.

        first (statistics), second (statistics): of two sets of one class's rows.
        """
        raise NotImplementedError

    def log_likelihood(self, value: Cell, statistics: Statistics | None) -> float:
        """log P(value | class).

        value (a cell): one value of the column, which is never missing.
        statistics (statistics or None): those of the class, or None if it has had no value.
        """
        raise NotImplementedError

    # What it may define

    def separate(self, total: Statistics, part: Statistics) -> Statistics | None:
        """For `forget`: the inverse of `combine`, or None if no value is left.

        total (statistics), part (statistics): of all of a class's rows, and of those to take out.
        """
        raise self._cannot("forget")

    def scale(self, statistics: Statistics, factor: float) -> Statistics:
        """For `fade`: new statistics, for the same rows with their weights times the factor.

        statistics (statistics): those of one class.
        factor (float): above 0, and at most 1.
        """
        raise self._cannot("fade")

    def save(self, statistics: Statistics) -> Json:
        """The statistics as lists, numbers, and dicts with string keys.

        statistics (statistics): those of one class.

        Merging, copying and pickling go through `save` and `load` too.
        """
        if type(self).load is Column.load and any(map(is_array, nested(statistics))):
            # They would come back as lists, which `+` joins instead of adding.
            raise self._cannot("be copied: its statistics are arrays, so it needs save and load")
        return copied(statistics)

    def load(self, data: Json, weight: float) -> Statistics:
        """The inverse of `save`. Check the data, and share none of it.

        data (JSON data): what `save` gave, as it was read from a file.
        weight (float): the weight of all the class's rows.
        """
        statistics: Statistics = copied(data)
        return statistics

    def weight_of(self, statistics: Statistics) -> float:
        """The weight of the rows that had a value, or 0 if the statistics do not say.

        statistics (statistics): those of one class.

        With this, `forget` can refuse a gap that is given in place of a value that was learned.
        """
        return 0

    def strengths(self, label: Label) -> list[tuple[Key, float]]:
        """For `top_features`: each feature, with log(P in this class / P in the rest)."""
        return []

    def tables(self, classes: list[Label]) -> list[Table]:
        """What the scorer needs of this column. This is the only step that smooths."""
        by_class = [self.statistics.get(label) for label in classes]

        def logs(cell: Cell) -> Logs | None:
            if is_missing(cell) or not self.statistics:
                return None
            return [self._checked_log_likelihood(cell, statistics) for statistics in by_class]

        return [Formula(self.key, logs)]

    # What the model calls. These are built on the methods above. pynb's own kinds need quicker or
    # stricter ones, so they override these directly, and have no `summarize` or `log_likelihood`.

    def summarize_cells(self, cells: Cells, weights: Weights) -> Statistics | None:
        """The statistics of some of one class's cells, or None if all of them are missing."""
        cells = [None if is_missing(cell) else plain(cell) for cell in cells]
        values, weights = without_gaps(cells, weights)
        if not values:
            return None
        value_weights = weights or [1] * len(values)
        return self._naming(values[0], lambda: self.summarize(values, value_weights))

    def learn(self, label: Label, cells: Cells, weights: Weights, undo: UndoLog) -> None:
        """Summarize some cells of one class, and add that to the class's statistics."""
        part = self.summarize_cells(cells, weights)
        if part is not None:
            self.add(label, part, undo)

    def learn_cell(self, label: Label, cell: Cell, undo: UndoLog) -> None:
        """A fast path for one cell, of weight 1, of a class that the model has."""
        raise Declined

    def add(self, label: Label, part: Statistics, undo: UndoLog) -> None:
        """Add the statistics of more rows to those of their class."""
        total = self.statistics.get(label)
        undo.put(self.statistics, label, part if total is None else self.combine(total, part))

    def forget(
        self, label: Label, cells: Cells, weights: Weights, class_left: float, undo: UndoLog
    ) -> None:
        """The inverse of `learn`. `class_left` is the weight of the rows that the class keeps."""
        part = self.summarize_cells(cells, weights)
        if part is not None:
            undo.put(self.statistics, label, self.separate(self.learned(label), part))

    def fade(self, label: Label, factor: float, undo: UndoLog) -> None:
        """Multiply the weight of each of the class's rows by the factor."""
        if label in self.statistics:
            undo.put(self.statistics, label, self.scale(self.statistics[label], factor))

    def merge(self, other: Column[Statistics], undo: UndoLog) -> None:
        """Add the same column of another model. That is a copy, so its parts can be taken over."""
        for label, part in other.statistics.items():
            self.add(label, part, undo)

    def learned(self, label: Label) -> Statistics:
        """The statistics that rows of this class are to be taken from."""
        if label not in self.statistics:
            raise never_learned("column", self.key)
        return self.statistics[label]

    def is_empty(self) -> bool:
        """Whether it has learned nothing. Such a column is left out of a file."""
        return not self.statistics

    def uses(self, name: Key) -> bool:
        """Whether it has learned anything from the cells of this name. If not, the name can go."""
        return not self.is_empty()

    def saved_fields(self) -> dict[str, Json]:
        """What a file must hold of the column, besides each class's statistics."""
        return {}

    def restore(self, fields: dict[str, Json]) -> None:
        """Take the entries of `saved_fields` out of a file's. Any that are left are refused."""

    # A kind of your own need not check its cells: whatever it cannot work with is refused.

    def _checked_log_likelihood(self, cell: Cell, statistics: Statistics | None) -> float:
        log = self._naming(cell, lambda: float(self.log_likelihood(plain(cell), statistics)))
        if isnan(log):
            raise bad_cell(self.key, cell, "has a log likelihood of NaN")
        return log

    def _naming(self, cell: Cell, work: Callable[[], Result]) -> Result:
        """Do some work on a cell. If that fails, name the column and the cell."""
        try:
            return work()
        except (TypeError, ValueError, ArithmeticError) as error:
            problem = f"does not suit the kind {shown(self.kind)}: {error}"
            raise bad_cell(self.key, cell, problem) from None

    def _cannot(self, operation: str) -> PynbError:
        kind = shown(self.kind)
        return PynbError(f"column {shown(self.key)}: its kind, {kind}, cannot {operation}")


def is_array(value: object) -> bool:
    return hasattr(value, "tolist") and hasattr(value, "__len__")


AnyColumn = Column[Any]  # The statistics of a user's kind are of a type of their own.
