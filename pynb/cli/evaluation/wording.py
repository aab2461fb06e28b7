"""An evaluation's figures in words and tables, for the terminal and the report alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from ...terminal import aligned, printable
from ..output import Fact, facts, plural, shorten, some_of
from . import Evaluation
from .figures import Figures, commonest_class

NOTABLE_DIFFERENCE = 0.02  # Two accuracies that are this far apart are both shown.
MOST_DRIVERS = 5
MOST_CLASSES_IN_MATRIX = 10  # A larger confusion matrix is too wide to read, and mostly zeros.
MOST_CONFUSIONS = 12
ROOM_FOR_CLASS_NAMES = 64  # characters, above the columns of the matrix


class Headline(NamedTuple):
    name: str
    figure: str
    meaning: str


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def as_text(evaluation: Evaluation, figures: Figures) -> str:
    """All that `pynb evaluate` prints."""
    main_figures = [
        (headline.name, f"{headline.figure:<6}  {headline.meaning}")
        for headline in headlines(evaluation, figures)
    ]
    tables = [
        threshold_table(figures),
        confidence_table(figures),
        class_table(figures, figures["classes"]),
        matrix_table(figures) if matrix_fits(figures) else confusions_table(figures),
    ]
    parts = [facts(summary(evaluation, figures)), facts(main_figures)]
    parts += [_table_as_text(table) for table in tables if table.rows]
    return "\n\n".join(parts)


def _table_as_text(table: TextTable) -> str:
    # `aligned` sets the last column to the left, so each row gets an empty one.
    rows = [[*map(printable, row), ""] for row in [table.header, *table.rows]]
    return "\n".join(aligned(rows))


# Sentences


def summary(evaluation: Evaluation, figures: Figures) -> Iterator[Fact]:
    """How the table was read and tested."""
    experiment = evaluation.experiment
    yield from experiment.reading.summary()
    settings = [f"{name}={value}" for name, value in experiment.settings.items()]
    yield "model", f"{' '.join([experiment.model_name, *settings])}, {_method(evaluation)}"
    if evaluation.time_column:
        order = f"{evaluation.time_column} shows that the rows are in time order"
        yield "order", f"{order}; --shuffle tests on shuffled folds instead"
    dated = [column.name for column in experiment.reading.dated]
    if dated and not experiment.examples.time_order and not evaluation.test_table:
        order = f"{some_of(dated)} did not show a time order"
        yield "order", f"{order}; sort the rows by a full date to test on later ones"
    if evaluation.test_table:
        for subject, fact in evaluation.test_table.summary():
            if subject in ("layout", "caution"):
                yield "test", fact
    if figures["copies"]:
        tested = plural(figures["tested_rows"], "tested row")
        yield "copies", f"{figures['copies']:,} of {tested} exactly repeat a training row"
    for caution in cautions(evaluation, figures):
        yield "caution", caution
    drivers = [f"{shorten(name)} ({effect:.2f})" for name, effect in figures["importance"].items()]
    yield "drivers", f"by mean effect on the log odds: {', '.join(drivers[:MOST_DRIVERS])}"


def _method(evaluation: Evaluation) -> str:
    rows = plural(len(evaluation.outcomes.truths), "row")
    if evaluation.test_table:
        return f"tested on {rows} of {evaluation.test_table.table.source.name}"
    if not evaluation.time_column:
        return f"tested on {evaluation.n_folds} stratified folds (seed {evaluation.seed})"
    if evaluation.n_folds == 1:
        return f"tested on the latest {rows}, predicted from the earlier ones"
    stretches = f"{evaluation.n_folds} stretches, each predicted from the earlier rows"
    return f"tested on the latest {rows} in {stretches}"


def cautions(evaluation: Evaluation, figures: Figures) -> Iterator[str]:
    """Reasons not to take the figures at face value."""
    experiment = evaluation.experiment
    for column in experiment.reading.features:
        if column.name in figures["same_as_label"]:
            leak = f"{shorten(column.name)} is {shorten(figures['target'])} in another spelling"
            yield f"{leak}; if new rows will lack it, pass {column.option('ignore')}"
    n_folds = evaluation.n_folds or 0
    rare = [label for label in experiment.classes if experiment.class_sizes[label] < n_folds]
    if rare:
        yield f"some classes have so few rows that their figures are rough: {some_of(rare)}"
    unlearned = list(compress(evaluation.outcomes.truths, evaluation.outcomes.is_new_class))
    if unlearned:
        rows = plural(len(unlearned), "tested row")
        labels = some_of(sorted(set(unlearned)))
        yield f"the model had to miss {rows}, as it had not yet seen the class: {labels}"


def headlines(evaluation: Evaluation, figures: Figures) -> Iterator[Headline]:
    """The main figures."""
    meaning = "on later rows" if evaluation.time_column else "on unseen rows"
    if by_fold := figures["fold_accuracies"]:
        unit = "stretch" if evaluation.time_column else "fold"
        meaning += f"; by {unit}, {min(by_fold):.1%} to {max(by_fold):.1%}"
    yield Headline("accuracy", _percent(figures["accuracy"]), meaning)

    on_new_rows = figures["accuracy_on_new_rows"]
    if on_new_rows is not None and abs(on_new_rows - figures["accuracy"]) >= NOTABLE_DIFFERENCE:
        rows = plural(figures["tested_rows"] - figures["copies"], "row")
        meaning = f"the accuracy on the {rows} without a copy in training"
        yield Headline("new rows", _percent(on_new_rows), meaning)

    commonest = shorten(commonest_class(evaluation.experiment))
    yield Headline("baseline", _percent(figures["baseline"]), f"from always answering {commonest}")
    meaning = f"0 is perfect; the baseline is {figures['baseline_log_loss']:.3f}"
    yield Headline("log loss", f"{figures['log_loss']:.3f}", meaning)
    if figures["roc_auc"] is not None:
        meaning = "1 ranks the rows perfectly; 0.5 is chance"
        yield Headline("ROC area", f"{figures['roc_auc']:.3f}", meaning)


# Tables. One that does not apply has no rows.


def threshold_table(figures: Figures) -> TextTable:
    rarer = shorten(figures["rarer_class"] or "", 16)
    rows = [
        [
            f"{each['at_least']:.0%} or more",
            _percent(each["precision"]),
            _percent(each["recall"]),
            f"{each['rows']:,}",
        ]
        for each in figures["thresholds"] or []
    ]
    return TextTable("The rarer class", [f"if P({rarer}) is", "precision", "recall", "rows"], rows)


def confidence_table(figures: Figures) -> TextTable:
    rows = [
        [f"{each['at_least']:.0%} sure", _percent(each["accuracy"]), _percent(each["share"])]
        for each in figures["confidence"]
    ]
    header = ["when at least", "it is right", "share of rows"]
    return TextTable("If you act only when it is sure", header, rows)


def class_table(figures: Figures, labels: Sequence[str]) -> TextTable:
    rows = []
    for label in labels:
        scores = figures["by_class"][label]
        shares = map(_percent, [scores["precision"], scores["recall"], scores["f1"]])
        rows.append([shorten(label), *shares, f"{scores['rows']:,}"])
    return TextTable("By class", ["class", "precision", "recall", "F1", "rows"], rows)


def matrix_fits(figures: Figures) -> bool:
    return len(figures["classes"]) <= MOST_CLASSES_IN_MATRIX


def matrix_table(figures: Figures) -> TextTable:
    """If the classes' names do not fit side by side, the columns go by the rows' numbers."""
    row_names = column_names = [shorten(label) for label in figures["classes"]]
    if len("  ".join(column_names)) > ROOM_FOR_CLASS_NAMES:
        column_names = [f"({number})" for number in range(1, len(row_names) + 1)]
        row_names = [f"{number} {name}" for number, name in zip(column_names, row_names)]
    rows = [
        [name, *map(str, counts)] for name, counts in zip(row_names, figures["confusion_matrix"])
    ]
    return TextTable("Confusion matrix", ["true \\ predicted", *column_names], rows)


def confusions_table(figures: Figures) -> TextTable:
    """The largest cells of the confusion matrix, but for its diagonal."""
    classes = figures["classes"]
    n_rows = {
        (truth, prediction): count
        for truth, counts in zip(classes, figures["confusion_matrix"])
        for prediction, count in zip(classes, counts)
        if count and truth != prediction
    }
    rows = []
    for truth, prediction in sorted(n_rows, key=n_rows.__getitem__, reverse=True)[:MOST_CONFUSIONS]:
        count = n_rows[truth, prediction]
        share = count / figures["by_class"][truth]["rows"]
        confusion = f"{shorten(truth)} taken for {shorten(prediction)}"
        rows.append([confusion, f"{count:,}", _percent(share)])
    return TextTable("The commonest confusions", ["confusion", "rows", "of the class"], rows)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
