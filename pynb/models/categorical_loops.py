"""The categorical arithmetic again where it must be quick. Tests tie it to categorical.py."""

from __future__ import annotations

from math import log
from operator import getitem

from ..rows.lists import LONG
from ..scorer import TableScorer
from .frequencies import add_logs
from .packed import COARSE, FINE, LARGEST_START, MOST_TERMS, Lanes
from .tallies import EMPTY_BAG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Callable, Edits, Key, Logs, Row, Sequence, Summary
    from ..rows.columns import Columns


class LookupScorer(TableScorer):
    """Adds up one list of logs for each cell, from its column's cache or its `evidence`."""

    caches: Sequence[Any] = ()

    def quick(self, rows: list[Row]) -> list[Logs]:
        caches = self.caches = self.caches or [column.cache for column in self.columns()]
        table = []
        for row in rows:
            vectors: list[Any] = list(map(dict.get, caches, row))
            if not all(vectors):
                vectors = [
                    logs or self.column(key).evidence(value)
                    for logs, key, value in zip(vectors, self.keys, row)
                ]
            vectors.append(self.log_priors)
            table.append(add_logs(vectors))
        return table


class CategoryScorer(LookupScorer):
    """A long batch adds packed logs. A first row reads the summaries, as the next may find them changed."""

    def __init__(
        self,
        keys: Sequence[Key],
        estimate: Callable[[Key], Any],
        log_priors: Logs,
        first_row: Callable[[Row], Logs] | None,
    ) -> None:
        super().__init__(keys, estimate, log_priors)
        self.first_row = first_row

    def quick(self, rows: list[Row]) -> list[Logs]:
        first_row, self.first_row = self.first_row, None
        totals = len(rows) >= LONG and self.totals(rows, FINE)
        if totals:
            return FINE.scores(totals, self.log_priors)
        scores = first_row and len(rows) == 1 and first_row(rows[0])
        return [scores] if scores else super().quick(rows)

    def quick_winners(self, rows: list[Row]) -> list[int]:
        totals = self.totals(rows, COARSE)
        return (
            COARSE.winners(totals, self.log_priors, len(self.keys)) if totals else super().quick_winners(rows)
        )

    def totals(self, rows: list[Row], lanes: Lanes) -> list[int] | None:
        """Each row's packed sum, or None where rows cannot be packed."""
        columns = self.columns()
        tables = [column.packs_for(lanes, len(rows)) for column in columns]
        if not (any(tables) and len(columns) <= MOST_TERMS and min(self.log_priors) >= -LARGEST_START):
            return None
        if any(table == {} and column.known for table, column in zip(tables, columns)):
            return None
        lookups: list[Any] = [table or {} for table in tables]
        totals = []
        for row in rows:
            try:
                totals.append(sum(map(getitem, lookups, row)))
            except KeyError:  # Some cell is missing or unseen.
                cells = zip(lookups, columns, row)
                totals.append(
                    sum([table.get(value) or column.pack(value, lanes) for table, column, value in cells])
                )
        return totals


def scores_from_counts(
    kind: Any, summaries: list[Summary], columns: Columns, log_priors: Logs, row: Row
) -> Logs:
    """One row's joint logs, with nothing estimated beforehand; or nothing if a cell is unusual."""
    cells, alpha = [], kind.alpha
    for key, value in zip(columns.in_order(), row):
        known = columns.categories.get(key, ())
        if value in known:
            cells.append((key, value, alpha * len(known)))
        elif value is not None and not (type(value) is str and kind.sorts.get(key) == "text"):
            return []
    scores = []
    for summary, score in zip(summaries, log_priors):
        for key, value, padding in cells:
            bag = summary.get(key, EMPTY_BAG)
            score += log((bag["counts"].get(value, 0) + alpha) / (bag["total"] + padding))
        scores.append(score)
    return scores


def counting_row(total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
    edits: Edits = []
    try:
        for key, value in zip(columns.in_order(), cells):
            if value is not None:
                bag = total[key]
                counts = bag["counts"]
                if type(value) is not str and type(value) is not type(columns.categories[key][value]):
                    return None
                if value not in counts:
                    value = columns.categories[key][value]
                edits.append((counts.update, {value: counts.get(value, 0) + 1}))
                edits.append((bag.update, {"total": bag["total"] + 1}))
    except (KeyError, TypeError):  # It holds something new.
        return None
    return edits
