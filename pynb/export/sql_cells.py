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
from .sql_syntax import by_database, case, is_in, number
from .table_rules import TableRules

NUMBER = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"
NOT_A_NUMBER = "1e308"  # too large to pass any check of a cell
BOOLEANS = {"true": 1.0, "false": 0.0}  # as DuckDB and PostgreSQL write them
# What loading a table can turn into a boolean.
BOOLEAN_WORDS = {**YES_NO, "t": 1.0, "f": 0.0, "on": 1.0, "off": 0.0}
BOOLEAN_DIGITS = {"1": 1.0, "0": 0.0}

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
    """A cell as a double, or NULL if it is missing, or NOT_A_NUMBER."""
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


class Retyped(NamedTuple):
    """What loading a table may make of a column's categories."""

    logs: dict[str, str]  # by each text that can have come from only one category
    is_one_to_one: bool  # whether every text can


class CategoryCell(NamedTuple):
    """How the query reads a column of categories."""

    key: str  # an expression, which is NULL for a missing cell
    logs: dict[str, str]  # for each key of a known category, an expression
    may_be_in_doubt: bool


def category_cell(
    cell: str, logs: dict[str, str], sort: str, blanks: Collection[str], is_trimmed: bool
) -> CategoryCell:
    """How to find a cell among a column's categories.

    logs: for each category, an expression for its log in class k.
    sort: "text" or "numbers" if all the categories are.
    blanks: the texts that stand for a gap.
    is_trimmed: whether spaces round a cell do not count, as after `pynb train`.
    """
    text = f"trim(CAST({cell} AS TEXT))" if is_trimmed else f"CAST({cell} AS TEXT)"
    as_text = f"'{AS_TEXT}' || {text}"  # The || also drops SQLite's COLLATE NOCASE.
    keys = {AS_TEXT + category: each for category, each in logs.items()}
    arms = [f"WHEN {cell} IS NULL THEN NULL"]
    if blanks:
        is_blank = is_in(as_text, [AS_TEXT + blank for blank in blanks])
        arms.append(f"WHEN {is_blank} THEN NULL")
    if not any(may_be_retyped(category) for category in logs):
        key = case([*arms, f"ELSE {as_text}"]) if blanks else as_text
        return CategoryCell(key, keys, may_be_in_doubt=False)

    retyped = after_loading(logs)
    keys |= {RETYPED + spelling: each for spelling, each in retyped.logs.items()}
    if sort != "numbers":
        arms.append(f"WHEN {is_text(cell)} THEN {as_text}")
    bare = sql_without_zeros(text)
    is_known = is_in(bare, retyped.logs)
    is_unseen = surely_unseen(cell, logs, sort) if retyped.is_one_to_one else "FALSE"
    arms.append(f"WHEN {is_known}\nOR {is_unseen}\nTHEN '{RETYPED}' || {bare}")
    arms.append(f"ELSE '{IN_DOUBT}'")
    return CategoryCell(case(arms), keys, may_be_in_doubt=True)


def has_digit(category: str) -> bool:
    return re.search("[0-9]", category) is not None


def may_be_retyped(category: str) -> bool:
    """Whether loading could take it for a number, a date, a boolean or the like."""
    return has_digit(category) or category.lower() in BOOLEAN_WORDS


def after_loading(logs: dict[str, str]) -> Retyped:
    """A text that could have come from categories with different logs is left out."""
    are_booleans = all(category.lower() in BOOLEAN_WORDS for category in logs)
    found: dict[str, set[str]] = {}
    for category, each in logs.items():
        for spelling in retyped_spellings(category, are_booleans):
            found.setdefault(without_zeros(spelling), set()).add(each)
    clear = {text: found[text].pop() for text in sorted(found) if len(found[text]) == 1}
    return Retyped(clear, is_one_to_one=len(clear) == len(found))


def retyped_spellings(category: str, are_booleans: bool) -> set[str]:
    """What a category's text may be, once its column has a type.

    >>> sorted(retyped_spellings("02139", False)), sorted(retyped_spellings("Y", True))
    (['02139', '2139'], ['1', 'Y', 'true'])
    """
    truth = {**BOOLEAN_WORDS, **BOOLEAN_DIGITS}.get(category.lower())
    if truth is not None:
        spellings = {category, "true" if truth else "false"}
        if are_booleans:  # SQLite's are 1 and 0.
            spellings.add(f"{truth:g}")
        return spellings
    # A UUID comes back in lower case, a timestamp without its T, and a time with seconds.
    spellings = {category, category.lower(), category.replace("T", " ")}
    if ":" in category:
        spellings.add(category + ":00")
    if re.search(NUMBER, category):
        spellings.add(f"{float(category) + 0.0:.15g}")
    return spellings


def without_zeros(text: str) -> str:
    """A number's text without the zeros that its type may add: 2.50 is 2.5, and 2.0 is 2."""
    return text.rstrip("0").rstrip(".") if "." in text else text


def sql_without_zeros(text: str) -> str:
    """The same, as an expression."""
    if_no_point = f"CASE replace({text}, '.', '') WHEN {text} THEN {text}"
    return f"{if_no_point}\nELSE rtrim(rtrim({text}, '0'), '.') END"


def surely_unseen(cell: str, categories: Collection[str], sort: str) -> str:
    """Whether a cell that matches nothing is unseen, as its type keeps every category whole."""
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
