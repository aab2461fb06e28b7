"""Taking rows out of a training: the inverse of adding them."""

from __future__ import annotations

from ..cells import less
from ..errors import never_learned
from ..likelihood import replacing_entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Edits, Key, Label
    from .batch import Batch
    from .training import Training


def take_out(training: Training, batch: Batch) -> None:
    edits: Edits = []
    weights: dict[Label, float] = {}
    for label, part in batch.summaries.items():
        if label not in training.weights:
            raise never_learned("class", label)
        weights[label] = less(training.weights[label], batch.weights[label], "class", label)
        part = batch.likelihood.restricted(part, training.columns.has) if training.columns.dropped else part
        edits += batch.likelihood.subtract(training.summaries[label], part, weights[label])
    edits += replacing_entries(training.weights, weights)
    if not all(weights.values()):
        edits += replacing_entries(
            training.summaries, {label: None for label in weights if not weights[label]}
        )
        edits.append((training.set_classes, [label for label in training.classes if weights.get(label, 1)]))
    mentions = batch.columns.mentions_without()
    training.commit(edits + [(drop_categories, batch), (lambda left: drop_columns(training, left), mentions)])


def drop_categories(batch: Batch) -> None:
    """Drop those of the batch's categories and words that no class has any more."""
    training, likelihood = batch.training, batch.likelihood
    known = training.columns.categories
    unheld: dict[Key, set[Key]] = {}
    for part in batch.summaries.values():
        for column, categories in likelihood.categories_in(part).items():
            unheld.setdefault(column, set()).update(categories)
    for summary in training.summaries.values():
        for column, held in likelihood.categories_in(summary).items():
            doubtful = unheld.get(column, set())
            doubtful.difference_update(
                held if len(held) < len(doubtful) else [key for key in doubtful if key in held]
            )
    for column, gone in unheld.items():
        for category in gone:
            known.get(column, {}).pop(category, None)
        if not known.get(column):
            known.pop(column, None)
    if likelihood.reader.has_columns and not likelihood.reader.sparse:
        touched = {column for part in batch.summaries.values() for column in part}
        training.likelihood = training.likelihood.without(without_values(training, list(touched)))


def drop_columns(training: Training, mentions: dict[Key, float]) -> None:
    """Drop each named column that no row has any more, even as a gap or a 0."""
    columns = training.columns
    columns.mentions.update({name: weight for name, weight in mentions.items() if name in columns.known})
    gone = without_values(training, [name for name, weight in mentions.items() if not weight])
    for name in gone if not columns.width else ():
        columns.known.pop(name, None)
        columns.mentions.pop(name, None)
    columns.reorder()


def without_values(training: Training, names: list[Key]) -> list[Key]:
    for summary in training.summaries.values():
        held = training.likelihood.columns_in(summary)
        names = [name for name in names if name not in held]
    return names
