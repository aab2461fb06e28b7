"""Whether a table's first row holds names or data. Where it could be either, the user must say.

Each column is a *witness*, which says whether the first row's cell *fits* it: a number fits among
numbers, a date among dates, and a category where it comes again. A column of names or short
messages cannot tell, as a new value is usual there. Names do not fit, and data does.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...errors import PynbError
from .amounts import holds_numbers
from .cells import fold_name
from .columns import Categories, Column, Dates, Numbers, verdicts
from .numbers import is_number
from .schema import Schema
from .survey import Profile
from .table import Table

SHARE_OF_JOINS = 0.05  # Files that were joined repeat their header in fewer rows than this.
MOST_JOINS_OF_SHORT_FILES = 2  # A header may come again this often, however few the rows are.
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


class Fit(NamedTuple):
    """How many cells of a row are like those below them, in the columns that can tell."""

    columns: int  # that can tell
    fitting: int
    number_columns: int = 0  # among those
    fitting_numbers: int = 0
    fitting_dates: int = 0

    @property
    def numbers_fit(self) -> bool:
        """Whether no word stands above a column of numbers."""
        return self.fitting_numbers == self.number_columns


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
    fit = _count_fits(found)
    above_numbers = [cells[column.position or 0] for column in found if isinstance(column, Numbers)]
    n_rows = profiles[0].survey.n_cells
    comes_often = fit.numbers_fit and _is_too_common(table.n_repeats, n_rows)

    # The signs, from the strongest to the weakest.
    if comes_often and table.n_repeats > MOST_JOINS_OF_SHORT_FILES:
        has_header = False
    elif _names_the_target(table):
        has_header = True
    elif comes_often or _is_like_data(fit):
        has_header = False
    elif _is_like_names(fit, above_numbers):
        has_header = True
    else:
        raise _cannot_tell(table)
    if not has_header:
        _refuse_numbering(table)
    return has_header


def _count_fits(found: dict[Column, bool]) -> Fit:
    numbers = [fits for column, fits in found.items() if isinstance(column, Numbers)]
    dates = [fits for column, fits in found.items() if isinstance(column, Dates)]
    return Fit(len(found), sum(found.values()), len(numbers), sum(numbers), sum(dates))


def _is_too_common(n_repeats: int, n_rows: int) -> bool:
    """A header comes again only where files were joined, so a row that comes often is data.

    >>> _is_too_common(11, n_rows=1000), _is_too_common(11, n_rows=100)
    (False, True)
    """
    return n_repeats > SHARE_OF_JOINS * n_rows


def _is_like_data(fit: Fit) -> bool:
    """All its cells fit. Or else its numbers do, and so does a date, or most of the row.

    Numbers alone are not enough, as the names of columns may be years.

    >>> [_is_like_data(Fit(3, fitting, number_columns=1, fitting_numbers=1)) for fitting in (1, 2)]
    [False, True]
    """
    if fit.columns and fit.fitting == fit.columns:
        return True
    if not fit.numbers_fit:
        return False
    if fit.fitting_dates > 0:
        return True
    more_than_numbers_fit = fit.fitting > fit.fitting_numbers
    return more_than_numbers_fit and fit.fitting > fit.columns / 2


def _is_like_names(fit: Fit, above_numbers: list[str]) -> bool:
    """Few of its cells fit, and above the numbers it has a word, or else only years.

    >>> fit = Fit(columns=3, fitting=1, number_columns=1, fitting_numbers=1)
    >>> _is_like_names(fit, ["2024"]), _is_like_names(fit, ["3.5"])
    (True, False)
    """
    few_fit = fit.fitting == 0 or fit.fitting < fit.columns / 2
    return few_fit and (not fit.numbers_fit or all(map(_YEAR.fullmatch, above_numbers)))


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
        _refuse_numbering(table)
        return False
    # No cell fits. A word where a number or a known label belongs may be the column's name.
    n_words_for_numbers = sum(isinstance(column, Numbers) for column in found)
    # Where the model's own table had no header, one word may be a stray one.
    most_stray_words = 0 if schema.target_position is None else 1
    has_names = schema.target in found or n_words_for_numbers > most_stray_words
    if has_names and all(len(cell.split()) <= LONGEST_NAME for cell in table.first.cells):
        return True
    raise _cannot_tell(table)


def _names_the_target(table: Table) -> bool:
    """`--target species` shows that a row with the cell `species` is the header."""
    names = {fold_name(cell) for cell in table.first.cells if cell and not is_number(cell)}
    return table.options.target is not None and fold_name(table.options.target) in names


def _refuse_numbering(table: Table) -> None:
    """A row of 0, 1, 2 may be the header that pandas gives to columns without names."""
    numbering = [str(position) for position in range(table.width)]
    if table.width > 2 and table.first.cells == numbering:
        raise _cannot_tell(table)


def _cannot_tell(table: Table) -> PynbError:
    line = table.first.line
    advice = "pass --header or --no-header" + table.advice(line)
    return PynbError(f"cannot tell whether line {line} is a header; {advice}")
