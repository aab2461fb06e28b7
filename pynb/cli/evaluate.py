"""`pynb evaluate`: how well a model predicts rows that it has not seen."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from ..classifier.explanation import aligned, printable
from .evaluation import Evaluation
from .examples import Examples, add_table_arguments
from .output import facts, shorten, writing
from .table import open_table


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)
    add = parser.add_argument
    add("--folds", metavar="N", type=int, default=5, help="the number of stratified folds (default: 5)")
    add("--seed", metavar="N", type=int, default=0, help="decides which rows share a fold (default: 0)")
    add("--report", metavar="FILE.html", help="also write a page with pictures of the model")
    add("--json", action="store_true", help="print the figures as JSON")


def run(args: Namespace) -> int:
    with writing(args.report, args.data) if args.report else nullcontext() as page:
        with open_table(args, [args.target]) as table:
            result = Evaluation(Examples(table, args), args.folds, args.seed)
        if page:
            from .report import report

            page.write(report(result))
    if args.report != "-":
        print(as_json(result) if args.json else as_text(result))
    return 0


def as_text(result: Evaluation) -> str:
    headings = [shorten(label, max(5, 80 // len(result.classes))) for label in result.classes]
    confusion = [["true \\ predicted", *headings]]
    confusion += [
        [shorten(label), *map(str, counts)] for label, counts in zip(result.classes, result.confusion)
    ]
    headline = [(name, f"{figure:<6}  {meaning}") for name, figure, meaning in result.headline()]
    parts = [
        facts(result.summary()),
        facts(headline),
        _table(result.class_table(result.classes)),
        _table(confusion),
    ]
    return "\n\n".join(parts)


def _table(rows: list[list[str]]) -> str:
    return "\n".join(aligned([[*map(printable, row), ""] for row in rows]))


def as_json(result: Evaluation) -> str:
    import json

    examples = result.examples
    figures = {
        "rows": len(result.rows),
        "unlabelled_rows": examples.unlabelled,
        "header": examples.table.has_header,
        "layout": examples.table.layout(),
        "target": examples.target.name,
        "kinds": {column.name: column.kind for column in examples.columns if column.kind != "empty"},
        "model": examples.model_name,
        "folds": result.n_folds,
        "seed": result.seed,
        "accuracy": result.accuracy,
        "fold_accuracies": result.fold_accuracies,
        "baseline": result.baseline,
        "log_loss": result.log_loss,
        "classes": result.classes,
        "by_class": result.by_class,
        "confusion_matrix": result.confusion,
    }
    return json.dumps(figures, indent=2)
