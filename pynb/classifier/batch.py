"""The rows of one call, summarized apart from the model, so that a refused row changes nothing."""

from __future__ import annotations

from ..cells import is_missing, plain
from ..errors import PynbError, in_row, shown
from ..rows.columns import NewColumns
from ..rows.containers import container
from ..rows.examples import training_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Iterable, Key, Label, Row, Sequence, Summary, Weights
    from ..likelihood import Likelihood
    from ..rows.examples import TrainingBlock
    from .training import Training


class Batch:
    """Each class's weight and summary, and what the rows add to the columns."""

    def __init__(self, training: Training) -> None:
        self.training, self.likelihood = training, training.likelihood
        self.columns = NewColumns(training.columns, training.weights)
        self.weights: dict[Label, float] = {}
        self.summaries: dict[Label, Summary] = {}

    def read(self, X: Any, y: Any, sample_weight: Any) -> Batch:
        columns = self.training.columns
        rows = container(X, columns)
        if rows.is_table and sample_weight is None and self.likelihood.takes_arrays:
            from .arrays import array_batch

            batch = array_batch(Batch(self.training), rows, y)
            if batch:
                return batch
        for block in training_blocks(rows, y, sample_weight, columns, self.likelihood.reader):
            before = self.likelihood
            try:
                self.add_block(block)
            except (TypeError, ValueError):
                self.find_bad_row(block, before)
                raise
        return self

    def add_block(self, block: TrainingBlock) -> None:
        likelihood = self.likelihood = self.likelihood.adapted(block)
        self.meet(block.keys, block.mentions, block.layouts)
        self.columns.token_lists |= block.token_lists
        weights_by_class = by_class(block.labels, block.weights) if block.weights else None
        for label, rows in by_class(block.labels, block.rows).items():
            weights: Weights = weights_by_class[label] if weights_by_class else None
            summary = likelihood.summarize(rows, weights, block.keys)
            self.add_class(label, sum(weights) if weights else len(rows), summary)

    def meet(self, keys: Sequence[Key], mentions: Any, layouts: Iterable[Sequence[Key]]) -> None:
        columns = self.training.columns
        if columns.dropped and self.likelihood.reader.sparse:
            keys, layouts = (
                [key for key in keys if columns.admits(None, key)] if not columns.width else (),
                (),
            )
            mentions = {key: mentions[key] for key in keys} if type(mentions) is dict else mentions
        if keys:
            self.columns.meet(keys, mentions, layouts)

    def add_class(self, label: Label, weight: float, summary: Summary) -> None:
        if self.training.columns.dropped:
            summary = self.likelihood.restricted(summary, self.training.columns.admits)
        if label in self.weights:
            self.weights[label] += weight
            for edit, argument in self.likelihood.add(self.summaries[label], summary):
                edit(argument)
        else:
            label = as_label(label, self.training.weights or self.weights)
            self.weights[label], self.summaries[label] = weight, summary

    def find_bad_row(self, block: TrainingBlock, likelihood: Likelihood) -> None:
        """Go through a block that failed once more, a row at a time, to name the row."""
        trial = Batch(self.training)
        trial.likelihood = likelihood
        for single in block.singly():
            try:
                as_label(single.labels[0], self.training.weights or self.weights)
                trial.add_block(single)
            except PynbError as error:
                raise in_row(single.numbers[0], error) from None


def by_class(labels: Iterable[Label], rows: Iterable[Row]) -> dict[Label, list[Row]]:
    groups: dict[Label, list[Row]] = {}
    for label, row in zip(labels, rows):
        try:
            groups[label].append(row)
        except KeyError:
            groups[label] = [row]
    return groups


def as_label(label: Label, others: Collection[Label]) -> Label:
    label = label if type(label) is str or type(label) is int else plain(label)
    try:
        if label in others:
            return label
    except TypeError:
        raise PynbError(f"label {shown(label)}: it is not hashable; y must be a flat list") from None
    if is_missing(label):
        raise PynbError(f"label {shown(label)}: it is missing; leave out rows that have no label")
    for other in others:
        sorted_labels([other, label])
        break
    return label


def sorted_labels(labels: list[Label]) -> list[Label]:
    try:
        return sorted(labels)
    except TypeError:
        raise PynbError(f"labels {shown(labels)}: they cannot be sorted; give them one type") from None
