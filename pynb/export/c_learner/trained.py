"""How `pynb train` read the cells of the table that a model was trained on."""

from __future__ import annotations

from typing import NamedTuple

from ...classifier import Classifier
from ...cli.table.columns import Categories, Numbers
from ...cli.table.schema import schema_of
from ...hints import Key


class Reading(NamedTuple):
    gaps: list[float]  # numbers that stand for a missing cell
    units: dict[int, str]  # by the column's position
    spellings: dict[int, dict[str, Key]]  # likewise: the category for each other spelling


def reading_of(model: Classifier) -> Reading:
    reading = Reading([], {}, {})
    if "table" not in model.metadata_:
        return reading
    for position, column in enumerate(schema_of(model).features.values()):
        reading.gaps[:] = sorted(Numbers(column.name, None, column.missing).gaps)
        if isinstance(column, Numbers):
            reading.units[position] = column.unit or ""
        elif isinstance(column, Categories):
            spellings = reading.spellings[position] = dict(column.known)
            for category in column.known:
                for respell in str.lower, str.capitalize, str.title, str.upper:
                    if column.usual(respell(category)) == category:
                        spellings.setdefault(respell(category), column.known[category])
    return reading
