"""The one reader: a table, by a schema, as the rows and labels that a model takes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, tee
from operator import itemgetter
from typing import Any, NamedTuple

from ...classifier import Classifier
from ...errors import PynbError
from ...fitted import Fitted
from ...hints import Label, Row
from ..output import Fact, plural, some_of
from .columns import KINDS, BadCell, Categories, Column, Dates, Spellings
from .dates import TimeOrder, times_in_order
from .examples import bad_target
from .schema import Schema
from .table import Block, Table

MAX_CLASSES = 1_000
# The models that take counts, which have no gaps, and the least that a count may be.
LEAST_COUNT = {"MultinomialNB": 0, "ComplementNB": 0, "BernoulliNB": -math.inf}
# How many of each the summary names.
CLASSES_SHOWN = 12
COLUMNS_SHOWN = 100
MERGES_SHOWN = 5


class Batch(NamedTuple):
    """A block of the table, and the same rows as the model takes them."""

    block: Block
    rows: list[Row]
    labels: Sequence[Label]  # None where a row has none.


class Examples(NamedTuple):
    """All the rows that have a label, in the file's order."""

    rows: list[Row]
    labels: list[Label]
    lines: list[int]
    time_order: TimeOrder | None


class NamedRows:
    """A stream of tuples that gives a model the names of its columns, as Arrow's tables do."""

    def __init__(self, rows: Iterator[Row], column_names: Sequence[Hashable]) -> None:
        self._rows = rows
        self.column_names = column_names

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def __next__(self) -> Row:
        return next(self._rows)


