"""What a model expects of a new table: its names, and whether its lines are to be split at all.

A model of one column may be given a plain list, with a message or a number on each line. In
`win, now` or `1,5` the comma then belongs to the value. But the same model may be given a table
that has other columns too, so the file's first lines must show which it is.
"""

from __future__ import annotations

import re

from . import Options
from .cells import fold, fold_name
from .columns import Numbers
from .delimiter import UNDIVIDED
from .layout import MOST_TITLES
from .schema import Schema
from .source import Source
from .table import Expected


def goes_by_name(schema: Schema, options: Options) -> bool:
    return schema.header and options.header is not False


def expected_by(schema: Schema, source: Source, options: Options) -> Expected:
    """A file of only the model's one column must not be split at its commas or spaces."""
    names: set[str] = set()
    if goes_by_name(schema, options):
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
    # R leaves its column of row numbers without a name, so a header of one name is of two columns.
    had_row_names = fold_name("column 1") in names and len(names) > 1
    if had_row_names and all(map(row_number.match, lines[1:])):
        return False
    return any(fold_name(line.strip().strip('"')) in names for line in lines[:MOST_TITLES])


def _has_only_values(lines: list[str], schema: Schema, options: Options) -> bool:
    """Without names, each line is one value, unless something shows that there are more columns."""
    if options.target or options.kinds or len(schema.columns) > 1:
        return False
    [column] = schema.features.values()
    delimiters = ",;|\t"
    if isinstance(column, Numbers):
        if column.decimal == ",":
            delimiters = ";|\t"
        elif not column.unit:  # No plain number holds a delimiter, so that is found as usual.
            return False
    labels = set(map(fold, schema.target.known))
    filled = [line for line in lines if line.strip()]
    n_labelled = sum(_has_a_label(line, labels, schema.delimiter + delimiters) for line in filled)
    return n_labelled < len(filled) / 2


def _has_a_label(line: str, labels: set[str], delimiters: str) -> bool:
    """Whether one of the model's labels stands beside something else.

    >>> [_has_a_label(line, {"spam"}, ",;") for line in ("win now;spam", "win, now", "spam")]
    [True, False, False]
    """
    cells = re.split(f"[{re.escape(delimiters)}]", line.replace('"', ""))
    return len(cells) > 1 and any(fold(cell) in labels for cell in cells)
