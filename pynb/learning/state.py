"""All that a model has learned: the weight of each class, and one `Column` for each key.

Rows are learned a block at a time. The block is sorted by class, and each column is handed the
cells of one class. Forgetting takes the same way. A subclass says which kind each column is.
"""

from __future__ import annotations

from math import inf, log

from ..column import AnyColumn
from ..errors import Declined, PynbError, in_row, never_learned, only_rounding, shown
from ..hints import Iterable, Json, Key, Label, Labels, Row, Rows, SampleWeights, Sequence, Settings
from ..inputs.blocks import WHOLE_ROW, Block, ClassRows
from ..inputs.reading import labelled
from ..inputs.schema import Schema
from ..inputs.values import plain, sorted_labels
from ..scoring.scorer import Scorer
from ..tables import Table
from .counting import EXACT_INTEGERS, ROUNDING, factor_for, less
from .priors import Priors
from .undo import UndoLog


class ModelState:
    """The training of one model. Once it is in use, every change goes through an undo log.

    settings: the model's parameters, as they were when training began.
    schema: says what a row is, and keeps the names of the columns.
    classes, weights: the labels in sorted order, and the weight of the rows of each.
    columns: the statistics, in one `Column` for each key.
    lightest: the least weight of any row. `forget` must know whether rounding could hide that row.
    has_faded: whether rows weigh less than when they were learned, which `forget` must know too.
    """

    def __init__(self, settings: Settings, schema: Schema, uses_prior: bool = True) -> None:
        self.settings = settings
        self.schema = schema
        self.priors = Priors(settings)
        self.uses_prior = uses_prior
        self.metadata: dict[str, Json] = {}

        self.classes: list[Label] = []
        self.weights: dict[Label, float] = {}
        self.columns: dict[Key, AnyColumn] = {}
        self.lightest = inf
        self.has_faded = False

        self._scorer: Scorer | None = None
        # The classes that have learned single rows since the scorer was brought up to date.
        self._changed: set[Label] = set()

    # Columns

    def new_column(self, key: Key) -> AnyColumn:
        """An empty column for this key. This is what tells one model from another."""
        raise NotImplementedError

    def new_column_of_kind(self, key: Key, kind: str) -> AnyColumn:
        """An empty column of one of the `possible_kinds`."""
        return self.new_column(key)

    def possible_kinds(self, key: Key) -> list[str]:
        """The kinds that a file may give this column."""
        return [self.new_column(key).kind]

    def ordered_columns(self) -> list[AnyColumn]:
        return [self.columns[key] for key in self.schema.column_keys()]

    def columns_for(self, block: Block, undo: UndoLog) -> list[AnyColumn]:
        """The column of each of the block's keys, which is made if it is new."""
        for key in block.keys:
            if key not in self.columns:
                key = key if type(key) is int else plain(key)
                undo.put(self.columns, key, self.new_column(key))
        return [self.columns[key] for key in block.keys]

    def features(self) -> Sequence[Key]:
        """The columns of a table, or the features of a row of counts."""
        return self.schema.names.order().keys

    def cell_kinds(self) -> dict[Key, str]:
        """The kind of every cell of a row, in order. A message has no cells."""
        names = self.schema.names.order().keys
        return {name: self.columns[self.schema.column_of(name)].kind for name in names}

    # Learning

    def learn(self, X: Rows, y: Labels, sample_weight: SampleWeights, undo: UndoLog) -> None:
        self.learn_blocks(self.examples(X, y, sample_weight, keep_arrays=True), undo)

    def examples(
        self, X: Rows, y: Labels, sample_weight: SampleWeights, keep_arrays: bool = False
    ) -> Iterable[Block]:
        """The rows to learn or forget, checked and cut into blocks as they are read."""
        batches = self.schema.batches(X, is_query=False, keep_arrays=keep_arrays)
        return self.schema.examples(labelled(batches, y, sample_weight))

    def learn_blocks(self, blocks: Iterable[Block], undo: UndoLog) -> None:
        """Note each block's names and weights, and learn its cells."""
        was_settled = self.schema.names.is_settled()
        for count, block in enumerate(blocks):
            if count:  # A call of one block is over too soon for its log to matter.
                undo.shorten()
            self.schema.register(block.source, sum(self.weights.values()), was_settled, undo)
            lightest = min(block.source.weights or [1])
            undo.assign(self, "lightest", min(self.lightest, lightest))
            try:
                self.learn_block(block, undo)
            except PynbError:
                self._name_bad_row(block, undo)
                raise

    def learn_block(self, block: Block, undo: UndoLog) -> None:
        """Sort the rows by class, and hand each column its cells of each class."""
        self.discard_scorer(undo)
        columns = self.columns_for(block, undo)
        for group in block.by_class():
            self.add_to_class(group.label, group.total_weight, undo)
            self.learn_class(block, columns, group, undo)

    def learn_class(
        self, block: Block, columns: list[AnyColumn], group: ClassRows, undo: UndoLog
    ) -> None:
        for column, cells in zip(columns, block.cells_by_column(group.rows)):
            column.learn(group.label, cells, group.weights, undo)

    def add_to_class(self, label: Label, weight: float, undo: UndoLog) -> None:
        if label not in self.weights:
            undo.assign(self, "classes", sorted_labels([*self.classes, label]))
        undo.put(self.weights, label, self.weights.get(label, 0) + weight)

    def _name_bad_row(self, block: Block, undo: UndoLog) -> None:
        """A block was refused. If one of its rows has a bad cell, raise an error that names it.

        Columns see cells and not rows, so the rows are learned one by one until one is refused.
        That serves `forget` too, and does no harm, as the whole call is about to be undone.
        """
        for index, number in enumerate(block.source.numbers):
            try:
                self.learn_block(block.only(index), undo)
            except PynbError as error:
                raise in_row(number, error) from None

    def learn_single_row(self, row: Row, label: Label, undo: UndoLog) -> None:
        """A fast path for streams: one ordinary row, of weight 1, of a class that the model has."""
        is_known = type(label) in (str, int, bool) and label in self.weights
        block = self.schema.single_row(row)
        is_new_lightest = self.lightest > 1
        if not is_known or block is None or is_new_lightest:
            raise Declined
        self._changed.add(label)
        columns = self.columns
        for key, cell in zip(block.keys, block.cells(0)):
            if cell is not None:
                columns[key].learn_cell(label, cell, undo)
        undo.put(self.weights, label, self.weights[label] + 1)
        self.schema.register_single_row(row, undo)

    # Forgetting

    def forget(self, X: Rows, y: Labels, sample_weight: SampleWeights, undo: UndoLog) -> None:
        if self.has_faded and sample_weight is None:
            raise PynbError(
                "the model has faded, so its rows no longer weigh 1; give each row's present "
                "weight as sample_weight, or fit the model again"
            )
        weights_before = dict(self.weights)
        touched: set[Key] = set()  # the keys of columns, and the names of cells
        for block in self.examples(X, y, sample_weight):
            undo.shorten()
            touched.update(block.keys, self.schema.release(block.source, undo))
            try:
                self.forget_block(block, undo)
            except PynbError:
                self._name_bad_row(block, undo)
                raise
        for label, weight in weights_before.items():
            if self.weights.get(label) != weight:
                self._check_columns_fit_class(label, weight)
        for key in touched:
            self._renew_column_if_empty(key, undo)
            if key is not WHOLE_ROW:
                self._drop_name_if_unused(key, undo)

    def forget_block(self, block: Block, undo: UndoLog) -> None:
        self.discard_scorer(undo)
        columns = self.columns_for(block, undo)
        for group in block.by_class():
            left = self._take_from_class(group.label, group.total_weight, undo)
            for column, cells in zip(columns, block.cells_by_column(group.rows)):
                column.forget(group.label, cells, group.weights, left, undo)

    def _take_from_class(self, label: Label, weight: float, undo: UndoLog) -> float:
        """Return the weight that is left. A class with none goes."""
        total = self.weights.get(label, 0)
        is_exact = self.lightest % 1 == 0 and total < EXACT_INTEGERS
        if not is_exact and self.lightest < ROUNDING * total:
            raise only_rounding("class", label)  # The rounding may hide a light row.
        left = less(total, weight, "class", label)
        undo.put(self.weights, label, left or None)
        if not left:
            undo.assign(self, "classes", [other for other in self.classes if other != label])
        return left

    def _check_columns_fit_class(self, label: Label, weight_before: float) -> None:
        """Refuse a column with more values than its class has rows: a gap was forgotten for one."""
        left = self.weights.get(label, 0)
        for key, column in self.columns.items():
            if label in column.statistics:
                weight = column.weight_of(column.statistics[label])
                if not left or weight > left + ROUNDING * weight_before:
                    raise never_learned("column", key)

    def _renew_column_if_empty(self, key: Key, undo: UndoLog) -> None:
        """A column with no value left starts afresh, so that its kind can be guessed again."""
        if key in self.columns and self.columns[key].is_empty():
            undo.put(self.columns, key, self.new_column(key))

    def _drop_name_if_unused(self, name: Key, undo: UndoLog) -> None:
        """A name that no row has any longer goes. In a table, so does its column."""
        if self.schema.names.is_mentioned(name):
            return
        column = self.columns.get(self.schema.column_of(name))
        if column and not column.uses(name):
            self.schema.names.drop(name, undo)
            undo.put(self.columns, name, None)

    # Fading, merging and pruning

    def fade(self, factor: float, undo: UndoLog) -> None:
        """Multiply the weight of every row so far by the factor."""
        self.discard_scorer(undo)
        for label in self.classes:
            class_factor = factor_for(self.weights[label], factor)
            undo.put(self.weights, label, self.weights[label] * class_factor)
            for column in self.columns.values():
                column.fade(label, class_factor, undo)
        self.schema.fade(factor, undo)
        undo.assign(self, "lightest", self.lightest * factor_for(self.lightest, factor))
        undo.assign(self, "has_faded", True)

    def merge(self, other: ModelState, undo: UndoLog) -> None:
        """Add another model's state. Both are fresh copies, so parts can be taken over."""
        weight = sum(self.weights.values())
        self.schema.merge(other.schema, weight, sum(other.weights.values()), undo)
        for label in other.classes:
            self.add_to_class(label, other.weights[label], undo)
        for key, theirs in other.columns.items():
            ours = self.columns.get(key)
            if ours is None or (ours.is_empty() and ours.kind != theirs.kind):
                self.columns[key] = theirs
            elif ours.kind == theirs.kind:
                ours.merge(theirs, undo)
            elif not theirs.is_empty():
                raise both_kinds(key, ours.kind, theirs.kind)
        self.lightest = min(self.lightest, other.lightest)
        self.has_faded = self.has_faded or other.has_faded
        self.metadata = {**other.metadata, **self.metadata}

    def after_pruning(self) -> None:
        """Drop whatever else the state kept for the features that have gone."""

    # Estimating

    def scorer(self) -> Scorer:
        """The scorer is made on first use, so that learning stays cheap.

        Threads may do this at the same time, as each would store the same.
        """
        scorer = self._scorer
        if scorer is None:
            self.prepare()
            scorer = self._scorer = self.new_scorer()
            self._changed = set()
        elif self._changed:
            self.prepare()
            changed = {label: self.classes.index(label) for label in self._changed}
            scorer.renew(self.start(), changed)
            self._changed = set()
        return scorer

    def new_scorer(self) -> Scorer:
        columns = self.columns
        classes = self.classes

        def tables_of(key: Key) -> list[Table]:
            """A query may have columns that the model lacks."""
            return columns[key].tables(classes) if key in columns else []

        return Scorer(self.start(), tables_of)

    def discard_scorer(self, undo: UndoLog) -> None:
        """The statistics are about to change, so the next prediction must make new tables."""
        undo.assign(self, "_scorer", None)
        undo.assign(self, "_changed", set())

    def prepare(self) -> None:
        """Refuse settings that do not suit the columns, and tell the columns what they share."""

    def class_priors(self) -> list[float]:
        return self.priors.probabilities(self.classes, self.weights)

    def log_priors(self) -> list[float]:
        return [log(prior) if prior else -inf for prior in self.class_priors()]

    def start(self) -> list[float]:
        """Each class's score before any cell is read: log P(class)."""
        if not self.uses_prior:
            return [0.0] * len(self.classes)
        return self.log_priors()

    def column_weights(self) -> dict[Key, float]:
        """How much each column counts. Plain Naive Bayes has none, as each counts once."""
        return {}

    # What a file holds besides the schema, the classes and the columns

    def saved_fields(self) -> dict[str, Json]:
        fields: dict[str, Json] = {}
        if self.lightest != 1:
            fields["lightest"] = self.lightest
        if self.has_faded:
            fields["faded"] = True
        return fields

    def restore(self, fields: dict[str, Json]) -> None:
        """Take the entries of `saved_fields` out of a file's. Any that are left are refused."""
        from ..store import checks

        self.lightest = checks.read_weight(fields.pop("lightest", 1))
        self.has_faded = checks.take_flag(fields, "faded")

    def restore_columns(self, columns: dict[Key, AnyColumn]) -> None:
        """The last step of loading. A file leaves out the columns that have had no value."""
        for key in self.schema.column_keys():
            self.columns[key] = columns.get(key) or self.new_column(key)


def both_kinds(key: Key, first: str, second: str) -> PynbError:
    return PynbError(f"column {shown(key)}: it is both {first} and {second}; name it in kinds")
