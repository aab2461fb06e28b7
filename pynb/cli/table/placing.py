"""Where a model's columns and its labels are in a new table: by their names, or else in order."""

from __future__ import annotations

from collections import defaultdict
from itertools import zip_longest

from ...errors import PynbError, shown
from ..output import plural, some_of
from .cells import fold_name
from .columns import Column, Counts, Empty, Numbers
from .expected import goes_by_name
from .header import has_header_by_model
from .rows import Record
from .schema import Schema
from .table import Table

SHARE_OF_NEW_LABELS = 0.1  # A column with fewer unknown cells than this holds the model's classes.


def place_columns(schema: Schema, table: Table) -> None:
    """Give each of the schema's columns its position in the table, and settle the header."""
    if goes_by_name(schema, table.options):
        _place_by_name(schema, table)
    else:
        _place_in_order(schema, table)
        table.set_header(has_header_by_model(table, schema))
    _check_given_kinds(schema, table)
    if not schema.target.name and schema.target.position is not None:
        schema.target.name = table.names[schema.target.position]


def _place_by_name(schema: Schema, table: Table) -> None:
    """Every feature must be found. The labels may be in any column that is left over."""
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
    """Set aside the column of labels, if there is one. The rest must be the model's columns."""
    n_needed = len(schema.columns)
    positions = _positions_in_use(table, n_needed)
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


def _positions_in_use(table: Table, n_needed: int) -> list[int]:
    """The table's columns, less those that can be spared if it has more than the model needs."""
    # Empty columns on the right come from trailing delimiters, unless they may be the model's
    # columns or its labels.
    width = max(table.used_width, min(table.width, n_needed + 1))
    n_wanted = n_needed + 1 if table.options.target else n_needed
    if width <= n_wanted:  # A column that the user ignores is then one that the model ignores too.
        return list(range(width))
    given_kinds = table.given_kinds()
    return [position for position in range(width) if given_kinds.get(position) != Column.kind]


def _find_labels(schema: Schema, table: Table, positions: list[int]) -> int | None:
    """The column that `--target` gives, or the one of these that holds the model's classes."""
    if table.options.target:
        return table.find(table.options.target, "--target")
    columns = cells_by_position(table.head or [table.first])
    found = []
    for position in positions:
        fits = list(map(schema.target.fits, columns.get(position, ())))
        if fits.count(False) < SHARE_OF_NEW_LABELS * len(fits):
            found.append(position)
    if len(found) == 1:
        return found[0]
    return schema.target_position if schema.target_position in found else None


def cells_by_position(rows: list[Record]) -> dict[int, tuple[str, ...]]:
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
