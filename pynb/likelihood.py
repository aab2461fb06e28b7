"""The part of a model that says P(row | class), and what likelihoods over tables share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import Any, Iterable, Key, Logs, Row, Sequence, Summary, Weights
    from .rows.columns import Columns
    from .scorer import Scorer


class Likelihood:
    """Summarizes one class's rows, adds summaries together, and estimates from all classes'."""

    form = "table"

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        """Plain data that holds no smoothing. Bad cells are refused here."""
        raise NotImplementedError

    def add(self, total: Summary, part: Summary) -> None:
        """Add in place. This must not fail."""
        raise NotImplementedError

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        """The only step that smooths."""
        raise NotImplementedError

    def meeting(self, rows: list[Row], keys: Sequence[Key]) -> Likelihood:
        """The likelihood that will summarize these rows: a copy, if it remembers what columns hold."""
        return self

    def admit(self, summary: Summary) -> None:
        """Remember what the columns of a finished summary hold, and refuse a misfit."""

    def check_columns(self, names: Any) -> None:
        """Refuse settings that name a column which the complete table lacks."""


class TableLikelihood(Likelihood):
    """Takes each column alone, so a summary is {column: statistics}."""

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Any:
        """The column's statistics, or something false if every value is missing."""
        raise NotImplementedError

    def combine(self, first: Any, second: Any) -> Any:
        raise NotImplementedError

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        summary = {}
        for column, values, column_weights in transposed(rows, weights, keys):
            statistics = self.summarize_column(column, values, column_weights)
            if statistics:
                summary[column] = statistics
        return summary

    def add(self, total: Summary, part: Summary) -> None:
        combine = self.combine
        for column, statistics in part.items():
            total[column] = combine(total[column], statistics) if column in total else statistics


def transposed(rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Iterable[Any]:
    """Each column's key, values and weights."""
    if type(rows[0]) is not dict:
        return zip(keys, zip(*rows), [weights] * len(keys))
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
