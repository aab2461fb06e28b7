"""`pynb train`: fit a model on a table of any length, or teach a saved model one more, and save it."""

import sys
from argparse import ArgumentParser, Namespace

from ..classifier import Classifier
from ..errors import PynbError
from ..store import dumps
from .arguments import add_shared_arguments, options_and_settings
from .models import DEFAULT, blank, load_model, name_of, new_model
from .output import facts, is_standard_output, writing
from .table.infer import infer
from .table.match import match
from .table.reading import Reading
from .table.source import open_source


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_arguments(parser)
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
    options, settings = options_and_settings(args)
    with writing(args.output, args.data) as file, open_source(args.data, args.encoding) as source:
        if args.update:
            model = load_model(args.update, args.model, settings)
            reading = match(model, source, options, "forget" if args.forget else "learn")
            model = _updated(model, reading, args.forget)
            n_rows = sum(model.class_count_)
            did = f"{'forgot' if args.forget else 'learned'} these rows and now has {n_rows:,.0f}, "
        else:
            reading, did = infer(source, options, args.model), ""
            model = new_model(args.model or DEFAULT, settings, reading)
            model.fit(*reading.examples(model))
        if "table" in model.metadata_ or not args.update:
            model.metadata_["table"] = reading.schema.as_json()
        _ = model.class_prior_  # Refuses priors that do not match the classes, as predicting would.
        file.write(dumps(model if args.keep is None else model.pruned(args.keep)))
    summary = [*reading.summary(), ("model", f"{name_of(model)}, {did}saved to {args.output}")]
    fixed = [
        column for column in model._fitted().columns.values() if getattr(column, "fixed", False)
    ]
    if offered := sum(column.offered for column in fixed) * (not args.forget):
        share = sum(column.passed_over for column in fixed) / offered
        summary.append(
            ("pruned", f"its vocabulary is fixed, so it passed over {share:.1%} of the words")
        )
    print(facts(summary), file=sys.stderr if is_standard_output(args.output) else sys.stdout)
    return 0


def _updated(model: Classifier, reading: Reading, forget: bool) -> Classifier:
    if len(reading.features) > (
        len(model._kinds()) or 1
    ):  # A column that was empty has values now.
        kinds = blank(name_of(model), reading.schema.features).get_params().get("kinds")
        model = model._copy({"kinds": kinds}) if kinds else model
    (model.forget if forget else model.partial_fit)(*reading.examples(model))
    if not hasattr(model, "classes_"):
        raise PynbError(
            "--forget would leave the model no rows; delete its file, or train a new one"
        )
    return model
