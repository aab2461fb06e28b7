"""How to read a table for a fitted model, which says what to expect however few rows there are."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from typing import Any

from ...classifier import Classifier
from ...errors import PynbError, shown
from ..output import plural, some_of
from . import Table, add_table_arguments
from .cells import NO_NUMBER, YES_NO, fold, fold_name, is_number
from .columns import Categories, Column, Counts, Numbers, YesNo
from .reading import Reading
from .record import Record
from .rows import UNDIVIDED
from .source import Source, open_source
from .survey import Profile

USUAL_MARKS = {",": ".", ";": ","}  # The decimal mark that goes with a delimiter.


def rows_for(model: Classifier, path: str) -> list[Any]:
    """A table's rows as the model takes them, read as `pynb predict` reads them without options."""
    parser = ArgumentParser()
    add_table_arguments(parser)
    args = parser.parse_args(["--", path])
    with open_source(path, args.encoding) as source:
        return [row for _, rows, _ in follow(model, source, args).blocks() for row in rows]


def follow(model: Classifier, source: Source, args: Namespace, learns: bool = False) -> Reading:
    """A model that `learns` from the table takes new categories and classes in their commonest spellings."""
    record = Record(model, args)
    names = {fold_name(column.name) for column in record.columns if record.named}
    expected = names if args.header is not False and names else None if args.header else ()
    table = Table(source, args, _delimiter(record, source.head, names, args), expected)
    _match(record, table, args)
    if table.has_dashes_on_top() and True not in _verdicts(record, table.head[0]).values():
        raise table.units_row()
    target = None if record.target.position is None else record.target
    reading = Reading(table, record.columns, record.features, target)
    keys = list(model._kinds())
    reading.suit(model, as_messages=not keys)
    reading.keys = () if model._fitted().columns.list_width else keys  # Training may have left no one order.
    sorts = (Numbers, Categories) if learns else Numbers
    wanted = {
        c.position: c for c in [*record.features, target] if isinstance(c, sorts) and c.position is not None
    }
    surveys = table.surveys(wanted)
    for position, each in wanted.items():
        if isinstance(each, Categories):  # The model's own also tell whether NA is a code.
            surveys[position].add(list(each.known))
    profiles = {j: Profile(survey, record.target.missing) for j, survey in surveys.items()}
    if table.width > 1 and table.delimiter != record.delimiter:  # Saved by another program.
        shown_marks = {mark for profile in profiles.values() for mark in profile.marks}
        for j, column in wanted.items():
            if isinstance(column, Numbers) and column.mark not in (
                "",
                USUAL_MARKS.get(table.delimiter, column.mark),
            ):
                column.mark = "".join(profiles[j].marks or shown_marks or ".,")
    reading.settle_numbers(profiles, args, table.delimiter if table.width > 1 else record.delimiter)
    if learns:
        reading.learn_spellings(profiles)
    return reading


def _delimiter(record: Record, head: list[str], names: set[str], args: Namespace) -> str:
    """Bare messages must not be split at their commas, nor numbers at their decimal mark or unit."""
    if len(record.features) > 1:
        return record.delimiter
    if names and args.header is not False:
        is_bare = any(fold_name(line.strip().strip('"')) in names for line in head[:20])
        row_name = re.compile(rf'\s*"?\d+"?{re.escape(record.delimiter)}')
        is_bare &= not ("column1" in names and len(names) > 1 and all(map(row_name.match, head[1:])))
    else:
        [column] = record.features
        mark = column.mark if isinstance(column, Numbers) else None
        between = re.escape((";|\t" if mark == "," else ",;|\t") + record.delimiter)
        labels = set(map(fold, record.target.known))
        split = [re.split(f"[{between}]", line.replace('"', "")) for line in head if line.strip()]
        labelled = sum(len(cells) > 1 and not labels.isdisjoint(map(fold, cells)) for cells in split)
        has_others = args.target or args.kind or len(record.columns) > 1 or labelled >= len(split) / 2
        is_bare = not has_others and (not isinstance(column, Numbers) or mark == "," or bool(column.unit))
    return UNDIVIDED if is_bare else record.delimiter


