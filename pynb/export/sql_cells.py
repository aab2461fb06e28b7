"""How the query reads a cell.

Loading a table gives its columns types that the query cannot foresee: "02139" may become 2139, and
"yes" TRUE. So each cell is read through its text, which every type has.

A category's cell becomes a *key*, which is a mark and then that text. Say the model knows "02139":

    The cell               Its key    is read as
    the text '02139'       =02139     that category
    the text '2139'        =2139      unseen, since text keeps its spelling
    the integer 2139       ~2139      that category, as loading may have made this of it
    the integer 7          ~7         unseen, since "02139" could have become no integer but 2139
    the date 2024-01-31    !          a bad row, since nobody can tell what text it was made of
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from ..cli.table.cells import YES_NO
from .retyping import NUMBER, LogsByText, after_loading, has_digit, may_be_retyped
from .sql_syntax import by_database, case, is_in, number
from .table_rules import TableRules

NOT_A_NUMBER = "1e308"  # too large to pass any check of a cell
BOOLEANS = {"true": 1.0, "false": 0.0}  # as DuckDB and PostgreSQL write them

TEXT_TYPES = ["text", "varchar", "character", "character varying", "enum"]
DOUBLE_TYPES = ["double", "double precision"]
EXACT_TYPES = [*DOUBLE_TYPES, "smallint", "integer", "bigint", "decimal", "numeric"]
# Categories of each shape, and the types that keep them whole.
FAITHFUL_TYPES = {
    r"-?\d{1,6}(\.0+)?": [*EXACT_TYPES, "real", "float"],
    r"-?\d{1,15}(\.0+)?": EXACT_TYPES,
    r"-?\d{1,11}(\.\d{1,4})?": DOUBLE_TYPES,
    r"\d{4}-\d\d-\d\d": ["date"],
}

# A category's key is one of these marks, and then its text.
AS_TEXT = "="  # The cell is text.
RETYPED = "~"  # It has another type.
IN_DOUBT = "!"  # It has another type, and may or may not have been a known category.


def number_cell(cell: str, rules: TableRules, takes_yes_no: bool) -> str:
    """A cell as a double, or NULL if it is missing, or NOT_A_NUMBER.

    To see whether it is a number, SQLite casts it and looks if it changed. The other two would
    raise an error at that, so they match its text to a pattern.
    """
    text = f"CAST({cell} AS TEXT)"
    word = f"lower(trim({text}))"
    if_number = by_database(
        f"CAST({cell} AS NUMERIC) = {cell} THEN CAST({cell} AS DOUBLE PRECISION)",
        f"{text} ~ '{NUMBER}' THEN CAST({text} AS DOUBLE PRECISION)",
    )
    is_blank = is_in(f"coalesce({word}, '')", ["", "nan", *rules.missing_words])
    words = YES_NO if takes_yes_no else BOOLEANS
    meanings = " ".join(f"WHEN '{each}' THEN {value:g}" for each, value in words.items())
    expression = case(
        [
            f"WHEN {if_number}",
            f"WHEN {is_blank} THEN NULL",
            f"ELSE CASE {word} {meanings} ELSE {NOT_A_NUMBER} END",
        ]
    )
    for missing in rules.missing_numbers:
        expression = f"nullif({expression}, {number(missing)})"
    return expression


class CategoryCell(NamedTuple):
    """How the query reads a column of categories."""

    key: str  # an expression, which is NULL for a missing cell
    logs: LogsByText  # for each key of a known category
    may_be_in_doubt: bool


def category_cell(
    cell: str, logs: LogsByText, sort: str, blanks: Collection[str], is_trimmed: bool
) -> CategoryCell:
    """How to find a cell among a column's categories.

    cell: the cell's name in the query.
    logs: those of each category.
    sort: "text" or "numbers" if all the categories are.
    blanks: the texts that stand for a gap.
    is_trimmed: whether spaces round a cell do not count, as after `pynb train`.
    """
    text = f"trim(CAST({cell} AS TEXT))" if is_trimmed else f"CAST({cell} AS TEXT)"
    text_key = f"'{AS_TEXT}' || {text}"  # The || also drops SQLite's COLLATE NOCASE.
    logs_by_key = marked(AS_TEXT, logs)
    arms = [f"WHEN {cell} IS NULL THEN NULL"]
    if blanks:
        is_blank = is_in(text_key, [AS_TEXT + blank for blank in blanks])
        arms.append(f"WHEN {is_blank} THEN NULL")

    # Categories such as "red" and "blue" stay text in any table.
    if not any(may_be_retyped(category) for category in logs):
        key = case([*arms, f"ELSE {text_key}"]) if blanks else text_key
        return CategoryCell(key, logs_by_key, may_be_in_doubt=False)

    # Others take three arms: for text, for another type whose meaning is clear, and for the rest.
    if sort != "numbers":
        arms.append(f"WHEN {is_text(cell)} THEN {text_key}")
    retyped = after_loading(logs)
    bare_text = sql_without_zeros(text)
    is_known = is_in(bare_text, retyped.logs)
    is_unseen = surely_unseen(cell, logs, sort) if retyped.is_one_to_one else "FALSE"
    arms.append(f"WHEN {is_known}\nOR {is_unseen}\nTHEN '{RETYPED}' || {bare_text}")
    arms.append(f"ELSE '{IN_DOUBT}'")
    logs_by_key |= marked(RETYPED, retyped.logs)
    return CategoryCell(case(arms), logs_by_key, may_be_in_doubt=True)


def marked(mark: str, logs: LogsByText) -> LogsByText:
    return {mark + text: log for text, log in logs.items()}


def sql_without_zeros(text: str) -> str:
    """`retyping.without_zeros`, as an expression."""
    if_no_point = f"CASE replace({text}, '.', '') WHEN {text} THEN {text}"
    return f"{if_no_point}\nELSE rtrim(rtrim({text}, '0'), '.') END"


def surely_unseen(cell: str, categories: Collection[str], sort: str) -> str:
    """Whether a cell that matches nothing is unseen, as its type keeps every category whole.

    An integer keeps the postcode 10001, so the integer 10002 is surely another. A 32-bit float
    would round the code 123456789, so there a cell that matches nothing may yet have been that.
    """
    with_digits = [category for category in categories if has_digit(category)]
    if not with_digits and sort == "text":
        return "TRUE"
    for shape, types in FAITHFUL_TYPES.items():
        if all(re.fullmatch(shape, category) for category in with_digits):
            if types == ["date"]:  # A database can be set to write dates in another order.
                return f"{has_type(cell, types)} AND substr(CAST({cell} AS TEXT), 5, 1) = '-'"
            return has_type(cell, types)
    return "FALSE"


def has_type(cell: str, types: list[str]) -> str:
    """A type goes by its bare name, so DECIMAL(9, 2) is a decimal. SQLite's `real` is a double."""
    type_name = by_database(
        f"replace(typeof({cell}), 'real', 'double')",
        f"split_part(CAST(pg_typeof({cell}) AS TEXT), '(', 1)",
    )
    return is_in(type_name + "\n", types)


def is_text(cell: str) -> str:
    """In PostgreSQL each enum is a type of its own, which the catalog lists."""
    is_enum = by_database(
        "FALSE", f"CAST(pg_typeof({cell}) AS TEXT) IN (SELECT name FROM pynb_text_types)"
    )
    return f"{has_type(cell, TEXT_TYPES)}\nOR {is_enum}\n"
