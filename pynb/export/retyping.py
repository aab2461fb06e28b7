"""What a category may have become, once its table is loaded into a database.

The loader gives each column a type, and a cell's text is then that type's way to write it:

    In training           In the database
    02139                 2139
    2.50                  2.5, or 2.500
    Y                     true, or 1
    2024-01-31T09:30      2024-01-31 09:30:00

This file is about those texts alone. sql_cells.py writes the query that looks for them.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..cli.table.cells import YES_NO

NUMBER = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"
# What loading a table can turn into a boolean.
BOOLEAN_WORDS = {**YES_NO, "t": 1.0, "f": 0.0, "on": 1.0, "off": 0.0}
BOOLEAN_DIGITS = {"1": 1.0, "0": 0.0}

LogsByText = dict[str, str]  # for each text, the SQL that gives its log in class k


class Retyped(NamedTuple):
    """What loading a table may make of a column's categories."""

    logs: LogsByText  # of the texts whose logs are beyond doubt
    is_one_to_one: bool  # whether all are


def has_digit(category: str) -> bool:
    return re.search("[0-9]", category) is not None


def may_be_retyped(category: str) -> bool:
    """Whether loading could take it for a number, a date, a boolean or the like."""
    return has_digit(category) or category.lower() in BOOLEAN_WORDS


def after_loading(logs: LogsByText) -> Retyped:
    """A text that could have come from categories with different logs is left out.

    >>> after_loading({"07": "a", "7": "b", "08": "c"})
    Retyped(logs={'07': 'a', '08': 'c', '8': 'c'}, is_one_to_one=False)
    """
    are_booleans = all(category.lower() in BOOLEAN_WORDS for category in logs)
    possible_logs: dict[str, set[str]] = {}
    for category, log in logs.items():
        for spelling in retyped_spellings(category, are_booleans):
            possible_logs.setdefault(without_zeros(spelling), set()).add(log)
    clear = {}
    for text in sorted(possible_logs):
        if len(possible_logs[text]) == 1:
            [clear[text]] = possible_logs[text]
    return Retyped(clear, is_one_to_one=len(clear) == len(possible_logs))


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
        spellings.add(f"{float(category) + 0.0:.15g}")  # Adding 0 makes 0 of -0.
    return spellings


def without_zeros(text: str) -> str:
    """A number's text without the zeros that its type may add: 2.50 is 2.5, and 2.0 is 2."""
    return text.rstrip("0").rstrip(".") if "." in text else text
