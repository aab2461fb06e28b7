"""The columns of a mixed table, grouped by kind, and the sum of the groups' scores."""

from __future__ import annotations

from operator import add

from ..likelihood import TableLikelihood
from ..rows.lists import LONG, columns_of
from ..scorer import TableScorer
from .kinds import Ignored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Key, Logs, Row, Sequence, Summary
    from ..rows.columns import Columns


class Group:
    """The columns of one kind, as its likelihood sees them, and their positions in a whole row."""

    def __init__(self, kind: TableLikelihood, columns: Columns, positions: list[int]) -> None:
        order = columns.in_order()
        self.kind, self.positions, self.categories = kind, positions, columns.categories
        self.known = tuple([order[position] for position in positions])

    def in_order(self) -> Sequence[Key]:
        return self.known

    def cells(self, row: Row) -> list[Any]:
        return [row[position] for position in self.positions]


class MixedScorer(TableScorer):
    """Adds up the scorers of the groups. The prior counts once, as only the first has it."""

    def __init__(
        self, keys: Sequence[Key], groups: list[Any], summaries: list[Summary], log_priors: Logs
    ) -> None:
        super().__init__(keys, self.estimate_column, log_priors)
        starts = [log_priors] + [[0.0] * len(log_priors)] * len(groups)
        self.scorers = [
            (group, group.kind.estimate(summaries, group, start)) for group, start in zip(groups, starts)
        ]
        self.owners: dict[Key, Any] = {}

    def estimate_column(self, key: Key) -> Any:
        self.owners = self.owners or {each: scorer for group, scorer in self.scorers for each in group.known}
        return self.owners[key].column(key)

    def quick(self, rows: list[Row]) -> list[Logs]:
        table: list[Logs] = []
        columns = list(columns_of(rows)) if len(rows) >= LONG else None
        for group, scorer in self.scorers:
            if type(group.kind) is not Ignored:
                more = scorer.quick(list(zip(*group.cells(columns)) if columns else map(group.cells, rows)))
                if not more:
                    return []
                table = [list(map(add, first, second)) for first, second in zip(table, more)] or more
        return table
