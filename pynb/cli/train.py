"""`pynb train`: fit a model on a table of any length, and save it."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from .. import TextNB
from ..store import dumps
from .examples import Examples, add_table_arguments
from .output import facts, writing
from .recipe import recipe_of
from .table import open_table


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument("-o", "--output", metavar="MODEL.json", required=True, help="where to save the model")


def run(args: Namespace) -> int:
    with writing(args.output, args.data) as file, open_table(args, [args.target]) as table:
        examples = Examples(table, args)
        names = [column.name for column in examples.features]
        model = examples.new_model(names)
        for count, (rows, labels) in enumerate(examples.blocks()):
            if count == 0 and not isinstance(model, TextNB):  # Once it has the names, plain rows are quicker.
                rows = [dict(zip(names, row)) for row in rows]
            model.partial_fit(rows, labels)
        model.metadata_.update(recipe_of(examples))
        file.write(dumps(model))
    saved = ("model", f"{examples.model_name}, saved to {args.output}")
    print(facts([*examples.summary(), saved]), file=sys.stderr if args.output == "-" else sys.stdout)
    return 0
