"""A table whose columns are settled, as the rows and labels that a model takes."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, compress, repeat, tee
from math import inf
from operator import is_not, itemgetter
from typing import Any

from ...classifier import Classifier
from ...errors import PynbError, shown
from ..output import plural, some_of
from . import Table
from .columns import KINDS, Block, Categories, Column, Numbers
from .survey import Profile
from .totals import Totals

MAX_CLASSES = 1_000
# The models that take counts, which have no gaps, and the least that a count may be.
LEAST_COUNT = {"MultinomialNB": 0, "ComplementNB": 0, "BernoulliNB": -inf}


class Reading:
    """`columns` are those besides the target, and `features` those that make up a row."""

    def __init__(
        self, table: Table, columns: Sequence[Column], features: Sequence[Column], target: Categories | None
    ) -> None:
        self.table, self.columns, self.features, self.target = table, columns, features, target
        self.as_messages = False  # Whether a row is its one cell.
        self.keys: Sequence[Hashable] = ()  # Given where a row is a dict.
        self.least_count: float | None = None
        self.class_sizes: Counter[Hashable] = Counter()
        self.n_rows = 0

    def suit(self, model: Classifier, as_messages: bool) -> None:
        self.as_messages, self.least_count = as_messages, LEAST_COUNT.get(type(model).__name__)

    def settle_numbers(self, profiles: dict[int, Profile], args: Namespace, delimiter: str) -> None:
        """A column's own cells and its model give its decimal mark, or else the file's other numbers do."""
        numeric = {
            c: profiles[c.position]
            for c in self.features
            if isinstance(c, Numbers) and c.position in profiles
        }
        files_marks = {mark for profile in numeric.values() for mark in profile.marks}
        for column, profile in numeric.items():
            # Between semicolons 1.234 is as doubtful as 1,234 is anywhere.
            is_doubtful = delimiter == ";" or "doubtful comma" in profile.clues
            marks = profile.marks | {*column.mark} or (files_marks if is_doubtful else files_marks | {"."})
            column.mark = args.decimal or (min(marks) if len(marks) == 1 else "")
            column.unit = profile.unit if column.unit is None else column.unit

    def learn_spellings(self, profiles: dict[int, Profile]) -> None:
        """Count again any column that had more values than its survey kept."""
        named = {
            column.position: column
            for column in [*self.features, self.target]
            if isinstance(column, Categories) and column.position is not None
        }
        recounts: dict[int, Counter[str]] = {j: Counter() for j in named if not profiles[j].is_whole}
        for block in self.table.blocks("surveyed") if recounts else ():
            for position, counts in recounts.items():
                counts.update(block.columns[position])
        for position, column in named.items():
            profile = profiles[position]
            column.learn(profile.present(recounts[position]) if position in recounts else profile.counts)

    def blocks(self) -> Iterator[tuple[Block, list[Any], Sequence[Any]]]:
        """Each block, with its rows and their labels. A label is None where there is none."""
        totals = Totals([*self.features, self.target] if self.target else self.features)
        for block in self.table.blocks():
            values = [column.read(block) for column in self.features]
            labels = self.target.read(block) if self.target else [None] * len(block.lines)
            self.n_rows += len(labels)
            if self.least_count is not None:
                self._check_counts(block, values, self.least_count)
            totals.add(block.lines, [*values, labels])
            yield block, self._rows(values), labels
        if not self.n_rows:
            raise self.table.no_rows()
        totals.check()

    def examples(self) -> tuple[Iterator[Any], Iterator[Any]]:
        """The rows that have a label, and their labels. Taken in step, they need constant memory."""
        first, second = tee(chain.from_iterable(self._labelled()))
        return map(itemgetter(0), first), map(itemgetter(1), second)

    def summary(self) -> list[tuple[str, str]]:
        """How the table was read, once it has been."""
        labelled = sum(self.class_sizes.values()) or self.n_rows
        size = f"{self.table.source.name}: {plural(labelled, 'row')}"
        if labelled < self.n_rows:
            size += f", and {self.n_rows - labelled:,} left out for having no label"
        facts = [("table", size), ("layout", self.table.layout())]
        if self.target and self.class_sizes:
            sizes = sorted(self.class_sizes.items(), key=lambda entry: (-entry[1], str(entry[0])))
            facts.append(("target", f"{self.target.name}: {some_of([f'{c} ({n:,})' for c, n in sizes], 12)}"))
        for reader in KINDS.values():
            names = [c.name for c in self.columns if type(c) is reader and c.position is not None]
            facts.append((reader.word, some_of(names, 100)))
        for name, merges in self.merges().items():
            groups = [f"{' and '.join(others)} as {usual}" for usual, others in merges.items()]
            facts.append(("merged", f"{name}: {some_of(groups, 5)}"))
        unseen = [f"{c.name}={c.unseen}" for c in self.features if isinstance(c, Categories) and c.unseen]
        if unseen:
            facts.append(
                ("caution", f"categories not seen in training tell nothing, such as {some_of(unseen)}")
            )
        return [(name, fact) for name, fact in facts if fact]

    def merges(self) -> dict[str, dict[str, list[str]]]:
        merges = {c.name: c.merges() for c in [self.target, *self.features] if isinstance(c, Categories)}
        return {name: groups for name, groups in merges.items() if groups}

    def bad_target(self, trouble: str, other_fix: str = "") -> PynbError:
        assert self.target
        return PynbError(
            f"the target {shown(self.target.name)} {trouble}; choose one with --target{other_fix}"
        )

    def _rows(self, values: Sequence[Sequence[Any]]) -> list[Any]:
        if self.as_messages:
            return [text or "" for text in values[0]]
        return list(map(dict, map(zip, repeat(self.keys), zip(*values))) if self.keys else zip(*values))

    def _labelled(self) -> Iterator[Iterator[tuple[Any, Any]]]:
        if not self.target:
            raise PynbError(
                f"{self.table.source.name} has no column of the model's labels; give it with --target"
            )
        for _, rows, labels in self.blocks():
            has_label = list(map(is_not, labels, repeat(None)))
            self.class_sizes.update(compress(labels, has_label))
            if len(self.class_sizes) > MAX_CLASSES:
                raise self.bad_target(f"has more than the limit of {MAX_CLASSES:,} classes")
            yield compress(zip(rows, labels), has_label)
        if not self.class_sizes:
            raise self.bad_target("is empty")

    def _check_counts(self, block: Block, values: Sequence[Sequence[Any]], least: float) -> None:
        for column, counts in zip(self.features, values):
            if None in counts or min(counts) < least:
                row = next(row for row, count in enumerate(counts) if count is None or count < least)
                raise column.refusal(block, row, "is missing or negative; --model mixed takes such cells")
