"""`MixedNB`'s counts, with a histogram for each numeric column, and the weights that go with them."""

from __future__ import annotations

from math import fsum, isnan, sqrt
from operator import add

from ...cells import one_of, plain_sum, without_gaps
from ...errors import PynbError, shown
from ...hints import Any, Callable, Iterable, Iterator, Key, Label, Sequence, Settings, Weights
from ...journal import Journal
from ...rows import Block, MessageReader, TableReader
from ...saved import read_number, require
from ...scorer import Scorer
from ..gaussian import Gaussian, overall
from ..mixed import KINDS, OWN_KINDS, MixedTraining
from ..text import text_column
from .bins import Histogram, read_histogram
from .sample import Lesson, Observed, Sample, number_of, values_of, with_earlier_copies
from .terms import TERMS
from .weights import INTERCEPT, Name, Weighing, read_weighing, trust_in

MESSAGE = "message"  # the name of the one column of rows that are plain messages


class Numbers(Gaussian):
    """Its histogram is shared by the classes, and so takes a whole block at once."""

    histogram = Histogram([], {})

    def as_a_whole(self) -> tuple[float, float, float]:
        """The weight, mean and deviation of all classes together."""
        total = overall(
            [self.statistics[label][:3] + (None, None) for label in sorted(self.statistics)]
        )
        return total[0], total[1], sqrt(total[2] / total[0])

    def spread(
        self, numbers: Sequence[Any], labels: list[Label], weights: Weights, journal: Journal
    ) -> None:
        if isnan(plain_sum(numbers)):  # Some are missing.
            labels, (numbers, weights) = (
                without_gaps(numbers, labels)[1],
                without_gaps(numbers, weights),
            )
        if numbers:
            histogram = self.histogram.with_values((numbers, labels, weights), self.as_a_whole()[2])
            journal.assign(self, "histogram", histogram)

    def forget(
        self, label: Label, cells: Any, weights: Weights, left: float, journal: Journal
    ) -> None:
        super().forget(label, cells, weights, left, journal)
        numbers, weights = without_gaps(values_of(self, cells), weights)
        if numbers:
            left = self.statistics.get(label, [0])[0]
            journal.assign(self, "histogram", self.histogram.without(label, numbers, weights, left))

    def merge(self, other: Any, journal: Journal) -> None:
        super().merge(other, journal)
        self.histogram = self.histogram.merged(other.histogram, self.as_a_whole()[2])

    def state(self) -> dict[str, Any]:
        return {"histogram": self.histogram.saved()}

    def restore(self, state: dict[str, Any]) -> None:
        self.histogram = read_histogram(state.pop("histogram", None))
        require(
            set(self.histogram.counts) == set(self.statistics), "bins for other classes", self.key
        )


def distinct_words(key: Key, settings: Settings, header: Any) -> Any:
    return text_column(key, settings, header, once=True)


class FirstReader(TableReader):
    """If the very first row is a string, all rows are messages."""

    training: CalibratedTraining

    def matched(self, block: Block) -> Iterable[Block]:
        training = self.training
        if not training.classes and isinstance(block.rows[0], str):
            training.take_messages()
        if training.reader is MessageReader:
            return MessageReader(self.header, False, False).matched(block)
        return super().matched(block)


