"""What a `CalibratedNB` has learned: `MixedNB`'s counts, the gaps, and the weights of the terms."""

from __future__ import annotations

from itertools import chain
from math import fsum
from operator import add

from ...column import AnyColumn
from ...errors import Declined, PynbError, shown
from ...hints import (
    Cells,
    Counts,
    Iterable,
    Iterator,
    Json,
    Key,
    Label,
    Labels,
    Row,
    Rows,
    SampleWeights,
    Sequence,
    Settings,
)
from ...inputs.blocks import WHOLE_ROW, Block
from ...inputs.message_schema import MessageSchema
from ...inputs.reading import labelled
from ...inputs.values import one_of
from ...learning.counting import factor_for, faded
from ...learning.state import ModelState
from ...learning.undo import NoUndo, UndoLog
from ...scoring.scorer import Scorer
from ...store.checks import LEEWAY, read_counts, read_mapping, read_number, require
from ...tables import Table
from ..counted.categorical import Categories
from ..counted.multinomial import Multinomial
from ..messages import holds_messages
from ..mixed import KINDS, OWN_KINDS, Ignored, MixedState
from .calibration_set import (
    CalibrationSet,
    Example,
    calibration_set,
    held_out_examples,
    learned_examples,
)
from .class_shares import RecentClasses, class_shares, established_classes, large_classes
from .columns import Numbers, distinct_words, plain_cells
from .gaps import GapCounts, gaps_in
from .model_terms import ModelTerms
from .sample import Sample
from .stand_ins import StandIns, Urns, still_good
from .update import updated
from .weights import INTERCEPT, UNFITTED, TermWeights, read_term_weights

# A column whose first strings looked like categories is judged again when it has this many.
SECOND_LOOK = 20
SEEDS_PER_ROW = 1000  # Each call draws other stand-ins, even if its rows weigh far less than 1.
LEAST_SCALE = 1e-80  # a bound for a file, which is wider than any training can reach


