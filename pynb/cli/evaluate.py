"""`pynb evaluate`: how well a model predicts rows that it has not seen."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from ..errors import PynbError
from .arguments import add_shared_arguments, options_and_settings
from .evaluation import Evaluation, Experiment
from .evaluation.figures import figures_of
from .evaluation.trials import DEFAULT_FOLDS
from .evaluation.wording import as_text
from .models import DEFAULT
from .output import is_standard_output, writing
from .table.infer import infer
from .table.match import match_examples
from .table.source import open_source

LARGEST_SEED = 2**32 - 1  # as in NumPy
EXAMPLES = """\
examples:
  pynb evaluate penguins.csv --target species --report penguins.html
  pynb evaluate 2023.csv --target account --test 2024.csv

If a column of dates shows that the rows are in time order, each stretch of rows
is predicted from the earlier ones. Otherwise the rows are shuffled into folds,
and each fold is predicted from the others."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("--report", metavar="FILE.html", help="also write a page with pictures and mistakes")
    add("--json", action="store_true", help="print the figures as JSON")
    method = parser.add_mutually_exclusive_group()
    method.add_argument(
        "--test", metavar="FILE", help="learn the whole table, and test on this second one"
    )
    method.add_argument(
        "--shuffle", action="store_true", help="use shuffled folds even on rows in time order"
    )
    add(
        "--folds",
        metavar="N",
        type=int,
        help=f"how many folds, or stretches of time, to test on (default: {DEFAULT_FOLDS})",
    )
    add(
        "--seed",
        metavar="N",
        type=int,
        default=0,
        help="the random seed that shuffles the rows into folds (default: 0)",
    )
    add_shared_arguments(parser)


def run(args: Namespace) -> int:
    if args.data == args.test:
        raise PynbError("--test needs another table than the one that the model learns")
    if not 0 <= args.seed <= LARGEST_SEED:
        raise PynbError(f"--seed must be from 0 to {LARGEST_SEED:,}, not {args.seed}")
    # The page is opened first, so that a bad path is refused before the work.
    with writing(args.report, args.data, args.test) if args.report else nullcontext() as page:
        evaluation = _evaluate(args)
        figures = figures_of(evaluation)
        if page:
            from .report import report

            page.write(report(evaluation, figures))
    if not (args.report and is_standard_output(args.report)):
        print(json.dumps(figures, indent=2) if args.json else as_text(evaluation, figures))
    return 0


def _evaluate(args: Namespace) -> Evaluation:
    options, settings = options_and_settings(args)
    with open_source(args.data, args.encoding) as source:
        experiment = Experiment(infer(source, options, args.model), args.model or DEFAULT, settings)
    if args.test:
        with open_source(args.test, args.encoding) as source:
            return experiment.test_on_table(match_examples(experiment.model, source, options))
    time_order = experiment.examples.time_order
    if time_order and not args.shuffle:
        return experiment.test_on_later_rows(time_order, args.folds)
    return experiment.test_on_folds(args.folds, args.seed)
