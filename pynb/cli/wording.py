"""An evaluation's figures in words and tables, for the terminal and the report alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .evaluation import Evaluation
from .output import plural, shorten, some_of

NOTABLE_DIFFERENCE = 0.02  # Between two accuracies.


def summary(result: Evaluation) -> Iterator[tuple[str, str]]:
    figures, model = (
        result.figures,
        " ".join([result.model_name, *map("=".join, result.settings.items())]),
    )
    yield from result.reading.summary()
    if test := result.test:
        yield (
            "model",
            f"{model}, tested on {plural(len(result.truths), 'row')} of {test.table.source.name}",
        )
        yield from (
            ("test", fact) for name, fact in test.summary() if name in ("layout", "caution")
        )
    else:
        yield (
            "model",
            f"{model}, tested on {figures['folds']} stratified folds (seed {figures['seed']})",
        )
    if figures["copies"]:
        yield (
            "copies",
            f"{figures['copies']:,} of the tested rows exactly repeat a training row",
        )
    if rare := [label for label in result.classes if result.sizes[label] < (figures["folds"] or 0)]:
        yield "caution", f"fewer rows than folds, so the figures are rough for: {some_of(rare)}"
    strongest = [
        f"{shorten(name)} ({effect:.2f})" for name, effect in figures["importance"].items()
    ]
    yield "drivers", f"by mean effect on the log odds: {', '.join(strongest[:5])}"


def headline(result: Evaluation) -> Iterator[tuple[str, str, str]]:
    """The main figures, each with its name and meaning."""
    figures, commonest = result.figures, max(result.classes, key=result.sizes.__getitem__)
    folds, usual_loss = figures["fold_accuracies"], figures["baseline_log_loss"]
    by_fold = f"; by fold, {min(folds):.1%} to {max(folds):.1%}" if folds else ""
    yield "accuracy", f"{figures['accuracy']:.1%}", f"on unseen rows{by_fold}"
    on_new = figures["accuracy_on_new_rows"]
    if on_new is not None and abs(on_new - figures["accuracy"]) >= NOTABLE_DIFFERENCE:
        yield "new rows", f"{on_new:.1%}", "on the rows that repeat no training row"
    yield "baseline", f"{figures['baseline']:.1%}", f"from always answering {shorten(commonest)}"
    yield (
        "log loss",
        f"{figures['log_loss']:.3f}",
        f"0 is perfect; the baseline is {usual_loss:.3f}",
    )
    if figures["roc_auc"] is not None:
        yield "ROC area", f"{figures['roc_auc']:.3f}", "1 ranks the rows perfectly; 0.5 is chance"


def tables(result: Evaluation, labels: Sequence[str]) -> Iterator[tuple[str, list[list[str]]]]:
    """Each table's title and rows. The first row is the heading."""
    figures = result.figures
    if rarer := figures["rarer_class"]:
        rows = [
            _row(f"{p:.0%} or more", rest) for p, *rest in map(dict.values, figures["thresholds"])
        ]
        yield (
            "The rarer class",
            [[f"if P({shorten(rarer, 16)}) is", "precision", "recall", "rows"], *rows],
        )
    rows = [_row(f"{p:.0%} sure", rest) for p, *rest in map(dict.values, figures["confidence"])]
    yield (
        "If you act only when it is sure",
        [["when at least", "it is right", "share of rows"], *rows],
    )
    rows = [_row(shorten(label), figures["by_class"][label].values()) for label in labels]
    yield "By class", [["class", "precision", "recall", "F1", "rows"], *rows]


def _row(name: str, figures: Sequence[float | None]) -> list[str]:
    return [
        name,
        *("-" if x is None else f"{x:,}" if isinstance(x, int) else f"{x:.1%}" for x in figures),
    ]
