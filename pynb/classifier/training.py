"""All that a model has learned: each class's weight, and a summary of its rows."""

from __future__ import annotations

from ..cells import copied, is_missing, plain
from ..errors import PynbError, in_row, shown
from ..rows.columns import Columns
from ..rows.readers import training_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterable, Label, Logs, Row, Summary, Weights
    from ..likelihood import Likelihood
    from ..scorer import Scorer


class Totals:
    """Totals add together, so fitting, learning more, merging and loading are one operation."""

    def __init__(self, likelihood: Likelihood) -> None:
        self.likelihood = likelihood
        self.columns = Columns()
        self.classes: list[Label] = []
        self.weights: dict[Label, float] = {}
        self.summaries: dict[Label, Summary] = {}

    def add_class(self, label: Label, weight: float, summary: Summary) -> None:
        if label in self.weights:
            self.weights[label] += weight
            self.likelihood.add(self.summaries[label], summary)
        else:
            self.weights[label], self.summaries[label] = weight, summary

    def absorb(self, other: Totals) -> None:
        """Take over other's summaries. Only the sort can fail, and nothing has changed by then."""
        fresh = [label for label in other.weights if label not in self.weights]
        if fresh:
            self.classes = sorted_labels(self.classes + fresh)
        self.likelihood = other.likelihood
        self.columns.extend(other.columns.names)
        for label, weight in other.weights.items():
            self.add_class(label, weight, other.summaries[label])

    def learn(self, X: Any, y: Any, sample_weight: Any) -> None:
        """Summarize the whole call apart, so that a refused row leaves these totals as they were."""
        new = Totals(self.likelihood)
        for block in training_blocks(X, y, sample_weight, self.columns, self.likelihood.form):
            before = new.likelihood
            try:
                new.add_rows(block, self)
            except (TypeError, ValueError):
                self.find_bad_row(block, before, new)
                raise
        self.absorb(new)

    def add_rows(self, block: Any, earlier: Totals) -> None:
        _, rows, labels, weights, keys = block
        likelihood = self.likelihood = self.likelihood.meeting(rows, keys)
        if keys != earlier.columns.names:
            self.columns.extend(keys)
        weights_by_class = weights and by_class(labels, weights)
        for label, class_rows in by_class(labels, rows).items():
            class_weights: Weights = weights and weights_by_class[label]
            if label not in earlier.weights and label not in self.weights:
                label = as_label(label, earlier.weights or self.weights)
            summary = likelihood.summarize(class_rows, class_weights, keys)
            if likelihood.form == "text":
                self.columns.extend(summary["counts"])
            self.add_class(label, sum(class_weights) if class_weights else len(class_rows), summary)

    def find_bad_row(self, block: Any, likelihood: Likelihood, new: Totals) -> None:
        """Go through a block that failed once more, a row at a time, to name the row."""
        numbers, rows, labels, _, keys = block
        trial = Totals(likelihood)
        for number, row, label in zip(numbers, rows, labels):
            try:
                as_label(label, self.weights or new.weights)
                trial.add_rows((None, [row], [label], None, keys), self)
            except PynbError as error:
                raise in_row(number, error) from None

    def merged(self, other: Totals) -> Totals:
        widths = len(self.columns.names), len(other.columns.names)
        if self.columns.positional and other.columns.positional and widths[0] != widths[1]:
            raise PynbError(f"cannot merge a model of {widths[0]} columns with one of {widths[1]}")
        self.columns.check_names(other.columns.names)
        other.columns.check_names(self.columns.names)
        merged = Totals(self.likelihood)
        for part in (self, other):
            merged.restore(part.columns.names, part.weights, copied(part.summaries))
        return merged

    def restore(self, names: Any, weights: dict[Label, float], summaries: dict[Label, Summary]) -> None:
        """Absorb summaries that were made elsewhere: by another model, or read from a file."""
        new = Totals(self.likelihood.meeting([], []))
        for summary in summaries.values():
            new.likelihood.admit(summary)
        new.columns.names, new.weights, new.summaries = names, weights, summaries
        self.absorb(new)

    def estimate(self, log_priors: Logs) -> Scorer:
        summaries = [self.summaries[label] for label in self.classes]
        return self.likelihood.estimate(summaries, self.columns, log_priors)


def by_class(labels: Iterable[Label], rows: Iterable[Row]) -> dict[Label, list[Row]]:
    groups: dict[Label, list[Row]] = {}
    for label, row in zip(labels, rows):
        if label in groups:
            groups[label].append(row)
        else:
            groups[label] = [row]
    return groups


def as_label(label: Label, others: dict[Label, float]) -> Label:
    label = plain(label)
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
