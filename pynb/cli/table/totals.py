"""A row of totals is no example. It is known by its sums, whatever it is called."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose
from typing import Any

from ...errors import PynbError
from .cells import any_quantity, is_number
from .columns import Categories, Column, Numbers

Values = Sequence[Sequence[Any]]  # A block, by column.
LAST_ROWS = 3  # Averages and the like may follow the totals.


class Totals:
    """Adds up the numbers as they pass, and then looks at the first row and the last few."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.numeric = [j for j, column in enumerate(columns) if isinstance(column, Numbers)]
        categories = {j: column.known for j, column in enumerate(columns) if isinstance(column, Categories)}
        # Classes such as 0 and 1 get added up too.
        self.coded = {
            j: {value: (any_quantity(cell) or [0])[0] for cell, value in known.items()}
            for j, known in categories.items()
            if j == len(columns) - 1 and all(map(is_number, known))
        }
        self.named = [j for j in categories if j not in self.coded]
        self.sums = [0.0] * (len(self.numeric) + len(self.coded))
        self.ends: list[tuple[Sequence[int], Values, Values]] = []

    def add(self, lines: Sequence[int], values: Values) -> None:
        numbers = [values[j] for j in self.numeric]
        numbers += [list(map(codes.get, values[j])) for j, codes in self.coded.items()]
        self.sums = [sum(filter(None, column), total) for column, total in zip(numbers, self.sums)]
        self.ends[1:] = [(lines, numbers, [values[j] for j in self.named])]

    def check(self) -> None:
        first, last = self.ends[0], self.ends[-1]
        self._check_row(*first, slice(0, 1))
        for row in range(len(last[0]))[-LAST_ROWS:]:
            self._check_row(*last, slice(row, len(last[0])))

    def _check_row(self, lines: Sequence[int], numbers: Values, names: Values, apart: slice) -> None:
        """Small numbers add up by chance, so it takes two sums that stand out, or one and an odd name."""
        row = apart.start
        filled = [(column, total) for column, total in zip(numbers, self.sums) if column[row]]
        sums = [
            column
            for column, total in filled
            if isclose(column[row], total - sum(filter(None, column[apart])), rel_tol=1e-3)
        ]
        signs = 0
        for column in sums:
            others = [abs(x) for x in [*column[:row], *column[apart.stop :]] if x]
            signs += abs(column[row]) * len(others) >= 2.5 * sum(others)
        has_odd_name = any(column[row] is None or column.count(column[row]) == 1 for column in names)
        if len(sums) >= len(filled) / 2 and signs and signs + has_odd_name >= 2:
            raise PynbError(f"line {lines[row]} is a row of totals, not an example; remove it")
