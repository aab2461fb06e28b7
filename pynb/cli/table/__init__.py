"""From a file as someone saved it to the rows that a model takes. docs/tables.md is the manual.

Each step has its module, and each rule is a function with its reason and an example.

    bytes to lines      source, formats
    lines to cells      delimiter, rows, quotes
    cells to a table    layout, table, header
    one cell            cells, numbers, dates
    one column          survey, amounts, marks, kinds, columns
    all the columns     schema, which comes from `infer` or, for a saved model, from `match`
                        (with expected and placing)
    the result          examples, reading
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Options(NamedTuple):
    """What the user says of a table. The rest is found from the file, or from the model."""

    target: str | None = None
    kinds: Sequence[tuple[str, str]] = ()  # Columns, each with its kind.
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    missing: frozenset[str] = frozenset()  # As `cells.fold` spells them.
    skip: int | None = None
    skip_footer: int = 0
