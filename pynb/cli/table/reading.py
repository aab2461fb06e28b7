"""The one reader: a table, by a schema, as the rows and labels that a model takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, compress, repeat, tee
from math import inf
from operator import is_not, itemgetter
from typing import Any, NamedTuple

from ...classifier import Classifier
from ...errors import PynbError, shown
from ..output import plural, some_of
from . import Table
from .columns import KINDS, Block, Categories, Column, Dates
from .dates import TimeOrder, times_in_order
from .schema import Schema

MAX_CLASSES = 1_000
# The models that take counts, which have no gaps, and the least that a count may be.
LEAST_COUNT = {"MultinomialNB": 0, "ComplementNB": 0, "BernoulliNB": -inf}


class _Stream(map):  # type: ignore[type-arg]
    column_names: tuple[str, ...]


class Examples(NamedTuple):
    """All the rows that have a label, in the file's order."""

    rows: list[Any]
    labels: list[Any]
    lines: list[int]
    time_order: TimeOrder | None


class Reading:
    """The schema's columns have their positions in this table. The target may have none."""

    def __init__(self, table: Table, schema: Schema) -> None:
        self.table, self.schema, self.target = table, schema, schema.target
        self.features = list(schema.features.values())
        self.class_sizes: Counter[Hashable] = Counter()
        self.n_rows = 0

    def blocks(self, model: Classifier) -> Iterator[tuple[Block, list[Any], Sequence[Any]]]:
        """Each block, with its rows in the model's form, and their labels. A label may be None."""
        least, keys = LEAST_COUNT.get(type(model).__name__), list(self.schema.features)
        form = _form_of_rows(model, keys)
        for block in self.table.blocks():
            values = [column.read(block) for column in self.features]
            for column, counts in zip(self.features, values if least is not None else ()):
                if None in counts or min(counts) < least:
                    row = next(
                        row for row, count in enumerate(counts) if count is None or count < least
                    )
                    raise column.refusal(
                        block, row, "is missing or negative; --model mixed takes such cells"
                    )
            rows: Iterator[Any] = (
                (text or "" for text in values[0]) if form is str else zip(*values)
            )
            rows = map(dict, map(zip, repeat(keys), rows)) if form is dict else rows
            self.n_rows += len(block.lines)
            yield block, list(rows), self.target.read(block)

    def examples(self, model: Classifier) -> tuple[Iterator[Any], Iterator[Any]]:
        """The rows that have a label, and their labels. Taken in step, they need constant memory."""
        first, second = tee(
            chain.from_iterable(
                compress(zip(X, y), kept) for _, X, y, kept in self._labelled(model)
            )
        )
        rows, keys = _Stream(itemgetter(0), first), tuple(self.schema.features)
        rows.column_names = (
            keys if isinstance(keys[0], str) and _form_of_rows(model, keys) is tuple else ()
        )
        return rows, map(itemgetter(1), second)

    @property
    def copied(self) -> list[Column]:
        """The ignored columns that this table has."""
        return [c for c in self.schema.columns if c.kind == "ignore" and c.position is not None]

    def all_examples(self, model: Classifier) -> Examples:
        rows: list[Any] = []
        labels: list[Any] = []
        lines: list[int] = []
        dates: dict[Column, list[str]] = {c: [] for c in self.copied if isinstance(c, Dates)}
        for block, block_rows, block_labels, has_label in self._labelled(model):
            rows += compress(block_rows, has_label)
            labels += compress(block_labels, has_label)
            lines += compress(block.lines, has_label)
            for column, cells in dates.items():
                cells += compress(column.cells(block), has_label)
        for column, cells in dates.items():
            if times := times_in_order(cells):
                return Examples(rows, labels, lines, TimeOrder(column.name, times))
        return Examples(rows, labels, lines, None)

    def summary(self) -> list[tuple[str, str]]:
        """How the table was read, once it has been."""
        labelled = sum(self.class_sizes.values()) or self.n_rows
        left_out = f", and {self.n_rows - labelled:,} left out for having no label" * (
            labelled < self.n_rows
        )
        facts = [("table", f"{self.table.source.name}: {plural(labelled, 'row')}{left_out}")]
        facts.append(("layout", self.table.layout()))
        if sizes := sorted(self.class_sizes.items(), key=lambda entry: (-entry[1], str(entry[0]))):
            facts.append(
                ("target", f"{self.target.name}: {some_of([f'{c} ({n:,})' for c, n in sizes], 12)}")
            )
        for reader in (*KINDS.values(), Dates):
            if names := [
                c.name for c in self.schema.columns if type(c) is reader and c.position is not None
            ]:
                facts.append((reader.word, some_of(names, 100)))
        for name, merges in self.merges().items():
            groups = [f"{' and '.join(others)} as {usual}" for usual, others in merges.items()]
            facts.append(("merged", f"{name}: {some_of(groups, 5)}"))
        if new := [
            f"{c.name}={c.unseen}" for c in self.features if isinstance(c, Categories) and c.unseen
        ]:
            facts.append(
                ("caution", f"categories not seen in training tell nothing, such as {some_of(new)}")
            )
        return facts

    def merges(self) -> dict[str, dict[str, list[str]]]:
        merges = {
            c.name: c.merges() for c in [self.target, *self.features] if isinstance(c, Categories)
        }
        return {name: groups for name, groups in merges.items() if groups}

    def _labelled(
        self, model: Classifier
    ) -> Iterator[tuple[Block, list[Any], Sequence[Any], list[bool]]]:
        for block, rows, labels in self.blocks(model):
            has_label = list(map(is_not, labels, repeat(None)))
            self.class_sizes.update(compress(labels, has_label))
            if len(self.class_sizes) > MAX_CLASSES:
                raise bad_target(self.target, f"has more than the limit of {MAX_CLASSES:,} classes")
            yield block, rows, labels, has_label
        if not self.class_sizes:
            raise bad_target(self.target, "is empty")


def _form_of_rows(model: Classifier, keys: Sequence[Any]) -> type:
    """Tuples are quicker than dicts, but training may have left the columns in no one order."""
    if not hasattr(model, "classes_"):
        return str if type(model).__name__ == "TextNB" else tuple
    return (
        str
        if not model._kinds()
        else tuple
        if model._fitted().header.list_width == len(keys)
        else dict
    )


def bad_target(target: Categories, trouble: str, other_fix: str = "") -> PynbError:
    return PynbError(
        f"the target {shown(target.name)} {trouble}; choose one with --target{other_fix}"
    )
