"""Whether a table's first row holds names or data. Where it could be either, the user must say."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...errors import PynbError
from .amounts import holds_numbers
from .cells import fold_name
from .columns import Categories, Column, Dates, Numbers, verdicts
from .numbers import is_number
from .schema import Schema
from .survey import Profile
from .table import Table

SHARE_OF_JOINS = 0.05  # Files that were joined repeat their header in fewer rows than this.
MOST_JOINS_OF_SHORT_FILES = 2
SHARE_SEEN_ONCE = 0.05  # Where more rows than this have a value of their own, a new one is usual.
LONGEST_NAME = 4  # words
_YEAR = re.compile(r"(19|20)\d\d")


def witness(profile: Profile, position: int, least_count: int = 1) -> Column:
    """A column whose `fits` tells whether a cell is like the surveyed ones.

    A category is one of theirs if it came at least `least_count` times.
    """
    if profile.has_dates:
        return Dates("", position, profile.missing)
    if holds_numbers(profile):
        return Numbers("", position, profile.missing, profile.unit)
    n_seen_once = list(profile.counts.values()).count(1)
    new_values_are_usual = (
        not profile.is_whole
        or profile.n_values == profile.size
        or n_seen_once > max(least_count, SHARE_SEEN_ONCE * profile.size)
    )
    if new_values_are_usual:
        return Column("", position, profile.missing)
    categories = Categories("", position, profile.missing, has_codes=False)
    categories.know(cell for cell, count in profile.counts.items() if count >= least_count)
    return categories


def has_header_by_rows(table: Table, profiles: Mapping[int, Profile]) -> bool:
    """For a new table: the first row is the header if it does not fit the rows below it.

    Above `1.5,red` and `2.5,red`, the row `size,colour` is a header and `3.5,red` is data.
    `3.5,pink` could be either.
    """
    if table.options.header is not None:
        return table.options.header
    cells = table.first.cells
    witnesses = [witness(profile, position) for position, profile in profiles.items()]
    found = verdicts(witnesses, cells)
    numeric = [column for column in found if isinstance(column, Numbers)]
    numbers_fit = all(found[column] for column in numeric)
    is_common_row = numbers_fit and table.n_repeats > SHARE_OF_JOINS * profiles[0].survey.n_cells
    is_surely_a_row = is_common_row and table.n_repeats > MOST_JOINS_OF_SHORT_FILES
    if _names_the_target(table) and not is_surely_a_row:
        return True
    has_date = any(fits for column, fits in found.items() if isinstance(column, Dates))
    n_fits = sum(found.values())
    all_fit = bool(found) and n_fits == len(found)
    # Numbers alone are not enough, as names may be years.
    most_fit = numbers_fit and n_fits > max(len(numeric), len(found) / 2)
    if is_common_row or all_fit or most_fit or (has_date and numbers_fit):
        return _data_unless_numbering(table)
    are_years = all(_YEAR.fullmatch(cells[column.position or 0]) for column in numeric)
    few_fit = n_fits == 0 or n_fits < len(found) / 2
    if few_fit and (are_years or not numbers_fit):
        return True
    raise _cannot_tell(table)


def has_header_by_model(table: Table, schema: Schema) -> bool:
    """For a model without names: the first row is data unless nothing in it fits the model.

    A row to predict may well hold a new category, and must not be lost for it.
    """
    if table.options.header is not None:
        return table.options.header
    if not table.head:
        return False
    found = verdicts([*schema.features.values(), schema.target], table.first.cells)
    if not found or any(found.values()):
        return _data_unless_numbering(table)
    n_words_for_numbers = sum(isinstance(column, Numbers) for column in found)
    # Where the model's own table had no header, one word may be a stray one.
    most_stray_words = 0 if schema.target_position is None else 1
    has_names = schema.target in found or n_words_for_numbers > most_stray_words
    if has_names and all(len(cell.split()) <= LONGEST_NAME for cell in table.first.cells):
        return True
    raise _cannot_tell(table)


def _names_the_target(table: Table) -> bool:
    names = {fold_name(cell) for cell in table.first.cells if cell and not is_number(cell)}
    return table.options.target is not None and fold_name(table.options.target) in names


def _data_unless_numbering(table: Table) -> bool:
    """A row of 0, 1, 2 may be the header that pandas gives to columns without names."""
    numbering = [str(position) for position in range(table.width)]
    if table.width > 2 and table.first.cells == numbering:
        raise _cannot_tell(table)
    return False


def _cannot_tell(table: Table) -> PynbError:
    line = table.first.line
    advice = "pass --header or --no-header" + table.advice(line)
    return PynbError(f"cannot tell whether line {line} is a header; {advice}")
