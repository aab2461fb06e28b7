"""How values and expressions are written so that SQLite, DuckDB and PostgreSQL all read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import inf, isfinite

from ..hints import Key
from ..learning.counting import EXACT_INTEGERS
from .layout import commas
from .plan import unwritable

RULED_OUT = "-1e300"  # stands for log 0
LONGEST_CHAIN = 100  # of operators, as a database allows an expression only so deep
QUOTED_OR_BREAK = re.compile("""'[^']*'|"[^"]*"|\n""")


def number(x: float) -> str:
    """With an exponent, or DuckDB would read a decimal.

    >>> number(2), number(1e-30), number(-inf)
    ('2.0e0', '1e-30', '-1e300')
    """
    if x == -inf:
        return RULED_OUT
    text = repr(float(x))
    return text if "e" in text else text + "e0"


def literal(value: Key) -> str:
    if isinstance(value, (str, tuple)):
        return in_quotes(str(value), "'")
    if type(value) is bool:
        return "TRUE" if value else "FALSE"
    if type(value) is float and isfinite(value):
        return number(value)
    if type(value) is int and abs(value) < EXACT_INTEGERS:
        return str(value)
    raise unwritable(value, "SQL")


def identifier(name: str) -> str:
    if not name:
        raise unwritable(name, "SQL")
    return in_quotes(name, '"')


def in_quotes(text: str, mark: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):  # a NUL, or half of a surrogate pair
        raise unwritable(text, "SQL")
    return mark + text.replace(mark, mark * 2) + mark


def is_in(expression: str, texts: Iterable[str]) -> str:
    listed = commas(literal(text) for text in dict.fromkeys(texts))
    return f"{expression} IN ({listed})" if listed else "FALSE"


def case(arms: Sequence[str]) -> str:
    return "\n    ".join(["CASE", *(indented(arm, 8) for arm in arms)]) + "\nEND"


def chained(terms: Sequence[str], operator: str) -> str:
    """The terms with an operator between them, and in brackets by the hundred."""
    if len(terms) <= LONGEST_CHAIN:
        return f"\n{operator} ".join(terms)
    starts = range(0, len(terms), LONGEST_CHAIN)
    groups = [f"({chained(terms[start : start + LONGEST_CHAIN], operator)})" for start in starts]
    return chained(groups, operator)


def by_database(sqlite: str, others: str) -> str:
    """Code for SQLite, and other code for DuckDB and PostgreSQL. Neither may hold a user's text.

    Comments nest in the other two, so they skip to the second `*/`. SQLite's comment ends at the
    first, and its `--` then hides the rest of the line. So this must end its line.

        The line                  /* /* */ this -- */ that
        as SQLite reads it                 this
        as the others read it                         that
    """
    return f"/* /* */ {sqlite} -- */ {others}"


def indented(code: str, spaces: int) -> str:
    """Indent all lines but the first. A line break inside quotes is data, and stays as it is."""

    def replace(found: re.Match[str]) -> str:
        return "\n" + " " * spaces if found[0] == "\n" else found[0]

    return QUOTED_OR_BREAK.sub(replace, code)