class CalibratedState(MixedState):
    """A `MixedState` that also counts gaps and keeps the weights of the terms.

    `weights` is inherited, and has the weight of each class's rows. It is not `term_weights`.
    """

    makers = dict({kind: KINDS[kind] for kind in OWN_KINDS}, gaussian=Numbers, text=distinct_words)
    guessable = ("categorical", "gaussian", "text")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        distinct_words(WHOLE_ROW, "text", settings)  # It checks the settings for words.
        self.term_weights = UNFITTED
        self.gaps: dict[Key, Counts] = {}  # for each column that has had both values and gaps
        # What a count is worth in observations. Only pynb 0.3.0 made it less than 1, for copies.
        self.scale = 1.0
        # Sorting a vocabulary is slow, so each urn is kept until its class's counts change.
        self._urns: Urns = {}

    # Whether rows are messages, and which columns are text

    def examples(
        self, X: Rows, y: Labels, sample_weight: SampleWeights, keep_arrays: bool = False
    ) -> Iterable[Block]:
        """If the very first row is a string, all rows are messages."""
        batches = labelled(self.schema.batches(X, is_query=False), y, sample_weight)
        first = next(batches, None)
        if first is None:
            return []
        if not self.classes and isinstance(first.rows[0], str):
            self.take_messages()
        return self.schema.examples(chain([first], batches))

    def take_messages(self) -> None:
        """Read each row as one message from now on, as `TextNB` does."""
        if self.settings["kinds"]:
            named = shown(list(self.given_kinds))
            raise PynbError(f"kinds names {named}, but the rows are messages, not tables")
        self.schema = MessageSchema()
        self.given_kinds = {WHOLE_ROW: "text"}

    def has_messages(self) -> bool:
        return isinstance(self.schema, MessageSchema)

    def features(self) -> Sequence[Key]:
        if not self.has_messages():
            return super().features()
        words = self.columns[WHOLE_ROW]
        assert isinstance(words, Multinomial)
        return sorted(words.features_in_use())

    def guess_kind(self, column: AnyColumn, cells: Cells, is_declared: bool, undo: UndoLog) -> None:
        if column.kind == "text":
            return
        if not is_declared and turns_out_text(column, cells):
            self._make_text(column, undo)
        else:
            super().guess_kind(column, cells, is_declared, undo)

    def _make_text(self, column: AnyColumn, undo: UndoLog) -> None:
        """Replace a column by one of text, which has the words of its categories so far."""
        text = self.new_column_of_kind(column.key, "text")
        for label, bag in column.statistics.items():
            text.learn(label, list(bag.counts), list(bag.counts.values()), undo)
        others = [name for name in self.terms().names if name[0] != column.key]
        undo.assign(self, "term_weights", self.term_weights.within(others, self.classes))
        undo.put(self.columns, column.key, text)

    # Estimating

    def counted(self) -> list[AnyColumn]:
        """The columns that have had a value, and so have terms."""
        columns = map(self.columns.get, self.schema.column_keys())
        return [column for column in columns if column and column.statistics]

    def terms(self) -> ModelTerms:
        class_weights = {label: self.weights[label] for label in self.classes}
        return ModelTerms(self.counted(), class_weights, self.gaps, self.scale)

    def total_weight(self) -> float:
        return fsum(self.weights.values())

    def column_weights(self) -> dict[Key, float]:
        weights = dict.fromkeys(self.schema.column_keys(), 0.0)
        weights.update(self.terms().mean_weights(self.term_weights))
        return weights

    def new_scorer(self) -> Scorer:
        """Each class starts from its log prior and its intercept."""
        terms = self.terms()
        weights = self.term_weights
        columns = self.columns

        def tables_of(key: Key) -> list[Table]:
            return terms.tables(weights, columns[key]) if key in columns else []

        start = list(map(add, self.start(), terms.trusted(weights, INTERCEPT)))
        return Scorer(start, tables_of, gap_columns=list(self.gaps))

    # Learning

    def learn_single_row(self, row: Row, label: Label, undo: UndoLog) -> None:
        raise Declined  # Even one row must move the weights.

    def learn_blocks(self, blocks: Iterable[Block], undo: UndoLog) -> None:
        """Count the rows, and then move the weights to suit a sample of them."""
        before = dict(self.weights)
        sample = self._count(blocks, undo)
        if not sample.row_count:
            return
        if self.scale < 1:  # The new rows count in full.
            old_share = fsum(before.values()) / self.total_weight()
            undo.assign(self, "scale", 1 - old_share + old_share * self.scale)

        recent = RecentClasses(self.term_weights.recent, sample)
        established = established_classes(sample, before, self.weights)
        shares = class_shares(sample, recent, self.weights, established)
        learned = learned_examples(sample, self.weights)
        examples = calibration_set(sample, learned, shares)
        if not examples:
            examples = self._against_stand_ins(learned, sample.limit)
        weights = self._fitted_to(examples, self.term_weights) if examples else self.term_weights
        self._set_weights(weights.with_recent(recent.remembered(established)), undo)

    def _against_stand_ins(self, learned: list[Example], room: int) -> CalibrationSet | None:
        """For a call with no rivals of its own. It is None if the model has none either."""
        classes = large_classes(self.weights)
        real = [example for example in learned if example.row.label in classes]
        if not real or len(classes) < 2:
            return None
        seed = round(SEEDS_PER_ROW * self.term_weights.rows)
        return StandIns(self.terms(), self._urns, seed).set_against(real, classes, room)

    def _count(self, blocks: Iterable[Block], undo: UndoLog) -> Sample:
        """Add the rows to the counts, and return a sample of them."""
        sample = Sample()

        def watched() -> Iterator[Block]:
            for block in blocks:
                earlier_gaps = self._gaps_so_far()
                yield block  # It is learned, or refused, before the next is asked for.
                self._count_block(block, earlier_gaps, sample, undo)

        super().learn_blocks(watched(), undo)
        undo.assign(self, "_urns", still_good(self._urns, sample.class_weights))
        return sample

    def _count_block(self, block: Block, earlier: GapCounts, sample: Sample, undo: UndoLog) -> None:
        """Count what `MixedNB` does not, the gaps and the histograms, and add to the sample."""
        as_kept = {label: label for label in self.classes}  # not NumPy's equal of it, say
        labels = list(map(as_kept.__getitem__, block.source.labels))
        weights = block.source.weights
        cells = self._plain_columns(block)
        self._keep_gaps(earlier.plus(gaps_in(cells, labels, weights)), undo)

        numbers = {}
        names = {}
        for key, own in cells.items():
            column = self.columns[key]
            if isinstance(column, Numbers):
                column.count_in_histogram(own, labels, weights, undo)
                numbers[key] = own
            else:
                names[key] = own
        sample.add(numbers, names, labels, weights)
        sample.trim(len(self.terms().names), len(self.classes))

    def _plain_columns(self, block: Block) -> dict[Key, Cells]:
        """The block's cells in each column that has terms."""
        columns = [self.columns[key] for key in block.keys]
        return {
            column.key: plain_cells(column, cells)
            for column, cells in zip(columns, block.cells_by_column(block.rows))
            if column.statistics
        }

    def _gaps_so_far(self) -> GapCounts:
        by_column = {column.key: self.gaps.get(column.key, {}) for column in self.counted()}
        return GapCounts(dict(self.weights), by_column)

    def _keep_gaps(self, counts: GapCounts, undo: UndoLog) -> None:
        """Keep the counts of the columns that have had both values and gaps."""
        keys = [column.key for column in self.counted() if column.key is not WHOLE_ROW]
        undo.assign(self, "gaps", {key: counts.of(key) for key in keys if counts.of(key)})

    def _fitted_to(self, examples: CalibrationSet, old: TermWeights) -> TermWeights:
        terms = self.terms()
        return updated(old, examples, terms.features(examples), terms.trust)

    def _set_weights(self, weights: TermWeights, undo: UndoLog) -> None:
        self.discard_scorer(undo)
        undo.assign(self, "term_weights", weights)

    def calibrate(self, X: Rows, y: Labels, sample_weight: SampleWeights, undo: UndoLog) -> None:
        """Fit the weights afresh. Counting the rows checks them, and is then rolled back."""
        sample = self._count(self.examples(X, y, sample_weight), undo)
        undo.roll_back()
        unknown = sorted(set(sample.class_weights) - set(self.classes))
        if unknown:
            raise PynbError(
                f"label {shown(unknown[0])}: the model has no such class; learn it first"
            )
        if len(sample.class_weights) < min(2, len(self.classes)):
            raise PynbError("calibrating needs rows of at least two classes")
        shares = class_shares(sample, RecentClasses({}, sample), self.weights, self.weights)
        examples = calibration_set(sample, held_out_examples(sample), shares)
        if examples:
            self._set_weights(self._fitted_to(examples, UNFITTED), undo)

    # Forgetting, fading, merging and pruning

    def forget(self, X: Rows, y: Labels, sample_weight: SampleWeights, undo: UndoLog) -> None:
        """Take the rows out of the counts, and weaken the weights by their share of all rows."""
        weight_before = self.total_weight()
        super().forget(X, y, sample_weight, undo)
        share = max(1 - self.total_weight() / weight_before, 0)
        terms = self.terms()
        kept = self.term_weights.within(terms.names, self.classes)
        self._set_weights(kept.after_forgetting(share, terms.starting_weight), undo)

    def forget_block(self, block: Block, undo: UndoLog) -> None:
        earlier = self._gaps_so_far()
        super().forget_block(block, undo)
        gone = gaps_in(self._plain_columns(block), block.source.labels, block.source.weights)
        self._keep_gaps(earlier.minus(gone), undo)
        undo.assign(self, "_urns", still_good(self._urns, gone.class_weights))

    def fade(self, factor: float, undo: UndoLog) -> None:
        factors = {label: factor_for(weight, factor) for label, weight in self.weights.items()}
        super().fade(factor, undo)
        faded_gaps = {}
        for key, counts in self.gaps.items():
            faded_gaps[key] = {label: faded(n, factors[label]) for label, n in counts.items()}
        undo.assign(self, "gaps", faded_gaps)
        undo.assign(self, "_urns", still_good(self._urns, factors))
        self._set_weights(self.term_weights.faded(factor), undo)

    def merge(self, other: ModelState, undo: UndoLog) -> None:
        """Add the counts, and average the weights. Both states are copies, and may change."""
        assert isinstance(other, CalibratedState)
        if self.has_messages() != other.has_messages():
            raise PynbError("cannot merge a model of messages with a model of a table")
        self._match_text_columns(other, undo)
        other._match_text_columns(self, undo)
        all_gaps = self._gaps_so_far().plus(other._gaps_so_far())
        other_share = other.total_weight() / (self.total_weight() + other.total_weight())
        self.scale += other_share * (other.scale - self.scale)
        self.term_weights = self.term_weights.merged(other.term_weights)
        super().merge(other, undo)
        self._keep_gaps(all_gaps, undo)

    def _match_text_columns(self, other: CalibratedState, undo: UndoLog) -> None:
        """One model may have seen too few of a column's strings to know them for messages."""
        for column in self.counted():
            theirs = other.columns.get(column.key)
            if column.kind == "categorical" and theirs and theirs.kind == "text":
                self._make_text(column, undo)

    def after_pruning(self) -> None:
        """A column that loses all its words has no terms left, and so loses its gaps too."""
        self._keep_gaps(self._gaps_so_far(), NoUndo())

    # The saved form

    def saved_fields(self) -> dict[str, Json]:
        fields = super().saved_fields()
        fields["messages"] = self.has_messages()
        if self.gaps:
            fields["gaps"] = {key: dict(sorted(own.items())) for key, own in self.gaps.items()}
        if self.scale != 1:
            fields["scale"] = self.scale
        fields["weights"] = self.term_weights.within(self.terms().names, self.classes).saved()
        return fields

    def restore(self, fields: dict[str, Json]) -> None:
        super().restore(fields)
        if one_of("messages", fields.pop("messages", None), (False, True)):
            self.take_messages()
        self.gaps = read_mapping(fields.pop("gaps", {}), read_counts)
        self.scale = read_number(fields.pop("scale", 1.0), LEAST_SCALE, LEEWAY)
        self.term_weights = read_term_weights(fields.pop("weights", None))

    def restore_columns(self, columns: dict[Key, AnyColumn]) -> None:
        super().restore_columns(columns)
        keys = {column.key for column in self.counted()}
        for key, counts in self.gaps.items():
            problem = "gaps that no rows can have had"
            require(key in keys and counts, problem, key)
            for label, count in counts.items():
                require(0 < count <= self.weights.get(label, 0) * LEEWAY, problem, key)


def turns_out_text(column: AnyColumn, cells: Cells) -> bool:
    """Strings are judged when the first come, and once more, as those may have been few."""
    if isinstance(column, Ignored):
        earlier: list[Key] = []
        earlier_cells = 0.0
    elif isinstance(column, Categories) and len(column.known) < SECOND_LOOK and not column.is_fixed:
        earlier = list(column.known)
        earlier_cells = sum([bag.total for bag in column.statistics.values()])
    else:
        return False
    strings = [cell for cell in cells if isinstance(cell, str)]
    distinct = {*earlier, *strings}
    if not strings or (earlier and len(distinct) < SECOND_LOOK):
        return False
    are_strings = all(isinstance(value, str) for value in distinct)
    return are_strings and holds_messages(distinct, len(distinct), earlier_cells + len(strings))
