"""All that a model has learned: each class's weight, and a summary of its rows."""

from __future__ import annotations

from ..probability import log_ratio
from ..rows.columns import Columns
from .batch import Batch, sorted_labels
from .priors import Priors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Edits, Label, Logs, Row, Settings, Summary
    from ..likelihood import Likelihood
    from ..scorer import Scorer

PATIENCE = 8000  # cells of one class that may wait in the backlog


class Training:
    """Summaries add together, so fitting, learning more, merging and loading are one operation."""

    def __init__(self, settings: Settings, likelihood: Likelihood) -> None:
        self.settings, self.priors, self.likelihood = settings, Priors(settings), likelihood
        self.columns = Columns()
        self.classes: list[Label] = []
        self.weights: dict[Label, float] = {}
        self.summaries: dict[Label, Summary] = {}
        self.metadata: dict[str, Any] = {}
        self.backlog: dict[Label, list[Row]] = {}  # checked rows that are not yet in the summaries
        self.scorer: Scorer | None = None

    def commit(self, edits: Edits) -> None:
        """Make all the edits. Should Ctrl-C cut in, make them all again before obeying it."""
        self.scorer = None
        try:
            for edit, argument in edits:
                edit(argument)
        except BaseException:
            for edit, argument in edits:
                edit(argument)
            raise

    def absorb(self, batch: Batch) -> None:
        """Take over the batch's summaries."""
        likelihood, edits, fresh = batch.likelihood, [], {}
        for label, summary in batch.summaries.items():
            batch.columns.note(likelihood.categories_in(summary))
            if label in self.summaries:
                edits += likelihood.add(self.summaries[label], summary)
            else:
                fresh[label] = summary
        if fresh:
            edits += [
                (self.set_classes, sorted_labels(self.classes + list(fresh))),
                (self.summaries.update, fresh),
            ]
        weights = {label: self.weights.get(label, 0) + weight for label, weight in batch.weights.items()}
        self.commit(edits + batch.columns.edits() + [(self.weights.update, weights), (self.use, likelihood)])

    def set_classes(self, classes: list[Label]) -> None:
        self.classes = classes

    def use(self, likelihood: Likelihood) -> None:
        self.likelihood = likelihood

    def learn_row(self, row: Row, label: Label) -> bool:
        """Learn one row quickly if it holds nothing new, and say whether it did."""
        columns = self.columns
        cells = self.likelihood.reader.complete(row, columns)
        if not (
            cells
            and (type(label) is str or type(label) is int or type(label) is bool)
            and label in self.weights
        ):
            return False
        if self.scorer is None and self.likelihood.can_wait(cells):  # Nobody is predicting in between.
            waiting = self.backlog.get(label)
            if waiting is None:
                self.backlog[label] = [cells]
            elif len(waiting) * len(cells) < PATIENCE:
                waiting.append(cells)
            else:
                return False
            return True
        edits = not self.backlog and self.likelihood.add_row(self.summaries[label], columns, cells)
        if not edits:
            return False
        edits.append((self.weights.update, {label: self.weights[label] + 1}))
        if not columns.width:
            edits.append(
                (columns.mentions.update, {key: weight + 1 for key, weight in columns.mentions.items()})
            )
        self.commit(edits)
        return True

    def caught_up(self) -> Training:
        """A twin that has learned the backlog. This one is left alone, as other threads may be reading it."""
        twin = type(self)(self.settings, self.likelihood)
        twin.columns, twin.classes, twin.metadata = self.columns.twin(), self.classes, self.metadata
        twin.weights = dict(self.weights)
        twin.summaries = {label: dict(summary) for label, summary in self.summaries.items()}
        batch, keys = Batch(twin), twin.columns.in_order()
        for label, rows in self.backlog.items():
            batch.add_class(label, len(rows), self.likelihood.summarize(rows, None, keys))
        batch.columns.meet(keys, sum(batch.weights.values()))
        twin.absorb(batch)
        return twin

    def class_priors(self) -> list[float]:
        return self.priors.of(self.classes, self.weights)

    def estimate(self, log_priors: Logs | None = None) -> Scorer:
        log_priors = log_priors or [log_ratio(prior, 1) for prior in self.class_priors()]
        summaries = [self.summaries[label] for label in self.classes]
        return self.likelihood.estimate(summaries, self.columns, log_priors)
