"""The training data by column and class, and the statistics of its weighted cells."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from .arithmetic import Number


class Cell(NamedTuple):
    weight: Number
    value: Any  # a number, a category, or a message's word counts


Column = list[list[Cell]]  # the cells of each class
Table = dict[Hashable, Column]  # by the column's position or name, or by the word


def split_by_key(column: Column) -> Table:
    """From cells whose values are dicts, such as whole rows, to one column for each key."""
    table: Table = {}
    for c, cells in enumerate(column):
        for cell in cells:
            for key, value in cell.value.items():
                if key not in table:
                    table[key] = [[] for _ in column]
                table[key][c].append(Cell(cell.weight, value))
    return table


def all_cells(column: Column) -> list[Cell]:
    return [cell for cells in column for cell in cells]


def distinct_values(column: Column) -> list[Any]:
    return list(dict.fromkeys(cell.value for cell in all_cells(column)))


def total_weight(cells: list[Cell]) -> Number:
    return sum([cell.weight for cell in cells])


def weighted_sum(cells: list[Cell]) -> Number:
    return sum([cell.weight * cell.value for cell in cells])


def mean(cells: list[Cell]) -> Number:
    return weighted_sum(cells) / total_weight(cells)


def variance(cells: list[Cell]) -> Number:
    """The mean squared distance from the mean. It divides by n, whatever the conventions."""
    centre = mean(cells)
    squares: Number = sum([cell.weight * (cell.value - centre) ** 2 for cell in cells])
    return squares / total_weight(cells)


def pooled_variance(column: Column) -> Number:
    """The variance within the classes: the mean of theirs, each by its weight."""
    return mean([Cell(total_weight(cells), variance(cells)) for cells in column if cells])