class CalibratedTraining(MixedTraining):
    kinds = dict({kind: KINDS[kind] for kind in OWN_KINDS}, gaussian=Numbers, text=distinct_words)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        distinct_words(None, settings, self.header)  # It checks the settings for words.
        self.weighing = Weighing({}, 0, {})
        self.scale = 1.0  # the mean, over observations, of 1 / the number of their copies

    def take_messages(self) -> None:
        if self.settings["kinds"]:
            raise PynbError(
                f"kinds names {shown(list(self.given))}, but the rows are messages, not tables"
            )
        self.reader, self.given = MessageReader, {None: "text"}

    def examples(self, X: Any, y: Any, sample_weight: Any, arrays: bool) -> Iterable[Block]:
        reader: Any = (self.reader if self.classes else FirstReader)(self.header, False, False)
        reader.training = self
        return reader.examples(X, y, sample_weight)  # type: ignore[no-any-return]

    # The terms

    def counted(self) -> list[Any]:
        """The columns that have terms."""
        return [
            column for column in map(self.columns.get, self.keys()) if column and column.statistics
        ]

    def names(self, column: Any) -> list[Name]:
        key = MESSAGE if column.key is None else column.key
        return [(key, number) for number in range(len(TERMS[column.kind].tilted))]

    def all_names(self) -> list[Name]:
        return [name for column in self.counted() for name in self.names(column)]

    def first_weight(self) -> float:
        """Between 1, which suits independent terms, and their mean, which suits copies of one."""
        return 1 / sqrt(len(self.all_names()) or 1)

    def observations(self) -> float:
        return fsum(self.weights.values()) * self.scale

    def trust(self) -> float:
        words = sum(
            [len(column.known) for column in self.columns.values() if column.kind == "text"]
        )
        return trust_in(self.observations(), len(self.all_names()) + words)

    def terms(self, column: Any) -> Any:
        return TERMS[column.kind](column, self.classes, self.scale)

    def column_weights(self) -> dict[Key, float]:
        """The mean weight of each column's terms."""
        first, weights = self.first_weight(), dict.fromkeys(self.keys(), 0.0)
        for column in self.counted():
            own = [self.weighing.of(name, first)[0] for name in self.names(column)]
            weights[column.key] = sum(own) / len(own)
        return weights

    def estimate(self) -> Scorer:
        self.check()
        classes, weighing, trust, first = (
            self.classes,
            self.weighing,
            self.trust(),
            self.first_weight(),
        )

        def by_class(name: Name) -> list[float]:
            weight, _, tilts = weighing.of(name, first)
            return [
                trust * (weight * (name != INTERCEPT) + tilts.get(label, 0)) for label in classes
            ]

        def tables(key: Key) -> Any:
            column = self.columns.get(key)
            if not (column and column.statistics):
                return column.tables(classes) if column else []
            terms = self.terms(column)
            terms.weights = list(map(by_class, self.names(column)))
            return terms.tables()

        return Scorer(list(map(add, self.log_priors(), by_class(INTERCEPT))), tables)

    # Rows pass by

    def learn_row(self, row: Any, label: Any) -> bool:
        return False

    def count(self, blocks: Iterable[Block], journal: Journal) -> Sample:
        """Add the rows to the counts, and return a sample of them."""
        sample = Sample()

        def watched() -> Iterator[Block]:
            for block in blocks:
                yield block  # It is learned, or refused, before the next is asked for.
                labels = list(map({label: label for label in self.classes}.get, block.labels))
                cells = zip(map(self.columns.__getitem__, block.keys), block.columns())
                columns = {
                    column: values_of(column, own) for column, own in cells if column.statistics
                }
                for column in [column for column in columns if column.kind == "gaussian"]:
                    column.spread(columns[column], labels, block.weights, journal)
                sample.add(
                    columns, labels, block.weights, (len(self.all_names()) + 10) * len(self.classes)
                )

        super().learn_blocks(watched(), journal)
        return sample

    def teach(
        self, sample: Sample, rows: list[Observed], journal: Journal, forgotten: float = 0
    ) -> None:
        """Move the weights for rows that are in the counts. A class's only observation has no judge."""
        lone = {label for label, _, _, single in rows if single >= self.weights[label] * (1 - 1e-9)}
        rows = [row for row in rows if row[0] not in lone]
        if rows and len(self.classes) > 1:
            lesson = Lesson(self, sample, rows, learned=True)
            lesson.priors = [
                prior * (label not in lone) for label, prior in zip(self.classes, lesson.priors)
            ]
            journal.assign(self, "weighing", self.weighing.after(lesson, forgotten))

    def learn_blocks(self, blocks: Iterable[Block], journal: Journal) -> None:
        before, sample = self.observations(), self.count(blocks, journal)
        rows = with_earlier_copies(
            sample.observations(self.counted()), self.counted() if before else []
        )
        if rows:
            scale = sum(
                [weight / max(single, 1) ** 2 for _, _, weight, single in rows]
            ) / number_of(rows)
            added = scale * sum(sample.wholes.values())
            journal.assign(self, "scale", (before * self.scale + added * scale) / (before + added))
        self.teach(sample, rows, journal)

    def take(self, block: Block, step: Callable[..., None], journal: Journal) -> None:
        """Rows that are forgotten come back for a moment, to be judged as they were when learned."""
        super().take(block, step, journal)
        if step == self.forget_class and self.classes:
            with Journal() as moment:
                sample = self.count([block], moment)
                share = min(sum(sample.wholes.values()) / sum(self.weights.values()), 1)
                self.teach(sample, sample.observations(self.counted()), journal, forgotten=share)
                moment.undo()

    def calibrate(self, X: Any, y: Any, sample_weight: Any) -> None:
        with Journal() as moment:  # Counting the rows checks them.
            sample = self.count(self.examples(X, y, sample_weight, False), moment)
            moment.undo()
        for label in sorted(set(sample.wholes) - set(self.classes)):
            raise PynbError(f"label {shown(label)}: the model has no such class; learn it first")
        if len(sample.wholes) < min(2, len(self.classes)):
            raise PynbError("calibrating needs rows of at least two classes")
        rows = sample.observations(self.counted())
        if rows and len(self.classes) > 1:
            self.weighing, self.scorer = (
                Weighing({}, 0, {}).after(Lesson(self, sample, rows, False)),
                None,
            )

    # Merging and saving

    def merge(self, other: Any) -> None:
        if self.reader is not other.reader:
            raise PynbError("cannot merge a model of messages with a model of a table")
        own, theirs = self.observations(), other.observations()
        self.scale = (own * self.scale + theirs * other.scale) / (own + theirs)
        self.weighing = self.weighing.merged(other.weighing)
        super().merge(other)

    def state(self) -> dict[str, Any]:
        weights = self.weighing.saved(self.all_names(), self.weights)
        return {"messages": self.reader is MessageReader, "scale": self.scale, "weights": weights}

    def restore(self, state: dict[str, Any]) -> None:
        if one_of("messages", state.pop("messages", None), (False, True)):
            self.take_messages()
        self.scale = read_number(state.pop("scale", None), 1e-80, 1.000001)
        self.weighing = read_weighing(state.pop("weights", None))

    def from_older(self, data: dict[str, Any]) -> dict[str, Any]:
        from .older import from_format_2

        return from_format_2(data, self)
