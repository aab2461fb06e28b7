"""`MixedNB`'s counts, with histograms for numbers, and the weights that go with them.

The weights are one dict, whose keys are ("weight", column, term), ("tilt", column, term, label) and
("intercept", label). A weight that it lacks has its starting value, and anything else is 0.
"""

from __future__ import annotations

from math import sqrt

from ...cells import one_of
from ...errors import PynbError, shown
from ...rows.lists import tally_lists
from ...rows.messages import MessageReader
from ...rows.readers import TableReader
from ...saved import fields, read_mapping, read_number, require
from ..kinds import Messages, message_in
from ..mixed import Mixed
from ..tallies import bag_of
from ..tokenizer import Tokenizer
from .evidence import EVIDENCE
from .histograms import Measured

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Collection, Counts, Iterable, Key, Row, Sequence, Settings, Summary, Weights
    from ...rows.columns import Columns
    from ...rows.examples import TrainingBlock

MESSAGE = "message"  # the one column of rows that are plain messages
KEY_LENGTHS = {"weight": 3, "tilt": 4, "intercept": 2}


class DistinctWords(Messages):
    """Counts a word once in a message."""

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Summary | None:
        messages = self.tokenizer.each([message_in(column, value) or "" for value in values])
        counts = tally_lists([{word: 0 for word in words} for words in messages], weights)
        return bag_of(counts) if counts else None

    def merged(self, other: Messages, vocabularies: Iterable[Collection[Key]]) -> Messages:
        return DistinctWords(self.alpha, super().merged(other, vocabularies).tokenizer.rules)


class TableOrMessages(TableReader):
    """If the very first row is a string, all rows are messages."""

    def training_rows(
        self, numbers: Sequence[int], rows: list[Row], keys: Any, named: bool | None, columns: Columns
    ) -> tuple[list[Row], Any]:
        is_text = keys == () or (named is None and not columns.known and isinstance(rows[0], str))
        reader = MessageReader(Tokenizer()) if is_text else TableReader()
        return reader.training_rows(numbers, rows, keys, named, columns)


class Calibrated(Mixed):
    reader: Any = TableOrMessages()

    def __init__(self, settings: Settings) -> None:
        super().__init__(dict(settings, alpha=1.0))
        for column, kind in self.given.items():
            one_of(f"the kind of column {shown(column)}", kind, sorted(EVIDENCE) + ["ignore"])
        self.parts.update(gaussian=Measured(), text=DistinctWords(1.0))
        self.messages = False
        self.fitted: Counts = {}

    def twin(self, parts: dict[str, Any]) -> Calibrated:
        twin: Any = super().twin(parts)
        twin.messages, twin.reader, twin.fitted = self.messages, self.reader, self.fitted
        return twin  # type: ignore[no-any-return]

    # The weights

    def term_count(self) -> int:
        return sum([len(EVIDENCE[kind].tilted) for kind in self.kinds.values() if kind in EVIDENCE]) or 1

    def starting_weight(self) -> float:
        """Between 1, which suits independent terms, and their mean, which suits copies of one."""
        return 1 / sqrt(self.term_count())

    def with_fitted(self, fitted: Counts) -> Calibrated:
        twin = self.twin(self.parts)
        twin.fitted = fitted
        return twin

    def merged(self, other: Any, vocabularies: Iterable[Collection[Key]]) -> Calibrated:
        if self.messages != other.messages:
            raise PynbError("cannot merge a model of messages with a model of a table")
        both: Any = super().merged(other, vocabularies)
        both.fitted = {key: 0.0 for each in (self, other) for key in each.fitted}
        for each, start in (self, self.starting_weight()), (other, other.starting_weight()):
            for key in both.fitted:
                both.fitted[key] += each.fitted.get(key, start if key[0] == "weight" else 0.0) / 2
        return both  # type: ignore[no-any-return]

    def without(self, emptied: Collection[Key]) -> Calibrated:
        if self.messages or not emptied:
            return self
        twin: Any = super().without(emptied)
        twin.fitted = {
            key: x for key, x in self.fitted.items() if key[0] == "intercept" or key[1] not in emptied
        }
        return twin  # type: ignore[no-any-return]

    def state(self) -> dict[str, Any]:
        return {"kinds": super().state(), "messages": self.messages, "weights": self.fitted}

    def restore(self, state: Any) -> None:
        kinds, messages, fitted = fields(state, "kinds", "messages", "weights")
        super().restore(kinds)
        self.fitted = read_mapping(fitted, lambda value: read_number(value, -1e6, 1e6))
        for key, value in self.fitted.items():
            require(type(key) is tuple and key and len(key) == KEY_LENGTHS.get(key[0]), "unknown weight", key)
            require(key[0] != "weight" or value >= 0, "a weight is negative", key)
        if one_of("messages", messages, (False, True)):
            self.take_messages()

    # Plain messages are a table of one text column, which has no name that a user sees.

    def take_messages(self) -> None:
        if self.given and not self.messages:
            raise PynbError(
                f"kinds names {shown(list(self.given))}, but the rows are messages, with no columns"
            )
        self.messages, self.reader = True, MessageReader(Tokenizer())
        self.given = self.kinds = {MESSAGE: "text"}

    def adapted(self, block: TrainingBlock) -> Calibrated:
        twin: Any = super().adapted(block)
        if block.keys == ():
            twin.take_messages()
        return twin  # type: ignore[no-any-return]

    def as_table(self, rows: list[Row], keys: Sequence[Key]) -> tuple[list[Row], Sequence[Key]]:
        return (list(zip(rows)), [MESSAGE]) if self.messages else (rows, keys)

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        rows, keys = self.as_table(rows, keys)
        return super().summarize(rows, weights, keys)

    def columns_in(self, summary: Summary) -> Collection[Key]:
        return [column for column in summary if not (self.messages and column == MESSAGE)]
