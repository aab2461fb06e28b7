"""A model's schema placed on a new table. The model says what to expect, even of a single row."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import zip_longest

from ...classifier import Classifier
from ...errors import PynbError, shown
from ...hints import Row
from ..output import plural, some_of
from . import Options
from .cells import fold, fold_name
from .columns import Categories, Column, Counts, Empty, Numbers
from .delimiter import UNDIVIDED
from .examples import learn_categories
from .header import has_header_by_model
from .infer import new_columns
from .layout import MOST_TITLES
from .marks import decimal_mark, mark_still_holds, marks_shown
from .reading import Reading
from .rows import Record
from .schema import Schema, schema_of
from .source import Source, open_source
from .survey import Profile, profile_of, survey_table
from .table import Expected, Table

SHARE_OF_NEW_LABELS = 0.1  # A column with fewer unknown cells than this holds the model's classes.


def rows_for(model: Classifier, path: str) -> list[Row]:
    """A table's rows as the model takes them, read as `pynb predict` reads them without options."""
    with open_source(path, "utf-8") as source:
        reading = match(model, source, Options())
        return [row for _, rows, _ in reading.blocks(model) for row in rows]


def match(model: Classifier, source: Source, options: Options) -> Reading:
    """Rows to predict. The table is read only once, so its first rows show its decimal marks."""
    schema, table = _place(model, source, options)
    _settle_marks(schema, table, _profiles_of_head(table))
    return Reading(table, schema)


def match_examples(
    model: Classifier, source: Source, options: Options, fills_empty_columns: bool = False
) -> Reading:
    """Rows with labels, to learn, forget or test on. They may bring new categories and classes."""
    schema, table = _place(model, source, options)
    if not table.width:
        return Reading(table, schema)
    if schema.target.position is None:
        raise PynbError(f"{source.name} has no column of the model's labels; give it with --target")
    findings = survey_table(table, _known_cells(schema))
    _settle_marks(schema, table, findings.profiles)
    if fills_empty_columns:
        _fill_empty_columns(schema, table, findings.profiles)
    learn_categories(table, schema, findings)
    return Reading(table, schema)


def _place(model: Classifier, source: Source, options: Options) -> tuple[Schema, Table]:
    """The model's schema, whose columns now have their positions in the table."""
    schema = schema_of(model, options.missing)
    options = options._replace(missing=schema.target.missing)
    table = Table(source, options, _expected(schema, source, options))
    if table.width:
        _place_columns(schema, table)
    return schema, table


# What to expect


def _goes_by_name(schema: Schema, options: Options) -> bool:
    return schema.header and options.header is not False


def _expected(schema: Schema, source: Source, options: Options) -> Expected:
    """A file of only the model's one column must not be split at its commas or spaces."""
    names: set[str] = set()
    if _goes_by_name(schema, options):
        names = {fold_name(column.name) for column in schema.columns}
    if len(schema.features) > 1:
        is_one_column = False
    elif names:
        is_one_column = _has_a_lone_name(source.head, names, schema.delimiter)
    else:
        is_one_column = _has_only_values(source.head, schema, options)
    return Expected(UNDIVIDED if is_one_column else schema.delimiter or ",", names)


def _has_a_lone_name(lines: list[str], names: set[str], delimiter: str) -> bool:
    """Whether a whole line is the name of a column, other than above R's row numbers.

    >>> _has_a_lone_name(["Text", "win, now"], {"text"}, ",")
    True
    """
    row_number = re.compile(rf'\s*"?\d+"?{re.escape(delimiter)}')
    had_row_names = fold_name("column 1") in names and len(names) > 1
    if had_row_names and all(map(row_number.match, lines[1:])):
        return False
    return any(fold_name(line.strip().strip('"')) in names for line in lines[:MOST_TITLES])


def _has_only_values(lines: list[str], schema: Schema, options: Options) -> bool:
    """Without names, each line is one value, unless the options or its labels show other columns.

    Only text, decimal commas and units need this. The delimiter of plain numbers is found as usual.
    """
    [column] = schema.features.values()
    has_decimal_commas = isinstance(column, Numbers) and column.decimal == ","
    is_plain_number = isinstance(column, Numbers) and not has_decimal_commas and not column.unit
    if is_plain_number or options.target or options.kinds or len(schema.columns) > 1:
        return False
    delimiters = schema.delimiter + (";|\t" if has_decimal_commas else ",;|\t")
    between_cells = re.compile(f"[{re.escape(delimiters)}]")
    labels = set(map(fold, schema.target.known))
    rows = [between_cells.split(line.replace('"', "")) for line in lines if line.strip()]
    n_labelled = sum(len(cells) > 1 and not labels.isdisjoint(map(fold, cells)) for cells in rows)
    return n_labelled < len(rows) / 2


# Where the columns are


def _place_columns(schema: Schema, table: Table) -> None:
    """Give each of the schema's columns its position in the table, and settle the header."""
    if _goes_by_name(schema, table.options):
        _place_by_name(schema, table)
    else:
        _place_in_order(schema, table)
        table.set_header(has_header_by_model(table, schema))
    _check_given_kinds(schema, table)
    if not schema.target.name and schema.target.position is not None:
        schema.target.name = table.names[schema.target.position]


