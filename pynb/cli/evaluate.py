"""`pynb evaluate`: how well a model predicts rows that it has not seen."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from ..errors import PynbError
from ..explanation import aligned, printable
from .arguments import add_shared_arguments, options_and_settings
from .evaluation import Evaluation
from .models import DEFAULT
from .output import facts, is_standard_output, shorten, writing
from .table.infer import infer
from .table.match import match
from .table.source import open_source
from .wording import headline, summary, tables


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument
    add(
        "--folds",
        metavar="N",
        type=int,
        default=5,
        help="the number of stratified folds (default: 5)",
    )
    add(
        "--seed",
        metavar="N",
        type=int,
        default=0,
        help="decides which rows share a fold (default: 0)",
    )
    add(
        "--test",
        metavar="FILE",
        help="test on this second table, such as the later rows, and not on folds",
    )
    add("--report", metavar="FILE.html", help="also write a page with pictures of the model")
    add("--json", action="store_true", help="print the figures as JSON")


def run(args: Namespace) -> int:
    if args.data == args.test:
        raise PynbError("--test needs another table than the one that the model learns")
    options, settings = options_and_settings(args)
    with writing(args.report, args.data, args.test) if args.report else nullcontext() as page:
        with open_source(args.data, args.encoding) as source:
            result = Evaluation(infer(source, options, args.model), args.model or DEFAULT, settings)
        if args.test:
            with open_source(args.test, args.encoding) as source:
                result.test_on(match(result.model, source, options, "test"))
        else:
            result.cross_validate(args.folds, args.seed)
        if page:
            from .report import report

            page.write(report(result))
    if not (args.report and is_standard_output(args.report)):
        print(json.dumps(result.figures, indent=2) if args.json else as_text(result))
    return 0


def as_text(result: Evaluation) -> str:
    classes, counts = result.classes, result.figures["confusion_matrix"]
    confusion = [
        ["true \\ predicted", *(shorten(label, max(5, 80 // len(classes))) for label in classes)]
    ]
    confusion += [[shorten(label), *map(str, row)] for label, row in zip(classes, counts)]
    figures = [(name, f"{figure:<6}  {meaning}") for name, figure, meaning in headline(result)]
    every_table = [*(rows for _, rows in tables(result, classes)), confusion]
    lines = (aligned([[*map(printable, row), ""] for row in rows]) for rows in every_table)
    return "\n\n".join([facts(summary(result)), facts(figures), *map("\n".join, lines)])
