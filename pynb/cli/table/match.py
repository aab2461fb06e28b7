"""A model's schema placed on a new table. The model says what to expect, however few rows there are."""

from __future__ import annotations

import re
from itertools import zip_longest
from typing import Any

from ...classifier import Classifier
from ...errors import PynbError, shown
from ..output import plural, some_of
from . import Options, Table
from .cells import fold, fold_name
from .columns import Counts, Empty, Numbers, verdicts
from .infer import learn, new_columns, settle_marks
from .reading import Reading
from .rows import UNDIVIDED
from .schema import Schema, schema_of
from .source import Source, open_source
from .survey import Profile, Survey


def rows_for(model: Classifier, path: str) -> list[Any]:
    """A table's rows as the model takes them, read as `pynb predict` reads them without options."""
    with open_source(path, "utf-8") as source:
        return [row for _, rows, _ in match(model, source, Options()).blocks(model) for row in rows]


def match(model: Classifier, source: Source, options: Options, purpose: str = "predict") -> Reading:
    """The purpose is to "predict", "test", "learn" or "forget".

    To predict, the table is read once, and its first rows show its decimal marks. Otherwise it has labels,
    and may bring new categories and classes. To learn, it may also fill a column that was empty.
    """
    schema = schema_of(model, options.missing)
    table, missing = _placed(schema, source, options), schema.target.missing
    placed = {c.position: c for c in [*schema.columns, schema.target] if c.position is not None}
    if purpose == "predict":
        head = zip_longest(*[table.first][table.has_header :], *table.head, fillvalue="")
        profiles = {
            j: Profile(Survey(cells), missing) for j, cells in enumerate(head) if j in placed
        }
    elif schema.target.position is None:
        raise PynbError(f"{source.name} has no column of the model's labels; give it with --target")
    else:  # The model's own categories also tell whether NA is a code.
        profiles = table.profiles(
            {j: list(getattr(column, "known", ())) for j, column in placed.items()}
        )
    # After a change between commas and semicolons, the file's own numbers must show their mark.
    delimiter = table.delimiter if table.width > 1 else schema.delimiter
    for column in (column for column in schema.columns if isinstance(column, Numbers)):
        is_other = delimiter != schema.delimiter and delimiter + column.decimal in (";.", ",,")
        column.mark = "" if is_other else column.decimal
    settle_marks(table, schema.columns, profiles, delimiter)
    for j, old in placed.items():
        if isinstance(old, Empty) and purpose == "learn":
            [new] = new_columns(table, {j: profiles[j]}, None)
            schema.columns[schema.columns.index(old)], new.name = new, old.name
            schema.features.update({new.name: new} if new.is_feature else {})
    if purpose != "predict":
        learn(table, schema, profiles)
    return Reading(table, schema)


def _placed(schema: Schema, source: Source, options: Options) -> Table:
    """The table, with its header settled, once each of the schema's columns has its position in it."""
    names = {
        fold_name(c.name) for c in schema.columns if schema.header and options.header is not False
    }
    is_bare = len(schema.features) == 1 and _is_bare(schema, source.head, names, options)
    options = options._replace(missing=schema.target.missing)
    table = Table(source, options, UNDIVIDED if is_bare else schema.delimiter or ",", names)
    positions = _by_name(schema, table) if names else _in_order(schema, table)
    for column, position in zip([*schema.columns, schema.target], positions):
        column.position = position
    if not names:
        table.set_header(_is_header(schema, table) if options.header is None else options.header)
    given = table.given_kinds()
    for column in (c for c in schema.columns if c.position in given and not isinstance(c, Empty)):
        if given[column.position or 0] not in (
            column.kind,
            Numbers.kind * isinstance(column, Counts),
        ):
            raise PynbError(
                f"--kind: the model was trained with {shown(column.name)} as {column.kind}"
            )
    schema.target.name = schema.target.name or table.names[schema.target.position or 0]
    return table


