"""Columns that are only the label in another spelling, such as `alive` beside `survived`.

A model scores perfectly with such a column, and is of no use on new rows, which lack it.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from ...hints import Row
from ..table.reading import Examples

MOST_ROWS_OF_A_CLASS = 1_000  # More would take longer, and tell the same.
MOST_EXCEPTIONS = 0.02  # This share of a class's rows may have been mistyped or mislabelled.


def columns_that_spell_the_label(examples: Examples, n_columns: int) -> list[int]:
    """The places of the columns in which each class has one value, and no two have the same."""
    rows_by_class: dict[str, list[Row]] = defaultdict(list)
    for row, label in zip(examples.rows, examples.labels):
        rows_by_class[label].append((row,) if isinstance(row, str) else row)
    samples = [
        rows[:: math.ceil(len(rows) / MOST_ROWS_OF_A_CLASS)] for rows in rows_by_class.values()
    ]
    return [j for j in range(n_columns) if _spells_the_label(_cells_by_class(samples, j))]


def _cells_by_class(samples: list[list[Row]], column: int) -> Iterable[list[Hashable]]:
    for rows in samples:
        yield [row[column] for row in rows]


def _spells_the_label(cells_by_class: Iterable[list[Hashable]]) -> bool:
    """An empty cell is no exception. It may also be a class's value, as "no" often is.

    >>> _spells_the_label([["yes", "yes", None], [None, None]])
    True
    >>> _spells_the_label([["red", "red"], ["green", "blue"]])
    False
    """
    taken = set()
    for cells in cells_by_class:
        counts = Counter(cells)
        [(usual, _)] = counts.most_common(1)
        n_exceptions = sum(n for value, n in counts.items() if value not in (usual, None))
        if usual in taken or n_exceptions > MOST_EXCEPTIONS * len(cells):
            return False
        taken.add(usual)
    return True
