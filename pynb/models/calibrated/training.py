"""What a `CalibratedNB` has learned: `MixedNB`'s counts, the gaps, and the weights of the terms."""

from __future__ import annotations

from math import fsum
from operator import add

from ...cells import one_of
from ...errors import PynbError, shown
from ...fading import factor_for, faded
from ...hints import Any, Callable, Cells, Counts, Iterable, Iterator, Key, Label, Settings
from ...journal import Journal
from ...rows import Block, MessageReader, TableReader
from ...saved import LEEWAY, read_counts, read_mapping, read_number, require
from ...scorer import Scorer
from ...tables import Table
from ..messages import holds_messages
from ..mixed import KINDS, OWN_KINDS, MixedTraining
from . import gaps
from .calibration_set import CalibrationSet, calibration_set, held_out_examples, learned_examples
from .class_shares import RecentClasses, class_shares, established_classes
from .columns import TERMS_BY_KIND, ColumnTerms, Numbers, OfGaps, distinct_words, plain_cells
from .sample import Sample
from .terms import Feature
from .update import updated
from .weights import (
    INTERCEPT,
    UNFITTED,
    Name,
    TermWeights,
    read_term_weights,
    starting_weight_for,
    trust_in,
)

MESSAGE = "message"  # the name of the one column of rows that are plain messages
GAP = "gap"  # the name of a column's term for gaps. Its other terms are numbered.
# A column whose first strings looked like categories is judged again when it has this many.
SECOND_LOOK = 20


class FirstReader(TableReader):
    """If the very first row is a string, all rows are messages."""

    def __init__(self, training: CalibratedTraining) -> None:
        super().__init__(training.header, False, False)
        self.training = training

    def matched(self, block: Block) -> Iterable[Block]:
        if not self.training.classes and isinstance(block.rows[0], str):
            self.training.take_messages()
        if self.training.reader is MessageReader:
            return MessageReader(self.header, False, False).matched(block)
        return super().matched(block)