class Reading:
    """A table with a schema whose columns have their positions in it. The target may have none.

    `dated` are the columns that may show an order in time.
    `n_rows` and `class_sizes` count what has been read so far.
    """

    def __init__(self, table: Table, schema: Schema, dated: Sequence[Column] = ()) -> None:
        self.table = table
        self.schema = schema
        self.target = schema.target
        self.features = list(schema.features.values())
        self.dated = dated
        self.n_rows = 0
        self.class_sizes: Counter[Hashable] = Counter()
        self._missing_labels: set[str] = set()  # How the rows without a label spelled it.

    @property
    def copied(self) -> list[Column]:
        """The ignored columns that this table has."""
        ignored = [column for column in self.schema.columns if column.kind == Column.kind]
        return [column for column in ignored if column.position is not None]

    def blocks(self, model: Classifier) -> Iterator[Batch]:
        """Every row, in the model's form, a block at a time."""
        form = self._form_of_rows(model)
        for block in self.table.blocks():
            self.n_rows += len(block.lines)
            yield Batch(block, self._rows(block, model, form), self.target.read(block))

    def examples(self, model: Classifier) -> tuple[Iterator[Row], Iterator[Label]]:
        """The rows that have a label, and their labels. Read in step, they need little memory."""
        first, second = tee(self._labelled_pairs(model))
        rows: Iterator[Row] = map(itemgetter(0), first)
        labels = map(itemgetter(1), second)
        keys = tuple(self.schema.features)
        if isinstance(keys[0], str) and self._form_of_rows(model) is tuple:
            rows = NamedRows(rows, keys)
        return rows, labels

    def all_examples(self, model: Classifier) -> Examples:
        """The rows that have a label, all in memory, with their lines and any order in time."""
        examples = Examples([], [], [], None)
        dates: dict[Column, list[str]] = {column: [] for column in self.dated}
        for block, rows, labels in self._labelled_blocks(model):
            examples.rows.extend(rows)
            examples.labels.extend(labels)
            examples.lines.extend(block.lines)
            for column, cells in dates.items():
                cells += column.cells(block)
        for column, cells in dates.items():
            if times := times_in_order(cells):
                return examples._replace(time_order=TimeOrder(column.name, times))
        return examples

    def _labelled_pairs(self, model: Classifier) -> Iterator[tuple[Row, Label]]:
        batches = self._labelled_blocks(model)
        return chain.from_iterable(zip(batch.rows, batch.labels) for batch in batches)

    def _labelled_blocks(self, model: Classifier) -> Iterator[Batch]:
        """A row without a label is not read, so a subtotal or a note there does no harm."""
        form = self._form_of_rows(model)
        for block in self.table.blocks():
            self.n_rows += len(block.lines)
            labels = self.target.read(block)
            if None in labels:
                cells = self.target.cells(block)
                self._missing_labels |= {c for c, label in zip(cells, labels) if label is None}
                block = block.only([label is not None for label in labels])
                labels = [label for label in labels if label is not None]
            self.class_sizes.update(labels)
            if len(self.class_sizes) > MAX_CLASSES:
                raise bad_target(self.target, f"has more than the limit of {MAX_CLASSES:,} classes")
            if labels:
                yield Batch(block, self._rows(block, model, form), labels)
        if not self.n_rows:
            raise PynbError(f"{self.table.source.name} has no rows")
        if not self.class_sizes:
            raise bad_target(self.target, "is empty")

    def _form_of_rows(self, model: Classifier) -> type:
        """Whether the model's rows are messages (`str`), tuples or dicts.

        Tuples are quicker than dicts, but training may have left the columns in no one order.
        """
        if not hasattr(model, "classes_"):
            return str if type(model).__name__ == "TextNB" else tuple
        fitted = Fitted(model)
        if not fitted.kinds:
            return str
        return tuple if fitted.list_width == len(self.features) else dict

    def _rows(self, block: Block, model: Classifier, form: type) -> list[Row]:
        try:
            columns = [_values(column, block, model) for column in self.features]
        except BadCell as error:
            raise PynbError(f"{error}{self.table.advice(error.line)}") from None
        if form is str:
            return [text or "" for text in columns[0]]
        if form is dict:
            return [dict(zip(self.schema.features, values)) for values in zip(*columns)]
        return list(zip(*columns))

    # The summary

    def summary(self) -> list[Fact]:
        """How the table was read, once it has been, as facts with their headings."""
        facts = [("table", self._size()), ("layout", self.table.layout())]
        if self.class_sizes:
            facts.append(("target", f"{self.target.name}: {self._classes()}"))
        present = [column for column in self.schema.columns if column.position is not None]
        readers: list[type[Column]] = [*KINDS.values(), Dates]
        for reader in readers:
            if names := [column.name for column in present if type(column) is reader]:
                note = " (ignored)" if reader is Dates else ""
                facts.append((reader.word, some_of(names, COLUMNS_SHOWN) + note))
        for name, merges in self.merges().items():
            groups = [f"{' and '.join(others)} as {usual}" for usual, others in merges.items()]
            facts.append(("merged", f"{name}: {some_of(groups, MERGES_SHOWN)}"))
        categorical = [column for column in self.features if isinstance(column, Categories)]
        if unseen := [f"{column.name}={column.unseen}" for column in categorical if column.unseen]:
            caution = f"categories not seen in training tell nothing, such as {some_of(unseen)}"
            facts.append(("caution", caution))
        return facts

    def merges(self) -> dict[str, Spellings]:
        """The spellings that this table merged, by the name of their column."""
        return {
            column.name: merges
            for column in [self.target, *self.features]
            if isinstance(column, Categories) and (merges := column.new_merges())
        }

    def _size(self) -> str:
        n_used = sum(self.class_sizes.values()) or self.n_rows
        text = f"{self.table.source.name}: {plural(n_used, 'row')}"
        if n_used < self.n_rows:
            text += f", and {self.n_rows - n_used:,} left out for having no label"
        if spellings := sorted(self._missing_labels - {""}):
            text += f" ({some_of(spellings)} is read as missing)"
        return text

    def _classes(self) -> str:
        sizes = sorted(self.class_sizes.items(), key=lambda entry: (-entry[1], str(entry[0])))
        return some_of([f"{label} ({size:,})" for label, size in sizes], CLASSES_SHOWN)


def _values(column: Column, block: Block, model: Classifier) -> Sequence[Any]:
    """A model of counts would refuse a gap too, but could not name its line."""
    values: Sequence[Any] = column.read(block)
    least = LEAST_COUNT.get(type(model).__name__)
    if least is not None and (None in values or min(values) < least):
        row = next(row for row, count in enumerate(values) if count is None or count < least)
        raise column.refusal(block, row, "is missing or negative; --model mixed takes such cells")
    return values
