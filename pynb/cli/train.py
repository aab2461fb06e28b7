"""`pynb train`: fit a model on a table of any length, or update a saved one, and save it."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack

from ..classifier import Classifier
from ..errors import PynbError
from ..fitted import Fitted
from ..store.files import is_stream
from ..store.saving import dumps
from .arguments import add_shared_arguments, options_and_settings
from .models import DEFAULT, Settings, load_model, name_of, new_model
from .output import Fact, facts, is_standard_output, writing
from .table import Options
from .table.infer import infer
from .table.match import match_examples
from .table.reading import Reading
from .table.source import Source, open_source

EXAMPLES = """\
examples:
  pynb train january.csv --target account -o model.json
  pynb train february.csv --update model.json -o model.json
  pynb train mistakes.csv --update model.json --forget -o model.json"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("-o", "--output", metavar="MODEL.json", required=True, help="where to save the model")
    add("--update", metavar="MODEL.json", help="start from this saved model, and add the table")
    change = parser.add_mutually_exclusive_group()
    change.add_argument(
        "--forget", action="store_true", help="with --update, unlearn the table's rows instead"
    )
    change.add_argument(
        "--fade",
        metavar="F",
        type=float,
        help="with --update, first make all earlier rows count F times as much, such as 0.9",
    )
    add(
        "--keep",
        metavar="N",
        type=int,
        help="keep only the N most telling words, and at most N categories in each column",
    )
    add_shared_arguments(parser)


def run(args: Namespace) -> int:
    _check_options(args)
    options, settings = options_and_settings(args)
    with ExitStack() as stack:
        if args.update and args.output != "-" and not is_stream(args.output):
            from .lock import locked  # Some Pythons cannot lock files, and can still train.

            stack.enter_context(locked(args.output))
        file = stack.enter_context(writing(args.output, args.data))
        source = stack.enter_context(open_source(args.data, args.encoding))
        if args.update:
            model, reading = _update(args, source, options, settings)
        else:
            model, reading = _fit(args.model, source, options, settings)
        _ = model.class_prior_  # Refuse priors that do not match the classes, as predicting would.
        to_save = model if args.keep is None else model.pruned(args.keep)
        is_from_python = args.update and "table" not in model.metadata_
        if not is_from_python:  # Such a model is not tied to the layout of any one table.
            reading.schema.save_in(to_save)
        file.write(dumps(to_save))
    summary = facts([*reading.summary(), *_what_was_done(model, args)])
    print(summary, file=sys.stderr if is_standard_output(args.output) else sys.stdout)
    return 0


def _check_options(args: Namespace) -> None:
    if args.forget and not args.update:
        raise PynbError("--forget needs --update MODEL.json, the model that learned these rows")
    if args.fade is not None and not args.update:
        raise PynbError("--fade needs --update MODEL.json, the model whose rows are to count less")
    if args.fade is not None and not 0 < args.fade <= 1:
        raise PynbError(f"--fade must be above 0 and at most 1, such as 0.9, not {args.fade:g}")
    if args.keep is not None and args.keep < 1:
        raise PynbError(f"--keep must be 1 or more, not {args.keep}")


def _fit(
    name: str | None, source: Source, options: Options, settings: Settings
) -> tuple[Classifier, Reading]:
    reading = infer(source, options, name)
    model = new_model(name or DEFAULT, settings, reading.schema.features)
    model.fit(*reading.examples(model))
    return model, reading


def _update(
    args: Namespace, source: Source, options: Options, settings: Settings
) -> tuple[Classifier, Reading]:
    model = load_model(args.update, args.model, settings)
    reading = match_examples(model, source, options, fills_empty_columns=not args.forget)
    if args.fade is not None:
        model.fade(args.fade)
    if not reading.table.has_rows:  # A day without transactions is no error.
        return model, reading
    if args.forget:
        _forget(model, reading)
    else:
        model = _with_room_for_new_columns(model, reading)
        model.partial_fit(*reading.examples(model))
    return model, reading


def _forget(model: Classifier, reading: Reading) -> None:
    if Fitted(model).has_faded:
        raise PynbError(
            "--forget cannot tell how much these rows still count, as the model was updated with "
            "--fade; train a new model without them, or let them fade away"
        )
    model.forget(*reading.examples(model))
    if not hasattr(model, "classes_"):
        raise PynbError(
            "--forget would leave the model no rows; delete its file, or train a new one"
        )


def _with_room_for_new_columns(model: Classifier, reading: Reading) -> Classifier:
    """A column that was empty in all earlier tables may have values in this one."""
    fitted = Fitted(model)
    n_known = len(fitted.kinds) or 1  # A model of messages reads one column.
    if len(reading.features) <= n_known:
        return model
    # Making a new model also refuses a column of a kind that this one cannot take.
    blank = new_model(name_of(model), {}, reading.schema.features)
    kinds = blank.get_params().get("kinds")
    return fitted.with_kinds(kinds) if kinds else model


def _what_was_done(model: Classifier, args: Namespace) -> Iterator[Fact]:
    steps = [name_of(model)]
    if args.fade is not None:
        steps.append(f"faded by {args.fade:g}")
    if args.update:
        verb = "forgot" if args.forget else "learned"
        steps.append(f"{verb} these rows and now has {sum(model.class_count_):,.0f}")
    steps.append(f"saved to {args.output}")
    yield "model", ", ".join(steps)
    share = Fitted(model).share_passed_over()
    if share is not None and not args.forget:
        yield "pruned", f"its vocabulary is fixed, so it passed over {share:.1%} of the words"
