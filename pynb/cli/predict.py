"""`pynb predict`: one line of CSV for each row of a table, in the same order."""

from __future__ import annotations

import csv
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from .. import TextNB
from ..classifier.explanation import printable
from ..errors import PynbError, shown
from ..store import loads
from .cells import Profile, fold, is_number
from .columns import describe, settle_spellings
from .examples import MODELS, add_table_arguments, given_kinds, read_rows
from .output import facts, plural, shorten, some_of, writing
from .recipe import Recipe
from .table import Table, open_table, unsure_of_header

REASONS_SHOWN = 3
# Spreadsheets in many countries start a new cell at a semicolon.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-+=@].)""")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model_file", metavar="MODEL.json", help="from `pynb train`, or from `pynb.save`")
    add("--proba", action="store_true", help="add each class's probability")
    add("--explain", action="store_true", help="add the strongest evidence for each prediction")
    add(
        "-o",
        "--output",
        metavar="FILE",
        default="-",
        help="where to write the CSV (default: standard output)",
    )
    add_table_arguments(parser)


def run(args: Namespace) -> int:
    with open(args.model_file, "rb") as saved:
        model = loads(saved.read())
        metadata = model.metadata_
    if args.model and not (
        isinstance(model, MODELS[args.model]) or args.model == model.get_params().get("kind")
    ):
        raise PynbError(f"--model {args.model}: {args.model_file} holds a {type(model).__name__}")
    recipe = Recipe(model, metadata)
    if not recipe.named and len(recipe.columns) == 1:  # Bare messages must not be split at their commas.
        args.delimiter = args.delimiter or recipe.delimiter
    names = [column.name for column in recipe.columns] if recipe.named else []
    with (
        writing(args.output, args.data, args.model_file) as file,
        open_table(args, names or [args.target], 0 if recipe.named else len(recipe.columns) + 1) as table,
    ):
        match_columns(table, recipe, model.classes_, args)
        n_rows = write_predictions(csv.writer(file, lineterminator="\n"), table, recipe, model, args)
    summary = [("table", f"{table.source}: {plural(n_rows, 'row')}"), ("layout", table.layout())]
    summary += describe(recipe.features)
    if unseen := [f"{column.name}={column.unseen}" for column in recipe.features if column.unseen]:
        summary.append(
            ("caution", f"categories not seen in training tell nothing, such as {some_of(unseen)}")
        )
    print(facts(summary), file=sys.stderr)
    return 0


def match_columns(table: Table, recipe: Recipe, classes: list[Any], args: Namespace) -> None:
    """Give each of the recipe's columns its position in this table, or -1."""
    given = given_kinds(table, args)
    if recipe.named and table.has_header:
        positions = table.positions(column.name for column in recipe.columns)
    elif recipe.named and args.header is None:
        names = some_of([column.name for column in recipe.features])
        raise PynbError(f"no header names the model's columns ({names}); for that order, pass --no-header")
    else:
        positions = [*_positions_in_order(table, recipe, given, classes, args)]
    for column, position in zip(recipe.columns, positions):
        column.position = -1 if position is None else position
        if table.delimiter != recipe.delimiter:  # Saved by another program, so perhaps with another mark.
            column.mark = ""
        if given.get(column.position, column.kind) != column.kind:
            raise PynbError(f"--kind: the model was trained with {shown(column.name)} as {column.kind}")
    lacking = [column.name for column in recipe.features if column.is_feature and column.position < 0]
    if lacking:
        raise PynbError(f"the model needs columns that {table.source} lacks: {some_of(lacking)}")
    # A few rows cannot show whether the first fits the rest, but the model's categories can.
    first = [
        fold(table.sample.columns[column.position][0]) in {*map(fold, column.categories), *table.missing}
        for column in recipe.features
        if column.categories
    ]
    if args.header is None and not table.has_header and len(first) == len(recipe.features) and not any(first):
        raise unsure_of_header(table.sample.lines[0])
    settle_spellings(
        table, recipe.features, [Profile(cells, table.missing) for cells in table.sample.columns]
    )


