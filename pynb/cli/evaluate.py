"""`pynb evaluate`: how well a model predicts rows that it has not seen."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from ..classifier.explanation import aligned, printable
from ..errors import PynbError
from .evaluation import Evaluation
from .models import add_model_arguments
from .output import facts, is_standard_output, shorten, writing
from .table import add_table_arguments
from .table.discover import discover
from .table.source import open_source


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)
    add_model_arguments(parser)
    add = parser.add_argument
    add("--folds", metavar="N", type=int, default=5, help="the number of stratified folds (default: 5)")
    add("--seed", metavar="N", type=int, default=0, help="decides which rows share a fold (default: 0)")
    add("--test", metavar="FILE", help="test on this second table, and not on folds")
    add("--report", metavar="FILE.html", help="also write a page with pictures of the model")
    add("--json", action="store_true", help="print the figures as JSON")


def run(args: Namespace) -> int:
    if args.data == args.test:
        raise PynbError("--test needs another table than the one that the model learns")
    with writing(args.report, args.data, args.test) if args.report else nullcontext() as page:
        with open_source(args.data, args.encoding) as source:
            result = Evaluation(discover(source, args), args)
        if args.test:
            from .table.recipe import follow
            from .table.record import record_of

            result.model.metadata_["table"] = record_of(result.reading)
            with open_source(args.test, args.encoding) as source:
                result.test_on(follow(result.model, source, args))
        else:
            result.cross_validate()
        if page:
            from .report import report

            page.write(report(result))
    if not (args.report and is_standard_output(args.report)):
        print(as_json(result) if args.json else as_text(result))
    return 0


def as_text(result: Evaluation) -> str:
    classes = result.classes
    confusion = [["true \\ predicted", *(shorten(label, max(5, 80 // len(classes))) for label in classes)]]
    for label, counts in zip(classes, result.figures["confusion_matrix"]):
        confusion.append([shorten(label), *map(str, counts)])
    headline = [(name, f"{figure:<6}  {meaning}") for name, figure, meaning in result.headline()]
    tables = result.trust_table(), result.class_table(classes), confusion
    return "\n\n".join([facts(result.summary()), facts(headline), *map(_table, tables)])


def _table(rows: list[list[str]]) -> str:
    return "\n".join(aligned([[*map(printable, row), ""] for row in rows]))


def as_json(result: Evaluation) -> str:
    import json

    reading, args = result.reading, result.args
    read = {
        "rows": len(result.rows),
        "unlabelled_rows": reading.n_rows - len(result.rows),
        "header": reading.table.has_header,
        "layout": reading.table.layout(),
        "target": reading.target and reading.target.name,
        "kinds": {column.name: column.kind for column in reading.columns if column.kind != "empty"},
        "merged": reading.merges(),
        "model": result.model_name,
        "folds": None if args.test else args.folds,
        "seed": None if args.test else args.seed,
        "tested_rows": len(result.truths),
    }
    return json.dumps(read | result.figures, indent=2)