def _match(record: Record, table: Table, args: Namespace) -> None:
    """Settle the header, and give each column its position in this table."""
    by_name = record.named and args.header is not False
    table.set_header(by_name or bool(args.header) or not _is_data(record, table, args))
    if by_name:
        _match_names(record, table, args)
    else:
        _match_in_order(record, table, args)
    given = table.given_kinds(args)
    for column in record.columns:
        kind = given.get(-1 if column.position is None else column.position, column.kind)
        if kind != column.kind and not (isinstance(column, Counts) and kind == Numbers.kind):
            raise PynbError(f"--kind: the model was trained with {shown(column.name)} as {column.kind}")
    if record.target.position is not None:
        record.target.name = table.names[record.target.position]


def _match_names(record: Record, table: Table, args: Namespace) -> None:
    positions = table.positions(column.name for column in record.columns)
    for column, position in zip(record.columns, positions):
        column.position = position
    lacking = [column.name for column in record.features if column.is_feature and column.position is None]
    if lacking and set(positions) == {None}:
        raise PynbError(
            f"no header names the model's columns ({some_of(lacking)}); for that order, pass --no-header"
        )
    if lacking:
        raise PynbError(f"the model needs columns that {table.source.name} lacks: {some_of(lacking)}")
    others, name = sorted({*range(table.width)}.difference(positions)), args.target or record.target.name
    found = table.position(name) if name else _find_labels(record, table, others)
    record.target.position = found if found in others else None


def _match_in_order(record: Record, table: Table, args: Namespace) -> None:
    """The table's columns less the labels and, if that leaves too many, those that `--kind` ignores."""
    needed, given = len(record.columns), table.given_kinds(args)
    positions = list(range(max(table.used_width, min(table.width, needed + 1))))
    record.target.position = None if args.target is None else table.find(args.target, "--target")
    positions = [j for j in positions if j != record.target.position]
    if len(positions) > needed:
        positions = [j for j in positions if given.get(j) != "ignore"]
    if len(positions) == needed + 1 and args.target is None:
        record.target.position = _find_labels(record, table, positions)
        positions = [j for j in positions if j != record.target.position]
    if len(positions) != needed:
        raise PynbError(
            f"the model takes {plural(needed, 'column')} by position, not {len(positions)}; "
            "name a column of labels with --target, and any others with --kind COLUMN=ignore"
        )
    for column, position in zip(record.columns, positions):
        column.position = position


def _find_labels(record: Record, table: Table, positions: list[int]) -> int | None:
    """The column that holds the model's classes, if just one does or it is where it was in training."""
    rows = table.head or [table.first]
    fitting = [
        j
        for j in positions
        if sum(_knows(record.target, cells[j]) is not False for cells in rows if j < len(cells))
        > 0.9 * len(rows)
    ]
    if record.target_position in fitting:
        return int(record.target_position)
    return fitting[0] if len(fitting) == 1 else None


def _is_data(record: Record, table: Table, args: Namespace) -> bool:
    """A few rows cannot show whether the first is like the rest, but the model can."""
    if args.header is False or not table.head:
        return True
    _match_in_order(record, table, args)
    verdicts = _verdicts(record, table.first)
    if table.numbers_its_columns():
        raise table.unsure_of_header()
    if True in verdicts.values() or False not in verdicts.values():
        return True
    # One stray word among numbers is a header only where the model does not know that it had none.
    words = sum(v is False and isinstance(c, Numbers) for c, v in verdicts.items())
    is_name = verdicts.get(record.target) is False or words > (record.target_position is not None)
    if is_name and all(len(cell.split()) <= 4 for cell in table.first):
        return False
    raise table.unsure_of_header()


def _verdicts(record: Record, cells: list[str]) -> dict[Column, bool | None]:
    columns = {column.position: column for column in [*record.features, record.target]}
    return {columns[j]: _knows(columns[j], cell) for j, cell in enumerate(cells) if j in columns}


def _knows(column: Column, cell: str) -> bool | None:
    """Whether the model knows a cell for one of the column's values, where it can tell."""
    if isinstance(column, Categories) and column.usual(cell) in column.known:
        return True
    if Column.value(column, cell) is None or fold(cell) in NO_NUMBER:
        return None
    if isinstance(column, Numbers):
        return is_number(cell, column.unit or "") or (isinstance(column, YesNo) and fold(cell) in YES_NO)
    return False if isinstance(column, Categories) else None
