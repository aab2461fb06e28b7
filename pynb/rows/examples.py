"""Rows with their labels and weights, in blocks for training."""

from __future__ import annotations

from itertools import islice

from ..cells import HEAVIEST, LIGHTEST, to_float
from ..errors import PynbError, in_row, shown
from .columns import DICTS_KEEP_ORDER
from .containers import each
from .lists import tally_lists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Counts, Iterable, Iterator, Key, Label, Row, Sequence, Weights
    from .columns import Columns
    from .containers import Container
    from .readers import RowReader


class TrainingBlock:
    """Rows that are all lists, whose cells belong to `keys`, or all dicts, which have no other keys.

    `layouts` are the orders in which rows name their keys, and `mentions` the weight of the rows that
    have each key, or of all. `declared` columns are categories.
    """

    def __init__(
        self,
        numbers: Sequence[int],
        rows: list[Row],
        labels: list[Label],
        weights: Weights,
        keys: Sequence[Key] | None,
        declared: Sequence[Key] = (),
    ) -> None:
        self.numbers, self.labels, self.weights, self.declared = numbers, labels, weights, declared
        self.mentions: Counts | float = sum(weights) if weights else len(rows)
        self.layouts: Iterable[Sequence[Key]] = [keys or ()]
        if keys is None:
            keys = tuple(rows[0])
            self.layouts = map(tuple, rows) if DICTS_KEEP_ORDER else ()
            if keys and all(tuple(row) == keys for row in rows):  # Lists are quicker to take apart.
                rows, self.layouts = list(map(list, map(dict.values, rows))), [keys] * DICTS_KEEP_ORDER
            else:
                self.mentions = tally_lists(rows, weights)
                keys = list(self.mentions)
        self.rows, self.keys = rows, keys
        self.token_lists = keys == () and has_token_lists(rows)

    def singly(self) -> Iterator[TrainingBlock]:
        for number, row, label in zip(self.numbers, self.rows, self.labels):
            keys = None if type(row) is dict else self.keys
            yield TrainingBlock([number], [row], [label], None, keys, self.declared)


def has_token_lists(messages: list[Row]) -> bool:
    """Where some message is a list of several tokens, a list of one is a token too."""
    return list in map(type, messages) and any([type(row) is list and len(row) > 1 for row in messages])


def training_blocks(
    X: Container, y: Any, sample_weight: Any, columns: Columns, reader: RowReader
) -> Iterator[TrainingBlock]:
    """Rows of weight 0 are left out."""
    if not reader.has_columns:
        reader.check(X, columns)
    all_labels = each("y", y)
    all_weights = None if sample_weight is None else each("sample_weight", sample_weight)
    start, keys = 0, X.names
    named = None  # whether the rows so far were dicts or, if messages, lists of tokens
    for rows in X.blocks(reader.sparse):
        numbers: Sequence[int] = range(start, start + len(rows))
        labels, weights = take("y", all_labels, numbers), None
        if all_weights is not None:
            weights = list(map(as_weight, numbers, take("sample_weight", all_weights, numbers)))
        start += len(rows)
        if weights and not all(weights):
            kept = [entry for entry in zip(numbers, rows, labels, weights) if entry[3]]
            if not kept:
                continue
            numbers, rows, labels, weights = map(list, zip(*kept))
        rows, keys = reader.training_rows(numbers, rows, keys, named, columns)
        block = TrainingBlock(numbers, rows, labels, weights, keys, X.declared)
        named = type(rows[0]) is dict or (keys == () and bool(named or block.token_lists))
        yield block
    if not start:
        raise PynbError("X has no rows")
    for _ in all_labels:
        raise PynbError(f"y is longer than X, which has {start} rows")
    for _ in all_weights or ():
        raise PynbError(f"sample_weight is longer than X, which has {start} rows")


def take(name: str, values: Iterator[Any], numbers: Sequence[int]) -> list[Any]:
    taken = list(islice(values, len(numbers)))
    if len(taken) < len(numbers):
        raise PynbError(f"{name} is shorter than X: it ends after {numbers[len(taken)]} rows")
    return taken


def as_weight(number: int, value: Any) -> float:
    weight = value if type(value) is float else to_float(value)
    if weight != 0 and not LIGHTEST <= weight <= HEAVIEST:
        raise in_row(number, f"weight {shown(value)}: it must be 0, or from {LIGHTEST} to {HEAVIEST}")
    return weight
