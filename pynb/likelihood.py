"""The part of a model that says P(row | class). A `TableLikelihood` is also a kind of column."""

from __future__ import annotations

from .cells import copied
from .errors import PynbError, never_learned, shown
from .rows.lists import columns_of
from .rows.readers import RowReader, TableReader
from .saved import read_mapping, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import (
        Any,
        Callable,
        Collection,
        Edits,
        Iterable,
        Key,
        Logs,
        Row,
        Sequence,
        Settings,
        Summary,
        Weights,
    )
    from .rows.columns import Columns
    from .rows.examples import TrainingBlock
    from .scorer import Scorer


class Likelihood:
    """Summarizes one class's rows, adds summaries together, and estimates from all classes'.

    No method changes a model. Those that would, return edits, which are made all together or not at all.
    """

    reader: RowReader = TableReader()
    name = ""  # the kind of its columns

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        """Plain data that holds no smoothing. Bad cells are refused here."""
        raise NotImplementedError

    def add(self, total: Summary, part: Summary) -> Edits:
        raise NotImplementedError

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        """The inverse of `add`, or a refusal. The class's weight is an int if no row had a weight."""
        raise NotImplementedError

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        """The only step that smooths."""
        raise NotImplementedError

    def to_saved(self, summary: Summary) -> Any:
        """The summary in dicts, lists, numbers and names."""
        return summary

    def from_saved(self, data: Any, weight: float) -> Summary:
        """A summary that shares nothing with the data, which is checked, as it may come from a file."""
        return copied(data)  # type: ignore[no-any-return]

    # What a summary holds

    def kind(self, column: Key) -> str:
        return self.name

    def columns_in(self, summary: Summary) -> Collection[Key]:
        return summary

    def categories_in(self, summary: Summary) -> dict[Key, Collection[Key]]:
        """The categories or words of each column that has them. A whole message is the column None."""
        return {}

    def bags_in(self, summary: Summary) -> dict[Key, Summary]:
        """The "counts" and "total" of each column that can be pruned. A whole row is the column None."""
        return {}

    def keeping(self, summary: Summary, kept: Any) -> Summary:
        """The summary, with only those features of each bag that are in `kept[column]`."""
        return summary

    def restricted(self, summary: Summary, keeps: Callable[[Key, Key], bool]) -> Summary:
        """The same, for a test of each column and feature."""
        bags = self.bags_in(summary).items()
        return self.keeping(
            summary, {column: {key for key in bag["counts"] if keeps(column, key)} for column, bag in bags}
        )

    # What a likelihood may remember, besides the summaries

    def adapted(self, block: TrainingBlock) -> Likelihood:
        """The likelihood that will summarize this block: a copy, if it remembers what columns hold."""
        return self

    def merged(self, other: Any, vocabularies: Iterable[Collection[Key]]) -> Likelihood:
        """The likelihood of two models together, or a refusal."""
        return self

    def without(self, emptied: Collection[Key]) -> Likelihood:
        """The likelihood once these columns have no value left."""
        return self

    def state(self) -> dict[str, Any]:
        """What must be saved, as `from_saved` cannot work it out again."""
        return {}

    def restore(self, state: Any) -> None:
        require(state == {}, "unknown state", state)

    def check_columns(self, columns: Columns) -> None:
        """Refuse settings that name a column which the complete table lacks."""

    # Shortcuts. Each gives the same result sooner, or else nothing.

    def add_row(self, total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
        """`add` of one complete row that holds nothing new."""
        return None

    def can_wait(self, cells: Sequence[Any]) -> bool:
        """Whether a complete row is certain to be accepted, so that it may be summarized later."""
        return False

    takes_arrays = False

    def summarize_array(self, block: Any, keys: Sequence[Key]) -> Summary | None:
        """`summarize`, of a NumPy array of ordinary floats, which may be overwritten."""
        return None


class TableLikelihood(Likelihood):
    """Takes each column alone, so a summary is {column: statistics}."""

    @classmethod
    def within(cls, settings: Settings) -> TableLikelihood:
        """This kind, as part of a `MixedNB` with these settings."""
        return cls()

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Any:
        """The column's statistics, or something false if every value is missing."""
        raise NotImplementedError

    def combine(self, first: Any, second: Any) -> Any:
        """New statistics, for the rows of both."""
        raise NotImplementedError

    def separate(self, column: Key, total: Any, part: Any, weight_left: float) -> Any:
        """The inverse of `combine`, or None if no value is left."""
        raise PynbError(f"column {shown(column)}: its kind, {type(self).__name__}, cannot forget")

    def weight_of(self, statistics: Any) -> float:
        """The weight of the rows that had a value, or 0 if the statistics do not say."""
        return 0

    def save_column(self, statistics: Any) -> Any:
        return statistics

    def load_column(self, column: Key, data: Any, weight: float) -> Any:
        return copied(data)

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        summary = {}
        for column, values, column_weights in transposed(rows, weights, keys):
            statistics = self.summarize_column(column, values, column_weights)
            if statistics:
                summary[column] = statistics
        return summary

    def add(self, total: Summary, part: Summary) -> Edits:
        combine = self.combine
        sums = {key: combine(total[key], more) if key in total else more for key, more in part.items()}
        return [(total.update, sums)]

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        self.check_room(total, part, weight_left)
        left = {key: self.separate(key, total[key], gone, weight_left) for key, gone in part.items()}
        return replacing_entries(total, left)

    def check_room(self, total: Summary, part: Summary, weight_left: float) -> None:
        """Refuse a value where the class has none, or a gap where it has no gap."""
        for column in part:
            if column not in total:
                raise never_learned("column", column)
        for column, statistics in total.items():
            weight = self.weight_of(statistics)
            if weight - (self.weight_of(part[column]) if column in part else 0) > weight_left + 1e-9 * weight:
                raise never_learned("column", column)

    def to_saved(self, summary: Summary) -> Any:
        return {column: self.save_column(statistics) for column, statistics in summary.items()}

    def from_saved(self, data: Any, weight: float) -> Summary:
        columns = read_mapping(data, lambda statistics: statistics)
        return {column: self.load_column(column, each, weight) for column, each in columns.items()}


def replacing_entries(mapping: dict[Key, Any], entries: dict[Key, Any]) -> Edits:
    """Edits that set these entries, and remove those that are None or 0."""

    def remove(keys: list[Key]) -> None:
        for key in keys:
            mapping.pop(key, None)

    return [(mapping.update, entries), (remove, [key for key, value in entries.items() if not value])]


def transposed(rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Iterable[Any]:
    """Each column's key, values and weights."""
    if type(rows[0]) is not dict:
        return zip(keys, columns_of(rows), [weights] * len(keys))
    if sum(map(len, rows)) == len(rows) * len(keys):  # No row lacks a key.
        return [(column, [row[column] for row in rows], weights) for column in keys]
    values: dict[Key, list[Any]] = {}
    weights_of: dict[Key, list[float]] = {}
    for row in rows:
        for column, value in row.items():
            values.setdefault(column, []).append(value)
    for row, weight in zip(rows, weights or ()):
        for column in row:
            weights_of.setdefault(column, []).append(weight)
    return [(column, values[column], weights_of.get(column)) for column in values]