class CalibratedTraining(MixedTraining):
    kinds = dict({kind: KINDS[kind] for kind in OWN_KINDS}, gaussian=Numbers, text=distinct_words)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        distinct_words(None, settings, self.header)  # It checks the settings for words.
        self.term_weights = UNFITTED
        self.gaps: dict[Key, Counts] = {}  # for each column that has had both values and gaps
        # What a count is worth in observations. Only pynb 0.3.0 made it less than 1, for copies.
        self.scale = 1.0

    # Which columns are text

    def take_messages(self) -> None:
        if self.settings["kinds"]:
            raise PynbError(
                f"kinds names {shown(list(self.given))}, but the rows are messages, not tables"
            )
        self.reader = MessageReader
        self.given = {None: "text"}

    def examples(self, X: Any, y: Any, sample_weight: Any, arrays: bool) -> Iterable[Block]:
        if self.classes:
            return super().examples(X, y, sample_weight, arrays)
        return FirstReader(self).examples(X, y, sample_weight)

    def guess(self, column: Any, cells: Cells, declared: bool, journal: Journal) -> None:
        if column.kind == "text":
            return
        if not declared and self.turns_out_text(column, cells):
            self.make_text(column, journal)
        else:
            super().guess(column, cells, declared, journal)

    def turns_out_text(self, column: Any, cells: Cells) -> bool:
        """Strings are judged when the first come, and once more, as those may have been few."""
        earlier = column.known if column.kind == "categorical" else ()
        if column.kind == "gaussian" or len(earlier) >= SECOND_LOOK:
            return False
        strings = [cell for cell in cells if isinstance(cell, str)]
        distinct = {*earlier, *strings}
        if not strings or (earlier and len(distinct) < SECOND_LOOK):
            return False
        size = len(strings) + sum(map(column.weight_of, column.statistics.values()))
        are_strings = all(isinstance(value, str) for value in distinct)
        return are_strings and holds_messages(distinct, len(distinct), size)

    def make_text(self, column: Any, journal: Journal) -> None:
        """Replace a column by one of text, which has the words of its categories so far."""
        text = self.new_column(column.key, "text")
        for label, bag in column.statistics.items():
            text.learn(label, list(bag["counts"]), list(bag["counts"].values()), journal)
        others = [name for name in self.term_names() if name[0] != column.key]
        journal.assign(self, "term_weights", self.term_weights.within(others, self.classes))
        journal.put(self.columns, column.key, text)

    def column_of_kind(self, key: Key, kind: Any) -> Any:
        if kind == "text" and key not in self.given:
            return self.new_column(key, "text")
        return super().column_of_kind(key, kind)

    # The terms

    def counted(self) -> list[Any]:
        """The columns that have had a value, and so have terms."""
        columns = map(self.columns.get, self.keys())
        return [column for column in columns if column and column.statistics]

    def names_in(self, column: Any) -> list[Name]:
        """The names of a column's terms, in the order of `terms_of`."""
        key = MESSAGE if column.key is None else column.key
        names: list[Name] = [(key, GAP)] if column.key in self.gaps else []
        return names + [(key, number) for number in range(TERMS_BY_KIND[column.kind].count)]

    def terms_of(self, column: Any) -> list[ColumnTerms]:
        own = TERMS_BY_KIND[column.kind](column, self.classes, self.scale)
        if column.key not in self.gaps:
            return [own]
        missing = [self.gaps[column.key].get(label, 0) for label in self.classes]
        totals = [self.weights[label] for label in self.classes]
        return [OfGaps(column.key, missing, totals, self.scale), own]

    def term_names(self) -> list[Name]:
        return [name for column in self.counted() for name in self.names_in(column)]

    def starting_weight(self) -> float:
        return starting_weight_for(len(self.term_names()))

    def total_weight(self) -> float:
        return fsum(self.weights.values())

    def trust(self) -> float:
        texts = [column for column in self.columns.values() if column.kind == "text"]
        words = sum([len(column.known) for column in texts])
        return trust_in(self.total_weight() * self.scale, len(self.term_names()) + words)

    def column_weights(self) -> dict[Key, float]:
        """The mean weight of each column's terms."""
        starting_weight = self.starting_weight()
        means = dict.fromkeys(self.keys(), 0.0)
        for column in self.counted():
            names = self.names_in(column)
            values = [self.term_weights.of(name, starting_weight).value for name in names]
            means[column.key] = sum(values) / len(values)
        return means

    def estimate(self) -> Scorer:
        self.check()
        trust = self.trust()
        starting_weight = self.starting_weight()

        def by_class(name: Name) -> list[float]:
            weights = self.term_weights.by_class(name, self.classes, starting_weight)
            return [trust * weight for weight in weights]

        def tables_of(key: Key) -> list[Table]:
            column = self.columns.get(key)
            if column is None:
                return []
            if not column.statistics:  # Its tables only check the cell.
                return list(column.tables(self.classes))
            names = iter(self.names_in(column))
            tables = []
            for terms in self.terms_of(column):
                tables += terms.tables([by_class(next(names)) for _ in range(terms.count)])
            return tables

        start = list(map(add, self.log_priors(), by_class(INTERCEPT)))
        return Scorer(start, tables_of, list(self.gaps))

    # Learning

    def learn_row(self, row: Any, label: Label) -> bool:
        """There is no short way for one row, as it must move the weights too."""
        return False

    def learn_blocks(self, blocks: Iterable[Block], journal: Journal) -> None:
        before = dict(self.weights)
        sample = self.count(blocks, journal)
        if not sample.row_count:
            return
        if self.scale < 1:  # The new rows count in full.
            old_share = fsum(before.values()) / self.total_weight()
            journal.assign(self, "scale", 1 - old_share + old_share * self.scale)

        recent = RecentClasses(self.term_weights.recent, sample)
        established = established_classes(sample, before, self.weights)
        shares = class_shares(sample, recent, self.weights, established)
        examples = calibration_set(sample, learned_examples(sample, self.weights), shares)
        term_weights = self.fitted(self.term_weights, examples) if examples else self.term_weights
        journal.assign(self, "term_weights", term_weights.with_recent(recent.remembered()))

    def count(self, blocks: Iterable[Block], journal: Journal) -> Sample:
        """Add the rows to the counts, and return a sample of them."""
        sample = Sample()

        def watched() -> Iterator[Block]:
            for block in blocks:
                earlier_gaps = self.gaps_so_far()
                yield block  # It is learned, or refused, before the next is asked for.
                self.count_block(block, earlier_gaps, sample, journal)

        super().learn_blocks(watched(), journal)
        return sample

    def count_block(
        self, block: Block, earlier: gaps.GapCounts, sample: Sample, journal: Journal
    ) -> None:
        """Count what `MixedNB` does not: the gaps and the histograms."""
        as_kept = {label: label for label in self.classes}  # not NumPy's equal of it, say
        labels = list(map(as_kept.__getitem__, block.labels))
        cells = self.plain_columns(block)
        new = gaps.gaps_in(cells, labels, block.weights)
        self.keep_gaps(earlier.plus(new), journal)

        numbers = {key: own for key, own in cells.items() if self.columns[key].kind == "gaussian"}
        names = {key: own for key, own in cells.items() if key not in numbers}
        for key, own in numbers.items():
            self.columns[key].count_in_histogram(own, labels, block.weights, journal)
        sample.add(numbers, names, labels, block.weights)
        sample.trim(len(self.term_names()), len(self.classes))

    def plain_columns(self, block: Block) -> dict[Key, Cells]:
        """The block's cells in each column that has terms."""
        columns = map(self.columns.__getitem__, block.keys)
        return {
            column.key: plain_cells(column, cells)
            for column, cells in zip(columns, block.columns())
            if column.statistics
        }

    def gaps_so_far(self) -> gaps.GapCounts:
        by_column = {column.key: self.gaps.get(column.key, {}) for column in self.counted()}
        return gaps.GapCounts(dict(self.weights), by_column)

    def keep_gaps(self, counts: gaps.GapCounts, journal: Journal) -> None:
        keys = [column.key for column in self.counted() if column.key is not None]
        journal.assign(self, "gaps", {key: counts.of(key) for key in keys if counts.of(key)})

    def fitted(self, old: TermWeights, examples: CalibrationSet) -> TermWeights:
        """The weights, moved to suit the examples."""
        features: list[tuple[Name, Feature]] = []
        for column in self.counted():
            groups = examples.groups(column.key)
            own = [feature for terms in self.terms_of(column) for feature in terms.features(groups)]
            features += zip(self.names_in(column), own)
        return updated(old, examples, dict(features), self.trust())

    def calibrate(self, X: Any, y: Any, sample_weight: Any) -> None:
        with Journal() as moment:  # Counting the rows checks them.
            sample = self.count(self.examples(X, y, sample_weight, False), moment)
            moment.undo()
        for label in sorted(set(sample.class_weights) - set(self.classes)):
            raise PynbError(f"label {shown(label)}: the model has no such class; learn it first")
        if len(sample.class_weights) < min(2, len(self.classes)):
            raise PynbError("calibrating needs rows of at least two classes")
        shares = class_shares(sample, RecentClasses({}, sample), self.weights, self.weights)
        examples = calibration_set(sample, held_out_examples(sample), shares)
        if examples:
            term_weights = self.fitted(UNFITTED, examples)
            self.scorer = None
            self.term_weights = term_weights

    # Forgetting, fading and merging

    def take(self, block: Block, step: Callable[..., None], journal: Journal) -> None:
        if step == self.learn_class:
            super().take(block, step, journal)
            return
        earlier = self.gaps_so_far()
        super().take(block, step, journal)
        gone = gaps.gaps_in(self.plain_columns(block), block.labels, block.weights)
        self.keep_gaps(earlier.minus(gone), journal)

    def after_forgetting(self, weight_before: float, journal: Journal) -> None:
        share = max(1 - self.total_weight() / weight_before, 0)
        kept = self.term_weights.within(self.term_names(), self.classes)
        journal.assign(self, "term_weights", kept.after_forgetting(share, self.starting_weight()))

    def fade(self, factor: float, journal: Journal) -> None:
        factors = {label: factor_for(weight, factor) for label, weight in self.weights.items()}
        super().fade(factor, journal)
        faded_gaps = {}
        for key, counts in self.gaps.items():
            faded_gaps[key] = {label: faded(n, factors[label]) for label, n in counts.items()}
        journal.assign(self, "gaps", faded_gaps)
        journal.assign(self, "term_weights", self.term_weights.faded(factor))

    def merge(self, other: CalibratedTraining) -> None:
        if self.reader is not other.reader:
            raise PynbError("cannot merge a model of messages with a model of a table")
        journal = Journal(needed=False)
        self.match_text_columns(other, journal)
        other.match_text_columns(self, journal)
        all_gaps = self.gaps_so_far().plus(other.gaps_so_far())
        other_share = other.total_weight() / (self.total_weight() + other.total_weight())
        self.scale += other_share * (other.scale - self.scale)
        self.term_weights = self.term_weights.merged(other.term_weights)
        super().merge(other)
        self.keep_gaps(all_gaps, journal)

    def match_text_columns(self, other: CalibratedTraining, journal: Journal) -> None:
        """One model may have seen too few of a column's strings to know them for messages."""
        for column in self.counted():
            theirs = other.columns.get(column.key)
            if column.kind == "categorical" and theirs and theirs.kind == "text":
                self.make_text(column, journal)

    # Saving

    def state(self) -> dict[str, object]:
        state: dict[str, object] = {"messages": self.reader is MessageReader}
        if self.gaps:
            state["gaps"] = {
                key: {label: counts[label] for label in sorted(counts)}
                for key, counts in self.gaps.items()
            }
        if self.scale != 1:
            state["scale"] = self.scale
        state["weights"] = self.term_weights.within(self.term_names(), self.classes).saved()
        return state

    def restore(self, state: dict[str, Any]) -> None:
        if one_of("messages", state.pop("messages", None), (False, True)):
            self.take_messages()
        self.gaps = read_mapping(state.pop("gaps", {}), read_counts)
        self.scale = read_number(state.pop("scale", 1.0), 1e-80, LEEWAY)
        self.term_weights = read_term_weights(state.pop("weights", None))

    def check_restored(self) -> None:
        keys = {column.key for column in self.counted()}
        for key, counts in self.gaps.items():
            fit = [0 < n <= self.weights.get(label, 0) * LEEWAY for label, n in counts.items()]
            require(key in keys and fit and all(fit), "gaps that no rows can have had", key)

    def from_older(self, data: dict[str, Any]) -> dict[str, Any]:
        from .older import from_format_2

        return from_format_2(data, self)