def _place_by_name(schema: Schema, table: Table) -> None:
    repeats = {name: each for name, each in schema.repeats.items() if name not in table.headings}
    named = [column for column in schema.columns if column.name not in repeats]
    for column, position in zip(named, table.positions(column.name for column in named)):
        column.position = position
    _place_repeated_columns(schema.columns, repeats, table)
    positions = [column.position for column in schema.columns]
    lacking = [column.name for column in named if column.is_feature and column.position is None]
    if lacking:
        trouble = f"the model needs columns that {table.source.name} lacks: {some_of(lacking)}"
        if set(positions) == {None}:
            trouble += "; if it has no header, pass --no-header"
        raise PynbError(trouble)
    others = sorted(set(range(table.width)) - set(positions))
    if schema.target.name and not table.options.target:
        [labels] = table.positions([schema.target.name])
    else:
        labels = _find_labels(schema, table, others)
    schema.target.position = labels if labels in others else None


def _place_repeated_columns(columns: list[Column], repeats: dict[str, str], table: Table) -> None:
    """Columns that share a heading are matched in order, and any that the table lacks are empty.

    Jira heads a column `Labels` for each of a ticket's labels, so one month's export may have
    three such columns, and the next month's two.
    """
    unplaced: dict[str, list[int]] = defaultdict(list)
    for name, heading in table.repeated_headings().items():
        unplaced[fold_name(heading)].append(table.names.index(name))
    for column in columns:
        if column.name in repeats:
            positions = unplaced[fold_name(repeats[column.name])]
            column.position = positions.pop(0) if positions else None


def _place_in_order(schema: Schema, table: Table) -> None:
    """The table's columns without the labels and, if too many are left, those that are ignored."""
    n_needed = len(schema.columns)
    # Trailing delimiters make no columns, unless the model needs them.
    positions = list(range(max(table.used_width, min(table.width, n_needed + 1))))
    n_named_targets = 1 if table.options.target else 0
    if len(positions) > n_needed + n_named_targets:
        given_kinds = table.given_kinds()
        positions = [each for each in positions if given_kinds.get(each) != Column.kind]
    labels = None
    if table.options.target or len(positions) == n_needed + 1:
        labels = _find_labels(schema, table, positions)
    positions = [position for position in positions if position != labels]
    if len(positions) != n_needed:
        raise PynbError(
            f"the model takes {plural(n_needed, 'column')} by position, not {len(positions)}; "
            "name a column of labels with --target, and any others with --kind COLUMN=ignore"
        )
    for column, position in zip(schema.columns, positions):
        column.position = position
    schema.target.position = labels


def _find_labels(schema: Schema, table: Table, positions: list[int]) -> int | None:
    """The column that `--target` gives, or the one of these that holds the model's classes."""
    if table.options.target:
        return table.find(table.options.target, "--target")
    columns = _by_column(table.head or [table.first])
    found = []
    for position in positions:
        fits = list(map(schema.target.fits, columns.get(position, ())))
        if fits.count(False) < SHARE_OF_NEW_LABELS * len(fits):
            found.append(position)
    if len(found) == 1:
        return found[0]
    return schema.target_position if schema.target_position in found else None


def _by_column(rows: list[Record]) -> dict[int, tuple[str, ...]]:
    return dict(enumerate(zip_longest(*(row.cells for row in rows), fillvalue="")))


def _check_given_kinds(schema: Schema, table: Table) -> None:
    """`--kind` may repeat what the model has, so that one set of options serves every command."""
    given_kinds = table.given_kinds()
    for column in schema.columns:
        if column.position not in given_kinds or isinstance(column, Empty):
            continue
        given = given_kinds[column.position]
        if given != column.kind and not (isinstance(column, Counts) and given == Numbers.kind):
            trouble = f"the model was trained with {shown(column.name)} as {column.kind}"
            raise PynbError(f"--kind: {trouble}; train a new model to change that")


# What the columns hold


def _profiles_of_head(table: Table) -> dict[int, Profile]:
    rows = table.head if table.has_header else [table.first, *table.head]
    missing = table.options.missing
    return {position: profile_of(cells, missing) for position, cells in _by_column(rows).items()}


def _known_cells(schema: Schema) -> dict[int, list[str]]:
    """The model's own categories join the survey, as they too tell whether NA is a code."""
    return {
        column.position: list(column.known) if isinstance(column, Categories) else []
        for column in [*schema.columns, schema.target]
        if column.position is not None
    }


def _settle_marks(schema: Schema, table: Table, profiles: dict[int, Profile]) -> None:
    delimiter = table.delimiter if table.width > 1 else schema.delimiter
    numeric = {
        column: profiles[column.position]
        for column in schema.columns
        if isinstance(column, Numbers) and column.position in profiles
    }
    files_marks = marks_shown(numeric.values())
    for column, profile in numeric.items():
        still_holds = mark_still_holds(column.decimal, schema.delimiter, delimiter)
        trained_mark = column.decimal if still_holds else ""
        found_mark = decimal_mark(profile, trained_mark, files_marks, delimiter)
        column.mark = table.options.decimal or found_mark


def _fill_empty_columns(schema: Schema, table: Table, profiles: dict[int, Profile]) -> None:
    """A column that has been empty so far gets its kind from this table."""
    for old in list(schema.columns):
        if isinstance(old, Empty) and old.position is not None:
            [new] = new_columns(table, {old.position: profiles[old.position]}, None)
            schema.replace(old, new)
