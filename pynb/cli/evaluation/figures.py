"""An evaluation summed up in numbers. `Figures` is what `pynb evaluate --json` prints."""

from __future__ import annotations

from statistics import fmean
from typing import TypedDict

from ... import metrics
from ..table.columns import Empty
from . import Evaluation, Experiment
from .leaks import columns_that_spell_the_label
from .outcomes import Outcomes

CONFIDENCE_LEVELS = (0.7, 0.9, 0.99)
THRESHOLDS = (0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9)
CERTAIN_LOG_ODDS = 36.0  # Beyond this a probability rounds to 1, so more evidence changes nothing.


class WhenSure(TypedDict):
    """The predictions whose probability is at least some level."""

    at_least: float
    accuracy: float | None
    share: float  # of all tested rows


class AtThreshold(TypedDict):
    """What comes of answering the rarer class whenever its probability is at least some level."""

    at_least: float
    precision: float | None
    recall: float
    rows: int  # that get this answer


class ClassScores(TypedDict):
    precision: float
    recall: float
    f1: float
    rows: int


class Figures(TypedDict):
    """The manual's page on the command line explains these. What does not apply is None."""

    # How the table was read
    rows: int
    unlabelled_rows: int
    header: bool
    layout: str
    target: str
    kinds: dict[str, str]
    merged: dict[str, dict[str, list[str]]]
    same_as_label: list[str]
    # How it was tested
    model: str
    tested_rows: int
    folds: int | None
    seed: int | None
    time_column: str | None
    # What came of it
    fold_accuracies: list[float] | None
    accuracy: float
    copies: int
    accuracy_on_new_rows: float | None
    baseline: float
    log_loss: float
    baseline_log_loss: float
    roc_auc: float | None
    confidence: list[WhenSure]
    rarer_class: str | None
    thresholds: list[AtThreshold] | None
    importance: dict[str, float]
    classes: list[str]
    by_class: dict[str, ClassScores]
    confusion_matrix: list[list[int]]


def figures_of(evaluation: Evaluation) -> Figures:
    experiment = evaluation.experiment
    reading = experiment.reading
    outcomes = evaluation.outcomes
    truths = outcomes.truths
    classes = outcomes.classes
    names = [column.name for column in reading.features]
    filled = [column for column in reading.schema.columns if not isinstance(column, Empty)]
    leaks = columns_that_spell_the_label(experiment.examples, len(names))
    on_new_rows = [right for right, copy in zip(outcomes.is_right, outcomes.is_copy) if not copy]
    rarer = _rarer_class(experiment, outcomes)
    return Figures(
        rows=len(experiment.examples.rows),
        unlabelled_rows=reading.n_rows - len(experiment.examples.rows),
        header=reading.table.has_header,
        layout=reading.table.layout(),
        target=reading.target.name,
        kinds={column.name: column.kind for column in filled},
        merged=reading.merges(),
        same_as_label=[names[j] for j in leaks],
        model=experiment.model_name,
        tested_rows=len(truths),
        folds=evaluation.n_folds,
        seed=evaluation.seed,
        time_column=evaluation.time_column,
        fold_accuracies=outcomes.accuracy_by_trial if evaluation.n_folds else None,
        accuracy=fmean(outcomes.is_right),
        copies=sum(outcomes.is_copy),
        accuracy_on_new_rows=_share(on_new_rows),
        baseline=truths.count(commonest_class(experiment)) / len(truths),
        log_loss=metrics.loss_of_chances(outcomes.chances_of_truths()),
        baseline_log_loss=metrics.loss_of_chances(_shares_of_table(experiment, truths)),
        roc_auc=metrics.roc_auc_score(truths, outcomes.posteriors) if rarer else None,
        confidence=[_when_sure(outcomes, level) for level in CONFIDENCE_LEVELS],
        rarer_class=rarer,
        thresholds=_at_thresholds(outcomes, rarer) if rarer else None,
        importance=_importance(outcomes, names),
        classes=classes,
        by_class=_by_class(outcomes),
        confusion_matrix=metrics.confusion_matrix(truths, outcomes.predictions, labels=classes),
    )


def commonest_class(experiment: Experiment) -> str:
    return max(experiment.classes, key=experiment.class_sizes.__getitem__)


def _rarer_class(experiment: Experiment, outcomes: Outcomes) -> str | None:
    """If there are two classes and both were tested, the one that `predict --threshold` answers."""
    if len(outcomes.classes) != 2 or len(set(outcomes.truths)) != 2:
        return None
    return min(experiment.classes, key=experiment.class_sizes.__getitem__)


def _shares_of_table(experiment: Experiment, labels: list[str]) -> list[float]:
    """The chance that the baseline gives each of these labels: its class's share of the table."""
    n_rows = len(experiment.examples.labels)
    shares = {label: experiment.class_sizes[label] / n_rows for label in set(labels)}
    return [shares[label] for label in labels]


def _when_sure(outcomes: Outcomes, level: float) -> WhenSure:
    pairs = zip(outcomes.confidences, outcomes.is_right)
    sure = [is_right for confidence, is_right in pairs if confidence >= level]
    return WhenSure(at_least=level, accuracy=_share(sure), share=len(sure) / len(outcomes.truths))


def _at_thresholds(outcomes: Outcomes, rarer: str) -> list[AtThreshold]:
    k = outcomes.classes.index(rarer)
    chances = [posterior[k] for posterior in outcomes.posteriors]
    is_rarer = [truth == rarer for truth in outcomes.truths]
    table = []
    for threshold in THRESHOLDS:
        is_answered = [chance >= threshold for chance in chances]
        scores = metrics.classification_report(is_rarer, is_answered, output_dict=True)["True"]
        n_answered = sum(is_answered)
        precision = scores["precision"] if n_answered else None
        table.append(
            AtThreshold(
                at_least=threshold, precision=precision, recall=scores["recall"], rows=n_answered
            )
        )
    return table


def _importance(outcomes: Outcomes, names: list[str]) -> dict[str, float]:
    """How far each column moves the log odds, on average. The strongest comes first."""
    mean_effects = {}
    for j, name in enumerate(names):
        sizes = [abs(effects.get(j, 0.0)) for effects in outcomes.effects]
        mean_effects[name] = fmean(min(CERTAIN_LOG_ODDS, size) for size in sizes)
    ranking = sorted(names, key=mean_effects.__getitem__, reverse=True)
    return {name: mean_effects[name] for name in ranking}


def _by_class(outcomes: Outcomes) -> dict[str, ClassScores]:
    """A class that was neither tested nor predicted scores 0."""
    scores = {label: ClassScores(precision=0, recall=0, f1=0, rows=0) for label in outcomes.classes}
    truths, predictions = outcomes.truths, outcomes.predictions
    occurring = sorted({*truths, *predictions})
    # The classes go by number, as one might be called "accuracy", like a line of the report.
    numbers = range(len(occurring))
    report = metrics.classification_report(
        truths, predictions, target_names=numbers, output_dict=True
    )
    for number, label in enumerate(occurring):
        own = report[str(number)]
        scores[label] = ClassScores(
            precision=own["precision"],
            recall=own["recall"],
            f1=own["f1-score"],
            rows=own["support"],
        )
    return scores


def _share(hits: list[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None