def _positions_in_order(
    table: Table, recipe: Recipe, given: dict[int, str], classes: list[Any], args: Namespace
) -> list[int]:
    """The table's columns less the labels and, if that leaves too many, those that `--kind` ignores."""
    positions, needed = list(range(table.width)), len(recipe.columns)
    if args.target is not None:
        positions.remove(table.find(args.target, "--target"))
    if len(positions) > needed:
        positions = [position for position in positions if given.get(position) != "ignore"]
    if len(positions) == needed + 1 and args.target is None:
        labels = {fold(str(label)) for label in classes} | table.missing
        fitting = [
            position
            for position in positions
            if sum(fold(cell) in labels for cell in table.sample.columns[position])
            > 0.9 * len(table.sample.lines)
        ]
        if recipe.target in fitting or len(fitting) == 1:
            positions.remove(recipe.target if recipe.target in fitting else fitting[0])
    if len(positions) != needed:
        raise PynbError(
            f"the model takes {plural(needed, 'column')} by position, not {len(positions)}; "
            "name a column of labels with --target, and any others with --kind COLUMN=ignore"
        )
    return positions


def write_predictions(writer: Any, table: Table, recipe: Recipe, model: Any, args: Namespace) -> int:
    classes = [inert(label) for label in model.classes_]
    identifiers = [column for column in recipe.columns if column.kind == "ignore" and column.position >= 0]
    header = ["prediction"]
    header += [f"P({label})" for label in model.classes_] if args.proba else []
    header += ["reasons"] if args.explain else []
    writer.writerow(map(inert, header + [column.name for column in identifiers]))
    n_rows = 0
    for block in table.blocks():
        rows = read_rows(block, recipe.features, model)
        if not model._fitted().columns.list_width and model._kinds():
            rows = [dict(zip(recipe.by_key, row)) for row in rows]
        try:
            posteriors = model.predict_proba(rows)
        except PynbError as error:
            raise PynbError(f"with line {block.lines[0]} as row 0: {error}") from None
        columns: list[Any] = [[classes[posterior.index(max(posterior))] for posterior in posteriors]]
        if args.proba:
            columns += zip(*posteriors)
        if args.explain:
            columns.append([inert(reasons(model, recipe, row)) for row in rows])
        columns += [map(inert, block.columns[column.position]) for column in identifiers]
        writer.writerows(zip(*columns))
        n_rows += len(rows)
    return n_rows


def reasons(model: Any, recipe: Recipe, row: Sequence[Any]) -> str:
    """The strongest evidence between the predicted class and the runner-up, as log odds."""
    why = model.explain(row)
    terms = [why.log_prior, *why.terms.values()]
    rivals = [label for label in why.log_prior if label != why.label] or [why.label]
    rival = max(rivals, key=lambda label: sum(term[label] for term in terms))
    values = {} if isinstance(model, TextNB) else dict(zip(recipe.by_key, row))

    def name(feature: Any) -> str:
        if feature in values:
            return f"{recipe.by_key[feature].name}={shorten(str(values[feature]).removesuffix('.0'))}"
        return shown(feature[1] if isinstance(feature, tuple) else feature)  # A word.

    strongest = [(name(feature), logs) for feature, logs in list(why.terms.items())[:REASONS_SHOWN]]
    odds = [
        f"{text} ({logs[why.label] - logs[rival]:+.1f})"
        for text, logs in strongest or [("only the prior", terms[0])]
    ]
    return f"over {rival}: {', '.join(odds)}"


def inert(value: Any) -> str:
    """A cell that a terminal shows, and a spreadsheet does not run.

    >>> inert("=1+1"), inert("-1.5")
    ("'=1+1", '-1.5')
    """
    text = printable(value)
    return text if is_number(text) else _FORMULA_START.sub(r"\1'", text)
