"""A model's schema placed on a new table. The model says what to expect, even of a single row.

It takes three steps: expected.py says how to split the lines, placing.py finds each of the model's
columns, and this file settles what differs from one table to the next, such as the decimal marks.
"""

from __future__ import annotations

from ...classifier import Classifier
from ...errors import PynbError
from ...hints import Row
from . import Options
from .columns import Categories, Empty, Numbers
from .examples import learn_categories
from .expected import expected_by
from .infer import new_columns
from .marks import decimal_mark, mark_still_holds, marks_shown
from .placing import cells_by_position, place_columns
from .reading import Reading
from .schema import Schema, schema_of
from .source import Source, open_source
from .survey import Profile, profile_of, survey_table
from .table import Table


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
    table = Table(source, options, expected_by(schema, source, options))
    if table.width:
        place_columns(schema, table)
    return schema, table


def _profiles_of_head(table: Table) -> dict[int, Profile]:
    rows = table.head if table.has_header else [table.first, *table.head]
    missing = table.options.missing
    columns = cells_by_position(rows)
    return {position: profile_of(cells, missing) for position, cells in columns.items()}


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