def _is_bare(schema: Schema, head: list[str], names: set[str], options: Options) -> bool:
    """Whether the file has only the model's one column, not to be split at its commas, marks or units."""
    if names:
        row_name = re.compile(rf'\s*"?\d+"?{re.escape(schema.delimiter)}')
        has_row_names = "column1" in names and len(names) > 1 and all(map(row_name.match, head[1:]))
        return not has_row_names and any(
            fold_name(line.strip().strip('"')) in names for line in head[:20]
        )
    [column] = schema.features.values()
    has_commas = isinstance(column, Numbers) and column.decimal == ","
    between = re.escape((";|\t" if has_commas else ",;|\t") + schema.delimiter)
    labels = set(map(fold, schema.target.known))
    split = [re.split(f"[{between}]", line.replace('"', "")) for line in head if line.strip()]
    labelled = sum(len(cells) > 1 and not labels.isdisjoint(map(fold, cells)) for cells in split)
    has_others = (
        options.target or options.kinds or len(schema.columns) > 1 or labelled >= len(split) / 2
    )
    return not has_others and (not isinstance(column, Numbers) or has_commas or bool(column.unit))


def _by_name(schema: Schema, table: Table) -> list[int | None]:
    """The positions of the columns, and then of the labels."""
    *positions, target = table.positions(column.name for column in [*schema.columns, schema.target])
    if lacking := some_of(
        [c.name for c, j in zip(schema.columns, positions) if c.is_feature and j is None]
    ):
        advice = "; if it has no header, pass --no-header" if set(positions) == {None} else ""
        raise PynbError(
            f"the model needs columns that {table.source.name} lacks: {lacking}{advice}"
        )
    others = sorted({*range(table.width)}.difference(positions))
    if table.options.target or not schema.target.name:
        target = _find_labels(schema, table, others)
    return [*positions, target if target in others else None]


def _in_order(schema: Schema, table: Table) -> list[int | None]:
    """The table's columns less the labels and, if that leaves too many, those that `--kind` ignores."""
    needed, given, is_named = len(schema.columns), table.given_kinds(), bool(table.options.target)
    positions = list(range(max(table.used_width, min(table.width, needed + 1))))
    if len(positions) > needed + is_named:
        positions = [j for j in positions if given.get(j) != "ignore"]
    target = (
        _find_labels(schema, table, positions) if is_named or len(positions) == needed + 1 else None
    )
    if (n_found := len(positions) - (target in positions)) != needed:
        advice = "name a column of labels with --target, and any others with --kind COLUMN=ignore"
        raise PynbError(
            f"the model takes {plural(needed, 'column')} by position, not {n_found}; {advice}"
        )
    return [*(j for j in positions if j != target), target]


def _find_labels(schema: Schema, table: Table, positions: list[int]) -> int | None:
    """The column that `--target` gives, or the one that holds the model's classes."""
    if table.options.target:
        return table.find(table.options.target, "--target")
    columns = enumerate(zip_longest(*table.head or [table.first], fillvalue=""))
    misfits = {
        j: list(map(schema.target.fits, cells)).count(False) / len(cells) for j, cells in columns
    }
    found = [j for j in positions if misfits.get(j, 1) < 0.1]
    return (
        found[0]
        if len(found) == 1
        else usual
        if (usual := schema.target_position) in found
        else None
    )


def _is_header(schema: Schema, table: Table) -> bool:
    """For a model without names, the first row is data unless nothing in it fits."""
    fits = verdicts([*schema.features.values(), schema.target], table.first)
    # One stray word among numbers is a header only where the model does not know that it had none.
    words = sum(isinstance(column, Numbers) and not fits[column] for column in fits)
    is_name = fits.get(schema.target) is False or words > (schema.target_position is not None)
    is_short = all(len(cell.split()) <= 4 for cell in table.first)
    return bool(table.head) and table.decide_header(
        not fits or any(fits.values()), is_name and is_short
    )
