"""A fitted model as the tools see it.

`cli/`, `export/` and `oracle/` use a model's public methods, its saved form (store/document.py) and
this view, with the tables that it gives. They never reach into its state.
"""

from __future__ import annotations

from typing import NamedTuple

from .classifier import Classifier
from .hints import Json, Key, Label, Row
from .inputs.message_schema import MessageSchema
from .learning.spellings import drop_unused_spellings
from .learning.undo import NoUndo
from .models.counted.multinomial import Multinomial
from .scoring.scorer import terms_of
from .scoring.scores import ODDS
from .tables import ClippedCurves, Table


class LogOdds(NamedTuple):
    """Why a row's best class beats the runner-up."""

    runner_up: Label
    prior: float
    by_feature: dict[Key, float]  # from the strongest evidence to the weakest


class Fitted:
    """A view of a fitted model. Make a new one after the model has changed."""

    def __init__(self, model: Classifier) -> None:
        self._model = model
        self._state = model._fitted()

    @property
    def classes(self) -> list[Label]:
        return list(self._state.classes)

    @property
    def kinds(self) -> dict[Key, str]:
        """The kind of every cell of a row, in order: one of `MixedNB`'s, or "count".

        A model of messages has no columns.
        """
        return self._state.cell_kinds()

    @property
    def has_names(self) -> bool:
        """Whether the columns have names. Otherwise they are the positions from 0."""
        return not self._state.schema.names.width

    @property
    def list_width(self) -> int:
        """The cells in a row that is a list, or 0 if training left their order in doubt."""
        return self._state.schema.names.order().list_width

    @property
    def takes_token_lists(self) -> bool:
        """Whether a list of one string is a token. Otherwise it is the message in it."""
        schema = self._state.schema
        return isinstance(schema, MessageSchema) and schema.token_lists > 0

    @property
    def has_faded(self) -> bool:
        """Whether `fade` has made the rows that it learned weigh less than they did."""
        return self._state.has_faded

    def start(self) -> list[float]:
        """Each class's score before any cell is read."""
        return list(self._state.scorer().start)

    def tables(self) -> list[Table]:
        """What the cells add to `start`, in the order of the columns."""
        placed = self._state.scorer().placed(self._state.schema.column_keys())
        return [table for _, table in placed]

    def ranges(self) -> dict[Key, tuple[float, float]]:
        """The lowest and highest number that counts, for each column that leaves others out."""
        return {
            table.column: (table.lowest, table.highest)
            for table in self.tables()
            if isinstance(table, ClippedCurves)
        }

    def log_odds(self, row: Row) -> LogOdds:
        """What `explain` finds, for the two best classes only, and without its text."""
        scorer, [block] = self._model._queries([row])
        found = scorer.scores(block, ODDS)
        [scores] = found.by_row
        [best] = found.winners
        others = [k for k in range(len(scores)) if k != best]
        rival = max(others, key=scores.__getitem__, default=best)
        odds: dict[Key, float] = {}
        for term in terms_of(scorer.placed(block.keys), block.cells(0)):
            if term.logs:
                is_tie = term.logs[best] == term.logs[rival]  # Both classes may be ruled out.
                lead = 0.0 if is_tie else term.logs[best] - term.logs[rival]
                odds[term.feature] = odds.get(term.feature, 0) + lead
        strongest = sorted(odds.items(), key=lambda entry: -abs(entry[1]))
        prior = scorer.start[best] - scorer.start[rival]
        return LogOdds(self.classes[rival], prior, dict(strongest))

    def share_passed_over(self) -> float | None:
        """The share of the words that a pruned model has passed over since it was loaded.

        It is None if the model is not pruned, or has been given no word.
        """
        columns = self._state.columns.values()
        fixed = [
            column for column in columns if isinstance(column, Multinomial) and column.is_fixed
        ]
        offered = sum(column.offered for column in fixed)
        if not offered:
            return None
        return float(sum(column.passed_over for column in fixed) / offered)

    def record_table(self, table: Json) -> None:
        """Keep in the model's metadata how `pynb train` read its table."""
        self._state.metadata["table"] = table
        drop_unused_spellings(self._state, NoUndo())

    def with_kinds(self, kinds: dict[Key, str]) -> Classifier:
        """A copy whose `kinds` also names columns that have had no value yet."""
        return self._model._copy(kinds=kinds)
