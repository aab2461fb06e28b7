"""How `pynb train` read a model's table, as far as an exported file must know it.

An exported file takes clean cells, and refuses one such as "5%". These are the cells that it would
otherwise misread in silence: −999 for a gap, or a category in another spelling.
"""

from __future__ import annotations

from typing import NamedTuple

from ..classifier import Classifier
from ..cli.table.cells import MISSING, NO_NUMBER
from ..cli.table.columns import Categories, Counts, Numbers
from ..cli.table.schema import schema_of
from ..hints import Key

LETTER_CASES = [str.lower, str.capitalize, str.title, str.upper]


class TableRules(NamedTuple):
    """All are empty for a model that was fitted in Python. Columns go by position."""

    missing_numbers: list[float]  # that stand for a gap in a column of numbers
    missing_words: list[str]  # that do so, in lower case
    units: dict[int, str]  # of each column of numbers that had one
    spellings: dict[int, dict[str, Key]]  # for each column of categories, their other spellings
    blanks: dict[int, list[str]]  # for each column of categories, what stands for a gap


def table_rules(model: Classifier) -> TableRules:
    """From the record that `pynb train` leaves in a model's metadata."""
    if "table" not in model.metadata_:
        return TableRules([], [], {}, {}, {})
    missing_numbers: set[float] = set()
    missing_words = set(MISSING | NO_NUMBER)
    units = {}
    spellings = {}
    blanks = {}
    for position, column in enumerate(schema_of(model).features.values()):
        missing_words |= column.missing
        if isinstance(column, Categories):
            spellings[position] = other_spellings(column)
            blanks[position] = blanks_of(column)
        elif isinstance(column, Numbers) and not isinstance(column, Counts):
            missing_numbers |= column.gaps
            if column.unit:
                units[position] = column.unit
    return TableRules(sorted(missing_numbers), sorted(missing_words), units, spellings, blanks)


def other_spellings(column: Categories) -> dict[str, Key]:
    """Those that training merged, and the usual letter cases that `pynb predict` would merge."""
    candidates = {respell(known) for known in column.known for respell in LETTER_CASES}
    for merged in column.merges().values():
        candidates.update(merged)
    spellings = {}
    for spelling in sorted(candidates):
        usual = spelling if spelling in column.known else column.usual(spelling)
        category = column.known.get(usual)
        if isinstance(category, str) and category != spelling:
            spellings[spelling] = category
    return spellings


def blanks_of(column: Categories) -> list[str]:
    """NA is a gap, but not where it is a category, such as a region."""
    words = MISSING | column.missing
    candidates = {respell(word) for word in words for respell in LETTER_CASES} | {"NaN"}
    return sorted(candidates - column.known.keys())
