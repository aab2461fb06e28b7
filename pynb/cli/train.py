"""`pynb train`: fit a model on a table of any length, or teach a saved model one more, and save it."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..classifier import Classifier
from ..errors import PynbError
from ..store import dumps
from .models import add_model_arguments, load_model, name_of, new_model
from .output import facts, is_standard_output, writing
from .table import add_table_arguments
from .table.discover import discover
from .table.reading import Reading
from .table.recipe import follow
from .table.record import record_of
from .table.source import open_source


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)
    add_model_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL.json", required=True, help="where to save the model")
    add("--update", metavar="MODEL.json", help="a saved model, which learns this table too")
    add("--forget", action="store_true", help="with --update, unlearn this table")
    add("--keep", metavar="N", type=int, help="keep only the N most telling words or counts")


def run(args: Namespace) -> int:
    if args.forget and not args.update:
        raise PynbError("--forget needs --update MODEL.json, the model that learned these rows")
    if args.keep is not None and args.keep < 1:
        raise PynbError(f"--keep must be 1 or more, not {args.keep}")
    with writing(args.output, args.data) as file, open_source(args.data, args.encoding) as source:
        if args.update:
            model = load_model(args.update, args)
            reading = follow(model, source, args, learns=True)
            did = _update(model, reading, args.forget)
        else:
            reading, did = discover(source, args), ""
            model = _fitted(reading, args)
        _ = model.class_prior_  # Refuses priors that do not match the classes, as predicting would.
        file.write(dumps(model if args.keep is None else model.pruned(args.keep)))
    saved = ("model", f"{name_of(model)}, {did}saved to {args.output}")
    print(
        facts([*reading.summary(), saved]), file=sys.stderr if is_standard_output(args.output) else sys.stdout
    )
    return 0


def _update(model: Classifier, reading: Reading, forget: bool) -> str:
    if "table" in model.metadata_ and reading.target:  # With any spellings that --missing has added.
        model.metadata_["table"]["missing"] = sorted(reading.target.missing)
    (model.forget if forget else model.partial_fit)(*reading.examples())
    if not hasattr(model, "classes_"):
        raise PynbError("--forget would leave the model no rows; delete its file, or train a new one")
    return f"{'forgot' if forget else 'learned'} these rows and now has {sum(model.class_count_):,.0f}, "


def _fitted(reading: Reading, args: Namespace) -> Classifier:
    """One call of `fit`, as a model may tune itself on a sample of all the rows."""
    reading.keys = [column.name for column in reading.features]
    model = new_model(reading, reading.keys, args).fit(*reading.examples())
    model.metadata_["table"] = record_of(reading)
    return model
